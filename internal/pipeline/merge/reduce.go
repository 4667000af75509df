package merge

import (
	"bytes"
	"cmp"
	"context"
	"encoding/binary"
	"errors"
	"iter"
	"math"
	"slices"

	"github.com/factmill/factmill/fact"
	"github.com/factmill/factmill/internal/ml/boost"
	"github.com/factmill/factmill/internal/pipeline/score"
	"github.com/factmill/factmill/internal/stream/spill"
)

// SortMemory is what each of the two sorts holds before it spills to disk.
const SortMemory = 48 << 20

// ErrUnsorted is returned by Reduce when a key comes after a greater one.
var ErrUnsorted = errors.New("the lines are not sorted by key; pass them through `LC_ALL=C sort`")

// Reduce merges records that are sorted by key, and yields the facts from the surest down. It spills to dir.
func Reduce(ctx context.Context, e *score.Engine, records iter.Seq2[[]byte, error], filter fact.Filter, dir string, finish Finish) iter.Seq2[fact.Fact, error] {
	return func(yield func(fact.Fact, error) bool) {
		r := reducer{engine: e, filter: filter, ranked: spill.New(dir, SortMemory), group: Group{Model: e.Model, Limit: evidenceLimit(filter)}}
		defer r.ranked.Close() //nolint:errcheck // A nameless temporary file.
		if err := r.merge(records); err != nil {
			yield(fact.Fact{}, err)
			return
		}
		finish(decoded(r.ranked.Sorted(ctx), r.fact, filter))(yield)
	}
}

// Finish is a last stage for facts. It may read them more than once.
type Finish func(iter.Seq2[fact.Fact, error]) iter.Seq2[fact.Fact, error]

// decoded yields those facts of a sort that pass a filter.
func decoded(sorted iter.Seq2[[]byte, error], decode func([]byte) (fact.Fact, error), filter fact.Filter) iter.Seq2[fact.Fact, error] {
	return func(yield func(fact.Fact, error) bool) {
		for data, err := range sorted {
			var f fact.Fact
			if err == nil {
				f, err = decode(data)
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

// evidenceLimit is the most sentences that a filter lets a fact keep.
func evidenceLimit(filter fact.Filter) int {
	if filter.Evidence < 0 {
		return math.MaxInt
	}
	return cmp.Or(filter.Evidence, weighed)
}

// appendRank appends two bytes that sort the surest first.
func appendRank(out []byte, confidence float64) []byte {
	return binary.BigEndian.AppendUint16(out, uint16(10000.5-confidence*1e4))
}

type reducer struct {
	engine   *score.Engine
	filter   fact.Filter
	ranked   *spill.Sorter
	group    Group
	key, out []byte
}

func (r *reducer) merge(records iter.Seq2[[]byte, error]) error {
	for data, err := range records {
		if err != nil {
			return err
		}
		key, value, _ := bytes.Cut(data, []byte{'\t'})
		if order := bytes.Compare(key, r.key); order < 0 {
			return ErrUnsorted
		} else if order > 0 {
			if err := r.flush(); err != nil {
				return err
			}
			r.key = append(r.key[:0], key...)
		}
		vote, err := decodeVote(value)
		if err != nil {
			return err
		}
		r.group.Add(vote, slices.Clone(value))
	}
	return cmp.Or(r.engine.Err(), r.flush())
}

// flush passes the group's fact on to the second sort, as its confidence, its key, a tab, whether it is inferred, and its records.
func (r *reducer) flush() error {
	defer r.group.Reset()
	v := r.group.Verdict(r.filter.Inferred)
	if len(v.Evidence) == 0 || v.Confidence < r.filter.MinConfidence {
		return nil
	}
	r.out = append(appendRank(r.out[:0], v.Confidence), r.key...)
	r.out = append(r.out, '\t', byte(boost.Flag(v.Inferred)))
	for _, e := range v.Evidence[:min(len(v.Evidence), r.group.Limit)] {
		r.out = append(binary.LittleEndian.AppendUint32(r.out, uint32(len(e.value))), e.value...)
	}
	return r.ranked.Add(r.out)
}

// fact decodes what flush wrote.
func (r *reducer) fact(data []byte) (f fact.Fact, err error) {
	confidence := float64(10000-int(binary.BigEndian.Uint16(data))) / 1e4
	_, values, _ := bytes.Cut(data[2:], []byte{'\t'})
	for value := range Records(values[1:]) {
		x, err := decode(value)
		if err != nil || int(x.label) >= len(r.engine.Properties) {
			return f, errRecord
		}
		if f.Evidence == nil {
			f = fact.Fact{
				Subject: fact.ID(x.subject.id), SubjectLabel: x.subject.label, SubjectType: x.subject.kind.Public(), SubjectKey: x.subject.key,
				Property: r.engine.Properties[x.label].ID, PropertyLabel: r.engine.Properties[x.label].Label,
				Object: fact.ID(x.object.id), ObjectLabel: x.object.label, ObjectType: x.object.kind.Public(), ObjectKey: x.object.key,
				SubjectClass: x.subject.class, ObjectClass: x.object.class, Unit: x.object.unit,
				Approximate: x.approximate, OtherForm: x.otherForm, Confidence: confidence, Inferred: values[0] != 0, Status: x.status,
			}
		}
		f.Evidence, f.Qualifiers = append(f.Evidence, x.evidence), f.Qualifiers.Or(x.qualifiers)
		if x.rivalled && f.Qualifiers.Ended {
			f.Status = fact.New
		}
	}
	return f, nil
}
