package kb

import (
	"cmp"
	"context"
	"encoding/binary"
	"errors"
	"math"
	"slices"

	"github.com/factmill/factmill/internal/stream/spill"
)

const (
	keysPerSlot = 2
	// A filter word for every 32 bytes of names holds about four keys, and errs on 1 or 2 in 100.
	nameBytesPerWord = 32
	maxFilterWords   = 64 << 20
)

// indexer gathers the keys of every entity's names.
type indexer struct {
	k             *KB
	names, titles *spill.Sorter // key, fewness of links, entity, kind
	filter        []uint64
	keyed         []keyedName
}

type keyedName struct {
	key  uint64
	kind NameKind
}

func (b *builder) writeIndexes(ctx context.Context, w *writer, k *KB) error {
	// Ids count where they stand in for missing labels.
	nameBytes := len(k.text.items) + int(float64(len(k.ids.items))*float64(k.header.Entities-k.header.Labelled)/float64(k.header.Entities+1))
	x := indexer{k: k, names: b.newSorter(), titles: b.newSorter(), filter: make([]uint64, min(nameBytes/nameBytesPerWord+8, maxFilterWords))}
	for e := range Entity(k.Entities()) {
		if e%reportEvery == 0 && ctx.Err() != nil {
			return ctx.Err()
		}
		if err := x.addEntity(e); err != nil {
			return err
		}
	}
	filter := w.reserve(filterSection, 8*len(x.filter))
	for _, word := range x.filter {
		filter.put64(word)
	}
	filter.flush()
	if err := writeIndex(ctx, w, namesSection, x.names); err != nil {
		return err
	}
	return writeIndex(ctx, w, titlesSection, x.titles)
}

func (x *indexer) set(key uint64, use uint) {
	x.filter[slot(key, len(x.filter))] |= filterBits(key, use)
}

func (x *indexer) addName(name string, kind NameKind) {
	if key := splitKey(name, func(prefix uint64) { x.set(prefix, namePrefix) }); key != 0 {
		x.set(key, wholeName)
		x.keyed = append(x.keyed, keyedName{key, kind})
	}
}

func (x *indexer) addEntity(e Entity) error {
	label, title := x.k.Label(e), x.k.Title(e)
	x.keyed = x.keyed[:0]
	x.addName(label, Label)
	if withoutQualifier(title) != label {
		x.addName(withoutQualifier(title), Title)
	}
	for alias := range x.k.Aliases(e) {
		x.addName(alias, Alias)
	}
	slices.SortFunc(x.keyed, func(a, b keyedName) int { return cmp.Or(cmp.Compare(a.key, b.key), cmp.Compare(a.kind, b.kind)) })

	var record [17]byte
	binary.BigEndian.PutUint32(record[8:], ^uint32(min(len(x.k.Out(e))+len(x.k.In(e)), math.MaxUint32)))
	binary.BigEndian.PutUint32(record[12:], uint32(e))
	for _, name := range slices.CompactFunc(x.keyed, func(a, b keyedName) bool { return a.key == b.key }) {
		binary.BigEndian.PutUint64(record[:], name.key)
		record[16] = byte(name.kind)
		if err := x.names.Add(record[:]); err != nil {
			return err
		}
	}
	if title == "" {
		return nil
	}
	binary.BigEndian.PutUint64(record[:], titleKey(title))
	record[16] = byte(Title)
	return x.titles.Add(record[:])
}

func writeIndex(ctx context.Context, w *writer, s section, sorted *spill.Sorter) error {
	count := sorted.Len()
	if count > math.MaxUint32 {
		return errors.New("there are more than 4,294,967,295 names, which is the limit")
	}
	slotCount := count/keysPerSlot + 1
	slots, keys, namings := w.reserve(s, 4*(slotCount+1)), w.reserve(s+1, 8*count), w.reserve(s+2, 8*count)
	started, written := 0, uint32(0)
	startSlots := func(through int) {
		for ; started <= through; started++ {
			slots.put32(written)
		}
	}
	for record, err := range sorted.Sorted(ctx) {
		if err != nil {
			return err
		}
		key := binary.BigEndian.Uint64(record)
		startSlots(slot(key, slotCount))
		keys.put64(key)
		namings.put64(uint64(record[16])<<32 | uint64(binary.BigEndian.Uint32(record[12:])))
		written++
	}
	startSlots(slotCount)
	slots.flush()
	keys.flush()
	namings.flush()
	return sorted.Close()
}
