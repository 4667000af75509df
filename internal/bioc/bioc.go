// Package bioc reads the annotated articles of biomedical text mining: BioC, as XML or JSON, and PubTator.
//
// All three come out as one [Document], so that the reader of documents and the reader of gold labels
// agree on its text. The passages keep the offsets that the file gives them.
package bioc

import (
	"bytes"
	"errors"
	"fmt"
	"io"
	"iter"
	"slices"
	"strings"
	"unicode/utf8"

	"github.com/factmill/factmill/internal/stream/input"
)

// HeadBytes is how much of a file [Detect] wants to see.
const HeadBytes = 4096

// maxBytes bounds one article with its annotations, and the offsets in it.
const maxBytes = 64 << 20

// A Document is an article. Its annotations are checked only when they are asked for.
type Document struct {
	ID string

	line        int // on which it starts; 0 in JSON
	passages    []passage
	nextOffset  int // in PubTator, whose passages give none
	annotations []annotation
	relations   []Relation
}

type passage struct {
	offset int // in the file's count
	text   string
}

type annotation struct {
	name             string // by which a relation's node refers to it
	start, end, line int    // in the file's count
	text, kind, ids  string
}

// A Reader streams the documents of a file. Its errors name the file, and the line where there is one.
type Reader func(name string, r io.Reader) iter.Seq2[Document, error]

// Detect returns the reader for a file that starts with head, or nil if it is in none of the formats.
func Detect(head []byte) Reader {
	head = bytes.TrimSpace(head)
	has := func(mark string) bool { return bytes.Contains(head, []byte(mark)) }
	switch {
	case len(head) == 0:
		return nil
	case head[0] == '<' && has("<collection") && (has("<passage") || has("<source") && has("<key")):
		return readXML
	case (head[0] == '{' || head[0] == '[') && isJSON(head):
		return readJSON
	case isPubTator(head):
		return readPubTator
	}
	return nil
}

// Text returns the passages, each at its offset where there is room, and each ending a line.
func (d *Document) Text() string {
	text, _ := d.layOut()
	return text
}

// layOut also returns the code point at which each passage starts.
func (d *Document) layOut() (string, []int) {
	var text strings.Builder
	starts, length := make([]int, len(d.passages)), 0
	for i, p := range d.passages {
		if i > 0 {
			text.WriteByte('\n')
			length++
		}
		starts[i] = max(p.offset, length)
		text.WriteString(strings.Repeat(" ", starts[i]-length))
		text.WriteString(p.text)
		length = starts[i] + utf8.RuneCountInString(p.text)
	}
	return text.String(), starts
}

func (d *Document) addPassage(offset int, text string) error {
	switch {
	case offset < 0 || offset > maxBytes:
		return fmt.Errorf("the offset %d is not between 0 and the limit of %d MiB", offset, maxBytes>>20)
	case !utf8.ValidString(text):
		return input.ErrNotUTF8
	case text != "":
		d.passages = append(d.passages, passage{offset, text})
	}
	return nil
}

func (d *Document) sortPassages() {
	slices.SortStableFunc(d.passages, func(a, b passage) int { return a.offset - b.offset })
}

var errTooLong = fmt.Errorf("one article is over the limit of %d MiB", maxBytes>>20)

// An allowance is a reader that fails once it has given maxBytes since it was last renewed.
type allowance struct {
	io.Reader
	used int
}

func (a *allowance) Read(p []byte) (int, error) {
	if a.used > maxBytes {
		return 0, errTooLong
	}
	n, err := a.Reader.Read(p)
	a.used += n
	return n, err
}

// errStopped unwinds a reader whose consumer has had enough.
var errStopped = errors.New("stopped")

// stream makes an iterator of a function that emits documents.
func stream(name string, r io.Reader, read func(io.Reader, func(Document) error) error) iter.Seq2[Document, error] {
	return func(yield func(Document, error) bool) {
		limited := &allowance{Reader: r}
		err := read(limited, func(d Document) error {
			limited.used = 0
			if !yield(d, nil) {
				return errStopped
			}
			return nil
		})
		if err != nil && !errors.Is(err, errStopped) {
			yield(Document{}, InFile(name, err))
		}
	}
}

// InFile puts a file's name before an error of this package.
func InFile(name string, err error) error {
	located, ok := errors.AsType[*input.LineError](err)
	switch {
	case !ok:
		return fmt.Errorf("%s: %w", name, err)
	case located.Line == 0:
		return fmt.Errorf("%s: %w", name, located.Err)
	}
	return fmt.Errorf("%s:%d: %w", name, located.Line, located.Err)
}
