// Package merge turns the claims of many pages into facts, as a map, a sort and a reduce.
//
// The map scores one page, and emits a record for each sentence that may state a fact. The reduce merges
// the records of one fact, in whatever order they come, into a confidence and the best evidence.
// Scoring in the map keeps the sort small: only a few pairs in a hundred get that far.
package merge

import (
	"slices"
	"strconv"

	"github.com/factmill/factmill/fact"
	"github.com/factmill/factmill/internal/lang/codepoint"
	"github.com/factmill/factmill/internal/lang/date"
	"github.com/factmill/factmill/internal/pipeline/link"
	"github.com/factmill/factmill/internal/pipeline/mention"
	"github.com/factmill/factmill/internal/pipeline/pair"
	"github.com/factmill/factmill/internal/pipeline/qualify"
	"github.com/factmill/factmill/internal/pipeline/score"
	"github.com/factmill/factmill/kb"
	"github.com/factmill/factmill/nlp"
)

// Options say which facts are wanted, and with what.
type Options struct {
	Filter     fact.Filter // The reduce applies it; the map only drops what cannot pass it.
	Explain    bool
	Qualifiers *qualify.Head // May be nil.
}

// Mapper writes the records of one page at a time, on one goroutine.
type Mapper struct {
	engine    *score.Engine
	scorer    *score.Scorer
	page      *link.Page
	qualifier qualify.Reader
	today     date.Date
	points    codepoint.Index
	textKey   uint64 // Identifies the page, for keys that are local to it; 0 until it is needed.
}

// NewMapper returns a mapper with its own scratch memory.
func NewMapper(e *score.Engine) *Mapper { return &Mapper{engine: e, scorer: e.NewScorer()} }

// Map appends the records of one page to out, each after its length; see Records.
func (m *Mapper) Map(out []byte, page *link.Page, opts *Options) []byte {
	m.page, m.scorer.StatedOnly = page, !opts.Filter.Inferred
	if page.Context == 0 { // Or else it is a later piece of the last page's text.
		m.points, m.textKey, m.today = codepoint.NewIndex(page.Doc.Written()), 0, date.OfWriting(page.Doc.Date, page.Text)
	}
	for findings := range m.scorer.Findings(page, nil) {
		for _, c := range m.scorer.Claims(findings, &opts.Filter) {
			out = m.appendClaim(out, &c, opts)
		}
	}
	return out
}

func (m *Mapper) appendClaim(out []byte, c *score.Claim, opts *Options) []byte {
	x := c.Finding
	for _, v := range c.Votes {
		if !matters(m.engine.Model, v, &opts.Filter) {
			continue
		}
		r := record{Vote: v, label: x.Label, status: c.Status, otherForm: c.OtherForm, rivalled: c.Rivalled, approximate: m.page.Referents[x.Pair.Object].Approximate,
			subject: m.side(x.Pair.Subject, c.Subject), object: m.side(x.Pair.Object, c.Object), evidence: m.evidence(&x.Pair.Supports[v.Support])}
		if r.subject.id == r.object.id && r.subject.key == r.object.key {
			break
		}
		r.qualifiers = m.qualifiers(x, v, opts.Qualifiers, &r.evidence)
		if c.Timed {
			time, _ := date.ISO(r.qualifiers.Time) // Zero if there is none.
			r.status = m.engine.Linker.View.KB.AmountStanding(c.Subject.Entity, m.engine.Properties[x.Label].Property, m.page.Referents[x.Pair.Object].Amount, time).Status
		}
		if opts.Explain {
			r.evidence.Path, r.evidence.Reasons = m.scorer.Explain(x, int(v.Support))
		}
		out = r.append(out, m.engine.Properties[x.Label].ID)
	}
	return out
}

// qualifiers reads those of one vote, and adds the other sentences that gave any to its evidence.
func (m *Mapper) qualifiers(x *score.Finding, v score.Vote, head *qualify.Head, e *fact.Evidence) fact.Qualifiers {
	if head == nil || v.Guess {
		return fact.Qualifiers{}
	}
	p, s := m.page, &x.Pair.Supports[v.Support]
	q := m.qualifier.Read(head, qualify.Statement{
		Text: p.Discourse, Today: m.today, Subject: &p.Mentions[s.Subject], Object: &p.Mentions[s.Object], Property: m.engine.Model.Properties[x.Label].ID,
	})
	for _, i := range m.qualifier.Context() {
		bytes := p.Sentences[i].Bytes
		passage := fact.Passage{Text: bytes.In(p.Text), Span: m.span(bytes)}
		if !slices.Contains(e.Context, passage) {
			e.Context = append(e.Context, passage)
		}
	}
	return q
}

func (m *Mapper) side(r int32, c *link.Candidate) side {
	p := m.page
	referent := &p.Referents[r]
	s := side{kind: referent.Type, class: p.ClassName(r)}
	switch {
	case referent.Type == mention.Date:
		s.id, s.label = referent.Date.String(), referent.Date.String()
	case referent.Type == mention.Quantity:
		s.id, s.label, s.unit = referent.Amount.Decimal(), referent.Amount.String(), referent.Amount.Unit
	case c != nil:
		k := m.engine.Linker.View.KB
		s.id, s.label = k.ID(c.Entity), k.Label(c.Entity)
	default:
		key := p.SharedKey(r)
		if key == 0 {
			if m.textKey == 0 {
				m.textKey = kb.NameKey(p.Text)
			}
			key = m.textKey + uint64(p.Words[p.Mentions[referent.Fullest].Start].Start)*0x9e3779b97f4a7c15
		}
		s.key = string(s.kind.Public()) + ":" + strconv.FormatUint(key, 16)
	}
	if s.label == "" {
		s.label = p.Label(r)
	}
	return s
}

func (m *Mapper) evidence(s *pair.Support) fact.Evidence {
	p := m.page
	subject, object := &p.Mentions[s.Subject], &p.Mentions[s.Object]
	sentence := p.Sentences[p.Words[object.Head].Sentence].Bytes
	e := p.Doc.Provenance(sentence, p.Bytes(object).End)
	e.Sentence, e.SentenceSpan = m.quote(sentence), m.span(sentence)
	e.SubjectSpan, e.ObjectSpan = m.span(p.Bytes(subject)), m.span(p.Bytes(object))
	if other := p.Sentences[p.Words[subject.Head].Sentence].Bytes; s.Order.Apart() && (m.engine.Model.Profile.Terms || m.engine.Model.Neural != nil || subject.Referent != p.Topic && s.Order == pair.SubjectElsewhere) {
		e.Context = []fact.Passage{{Text: m.quote(other), Span: m.span(other)}}
	}
	return e
}

// quote returns some bytes of the page as the user wrote them.
func (m *Mapper) quote(bytes nlp.Span) string {
	return m.page.Doc.WrittenSpan(bytes).In(m.page.Doc.Written())
}

// span turns bytes of the page into code points of the user's text.
func (m *Mapper) span(bytes nlp.Span) fact.Span {
	bytes = m.page.Doc.WrittenSpan(bytes)
	return fact.Span{m.points.Points(int(bytes.Start)), m.points.Points(int(bytes.End))}
}
