package label

import (
	"fmt"
	"slices"
	"strings"
	"testing"

	"github.com/factmill/factmill/kb"
)

// towns has 300 people, each born in one of 100 towns. Half the towns have a part, stated one way or the other.
func towns(t testing.TB) (*kb.KB, []Pair) {
	var rows strings.Builder
	for i := range 300 {
		fmt.Fprintf(&rows, "p%d,instance of,human\np%[1]d,place of birth,t%d\nt%[2]d,instance of,town\n", i, i%100)
	}
	for i := range 25 {
		fmt.Fprintf(&rows, "t%d,has part,t%d\nt%d,part of,t%d\n", i, i+25, i+50, i+75)
	}
	k := openKB(t, rows.String(), "human,human,,\n")
	var pairs []Pair
	for i := range kb.Entity(k.Entities() * k.Entities()) {
		pairs = append(pairs, Pair{i / kb.Entity(k.Entities()), i % kb.Entity(k.Entities())})
	}
	return k, pairs
}

func TestLookupAgreesWithTheKB(t *testing.T) {
	k, pairs := towns(t)
	relations := must(FindRelations(k, []string{"Place of birth", "part", "place of birth"}))
	lookup := must(newLookup(t.Context(), k, relations))
	for _, p := range pairs {
		var want []int32
		if k.Has(p.Subject, relations[0].Properties[0], p.Object) {
			want = []int32{0}
		} else if k.Has(p.Subject, relations[1].Properties[0], p.Object) || k.Has(p.Object, relations[1].Inverted[0], p.Subject) {
			want = []int32{1}
		}
		if got := lookup.Labels(p); !slices.Equal(got, want) {
			t.Fatalf("%s, %s: got %v, want %v", k.ID(p.Subject), k.ID(p.Object), got, want)
		}
	}
	c := lookup.Counts
	if wrong := c.PassFilter - c.Confirmed; c.FitClasses != 400*100 || c.Confirmed != 350 || wrong == 0 || wrong > 3*c.FitClasses/1000 {
		t.Errorf("got %+v", c)
	}
}

func TestDraw(t *testing.T) {
	k, pairs := towns(t)
	lookup := must(newLookup(t.Context(), k, must(FindRelations(k, []string{"place of birth"}))))
	examples, found := lookup.draw(pairs, Sampling{Limit: 100, Typed: true})
	positives := 0
	for _, e := range examples {
		if positives += len(e.Labels); k.ID(e.Subject)[0] != 'p' || k.ID(e.Object)[0] != 't' || lookup.Stated(e.Pair) != (len(e.Labels) > 0) {
			t.Errorf("drew %s, %s with the labels %v", k.ID(e.Subject), k.ID(e.Object), e.Labels)
		}
	}
	if len(examples) != 100 || positives != 20 || found != 300 {
		t.Errorf("drew %d examples with %d positives of %d", len(examples), positives, found)
	}
}

func TestPaperRelations(t *testing.T) {
	k, _ := towns(t)
	for want, k := range map[string]*kb.KB{"instance of;place of birth;part;": k, "owns;supplies;": openKB(t, "a,supplies,b\na,owns,b\na,owns,c\n", "a,A,,\n")} {
		got := ""
		for _, r := range PaperRelations(k) {
			got += r.ID + ";"
		}
		if got != want {
			t.Errorf("got %s, want %s", got, want)
		}
	}
}

func BenchmarkLookup(b *testing.B) {
	k, pairs := towns(b)
	lookup := must(newLookup(b.Context(), k, AllRelations(k)))
	for i := 0; b.Loop(); i++ {
		lookup.Labels(pairs[i%len(pairs)])
	}
}
