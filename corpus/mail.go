package corpus

import (
	"bytes"
	"cmp"
	"errors"
	"fmt"
	"io"
	"net/mail"
	"regexp"
	"strings"
	"sync"
	"unicode/utf8"

	"github.com/emersion/go-message"
	_ "github.com/emersion/go-message/charset" // decodes the charsets that messages declare

	"github.com/factmill/factmill/internal/stream/input"
)

// maxMailDepth bounds parts within parts, and messages forwarded within messages.
const maxMailDepth = 50

// isMail finds a message with no extension, as in a Maildir, by a header that a typed memo would not have.
func isMail(start []byte) bool {
	header, _, _ := bytes.Cut(bytes.ReplaceAll(start, []byte("\r"), nil), []byte("\n\n"))
	m, err := mail.ReadMessage(bytes.NewReader(append(header[:bytes.LastIndexByte(header, '\n')+1], '\n')))
	return err == nil && cmp.Or(m.Header.Get("Message-Id"), m.Header.Get("Received"), m.Header.Get("Mime-Version")) != ""
}

// postmark opens each message of an mbox file: "From ", the sender, and a time.
var postmark = sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(`^From \S* .*\d\d:\d\d.*\n[\w-]+:`) })

func startsMailbox(data []byte) bool {
	return bytes.HasPrefix(data, []byte("From ")) && postmark().Match(data[:min(len(data), 512)])
}

func splitMail(s *stream) error {
	return s.wholePacked(func(d *decoder, data []byte) error { return d.addMail(d.fileID(), bytes.NewReader(data), 0) })
}

// postmarks returns where the messages after the first one start. Not every program escapes a "From " in the text.
func postmarks(data []byte) (starts []int) {
	for at := 0; ; {
		next := bytes.Index(data[at:], []byte("\nFrom "))
		if next < 0 {
			return starts
		}
		at += next + 1
		if startsMailbox(data[at:]) {
			starts = append(starts, at)
		}
	}
}

func splitMailbox(s *stream) error {
	cut := func(data []byte, _ bool) (int, error) {
		starts := append([]int{0}, postmarks(data)...)
		return starts[len(starts)-1], nil
	}
	return s.split(cut, func(d *decoder, b block) {
		start, line := 0, b.Line
		for _, end := range append(postmarks(b.Data), len(b.Data)) {
			_, source, _ := bytes.Cut(b.Data[start:end], []byte("\n"))
			source = bytes.ReplaceAll(source, []byte("\n>From "), []byte("\nFrom "))
			if err := d.addMail(fmt.Sprintf("%s:%d", cmp.Or(d.fileID(), "mail"), line), bytes.NewReader(source), 0); err != nil {
				d.skipPage(line, "", err)
			}
			start, line = end, line+countLines(b.Data[start:end])
		}
	})
}

// A letter collects the text of one message.
type letter struct {
	*decoder
	doc        Document
	paragraphs []string
}

// addMail adds a message's subject and body as one document, and each attachment that holds prose as another.
func (d *decoder) addMail(id string, source io.Reader, depth int) error {
	entity, err := message.Read(source)
	if entity == nil {
		return fmt.Errorf("cannot be read as e-mail: %w", err)
	}
	subject, _ := entity.Header.Text("Subject") // as it stands, if its charset is unknown
	l := letter{decoder: d, doc: Document{ID: id, Title: strings.Join(strings.Fields(subject), " "), Date: dateOf(entity.Header.Get("Date"))}}
	l.paragraphs = []string{l.doc.Title}
	if err := l.addPart(entity, depth); err != nil {
		return fmt.Errorf("cannot be read as e-mail: %w", err)
	}
	l.doc.Text = strings.TrimSpace(strings.Join(l.paragraphs, "\n\n"))
	d.addText(l.doc)
	return nil
}

func (l *letter) addPart(part *message.Entity, depth int) error {
	if depth > maxMailDepth {
		return fmt.Errorf("its parts are nested more than %d deep, which is the limit", maxMailDepth)
	}
	kind, parameters, _ := part.Header.ContentType() // A faulty one is taken as it stands.
	disposition, attachment, _ := part.Header.ContentDisposition()
	name := cmp.Or(attachment["filename"], parameters["name"])
	switch {
	case strings.HasPrefix(kind, "multipart/"):
		return l.addParts(part.MultipartReader(), kind == "multipart/alternative", depth)
	case kind == "message/rfc822":
		return l.addMail(l.doc.ID+"#"+cmp.Or(name, "forwarded"), part.Body, depth+1)
	case strings.HasPrefix(kind, "image/") && disposition != "attachment", strings.HasSuffix(kind, "-signature"):
		return nil
	}
	data, err := io.ReadAll(part.Body)
	if err != nil {
		return err
	}
	if name == "" && strings.HasPrefix(kind, "text/") && kind != "text/calendar" {
		text, err := l.textOf(data, kind)
		l.paragraphs = append(l.paragraphs, text)
		return err
	}
	if err := l.addAttachment(cmp.Or(name, kind), kind, data); err != nil {
		l.skipped = append(l.skipped, fmt.Errorf("%s: attachment %q: %w", cmp.Or(l.doc.ID, l.file.String()), cmp.Or(name, kind), err))
	}
	return nil
}

// addParts reads every part or, of alternatives, the text of the last that has any: it is the richest, and the plain one may be a stub.
func (l *letter) addParts(parts message.MultipartReader, alternatives bool, depth int) error {
	for before := len(l.paragraphs); ; {
		part, err := parts.NextPart()
		if err == io.EOF {
			return nil
		}
		if part == nil {
			return errors.New("a part is damaged or cut short")
		}
		start := len(l.paragraphs)
		if err := l.addPart(part, depth+1); err != nil {
			return err
		}
		if alternatives && !isBlankRow(l.paragraphs[start:]) {
			l.paragraphs = append(l.paragraphs[:before], l.paragraphs[start:]...)
		}
	}
}

// textOf returns a body's words, without the marks before quoted lines.
func (l *letter) textOf(data []byte, kind string) (string, error) {
	if !utf8.Valid(data) {
		return "", input.ErrNotUTF8
	}
	if kind == "text/html" {
		return l.htmlText(data)
	}
	var text strings.Builder
	for line := range strings.Lines(withUnixLineEnds(string(data))) {
		text.WriteString(strings.TrimLeft(line, "> "))
	}
	return strings.TrimSpace(text.String()), nil
}

func (l *letter) addAttachment(name, kind string, data []byte) error {
	doc := Document{ID: l.doc.ID + "#" + name, Date: l.doc.Date}
	switch ext := extension(name); {
	case input.Sniff(data) == ".pdf":
		return l.addPDF(doc, data)
	case ext == ".docx":
		archive, err := openOffice(data)
		if err != nil {
			return err
		}
		return l.addWord(doc, archive)
	case kind == "text/plain" && refuseKind(ext) == nil, kind == "text/html":
		text, err := l.textOf(data, kind)
		if err == nil {
			doc.Text = text
			l.addText(doc)
		}
		return err
	}
	return errors.New("only PDF, Word, HTML and text are read from e-mail; save it as a file")
}
