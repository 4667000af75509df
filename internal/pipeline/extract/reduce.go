package extract

import (
	"bytes"
	"context"
	"encoding/binary"
	"errors"
	"iter"
	"slices"

	"github.com/factmill/factmill/fact"
	"github.com/factmill/factmill/internal/stream/spill"
)

const (
	// MaxEvidence is how many sentences a fact keeps, and so all that a reducer holds however many there are.
	MaxEvidence = 10
	// SortMemory is what each of the two sorts holds before it spills to disk.
	SortMemory = 48 << 20
)

// group holds the best distinct sentences of one fact.
type group struct {
	key     []byte
	entries []entry
}

type entry struct {
	head
	value []byte
}

func (g *group) add(e *Engine, value []byte) error {
	at, _ := slices.BinarySearchFunc(g.entries, value, func(e entry, v []byte) int { return bytes.Compare(e.value, v) })
	if at == MaxEvidence {
		return nil
	}
	h, err := e.decodeHead(value)
	if err != nil {
		return err
	}
	if copied := slices.IndexFunc(g.entries, func(e entry) bool { return e.sentence == h.sentence }); copied >= at {
		g.entries = slices.Delete(g.entries, copied, copied+1)
	} else if copied >= 0 {
		return nil
	}
	g.entries = slices.Insert(g.entries, at, entry{h, slices.Clone(value)})
	g.entries = g.entries[:min(len(g.entries), MaxEvidence)]
	return nil
}

// appendRanked appends the fact as a record that sorts by falling confidence, and then by key.
func (g *group) appendRanked(out []byte, e *Engine, minConfidence float64) []byte {
	if weak := slices.IndexFunc(g.entries, func(e entry) bool { return e.score < SupportFloor }); weak >= 0 {
		g.entries = g.entries[:max(weak, 1)]
	}
	var room [MaxEvidence]float32
	scores := room[:0]
	for i := range g.entries {
		if i == 0 || !g.entries[i].also {
			scores = append(scores, g.entries[i].score)
		}
	}
	// A sentence that plainly states the fact leads, if it is nearly as sure as the best.
	if plain := slices.IndexFunc(g.entries, func(e entry) bool { return !e.also && e.stated >= plainly && e.score >= scores[0]-alsoWithin }); plain > 0 {
		first := g.entries[plain]
		g.entries = slices.Insert(slices.Delete(g.entries, plain, plain+1), 0, first)
	}
	confidence := e.confidence(&g.entries[0].head, scores)
	if confidence < minConfidence {
		return out
	}
	out = append(append(binary.BigEndian.AppendUint16(out, uint16(10000.5-confidence*1e4)), g.key...), '\t')
	for _, entry := range g.entries {
		// A sentence that is far less sure than the best one would only mislead as evidence.
		if entry.score >= min(scores[0]-alsoWithin, 0) {
			out = append(binary.LittleEndian.AppendUint32(out, uint32(len(entry.value))), entry.value...)
		}
	}
	return out
}

// ErrUnsorted is returned by Reduce when a key comes after a greater one.
var ErrUnsorted = errors.New("the lines are not sorted by key; pass them through `LC_ALL=C sort`")

// Reduce merges records that are sorted by key, and yields the facts from the surest down. It spills to dir.
func (e *Engine) Reduce(ctx context.Context, records iter.Seq2[[]byte, error], filter fact.Filter, dir string) iter.Seq2[fact.Fact, error] {
	return func(yield func(fact.Fact, error) bool) {
		ranked := spill.New(dir, SortMemory)
		defer ranked.Close() //nolint:errcheck // A nameless temporary file.
		if err := e.merge(records, filter, ranked); err != nil {
			yield(fact.Fact{}, err)
			return
		}
		for data, err := range ranked.Sorted(ctx) {
			var f fact.Fact
			if err == nil {
				f, err = e.fact(data)
			}
			if err == nil && !filter.Keeps(&f) {
				continue
			}
			if !yield(f, err) || err != nil {
				return
			}
		}
	}
}

func (e *Engine) merge(records iter.Seq2[[]byte, error], filter fact.Filter, ranked *spill.Sorter) error {
	var g group
	var out []byte
	flush := func() error {
		if len(g.entries) == 0 {
			return nil
		}
		out, g.entries = g.appendRanked(out[:0], e, filter.MinConfidence), g.entries[:0]
		if len(out) == 0 {
			return nil
		}
		return ranked.Add(out)
	}
	for data, err := range records {
		if err != nil {
			return err
		}
		key, value, _ := bytes.Cut(data, []byte{'\t'})
		if order := bytes.Compare(key, g.key); order < 0 {
			return ErrUnsorted
		} else if order > 0 {
			if err := flush(); err != nil {
				return err
			}
			g.key = append(g.key[:0], key...)
		}
		if err := g.add(e, value); err != nil {
			return err
		}
	}
	if e.View != nil && e.View.KB.Err() != nil {
		return e.View.KB.Err()
	}
	return flush()
}

// fact decodes what appendRanked wrote.
func (e *Engine) fact(data []byte) (f fact.Fact, err error) {
	confidence := float64(10000-int(binary.BigEndian.Uint16(data))) / 1e4
	_, values, _ := bytes.Cut(data[2:], []byte{'\t'})
	for value := range Records(values) {
		r, err := decode(value)
		if err != nil {
			return f, err
		}
		if f.Evidence == nil {
			f = fact.Fact{
				Subject: fact.ID(r.subject.id), SubjectLabel: r.subject.label, SubjectType: r.subject.kind.Public(), SubjectKey: r.subject.key,
				Property: e.Properties[r.label].ID, PropertyLabel: e.Properties[r.label].Label,
				Object: fact.ID(r.object.id), ObjectLabel: r.object.label, ObjectType: r.object.kind.Public(), ObjectKey: r.object.key,
				Approximate: r.approximate, Confidence: confidence, Status: r.status,
			}
		}
		f.Evidence = append(f.Evidence, r.evidence)
	}
	return f, nil
}
