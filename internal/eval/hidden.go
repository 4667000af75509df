package eval

import (
	"cmp"
	"errors"
	"iter"
	"maps"
	"slices"
	"strings"

	"golang.org/x/text/cases"

	"github.com/factmill/factmill/fact"
	"github.com/factmill/factmill/internal/lang/date"
	"github.com/factmill/factmill/internal/lang/pagetitle"
	"github.com/factmill/factmill/kb"
)

type triple struct{ subject, property, object string }

// hiddenJudge judges a fact when the hidden triples have any value for its subject and property.
// A KB is never complete, so it says nothing of other facts.
type hiddenJudge struct {
	*ledger
	hidden, names *kb.KB
	best          map[triple]*outcome
	seen          map[string][]triple // By each of their sides, whatever the filter keeps.
}

// Hidden scores facts against the statements of hidden. Facts about other subjects are ignored.
// names, which may be nil, names the ids in the report and adds NamedAtP80.
func Hidden(hidden, names *kb.KB, facts iter.Seq2[fact.Fact, error], opts Options) (*Report, error) {
	j := &hiddenJudge{newLedger(), hidden, cmp.Or(names, hidden), map[triple]*outcome{}, map[string][]triple{}}
	j.hasNames, j.question = names != nil, "the KB agrees, which a good guess does too and a stated fact that the KB lacks does not"
	for f, err := range facts {
		if err != nil {
			return nil, err
		}
		j.labels[f.Property] = cmp.Or(f.PropertyLabel, j.labels[f.Property])
		j.see(triple{string(f.Subject), f.Property, string(f.Object)})
		if subject, _ := hidden.Lookup(string(f.Subject)); f.Object != "" && isSubject(hidden, subject) && opts.Filter.Keeps(&f) {
			j.judge(&f, subject)
		}
	}
	j.outcomes = slices.SortedFunc(maps.Values(j.best), (*outcome).compare)
	j.countTruths(opts.Filter)
	if len(j.expected) == 0 {
		return nil, errors.New("there are no hidden triples to find, or none of the chosen properties")
	}
	return j.report(opts.Errors), cmp.Or(hidden.Err(), j.names.Err())
}

func isSubject(k *kb.KB, e kb.Entity) bool { return len(k.Out(e))+len(k.Dates(e)) > 0 }

// statement is a statement of a KB. A date has no entity.
type statement struct {
	property kb.Property
	object   string
	entity   kb.Entity
}

// statements yields what a KB holds true of a subject.
func statements(k *kb.KB, subject kb.Entity) iter.Seq[statement] {
	return func(yield func(statement) bool) {
		for _, s := range k.Out(subject) {
			if !yield(statement{s.Property, k.ID(s.Entity), s.Entity}) {
				return
			}
		}
		for _, s := range k.Dates(subject) {
			if !s.Deprecated && !yield(statement{s.Property, s.Date.String(), kb.None}) {
				return
			}
		}
	}
}

// agrees reports whether an object is the statement's. Dates agree when one is the other at a lower precision.
func (s statement) agrees(object string) bool {
	if s.entity != kb.None {
		return s.object == object
	}
	truth, _ := date.ISO(s.object)
	found, ok := date.ISO(object)
	return ok && (truth.Covers(found) || found.Covers(truth))
}

func (j *hiddenJudge) judge(f *fact.Fact, subject kb.Entity) {
	key := triple{string(f.Subject), f.Property, string(f.Object)}
	o := &outcome{confidence: f.Confidence, property: f.Property}
	var expected []string
	for truth := range statements(j.hidden, subject) {
		if j.hidden.PropertyID(truth.property) != f.Property {
			continue
		}
		o.judged, expected = true, append(expected, j.label(truth.object))
		if truth.agrees(string(f.Object)) && (!o.right || truth.object == string(f.Object)) {
			o.right, o.found, key.object = true, 1, truth.object
			o.named = truth.entity == kb.None || j.spellsObject(f)
		}
	}
	if o.judged && !o.right {
		o.wrong, o.mistake = 1, mistakeOf(f, f.Evidence)
		o.mistake.Expected = expected
	}
	o.tie = tieOf(key.subject, key.property, key.object)
	if rival := j.best[key]; rival != nil {
		named := o.named || rival.named
		if rival.confidence >= o.confidence {
			o = rival
		}
		o.named = named
	}
	j.best[key] = o
}

// label returns a string that outlives the KBs.
func (j *hiddenJudge) label(id string) string {
	e, _ := j.names.Lookup(id)
	return strings.Clone(cmp.Or(j.names.Label(e), id))
}

// spellsObject guards against a right fact that was guessed rather than read.
func (j *hiddenJudge) spellsObject(f *fact.Fact) bool {
	object, ok := j.names.Lookup(string(f.Object))
	if !ok || !j.hasNames {
		return false
	}
	title, _ := pagetitle.Cut(j.names.Title(object))
	names := slices.AppendSeq([]string{j.names.Label(object), title}, j.names.Aliases(object))
	return slices.ContainsFunc(f.Evidence, func(e fact.Evidence) bool {
		sentence := []rune(e.Sentence)
		start, end := e.ObjectSpan[0]-e.SentenceSpan[0], min(e.ObjectSpan[1]-e.SentenceSpan[0], len(sentence))
		if start < 0 || start >= end {
			return false
		}
		mention := spelling(string(sentence[start:end]))
		return slices.ContainsFunc(names, func(name string) bool { return name != "" && spelling(name) == mention })
	})
}

// spelling ignores case, spacing and a plural s.
func spelling(name string) string {
	return strings.TrimSuffix(strings.Join(strings.Fields(cases.Fold().String(name)), ""), "s")
}

func (j *hiddenJudge) countTruths(filter fact.Filter) {
	properties := make([]string, j.hidden.Properties())
	for p := range properties {
		id := strings.Clone(j.hidden.PropertyID(kb.Property(p)))
		if named, ok := j.names.LookupProperty(id); ok && j.labels[id] == "" {
			j.labels[id] = strings.Clone(j.names.PropertyLabel(named))
		}
		properties[p] = id
	}
	for e := range kb.Entity(j.hidden.Entities()) {
		for truth := range statements(j.hidden, e) {
			subject, property := j.hidden.ID(e), properties[truth.property]
			if !filter.KeepsProperty(property, j.labels[property]) {
				continue
			}
			j.expected[property]++
			if j.best[triple{subject, property, truth.object}] == nil {
				j.miss(property, Mistake{Subject: j.label(subject), Property: cmp.Or(j.labels[property], property), Object: j.label(truth.object)},
					j.likenesses(triple{subject, property, truth.object}))
			}
		}
	}
}

// see remembers a fact under each of its sides. One is enough for a side that is not a hidden subject.
func (j *hiddenJudge) see(found triple) {
	for _, side := range [...]string{found.subject, found.object} {
		e, _ := j.hidden.Lookup(side)
		if isSubject(j.hidden, e) || j.seen[side] == nil {
			j.seen[side] = append(j.seen[side], found)
		}
	}
}

func (j *hiddenJudge) likenesses(truth triple) (all []likeness) {
	for _, f := range slices.Concat(j.seen[truth.subject], j.seen[truth.object][:min(len(j.seen[truth.object]), 1)]) {
		all = append(all, likeness{f.subject == truth.subject, f.object == truth.object, f.object == truth.subject, f.subject == truth.object, f.property == truth.property})
	}
	return all
}
