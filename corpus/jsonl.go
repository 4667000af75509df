package corpus

import (
	"errors"
	"fmt"

	"github.com/valyala/fastjson"

	"github.com/factmill/factmill/internal/lang/date"
	"github.com/factmill/factmill/internal/stream/input"
)

func splitJSONLines(s *stream) error {
	return s.split(nil, func(d *decoder, b block) {
		for number, line := range b.lines() {
			if err := d.decodeRecord(line); errors.Is(err, errNullText) {
				d.skipPage(number, "", err)
			} else if err != nil {
				d.err = errorAt(d.file, number, err)
				return
			}
		}
	})
}

// splitJSONValues reads documents that are not one to a line: the elements of
// an array, or indented objects one after another.
func splitJSONValues(inArray bool) splitFunc {
	return func(s *stream) error {
		number := 0
		for record, err := range input.JSONValues(s, inArray, maxRecordBytes) {
			number++
			if err != nil {
				return fmt.Errorf("%s: document %d: %w", s.file, number, err)
			}
			if err := s.send(decodeJSONValue(record, number)); err != nil {
				return err
			}
		}
		return nil
	}
}

func decodeJSONValue(record []byte, number int) func(*decoder) {
	return func(d *decoder) {
		err := d.decodeRecord(record)
		if err == nil {
			return
		}
		if err = fmt.Errorf("%s: document %d: %w", d.file, number, err); errors.Is(err, errNullText) {
			d.skipped = append(d.skipped, err)
		} else {
			d.err = err
		}
	}
}

func (d *decoder) decodeRecord(record []byte) error {
	object, err := parseObject(&d.json, record)
	if err != nil {
		return err
	}
	if object.Get("article_body") != nil && object.Get("text") == nil {
		if err := d.decodeEnterprisePage(object); err != nil {
			d.skipped = append(d.skipped, fmt.Errorf("%s: page %q: %w", d.file, scalar(object.Get("name")), err))
		}
		return nil
	}
	doc, err := decodeDocument(object)
	if err != nil {
		return err
	}
	if doc.Date == "" {
		_, _, err := readDate(scalar(field(object, "date")), date.Unknown)
		d.warn(err)
	}
	categories := d.categoriesIn(field(object, "categories"))
	if isExtracted(doc) {
		doc.Title = unescapeEntities(doc.Title) // or "AT&amp;T" would match no title in a KB
	}
	if hasExtractedLinks(doc) {
		d.addProse(doc, d.extractedProse(doc.Title, doc.Text), categories)
		return nil
	}
	doc.Text = unwrap(doc.Text)
	d.add(doc, categories)
	return nil
}

// categoriesIn reads an array of category names, if they will be looked at.
func (d *decoder) categoriesIn(array *fastjson.Value) []string {
	if !d.chosen.needsCategories() {
		return nil
	}
	var names []string
	for _, name := range array.GetArray() {
		names = append(names, scalar(name))
	}
	return names
}
