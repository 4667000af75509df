package train

import (
	"math"
	"math/rand/v2"
	"slices"

	"github.com/factmill/factmill/internal/ml/classify"
	"github.com/factmill/factmill/internal/pipeline/link"
	"github.com/factmill/factmill/internal/pipeline/mention"
	"github.com/factmill/factmill/internal/pipeline/pair"
	"github.com/factmill/factmill/internal/train/sample"
	"github.com/factmill/factmill/kb"
	"github.com/factmill/factmill/nlp"
)

const (
	// How much it says that the KB lacks a fact when it has no value at all for the subject and property. It says little
	// for a page's topic, of which the page tells much that the KB may lack; other pairs mostly just stand together.
	topicAbsence, otherAbsence = 0.04, 0.15
	// sureSubject is the least probability of a subject's link for its statements to serve as labels.
	sureSubject = 0.7
	// textShare is how often a linked pair is also shown by its text alone, to teach the mode that unlinked ones get.
	textShare = 0.2
	// sentenceShare is how often it is shown by its sentences alone, to teach what they state.
	// An absent fact then counts for more, since a sentence that states nothing mostly goes with no value at all.
	sentenceShare, sentenceAbsence = 0.3, 8.0
	// otherShare is how often a pair is shown whose subject is not the topic. It is less still for a hub, whose few
	// statements would be counted on every page that names it.
	otherShare, hubLinks = 0.6, 100.0
	// priorInterest is how much likelier a negative is to be kept when its object is often a neighbour.
	priorInterest = 4.0
)

// reviewWeight is how many distant labels a person's verdict is worth.
const reviewWeight = 4

// shares are the parts of the positives and of the negatives that are kept.
type shares struct{ positive, negative float64 }

// labeller gives the pairs of a page their labels from the KB.
type labeller struct {
	describer
	shares
	matcher   Matcher      // May be nil.
	speller   *pair.Writer // Nil unless the round spells.
	random    rand.PCG
	subject   kb.Entity
	known     []int32 // The properties for which the subject has a value.
	labels    []int32
	anyLabels []int32 // Of any candidate of the object.
	relations []kb.Property
}

func (r *round) newLabeller(s shares) *labeller {
	l := &labeller{describer: r.newDescriber(), shares: s}
	l.writer.CrossSentence = false // A KB agrees with too many pairs that no sentence relates.
	if r.NewMatcher != nil {
		l.matcher = r.NewMatcher()
	}
	if r.spells {
		l.speller = pair.NewWriter(r.linker)
	}
	return l
}

func (l *labeller) label(page *sample.Member, parse *nlp.Doc, b *batch) {
	p := l.reader.Read(&page.Document, parse)
	b.pages, b.words = b.pages+1, b.words+len(p.Words)
	l.random.Seed(l.Seed, page.Hash)
	l.subject = kb.None
	if l.speller != nil {
		l.speller.Start(p)
	}
	held := false
	pairs := l.writer.Pairs(p, func(r int32) bool {
		c := p.Best(r)
		held = held || c != nil && l.view.Holds(c.Entity)
		return c != nil && float64(c.Probability) >= sureSubject && !l.view.Holds(c.Entity)
	})
	// Nearly every page names some hidden subject; a share of those is enough.
	if l.view.Holds(p.Entity) || held && (p.Entity == kb.None || l.positive >= 1 && !l.partly || page.Hash%8 == 0) {
		b.held = append(b.held, page)
	}
	if l.matcher != nil {
		l.labelMatches(p, l.matcher(&page.Document, parse), b)
		return
	}
	for i := range pairs {
		if !l.kbCanJudge(p, &pairs[i]) {
			continue
		}
		subject := p.Best(pairs[i].Subject)
		if subject.Entity != l.subject {
			l.setSubject(subject.Entity)
		}
		reviewed := func(c link.Candidate) bool { return l.reviews[[2]kb.Entity{l.subject, c.Entity}] != nil }
		// Of a topic with no statements the KB says nothing either way. A city that is only ever an object is a fair negative.
		if len(l.known) > 0 || pairs[i].Subject != p.Topic && subject.In > 0 || slices.ContainsFunc(p.Candidates(pairs[i].Object), reviewed) {
			l.labelPair(p, &pairs[i], subject, b)
		}
	}
}

func (l *labeller) setSubject(e kb.Entity) {
	l.subject, l.known = e, l.known[:0]
	for run := range kb.ByProperty(l.KB.Out(e)) {
		if slices.ContainsFunc(run, func(st kb.Statement) bool { return !l.view.Hides(e, st.Property, st.Entity) }) {
			l.known = append(l.known, int32(run[0].Property))
		}
	}
	for _, st := range l.KB.Dates(e) {
		l.known = append(l.known, int32(st.Property))
	}
	for d := range l.KB.Details(e) {
		if d.Entity == kb.None {
			l.known = append(l.known, int32(d.Property))
		}
	}
	slices.Sort(l.known)
	l.known = slices.Compact(l.known)
}

