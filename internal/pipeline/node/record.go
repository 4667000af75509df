package node

import (
	"bytes"
	"encoding/binary"
	"iter"
	"slices"

	"github.com/factmill/factmill/fact"
)

// The records of the sorts start with text, which a zero byte ends. Numbers have their big end first.

var order = binary.BigEndian

func appendText(out []byte, text string) []byte { return append(append(out, text...), 0) }

func cutText(record []byte) (text, rest []byte) {
	text, rest, _ = bytes.Cut(record, []byte{0})
	return text, rest
}

func (p profile) append(out []byte) []byte {
	out = order.AppendUint64(out, p.title)
	for _, year := range [...]int32{p.born, p.died, p.founded} {
		out = order.AppendUint32(out, uint32(year))
	}
	return out
}

func readProfile(data []byte) profile {
	return profile{order.Uint64(data), int32(order.Uint32(data[8:])), int32(order.Uint32(data[12:])), int32(order.Uint32(data[16:]))}
}

// kinds are in the order in which they win a tie.
var kinds = [...]fact.Type{fact.Person, fact.Organisation, fact.Place, fact.Other}

func kindCode(kind fact.Type) byte {
	return byte(slices.Index(kinds[:len(kinds)-1], kind)+len(kinds)) % byte(len(kinds))
}

func (n *name) append(out []byte) []byte {
	return n.profile.append(append(appendText(out, string(n.form)), kindCode(n.kind), byte(n.marks)))
}

func readName(data []byte) name {
	text, rest := cutText(data)
	f := form(text)
	return name{f, f.words(), kinds[rest[0]], marks(rest[1]), readProfile(rest[2:])}
}

// cursor reads a sort one record at a time, beside another.
type cursor struct {
	record []byte // Nil after the last.
	err    error
	pull   func() ([]byte, error, bool)
	stop   func()
}

func newCursor(sorted iter.Seq2[[]byte, error]) *cursor {
	c := &cursor{}
	c.pull, c.stop = iter.Pull2(sorted)
	c.next()
	return c
}

func (c *cursor) next() {
	if c.err == nil {
		c.record, c.err, _ = c.pull()
	}
}

// under yields the rest of each record, from here on, that starts with prefix.
func (c *cursor) under(prefix []byte) iter.Seq[[]byte] {
	return func(yield func([]byte) bool) {
		for ; c.record != nil && bytes.HasPrefix(c.record, prefix); c.next() {
			if !yield(c.record[len(prefix):]) {
				return
			}
		}
	}
}

// group returns a copy of the text that starts the present record, with its end.
func (c *cursor) group() []byte { return slices.Clone(c.record[:bytes.IndexByte(c.record, 0)+1]) }

// hash is FNV-1a.
func hash(text string) uint64 {
	h := uint64(0xcbf29ce484222325)
	for i := range len(text) {
		h = (h ^ uint64(text[i])) * 0x100000001b3
	}
	return h
}

func mix(a, b uint64) uint64 { return (a<<31|a>>33)*0x9e3779b97f4a7c15 + b }
