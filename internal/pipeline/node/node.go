// Package node gives each entity that is not in the KB one node: variants of a name share it, and namesakes do not.
//
// It reads nothing but facts, so a run and a merge of runs get the same nodes. Every step is a sort that spills to disk:
//
//  1. Each use of a name in a sentence is sorted by the name's form, and then by document.
//  2. The uses of a form give its type, and the namesakes that its documents' titles and dates tell apart.
//  3. Each form offers itself under the keys of its short forms. One that finds a single entity there joins it.
//  4. Each use gets its node, and they are sorted back into the order of the facts.
package node

import (
	"cmp"
	"context"
	"encoding/hex"
	"errors"
	"iter"
	"maps"
	"slices"

	"github.com/factmill/factmill/fact"
	"github.com/factmill/factmill/internal/lang/names"
	"github.com/factmill/factmill/internal/stream/spill"
)

// sortMemory is what each of the four sorts holds before it spills.
const sortMemory = 8 << 20

// Assign yields facts with their nodes, in their order. It reads them twice, and spills to dir.
// A fact whose sentences are about different namesakes comes once for each, with its key unchanged.
func Assign(ctx context.Context, facts iter.Seq2[fact.Fact, error], dir string) iter.Seq2[fact.Fact, error] {
	return assign(ctx, facts, dir, sortMemory)
}

// Of returns what stands for a side in a graph: its id or node, or its key in facts that have no nodes. It is "" for a pronoun.
func Of(s fact.Side) string {
	if s.ID == "" && names.IsPronoun(s.Label) {
		return ""
	}
	return cmp.Or(string(s.ID), s.Node, s.Stable())
}

// job holds the sorts. Their records are:
//
//	uses      compact form, document, useClue, profile; or compact form, document, useItself, place, key, type, marks, form
//	offers    key, offered or wanted, name
//	verdicts  compact form, joins, node; or compact form, parts, profile
//	nodes     place, node
//
// A place is a fact's number, its side and the number of a sentence.
type job struct {
	ctx                           context.Context
	uses, offers, verdicts, nodes *spill.Sorter
	forms                         map[spelling]spelled
	out                           []byte
	err                           error
}

const (
	useClue, useItself = 0, 1
	offered, wanted    = 0, 1
	joins, parts       = 0, 1
	placeSize          = 8 + 1 + 4
)

func assign(ctx context.Context, facts iter.Seq2[fact.Fact, error], dir string, memory int) iter.Seq2[fact.Fact, error] {
	return func(yield func(fact.Fact, error) bool) {
		j := &job{ctx: ctx, forms: map[spelling]spelled{}}
		for _, sorter := range []**spill.Sorter{&j.uses, &j.offers, &j.verdicts, &j.nodes} {
			*sorter = spill.New(dir, memory)
			defer (*sorter).Close() //nolint:errcheck // A nameless temporary file.
		}
		j.gather(facts)
		j.eachGroup(j.uses, j.describe)
		j.eachGroup(j.offers, j.match)
		j.resolve()
		if j.err != nil {
			yield(fact.Fact{}, j.err)
			return
		}
		j.apply(facts, yield)
	}
}

// add keeps the first error, and the record's memory for the next.
func (j *job) add(to *spill.Sorter, record []byte) {
	if j.err == nil {
		j.err = to.Add(record)
	}
	j.out = record[:0]
}

// eachGroup calls do for each text that starts records. It must read all those records.
func (j *job) eachGroup(sorter *spill.Sorter, do func(group []byte, c *cursor)) {
	c := newCursor(sorter.Sorted(j.ctx))
	defer c.stop()
	for c.record != nil && j.err == nil {
		do(c.group(), c)
	}
	j.err = cmp.Or(j.err, c.err)
}

// apply reads the facts again, beside their nodes.
func (j *job) apply(facts iter.Seq2[fact.Fact, error], yield func(fact.Fact, error) bool) {
	c := newCursor(j.nodes.Sorted(j.ctx))
	defer c.stop()
	var number uint64
	var nodes [][2]uint64
	for f, err := range facts {
		nodes = append(nodes[:0], make([][2]uint64, max(len(f.Evidence), 1))...)
		for ; c.record != nil && order.Uint64(c.record) == number; c.next() {
			nodes[order.Uint32(c.record[9:])][c.record[8]] = order.Uint64(c.record[placeSize:])
		}
		if err = errors.Join(err, c.err); err != nil {
			yield(f, err)
			return
		}
		if !yieldParts(f, nodes, yield) {
			return
		}
		number++
	}
}

// yieldParts yields a fact once for each pair of nodes that its sentences have.
func yieldParts(f fact.Fact, nodes [][2]uint64, yield func(fact.Fact, error) bool) bool {
	if !slices.ContainsFunc(nodes, func(pair [2]uint64) bool { return pair != nodes[0] }) {
		f.SubjectNode, f.ObjectNode = spell(nodes[0][0]), spell(nodes[0][1])
		return yield(f, nil)
	}
	evidence := map[[2]uint64][]fact.Evidence{}
	for i, pair := range nodes {
		evidence[pair] = append(evidence[pair], f.Evidence[i])
	}
	for _, pair := range slices.SortedFunc(maps.Keys(evidence), func(a, b [2]uint64) int { return slices.Compare(a[:], b[:]) }) {
		f.SubjectNode, f.ObjectNode, f.Evidence = spell(pair[0]), spell(pair[1]), evidence[pair]
		if !yield(f, nil) {
			return false
		}
	}
	return true
}

func spell(node uint64) string {
	if node == 0 {
		return ""
	}
	var room [8]byte
	return "node:" + hex.EncodeToString(order.AppendUint64(room[:0], node))
}
