package extract

import (
	"testing"

	"pgregory.net/rapid"

	"github.com/factmill/factmill/corpus"
	"github.com/factmill/factmill/internal/pipeline/fold"
	"github.com/factmill/factmill/internal/pipeline/link"
	"github.com/factmill/factmill/internal/testenv"
	"github.com/factmill/factmill/internal/testenv/kbtest"
	"github.com/factmill/factmill/nlp"
)

func TestOnlyAPlainStatementIsSure(t *testing.T) {
	testenv.Check(t, func(t *rapid.T) {
		unit := rapid.Float32Range(0, 1)
		a, b, stated := unit.Draw(t, "a"), unit.Draw(t, "b"), unit.Draw(t, "stated")
		low, high := Temper(min(a, b), stated), Temper(max(a, b), stated)
		const rounding = 1e-6
		if low > high+rounding || high > max(a, b)+rounding {
			t.Fatalf("%v and %v became %v and %v", a, b, low, high)
		}
		if want := stated >= plainly && max(a, b) >= sure; high >= sure != want {
			t.Fatalf("%v, stated at %v, became %v", max(a, b), stated, high)
		}
	})
}

func TestTheUsualSense(t *testing.T) {
	k := kbtest.Open(t, "subject,property,object\nann,speaks,language\nann,citizen,france\nann,plays,soccer\nbob,plays,gridiron\n",
		"id,label,aliases\nann,Ann Lee,\nbob,Bob Lee,\nlanguage,French,\nfrance,France,French\nsoccer,association football,\ngridiron,American football,football\n")
	reader := link.New(&fold.View{KB: k}, &link.Lexicon{}).NewReader()
	for _, c := range []struct {
		text, mention, entity string
		want                  bool
	}{
		{"Ann Lee is a French poet.", "French", "france", true},
		{"Ann Lee is a French poet.", "French", "language", false},
		{"Ann Lee plays association football.", "association football", "soccer", true},
		{"Ann Lee plays association football.", "football", "gridiron", false},
		{"Ann Lee plays football.", "football", "gridiron", true},
	} {
		p := reader.Read(&corpus.Document{Text: c.text, Entity: "ann"}, nlp.English().NewParser().Parse(c.text))
		var got []bool
		for i := range p.Mentions {
			m := &p.Mentions[i]
			for _, candidate := range p.Candidates(m.Referent) {
				if at := p.Bytes(m); c.text[at.Start:at.End] == c.mention && k.ID(candidate.Entity) == c.entity {
					candidate.Rank = 0
					got = append(got, usualSense(p, &candidate, m))
				}
			}
		}
		if len(got) != 1 || got[0] != c.want {
			t.Errorf("%q as %s in %q: got %v, want %v", c.mention, c.entity, c.text, got, c.want)
		}
	}
}
