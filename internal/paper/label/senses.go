package label

import (
	"cmp"
	"slices"

	"github.com/factmill/factmill/kb"
)

// maxSenses is how many of the entities that share a name are tried where no gazetteer chooses among them.
const maxSenses = 8

// name is a mention with the entities that it could stand for, the most linked first.
type name struct {
	Phrase
	senses []kb.Naming
}

// connection is a statement of the KB between senses of two names, which are given by their places in a list.
type connection struct {
	Pair
	from, to int
}

type sense struct {
	entity kb.Entity
	name   int
}

// connector finds the statements among the names of a sentence.
type connector struct {
	k      *kb.KB
	senses []sense
	found  []connection
}

// connect returns memory that the next call reuses.
func (c *connector) connect(names []name) []connection {
	c.senses, c.found = c.senses[:0], c.found[:0]
	var present [8]uint64 // A bit for each sense spares most statements the search.
	for i, n := range names {
		for _, s := range n.senses[:min(len(n.senses), maxSenses)] {
			c.senses = append(c.senses, sense{s.Entity, i})
			present[s.Entity/64%8] |= 1 << (s.Entity % 64)
		}
	}
	slices.SortStableFunc(c.senses, func(a, b sense) int { return cmp.Compare(a.entity, b.entity) })
	for _, subject := range c.senses {
		for _, s := range c.k.Out(subject.entity) {
			if present[s.Entity/64%8]&(1<<(s.Entity%64)) != 0 && s.Entity != subject.entity {
				c.add(names, subject, s.Entity)
			}
		}
	}
	return c.found
}

func (c *connector) add(names []name, subject sense, object kb.Entity) {
	at, _ := slices.BinarySearchFunc(c.senses, object, func(s sense, e kb.Entity) int { return cmp.Compare(s.entity, e) })
	for ; at < len(c.senses) && c.senses[at].entity == object; at++ {
		found := connection{Pair{subject.entity, object}, subject.name, c.senses[at].name}
		if !names[found.from].overlaps(names[found.to].Phrase) && !slices.Contains(c.found, found) {
			c.found = append(c.found, found)
		}
	}
}
