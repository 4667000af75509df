package qualify

import (
	"iter"
	"math/bits"
	"slices"

	"github.com/factmill/factmill/internal/lang"
	"github.com/factmill/factmill/internal/pipeline/mention"
	"github.com/factmill/factmill/nlp"
)

// describeEnding tells what may show that a fact is over.
func (d *describer) describeEnding() {
	p, sides := d.Text, d.sides()
	d.features = d.features[:0]
	d.add(bias)
	h := &d.holding
	d.add(standing, bit(h.former))
	d.add(standing, 3, bit(h.former), bit(h.styled))
	d.add(fate, h.fate)
	d.add(fate, h.fate, bit(h.lead), bit(h.first))
	d.add(fate, h.fate, 2+bit(h.lead))
	d.add(fate, h.fate, 4+bit(h.styled))
	for side, s := range sides {
		word := d.tenure(s)
		if word != nil {
			d.add(standing, 2, word.Lower)
		}
		d.add(before, uint32(side), d.word(s.Start-1))
		d.add(after, uint32(side), d.word(s.End))
		for i := s.Start - 1; i >= max(d.sentence().Start, s.Start-nearWords) && p.Words[i].Tag != nlp.VERB && p.Words[i].Tag != nlp.CCONJ; i-- {
			if p.Words[i].Mention == mention.None {
				d.add(nearSide, d.word(i))
			}
		}
		d.describePhrase(s)
		verb := d.verbAbove(s.Head)
		d.add(verbOfSide, uint32(side), d.word(verb), uint32(p.Words[s.Head].Dep), d.word(p.Words[s.Head].Marker))
		if p.Referents[s.Referent].Type == mention.Person {
			d.describeLife(s.Referent)
		}
	}
	for _, i := range d.sentence().Mentions {
		if r := &p.Referents[p.Mentions[i].Referent]; r.Type == mention.Date && r.Date.Year < d.Today.Year-1 {
			d.add(pastDate)
			d.add(pastDate, bit(h.styled), bit(r.Date.Year < d.Today.Year-10), bit(d.verbAbove(p.Mentions[i].Head) == d.verbAbove(d.Object.Head)))
			d.add(pastDate, uint32(bits.Len(uint(d.Today.Year-r.Date.Year)))/2)
			break
		}
	}
	if len(sides) > 1 {
		d.describeTie()
	}
}

// top returns the word by which the whole phrase of a mention, with its titles and what stands in apposition, hangs in its clause.
func (d *describer) top(m *mention.Mention) int32 {
	words, i := d.Text.Words, m.Head
	for n := 0; n < 3 && words[i].Head != mention.None && slices.Contains(withinPhrase, words[i].Dep); n++ {
		i = words[i].Head
	}
	return i
}

var withinPhrase = []nlp.Dep{nlp.Appos, nlp.Flat, nlp.Compound, nlp.Conj}

// events yields each word that may tell what befell a mention, with its tie: the word above its phrase, and the verbs that describe it.
func (d *describer) events(m *mention.Mention) iter.Seq2[int32, nlp.Dep] {
	return func(yield func(int32, nlp.Dep) bool) {
		words, top := d.Text.Words, d.top(m)
		if words[top].Head != mention.None && !yield(words[top].Head, words[top].Dep) {
			return
		}
		s := &d.Text.Sentences[d.sentenceOf(m)]
		for i := max(s.Start, m.Start-nearWords); i < min(s.End, m.End+reach); i++ {
			w := &words[i]
			if w.Tag != nlp.VERB || w.Head == mention.None || i == words[top].Head {
				continue
			}
			describes := w.Head == top || w.Head == m.Head || words[w.Head].Head == top && words[w.Head].Dep == nlp.Appos
			follows := w.Dep == nlp.Conj && w.Head == words[top].Head && (w.Subject == mention.None || w.Subject == top)
			if (describes || follows) && !yield(i, w.Dep) {
				return
			}
		}
	}
}

// describePhrase tells what the sentence says of the phrase that a side is in, and under which word: "demand the resignation of".
func (d *describer) describePhrase(s *mention.Mention) {
	for i, tie := range d.events(s) {
		w := &d.Text.Words[i]
		role := fateOf(w)
		d.add(phrase, d.word(i), uint32(tie))
		d.add(phrase, role, uint32(tie), uint32(w.Modality))
		if role != 0 {
			d.add(phrase, role, 0, 0, d.word(w.Head))
			d.add(phrase, role, 1, uint32(w.Dep), bit(d.holding.styled))
		}
	}
}

