package kb

import (
	"encoding/binary"
	"fmt"
	"strings"
	"sync/atomic"

	"github.com/factmill/factmill/internal/stream/spill"
	"github.com/factmill/factmill/kb/internal/kbsource"
)

// A build has to give every id its rank among all ids before it can sort statements by number. One
// table of all ids would grow with the KB, so it goes in four steps, each in bounded memory:
//
//  1. collect: records go to a tape, with ids replaced by numbers from a dictionary. A full
//     dictionary ends the segment: its ids go to a sort, and the next segment starts afresh.
//  2. number: the sorted ids get their final numbers, which a second sort returns to each segment.
//  3. replay: the tapes are read back, renumbered, and sorted into the file's lists.
//  4. derive: the file so far is mapped as a KB, to compute the name index and the schema.

const (
	// linked marks an id that a statement or a constraint uses as an entity.
	linked kbsource.Marks = 1 << 7

	maxProperties = 1 << 20
	// maxPropertyTable is the most rows that a table naming only properties is expected to have.
	maxPropertyTable = 20_000
)

// Limits on memory, which tests lower.
var (
	segmentMemory = 256 << 20
	minSortMemory = 12 << 20
	maxSortMemory = 128 << 20
)

type segment struct {
	tape *spill.Tape
	ids  uint32
}

// property is what a build knows about a property.
type property struct {
	id                        string
	met                       uint32 // its place in builder.properties before they are sorted
	number                    Property
	traits                    kbsource.Traits
	inverse                   *property
	statements, datesInSource int
	doubtful                  map[string]int // the counts of objects that may be ids or dates
	named                     int            // objects that are neither, and are text, not IRIs
	firstNamed                string
	takesDates                bool
	classes                   [2][]Entity
}

type builder struct {
	opts       Options
	source     kbsource.Options
	sourceSize int64
	bytesRead  atomic.Int64
	sortMemory int
	sorters    []*spill.Sorter
	record     []byte

	dictionary dictionary
	segments   []segment
	collected  uint64        // ids in the finished segments
	ids        *spill.Sorter // id, 0, marks, number among all segments' ids
	records    int64

	propertyByID    map[string]*property // under each of its spellings
	propertyByWords map[string]*property
	properties      []*property
	nameTables      [][]string // the ids of each small source that holds only names
	absent          map[string]bool
	redirects       map[string]string
}

func newBuilder(opts Options, source kbsource.Options, sourceSize int64) *builder {
	b := &builder{
		opts: opts, source: source, sourceSize: sourceSize, dictionary: newDictionary(),
		sortMemory:   int(min(max(sourceSize/8, int64(minSortMemory)), int64(maxSortMemory))),
		segments:     []segment{{tape: spill.NewTape(opts.TempDir)}},
		propertyByID: map[string]*property{}, propertyByWords: map[string]*property{}, absent: map[string]bool{}, redirects: map[string]string{},
	}
	b.ids = b.newSorter()
	return b
}

func (b *builder) newSorter() *spill.Sorter {
	s := spill.New(b.opts.TempDir, b.sortMemory)
	s.Threads = b.source.Threads
	b.sorters = append(b.sorters, s)
	return s
}

// close frees the temporary files. Their content is no longer needed, so neither are their errors.
func (b *builder) close() {
	for _, s := range b.sorters {
		_ = s.Close()
	}
	for _, s := range b.segments {
		_ = s.tape.Close()
	}
}

func (b *builder) progress(stage, unit string, done, total int64) {
	if b.opts.Progress != nil {
		b.opts.Progress(stage, unit, done, total)
	}
}

// addSource collects the records of one file.
func (b *builder) addSource(read func(kbsource.Emit) error) error {
	var named []string
	onlyNames := true
	err := read(func(records []kbsource.Record) error {
		for i := range records {
			if i%warmBatch == 0 {
				b.dictionary.warm(records[i:min(i+warmBatch, len(records))])
			}
			r := &records[i]
			onlyNames = onlyNames && r.Kind.OnlyNames() && len(named) <= maxPropertyTable
			if onlyNames && (len(named) == 0 || named[len(named)-1] != r.Subject) {
				named = append(named, strings.Clone(r.Subject))
			}
			if err := b.add(r); err != nil {
				return err
			}
		}
		if len(b.properties) > maxProperties {
			return fmt.Errorf("there are more than %d properties, which is the limit; are the columns in the right order?", maxProperties)
		}
		if b.dictionary.size() > segmentMemory && len(b.dictionary.entries) > segmentMemory/4 {
			err := b.endSegment()
			b.segments = append(b.segments, segment{tape: spill.NewTape(b.opts.TempDir)})
			return err
		}
		return nil
	})
	if onlyNames {
		b.nameTables = append(b.nameTables, named)
	}
	return err
}

