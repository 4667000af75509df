package kb

import (
	"context"
	"encoding/binary"
	"iter"
	"math"
	"slices"
	"strings"
	"unsafe"

	"github.com/factmill/factmill/fact"
	"github.com/factmill/factmill/internal/lang/amount"
	"github.com/factmill/factmill/internal/stream/spill"
	"github.com/factmill/factmill/kb/internal/kbsource"
)

// Amount is a number, Value, with its Unit: an ISO 4217 code, the symbol of a measure, or none for a count.
type Amount = amount.Amount

// Period is when a statement held: Start, End and Time, which are zero if not given, and whether it has Ended.
type Period = kbsource.Period

// Detail is a statement whose value is an amount, or one between entities that has a period.
type Detail struct {
	Property Property
	Entity   Entity // None for an amount.
	Amount   Amount
	Period
}

// storedDetail has no padding, so that its encoding is its layout.
type storedDetail struct {
	Property         Property
	Entity           Entity
	Value            float64
	Start, End, Time packedDate
	Unit             [kbsource.MaxUnit]byte
	Ended            bool
}

// packedDate has the year above four bits of month and five of day.
type packedDate int32

func pack(d Date) packedDate { return packedDate(d.Year<<9 | int32(d.Month)<<5 | int32(d.Day)) }

func (p packedDate) date() Date {
	return Date{Year: int32(p >> 9), Month: uint8(p >> 5 & 15), Day: uint8(p & 31)}
}

// appendDetail appends a storedDetail without its property and entity.
func appendDetail(record []byte, d *kbsource.Detail) []byte {
	record = binary.LittleEndian.AppendUint64(record, math.Float64bits(d.Amount.Value))
	for _, day := range [...]Date{d.Start, d.End, d.Time} {
		record = binary.LittleEndian.AppendUint32(record, uint32(pack(day)))
	}
	var rest [kbsource.MaxUnit + 1]byte
	copy(rest[:], d.Amount.Unit)
	if d.Ended {
		rest[kbsource.MaxUnit] = 1
	}
	return append(record, rest[:]...)
}

func writeDetails(ctx context.Context, w *writer, details *spill.Sorter) error {
	var item [unsafe.Sizeof(storedDetail{})]byte
	l := w.list(detailsSection, int(w.header.Entities), uint64(len(item)))
	defer l.finish()
	return eachDistinct(ctx, details, 4+len(item), func(record []byte) error {
		copy(item[:], record[4:])
		slices.Reverse(item[:4]) // The property and the entity were sorted big end first.
		slices.Reverse(item[4:8])
		l.add(int(binary.BigEndian.Uint32(record)), item[:])
		return w.err
	})
}

// Details yields e's amounts, and the periods of its statements, in the order of their properties.
func (k *KB) Details(e Entity) iter.Seq[Detail] {
	return func(yield func(Detail) bool) {
		stored := k.details.row(k.file, int(e))
		for i := range stored {
			s := &stored[i]
			unit := strings.TrimRight(unsafe.String(&s.Unit[0], len(s.Unit)), "\x00")
			if !yield(Detail{s.Property, s.Entity, Amount{Value: s.Value, Unit: unit}, Period{Start: s.Start.date(), End: s.End.date(), Time: s.Time.date(), Ended: s.Ended}}) {
				return
			}
		}
	}
}

// hasEnded reports whether a statement has a period, and none that goes on.
func (k *KB) hasEnded(subject Entity, s Statement) (ended bool) {
	for d := range k.Details(subject) {
		if d.Property == s.Property && d.Entity == s.Entity {
			if !d.Ended {
				return false
			}
			ended = true
		}
	}
	return ended
}

// AmountStanding is [KB.Standing] for an amount at a time, which may be zero. The text may have rounded the KB's
// amount. Another conflicts only if it is in the same unit, and both are of the same time or of none.
func (k *KB) AmountStanding(subject Entity, p Property, a Amount, time Date) Standing {
	standing := Standing{Status: fact.New}
	for d := range k.Details(subject) {
		if d.Property != p || d.Entity != None {
			continue
		}
		standing.Filled = true
		sameTime, undated := d.Time.Covers(time) || time.Covers(d.Time), time == Date{} || d.Time == Date{}
		switch {
		case a.Rounds(d.Amount) && (sameTime || undated):
			return Standing{Status: fact.Known, Filled: true}
		case a.Unit == d.Amount.Unit && sameTime:
			standing.Status = fact.Conflict
		}
	}
	return standing
}
