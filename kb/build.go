package kb

import (
	"bytes"
	"cmp"
	"context"
	"encoding/binary"
	"errors"
	"maps"
	"slices"
	"unsafe"

	"github.com/factmill/factmill/internal/stream/spill"
	"github.com/factmill/factmill/kb/internal/kbsource"
)

// finish turns what was collected into a KB in a temporary file.
func (b *builder) finish(ctx context.Context) (*KB, error) {
	if err := b.endSegment(); err != nil {
		return nil, err
	}
	b.dictionary = dictionary{}
	file, err := spill.Temp(b.opts.TempDir)
	if err != nil {
		return nil, err
	}
	w := &writer{file: file, end: headerSize}
	var k *KB
	if err = b.write(ctx, w); err == nil {
		k, err = w.seal()
	}
	if err != nil {
		return nil, errors.Join(err, file.Close())
	}
	return k, nil
}

func (b *builder) write(ctx context.Context, w *writer) error {
	n, err := b.number(ctx, w)
	if err != nil {
		return err
	}
	r, err := b.replay(ctx, n)
	if err != nil {
		return err
	}
	in := b.newSorter()
	steps := []func() error{
		func() error { return writeText(ctx, w, r.names) },
		func() error { return writeDates(ctx, w, r.dates) },
		func() error { return writeVague(ctx, w, r.vague) },
		func() error { return writeDetails(ctx, w, r.details) },
		func() error { return writeStatements(ctx, w, deprecatedSection, r.deprecated, nil) },
		func() error { return writeStatements(ctx, w, outSection, r.out, in) },
		func() error { return writeStatements(ctx, w, inSection, in, nil) },
		func() error { return b.derive(ctx, w) },
	}
	for i, step := range steps {
		b.progress("writing the KB", "parts", int64(i), int64(len(steps)))
		if err := step(); err != nil {
			return err
		}
	}
	absent := w.list(absentSection, len(b.absent), 1)
	for i, name := range slices.Sorted(maps.Keys(b.absent)) {
		absent.add(i, []byte(name))
	}
	absent.finish()
	return nil
}

// derive is the last step of a build.
func (b *builder) derive(ctx context.Context, w *writer) error {
	k, err := w.view()
	if err != nil {
		return err
	}
	if err = b.writeIndexes(ctx, w, k); err == nil {
		err = b.writeSchemas(ctx, w, k)
	}
	return cmp.Or(err, k.Close())
}

// eachDistinct visits the records of s that differ from the one before in their first n bytes, and closes s.
func eachDistinct(ctx context.Context, s *spill.Sorter, n int, visit func(record []byte) error) error {
	var previous []byte
	for record, err := range s.Sorted(ctx) {
		if err == nil && !bytes.Equal(record[:n], previous) {
			previous, err = append(previous[:0], record[:n]...), visit(record)
		}
		if err != nil {
			return err
		}
	}
	return s.Close()
}

// writeStatements writes a list of statements, and adds each to reversed, if given, from its other end.
func writeStatements(ctx context.Context, w *writer, s section, statements, reversed *spill.Sorter) error {
	l := w.list(s, int(w.header.Entities), uint64(unsafe.Sizeof(Statement{})))
	defer l.finish()
	var item [12]byte
	return eachDistinct(ctx, statements, len(item), func(record []byte) error {
		from, p, to := binary.BigEndian.Uint32(record), binary.BigEndian.Uint32(record[4:]), binary.BigEndian.Uint32(record[8:])
		binary.LittleEndian.PutUint64(item[:], uint64(to)<<32|uint64(p))
		l.add(int(from), item[:8])
		if reversed == nil {
			return w.err
		}
		binary.BigEndian.PutUint64(item[:], uint64(to)<<32|uint64(p))
		binary.BigEndian.PutUint32(item[8:], from)
		return reversed.Add(item[:])
	})
}

// writeDates keeps a date that is stated both ways as not deprecated, since that sorts first.
func writeDates(ctx context.Context, w *writer, dates *spill.Sorter) error {
	var item [unsafe.Sizeof(DateStatement{})]byte
	l := w.list(datesSection, int(w.header.Entities), uint64(len(item)))
	defer l.finish()
	return eachDistinct(ctx, dates, 14, func(record []byte) error {
		binary.LittleEndian.PutUint32(item[:], binary.BigEndian.Uint32(record[4:]))
		binary.LittleEndian.PutUint32(item[4:], binary.BigEndian.Uint32(record[8:])^1<<31)
		item[8], item[9], item[12] = record[12], record[13], record[14]
		l.add(int(binary.BigEndian.Uint32(record)), item[:])
		return w.err
	})
}

func writeVague(ctx context.Context, w *writer, statements *spill.Sorter) error {
	var item [unsafe.Sizeof(vagueStatement{})]byte
	l := w.list(vagueSection, int(w.header.Entities), uint64(len(item)))
	defer l.finish()
	return eachDistinct(ctx, statements, 4+len(item), func(record []byte) error {
		for at := 0; at < len(item); at += 4 {
			binary.LittleEndian.PutUint32(item[at:], binary.BigEndian.Uint32(record[4+at:]))
		}
		l.add(int(binary.BigEndian.Uint32(record)), item[:])
		return w.err
	})
}

func writeText(ctx context.Context, w *writer, sorted *spill.Sorter) error {
	l := w.list(textSection, int(w.header.Entities+w.header.Properties), 1)
	defer l.finish()
	var names nameSet
	row := -1
	endRow := func() {
		if row >= 0 && row < int(w.header.Entities) && len(names.label) > 0 {
			w.header.Labelled++
		}
		if row >= 0 {
			l.add(row, names.take())
		}
	}
	for record, err := range sorted.Sorted(ctx) {
		if err != nil {
			return err
		}
		next := int(binary.BigEndian.Uint32(record))
		if next != row {
			endRow()
			row = next
		}
		kind, name := kbsource.Kind(record[4]), record[5:]
		if kind != kbsource.Alias {
			name = name[8:]
		}
		names.add(kind, name)
	}
	endRow()
	return sorted.Close()
}

// nameSet merges the names of one row, which come in order of precedence. The first label and the
// first title win, and their rivals become aliases.
type nameSet struct {
	label, title, text []byte
	labelKind          kbsource.Kind
	aliases            []string
}

func (n *nameSet) add(kind kbsource.Kind, name []byte) {
	isLabel := kind == kbsource.Label || kind == kbsource.FallbackLabel
	switch {
	case isLabel && len(n.label) == 0:
		n.label, n.labelKind = append(n.label, name...), kind
	case kind == kbsource.Title && len(n.title) == 0:
		n.title = append(n.title, name...)
	case isLabel && kind != n.labelKind, kind == kbsource.Title && bytes.Equal(name, n.title):
	case !bytes.Equal(name, n.label):
		n.aliases = append(n.aliases, string(name))
	}
}

// take returns the row's text and empties the set.
func (n *nameSet) take() []byte {
	n.text = append(append(append(n.text[:0], n.label...), nameSeparator...), n.title...)
	slices.Sort(n.aliases)
	for _, alias := range slices.Compact(n.aliases) {
		n.text = append(append(n.text, nameSeparator...), alias...)
	}
	n.label, n.title, n.aliases = n.label[:0], n.title[:0], n.aliases[:0]
	return bytes.TrimRight(n.text, nameSeparator)
}
