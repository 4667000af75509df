package kb

import (
	"bytes"
	"context"
	"encoding/binary"
	"fmt"
	"math"
	"slices"
	"strings"

	"github.com/factmill/factmill/internal/stream/spill"
	"github.com/factmill/factmill/kb/internal/kbsource"
)

// doubtful is an id that may not be an entity: it may be a property, a year or a merged item. Only the
// whole of the sources can tell.
type doubtful struct {
	met    bool // as an id in some record
	marks  kbsource.Marks
	entity Entity

	mergedInto *doubtful
	numbers    []uint64 // of a merged item in the segments, which wait for the other item's number
}

// numbering is the result of the second step of a build.
type numbering struct {
	doubts map[string]*doubtful
	rows   *spill.Sorter // number among all segments' ids, entity, row as a property
}

const (
	noNumber    = math.MaxUint64
	maxEntities = math.MaxUint32 - 2*maxProperties
	lastYear    = 2100 // a larger number is no evidence that a property takes dates
)

// eachID visits the distinct ids in order, with all their marks and their numbers in the segments.
func (b *builder) eachID(ctx context.Context, visit func(id []byte, marks kbsource.Marks, numbers []uint64) error) error {
	var id []byte
	var marks kbsource.Marks
	var numbers []uint64
	for record, err := range b.ids.Sorted(ctx) {
		if err != nil {
			return err
		}
		next, tail := record[:len(record)-10], record[len(record)-9:]
		if len(numbers) > 0 && !bytes.Equal(next, id) {
			if err := visit(id, marks, numbers); err != nil {
				return err
			}
			marks, numbers = 0, numbers[:0]
		}
		id, marks, numbers = append(id[:0], next...), marks|kbsource.Marks(tail[0]), append(numbers, binary.BigEndian.Uint64(tail[1:]))
	}
	if len(numbers) == 0 {
		return nil
	}
	return visit(id, marks, numbers)
}

func (b *builder) listDoubts() map[string]*doubtful {
	doubts := map[string]*doubtful{}
	for from, to := range b.redirects {
		doubts[from], doubts[to] = &doubtful{}, &doubtful{}
	}
	for id, p := range b.propertyByID {
		doubts[id] = &doubtful{}
		for object := range p.doubtful {
			doubts[object] = &doubtful{}
		}
	}
	for _, table := range b.nameTables {
		for _, id := range table {
			doubts[id] = &doubtful{}
		}
	}
	return doubts
}

// settle decides what the doubtful ids are, and returns the number of entities.
func (b *builder) settle(ctx context.Context, doubts map[string]*doubtful) (int, error) {
	entities := 0
	err := b.eachID(ctx, func(id []byte, marks kbsource.Marks, _ []uint64) error {
		if d, ok := doubts[string(id)]; ok {
			d.met, d.marks = true, marks
		} else {
			entities++
		}
		return nil
	})
	if err != nil {
		return 0, err
	}
	b.findPropertyTables(doubts)
	for _, p := range b.properties {
		p.takesDates = p.mostlyDates(doubts)
		if p.named > 0 && (p.takesDates || kbsource.SoundsDated(p.id)) {
			b.opts.Warn(fmt.Errorf("%q seems to take dates, but %d of its objects, such as %.80q, could only be read as entities; write dates as YYYY-MM-DD, YYYY-MM or YYYY",
				p.id, p.named, p.firstNamed))
		}
	}
	for _, p := range b.properties {
		for object := range p.doubtful {
			d := doubts[object]
			if !p.takesDates && d.marks&(linked|kbsource.OwnName) != linked|kbsource.OwnName {
				d.met, d.marks = true, d.marks|linked|kbsource.OwnName
				if err := b.addID([]byte(object), d.marks, noNumber); err != nil {
					return 0, err
				}
			}
		}
	}
	for id, d := range doubts {
		if target, ok := doubts[b.mergedInto(id)]; ok && target.met {
			d.mergedInto = target
			b.absent[id+nameSeparator+b.mergedInto(id)] = true
		}
		if d.met && d.mergedInto == nil && (d.marks&linked != 0 || b.propertyByID[id] == nil) {
			entities++
		} else {
			d.entity = None
		}
	}
	if entities > maxEntities {
		return 0, fmt.Errorf("there are more than %d entities, which is the limit", maxEntities)
	}
	return entities, nil
}

