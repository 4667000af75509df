package corpus

import (
	"archive/zip"
	"encoding/xml"
	"errors"
	"fmt"
	"io"
	"slices"

	"github.com/factmill/factmill/corpus/internal/prose"
)

// unreadInWord are tracked deletions, former formatting, a paragraph's own properties, and the second copy of a text box.
var unreadInWord = []string{"del", "moveFrom", "rPrChange", "pPr", "Fallback", "rt"}

// addWord adds the body of a DOCX file and then its notes, with tracked changes accepted.
func (d *decoder) addWord(doc Document, archive *zip.Reader) error {
	body := partOf(archive, "word/document*.xml")
	if body == nil {
		return refuseKind(".zip")
	}
	w := wordReader{}
	for _, part := range []*zip.File{body, partOf(archive, "word/footnotes.xml"), partOf(archive, "word/endnotes.xml")} {
		if part == nil {
			continue
		}
		err := w.read(part)
		if errors.Is(err, errTooLong) {
			return err
		}
		if err != nil {
			return fmt.Errorf("the Word file is damaged (%s: %w); save it again", part.Name, err)
		}
	}
	doc.Text = unwrap(w.out.Finish().Text)
	if doc.isBlank() {
		return errors.New("the Word file has no text; if it holds scans, save it as PDF and recognise their text: ocrmypdf FILE.pdf OUT.pdf")
	}
	d.add(doc, nil)
	return doc.check()
}

type wordReader struct {
	out            prose.Builder
	written        int
	hidden, raised bool // the current run
}

func (w *wordReader) read(part *zip.File) error {
	r, err := part.Open()
	if err != nil {
		return err
	}
	defer r.Close() //nolint:errcheck // only read from
	for in := xml.NewDecoder(r); err == nil; {
		var token xml.Token
		token, err = in.Token()
		switch t := token.(type) {
		case xml.StartElement:
			err = w.start(in, &t)
		case xml.EndElement:
			if t.Name.Local == "p" {
				w.out.Break()
			}
		}
	}
	if err == io.EOF {
		return nil
	}
	return err
}

func (w *wordReader) start(in *xml.Decoder, element *xml.StartElement) error {
	value := ""
	for _, a := range element.Attr {
		if a.Name.Local == "val" {
			value = a.Value
		}
	}
	switch element.Name.Local {
	case "p": // One in a text box starts inside another.
		w.out.Break()
	case "r":
		w.hidden, w.raised = false, false
	case "vanish", "strike", "dstrike":
		w.hidden = w.hidden || !slices.Contains([]string{"0", "false", "off"}, value)
	case "vertAlign":
		w.raised = value == "superscript"
	case "tab":
		w.out.Write(" ")
	case "noBreakHyphen":
		w.out.Write("-")
	case "br", "cr":
		w.out.EndLine()
	case "t":
		return w.text(in, element)
	}
	if slices.Contains(unreadInWord, element.Name.Local) {
		return in.Skip()
	}
	return nil
}

func (w *wordReader) text(in *xml.Decoder, element *xml.StartElement) error {
	var text string
	err := in.DecodeElement(&text, element)
	w.written += len(text)
	switch {
	case w.written > MaxTextBytes:
		return errTooLong
	case w.hidden:
		w.out.Gap()
	case w.raised:
		w.out.WriteRaised(text)
	default:
		w.out.Write(text)
	}
	return err
}
