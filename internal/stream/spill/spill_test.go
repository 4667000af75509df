package spill

import (
	"bytes"
	"context"
	"encoding/binary"
	"errors"
	"iter"
	"math/rand/v2"
	"os"
	"path/filepath"
	"slices"
	"testing"

	"pgregory.net/rapid"

	"github.com/factmill/factmill/internal/testenv"
)

type failer interface{ Fatalf(string, ...any) }

func check(t failer, err error) {
	if err != nil {
		t.Fatalf("%v", err)
	}
}

func wantRecords(t failer, got iter.Seq2[[]byte, error], want [][]byte) {
	n := 0
	for record, err := range got {
		check(t, err)
		if n >= len(want) || !bytes.Equal(record, want[n]) {
			t.Fatalf("record %d of %d is wrong: %.40q", n, len(want), record)
		}
		n++
	}
	if n != len(want) {
		t.Fatalf("got %d records, want %d", n, len(want))
	}
}

func wantSorted(t failer, s *Sorter, records [][]byte) {
	for _, record := range records {
		check(t, s.Add(record))
	}
	slices.SortFunc(records, bytes.Compare)
	wantRecords(t, s.Sorted(context.Background()), records)
	wantRecords(t, s.Sorted(context.Background()), records)
	check(t, s.Close())
}

// randomRecords share prefixes, repeat and end in zeros, which is what a radix sort can get wrong.
func randomRecords(seed uint64, n, shared, alphabet int) [][]byte {
	random := rand.New(rand.NewPCG(seed, 0))
	records := make([][]byte, n)
	for i := range records {
		records[i] = make([]byte, shared+random.IntN(20))
		for j := shared; j < len(records[i]); j++ {
			records[i][j] = byte(random.IntN(alphabet))
		}
	}
	return records
}

func TestSortsAtAnyMemory(t *testing.T) {
	dir := t.TempDir()
	testenv.Check(t, func(t *rapid.T) {
		records := randomRecords(rapid.Uint64().Draw(t, "seed"), rapid.IntRange(0, 2000).Draw(t, "n"),
			rapid.SampledFrom([]int{0, 5, 16, 300}).Draw(t, "shared"), rapid.IntRange(1, 256).Draw(t, "alphabet"))
		wantSorted(t, New(dir, rapid.SampledFrom([]int{3000, 20_000, 1 << 20}).Draw(t, "memory")), records)
	})
	if left, _ := os.ReadDir(dir); len(left) > 0 {
		t.Errorf("left behind: %v", left)
	}
}

func TestThreadsAndLongRecords(t *testing.T) {
	for _, memory := range []int{2 << 20, 64 << 20} {
		records := randomRecords(1, 100_000, 0, 256)
		records[7] = bytes.Repeat([]byte{9}, 3*blockSize)
		records[8] = nil
		s := New(t.TempDir(), memory)
		s.Threads = 4
		wantSorted(t, s, records)
	}
}

func TestDiskIsOnlyNeededWhenFull(t *testing.T) {
	missing := filepath.Join(t.TempDir(), "missing")
	wantSorted(t, New(missing, 1<<20), randomRecords(1, 1000, 0, 256))
	s := New(missing, 10)
	if err := errors.Join(s.Add([]byte("a")), s.Add([]byte("b"))); !errors.Is(err, os.ErrNotExist) {
		t.Errorf("got %v, want the folder's error", err)
	}
}

func TestCancel(t *testing.T) {
	ctx, cancel := context.WithCancel(t.Context())
	cancel()
	for _, memory := range []int{10, 1000} {
		s := New(t.TempDir(), memory)
		check(t, errors.Join(s.Add([]byte("a")), s.Add([]byte("b"))))
		var last error
		for _, last = range s.Sorted(ctx) {
		}
		if !errors.Is(last, context.Canceled) {
			t.Errorf("memory %d: got %v", memory, last)
		}
		check(t, s.Close())
	}
}

func TestTapeKeepsOrder(t *testing.T) {
	for _, n := range []int{0, 1, 20_000} {
		tape, records := NewTape(t.TempDir()), randomRecords(2, n, 0, 256)
		for _, record := range records {
			check(t, tape.Add(record))
		}
		wantRecords(t, tape.Records(), records)
		check(t, tape.Close())
	}
}

func BenchmarkSortMillion(b *testing.B) {
	for name, memory := range map[string]int{"memory": 64 << 20, "disk": 4 << 20} {
		b.Run(name, func(b *testing.B) {
			for b.Loop() {
				s, random := New(b.TempDir(), memory), rand.New(rand.NewPCG(1, 2))
				var record [12]byte
				for range 1_000_000 {
					binary.BigEndian.PutUint64(record[:], random.Uint64())
					check(b, s.Add(record[:]))
				}
				for _, err := range s.Sorted(b.Context()) {
					check(b, err)
				}
				check(b, s.Close())
			}
		})
	}
}
