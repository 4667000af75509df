package mention

import (
	"slices"

	"github.com/factmill/factmill/internal/lang"
	"github.com/factmill/factmill/nlp"
)

// Direction says how a word on a path hangs in the tree.
type Direction uint8

// A path climbs to its top word and then descends.
const (
	Up Direction = iota
	Top
	Down
)

// Step is one word on a path, with its relation to the next word up.
type Step struct {
	Word      int32
	Marker    int32 // Its preposition, which an item of a list may take from the first item; or None.
	Dep       nlp.Dep
	Direction Direction
}

// Path is the way through a sentence's tree from one mention to another.
type Path struct {
	Steps    []Step
	Asserted bool // No predicate on the way is negated or irrealis.
}

// Trace finds the path from mention a to mention b of the same sentence, reusing path's memory.
// It leaves out what does not bear on their relation: the other words of the two names, earlier
// items of a list, and a first verb whose subject a second verb shares.
func (p *Discourse) Trace(a, b *Mention, path *Path) {
	top := p.commonHead(a.Head, b.Head)
	steps, rise := p.climb(path.Steps[:0], a, top, Up)
	up := len(steps)
	steps = append(steps, Step{top, p.Words[top].Marker, nlp.Root, Top})
	steps, fall := p.climb(steps, b, top, Down)
	slices.Reverse(steps[up+1:])
	if up > 0 && up+1 < len(steps) {
		before, after := &steps[up-1], &steps[up+1]
		if p.sharesSubject(before, after) {
			after.Dep, after.Direction = nlp.Root, Top
			steps = slices.Delete(steps, up, up+1)
		} else if p.sharesSubject(after, before) {
			before.Dep, before.Direction = nlp.Root, Top
			steps = slices.Delete(steps, up, up+1)
		}
	}
	path.Steps, path.Asserted = steps, !p.Sentences[p.Words[top].Sentence].respective || p.inStep(a, b)
	if n := len(steps); n > 3 && (p.actsForOwner(steps[0], steps[1], steps[2]) || p.actsForOwner(steps[n-1], steps[n-2], steps[n-3])) {
		path.Asserted = false
	}
	for i, s := range steps {
		w := &p.Words[s.Word]
		switch {
		case w.Modality == Asserted:
		case w.Modality == Negated && (rise || fall) && w.Tag == nlp.VERB: // "not born in Rome but in Pisa"
		case s.Direction == Top && (i == 0 || i == len(steps)-1) && !p.reachesSubject(steps): // Inside one phrase.
		default:
			path.Asserted = false
		}
	}
}

// actsForOwner reports whether three steps are as in "her father was born", which says nothing of her.
func (p *Discourse) actsForOwner(owner, owned, verb Step) bool {
	return owner.Dep == nlp.NmodPoss && p.is(owned.Word, lang.Kin) && owned.Dep.Base() == nlp.Nsubj && p.Words[verb.Word].Tag == nlp.VERB
}

// inStep reports whether two mentions hold the same place in their lists, or one is in no list.
func (p *Discourse) inStep(a, b *Mention) bool {
	place := func(m *Mention) (n int) {
		w := &p.Words[m.Head]
		if w.Dep != nlp.Conj {
			return min(int(w.Conjunct)+1, 1)
		}
		for i := w.Head; i != None && i != m.Head; i = p.Words[i].Conjunct {
			n++
		}
		return n + 1
	}
	x, y := place(a), place(b)
	return x == y || x == 0 || y == 0
}

// ClauseSubject returns the subject of the clause that holds a mention, or None.
func (p *Discourse) ClauseSubject(m *Mention) int32 {
	for i, n := m.Head, p.Words[m.Head].Depth; n >= 0; i, n = p.Words[i].Head, n-1 {
		if w := &p.Words[i]; w.Subject != None || w.Dep == nlp.Acl {
			return w.Subject
		}
	}
	return None
}

// Asserts reports whether the clause that holds a mention is asserted.
func (p *Discourse) Asserts(m *Mention) bool {
	for i, n := m.Head, p.Words[m.Head].Depth; i != None && n >= 0; i, n = p.Words[i].Head, n-1 {
		if w := &p.Words[i]; w.Modality != Asserted || w.Tag == nlp.VERB || w.Copular {
			return w.Modality == Asserted
		}
	}
	return true
}

func (p *Discourse) reachesSubject(steps []Step) bool {
	return slices.ContainsFunc(steps, func(s Step) bool { return s.Dep.Base() == nlp.Nsubj })
}

func (p *Discourse) sharesSubject(subject, clause *Step) bool {
	w := &p.Words[clause.Word]
	return subject.Dep.Base() == nlp.Nsubj && w.Subject == None && (w.Tag == nlp.VERB || w.Copular) && (clause.Dep == nlp.Conj || clause.Dep == nlp.Advcl && w.Marker == None)
}

// commonHead returns the lowest word above both a and b, or a's root if the tree has several.
func (p *Discourse) commonHead(a, b int32) int32 {
	for a != b {
		switch x, y := &p.Words[a], &p.Words[b]; {
		case x.Depth < y.Depth:
			b = y.Head
		case x.Depth == 0 || p.Words[x.Head].Depth >= x.Depth:
			return a
		default:
			a = x.Head
		}
	}
	return a
}

// climb appends the words from a mention's head up to, and without, top.
// It also reports whether the way led through the "but" side of a list.
func (p *Discourse) climb(steps []Step, m *Mention, top int32, direction Direction) (_ []Step, contrasted bool) {
	first := len(steps)
	for i, n := m.Head, p.Words[m.Head].Depth; i != top && n > 0; i, n = p.Words[i].Head, n-1 {
		w := &p.Words[i]
		contrasted = contrasted || w.children&lang.Contrast != 0 && w.Tag != nlp.VERB && w.Modality == Asserted
		if len(steps) > first {
			if below := &steps[len(steps)-1]; below.Dep == nlp.Conj && p.Words[below.Word].Subject == None || below.Dep == nlp.Flat {
				// A later item stands where the first one does.
				below.Dep = w.Dep
				if below.Marker == None {
					below.Marker = w.Marker
				}
				continue
			}
		}
		steps = append(steps, Step{i, w.Marker, w.Dep, direction})
		if w.Dep == nlp.Conj && w.Tag != nlp.VERB && w.Marker != None && p.Words[w.Head].Tag == nlp.VERB {
			// In "not born in Rome but in Pisa", the parser may join Pisa to the verb.
			steps[len(steps)-1].Dep = nlp.Obl
		}
	}
	return steps, contrasted
}
