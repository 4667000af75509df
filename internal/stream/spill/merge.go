package spill

import (
	"bytes"
	"context"
	"io"
)

// cursor is a run's place in the merge.
type cursor struct {
	key uint64
	run *tapeReader
}

func (c cursor) before(other cursor) bool {
	return c.key < other.key || c.key == other.key && bytes.Compare(c.run.record, other.run.record) < 0
}

// merge spills what is left, frees the buffer and yields the runs' records through a heap.
func (s *Sorter) merge(ctx context.Context, yield func([]byte, error) bool) error {
	if len(s.entries) > 0 {
		if err := s.spill(); err != nil {
			return err
		}
	}
	s.blocks, s.spare, s.entries = nil, nil, nil

	heap := make([]cursor, len(s.runEnds))
	start := int64(0)
	for i, end := range s.runEnds {
		run := s.tape.reader(start, end)
		if err := run.next(); err != nil {
			return err
		}
		heap[i], start = cursor{prefix(run.record), run}, end
	}
	for i := len(heap) / 2; i >= 0; i-- {
		siftDown(heap, i)
	}
	for n := 0; len(heap) > 0; n++ {
		if n%checkEvery == 0 && ctx.Err() != nil {
			return ctx.Err()
		}
		run := heap[0].run
		if !yield(run.record, nil) {
			break
		}
		switch err := run.next(); err {
		case nil:
			heap[0].key = prefix(run.record)
		case io.EOF:
			heap[0], heap = heap[len(heap)-1], heap[:len(heap)-1]
		default:
			return err
		}
		siftDown(heap, 0)
	}
	return nil
}

func siftDown(heap []cursor, i int) {
	for child := 2*i + 1; child < len(heap); i, child = child, 2*child+1 {
		if child+1 < len(heap) && heap[child+1].before(heap[child]) {
			child++
		}
		if !heap[child].before(heap[i]) {
			return
		}
		heap[i], heap[child] = heap[child], heap[i]
	}
}
