package neural

import (
	"math/bits"
	"slices"

	"github.com/factmill/factmill/internal/lang"
	"github.com/factmill/factmill/internal/ml/boost"
	"github.com/factmill/factmill/internal/ml/classify"
	"github.com/factmill/factmill/internal/pipeline/mention"
	"github.com/factmill/factmill/nlp"
)

// Pair is two mentions, the earlier first.
type Pair struct{ First, Second int32 }

// How many mentions apart two may be paired: any two of a sentence, or two names; and others.
const farMentions, nearMentions = 64, 16

// AppendPairs appends the pairs that are worth scoring among mentions [first, end), of which the later is from own on.
func AppendPairs(pairs []Pair, p *mention.Discourse, first, own, end int32) []Pair {
	for j := own; j < end; j++ {
		for i := max(first, j-farMentions); i < j; i++ {
			a, b := &p.Mentions[i], &p.Mentions[j]
			together := p.Words[a.Start].Sentence == p.Words[b.Start].Sentence
			switch {
			case a.Referent == b.Referent, isValue(a) && isValue(b):
			case together, a.Form == mention.Name && b.Form == mention.Name, j-i <= nearMentions && (isEntity(a) || isEntity(b)):
				pairs = append(pairs, Pair{i, j})
			}
		}
	}
	return pairs
}

func isValue(m *mention.Mention) bool { return m.Form == mention.Time || m.Form == mention.Figure }

func isEntity(m *mention.Mention) bool { return m.Form == mention.Name || m.Form.Refers() }

// MayCorefer reports whether it is for the model to say that two mentions refer to one thing.
func MayCorefer(a, b *mention.Mention) bool { return isEntity(a) && isEntity(b) }

// Mentions returns the mentions that lie in a window: [first, end), of which those from own on are not just its context.
func (w Window) Mentions(p *mention.Discourse) (first, own, end int32) {
	from := func(word int32) int32 {
		i, _ := slices.BinarySearchFunc(p.Mentions, word, func(m mention.Mention, word int32) int { return int(m.Start - word) })
		return int32(i)
	}
	return from(w.Start), from(w.Own), from(w.End)
}

// scale grows with the logarithm of n, in two steps a doubling.
func scale(n int32) int32 {
	if n < 4 {
		return n
	}
	top := bits.Len32(uint32(n)) - 2
	return int32(2*top) + n>>top
}

const pairFeatures = 10

// features returns a pair's rows in the table of that name. Each is hashed with its place here, which is part of the model's format.
func features(p *mention.Discourse, pair Pair, path *mention.Path) (rows [pairFeatures]int32) {
	a, b := &p.Mentions[pair.First], &p.Mentions[pair.Second]
	x, y, join := &p.Words[a.Head], &p.Words[b.Head], classify.Join
	apart, forms := uint32(min(y.Sentence-x.Sentence, 4)), join(formOf(a), formOf(b))
	var whole, steps, lists, modalities uint32
	if apart == 0 {
		p.Trace(a, b, path)
		steps = uint32(min(len(path.Steps), 9))
		for i := 0; i < len(path.Steps) && steps <= 4; i++ {
			whole = join(whole, uint32(path.Steps[i].Dep.Base())<<2|uint32(path.Steps[i].Direction))
		}
		for _, step := range path.Steps {
			modalities |= 1 << p.Words[step.Word].Modality
		}
		lists = listing(p, pair)
	}
	for i, value := range [pairFeatures]uint32{
		join(uint32(scale(max(b.Start-a.End, 0))), min(apart, 1)), join(apart, forms), join(likeness(p, a, b), forms), steps, whole, lists, modalities,
		join(join(before(p, a), before(p, b)), min(likeness(p, a, b), 1)),
		join(join(role(x), role(y)), join(min(apart, 2), forms)), join(join(pronoun(p, a), pronoun(p, b)), min(apart, 1)),
	} {
		rows[i] = int32(join(uint32(i), value) >> 7 % featureRows)
	}
	return rows
}

// formOf tells apart only the forms that rules give, which are the same in training as in use.
func formOf(m *mention.Mention) uint32 {
	if isValue(m) || m.Form == mention.Pronoun {
		return uint32(m.Form)
	}
	return uint32(mention.Name)
}

func pronoun(p *mention.Discourse, m *mention.Mention) uint32 {
	if m.Form != mention.Pronoun {
		return 0
	}
	return p.Words[m.Head].Lower
}

