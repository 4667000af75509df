package node

import (
	"cmp"
	"slices"
)

// eachUse calls do for each use of one form, with all that its document says of it.
func eachUse(group []byte, c *cursor, do func(use []byte, says profile, first bool)) {
	var document uint64
	var says profile
	first := true
	for record := range c.under(group) {
		if next := order.Uint64(record); next != document {
			document, says, first = next, profile{}, true
		}
		if record[8] == useClue {
			says = says.with(readProfile(record[9:]))
			continue
		}
		do(record[9:], says, first)
		first = false
	}
}

// describe sums up the uses of one form.
func (j *job) describe(group []byte, c *cursor) {
	var n name
	var votes [len(kinds)]int
	var entities namesakes
	eachUse(group, c, func(use []byte, says profile, first bool) {
		use = use[placeSize+8:]
		votes[use[0]]++
		n.marks |= marks(use[1])
		if n.form == "" || string(use[2:]) < string(n.form) { // The spelling with the earliest space.
			n.form = form(use[2:])
		}
		if first && says != (profile{}) {
			entities.add(says)
		}
	})
	if n.form == "" {
		return // The sort failed.
	}
	n.words, n.kind = n.form.words(), kinds[slices.Index(votes[:], slices.Max(votes[:]))]
	if len(entities) == 1 {
		n.profile = entities[0]
		n.profile.title = 0 // The pages of two forms may well be about one entity.
	}
	if len(entities) > 1 {
		n.marks |= namesake
		for _, p := range entities {
			j.add(j.verdicts, p.append(append(append(j.out, group...), parts)))
		}
	}
	if n.form.class() == wellKnown {
		return
	}
	for _, key := range n.offers() {
		j.add(j.offers, n.append(append(appendText(j.out, key), offered)))
	}
	if len(entities) < 2 {
		j.add(j.offers, n.append(append(appendText(j.out, n.wants()), wanted)))
	}
}

// maxOffers is the most long forms that are compared. A short form with more is ambiguous.
const maxOffers = 64

// match joins each form that wants one key to the fullest of those that are offered under it.
func (j *job) match(group []byte, c *cursor) {
	var long []name
	for record := range c.under(group) {
		switch {
		case len(long) > maxOffers:
		case record[0] == offered:
			long = append(long, readName(record[1:]))
		case len(long) > 0:
			short := readName(record[1:])
			if fullest := short.fullest(long); fullest != nil {
				j.add(j.verdicts, order.AppendUint64(append(appendText(j.out, short.form.compact()), joins), hash(fullest.form.compact())))
			}
		}
	}
}

// resolve gives each use its node.
func (j *job) resolve() {
	verdicts := newCursor(j.verdicts.Sorted(j.ctx))
	defer verdicts.stop()
	j.eachGroup(j.uses, func(group []byte, c *cursor) {
		shared, local := hash(string(group[:len(group)-1])), string(group[:1]) == surname
		var entities namesakes
		for verdict := range verdicts.under(group) {
			if verdict[0] == joins {
				shared, local = order.Uint64(verdict[1:]), false
			} else {
				entities = append(entities, readProfile(verdict[1:]))
			}
		}
		var node uint64
		eachUse(group, c, func(use []byte, says profile, first bool) {
			if local {
				node = order.Uint64(use[placeSize:])
			} else if first {
				node = entities.node(shared, says)
			}
			j.setNode(use[:placeSize], node)
		})
	})
	j.err = cmp.Or(j.err, verdicts.err)
}

// node returns the node of the namesake that a document means. Documents that do not say which share one of their own.
func (n namesakes) node(shared uint64, says profile) uint64 {
	if says == (profile{}) {
		return shared
	}
	i, fitting := n.find(says)
	if fitting != 1 {
		return shared
	}
	return mix(shared, hash(string(n[i].append(nil))))
}
