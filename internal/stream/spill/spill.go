// Package spill sorts more records than fit in memory.
//
// Records go in as byte strings and come out in bytewise order, so callers put their key first, big
// end first. A full buffer is radix-sorted and appended as a run to one temporary file; the runs
// are merged in one pass as they are read. Nothing here holds a pointer per record, so the garbage
// collector has nothing to scan.
package spill

import (
	"context"
	"iter"
)

const (
	blockBits  = 18
	blockSize  = 1 << blockBits
	maxMemory  = 1 << 30 // keeps block numbers within an entry's 32 bits
	entrySize  = 16
	checkEvery = 1 << 12 // records between looks at the context
)

// Sorter collects records and yields them sorted. It is not safe for concurrent use.
type Sorter struct {
	// Threads is how many goroutines sort a buffer. The default is one.
	Threads int

	memory  int
	blocks  [][]byte // the records; none straddles two blocks
	spare   [][]byte
	entries []entry
	used    int
	sorted  bool
	count   int
	tape    *Tape
	runEnds []int64
}

// entry stands for a record while sorting.
type entry struct {
	key    uint64 // eight of the record's bytes
	at     uint32 // block<<blockBits | offset
	length uint32
}

// New returns a Sorter that holds about memoryBytes and spills the rest to dir, or to the system's
// temporary folder if dir is "". It touches no disk while the records fit.
func New(dir string, memoryBytes int) *Sorter {
	return &Sorter{memory: min(memoryBytes, maxMemory), tape: NewTape(dir)}
}

// Len returns the number of records added.
func (s *Sorter) Len() int { return s.count }

// Add adds a copy of record.
func (s *Sorter) Add(record []byte) error {
	if s.used+len(record)+entrySize > s.memory && len(s.entries) > 0 {
		if err := s.spill(); err != nil {
			return err
		}
	}
	last := len(s.blocks) - 1
	if last < 0 || len(s.blocks[last])+len(record) >= blockSize {
		s.addBlock(len(record))
		last++
	}
	if len(s.entries) == cap(s.entries) {
		s.growEntries()
	}
	at := last<<blockBits | len(s.blocks[last])
	s.entries = append(s.entries, entry{prefix(record), uint32(at), uint32(len(record))})
	s.blocks[last] = append(s.blocks[last], record...)
	s.used += len(record) + entrySize
	s.count++
	s.sorted = false
	return nil
}

func (s *Sorter) addBlock(need int) {
	var block []byte
	if n := len(s.spare); n > 0 && need < blockSize {
		block, s.spare = s.spare[n-1], s.spare[:n-1]
	} else if len(s.blocks) > 0 { // the first block grows by append, so that a small sort is cheap
		block = make([]byte, 0, max(need, blockSize))
	}
	s.blocks = append(s.blocks, block)
}

// growEntries grows in few steps, and no further than the memory allows: append would leave several
// times the final size as garbage.
func (s *Sorter) growEntries() {
	n := len(s.entries)
	size := 64
	if n > 0 {
		size = max(n+n/8+1, min(4*n, s.memory/(s.used/n)+1))
	}
	s.entries = append(make([]entry, 0, size), s.entries...)
}

func (s *Sorter) record(e entry) []byte {
	offset := e.at & (blockSize - 1)
	return s.blocks[e.at>>blockBits][offset : offset+e.length : offset+e.length]
}

// spill moves the buffer to the tape as one sorted run.
func (s *Sorter) spill() error {
	s.sort()
	for _, e := range s.entries {
		if err := s.tape.Add(s.record(e)); err != nil {
			return err
		}
	}
	if err := s.tape.flush(); err != nil {
		return err
	}
	s.runEnds = append(s.runEnds, s.tape.stored)
	for _, block := range s.blocks {
		if cap(block) <= 2*blockSize {
			s.spare = append(s.spare, block[:0])
		}
	}
	clear(s.blocks)
	s.blocks, s.entries, s.used = s.blocks[:0], s.entries[:0], 0
	return nil
}

// Sorted yields every record in bytewise order, repeats included. A record is valid until the next
// one. Sorted can be ranged over more than once.
func (s *Sorter) Sorted(ctx context.Context) iter.Seq2[[]byte, error] {
	return func(yield func([]byte, error) bool) {
		var err error
		if len(s.runEnds) > 0 {
			err = s.merge(ctx, yield)
		} else {
			err = s.fromMemory(ctx, yield)
		}
		if err != nil {
			yield(nil, err)
		}
	}
}

func (s *Sorter) fromMemory(ctx context.Context, yield func([]byte, error) bool) error {
	s.sort()
	for i, e := range s.entries {
		if i%checkEvery == 0 && ctx.Err() != nil {
			return ctx.Err()
		}
		if !yield(s.record(e), nil) {
			break
		}
	}
	return nil
}

// Close frees the memory and the temporary file, and empties the Sorter.
func (s *Sorter) Close() error {
	*s = Sorter{Threads: s.Threads, memory: s.memory, tape: s.tape}
	return s.tape.Close()
}
