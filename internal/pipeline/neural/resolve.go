package neural

import (
	"github.com/factmill/factmill/internal/ml/boost"
	"github.com/factmill/factmill/internal/pipeline/mention"
)

// A pronoun nearly always stands for something, so it takes its best candidate on less.
const leastForName, leastForPronoun = 0.5, 0.2

// The model takes names in like surroundings for one. So names that are spelled differently are one only where a sentence clearly says so.
const leastForAlias = 0.9

// shortReach is how many mentions back a short name looks for its full one, beyond its window.
const shortReach = 400

// Resolution says which mentions refer to one thing.
type Resolution struct {
	Heads []int32   // For each mention, the one that stands for all of them.
	Sure  []float32 // The probability that each belongs there.

	text  *mention.Discourse
	links [][]option // Of each mention.
}

// option is another mention, or the head of a group, with the probability that it is the same thing.
type option struct {
	mention     int32
	probability float32
}

// Resolve groups a text's mentions. Names go first, so that a pronoun can choose among those before and after it.
func Resolve(p *mention.Discourse, links []Link) *Resolution {
	n := len(p.Mentions)
	r := &Resolution{Heads: make([]int32, n), Sure: make([]float32, n), text: p, links: make([][]option, n)}
	for _, l := range links {
		probability := boost.Sigmoid(l.Odds)
		if a, b := &p.Mentions[l.First], &p.Mentions[l.Second]; a.Form == mention.Name && b.Form == mention.Name {
			spelling := p.Compare(a, b)
			alias := p.Words[a.Start].Sentence == p.Words[b.Start].Sentence && probability >= leastForAlias
			if spelling == mention.Unlike && !alias {
				continue
			}
			probability *= boost.Flag(spelling != mention.Rivals || alias)
		}
		r.links[l.Second] = append(r.links[l.Second], option{l.First, probability})
		if p.Mentions[l.First].Form.Refers() && p.Mentions[l.Second].Form == mention.Name {
			r.links[l.First] = append(r.links[l.First], option{l.Second, probability})
		}
	}
	spelled := map[uint64]int32{}
	for i := range int32(n) {
		r.Heads[i], r.Sure[i] = i, 1
		if p.Mentions[i].Form == mention.Name {
			r.resolveName(i, spelled)
		}
	}
	for i := range int32(n) {
		if !p.Mentions[i].Form.Refers() {
			continue
		}
		if best, rest := r.best(i); best.probability >= leastForPronoun {
			r.Heads[i], r.Sure[i] = best.mention, best.probability/(best.probability+rest/2+(1-best.probability)/4)
		}
	}
	return r
}

// best returns the group that a mention most likely belongs to, by the weighted mean of its links there, and the probability of the next best.
func (r *Resolution) best(i int32) (best option, next float32) {
	type tally struct {
		head       int32
		sum, count float32
	}
	tallies := make([]tally, 0, farMentions)
	for _, l := range r.links[i] {
		weight := r.weight(i, l.mention)
		if weight == 0 {
			continue
		}
		at := 0
		for at < len(tallies) && tallies[at].head != r.Heads[l.mention] {
			at++
		}
		if at == len(tallies) {
			tallies = append(tallies, tally{head: r.Heads[l.mention]})
		}
		tallies[at].sum, tallies[at].count = tallies[at].sum+weight*l.probability, tallies[at].count+weight
	}
	for _, t := range tallies {
		o := option{t.head, t.sum / t.count}
		if r.text.Mentions[t.head].Form != mention.Name {
			o.probability /= 2 // Another pronoun says nothing of who it is.
		}
		if o.probability > best.probability {
			best, o = o, best
		}
		next = max(next, o.probability)
	}
	return best, next
}

// weight says how much a mention's link to another counts. A pronoun's nearest links count most, as only they show the syntax.
func (r *Resolution) weight(i, other int32) float32 {
	named, apart := r.text.Mentions[other].Form == mention.Name, float32(i-other)
	switch {
	case r.text.Mentions[i].Form == mention.Name:
		return boost.Flag(named)
	case named:
		return 1 / (apart * apart)
	}
	return 0.25 / (apart * apart)
}

// resolveName goes by the links, and by spelling only for the names that lie too far back to have one.
func (r *Resolution) resolveName(i int32, spelled map[uint64]int32) {
	p := r.text
	m := &p.Mentions[i]
	key := p.Core(m)
	unseen := func(other int32) bool {
		for _, l := range r.links[i] {
			if r.Heads[l.mention] == r.Heads[other] {
				return false
			}
		}
		return true
	}
	best, _ := r.best(i)
	same, met := spelled[key]
	spelled[key] = i
	switch {
	case best.probability >= leastForName:
		r.Heads[i] = best.mention
	case met && unseen(same):
		r.Heads[i] = r.Heads[same]
	case !met && m.End-m.Start <= 2:
		for j := i - 1; j >= max(0, i-shortReach); j-- {
			if p.Mentions[j].Form == mention.Name && p.Shortens(m, &p.Mentions[j]) && unseen(j) {
				r.Heads[i] = r.Heads[j]
				break
			}
		}
	}
}
