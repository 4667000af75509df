package eval

import (
	"cmp"
	"errors"
	"fmt"
	"iter"
	"slices"

	"github.com/factmill/factmill/fact"
	"github.com/factmill/factmill/internal/eval/gold"
)

const (
	maxSpan    = 150 // A longer span is not a mention, and would overlap everything.
	freeMisses = 2   // People do not label every mention of a fact.
)

// goldJudge judges a fact in each document that it has evidence from, if its property was checked there.
type goldJudge struct {
	*ledger
	docs            map[string]*gold.Document
	hits            map[*outcome][]*gold.Fact
	given           map[*gold.Fact][]qualifier
	seen            map[string][]sighting // By document, whatever the filter keeps.
	outsideFacts    int                   // Facts from documents that are not in the gold file.
	outsideDocument string                // One such document.
}

// Gold scores facts against labelled documents.
func Gold(docs []gold.Document, facts iter.Seq2[fact.Fact, error], opts Options) (*Report, error) {
	j := &goldJudge{ledger: newLedger(), docs: map[string]*gold.Document{}, hits: map[*outcome][]*gold.Fact{}, seen: map[string][]sighting{},
		given: map[*gold.Fact][]qualifier{}}
	for i, d := range docs {
		if j.docs[d.ID] != nil {
			return nil, fmt.Errorf(`two gold documents have the id %q, so evidence cannot tell them apart; give each its own "id"`, d.ID)
		}
		j.docs[d.ID] = &docs[i]
	}
	for f, err := range facts {
		if err != nil {
			return nil, err
		}
		j.labels[f.Property] = cmp.Or(f.PropertyLabel, j.labels[f.Property])
		for _, e := range f.Evidence {
			j.seen[e.Document] = append(j.seen[e.Document], sighting{f.Property, f.SubjectLabel, f.ObjectLabel, e.SubjectSpan, e.ObjectSpan})
		}
		if opts.Filter.Keeps(&f) {
			j.judge(&f)
		}
	}
	if j.outsideFacts > 0 && j.outsideFacts == len(j.outcomes) {
		return nil, fmt.Errorf("the facts come from other documents, such as %q; extract them from the gold file itself", j.outsideDocument)
	}
	j.credit(docs, opts.Filter)
	if len(j.expected) == 0 {
		return nil, errors.New("the gold documents have no facts to find, or none of the chosen properties")
	}
	report := j.report(opts.Errors)
	report.Qualifiers = scoreQualifiers(j.given)
	return report, nil
}

func (j *goldJudge) judge(f *fact.Fact) {
	byDocument := map[string][]fact.Evidence{}
	for _, e := range f.Evidence {
		byDocument[e.Document] = append(byDocument[e.Document], e)
	}
	for id, evidence := range byDocument {
		o := &outcome{confidence: f.Confidence, property: f.Property, tie: tieOf(id, f.Key(), f.SubjectLabel+"\t"+f.ObjectLabel)}
		j.outcomes = append(j.outcomes, o)
		switch doc := j.docs[id]; {
		case doc == nil:
			j.outsideFacts, j.outsideDocument = j.outsideFacts+1, max(j.outsideDocument, id)
		case doc.Checks(f.Property), doc.Negatives != nil && isLabelled(doc, f, evidence):
			j.judgeIn(doc, f, evidence, o)
		}
	}
}

// isLabelled reports whether some evidence hits a fact or a negative of a document.
func isLabelled(doc *gold.Document, f *fact.Fact, evidence []fact.Evidence) bool {
	return slices.ContainsFunc(slices.Concat(doc.Facts, doc.Negatives), func(truth gold.Fact) bool {
		return slices.ContainsFunc(evidence, func(e fact.Evidence) bool { return hits(doc, f, &e, &truth) })
	})
}

func hits(doc *gold.Document, f *fact.Fact, e *fact.Evidence, truth *gold.Fact) bool {
	return truth.Property == f.Property && hasValue(f, truth) && matches(doc, e.SubjectSpan, f.SubjectLabel, truth.Subject) && matches(doc, e.ObjectSpan, f.ObjectLabel, truth.Object)
}

// judgeIn finds a fact wrong when none of its evidence hits. Each miss past the free ones is wrong as well.
func (j *goldJudge) judgeIn(doc *gold.Document, f *fact.Fact, evidence []fact.Evidence, o *outcome) {
	misses := 0
	for _, e := range evidence {
		before := len(j.hits[o])
		for i, truth := range doc.Facts {
			if hits(doc, f, &e, &truth) {
				j.hits[o] = append(j.hits[o], &doc.Facts[i])
				j.given[&doc.Facts[i]] = appendQualifiers(j.given[&doc.Facts[i]], f.Qualifiers)
			}
		}
		if len(j.hits[o]) == before {
			misses++
		}
	}
	o.judged, o.right, o.wrong = true, misses < len(evidence), max(misses-freeMisses, 0)
	if o.right {
		return
	}
	o.wrong++
	o.mistake = mistakeOf(f, evidence)
	for _, truth := range doc.Facts {
		if truth.Property == f.Property && matches(doc, evidence[0].SubjectSpan, f.SubjectLabel, truth.Subject) {
			o.mistake.Expected = append(o.mistake.Expected, doc.Mention(truth.Object[0]))
		}
	}
}

// matches reports whether a span overlaps a true mention or, as the span may be a pronoun, whether the label spells one.
func matches(doc *gold.Document, span fact.Span, label string, mentions []fact.Span) bool {
	return slices.ContainsFunc(mentions, func(m fact.Span) bool {
		return span[1]-span[0] <= maxSpan && span[0] < m[1] && m[0] < span[1] || doc.Mention(m) == label
	})
}

// credit gives each truth to the most confident fact that hits it, and notes those that none does.
func (j *goldJudge) credit(docs []gold.Document, filter fact.Filter) {
	slices.SortFunc(j.outcomes, (*outcome).compare)
	found := map[*gold.Fact]bool{}
	for _, o := range j.outcomes {
		for _, truth := range j.hits[o] {
			if !found[truth] {
				found[truth] = true
				o.found++
			}
		}
	}
	for _, doc := range docs {
		for i, truth := range doc.Facts {
			label := j.labels[truth.Property]
			if !filter.KeepsProperty(truth.Property, label) {
				continue
			}
			j.expected[truth.Property]++
			if !found[&doc.Facts[i]] {
				j.miss(truth.Property, Mistake{
					Subject: doc.Mention(truth.Subject[0]), Property: cmp.Or(label, truth.Property), Object: doc.Mention(truth.Object[0]), Document: doc.ID,
				}, j.likenesses(&doc, &truth))
			}
		}
	}
}

// sighting is one piece of a found fact's evidence.
type sighting struct {
	property, subjectLabel, objectLabel string
	subject, object                     fact.Span
}

func (j *goldJudge) likenesses(doc *gold.Document, truth *gold.Fact) (all []likeness) {
	for _, s := range j.seen[doc.ID] {
		all = append(all, likeness{
			subject: matches(doc, s.subject, s.subjectLabel, truth.Subject), object: matches(doc, s.object, s.objectLabel, truth.Object),
			subjectAsObject: matches(doc, s.object, s.objectLabel, truth.Subject), objectAsSubject: matches(doc, s.subject, s.subjectLabel, truth.Object),
			property: s.property == truth.Property,
		})
	}
	return all
}