// The fates of a person, as bits.
const (
	died = 1 << iota
	departed
	deathInOpening
)

func fateOf(w *mention.Word) uint32 {
	role := lang.RoleOf(w.Root) | lang.RoleOf(w.Lower)
	return bit(role&lang.Death != 0)*died | bit(role&lang.Leaving != 0)*departed
}

// findFate says whether the document has the holder die or leave. A death in the opening needs no parse if they are its lead.
func (d *describer) findFate(h *holding) (fate uint32) {
	p := d.Text
	for m := range d.mentionsOf(h.holder.Referent) {
		for i, tie := range d.events(m) {
			if p.Words[i].Modality == mention.Asserted && tie != nlp.Obj && (tie != nlp.Nsubj || !d.hasObject(i)) {
				fate |= fateOf(&p.Words[i])
			}
		}
	}
	if h.lead {
		for i := range min(p.Sentences[min(len(p.Sentences), openingSentences)-1].End, 2*reach) {
			fate |= bit(fateOf(&p.Words[i])&died != 0) * deathInOpening
		}
	}
	return fate
}

// openingSentences allows for a headline and a dateline.
const openingSentences = 3

func (d *describer) hasObject(verb int32) bool {
	words := d.Text.Words
	return slices.ContainsFunc(words[verb:min(len(words), int(verb)+nearWords)], func(w mention.Word) bool { return w.Head == verb && w.Dep == nlp.Obj })
}

// describeTie tells the words that join the two sides, with their tense and their modifiers.
func (d *describer) describeTie() {
	p := d.Text
	p.Trace(d.Subject, d.Object, &d.path)
	for _, step := range d.path.Steps[:min(len(d.path.Steps), maxPath)] {
		d.add(pathWord, d.word(step.Word), d.word(step.Marker))
		if p.Words[step.Word].Tag == nlp.VERB {
			d.add(tense, p.Words[step.Word].Lower)
		}
		for i := max(d.sentence().Start, step.Word-nearWords); i < step.Word; i++ {
			if w := &p.Words[i]; w.Head == step.Word && (w.Tag == nlp.AUX || w.Tag == nlp.ADV || w.Tag == nlp.ADJ) {
				d.add(tense, w.Lower)
				d.add(tense, w.Lower, d.word(step.Word))
			}
		}
	}
}

// describeDeed tells of a death or a departure that a word of the person depends on.
func (d *describer) describeDeed(w *mention.Word, tie nlp.Dep) {
	if lang.RoleOf(w.Root)&lang.Hearsay != 0 { // Those who are quoted are seldom dead.
		d.add(deed, w.Lower)
	}
	role := (lang.RoleOf(w.Root) | lang.RoleOf(w.Lower)) & (lang.Death | lang.Leaving)
	if role != 0 && w.Modality == mention.Asserted {
		d.add(deed, w.Root, uint32(tie))
		d.add(deed, bit(role == lang.Death), uint32(tie))
		d.add(deed, bit(role == lang.Death))
		d.add(deed, bit(role == lang.Death), bit(w.Sentence < 2), 0)
	}
}

// describeEpithets tells of a "former" at one mention of a person, and whether it is said of the thing held.
func (d *describer) describeEpithets(person *mention.Mention) {
	h := &d.holding
	for m := range d.mentionsNear(person, nearWords) {
		held := m != person && (d.same(m, h.held) || h.title != nil && d.same(m, h.title))
		if m != person && !held {
			continue
		}
		word := d.tenure(m)
		if word != nil {
			d.add(epithet, word.Lower, bit(held))
			d.add(epithet, bit(d.isFormer(m)), bit(held))
		}
	}
}

// describeLife tells whether the document has a person die or leave, and whether it calls them "former".
func (d *describer) describeLife(person int32) {
	p, first := d.Text, len(d.features)
	for m := range d.mentionsOf(person) {
		for i, tie := range d.events(m) {
			d.describeDeed(&p.Words[i], tie)
		}
		d.describeEpithets(m)
	}
	slices.Sort(d.features[first:])
	d.features = d.features[:first+len(slices.Compact(d.features[first:]))]
}