// before returns the gender of the word before a name, which tells "Mrs Lee" from "Mr Lee"; or the mark that stands there.
func before(p *mention.Discourse, m *mention.Mention) uint32 {
	at := m.Start - 1
	if at > 0 && p.Spelling(at) == "." && p.Words[at].Sentence == p.Words[m.Start].Sentence {
		at--
	}
	switch {
	case at < 0 || m.Form == mention.Pronoun:
		return 0
	case p.Spelling(at) == "(":
		return 1
	}
	role := lang.RoleOf(p.Words[at].Lower)
	return uint32(2*boost.Flag(role&lang.Masculine != 0) + 4*boost.Flag(role&lang.Feminine != 0))
}

func role(w *mention.Word) uint32 {
	return uint32(1 + slices.Index([]nlp.Dep{nlp.Nsubj, nlp.NsubjPass, nlp.Obj, nlp.NmodPoss, nlp.Appos}, w.Dep))
}

// listPlace returns which item of its list a mention is, and how many that has. It goes by the words, as the parse of a list is seldom right.
func listPlace(p *mention.Discourse, m int32) (place, items int32) {
	const longest = 8
	joined := func(first int32) bool {
		if first < 0 || int(first+1) == len(p.Mentions) {
			return false
		}
		a, b := &p.Mentions[first], &p.Mentions[first+1]
		between := p.Words[a.End:max(a.End, b.Start)]
		return len(between) > 0 && len(between) <= 2 && p.Words[a.Start].Sentence == p.Words[b.Start].Sentence &&
			!slices.ContainsFunc(between, func(w mention.Word) bool { return w.Tag != nlp.CCONJ && p.Text[w.Start] != ',' })
	}
	for place < longest && joined(m-place-1) {
		place++
	}
	for items = place + 1; items < longest && joined(m+items-place-1); {
		items++
	}
	return place, items
}

// listing says how the lists of two mentions of a sentence stand to each other. Two lists may be paired in order.
func listing(p *mention.Discourse, x Pair) uint32 {
	const together, uneven, inStep, outOfStep = 1, 2, 3, 4
	a, as := listPlace(p, x.First)
	b, bs := listPlace(p, x.Second)
	switch {
	case as == 1 || bs == 1:
		return classify.Join(uint32(min(a, 1)+min(as, 2)), uint32(min(b, 1)+min(bs, 2)))
	case x.First-a == x.Second-b:
		return together
	case as != bs:
		return uneven
	case a == b:
		return inStep
	}
	return outOfStep
}

// likeness says which words two mentions share, and whether one could be the other's initials.
func likeness(p *mention.Discourse, a, b *mention.Mention) (flags uint32) {
	x, y := p.Words[a.Start:a.End], p.Words[b.Start:b.End]
	if len(x) < len(y) {
		x, y, flags = y, x, 1
	}
	shared := 0
	for i := range y {
		if slices.ContainsFunc(x, func(w mention.Word) bool { return w.Lower == y[i].Lower }) {
			shared++
		}
	}
	long, short := p.Text[x[0].Start:x[0].End], p.Text[y[0].Start:y[0].End]
	initials := len(y) == 1 && len(x) > 1 && caseOf(short) == capitals && short[0] == long[0]
	stem := min(len(long), len(short)) > 3 && long[:3] == short[:3]
	if shared == 0 && !initials && !stem {
		return 0
	}
	for _, holds := range [...]bool{true, shared == len(y), len(x) == len(y), len(y) == 1, x[0].Lower == y[0].Lower, x[len(x)-1].Lower == y[len(y)-1].Lower, initials} {
		flags <<= 1
		if holds {
			flags |= 1
		}
	}
	return flags
}

// The rows of the table Nearness: for a word of the mention's sentence, by its side, its distance and its tie to
// the mention in the tree; and for a word of another sentence, by its side and how many sentences lie between.
const (
	distances, ties = 12, 5
	elsewhere       = 2 * distances * ties
	nearnessRows    = elsewhere + 2*3
)

// appendNearness appends the row for each word of a window, as seen from a mention.
func appendNearness(rows []uint8, p *mention.Discourse, w Window, m *mention.Mention) []uint8 {
	head := &p.Words[m.Head]
	above := [3]int32{head.Head, mention.None, mention.None}
	for i := 1; i < len(above) && above[i-1] != mention.None; i++ {
		above[i] = p.Words[above[i-1]].Head
	}
	for i := w.Start; i < w.End; i++ {
		word, side, distance := &p.Words[i], int32(0), m.Start-i
		if i >= m.Start {
			side, distance = 1, max(i-m.End+1, 0)
		}
		if word.Sentence != head.Sentence {
			rows = append(rows, uint8(elsewhere+3*side+min(max(word.Sentence-head.Sentence, head.Sentence-word.Sentence), 3)-1))
			continue
		}
		tie := int32(1 + slices.Index(above[:], i))
		if word.Head == m.Head {
			tie = ties - 1
		}
		rows = append(rows, uint8((side*distances+min(scale(distance), distances-1))*ties+tie))
	}
	return rows
}