// property takes "Born in" and "BORN_IN" for one. Of its spellings the last in order stays, whatever the order of the sources.
func (b *builder) property(id string) *property {
	if p, ok := b.propertyByID[id]; ok {
		return p
	}
	id = strings.Clone(id)
	words := id
	if !isCode(id) && !strings.ContainsAny(id, ":/") { // in an IRI or a code, case counts
		words = strings.ToLower(strings.ReplaceAll(id, "_", " "))
	}
	p := b.propertyByWords[words]
	if p == nil {
		p = &property{met: uint32(len(b.properties))}
		b.propertyByWords[words], b.properties = p, append(b.properties, p)
	} else {
		b.opts.Warn(fmt.Errorf("the properties %q and %q are read as one", p.id, id))
	}
	p.id, b.propertyByID[id] = max(p.id, id), p
	return p
}

// A record on a tape is its kind, whether it is deprecated, its entity and its property, then what
// the kind needs: an entity, a date or text.
const tapeHead = 10

func (b *builder) start(r *kbsource.Record, entity, property uint32) []byte {
	record := append(b.record[:0], byte(r.Kind), 0)
	if r.Deprecated {
		record[1] = 1
	}
	return binary.BigEndian.AppendUint32(binary.BigEndian.AppendUint32(record, entity), property)
}

func (b *builder) add(r *kbsource.Record) error {
	switch r.Kind {
	case kbsource.Fact, kbsource.DatedFact, kbsource.DoubtfulFact, kbsource.VagueFact:
		b.record = b.encodeStatement(r)
	case kbsource.DetailedFact:
		b.record = b.encodeDetail(r)
	case kbsource.Label, kbsource.FallbackLabel, kbsource.Title, kbsource.Alias:
		b.record = append(b.start(r, b.dictionary.add(r.Subject, r.Marks), 0), r.Object...)
	case kbsource.SubjectClass, kbsource.ObjectClass:
		b.record = b.start(r, b.dictionary.add(r.Object, r.ObjectMarks()|linked), b.property(r.Property).met)
	default:
		b.note(r)
		return nil
	}
	b.records++
	return b.segments[len(b.segments)-1].tape.Add(b.record)
}

func (b *builder) encodeStatement(r *kbsource.Record) []byte {
	p := b.property(r.Property)
	record := b.start(r, b.dictionary.add(r.Subject, r.Marks|linked), p.met)
	if r.Kind == kbsource.VagueFact {
		return binary.BigEndian.AppendUint32(binary.BigEndian.AppendUint32(record, uint32(r.Years.First)), uint32(r.Years.Last))
	}
	p.statements++
	switch r.Kind {
	case kbsource.DatedFact:
		p.datesInSource++
		return appendDateKey(record, r.Date)
	case kbsource.DoubtfulFact:
		if p.doubtful == nil {
			p.doubtful = map[string]int{}
		}
		p.doubtful[strings.Clone(r.Object)]++
		return append(record, r.Object...)
	}
	if r.Marks&kbsource.OwnName != 0 && !isIRI(r.Object) {
		p.named++
		if p.named == 1 {
			p.firstNamed = strings.Clone(r.Object)
		}
	}
	return binary.BigEndian.AppendUint32(record, b.dictionary.add(r.Object, r.ObjectMarks()|linked))
}

func (b *builder) encodeDetail(r *kbsource.Record) []byte {
	p, object := b.property(r.Property), uint32(None)
	record := b.start(r, b.dictionary.add(r.Subject, r.Marks|linked), p.met)
	if r.Object == "" {
		p.traits |= kbsource.TakesAmounts
	} else {
		object = b.dictionary.add(r.Object, r.ObjectMarks()|linked)
	}
	return appendDetail(binary.BigEndian.AppendUint32(record, object), r.Detail)
}

// note keeps a record that needs no place on the tape.
func (b *builder) note(r *kbsource.Record) {
	switch r.Kind {
	case kbsource.Mention:
		b.dictionary.add(r.Subject, r.Marks)
	case kbsource.Declaration:
		b.property(r.Property).traits |= r.Traits
	case kbsource.Inverse:
		p, q := b.property(r.Property), b.property(r.Object)
		if p.inverse != nil && p.inverse != q {
			p.traits |= kbsource.SeveralInverses
		}
		if p.inverse == nil || q.id < p.inverse.id { // whatever the order of the sources
			p.inverse = q
		}
	case kbsource.Redirect:
		b.absent[strings.Clone(r.Subject)] = true
		b.redirects[strings.Clone(r.Subject)] = strings.Clone(r.Object)
	case kbsource.Absent:
		b.absent[strings.Clone(r.Object)] = true
	}
}

func (b *builder) addID(id []byte, marks kbsource.Marks, number uint64) error {
	b.record = binary.BigEndian.AppendUint64(append(append(b.record[:0], id...), 0, byte(marks)), number)
	return b.ids.Add(b.record)
}

func (b *builder) endSegment() error {
	b.segments[len(b.segments)-1].ids = b.dictionary.count
	for id, marks := range b.dictionary.all() {
		if err := b.addID(id, marks, b.collected); err != nil {
			return err
		}
		b.collected++
	}
	b.dictionary.reset()
	return nil
}

// appendDateKey appends six bytes that sort as dates do.
func appendDateKey(record []byte, d Date) []byte {
	return append(binary.BigEndian.AppendUint32(record, uint32(d.Year)^1<<31), d.Month, d.Day)
}
