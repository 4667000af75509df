package input

import (
	"bytes"
	"compress/bzip2"
	"io"
	"os"
	"slices"
	"testing"

	"github.com/factmill/factmill/internal/stream/parallel"
)

// streams returns a file that libbzip2 wrote, with its contents. It has a stream
// of three blocks, an empty stream, and a stream of one block.
func streams(t testing.TB) (packed, plain []byte) {
	t.Helper()
	packed, err := os.ReadFile("testdata/streams.bz2")
	if err != nil {
		t.Fatal(err)
	}
	if plain, err = io.ReadAll(bzip2.NewReader(bytes.NewReader(packed))); err != nil {
		t.Fatal(err)
	}
	return packed, plain
}

func TestBzip2FailsWhereTheStandardDecoderDoes(t *testing.T) {
	packed, _ := streams(t)
	for length := 1; length <= len(packed); length++ {
		if length > 12 && length < len(packed)-130 && length%16 != 0 { // the middle of the first stream is all alike
			continue
		}
		want, wantErr := io.ReadAll(bzip2.NewReader(bytes.NewReader(packed[:length])))
		got, err := unpack("f.bz2", packed[:length])
		if (err == nil) != (wantErr == nil) || err == nil && !bytes.Equal(got, want) {
			t.Fatalf("cut at %d of %d: got %d bytes and %v, want %d and %v", length, len(packed), len(got), err, len(want), wantErr)
		}
	}
}

func decodedPieces(t *testing.T, packed []byte) []*piece {
	t.Helper()
	all, err := parallel.Collect(pieces(bytes.NewReader(packed[headerBytes:])))
	if err != nil {
		t.Fatal(err)
	}
	for _, p := range all {
		_, _ = p.decode()
	}
	return all
}

func TestBzip2MendsACutAtAFalseMark(t *testing.T) {
	packed, plain := streams(t)
	all := decodedPieces(t, packed)
	block := all[1]
	for at := block.start + 200; at < block.start+208; at++ {
		head, _ := (&piece{data: block.data[:(at+7)/8], start: block.start, end: at}).decode()
		tail, _ := (&piece{data: block.data[at/8:], start: at % 8, end: block.end - at/8*8}).decode()
		var got bytes.Buffer
		err := writeBlocks(&got, parallel.Values(slices.Concat(all[:1], []*piece{head, tail}, all[2:])))
		if err != nil || !bytes.Equal(got.Bytes(), plain) {
			t.Fatalf("cut at bit %d: got %d bytes and %v", at, got.Len(), err)
		}
	}
}

func TestBzip2NoticesAMissingBlock(t *testing.T) {
	packed, _ := streams(t)
	if err := writeBlocks(io.Discard, parallel.Values(slices.Delete(decodedPieces(t, packed), 1, 2))); err == nil {
		t.Error("no error")
	}
}

func FuzzBzip2(f *testing.F) {
	packed, _ := streams(f)
	f.Add(packed)
	f.Add(packed[bytes.LastIndex(packed, []byte("BZh")):])
	f.Fuzz(func(t *testing.T, packed []byte) {
		got, err := unpack("f.bz2", packed)
		want, wantErr := io.ReadAll(bzip2.NewReader(bytes.NewReader(packed)))
		if err == nil && wantErr == nil && !bytes.Equal(got, want) {
			t.Errorf("got %d bytes, want %d", len(got), len(want))
		}
	})
}