// sampled counts an example, and decides whether to keep it. A negative that is kept stands for weight of them.
func (l *labeller) sampled(labels []int32, interest, share float64, b *batch) (weight float64, ok bool) {
	positive, negative := min(1, share*l.positive), min(1, share*interest*l.negative)
	luck := float64(l.random.Uint64()>>11) / (1 << 53)
	if len(labels) > 0 {
		b.shares.positive += share
		return 1, luck < positive
	}
	b.shares.negative += interest * share
	return max(1, positive/negative), luck < min(negative, positive)
}

func (l *labeller) labelPair(p *link.Page, x *pair.Pair, subject *link.Candidate, b *batch) {
	share, absence := 1.0, topicAbsence
	if x.Subject != p.Topic {
		share, absence = otherShare/math.Sqrt(1+float64(subject.In)/hubLinks), otherAbsence
	}
	var text classify.Example
	describe := func(labels, known []int32, weight float64) classify.Example {
		if text.Supports == nil { // Most pairs are never kept, and need no features.
			text = l.example(x)
		}
		e := text
		e.Labels, e.Known, e.Doubt = labels, known, float32(max(0, 1-absence*weight))
		return e
	}
	add := func(c *link.Candidate, labels, known []int32, weight float64) {
		e := describe(labels, known, weight)
		if c != nil {
			e.Object = l.writer.WithEntity(e.Object, x, subject, c)
		}
		l.kept.add(b, e)
		if l.speller != nil {
			b.spelled = append(b.spelled, l.spell(l.speller, p, x, subject, c, labels))
		}
	}
	l.anyLabels = l.appendValueLabels(l.anyLabels[:0], &p.Referents[x.Object])
	candidates := p.Candidates(x.Object)
	for i := range candidates {
		c := &candidates[i]
		if l.view.Blank(c.Entity) {
			return // The fold has hidden the answer.
		}
		if !x.Considers(p, subject, c) {
			continue
		}
		l.labels = l.appendLabels(l.labels[:0], c.Entity)
		l.anyLabels = append(l.anyLabels, l.labels...)
		if l.Profile.Portable {
			continue
		}
		if verdicts := l.reviews[[2]kb.Entity{l.subject, c.Entity}]; verdicts != nil {
			labels, known := overrule(verdicts, l.labels, l.known)
			for range reviewWeight {
				add(c, labels, known, 1)
			}
		} else if weight, ok := l.sampled(l.labels, interest(c), share, b); ok {
			add(c, l.labels, l.known, weight)
		}
	}
	slices.Sort(l.anyLabels)
	l.anyLabels = slices.Compact(l.anyLabels)
	b.pairs, b.positives = b.pairs+1, b.positives+min(1, len(l.anyLabels))
	if !l.Profile.Portable {
		if weight, ok := l.sampled(l.anyLabels, 1, share*sentenceShare, b); ok {
			l.kept.add(b, l.writer.SentenceOnly(describe(l.anyLabels, l.known, weight*sentenceAbsence)))
		}
		if p.Form(x.Object).IsTerm() {
			return
		}
		if !p.Referents[x.Object].Type.IsValue() {
			share *= textShare
		}
	}
	if weight, ok := l.sampled(l.anyLabels, 1, share, b); ok {
		add(nil, l.anyLabels, l.known, weight)
	}
}

func interest(c *link.Candidate) float64 {
	if c.Prior() > 0.05 {
		return priorInterest
	}
	return 1
}

// appendLabels appends the properties that lead from the subject to o, whether the KB states them so or as their inverses.
func (l *labeller) appendLabels(labels []int32, o kb.Entity) []int32 {
	l.relations = l.view.AppendRelations(l.relations[:0], l.subject, o)
	for _, p := range l.relations {
		labels = append(labels, int32(p))
	}
	l.relations = l.view.AppendRelations(l.relations[:0], o, l.subject)
	for _, p := range l.relations {
		if inverse := l.Job.labels.inverse[p]; inverse >= 0 {
			labels = append(labels, inverse)
		}
	}
	slices.Sort(labels)
	return slices.Compact(labels)
}

func (l *labeller) appendValueLabels(labels []int32, object *mention.Referent) []int32 {
	if object.Type == mention.Quantity {
		for d := range l.KB.Details(l.subject) {
			if d.Entity == kb.None && object.Amount.Rounds(d.Amount) {
				labels = append(labels, int32(d.Property))
			}
		}
	}
	if object.Type != mention.Date {
		return labels
	}
	for _, st := range l.KB.Dates(l.subject) {
		if agrees(st, object.Date) {
			labels = append(labels, int32(st.Property))
		}
	}
	return labels
}

func agrees(st kb.DateStatement, d kb.Date) bool {
	return !st.Deprecated && (st.Date.Covers(d) || d.Covers(st.Date))
}
