package kb

import (
	"context"
	"strings"

	"github.com/factmill/factmill/kb/internal/kbsource"
)

const joinBatch = 4096

// join adds what the sources of a built KB stated. What was inferred is inferred again.
func (b *builder) join(ctx context.Context, k *KB) error {
	if err := k.Verify(); err != nil {
		return err
	}
	return b.addSource(func(emit kbsource.Emit) error {
		var records []kbsource.Record
		for e := range Entity(k.Entities()) {
			records = k.appendEntity(records, e)
			if len(records) < joinBatch {
				continue
			}
			b.progress("joining "+k.name, "entities", int64(e), int64(k.Entities()))
			if err := ctx.Err(); err != nil {
				return err
			}
			if err := emit(records); err != nil {
				return err
			}
			records = records[:0]
		}
		for p := range Property(k.Properties()) {
			records = k.appendProperty(records, p)
		}
		for row := range k.absent.rows() {
			record := kbsource.Record{Kind: kbsource.Absent, Object: k.stringAt(&k.absent, row)}
			if from, to, ok := strings.Cut(record.Object, nameSeparator); ok {
				record = kbsource.Record{Kind: kbsource.Redirect, Subject: from, Object: to}
			}
			records = append(records, record)
		}
		return emit(records)
	})
}

func (k *KB) appendNames(records []kbsource.Record, id string, row int) []kbsource.Record {
	add := func(kind kbsource.Kind, name string) {
		if name != "" {
			records = append(records, kbsource.Record{Kind: kind, Subject: id, Object: name})
		}
	}
	names := k.namesAt(row)
	add(kbsource.Label, names.label)
	add(kbsource.Title, names.title)
	for alias := range strings.SplitSeq(names.aliases, nameSeparator) {
		add(kbsource.Alias, alias)
	}
	return records
}

func (k *KB) appendEntity(records []kbsource.Record, e Entity) []kbsource.Record {
	id := k.ID(e)
	records = k.appendNames(append(records, kbsource.Record{Kind: kbsource.Mention, Subject: id, Marks: k.marksOf(e)}), id, int(e))
	for i, statements := range [...][]Statement{k.Out(e), k.deprecated.row(k.file, int(e))} {
		for _, s := range statements {
			records = append(records, kbsource.Record{
				Kind: kbsource.Fact, Subject: id, Property: k.PropertyID(s.Property), Object: k.ID(s.Entity), Deprecated: i == 1,
			})
		}
	}
	for _, s := range k.vague.row(k.file, int(e)) {
		records = append(records, kbsource.Record{Kind: kbsource.VagueFact, Subject: id, Property: k.PropertyID(s.property), Years: s.years})
	}
	for d := range k.Details(e) {
		records = append(records, kbsource.Record{
			Kind: kbsource.DetailedFact, Subject: id, Property: k.PropertyID(d.Property), Object: k.ID(d.Entity), Detail: &kbsource.Detail{Period: d.Period, Amount: d.Amount},
		})
	}
	for _, s := range k.Dates(e) {
		records = append(records, kbsource.Record{
			Kind: kbsource.DatedFact, Subject: id, Property: k.PropertyID(s.Property), Date: s.Date, Deprecated: s.Deprecated,
		})
	}
	return records
}

func (k *KB) appendProperty(records []kbsource.Record, p Property) []kbsource.Record {
	id, stored, schema := k.PropertyID(p), k.storedSchema(p), k.Schema(p)
	records = append(k.appendNames(records, id, k.Entities()+int(p)), kbsource.Record{Kind: kbsource.Declaration, Property: id, Traits: stored.stated})
	if stored.findings&statedInverse != 0 {
		records = append(records, kbsource.Record{Kind: kbsource.Inverse, Property: id, Object: k.PropertyID(stored.inverse)})
	}
	for side, classes := range [...][]Entity{schema.SubjectClasses, schema.ObjectClasses} {
		for _, class := range classes {
			records = append(records, kbsource.Record{Kind: classKinds[side], Property: id, Object: k.ID(class)})
		}
	}
	return records
}
