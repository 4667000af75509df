package kb

import (
	"encoding/binary"
	"hash/maphash"
	"iter"

	"github.com/factmill/factmill/kb/internal/kbsource"
)

// dictionary numbers ids in the order they are met. Unlike a map it holds no pointers and little
// more than the ids themselves.
type dictionary struct {
	seed    maphash.Seed
	slots   []uint64 // 32 bits of the id's hash, then its offset in entries plus one
	entries []byte   // each: number (4 bytes), marks (1), length (uvarint), id
	count   uint32
	warmed  byte // keeps the compiler from dropping the loads of warm
}

const (
	marksOffset  = 4
	lengthOffset = 5
)

func newDictionary() dictionary {
	return dictionary{seed: maphash.MakeSeed(), slots: make([]uint64, 1<<10)}
}

// size is the memory in use.
func (d *dictionary) size() int { return len(d.entries) + 8*len(d.slots) }

// reset empties the dictionary and keeps its memory.
func (d *dictionary) reset() {
	clear(d.slots)
	d.entries, d.count = d.entries[:0], 0
}

func entryID(entry []byte) (id, rest []byte) {
	length, n := binary.Uvarint(entry[lengthOffset:])
	entry = entry[lengthOffset+n:]
	return entry[:length], entry[length:]
}

// add returns id's number and adds to its marks.
func (d *dictionary) add(id string, marks kbsource.Marks) uint32 {
	hash := maphash.String(d.seed, id) >> 32
	mask := uint64(len(d.slots) - 1)
	i := hash & mask
	for ; d.slots[i] != 0; i = (i + 1) & mask {
		if d.slots[i]>>32 != hash {
			continue
		}
		entry := d.entries[uint32(d.slots[i])-1:]
		if held, _ := entryID(entry); string(held) == id {
			entry[marksOffset] |= byte(marks)
			return binary.LittleEndian.Uint32(entry)
		}
	}
	d.slots[i] = hash<<32 | uint64(len(d.entries)+1)
	d.entries = append(binary.LittleEndian.AppendUint32(d.entries, d.count), byte(marks))
	d.entries = append(binary.AppendUvarint(d.entries, uint64(len(id))), id...)
	d.count++
	if 3*int(d.count) > 2*len(d.slots) {
		d.grow()
	}
	return d.count - 1
}

// warmBatch is how many records' cache misses are waited for together.
const warmBatch = 64

// warm reads the memory that adding the records' ids will read. These loads do not wait on each
// other, as those of add do.
func (d *dictionary) warm(records []kbsource.Record) {
	var buffer [2 * warmBatch]uint64
	places := buffer[:0]
	for i := range records {
		if i == 0 || records[i].Subject != records[i-1].Subject {
			places = append(places, maphash.String(d.seed, records[i].Subject)>>32)
		}
		if records[i].Kind == kbsource.Fact {
			places = append(places, maphash.String(d.seed, records[i].Object)>>32)
		}
	}
	mask := uint64(len(d.slots) - 1)
	for i, hash := range places {
		at := hash & mask
		places[i] = d.slots[at]
		if next := d.slots[(at+1)&mask]; next>>32 == hash {
			places[i] = next
		}
	}
	for _, slot := range places {
		if offset := int(uint32(slot)); offset < len(d.entries) {
			d.warmed += d.entries[offset]
		}
	}
}

func (d *dictionary) grow() {
	old := d.slots
	d.slots = make([]uint64, 2*len(old))
	mask := uint64(len(d.slots) - 1)
	for _, slot := range old {
		if slot == 0 {
			continue
		}
		i := slot >> 32 & mask
		for d.slots[i] != 0 {
			i = (i + 1) & mask
		}
		d.slots[i] = slot
	}
}

// all yields the ids and their marks in the order of their numbers.
func (d *dictionary) all() iter.Seq2[[]byte, kbsource.Marks] {
	return func(yield func([]byte, kbsource.Marks) bool) {
		for entry := d.entries; len(entry) > 0; {
			id, rest := entryID(entry)
			if !yield(id, kbsource.Marks(entry[marksOffset])) {
				return
			}
			entry = rest
		}
	}
}
