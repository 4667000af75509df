package link

import (
	"cmp"
	"maps"
	"slices"

	"github.com/factmill/factmill/internal/ml/boost"
	"github.com/factmill/factmill/internal/pipeline"
	"github.com/factmill/factmill/internal/pipeline/fold"
	"github.com/factmill/factmill/internal/pipeline/mention"
	"github.com/factmill/factmill/kb"
)

// A term of a portable model is confirmed on at least so many pages, and on this share of those that have it.
const (
	minTermPages = 12
	minTermPrior = 0.06
)

// Usage counts how a corpus uses names. Counts add up, so each thread keeps its own and the order of pages does not matter.
type Usage struct {
	names     map[uint64]nameCounts
	senses    map[senseKey]senseCounts
	kinds     map[kb.Entity]kindCounts
	wordPages wordPages
}

type nameCounts struct{ seen, asConcept uint32 }

type senseKey struct {
	name   uint64
	entity kb.Entity
}

type senseCounts struct {
	confirmed uint32
	origin    origin
}

// NewUsage returns an empty Usage.
func NewUsage() *Usage {
	return &Usage{names: map[uint64]nameCounts{}, senses: map[senseKey]senseCounts{}, kinds: map[kb.Entity]kindCounts{}, wordPages: newWordPages()}
}

func (u *Usage) addSense(key senseKey, add senseCounts) {
	s := u.senses[key]
	u.senses[key] = senseCounts{s.confirmed + add.confirmed, max(s.origin, add.origin)}
}

func (u *Usage) addName(key uint64, add nameCounts) {
	n := u.names[key]
	u.names[key] = nameCounts{n.seen + add.seen, n.asConcept + add.asConcept}
}

// AddRedirect makes the title of a redirect a name of the entity that it leads to.
func (u *Usage) AddRedirect(k *kb.KB, title, target string) {
	if e, ok := k.ByTitle(target); ok {
		u.addSense(senseKey{kb.NameKey(title), e}, senseCounts{origin: redirected})
	}
}

// Count adds the page just read.
func (r *Reader) Count(u *Usage) {
	p := &r.page
	for ref := range int32(len(p.Referents)) {
		candidates, key, kind := p.Candidates(ref), p.links[ref].key, p.Referents[ref].Type
		if len(candidates) == 0 || ref == p.Topic {
			continue
		}
		if candidates[0].Source == Given {
			u.addSense(senseKey{key, candidates[0].Entity}, senseCounts{origin: inferred})
		}
		if !r.counted {
			continue
		}
		u.addName(key, nameCounts{1, uint32(boost.Flag(kind == mention.Concept))})
		for _, c := range candidates {
			if !c.Neighbour {
				continue
			}
			u.addSense(senseKey{key, c.Entity}, senseCounts{confirmed: 1})
			if p.Form(ref) == mention.Name {
				r.countKind(u, c.Entity, kind)
			}
		}
	}
	if r.counted {
		if p.Topic != mention.None {
			r.countKind(u, p.Entity, p.Referents[p.Topic].Type)
		}
		u.wordPages.add(p, r.View)
	}
}

func (r *Reader) countKind(u *Usage, e kb.Entity, kind mention.Type) {
	for _, class := range r.classes(e) {
		if kind.IsNamed() && !r.View.Hides(e, r.class, class.Entity) {
			counts := u.kinds[class.Entity]
			counts[kind]++
			u.kinds[class.Entity] = counts
		}
	}
}

// Merge adds another Usage to u.
func (u *Usage) Merge(other *Usage) {
	for key, n := range other.names {
		u.addName(key, n)
	}
	for key, s := range other.senses {
		u.addSense(key, s)
	}
	for class, add := range other.kinds {
		counts := u.kinds[class]
		for kind, n := range add {
			counts[kind] += n
		}
		u.kinds[class] = counts
	}
	u.wordPages.merge(&other.wordPages)
}

// Lexicon returns what was learned. That of a portable model keeps only what is of use without this KB.
func (u *Usage) Lexicon(view *fold.View, profile pipeline.Profile) *Lexicon {
	u.wordPages.learnNames(u, view.KB)
	b := lexiconBuilder{Lexicon: &Lexicon{}, portable: profile.Portable, kb: view.KB, ids: map[kb.Entity]uint32{}}
	senses := slices.SortedFunc(maps.Keys(u.senses), func(a, b senseKey) int {
		return cmp.Or(cmp.Compare(a.name, b.name), cmp.Compare(a.entity, b.entity))
	})
	for _, s := range senses {
		u.addName(s.name, nameCounts{})
	}
	for _, key := range slices.Sorted(maps.Keys(u.names)) {
		n := 0
		for n < len(senses) && senses[n].name == key {
			n++
		}
		b.addName(u, key, senses[:n])
		senses = senses[n:]
	}
	for _, class := range slices.Sorted(maps.Keys(u.kinds)) {
		if counts := u.kinds[class]; counts[0]+counts[1]+counts[2]+counts[3] >= 5 {
			b.Classes, b.ClassCounts = append(b.Classes, b.id(class)), append(b.ClassCounts, counts)
		}
	}
	return b.Lexicon
}

type lexiconBuilder struct {
	*Lexicon
	portable bool
	kb       *kb.KB
	ids      map[kb.Entity]uint32
}

func (b *lexiconBuilder) id(e kb.Entity) uint32 {
	id, ok := b.ids[e]
	if !ok {
		id = uint32(len(b.IDs))
		b.ids[e], b.IDs = id, append(b.IDs, b.kb.ID(e))
		if b.portable {
			b.Labels = append(b.Labels, kb.NameKey(b.kb.Label(e)))
		}
	}
	return id
}

func (b *lexiconBuilder) addName(u *Usage, key uint64, senses []senseKey) {
	counts := u.names[key]
	best, learned := Candidate{Seen: counts.seen}, false
	for _, s := range senses {
		best.Confirmed = max(best.Confirmed, u.senses[s].confirmed)
		learned = learned || u.senses[s].origin != spelled
	}
	verdict := undecided
	switch {
	case b.portable && best.Confirmed < minTermPages, counts.seen < minSeen && !learned:
		return
	case b.portable:
		if 2*counts.asConcept > counts.seen && best.Prior() >= minTermPrior {
			verdict = useful
		}
	case counts.seen >= manyPages && best.Prior() < uselessPrior:
		verdict = useless
	case learned && best.Confirmed > 0:
		verdict = useful
	}
	for _, s := range senses {
		b.SenseEntities = append(b.SenseEntities, b.id(s.entity))
		b.SenseConfirmed, b.SenseOrigins = append(b.SenseConfirmed, u.senses[s].confirmed), append(b.SenseOrigins, u.senses[s].origin)
	}
	b.Keys, b.Seen, b.Uses = append(b.Keys, key), append(b.Seen, counts.seen), append(b.Uses, verdict)
	b.SenseEnds = append(b.SenseEnds, uint32(len(b.SenseEntities)))
}
