package link

import (
	"math/bits"
	"strings"
	"unicode"
	"unicode/utf8"

	"github.com/factmill/factmill/internal/lang/date"
	"github.com/factmill/factmill/internal/lang/pagetitle"
	"github.com/factmill/factmill/internal/ml/boost"
	"github.com/factmill/factmill/internal/pipeline/mention"
	"github.com/factmill/factmill/kb"
)

// entity is what a reader remembers of one that it met lately, since the KB has it in five tables.
type entity struct {
	number  kb.Entity // One more, so that zero is no entity.
	out, in int32

	described bool // The rest is filled in.
	common    bool // Its label starts in lower case. The film "Revolver" is no revolver.
	proper    bool // The first and last words of its label have capitals. "The union" is not the United States.
	qualified bool // Its title tells it from namesakes, as "Alien (film)" and "Springfield, Ohio" do.
	qualifier uint64
	years     years
	// fit is the log of how often entities of its classes are named as each type, or 0 if that is not known.
	fit [len(kindCounts{})]float32
}

// years are the first and the last that the KB gives an entity.
type years struct {
	first, last int32
	known       bool
}

// end returns the last year in which a person can have acted. Dates that lie decades apart are taken for a whole life.
func (y *years) end() int32 {
	const longLife, shortLife = 110, 50
	if y.last-y.first >= shortLife {
		return y.last + 1
	}
	return y.first + longLife
}

func (y *years) add(year int32) {
	if !y.known {
		*y = years{year, year, true}
	}
	y.first, y.last = min(y.first, year), max(y.last, year)
}

func (r *Reader) entitySlot(e kb.Entity) *entity {
	if r.entities == nil {
		r.entities = make([]entity, 1<<min(15, bits.Len(uint(r.View.KB.Entities()))))
	}
	return &r.entities[int(e)&(len(r.entities)-1)]
}

// entity returns e's degrees. The result is valid until the next call.
func (r *Reader) entity(e kb.Entity) *entity {
	x := r.entitySlot(e)
	if x.number != e+1 {
		out, in := r.View.Degrees(e)
		*x = entity{number: e + 1, out: int32(out), in: int32(in)}
	}
	return x
}

// described is entity with every field filled in.
func (r *Reader) described(e kb.Entity) *entity {
	x := r.entity(e)
	if x.described {
		return x
	}
	label, title := r.View.KB.Label(e), r.View.KB.Title(e)
	first, _ := utf8.DecodeRuneInString(label)
	last, _ := utf8.DecodeRuneInString(label[strings.LastIndexByte(label, ' ')+1:])
	x.described, x.common, x.proper = true, unicode.IsLower(first), unicode.IsUpper(first) && unicode.IsUpper(last)
	qualifier := pagetitle.Qualifier(title)
	x.qualified, x.qualifier = qualifier != "", kb.NameKey(qualifier[strings.LastIndexByte(qualifier, ' ')+1:])
	opening, _, _ := strings.Cut(qualifier, " ")
	if d, ok := date.ISO(opening); ok {
		x.years.add(d.Year)
	}
	for _, st := range r.View.KB.Dates(e) {
		if !st.Deprecated && !r.View.HidesSlot(e, st.Property) {
			x.years.add(st.Date.Year)
		}
	}
	var fitting [len(x.fit)]uint32
	all := uint32(0)
	for _, class := range r.classes(e) {
		if r.View.Hides(e, r.class, class.Entity) {
			continue
		}
		for kind, n := range r.index.kinds(class.Entity) {
			fitting[kind], all = fitting[kind]+n, all+n
		}
	}
	for kind, n := range fitting {
		x.fit[kind] = boost.LogCount(n) - boost.LogCount(all)
	}
	return x
}

func (x *entity) fits(kind mention.Type) float32 {
	if !kind.IsNamed() {
		return 0
	}
	return x.fit[kind]
}

func (l *Linker) classes(e kb.Entity) []kb.Statement {
	if !l.classed {
		return nil
	}
	classes := kb.WithProperty(l.View.KB.Out(e), l.class)
	return classes[:min(len(classes), 4)]
}

// fetchCandidates reads a little of what each candidate will need. No read waits on
// another, so the processor fetches them side by side, where the work itself would take them one at a time.
func (r *Reader) fetchCandidates() {
	k, sum := r.View.KB, 0
	for _, c := range r.page.candidates {
		sum += int(r.entitySlot(c.Entity).number) + len(k.Out(c.Entity)) + len(k.In(c.Entity))
	}
	for _, c := range r.page.candidates {
		if out := k.Out(c.Entity); len(out) > 0 {
			sum += int(out[0].Entity + out[min(len(out)-1, 8)].Entity)
		}
	}
	r.fetched += sum
}
