// Package kb builds and reads a knowledge base: entities with their names, and statements that link
// an entity to another, to a date or to an amount.
//
// [Open] takes TSV and CSV tables, Wikidata JSON, RDF, OBO and built KBs, in any mix. [Build] saves
// the result as one file. Open maps a large one into memory without reading it, so a KB of any size is
// ready at once and processes share its pages. Entities and properties are dense numbers, given in
// the order of their ids. The slices and strings that a KB returns point into the mapping: do not
// change them, and copy any that must outlive [KB.Close].
package kb

import (
	"cmp"
	"iter"
	"math"
	"slices"
	"sort"
	"strings"
	"sync"
	"unsafe"

	"github.com/factmill/factmill/internal/lang/date"
	"github.com/factmill/factmill/kb/internal/kbsource"
)

// Entity is the number of an entity, from 0 to [KB.Entities].
type Entity uint32

// Property is the number of a property, from 0 to [KB.Properties].
type Property uint32

// None is no entity. It has no names and no statements.
const None Entity = math.MaxUint32

const noProperty Property = math.MaxUint32

// Date is a day, a month or a year, with the fields Year, Month and Day, which are 0 when unknown.
type Date = date.Date

// Statement is a link as seen from one of its ends. Entity is the other end.
type Statement struct {
	Property Property
	Entity   Entity
}

func (s Statement) order() uint64 { return uint64(s.Property)<<32 | uint64(s.Entity) }

// DateStatement is a statement whose value is a date.
type DateStatement struct {
	Property   Property
	Date       Date
	Deprecated bool
}

// vagueStatement is one whose value is a decade, a century or a millennium or, with no years, Wikidata's "no value".
type vagueStatement struct {
	property Property
	years    kbsource.Years
}

// KB is an open knowledge base. It is safe for concurrent use.
type KB struct {
	*file
	ids, text           list[byte] // a row for each entity, then for each property
	marks               []kbsource.Marks
	out, in, deprecated list[Statement]
	dates               list[DateStatement]
	vague               list[vagueStatement]
	details             list[storedDetail]
	names, titles       index
	filter              []uint64
	classes             list[Entity] // two rows for each property: subjects' and objects'
	absent              list[byte]

	schemas         func() []storedSchema
	implying        func() map[Property][]Property
	propertyByLabel func() map[uint64]Property
}

func newKB(f *file) *KB {
	k := &KB{
		file: f, ids: listAt[byte](f, idsSection), text: listAt[byte](f, textSection), marks: arrayAt[kbsource.Marks](f, marksSection),
		out: listAt[Statement](f, outSection), in: listAt[Statement](f, inSection), deprecated: listAt[Statement](f, deprecatedSection),
		dates: listAt[DateStatement](f, datesSection), names: indexAt(f, namesSection), titles: indexAt(f, titlesSection),
		filter: arrayAt[uint64](f, filterSection), vague: listAt[vagueStatement](f, vagueSection),
		classes: listAt[Entity](f, classesSection), absent: listAt[byte](f, absentSection), details: listAt[storedDetail](f, detailsSection),
	}
	k.schemas, k.implying, k.propertyByLabel = sync.OnceValue(k.readSchemas), sync.OnceValue(k.indexInverses), sync.OnceValue(k.indexPropertyLabels)
	return k
}

// Entities returns the number of entities.
func (k *KB) Entities() int { return int(k.header.Entities) }

// Properties returns the number of properties.
func (k *KB) Properties() int { return int(k.header.Properties) }

// Language returns the code of the language that was chosen for the labels.
func (k *KB) Language() string {
	return cmp.Or(strings.TrimRight(string(k.header.Language[:]), "\x00"), defaultLanguage)
}

const defaultLanguage = "en"

func (k *KB) stringAt(l *list[byte], row int) string {
	text := l.row(k.file, row)
	return unsafe.String(unsafe.SliceData(text), len(text))
}

// find searches n sorted rows of l, from first on.
func (k *KB) find(l *list[byte], first, n int, text string) (int, bool) {
	return sort.Find(n, func(i int) int { return strings.Compare(text, k.stringAt(l, first+i)) })
}

// Lookup returns the entity with an id, or None and false. The id may be spelled as a table spelled it:
// as one of Wikidata's IRIs, or with its accents as separate marks. That of a merged item gives the item it went into.
func (k *KB) Lookup(id string) (Entity, bool) {
	e, ok := k.find(&k.ids, 0, k.Entities(), id)
	if !ok {
		stored := kbsource.StoredForm(id)
		stored = cmp.Or(k.redirect(stored), stored)
		if stored != id {
			e, ok = k.find(&k.ids, 0, k.Entities(), stored)
		}
	}
	if !ok {
		return None, false
	}
	return Entity(e), true
}

// ID returns the id that the sources give e.
func (k *KB) ID(e Entity) string { return k.stringAt(&k.ids, int(e)) }

// storedNames are the names that the sources state for one row.
type storedNames struct{ label, title, aliases string }

const nameSeparator = "\t"

func (k *KB) namesAt(row int) (n storedNames) {
	n.label, n.title, _ = strings.Cut(k.stringAt(&k.text, row), nameSeparator)
	n.title, n.aliases, _ = strings.Cut(n.title, nameSeparator)
	return n
}