// findPropertyTables takes a table that names some properties, and no entity in use, to name only
// properties. Otherwise the label of an unused property, say "country", would be linked in text.
func (b *builder) findPropertyTables(doubts map[string]*doubtful) {
	var unused []string
	for _, table := range b.nameTables {
		others := slices.DeleteFunc(slices.Clone(table), func(id string) bool { return b.propertyByID[id] != nil })
		if 50*(len(table)-len(others)) >= len(table) &&
			!slices.ContainsFunc(others, func(id string) bool { return doubts[id].marks&(linked|kbsource.Partial) != 0 }) {
			unused = append(unused, others...)
		}
	}
	for _, id := range unused {
		b.property(id)
	}
}

// mostlyDates reports whether most of p's objects are dates, or look like years and are not ids.
func (p *property) mostlyDates(doubts map[string]*doubtful) bool {
	dates, surely := p.datesInSource, kbsource.SoundsDated(p.id)
	for object, count := range p.doubtful {
		if surely || len(object) >= 4 && kbsource.CoarseDate(object).Year <= lastYear && !doubts[object].met {
			dates += count
		}
	}
	return 2*dates >= p.statements || p.traits&kbsource.TakesDates != 0
}

// number writes the ids and the marks.
func (b *builder) number(ctx context.Context, w *writer) (*numbering, error) {
	n := &numbering{doubts: b.listDoubts(), rows: b.newSorter()}
	entities, err := b.settle(ctx, n.doubts)
	if err != nil {
		return nil, err
	}
	sorted := slices.SortedFunc(slices.Values(b.properties), func(p, q *property) int { return strings.Compare(p.id, q.id) })
	for i, p := range sorted {
		p.number = Property(i)
	}
	w.header.Entities, w.header.Properties = uint32(entities), uint32(len(sorted))

	allMarks := w.reserve(marksSection, entities)
	ids := w.list(idsSection, entities+len(sorted), 1)
	next, met := Entity(0), kbsource.Marks(0)
	err = b.eachID(ctx, func(id []byte, marks kbsource.Marks, numbers []uint64) error {
		entity, propertyRow, d := next, uint32(None), n.doubts[string(id)]
		if d != nil {
			if d.mergedInto != nil {
				d.numbers = slices.Clone(numbers)
				return nil
			}
			if p, ok := b.propertyByID[string(id)]; ok {
				propertyRow = uint32(entities) + uint32(p.number)
			}
			if d.entity == None {
				return n.addRows(numbers, None, propertyRow)
			}
			d.entity = entity
		}
		if marks&(kbsource.Partial|kbsource.Held) == kbsource.Partial {
			w.header.Unloaded++
		}
		met |= marks
		allMarks.put8(byte(marks &^ linked))
		ids.add(int(entity), id)
		next++
		return n.addRows(numbers, entity, propertyRow)
	})
	if err != nil {
		return nil, err
	}
	for _, d := range n.doubts {
		if d.mergedInto != nil {
			d.entity = d.mergedInto.entity
			if err := n.addRows(d.numbers, d.entity, uint32(None)); err != nil {
				return nil, err
			}
		}
	}
	for i, p := range sorted {
		ids.add(entities+i, []byte(p.id))
	}
	if b.source.Language != defaultLanguage || met&kbsource.Partial != 0 {
		copy(w.header.Language[:], b.source.Language)
	}
	allMarks.flush()
	ids.finish()
	return n, b.ids.Close()
}

func (n *numbering) addRows(numbers []uint64, entity Entity, propertyRow uint32) error {
	var record [16]byte
	binary.BigEndian.PutUint32(record[8:], uint32(entity))
	binary.BigEndian.PutUint32(record[12:], propertyRow)
	for _, number := range numbers {
		if number == noNumber {
			continue
		}
		binary.BigEndian.PutUint64(record[:], number)
		if err := n.rows.Add(record[:]); err != nil {
			return err
		}
	}
	return nil
}
