package qualify

import (
	"math/bits"

	"github.com/factmill/factmill/internal/ml/classify"
	"github.com/factmill/factmill/internal/pipeline/mention"
	"github.com/factmill/factmill/nlp"
)

// template is a kind of feature. Its number is part of each feature's hash, so new ones go at the end.
type template uint32

const (
	bias template = iota + 1
	before
	after
	governor
	place
	pathShape
	pathWord
	wordBetween
	rivalsBetween
	precision
	verbOfSide
	nearSide
	tense
	deed
	epithet
	pastDate
	restatement
	event
	standing
	doer
	phrase
	fate
)

const (
	maxPath     = 6
	nearWords   = 6   // Before a side: "former" in "former US Vice President Ada Obi".
	maxMentions = 150 // Of the document, that are searched for what else it says of a person.
)

// describer turns a statement and its candidates into hashed features.
type describer struct {
	Statement
	features []uint32
	path     mention.Path
	holding  holding
}

func (d *describer) add(t template, parts ...uint32) {
	h := uint32(t)
	for _, part := range parts {
		h = classify.Join(h, part)
	}
	d.features = append(d.features, h)
}

func (d *describer) sentence() *mention.Sentence {
	return &d.Text.Sentences[d.Text.Words[d.Object.Head].Sentence]
}

// sides returns those of the object and the subject that stand in the sentence.
func (d *describer) sides() []*mention.Mention {
	if d.Text.Words[d.Subject.Head].Sentence != d.Text.Words[d.Object.Head].Sentence {
		return []*mention.Mention{d.Object}
	}
	return []*mention.Mention{d.Object, d.Subject}
}

// word is a lemma of the sentence, or what stands for a side, another mention or a number.
func (d *describer) word(i int32) uint32 {
	const outside, object, subject, number, types = 0, 1, 2, 3, 4
	if i < d.sentence().Start || i >= d.sentence().End {
		return outside
	}
	switch w := &d.Text.Words[i]; {
	case i >= d.Object.Start && i < d.Object.End:
		return object
	case i >= d.Subject.Start && i < d.Subject.End:
		return subject
	case w.Mention != mention.None && d.Text.Mentions[w.Mention].Form != mention.Term: // Not every model marks terms.
		return types + uint32(d.Text.Referents[d.Text.Mentions[w.Mention].Referent].Type)
	case w.Tag == nlp.NUM:
		return number
	default:
		return w.Root
	}
}

// verbAbove returns the verb or predicate on which a word depends, or None.
func (d *describer) verbAbove(i int32) int32 {
	words := d.Text.Words
	for n := words[i].Depth; n > 0 && words[i].Tag != nlp.VERB && !words[i].Copular; n-- {
		i = words[i].Head
	}
	if words[i].Tag != nlp.VERB && !words[i].Copular {
		return mention.None
	}
	return i
}

func bit(b bool) uint32 {
	if b {
		return 1
	}
	return 0
}

func (d *describer) head(c candidate) int32 {
	head := c.Start
	for i := c.Start; i < c.End; i++ {
		if d.Text.Words[i].Depth < d.Text.Words[head].Depth {
			head = i
		}
	}
	return head
}

// describe tells how a candidate stands to the two sides.
func (d *describer) describe(c candidate) {
	words, m := d.Text.Words, mention.Mention{Start: c.Start, End: c.End, Head: d.head(c)}
	left, verb := d.word(c.Start-1), d.verbAbove(m.Head)
	d.features = d.features[:0]
	d.add(bias)
	d.add(before, left)
	d.add(before, left, d.word(c.Start-2))
	d.add(after, d.word(c.End))
	d.add(after, d.word(c.End), d.word(c.End+1))
	d.add(after, d.word(c.End), left, 0)
	d.add(governor, d.word(words[m.Head].Head), left)
	d.add(governor, d.word(verb))
	if above := words[m.Head].Head; above != mention.None && words[above].Tag == nlp.NOUN { // "Since her election in 2014".
		d.add(governor, d.word(words[above].Marker), 0, 0)
	}
	d.add(precision, bit(c.date.Month > 0), bit(c.date.Day > 0), bit(c.date.Year == d.Today.Year))
	if h := &d.holding; h.holder != nil && verb != mention.None && c.date.Year != 0 {
		own := bit(d.doneBy(verb, h.holder.Referent))
		d.add(doer, own)
		d.add(doer, own, 0, h.fate, bit(h.former), bit(c.date.Year == d.Today.Year))
		d.add(doer, own, 1, fateOf(&words[verb]), bit(h.former))
		d.add(doer, own, 2, bit(h.styled))
		d.add(doer, own, d.word(verb))
		d.add(doer, own, d.word(verb), bit(h.former))
		d.add(doer, 2+bit(h.former), bit(c.date.Day > 0 && c.date.Year == d.Today.Year))
	}
	for side, s := range d.sides() {
		d.describeWay(s, &m, uint32(side), c)
		d.add(verbOfSide, uint32(side), bit(d.verbAbove(s.Head) == verb), d.word(verb))
		d.add(verbOfSide, uint32(side), bit(d.verbAbove(s.Head) == verb))
	}
}

// describeWay tells the way from a side to a candidate, through the tree and along the words.
func (d *describer) describeWay(s, m *mention.Mention, side uint32, c candidate) {
	p, left := d.Text, d.word(c.Start-1)
	from, to, order := min(s.End, m.End), max(s.Start, m.Start), bit(s.Start < m.Start)
	d.add(place, side, order, uint32(bits.Len(uint(max(to-from, 0)))))
	var dates, alike, pattern uint32
	for i := from; i < to; i++ {
		w := d.word(i)
		pattern = classify.Join(pattern, w)
		if to-from <= 2*nearWords {
			d.add(wordBetween, side, order, w)
		}
		if p.Words[i].Mention != mention.None {
			between := p.Referents[p.Mentions[p.Words[i].Mention].Referent].Type
			dates, alike = dates|bit(between == mention.Date), alike|bit(between == p.Referents[s.Referent].Type)
		}
	}
	d.add(wordBetween, side, order, pattern, 0)
	d.add(rivalsBetween, side, order, dates, alike)
	d.add(rivalsBetween, side, order, dates, alike, left)
	p.Trace(s, m, &d.path)
	shape := side
	for _, step := range d.path.Steps[:min(len(d.path.Steps), maxPath)] {
		shape = classify.Join(shape, classify.Join(uint32(step.Dep)<<2|uint32(step.Direction), d.word(step.Marker)))
		d.add(pathWord, side, d.word(step.Word))
		d.add(pathWord, side, d.word(step.Word), left)
	}
	d.add(pathShape, shape)
	d.add(pathShape, shape, d.word(d.verbAbove(m.Head)))
	d.add(pathShape, side, uint32(min(len(d.path.Steps), maxPath)), bit(d.path.Asserted))
}
