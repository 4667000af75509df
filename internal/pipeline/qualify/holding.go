package qualify

import (
	"iter"
	"slices"
	"strings"

	"github.com/factmill/factmill/internal/lang"
	"github.com/factmill/factmill/internal/pipeline/mention"
	"github.com/factmill/factmill/nlp"
)

// holding is a statement as what a person holds: a post, a membership or an award.
type holding struct {
	holder, held *mention.Mention // The holder is nil if neither side is a person.
	title        *mention.Mention // The office by which the holder is called there, or nil.
	former       bool
	first        bool   // The holder is introduced with it.
	styled       bool   // It stands before the holder's name: "Senator Ada Obi".
	lead         bool   // The holder is the first person of the document.
	fate         uint32 // What the document says befell the holder.
}

func (d *describer) typeOf(m *mention.Mention) mention.Type {
	return d.Text.Referents[m.Referent].Type
}

func (d *describer) sentenceOf(m *mention.Mention) int32 { return d.Text.Words[m.Head].Sentence }

func (d *describer) findHolding() holding {
	h := holding{holder: d.Subject, held: d.Object, former: d.isFormer(d.Subject) || d.isFormer(d.Object)}
	if d.typeOf(h.holder) != mention.Person {
		h.holder, h.held = h.held, h.holder
	}
	if d.typeOf(h.holder) != mention.Person {
		h.holder = nil
		return h
	}
	for m := range d.mentionsNear(h.held, 3) {
		if m.Form == mention.Title && lang.RoleOf(d.Text.Words[m.Head].Root)&lang.Trade == 0 && h.held.Form != mention.Title {
			h.title = m
		}
	}
	for m := range d.mentionsOf(h.holder.Referent) {
		again, _ := d.restated(&h, m)
		h.first = again != nil
		break
	}
	h.styled = h.held.End <= h.holder.Start && h.holder.Start-h.held.End <= 3 && d.Text.Words[h.holder.Start-1].Tag != nlp.PUNCT
	early := d.Text.Mentions[:min(len(d.Text.Mentions), maxMentions)]
	lead := slices.IndexFunc(early, func(m mention.Mention) bool { return m.Form == mention.Name && d.typeOf(&m) == mention.Person })
	h.lead = lead >= 0 && early[lead].Referent == h.holder.Referent
	h.fate = d.findFate(&h)
	return h
}

// mentionsOf yields those of a referent among the first of the document.
func (d *describer) mentionsOf(referent int32) iter.Seq[*mention.Mention] {
	return func(yield func(*mention.Mention) bool) {
		for i := range min(len(d.Text.Mentions), maxMentions) {
			m := &d.Text.Mentions[i]
			if m.Referent == referent && !yield(m) {
				return
			}
		}
	}
}

// mentionsNear yields those of a mention's sentence that are at most some words from it.
func (d *describer) mentionsNear(m *mention.Mention, words int32) iter.Seq[*mention.Mention] {
	return func(yield func(*mention.Mention) bool) {
		all := d.Text.Sentences[d.sentenceOf(m)].Mentions
		for _, i := range all[:min(len(all), maxMentions)] {
			other := &d.Text.Mentions[i]
			if max(other.Start-m.End, m.Start-other.End) <= words && !yield(other) {
				return
			}
		}
	}
}

// bygone has the hashes of the words which say that a title is no longer held.
var bygone = func() (hashes []uint32) {
	for word := range strings.FieldsSeq("former formerly ex ex- then then- late onetime previous previously retired ousted deposed") {
		hashes = append(hashes, mention.HashLower(word))
	}
	return hashes
}()

// tenure returns the word such as "former" or "current" that opens the phrase of a mention, or nil.
func (d *describer) tenure(m *mention.Mention) *mention.Word {
	p, head := d.Text, &d.Text.Words[m.Head]
	// "A former aide at Acme" has left Acme, but "a former aide to the US President" says nothing of the president.
	behindPreposition := m.Form != mention.Title && d.typeOf(m) != mention.Person && head.Dep != nlp.Compound && head.Dep != nlp.Amod
	for i := m.Head - 1; i >= max(p.Sentences[head.Sentence].Start, m.Start-2*nearWords); i-- {
		switch w := &p.Words[i]; {
		case lang.RoleOf(w.Lower)&lang.Tenure != 0, slices.Contains(bygone, w.Lower):
			return w
		case i >= m.Start:
		case w.Mention != mention.None && d.typeOf(&p.Mentions[w.Mention]) == mention.Person:
			return nil
		case w.Mention != mention.None, w.Tag == nlp.NOUN, w.Tag == nlp.PROPN, w.Tag == nlp.ADJ, w.Tag == nlp.DET:
		case w.Tag == nlp.ADP && (behindPreposition || lang.RoleOf(w.Lower)&lang.Of != 0):
		case w.Tag != nlp.PUNCT || w.End != p.Words[i+1].Start: // Only a hyphen is passed.
			return nil
		}
	}
	return nil
}

func (d *describer) isFormer(m *mention.Mention) bool {
	w := d.tenure(m)
	return w != nil && slices.Contains(bygone, w.Lower)
}

// same reports whether two mentions are of one thing. Each title is a referent of its own, so its words decide.
func (d *describer) same(a, b *mention.Mention) bool {
	words := d.Text.Words
	return a.Referent == b.Referent || a.Form == mention.Title && b.Form == mention.Title &&
		slices.EqualFunc(words[a.Start:a.End], words[b.Start:b.End], func(x, y mention.Word) bool { return x.Lower == y.Lower })
}

// restated returns what stands for the thing held near a mention of the holder, or nil; and whether a rival to it stands there.
func (d *describer) restated(h *holding, holder *mention.Mention) (again *mention.Mention, rival bool) {
	for m := range d.mentionsNear(holder, reach) {
		switch {
		case d.same(m, h.held) && h.title == nil, h.title != nil && d.same(m, h.title):
			again = m
		case again == nil && d.same(m, h.held) && d.typeOf(m) == mention.Organisation:
			again = m
		case m.Referent != holder.Referent && (d.typeOf(m) == d.typeOf(h.held) || d.typeOf(m) == mention.Organisation || m.Form == mention.Title):
			rival = true
		}
	}
	return again, rival
}
