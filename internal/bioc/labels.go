package bioc

import (
	"cmp"
	"errors"
	"fmt"
	"slices"
	"sort"
	"strings"
	"unicode"

	"github.com/factmill/factmill/internal/lang/codepoint"
	"github.com/factmill/factmill/internal/stream/input"
)

// An Entity is all the mentions that share an id, or one mention that has none.
type Entity struct {
	ID, Type string
	Spans    [][2]int // in code points of [Document.Text]
}

// A Relation holds between two entities.
type Relation struct {
	Type            string
	Subject, Object int  // places among the entities
	Undirected      bool // It is marked as novel or not, as in BioRED, whose relations have no direction.

	from, to string
	byName   bool // from and to are annotations, not entities' ids
	line     int
}

// Labels returns what is annotated, once it is sure that each mention's offsets lead to its words.
func (d *Document) Labels() ([]Entity, []Relation, error) {
	_, starts := d.layOut()
	indexes := make([]codepoint.Index, len(d.passages))
	for i, p := range d.passages {
		indexes[i] = codepoint.NewIndex(p.text)
	}
	var entities []Entity
	byID, byName := map[string]int{}, map[string]int{}
	for _, a := range d.annotations {
		span, found := d.locate(a, starts, indexes)
		if !found {
			return nil, nil, d.fault(a.line, fmt.Errorf("the text from %d to %d is not %q; was the text changed after it was annotated?", a.start, a.end, a.text))
		}
		for _, id := range splitIDs(a.ids) {
			at, known := byID[id]
			if !known || id == "" {
				at, entities = len(entities), append(entities, Entity{ID: id, Type: strings.TrimSpace(a.kind)})
			}
			byID[id], byName[a.name] = at, at
			entities[at].Spans = append(entities[at].Spans, span)
		}
	}
	delete(byID, "")
	relations := slices.Clone(d.relations)
	for i := range relations {
		places := byID
		if relations[i].byName {
			places = byName
		}
		if err := relations[i].resolve(places); err != nil {
			return nil, nil, d.fault(relations[i].line, err)
		}
	}
	return entities, relations, nil
}

func (d *Document) fault(line int, err error) error {
	return &input.LineError{Line: line, Err: fmt.Errorf("article %s: %w", d.ID, err)}
}

func (r *Relation) resolve(places map[string]int) error {
	r.Type = strings.TrimSpace(r.Type)
	if r.Type == "" || r.from == "" || r.to == "" {
		return errors.New("a relation needs a type, and two nodes or the ids entity1 and entity2")
	}
	var subjectErr, objectErr error
	r.Subject, subjectErr = find(places, r.from)
	r.Object, objectErr = find(places, r.to)
	return cmp.Or(subjectErr, objectErr)
}

func find(places map[string]int, id string) (int, error) {
	_, untyped, _ := strings.Cut(id, "|") // PubTator 3 writes Gene|7124.
	for _, key := range []string{strings.TrimSpace(id), untyped} {
		at, found := places[key]
		if found && key != "" {
			return at, nil
		}
	}
	return 0, fmt.Errorf("a relation names %q, which no mention has; annotate it, or remove the relation", id)
}

// locate finds a mention in the laid-out text. Some corpora count characters and others bytes, which its words tell apart.
func (d *Document) locate(a annotation, starts []int, indexes []codepoint.Index) (span [2]int, found bool) {
	i := sort.Search(len(d.passages), func(i int) bool { return d.passages[i].offset > a.start }) - 1
	if i < 0 || a.end <= a.start {
		return span, false
	}
	p, index := d.passages[i], indexes[i]
	start, end := a.start-p.offset, a.end-p.offset
	switch {
	case end <= index.Len() && (a.text == "" || sameWords(p.text[index.Bytes(start):index.Bytes(end)], a.text)):
	case end <= len(p.text) && sameWords(p.text[start:end], a.text):
		start, end = index.Points(start), index.Points(end)
	default:
		return span, false
	}
	return [2]int{starts[i] + start, starts[i] + end}, true
}

// sameWords takes any space, and a quote mark, for the blank that PubTator writes in their place.
func sameWords(a, b string) bool {
	blank := func(r rune) rune {
		if r == '"' || unicode.IsSpace(r) {
			return ' '
		}
		return r
	}
	return strings.Map(blank, a) == strings.Map(blank, b)
}

// splitIDs returns the ids of a mention such as "renal and hepatic failure", or one empty id for a mention that has none.
func splitIDs(list string) (ids []string) {
	for item := range strings.SplitSeq(list, ",") {
		parts := strings.FieldsFunc(item, func(r rune) bool { return r == '|' || r == ';' || r == '+' })
		if slices.ContainsFunc(parts, func(part string) bool { return !strings.ContainsAny(part, "0123456789") }) {
			parts = []string{item} // a variant, such as p|SUB|V|600|E
		}
		for _, id := range parts {
			id = strings.TrimSpace(id)
			if !slices.Contains([]string{"", "-", "-1", "None"}, id) && !slices.Contains(ids, id) {
				ids = append(ids, id)
			}
		}
	}
	if ids == nil {
		return []string{""}
	}
	return ids
}
