package fold

import (
	"fmt"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"

	"pgregory.net/rapid"

	"github.com/factmill/factmill/internal/testenv"
	"github.com/factmill/factmill/internal/testenv/kbtest"
	"github.com/factmill/factmill/kb"
)

// randomKB has 200 entities with a few statements each, some of which run both ways, and two hubs that are tied to all.
func randomKB(t *testing.T) *kb.KB {
	random := rand.New(rand.NewPCG(1, 2))
	var table strings.Builder
	table.WriteString("subject,property,object\nHub A,p0,Hub B\n")
	for s := range 200 {
		fmt.Fprintf(&table, "Hub A,p%d,e%d\ne%[2]d,p%[1]d,Hub B\n", s%3, s)
		for range random.IntN(5) {
			o := random.IntN(200)
			if fmt.Fprintf(&table, "e%d,p%d,e%d\n", s, random.IntN(4), o); random.IntN(3) == 0 {
				fmt.Fprintf(&table, "e%d,p%d,e%d\n", o, random.IntN(4), s)
			}
		}
	}
	return kbtest.Open(t, table.String())
}

func drawView(t *rapid.T, k *kb.KB) *View {
	parts := rapid.Uint32Range(1, 8).Draw(t, "parts")
	return &View{k, Fold{rapid.Uint32Range(0, parts-1).Draw(t, "part"), parts, rapid.Uint64().Draw(t, "seed")}}
}

func TestEachThingIsInOneFoldOfEvenSize(t *testing.T) {
	const things, parts = 5000, 5
	var sizes [parts]int
	for id := range uint64(things) {
		holders := 0
		for part := range uint32(parts) {
			if (Fold{part, parts, 3}).Has(id) {
				holders++
				sizes[part]++
			}
		}
		if holders != 1 || (Fold{}).Has(id) {
			t.Fatalf("thing %d is in %d folds, and in the zero fold: %v", id, holders, Fold{}.Has(id))
		}
	}
	if slices.Min(sizes[:]) < things/parts*9/10 {
		t.Errorf("uneven folds: %v", sizes)
	}
}

func TestHiddenStatementsNeverShow(t *testing.T) {
	k, hidden := randomKB(t), 0
	testenv.Check(t, func(t *rapid.T) {
		v := drawView(t, k)
		for s := range kb.Entity(k.Entities()) {
			for _, st := range k.Out(s) {
				o, shown := st.Entity, slices.Contains(v.AppendRelations(nil, s, st.Entity), st.Property)
				switch {
				case shown == v.Hides(s, st.Property, o):
					t.Fatalf("%s to %s: shown is %v, and so is hidden", k.ID(s), k.ID(o), shown)
				case !v.Holds(s) && !v.Holds(o) && !shown:
					t.Fatalf("%s to %s is hidden, though neither is in the fold", k.ID(s), k.ID(o))
				case (v.Blank(s) || v.Blank(o)) && v.Related(s, o):
					t.Fatalf("%s to %s shows, though one of them is blank", k.ID(s), k.ID(o))
				case v.HidesSlot(s, st.Property):
					if hidden++; shown || len(v.AppendRelations(nil, o, s)) > 0 {
						t.Fatalf("%s to %s is in a hidden slot, and shows or is given away by a statement that runs back", k.ID(s), k.ID(o))
					}
				}
			}
		}
	})
	if hidden == 0 {
		t.Error("nothing was ever hidden")
	}
}

func TestSmallDegreesCountOnlyWhatIsVisible(t *testing.T) {
	k := randomKB(t)
	testenv.Check(t, func(t *rapid.T) {
		v := drawView(t, k)
		want := make([][2]int, k.Entities())
		for s := range kb.Entity(k.Entities()) {
			for _, st := range k.Out(s) {
				if !v.Hides(s, st.Property, st.Entity) {
					want[s][0]++
					want[st.Entity][1]++
				}
			}
		}
		for e := range kb.Entity(k.Entities()) {
			if out, in := v.Degrees(e); !strings.HasPrefix(k.ID(e), "Hub") && [2]int{out, in} != want[e] {
				t.Fatalf("%s has degrees %d and %d, want %v", k.ID(e), out, in, want[e])
			}
		}
	})
}

func TestAHubIsNeverBlanked(t *testing.T) {
	k := randomKB(t)
	hub, _ := k.Lookup("Hub B")
	for seed := range uint64(20) {
		if v := (&View{k, Fold{Parts: 1, Seed: seed}}); !v.Holds(hub) || v.Blank(hub) {
			t.Errorf("seed %d: held is %v and blank is %v", seed, v.Holds(hub), v.Blank(hub))
		}
	}
}
