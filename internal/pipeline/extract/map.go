package extract

import (
	"cmp"
	"math"
	"slices"
	"sort"
	"strconv"
	"unicode/utf8"

	"github.com/factmill/factmill/corpus"
	"github.com/factmill/factmill/fact"
	"github.com/factmill/factmill/internal/ml/boost"
	"github.com/factmill/factmill/internal/pipeline/feature"
	"github.com/factmill/factmill/internal/pipeline/link"
	"github.com/factmill/factmill/internal/pipeline/mention"
	"github.com/factmill/factmill/kb"
	"github.com/factmill/factmill/nlp"
)

const (
	// ScoreFloor is the least log-odds from the ranker for which a sentence is evidence.
	ScoreFloor = -3
	// SupportFloor is the least for which it adds to a better sentence. A weaker one can only stand alone,
	// so the map drops it if that is too little for the filter, and the sort has a fraction of the records.
	SupportFloor = -1
	// alsoWithin is how far below a pair's best sentence another one may score and still be shown.
	alsoWithin = 1.5
	// filledOdds scales the odds of a value that the KB lacks though it has others for the same subject and
	// property. The held-out fold cannot measure this case; but a KB that fills a slot mostly fills it whole.
	filledOdds = 0.3
	maxReasons = 6
)

// Options say which records the map emits, and with what.
type Options struct {
	Filter  fact.Filter // The reduce applies its confidence; the map only drops what cannot reach it.
	Explain bool
}

// Map appends the records of one document to out, each after its length; see Records.
func (f *Finder) Map(out []byte, doc *corpus.Document, parse *nlp.Doc, opts *Options) []byte {
	f.Read(doc, parse)
	f.spans.reset(f.page)
	for findings := range f.Find(func(int32) bool { return true }) {
		out = f.appendRecords(out, findings, opts)
	}
	return out
}

func (f *Finder) appendRecords(out []byte, findings []Finding, opts *Options) []byte {
	scores := f.rank(findings)
	for i := range findings {
		x := &findings[i]
		if property := &f.Properties[x.Label]; scores[i] < ScoreFloor || !opts.Filter.KeepsProperty(property.ID, property.Label) || outdone(findings, scores, i) {
			continue
		}
		if scores[i] < SupportFloor && float64(f.Rankers[x.View].Probability(Summarise(scores[i:i+1]), f.Stray(x), 1)) < opts.Filter.MinConfidence-1e-4 {
			continue
		}
		if r, ok := f.describe(x, scores[i]); ok && opts.Filter.KeepsStatus(r.status) {
			// Explaining is slow, and a sentence far below the filter will not be shown.
			out = f.appendEvidence(out, &r, x, opts.Explain && f.confidence(&r.head, scores[i:i+1]) >= opts.Filter.MinConfidence/2)
		}
	}
	return out
}

// outdone reports whether a finding by text alone has a linked twin that is nearly as likely. A pair's findings lie together, the text view's first.
func outdone(findings []Finding, scores []float32, i int) bool {
	for j := i + 1; findings[i].View == TextView && j < len(findings) && findings[j].Pair == findings[i].Pair; j++ {
		if findings[j].Label == findings[i].Label && scores[j] > min(scores[i]-1, 0) {
			return true
		}
	}
	return false
}

// describe gives a finding its ids, labels and status. It fails for one that the KB's constraints forbid.
func (f *Finder) describe(x *Finding, score float32) (r record, ok bool) {
	p, bound := f.page, &f.properties[x.Label]
	subject, object, sure := x.Subject, x.Object, float32(1)
	if subject != nil && !f.View.KB.Loaded(subject.Entity) {
		subject = nil // The KB cannot say whether it has the fact.
	}
	if f.TextOnly {
		object, sure = f.chooseObject(x.Pair.Object, bound)
	}
	if subject != nil && x.View == TextView {
		sure *= subject.Probability
	}
	r.head = head{label: x.Label, view: x.View, stray: f.Stray(x), score: score, sure: sure, odds: 1, stated: f.Stated(x), status: fact.Unlinked}
	r.subject, r.object = f.side(x.Pair.Subject, subject), f.side(x.Pair.Object, object)
	filled := false
	switch target := &p.Referents[x.Pair.Object]; {
	case target.Type == mention.Date:
		r.object = side{id: target.Date.String(), label: target.Date.String(), kind: mention.Date}
		if r.approximate = target.Approximate; subject != nil {
			r.status, filled = f.dateStatus(subject.Entity, bound, target.Date)
		}
	case subject != nil && object != nil:
		r.status, filled = f.entityStatus(subject.Entity, bound, object.Entity)
		if r.status != fact.Known && bound.inKB && !f.View.KB.Allows(subject.Entity, bound.id, object.Entity) {
			return r, false
		}
	}
	if filled && r.status != fact.Known {
		r.odds = filledOdds
	}
	return r, r.subject.id != r.object.id || r.subject.key != r.object.key
}

// chooseObject links the object of a fact that was found by text alone. The property tells namesakes
// apart: "French" is France after "citizen of", and the language after "written in".
func (f *Finder) chooseObject(r int32, p *boundProperty) (best *link.Candidate, probability float32) {
	candidates := f.page.Candidates(r)
	none, total := float32(1), float32(0)
	for i := range candidates {
		c := &candidates[i]
		weight := c.Probability * (1 + 8*boost.LogCount(f.uses(c.Entity, p, nil)))
		if weight > probability {
			best, probability = c, weight
		}
		none, total = max(0, none-c.Probability), total+weight
	}
	if probability /= total + none; probability < 0.5 {
		return nil, 1
	}
	return best, probability
}

