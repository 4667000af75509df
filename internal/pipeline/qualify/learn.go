package qualify

import (
	"slices"

	"github.com/factmill/factmill/fact"
	"github.com/factmill/factmill/internal/eval/gold"
	"github.com/factmill/factmill/internal/lang/date"
	"github.com/factmill/factmill/internal/ml/linear"
	"github.com/factmill/factmill/internal/pipeline/mention"
	"github.com/factmill/factmill/nlp"
)

// A property takes a qualifier that it had minExamples times, and for one in rarest of its candidates.
const minExamples, rarest = 3, 25

var allKinds = []kind{start, end, time, share, of, ended}

// example is one candidate in one role.
type example struct {
	features []uint32
	property string
	kind     kind
	right    bool
	lasts    bool // It is an end, yet the fact has not ended.
	checked  bool // Its text was labelled whole. Elsewhere only the facts that have a qualifier are, which makes any seem common.
}

// Train learns a head from sets of labelled documents. A set teaches only the qualifiers that it labels somewhere.
func Train(sets [][]gold.Document, parse func(text string) *nlp.Doc) *Head {
	var examples []example
	h := &Head{takes: map[string][]kind{}}
	for _, set := range sets {
		var found []example
		for i := range set {
			found = appendDocument(found, &set[i], parse(set[i].Text))
			for _, f := range set[i].Facts {
				h.takes[f.Property] = []kind{}
			}
		}
		labelled := map[kind]bool{}
		for _, e := range found {
			labelled[e.kind] = labelled[e.kind] || e.right
		}
		labelled[of] = mostlyLabelsOf(set)
		examples = append(examples, slices.DeleteFunc(found, func(e example) bool { return !labelled[e.kind] })...)
	}
	h.chooseKinds(examples)
	rows := make([]linear.Row, len(examples))
	for i, e := range examples {
		rows[i] = linear.Row{Features: appendCrossed(nil, e.features, string(e.kind)), Optional: appendCrossed(nil, e.features, string(e.kind)+e.property), Right: e.right}
	}
	h.model = linear.Options{Epochs: 12, Rate: 0.15, Damping: 0.5, Dropout: 0.3, Without: 0.3, MaxFeatures: 50_000}.Train(rows)
	h.index = h.model.Index()
	return h
}

// mostlyLabelsOf reports whether a set gives the organisation of a third of the facts that could have one. Most positions do, so
// a set with fewer was labelled for its dates, and its silence would teach that there is none.
func mostlyLabelsOf(set []gold.Document) bool {
	facts, labelled := map[string]int{}, map[string]int{}
	for i := range set {
		for _, f := range set[i].Facts {
			facts[f.Property]++
			labelled[f.Property] += int(bit(f.Qualifiers.Of != "" || slices.ContainsFunc(f.QualifierSpans, func(q gold.QualifierSpan) bool { return q.Property == gold.QualifierProperties[string(of)] })))
		}
	}
	for property, n := range labelled {
		if 3*n >= facts[property] && n >= rarest {
			return true
		}
	}
	return false
}

func (h *Head) chooseKinds(examples []example) {
	right, all := map[string]int{}, map[string]int{}
	for _, e := range examples {
		right[string(e.kind)+e.property] += int(bit(e.right && e.checked))
		all[string(e.kind)+e.property] += int(bit(e.checked))
		right[string(lasting)+e.property] += int(bit(e.right && e.checked && e.lasts))
	}
	for property := range h.takes {
		h.takes[property] = slices.DeleteFunc(slices.Clone(allKinds), func(k kind) bool {
			return right[string(k)+property] < max(minExamples, all[string(k)+property]/rarest)
		})
		if right[string(lasting)+property] >= max(minExamples, right[string(end)+property]/2) {
			h.takes[property] = append(h.takes[property], lasting)
		}
	}
}

func appendDocument(examples []example, doc *gold.Document, parse *nlp.Doc) []example {
	var finder mention.Finder
	var d describer
	d.Today = date.OfWriting(doc.Date, doc.Text)
	d.Text = finder.FindExtras(parse, doc.Title, nil, mention.Extras{Amounts: true, News: true, Today: d.Today})
	for _, f := range doc.Facts {
		d.Subject, d.Object = closest(d.Text, mentionsAt(d.Text, doc, f.Subject), mentionsAt(d.Text, doc, f.Object))
		if d.Object == nil || d.Object.Form == mention.Time {
			continue
		}
		examples = d.appendExamples(examples, doc, &f, f.Property, allKinds)
		if d.Object.Form == mention.Name && len(d.sides()) > 1 { // Another KB's property may run the other way.
			d.Subject, d.Object = d.Object, d.Subject
			examples = d.appendExamples(examples, doc, &f, "^"+f.Property, []kind{start, end, ended})
		}
	}
	return examples
}

func (d *describer) appendExamples(examples []example, doc *gold.Document, f *gold.Fact, property string, wanted []kind) []example {
	stated := d.Statement
	for c := range d.candidates(wanted, doc.Checks(f.Property) && property == f.Property) {
		features := slices.Clone(d.features)
		for _, k := range c.kinds {
			right := stated.isLabelled(doc, f, choice{candidate: c, kind: k})
			examples = append(examples, example{features, property, k, right, k == end && !f.Qualifiers.Ended, doc.Checks(f.Property) && (right || !c.elsewhere)})
		}
	}
	return examples
}

// isLabelled reports whether a fact's labels have a choice, by its words or by its value.
func (s *Statement) isLabelled(doc *gold.Document, f *gold.Fact, c choice) bool {
	for _, q := range f.QualifierSpans {
		if q.Property == gold.QualifierProperties[string(c.kind)] && touches(s.Text, c.Run, doc, q.Value) {
			return true
		}
	}
	given := s.qualifiers([]choice{c})
	given.Ended = c.kind == ended
	return given.Or(f.Qualifiers) == f.Qualifiers
}

func touches(p *mention.Discourse, run mention.Run, doc *gold.Document, spans []fact.Span) bool {
	return slices.ContainsFunc(spans, func(s fact.Span) bool {
		from, to := doc.Bytes(s)
		return from < int(p.Words[run.End-1].End) && int(p.Words[run.Start].Start) < to
	})
}

// mentionsAt returns every mention of what some spans name.
func mentionsAt(p *mention.Discourse, doc *gold.Document, spans []fact.Span) (found []*mention.Mention) {
	named := map[int32]bool{}
	for i := range p.Mentions {
		m := &p.Mentions[i]
		if touches(p, m.Run(), doc, spans) || named[m.Referent] && m.Form != mention.Title {
			named[m.Referent], found = true, append(found, m)
		}
	}
	return found
}

// closest returns the nearest two of the first sentence that has both sides, or else the nearest two of all.
func closest(p *mention.Discourse, subjects, objects []*mention.Mention) (subject, object *mention.Mention) {
	var least []int32
	for _, s := range subjects {
		for _, o := range objects {
			sentence := p.Words[o.Head].Sentence
			if p.Words[s.Head].Sentence != sentence {
				sentence = int32(len(p.Sentences))
			}
			rank := []int32{sentence, max(s.Start-o.End, o.Start-s.End)}
			if s.Referent != o.Referent && (least == nil || slices.Compare(rank, least) < 0) {
				subject, object, least = s, o, rank
			}
		}
	}
	return subject, object
}
