package gold

import (
	"encoding/json"
	"fmt"
	"slices"
	"strings"

	"github.com/factmill/factmill/fact"
)

// unnamedRelation is the property of an arrow with no label, as all are in a project that lists no relations.
const unnamedRelation = "related"

// annotation is one person's work on a Label Studio task.
type annotation struct {
	Cancelled   bool `json:"was_cancelled"`
	GroundTruth bool `json:"ground_truth"`
	Result      []result
}

// result is a labelled span, an arrow between two, or something else, such as a choice.
type result struct {
	ID, Type string
	Value    json.RawMessage

	From      string `json:"from_id"`
	To        string `json:"to_id"`
	Direction string // "right", "left" or "bi".
	Labels    []string
}

// region is the value of a labelled span.
type region struct {
	Start, End int
	Text       string
	Labels     []string
}

// fromTask reads a task of Label Studio's JSON export. Of several annotations it takes the ground truth, or else the last.
func (d *Document) fromTask(data []byte) (skipped bool, err error) {
	var task struct{ Annotations, Completions []annotation } // The latter before version 1.0.
	if err := json.Unmarshal(data, &task); err != nil {
		return false, err
	}
	var chosen *annotation
	for _, a := range slices.Concat(task.Completions, task.Annotations) {
		if !a.Cancelled && (chosen == nil || a.GroundTruth || !chosen.GroundTruth) {
			chosen = &a
		}
	}
	if chosen == nil {
		return true, nil
	}
	if err := d.start(data); err != nil {
		return false, err
	}
	spans, err := d.addRegions(chosen.Result)
	if err == nil {
		err = d.addArrows(chosen.Result, spans)
	}
	if err != nil {
		return false, fmt.Errorf("task %s: %w", d.ID, err)
	}
	return false, nil
}

// addRegions adds an entity for each span, and returns the spans by their ids.
func (d *Document) addRegions(results []result) (map[string][]fact.Span, error) {
	text, spans := []rune(d.Text), map[string][]fact.Span{}
	// Label Studio counts code points. Early releases did not, so each span's words decide.
	rulers := []ruler{newRuler(text, codePoints), newRuler(text, utf16Units), newRuler(text, shownPoints)}
	for _, r := range results {
		if r.Type != "labels" || spans[r.ID] != nil {
			continue
		}
		var value region
		if err := json.Unmarshal(r.Value, &value); err != nil {
			return nil, fmt.Errorf("region %s is not a span of plain text: %w", r.ID, err)
		}
		span, ok := value.locate(rulers)
		if !ok {
			return nil, fmt.Errorf(`the text does not have %.60q from %d to %d; the labelled text must be "text" under "data", or the longest field there`, value.Text, value.Start, value.End)
		}
		entity := Entity{Spans: []fact.Span{span}}
		if len(value.Labels) > 0 {
			entity.Type = value.Labels[0]
		}
		d.Entities = append(d.Entities, entity)
		if r.ID != "" {
			spans[r.ID] = entity.Spans
		}
	}
	return spans, nil
}

func (v *region) locate(rulers []ruler) (fact.Span, bool) {
	// The export spells a line end in a region's text with a backslash.
	squeezed := func(words string) string {
		return strings.Join(strings.Fields(strings.ReplaceAll(words, `\n`, " ")), "")
	}
	for _, r := range rulers {
		span, ok := r.span(v.Start, v.End)
		if ok && (v.Text == "" || squeezed(string(r.text[span[0]:span[1]])) == squeezed(v.Text)) {
			return span, true
		}
	}
	return fact.Span{}, false
}

func (d *Document) addArrows(results []result, spans map[string][]fact.Span) error {
	for _, r := range results {
		if r.Type != "relation" {
			continue
		}
		from, to := spans[r.From], spans[r.To]
		if from == nil || to == nil {
			return fmt.Errorf("a relation joins %q and %q, which are not both labelled spans of the text", r.From, r.To)
		}
		if len(r.Labels) == 0 {
			r.Labels = []string{unnamedRelation}
		}
		for _, property := range r.Labels {
			if r.Direction != "left" {
				d.addFact(property, from, to)
			}
			if r.Direction == "left" || r.Direction == "bi" {
				d.addFact(property, to, from)
			}
		}
	}
	return nil
}