func (f *Finder) side(r int32, c *link.Candidate) side {
	p := f.page
	s := side{kind: p.Referents[r].Type}
	if c != nil {
		if s.id, s.label = f.View.KB.ID(c.Entity), f.View.KB.Label(c.Entity); s.label == "" {
			s.label = p.Label(r)
		}
		return s
	}
	key := p.SharedKey(r)
	if key == 0 {
		key = f.spans.textKey() + uint64(p.Words[p.Mentions[p.Referents[r].Fullest].Start].Start)*0x9e3779b97f4a7c15
	}
	s.label, s.key = p.Label(r), string(s.kind.Public())+":"+strconv.FormatUint(key, 16)
	return s
}

// appendEvidence emits a record for the finding's best sentence, and one for each other that also states it.
func (f *Finder) appendEvidence(out []byte, r *record, x *Finding, explain bool) []byte {
	score := r.score
	for i := range x.Pair.Supports {
		support := &x.Pair.Supports[i]
		if r.score, r.also = score, i != int(x.Support); r.also {
			if score < SupportFloor || support.Order >= feature.SubjectElsewhere {
				continue
			}
			e := f.example(x, i)
			gap := x.Logit - f.logit(&e, x.Label, 0.5)
			if r.score -= max(gap, 0.01); gap > alsoWithin {
				continue
			}
		}
		if r.evidence = f.evidence(support); explain {
			r.evidence.Path, r.evidence.Reasons = f.writer.PathText(support), f.reasons(x, i)
		}
		r.sentence = f.page.SentenceKey(&f.page.Mentions[support.Object])
		out = r.append(out, f.Properties[x.Label].ID)
	}
	return out
}

func (f *Finder) evidence(s *feature.Support) fact.Evidence {
	p := f.page
	subject, object := &p.Mentions[s.Subject], &p.Mentions[s.Object]
	sentence := p.Words[object.Head].Sentence
	bytes := p.Sentences[sentence].Bytes
	e := fact.Evidence{Document: p.Doc.ID, URL: p.Doc.URL, Sentence: p.Text[bytes.Start:bytes.End], SentenceSpan: f.spans.of(sentence, bytes),
		SubjectSpan: f.spans.of(p.Words[subject.Head].Sentence, p.Bytes(subject)), ObjectSpan: f.spans.of(sentence, p.Bytes(object))}
	citations := p.Doc.Citations
	if i := sort.Search(len(citations), func(i int) bool { return citations[i].At > int(bytes.Start) }); i < len(citations) && citations[i].At <= int(bytes.End) {
		e.Source = cmp.Or(citations[i].URL, citations[i].Title)
	}
	return e
}

// reasons scores a support again without each feature in turn, which works for any classifier.
func (f *Finder) reasons(x *Finding, support int) []fact.Reason {
	var object *link.Candidate
	if x.View == EntityView {
		object = x.Object
	}
	e, names := f.writer.Explain(x.Pair, support, x.Subject, object)
	whole := f.logit(&e, x.Label, 0)
	var reasons []fact.Reason
	for _, group := range []*[]uint32{&e.Subject, &e.Supports[0].Features, &e.Object} {
		all := *group
		for i, feature := range all {
			*group = slices.Delete(slices.Clone(all), i, i+1)
			if weight := math.Round(float64(whole-f.logit(&e, x.Label, 0))*100) / 100; weight > 0 && names[feature] != "" {
				reasons = append(reasons, fact.Reason{Feature: names[feature], Weight: weight})
			}
		}
		*group = all
	}
	slices.SortStableFunc(reasons, func(a, b fact.Reason) int { return cmp.Compare(b.Weight, a.Weight) })
	return reasons[:min(len(reasons), maxReasons)]
}

// confidence is the probability of a fact, given the record of its best sentence and the scores of all.
func (e *Engine) confidence(best *head, scores []float32) float64 {
	probability := e.Rankers[best.view].Probability(Summarise(scores), best.stray, best.odds)
	return math.Round(float64(Temper(probability, best.stated)*best.sure)*1e4) / 1e4
}

// spanCounter turns a page's bytes into code points. It counts each sentence once, however many facts it has.
type spanCounter struct {
	page   *link.Page
	starts []int // Of each sentence, in code points.
	key    uint64
}

func (c *spanCounter) reset(p *link.Page) { c.page, c.starts, c.key = p, c.starts[:0], 0 }

func (c *spanCounter) of(sentence int32, bytes nlp.Span) fact.Span {
	text, sentences := c.page.Text, c.page.Sentences
	for n := len(c.starts); n <= int(sentence); n++ {
		from, before := int32(0), 0
		if n > 0 {
			from, before = sentences[n-1].Bytes.Start, c.starts[n-1]
		}
		c.starts = append(c.starts, before+utf8.RuneCountInString(text[from:sentences[n].Bytes.Start]))
	}
	start := c.starts[sentence] + utf8.RuneCountInString(text[sentences[sentence].Bytes.Start:bytes.Start])
	return fact.Span{start, start + utf8.RuneCountInString(text[bytes.Start:bytes.End])}
}

// textKey identifies the document, for keys that are local to it.
func (c *spanCounter) textKey() uint64 {
	if c.key == 0 {
		c.key = kb.NameKey(c.page.Text)
	}
	return c.key
}
