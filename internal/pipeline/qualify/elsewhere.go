package qualify

import (
	"github.com/factmill/factmill/internal/lang"
	"github.com/factmill/factmill/internal/ml/classify"
	"github.com/factmill/factmill/internal/pipeline/mention"
	"github.com/factmill/factmill/nlp"
)

// maxElsewhere is how many other sentences are searched for the dates of one statement.
const maxElsewhere = 12

// datesElsewhere yields the dates of the other sentences that speak of the holder.
func (d *describer) datesElsewhere(yield func(candidate) bool) {
	h, stated := &d.holding, d.Statement
	defer func() { d.Statement = stated }()
	own, last, left := d.sentenceOf(d.Object), int32(mention.None), maxElsewhere
	for holder := range d.mentionsOf(h.holder.Referent) {
		at := d.sentenceOf(holder)
		if at == own || at == last || left == 0 {
			continue
		}
		last, left = at, left-1
		again, rival := d.restated(h, holder)
		switch {
		case again == nil:
			d.Subject, d.Object = h.held, holder
		case h.holder == stated.Subject:
			d.Subject, d.Object = holder, again
		default:
			d.Subject, d.Object = again, holder
		}
		for c := range d.inSentence(nil) {
			c.elsewhere = true
			switch verb := d.verbAbove(d.head(c)); {
			case again != nil:
				d.describe(c)
				d.add(restatement, bit(d.same(again, h.held)))
			case d.doneBy(verb, holder.Referent):
				d.describeEvent(c, verb, rival, at == own+1)
			case d.befalls(holder, c):
				d.describeEvent(c, d.Text.Words[d.top(holder)].Head, rival, at == own+1)
				d.add(event)
			default:
				continue
			}
			if !yield(c) {
				return
			}
		}
	}
}

// befalls reports whether a date and a person hang on one word: "appointed her in 2017", "his resignation in May".
func (d *describer) befalls(person *mention.Mention, c candidate) bool {
	above := d.Text.Words[d.top(person)].Head
	return above != mention.None && (above == d.Text.Words[d.head(c)].Head || above == d.verbAbove(d.head(c)))
}

// describeEvent tells what befell the holder, who is the object for now, on a date whose sentence does not name the thing held.
func (d *describer) describeEvent(c candidate, verb int32, rival, next bool) {
	words, h, left := d.Text.Words, &d.holding, d.word(c.Start-1)
	role := lang.RoleOf(words[verb].Root)
	var object uint32
	for i := verb + 1; i < min(d.sentence().End, verb+nearWords) && object == 0; i++ {
		if words[i].Head == verb && (words[i].Dep == nlp.Obj || words[i].Dep == nlp.Xcomp) {
			object = d.word(i)
		}
	}
	d.features = d.features[:0]
	for i, what := range [...]uint32{
		0, bit(role&lang.Death != 0) | bit(role&lang.Leaving != 0)<<1, d.word(verb), classify.Join(d.word(verb), object),
		classify.Join(d.word(verb), left), classify.Join(d.word(words[d.head(c)].Head), left),
	} {
		d.add(event, uint32(i), what)
		d.add(event, uint32(i), what, bit(rival))
		d.add(event, uint32(i), what, bit(rival), bit(h.first), bit(next))
		d.add(event, uint32(i), what, 2+bit(h.former))
		d.add(event, uint32(i), what, 4+bit(h.first || next))
		d.add(event, uint32(i), what, 6+bit(h.lead && h.first), bit(h.former))
	}
}

// doneBy reports whether a referent is the subject of a verb, or of the one that it depends on.
func (d *describer) doneBy(verb, referent int32) bool {
	p := d.Text
	for n := 0; n < 3 && verb != mention.None; n++ {
		subject := p.Words[verb].Subject
		if subject != mention.None {
			m := p.Words[subject].Mention
			return m != mention.None && p.Mentions[m].Referent == referent
		}
		verb = p.Words[verb].Head
	}
	return false
}
