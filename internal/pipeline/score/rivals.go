package score

import (
	"math/bits"
	"slices"

	"github.com/factmill/factmill/internal/pipeline/link"
	"github.com/factmill/factmill/internal/pipeline/mention"
)

// noRival stands for the log-odds of a rival that does not exist.
const noRival = -5

// contest is a set of findings of which, often, only one is right.
type contest uint8

const (
	sameSlot   contest = iota // One subject and property, other objects.
	samePair                  // One subject and object, other properties.
	sameName                  // One subject, property and name, other entities.
	sameObject                // One object and property, other subjects.
	sameWords                 // One subject and property, objects whose names overlap.
	contests
)

type contestKey struct {
	kind    int32 // The contest and the mode, from 1, so that the zero key marks a free place.
	a, b, c int32
}

type standing struct {
	key          contestKey
	best, second float32
	likely       int32 // How many have better than even odds.
}

// rivals knows, for each finding of a page, the best of the others in each contest.
type rivals struct {
	standings []standing // A hash table, at most half full, since a Go map is slow to fill for each page.
	of        [][contests]int32
}

// reset makes room for so many findings.
func (r *rivals) reset(findings int) {
	size := 1 << bits.Len(uint(2*findings*int(contests)))
	r.standings, r.of = slices.Grow(r.standings[:0], size)[:size], slices.Grow(r.of[:0], findings)[:findings]
	clear(r.standings)
}

// add enters finding i in its contests.
func (r *rivals) add(p *link.Page, i int, x *Finding) {
	s, o, entity := x.Pair.Subject, x.Pair.Object, int32(-1)
	if x.Object != nil {
		entity = int32(x.Object.Entity)
	}
	words := p.Mentions[x.Pair.Supports[x.Support].Object].Head
	if m := p.Words[words].Mention; m != mention.None {
		words = p.Mentions[m].Head
	}
	for c, key := range [contests][3]int32{{s, x.Label}, {s, o, entity}, {s, o, x.Label}, {o, entity, x.Label}, {s, words, x.Label}} {
		r.of[i][c] = r.enter(contestKey{1 + 2*int32(c) + int32(x.Mode), key[0], key[1], key[2]}, x.Logit)
	}
}

func (r *rivals) enter(key contestKey, logit float32) int32 {
	const odd = 0x9e3779b97f4a7c15
	mask := int32(len(r.standings) - 1)
	i := int32((((uint64(key.kind)<<32+uint64(key.a))*odd+uint64(key.b))*odd+uint64(key.c))*odd>>32) & mask
	for r.standings[i].key != key && r.standings[i].key.kind != 0 {
		i = (i + 1) & mask
	}
	s := &r.standings[i]
	if s.key != key {
		*s = standing{key: key, best: noRival, second: noRival}
	}
	s.best, s.second = max(s.best, logit), max(s.second, min(s.best, logit))
	if logit > 0 {
		s.likely++
	}
	return i
}

// margin returns how far a finding leads the best of its rivals; it is negative when it trails.
func (r *rivals) margin(i int, c contest, logit float32) float32 {
	s := &r.standings[r.of[i][c]]
	if logit >= s.best {
		return logit - s.second
	}
	return logit - s.best
}
