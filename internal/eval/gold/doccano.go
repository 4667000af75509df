package gold

import (
	"encoding/json"
	"fmt"
	"unicode"

	"github.com/factmill/factmill/fact"
)

// doccanoRecord is a line of Doccano's JSONL export, from a project with relations.
type doccanoRecord struct {
	Entities []struct {
		ID    int
		Label string
		Start int `json:"start_offset"`
		End   int `json:"end_offset"`
	}
	Relations []struct {
		From int `json:"from_id"`
		To   int `json:"to_id"`
		Type string
	}
}

func (d *Document) fromDoccano(data []byte) error {
	var r doccanoRecord
	if err := json.Unmarshal(data, &r); err != nil {
		return err
	}
	if err := d.start(data); err != nil {
		return err
	}
	// Doccano's page counts UTF-16 units, but spans that a script imported mostly count code points.
	text, spans := []rune(d.Text), map[int][]fact.Span{}
	measure := newRuler(text, utf16Units)
	if imported := newRuler(text, codePoints); r.wholeWords(imported) > r.wholeWords(measure) {
		measure = imported
	}
	for _, e := range r.Entities {
		span, ok := measure.span(e.Start, e.End)
		if !ok {
			return fmt.Errorf("entity %d, from %d to %d, covers no words of the text, which has %d characters", e.ID, e.Start, e.End, len(text))
		}
		spans[e.ID] = []fact.Span{span}
		d.Entities = append(d.Entities, Entity{Type: e.Label, Spans: spans[e.ID]})
	}
	for _, x := range r.Relations {
		if spans[x.From] == nil || spans[x.To] == nil {
			return fmt.Errorf(`the relation %q has the "from_id" %d and the "to_id" %d, which are not both ids of the document's entities`, x.Type, x.From, x.To)
		}
		d.addFact(x.Type, spans[x.From], spans[x.To])
	}
	return nil
}

// wholeWords counts the entities that, by some ruler, cut no word.
func (r *doccanoRecord) wholeWords(by ruler) (count int) {
	inWord := func(at int) bool {
		return at >= 0 && at < len(by.text) && unicode.In(by.text[at], unicode.Letter, unicode.Digit)
	}
	for _, e := range r.Entities {
		span, ok := by.span(e.Start, e.End)
		if ok && inWord(span[0]) && !inWord(span[0]-1) && !inWord(span[1]) {
			count++
		}
	}
	return count
}
