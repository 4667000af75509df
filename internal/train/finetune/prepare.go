package finetune

import (
	"slices"

	"github.com/factmill/factmill/internal/lang/date"
	"github.com/factmill/factmill/internal/ml/bert"
	"github.com/factmill/factmill/internal/pipeline/mention"
	"github.com/factmill/factmill/internal/pipeline/neural"
	"github.com/factmill/factmill/nlp"
)

// example is a text with its labels in terms of words and mentions.
type example struct {
	*Text
	page    *mention.Discourse
	pieces  neural.Pieces
	names   []mention.Type
	windows []neural.Window
	tags    []uint8
	// For each mention: its entity or mention.None, and whether that is only a guess.
	entities []int32
	guessed  []bool
	bags     []bag
}

// bag is a fact with the mentions of its sides. It holds if it does for any pair of them.
type bag struct {
	*Fact
	subjects, objects []int32
	together          bool // Some pair shares a sentence, and is then taken to be what states it.
}

// Reading is how a model finds the mentions of a text.
type Reading struct {
	Classes     []mention.Class
	OwnEntities bool // The classes are the user's. Otherwise they are neural.NameClasses, and rules add Extras.
	Extras      mention.Extras
	// Of its encoder. A Job sets them itself.
	Tokenizer *bert.Tokenizer
	Places    int
}

// prepare reads a text as it is spelled in written, which has its length.
func (j *Reading) prepare(t *Text, written string, parser *nlp.Parser) *example {
	p := new(mention.Finder).Words(parser.Parse(written), noVectors)
	x := &example{Text: t, page: p, names: p.NameTypes(), tags: make([]uint8, len(p.Words))}
	x.pieces.Spell(j.Tokenizer, p)
	x.windows = x.pieces.Windows(p, j.Places)
	spans, extras := Spans(p, t.Entities), j.Extras
	if j.OwnEntities {
		p.AddSpans(spans, j.Classes)
	} else {
		extras.Today = date.OfWriting(t.Date, written)
		marked := spans
		if t.Phrases {
			marked = p.WithPhrases(slices.Clone(spans), neural.TermClass)
		}
		p.Mark(marked, j.Classes, extras)
	}
	for _, s := range spans {
		if m := p.Words[s.Start].Mention; m != mention.None && p.Mentions[m].Form == mention.Pronoun {
			continue
		}
		for i := s.Start; i < s.End; i++ {
			x.tags[i] = uint8(mention.LaterTag(s.Class))
		}
		x.tags[s.Start] = uint8(mention.FirstTag(s.Class))
	}
	for i := range p.Mentions {
		at := p.Bytes(&p.Mentions[i])
		e := t.entityAt(at)
		x.entities, x.guessed = append(x.entities, int32(e)), append(x.guessed, e >= 0 && touches(t.Entities[e].Guesses, at))
	}
	for i := range t.Facts {
		f := &t.Facts[i]
		b := bag{Fact: f, subjects: x.mentionsOf(f.Subject), objects: x.mentionsOf(f.Object)}
		b.together = slices.ContainsFunc(b.subjects, func(s int32) bool {
			return slices.ContainsFunc(b.objects, func(o int32) bool { return s != o && x.together(s, o) })
		})
		x.bags = append(x.bags, b)
	}
	return x
}

func (x *example) together(a, b int32) bool {
	p := x.page
	return p.Words[p.Mentions[a].Start].Sentence == p.Words[p.Mentions[b].Start].Sentence
}

// mentionsOf returns the mentions at some spans, and the others of their entities.
func (x *example) mentionsOf(spans []nlp.Span) (mentions []int32) {
	p := x.page
	var entities []int32
	for i := range p.Mentions {
		if x.entities[i] != mention.None && touches(spans, p.Bytes(&p.Mentions[i])) {
			entities = append(entities, x.entities[i])
		}
	}
	for i := range p.Mentions {
		if slices.Contains(entities, x.entities[i]) || touches(spans, p.Bytes(&p.Mentions[i])) {
			mentions = append(mentions, int32(i))
		}
	}
	return mentions
}

// appendPairs appends those of a window's pairs of which the labels say anything.
func (x *example) appendPairs(pairs []neural.Pair, w neural.Window) []neural.Pair {
	first, own, end := w.Mentions(x.page)
	pairs = neural.AppendPairs(pairs, x.page, first, own, end)
	if len(x.Checked) > 0 {
		return pairs
	}
	return slices.DeleteFunc(pairs, func(pair neural.Pair) bool {
		_, known := x.same(pair)
		return !known && !slices.ContainsFunc(x.bags, func(b bag) bool { return b.has(pair.First, pair.Second) || b.has(pair.Second, pair.First) })
	})
}

func (b *bag) has(subject, object int32) bool {
	return slices.Contains(b.subjects, subject) && slices.Contains(b.objects, object)
}

// same reports whether two mentions refer to one thing, and whether the entities tell.
func (x *example) same(pair neural.Pair) (same, known bool) {
	a, b := x.entities[pair.First], x.entities[pair.Second]
	switch {
	case !x.Marks.Sameness, x.guessed[pair.First], x.guessed[pair.Second], !neural.MayCorefer(&x.page.Mentions[pair.First], &x.page.Mentions[pair.Second]):
		return false, false
	case a == mention.None || b == mention.None:
		return false, a != b && x.Marks.Others
	}
	return a == b, true
}

// recased returns a text in lower case, in capitals or as a headline. Only ASCII changes, so that its spans hold.
func recased(text string, way int) string {
	b := []byte(text)
	for i, c := range b {
		switch lower, upper := c-'a' < 26, c-'A' < 26; {
		case way == 0 && upper:
			b[i] += 'a' - 'A'
		case lower && (way == 1 || way == 2 && (i == 0 || b[i-1] == ' ')):
			b[i] -= 'a' - 'A'
		}
	}
	return string(b)
}
