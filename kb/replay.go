package kb

import (
	"context"
	"encoding/binary"
	"errors"
	"slices"

	"github.com/factmill/factmill/internal/stream/spill"
	"github.com/factmill/factmill/kb/internal/kbsource"
)

// rows are where an id's names belong: it can be an entity, a property or both.
type rows struct{ entity, property uint32 }

// replayer is the third step of a build. Its sorters' records start with their row, big end first.
type replayer struct {
	*builder
	doubts          map[string]*doubtful
	rows            []rows        // of the segment's ids
	out, deprecated *spill.Sorter // subject, property, object
	dates           *spill.Sorter // subject, property, date, deprecated
	vague           *spill.Sorter // subject, property, years
	details         *spill.Sorter // subject, property, object, detail
	names           *spill.Sorter // row, kind, place in the sources (for labels and titles), name
	done            int64
}

const reportEvery = 1 << 16

// classKinds are the kinds of record that give the classes of a property's two sides.
var classKinds = [2]kbsource.Kind{kbsource.SubjectClass, kbsource.ObjectClass}

func (b *builder) replay(ctx context.Context, n *numbering) (*replayer, error) {
	r := &replayer{builder: b, doubts: n.doubts, out: b.newSorter(), deprecated: b.newSorter(), dates: b.newSorter(), vague: b.newSorter(),
		details: b.newSorter(), names: b.newSorter()}
	segments := b.segments
	for record, err := range n.rows.Sorted(ctx) {
		if err != nil {
			return nil, err
		}
		if len(r.rows) == 0 && cap(r.rows) < int(segments[0].ids) {
			r.rows = make([]rows, 0, segments[0].ids)
		}
		r.rows = append(r.rows, rows{binary.BigEndian.Uint32(record[8:]), binary.BigEndian.Uint32(record[12:])})
		if len(r.rows) == int(segments[0].ids) {
			if err := r.segment(ctx, segments[0].tape); err != nil {
				return nil, err
			}
			segments, r.rows = segments[1:], r.rows[:0]
		}
	}
	r.rows = nil
	return r, n.rows.Close()
}

func (r *replayer) segment(ctx context.Context, tape *spill.Tape) error {
	for record, err := range tape.Records() {
		if err == nil {
			err = r.sort(record)
		}
		r.done++
		if err == nil && r.done%reportEvery == 0 {
			r.progress("sorting the KB", "records", r.done, r.records)
			err = ctx.Err()
		}
		if err != nil {
			return err
		}
	}
	return tape.Close()
}

// sort renumbers a record of a tape and adds it to the sorter of its list.
func (r *replayer) sort(record []byte) error {
	kind, deprecated, rest := kbsource.Kind(record[0]), record[1], record[tapeHead:]
	at := r.rows[binary.BigEndian.Uint32(record[2:])]
	if kind.IsName() {
		return errors.Join(r.sortName(at.entity, kind, rest), r.sortName(at.property, kind, rest))
	}
	p := r.properties[binary.BigEndian.Uint32(record[6:])]
	r.record = binary.BigEndian.AppendUint32(binary.BigEndian.AppendUint32(r.record[:0], at.entity), uint32(p.number))
	var object uint32
	switch {
	case kind == kbsource.Fact:
		object = r.rows[binary.BigEndian.Uint32(rest)].entity
	case kind == kbsource.DatedFact:
		return r.dates.Add(append(append(r.record, rest...), deprecated))
	case kind == kbsource.DetailedFact:
		object = binary.BigEndian.Uint32(rest)
		if Entity(object) != None {
			object = r.rows[object].entity
		}
		return r.details.Add(append(binary.BigEndian.AppendUint32(r.record, object), rest[4:]...))
	case kind == kbsource.VagueFact:
		return r.vague.Add(append(r.record, rest...))
	case kind == kbsource.DoubtfulFact && p.takesDates:
		return r.dates.Add(append(appendDateKey(r.record, kbsource.CoarseDate(string(rest))), deprecated))
	case kind == kbsource.DoubtfulFact:
		object = uint32(r.doubts[string(rest)].entity)
	default:
		side := &p.classes[slices.Index(classKinds[:], kind)]
		*side = append(*side, Entity(at.entity))
		return nil
	}
	r.record = binary.BigEndian.AppendUint32(r.record, object)
	if deprecated != 0 {
		return r.deprecated.Add(r.record)
	}
	return r.out.Add(r.record)
}

func (r *replayer) sortName(row uint32, kind kbsource.Kind, name []byte) error {
	if Entity(row) == None {
		return nil
	}
	r.record = append(binary.BigEndian.AppendUint32(r.record[:0], row), byte(kind))
	if kind != kbsource.Alias {
		r.record = binary.BigEndian.AppendUint64(r.record, uint64(r.done))
	}
	r.record = append(r.record, name...)
	return r.names.Add(r.record)
}
