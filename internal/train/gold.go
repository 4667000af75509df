package train

import (
	"slices"
	"sort"

	"github.com/factmill/factmill/internal/pipeline/link"
	"github.com/factmill/factmill/internal/pipeline/mention"
	"github.com/factmill/factmill/internal/pipeline/pair"
	"github.com/factmill/factmill/internal/train/sample"
	"github.com/factmill/factmill/nlp"
)

// How little it says that people gave a pair no label.
const (
	uncheckedDoubt = 0.995 // For a property that they were not looking for.
	weakDoubt      = 0.75  // Where they are known to have missed many.
	silentDoubt    = 1     // In a page of which a sparse KB has no fact at all.
	partialDoubt   = 0.6   // For a pair to which they gave some other label.
)

// Labelled is a text with people's labels.
type Labelled struct {
	sample.Member
	Facts    []Label
	Entities []Entity
	Checked  []string // The properties of which every fact in the text is labelled.
	Weak     bool     // Many facts are missing even for those.

	review          bool // It is one reviewed sentence.
	checked         []int32
	titles, amounts bool // Its labellers were looking for these.
	sparse          bool // The labels are a KB's, which lacks many facts.
	reading              // For a model of terms.
}

// Label is a verdict on one fact. Any one span of a side stands for it.
type Label struct {
	Property        string
	Subject, Object []nlp.Span
	False           bool

	label int32
}

func (g *Labelled) number(label func(name string) int32) {
	g.checked = nil
	for _, name := range g.Checked {
		g.checked = append(g.checked, label(name))
	}
	slices.Sort(g.checked)
	for i := range g.Facts {
		g.Facts[i].label = label(g.Facts[i].Property)
	}
}

// spansSentences reports whether over one in so many labelled facts have sides that share no sentence.
func spansSentences(gold []*Labelled, oneIn int) bool {
	all, apart := 0, 0
	for _, g := range gold {
		parse, err := g.Parsed()
		if err != nil || len(g.Checked) == 0 {
			continue
		}
		sentence := func(s nlp.Span) int {
			return sort.Search(len(parse.Sentences), func(i int) bool { return parse.Sentences[i].End > s.Start })
		}
		for _, f := range g.Facts {
			all++
			if !slices.ContainsFunc(f.Subject, func(s nlp.Span) bool {
				return slices.ContainsFunc(f.Object, func(o nlp.Span) bool { return sentence(s) == sentence(o) })
			}) {
				apart++
			}
		}
	}
	return oneIn*apart > all
}

// verdicts holds the labels that people gave to each pair of referents, true and false.
type verdicts map[[2]int32]verdict

type verdict struct{ right, wrong []int32 }

func (g *Labelled) verdicts(p *link.Page) verdicts {
	all := verdicts{}
	for _, f := range g.Facts {
		objects := referentsAt(p.Discourse, f.Object)
		for _, s := range referentsAt(p.Discourse, f.Subject) {
			for _, o := range objects {
				v := all[[2]int32{s, o}]
				list := &v.right
				if f.False {
					list = &v.wrong
				}
				if at, found := slices.BinarySearch(*list, f.label); !found {
					*list = slices.Insert(*list, at, f.label)
				}
				all[[2]int32{s, o}] = v
			}
		}
	}
	return all
}

func referentsAt(p *mention.Discourse, spans []nlp.Span) []int32 {
	var referents []int32
	for i := range p.Mentions {
		m := &p.Mentions[i]
		if m.Form != mention.Nested && !slices.Contains(referents, m.Referent) && touches(spans, p.Bytes(m)) {
			referents = append(referents, m.Referent)
		}
	}
	return referents
}

func touches(spans []nlp.Span, at nlp.Span) bool {
	return slices.ContainsFunc(spans, func(s nlp.Span) bool { return s.Start < at.End && at.Start < s.End })
}

// labelGold makes examples of a labelled text, in each mode that the model has.
func (d *describer) labelGold(g *Labelled, parse *nlp.Doc, b *batch) {
	if d.fold.Has(g.Hash) && g.judges() {
		return
	}
	p := g.read(d.reader, parse, g.taught)
	b.words += len(p.Words)
	verdicts := g.verdicts(p)
	pairs := d.writer.Pairs(p, nil)
	for i := range pairs {
		x := &pairs[i]
		v, labelled := verdicts[[2]int32{x.Subject, x.Object}]
		if (!labelled || g.sparse) && !g.covers(p, x) || !labelled && d.suspects[g.keyOf(x)] {
			continue
		}
		e := d.example(x)
		e.Labels, e.Known, e.Doubt = v.right, g.checked, uncheckedDoubt
		switch {
		case g.sparse && len(g.Facts) == 0:
			e.Known, e.Doubt = nil, silentDoubt
		case g.Weak:
			e.Known, e.Doubt = nil, weakDoubt
		case len(g.checked) == 0 && len(v.wrong) > 0:
			e.Known = v.wrong
		case len(g.checked) == 0:
			e.Doubt = partialDoubt
		}
		b.pairs++
		b.positives += min(1, len(v.right))
		d.kept.add(b, e)
		if d.spells && g.sparse {
			b.spelled = append(b.spelled, d.spell(d.writer, p, x, p.Best(x.Subject), p.Best(x.Object), v.right))
		}
		if d.Profile.Portable {
			continue
		}
		d.kept.add(b, d.writer.SentenceOnly(e))
		if c := p.Best(x.Object); c != nil {
			e.Object = d.writer.WithEntity(e.Object, x, p.Best(x.Subject), c)
			d.kept.add(b, e)
		}
	}
}

// keyOf identifies a pair of the text, whatever its property.
func (g *Labelled) keyOf(x *pair.Pair) factKey {
	return factKey{subject: g.Hash, object: uint64(x.Subject)<<32 | uint64(x.Object)}
}

// judges reports whether the text's labels are complete enough to say that a fact is wrong.
func (g *Labelled) judges() bool { return len(g.checked) > 0 && !g.Weak }

// covers reports whether the labellers would have labelled a pair if it held. They do not label terms.
func (g *Labelled) covers(p *link.Page, x *pair.Pair) bool {
	if g.sparse { // A KB says nothing of what it has no name for.
		return p.Best(x.Subject) != nil && p.Best(x.Object) != nil
	}
	switch p.Form(x.Object) {
	case mention.Title:
		return g.titles
	case mention.Figure:
		return g.amounts
	default:
	}
	return len(g.checked) > 0 && !p.Form(x.Object).IsTerm()
}