func (k *KB) marksOf(e Entity) kbsource.Marks { return itemAt(k.file, k.marks, int(e)) }

// Label returns e's name, or "" if it has none. An entity that no source names is called by its id,
// if that is a name and not a code, or if the KB names nothing at all.
func (k *KB) Label(e Entity) string {
	if label := k.namesAt(int(e)).label; label != "" || k.marksOf(e)&kbsource.OwnName == 0 {
		return label
	}
	id := k.ID(e)
	if name, isIRI := nameInIRI(id); isIRI {
		return withoutQualifier(name)
	}
	if k.header.Labelled > 0 && isCode(id) {
		return ""
	}
	return id
}

// Title returns the title of the page about e, or "".
func (k *KB) Title(e Entity) string {
	if title := k.namesAt(int(e)).title; title != "" || k.marksOf(e)&kbsource.OwnName == 0 {
		return title
	}
	return titleInIRI(k.ID(e))
}

// Aliases yields e's other names, sorted.
func (k *KB) Aliases(e Entity) iter.Seq[string] {
	return func(yield func(string) bool) {
		for alias := range strings.SplitSeq(k.namesAt(int(e)).aliases, nameSeparator) {
			if alias != "" && !yield(alias) {
				return
			}
		}
	}
}

// Loaded reports whether the sources could have held e's statements. They could not for a Wikidata
// item that they only refer to, or give the labels of: a fact that the KB lacks about it may well be known.
func (k *KB) Loaded(e Entity) bool {
	return k.marksOf(e)&(kbsource.Partial|kbsource.Held) != kbsource.Partial
}

// PropertyID returns the id that the sources give p.
func (k *KB) PropertyID(p Property) string { return k.stringAt(&k.ids, k.Entities()+int(p)) }

// PropertyLabel returns p's name, or else its id.
func (k *KB) PropertyLabel(p Property) string {
	if label := k.namesAt(k.Entities() + int(p)).label; label != "" {
		return label
	}
	if name, isIRI := nameInIRI(k.PropertyID(p)); isIRI {
		return strings.ToLower(name)
	}
	return k.PropertyID(p)
}

// LookupProperty returns the property with an id or else, ignoring case and punctuation, a label.
// Of several with one label it returns the most used.
func (k *KB) LookupProperty(idOrLabel string) (Property, bool) {
	if p, ok := k.find(&k.ids, k.Entities(), k.Properties(), idOrLabel); ok {
		return Property(p), true
	}
	if p, ok := k.propertyByLabel()[NameKey(idOrLabel)]; ok {
		return p, true
	}
	return noProperty, false
}

func (k *KB) indexPropertyLabels() map[uint64]Property {
	byLabel := make(map[uint64]Property, k.Properties())
	for p := range Property(k.Properties()) {
		key := NameKey(k.PropertyLabel(p))
		if rival, taken := byLabel[key]; key != 0 && (!taken || k.Schema(p).Count > k.Schema(rival).Count) {
			byLabel[key] = p
		}
	}
	return byLabel
}

// Out returns the statements with e as subject and an entity as object, sorted by property and then
// object. It leaves out deprecated ones.
func (k *KB) Out(e Entity) []Statement { return k.out.row(k.file, int(e)) }

// In is Out for the statements with e as object.
func (k *KB) In(e Entity) []Statement { return k.in.row(k.file, int(e)) }

// Dates returns e's statements with a date as object, sorted by property and then date.
func (k *KB) Dates(e Entity) []DateStatement { return k.dates.row(k.file, int(e)) }

// Has reports whether the KB holds the statement and does not deprecate it.
func (k *KB) Has(subject Entity, p Property, object Entity) bool {
	return holds(k.Out(subject), Statement{p, object})
}

// Deprecated reports whether the KB holds the statement only as one known to be wrong.
func (k *KB) Deprecated(subject Entity, p Property, object Entity) bool {
	return holds(k.deprecated.row(k.file, int(subject)), Statement{p, object}) && !k.Has(subject, p, object)
}

func holds(statements []Statement, s Statement) bool {
	_, found := slices.BinarySearchFunc(statements, s.order(), func(s Statement, order uint64) int { return cmp.Compare(s.order(), order) })
	return found
}

// WithProperty returns the part of sorted statements that has the property p.
func WithProperty(statements []Statement, p Property) []Statement {
	statements = statements[sort.Search(len(statements), func(i int) bool { return statements[i].Property >= p }):]
	return statements[:sort.Search(len(statements), func(i int) bool { return statements[i].Property > p })]
}

// ByProperty yields sorted statements a property at a time, without reading through the long runs of a hub.
func ByProperty(statements []Statement) iter.Seq[[]Statement] {
	const shortRun = 8
	return func(yield func([]Statement) bool) {
		for rest := statements; len(rest) > 0; {
			n := 1
			for n < min(len(rest), shortRun) && rest[n].Property == rest[0].Property {
				n++
			}
			if n == shortRun {
				n = max(n, len(WithProperty(rest, rest[0].Property)))
			}
			if !yield(rest[:n]) {
				return
			}
			rest = rest[n:]
		}
	}
}
