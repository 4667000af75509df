package corpus

import (
	"errors"
	"fmt"

	"github.com/factmill/factmill/corpus/internal/pdf"
)

const ocrAdvice = "if it is a scan, recognise its text first: ocrmypdf --skip-text FILE OUT.pdf"

func splitPDF(s *stream) error {
	return s.wholePacked(func(d *decoder, data []byte) error { return d.addPDF(Document{ID: d.fileID()}, data) })
}

func (d *decoder) addPDF(doc Document, data []byte) error {
	read, err := pdf.Read(data, MaxTextBytes)
	doc.Text, doc.PageStarts = read.Text, read.PageStarts
	switch {
	case errors.Is(err, pdf.ErrTooLong), len(doc.Text) > MaxTextBytes:
		return errTooLong
	case err != nil:
		return err
	case doc.isBlank():
		return errors.New("the PDF has no text; " + ocrAdvice)
	case len(read.Pictures) > 0:
		d.warn(fmt.Errorf("%d of the PDF's %d pages, from page %d, have no text; %s", len(read.Pictures), len(doc.PageStarts), read.Pictures[0], ocrAdvice))
	}
	d.add(doc, nil)
	return nil
}
