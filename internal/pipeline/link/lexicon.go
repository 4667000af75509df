package link

import (
	"iter"
	"slices"
	"sync/atomic"

	"github.com/factmill/factmill/internal/ml/boost"
	"github.com/factmill/factmill/internal/ml/classify"
	"github.com/factmill/factmill/internal/pipeline/fold"
	"github.com/factmill/factmill/kb"
)

const (
	minSeen      = 2     // A name met on fewer pages has no prior.
	manyPages    = 40    // A prior from so many pages can be trusted.
	uselessPrior = 0.005 // A candidate that is a neighbour more rarely is not worth classifying.
)

// use says whether a name is worth a mention when the name finder did not mark it.
type use uint8

const (
	undecided use = iota // It is, if the KB has it.
	useful               // It is, though the KB may lack it.
	useless              // It is often met and is never a neighbour: "part", "time".
)

// origin says why a name stands for an entity. Where there are several reasons, the last of these is kept.
type origin uint8

const (
	spelled    origin = iota // The KB gives the name.
	inferred                 // The corpus uses it: an anchor text, or a word that goes with the entity.
	redirected               // It is the title of a redirect.
)

// Lexicon is what training learns about names. It refers to entities by the KB's own ids, so it outlives
// a rebuild of the KB. It is stored in the model, as flat lists that decode quickly.
type Lexicon struct {
	Terms *Terms // Nil unless the profile has Terms.

	Keys      []uint64 // Of each name.
	Seen      []uint32
	Uses      []use
	SenseEnds []uint32

	SenseEntities  []uint32 // Indexes of IDs.
	SenseConfirmed []uint32
	SenseOrigins   []origin

	Classes     []uint32 // Indexes of IDs.
	ClassCounts []kindCounts

	IDs []string
	// Labels, in a portable model, has the name key of each id's label. Another KB may use the same ids for other things.
	Labels []uint64

	Trees boost.Trees
}

// kindCounts says how often the members of a class were named as each type.
type kindCounts = [4]uint32

// Valid reports whether a decoded lexicon is safe to use.
func (x *Lexicon) Valid() bool {
	names, senses := len(x.Keys), len(x.SenseEntities)
	outside := func(i uint32) bool { return int(i) >= len(x.IDs) }
	return len(x.Seen) == names && len(x.Uses) == names && len(x.SenseEnds) == names && slices.IsSorted(x.SenseEnds) &&
		(names == 0 || int(x.SenseEnds[names-1]) == senses) && len(x.SenseConfirmed) == senses && len(x.SenseOrigins) == senses &&
		len(x.Classes) == len(x.ClassCounts) && !slices.ContainsFunc(x.SenseEntities, outside) && !slices.ContainsFunc(x.Classes, outside) &&
		(len(x.Labels) == 0 || len(x.Labels) == len(x.IDs)) && x.Trees.Fits(Features)
}

type sense struct {
	entity    kb.Entity
	confirmed uint32
	origin    origin
}

// foreignSample is how many of a lexicon's entities are looked up to tell whether a KB is the one that it was learned from.
const foreignSample = 16

// lexiconIndex is a lexicon made ready for look-ups against one KB. It finds each entity
// when it is first needed: finding them all would read through the whole KB before the first sentence.
type lexiconIndex struct {
	*Lexicon
	kb       *kb.KB // May be nil.
	rows     *classify.Vocabulary
	classes  map[string]int
	entities []atomic.Uint32 // For each of IDs, two more than its entity; zero until it is looked up.
	// foreign says that the KB lacks most of the lexicon's entities, so the counts and the trees do not describe it.
	foreign bool
	trees   boost.Trees // None for a foreign KB.
}

func (x *Lexicon) bind(view *fold.View) lexiconIndex {
	short := make([]uint32, len(x.Keys))
	for i, key := range x.Keys {
		short[i] = shorten(key)
	}
	index := lexiconIndex{Lexicon: x, rows: classify.NewVocabulary(short)}
	if view == nil {
		return index
	}
	index.kb, index.entities, index.classes = view.KB, make([]atomic.Uint32, len(x.IDs)), make(map[string]int, len(x.Classes))
	for i, id := range x.Classes {
		index.classes[x.IDs[id]] = i
	}
	tried, missing := min(len(x.IDs), foreignSample), 0
	for i := range tried {
		if index.entity(uint32(i*len(x.IDs)/tried)) == kb.None {
			missing++
		}
	}
	index.foreign = 2*missing > tried
	if !index.foreign {
		index.trees = x.Trees
	}
	return index
}

// entity returns the KB's entity for one of IDs, or kb.None.
func (x *lexiconIndex) entity(id uint32) kb.Entity {
	if e := x.entities[id].Load(); e != 0 {
		return kb.Entity(e - 2)
	}
	e, _ := x.kb.Lookup(x.IDs[id])
	if len(x.Labels) > 0 && x.Labels[id] != kb.NameKey(x.kb.Label(e)) {
		e = kb.None
	}
	x.entities[id].Store(uint32(e) + 2)
	return e
}

// kinds returns how often a member of a class was named as each type.
func (x *lexiconIndex) kinds(class kb.Entity) (counts kindCounts) {
	if i, ok := x.classes[x.kb.ID(class)]; ok && x.entity(x.Classes[i]) == class {
		return x.ClassCounts[i]
	}
	return counts
}

func shorten(key uint64) uint32 { return uint32(key ^ key>>32) }

// find returns the number of a name, or -1.
func (x *lexiconIndex) find(key uint64) int32 {
	if row := x.rows.Row(shorten(key)); row >= 0 && x.Keys[row] == key {
		return row
	}
	return -1
}

// senses yields what a name, which may be -1, stands for.
func (x *lexiconIndex) senses(name int32) iter.Seq[sense] {
	return func(yield func(sense) bool) {
		if name < 0 || x.kb == nil {
			return
		}
		first := uint32(0)
		if name > 0 {
			first = x.SenseEnds[name-1]
		}
		for i := first; i < x.SenseEnds[name]; i++ {
			if !yield(sense{x.entity(x.SenseEntities[i]), x.SenseConfirmed[i], x.SenseOrigins[i]}) {
				return
			}
		}
	}
}
