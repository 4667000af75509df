package label

import (
	"context"
	"encoding/binary"
	"slices"

	"github.com/bits-and-blooms/bloom/v3"

	"github.com/factmill/factmill/kb"
)

const falsePositiveRate = 0.001

// Lookup labels pairs as in the paper's section 3.2: by class signature first, then by a Bloom
// filter. Each hit is confirmed in the KB, so the filter causes no wrong label. It belongs to one goroutine.
type Lookup struct {
	Counts LookupCounts

	k                 *kb.KB
	forward, inverted [][]int32 // For each property, the relations that it gives a pair.
	signatures        *signatures
	filter            *bloom.BloomFilter
}

// LookupCounts says how far pairs got.
type LookupCounts struct {
	Pairs       int `json:"pairs"`
	FitClasses  int `json:"fit_signature"`
	PassFilter  int `json:"pass_filter"` // Only these reach the KB.
	Confirmed   int `json:"confirmed"`
	FilterBytes int `json:"filter_bytes"`
}

// newLookup indexes the statements of some relations. Labels are places in that list.
func newLookup(ctx context.Context, k *kb.KB, relations []Relation) (*Lookup, error) {
	l := &Lookup{k: k, forward: make([][]int32, k.Properties()), inverted: make([][]int32, k.Properties()), signatures: newSignatures(k)}
	statements := 1
	for label, r := range relations {
		for _, p := range r.Properties {
			l.forward[p], statements = append(l.forward[p], int32(label)), statements+k.Schema(p).Count
		}
		for _, p := range r.Inverted {
			l.inverted[p], statements = append(l.inverted[p], int32(label)), statements+k.Schema(p).Count
		}
	}
	l.filter = bloom.NewWithEstimates(uint(statements), falsePositiveRate)
	l.Counts.FilterBytes = int(l.filter.Cap()+7) / 8
	for e := range kb.Entity(k.Entities()) {
		if e%4096 == 0 && ctx.Err() != nil {
			return nil, ctx.Err()
		}
		for _, s := range k.Out(e) {
			if len(l.forward[s.Property])+len(l.inverted[s.Property]) > 0 && k.Allows(e, s.Property, s.Entity) {
				l.index(Pair{e, s.Entity}, l.forward[s.Property])
				l.index(Pair{s.Entity, e}, l.inverted[s.Property])
			}
		}
	}
	return l, nil
}

func (l *Lookup) index(p Pair, labels []int32) {
	for _, label := range labels {
		l.signatures.learn(p, label)
		l.filter.Add(binary.LittleEndian.AppendUint64(make([]byte, 0, 8), p.key()))
	}
}

// Labels returns the relations that hold, in order.
func (l *Lookup) Labels(p Pair) []int32 {
	l.Counts.Pairs++
	if !l.signatures.fits(p) {
		return nil
	}
	l.Counts.FitClasses++
	if !l.filter.Test(binary.LittleEndian.AppendUint64(make([]byte, 0, 8), p.key())) {
		return nil
	}
	l.Counts.PassFilter++
	labels := l.inKB(p, l.k.Allows)
	if len(labels) > 0 {
		l.Counts.Confirmed++
	}
	return labels
}

// Stated reports whether the KB has any of the relations for a pair, even against its own constraints.
// It goes straight to the KB.
func (l *Lookup) Stated(p Pair) bool {
	return len(l.inKB(p, func(kb.Entity, kb.Property, kb.Entity) bool { return true })) > 0
}

func (l *Lookup) inKB(p Pair, allows func(kb.Entity, kb.Property, kb.Entity) bool) (labels []int32) {
	find := func(subject, object kb.Entity, relations [][]int32) {
		for _, s := range l.k.Out(subject) {
			if s.Entity == object && len(relations[s.Property]) > 0 && allows(subject, s.Property, object) {
				labels = append(labels, relations[s.Property]...)
			}
		}
	}
	find(p.Subject, p.Object, l.forward)
	find(p.Object, p.Subject, l.inverted)
	slices.Sort(labels)
	return slices.Compact(labels)
}
