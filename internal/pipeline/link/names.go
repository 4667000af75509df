package link

import (
	"math/bits"

	"github.com/factmill/factmill/internal/ml/simd"
	"github.com/factmill/factmill/internal/pipeline/mention"
	"github.com/factmill/factmill/kb"
)

// name is all that the KB and the lexicon say of one name key.
type name struct {
	key       uint64
	named     []kb.Naming
	row       int32 // In the lexicon, or -1.
	seen      uint32
	use       use
	continues bool // Some longer name of the KB starts so.
}

func (r *spotter) nameSlot(key uint64) *name {
	if r.names == nil {
		size := len(r.lexicon.Keys) / 4
		if r.View != nil {
			size += r.View.KB.Entities()
		}
		r.names = make([]name, 1<<min(14, bits.Len(uint(size))))
	}
	return &r.names[int(shorten(key))&(len(r.names)-1)]
}

// fetchNames is fetchCandidates for the words and pairs of words that spotNames will look up.
func (r *spotter) fetchNames(words []mention.Word) {
	r.keys = r.keys[:0]
	for i := range words {
		if w := &words[i]; canEndName(w) {
			r.keys = append(r.keys, w.Key)
			if i > 0 && canEndName(&words[i-1]) {
				r.keys = append(r.keys, kb.ExtendKey(words[i-1].Key, r.text.Text[w.Start:w.End]))
			}
		}
	}
	r.fetchSlots(r.keys)
	missing := 0
	for _, key := range r.keys {
		r.keys[missing] = key
		if r.nameSlot(key).key != key {
			missing++
		}
	}
	r.short = r.short[:0]
	for _, key := range r.keys[:missing] {
		r.short = append(r.short, shorten(key))
	}
	r.index.rows.Expect(r.short)
	r.View.KB.Expect(r.keys[:missing])
	r.rows = r.index.rows.AppendRows(r.rows[:0], r.short)
	for _, row := range r.rows {
		r.fetched += int(r.lexicon.Keys[row]) + int(r.lexicon.Uses[row]) + int(r.lexicon.Seen[row]) + int(r.lexicon.SenseEnds[row])
	}
}

func (r *spotter) fetchSlots(keys []uint64) {
	for _, key := range keys {
		r.fetched += int(r.nameSlot(key).key)
	}
}

// fetchSenses is fetchCandidates for what the referents' names stand for, as far as those names were met lately.
func (r *spotter) fetchSenses(referents []mention.Referent) {
	r.rows = r.rows[:0]
	for i := range referents {
		if n := r.nameSlot(referents[i].Key); n.key == referents[i].Key {
			if len(n.named) > 0 {
				r.fetched += int(n.named[0].Entity)
			}
			if n.row > 0 {
				r.rows = append(r.rows, n.row-1)
			}
		}
	}
	for i, row := range r.rows {
		r.rows[i] = int32(r.lexicon.SenseEnds[row])
	}
	simd.Prefetch(r.lexicon.SenseEntities, 1, r.rows)
	simd.Prefetch(r.lexicon.SenseConfirmed, 1, r.rows)
	simd.Prefetch(r.lexicon.SenseOrigins, 1, r.rows)
}

// name looks a key up. The answer lies in five tables, each far out of cache, so a reader
// remembers recent ones: a few thousand words make most of any text.
func (r *spotter) name(key uint64) *name {
	n := r.nameSlot(key)
	if n.key == key {
		return n
	}
	*n = name{key: key, row: r.index.find(key)}
	if n.row >= 0 {
		n.use = r.lexicon.Uses[n.row]
		if !r.index.foreign {
			n.seen = r.lexicon.Seen[n.row]
		}
	}
	if r.View != nil {
		n.named, n.continues = r.View.KB.Named(key), r.View.KB.Continues(key)
	}
	return n
}
