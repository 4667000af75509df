package merge

import (
	"encoding/binary"
	"iter"
	"slices"

	"github.com/klauspost/compress/s2"
)

// Pack appends some records to a batch, as one compressed block after its length.
// Every record quotes its sentence, so those of a long document would be many times its size.
func Pack(batch, records []byte) []byte {
	start := len(batch) + 4
	batch = slices.Grow(batch, 4+s2.MaxEncodedLen(len(records)))
	block := s2.Encode(batch[start:cap(batch)], records)
	return binary.LittleEndian.AppendUint32(batch, uint32(len(block)))[:start+len(block)]
}

// Unpacked yields each record of some batches. It is valid until the next.
func Unpacked(batches iter.Seq2[[]byte, error]) iter.Seq2[[]byte, error] {
	return func(yield func([]byte, error) bool) {
		var records []byte
		for batch, err := range batches {
			for block := range Records(batch) {
				if err == nil {
					records, err = s2.Decode(records[:cap(records)], block)
				}
				for record := range Records(records) {
					if err == nil && !yield(record, nil) {
						return
					}
				}
			}
			if err != nil {
				yield(nil, err)
				return
			}
		}
	}
}
