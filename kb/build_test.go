package kb

import (
	"context"
	"errors"
	"fmt"
	"maps"
	"math/rand/v2"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"pgregory.net/rapid"

	"github.com/factmill/factmill/internal/testenv"
)

func TestHoldsWhatWasStated(t *testing.T) {
	dir := t.TempDir()
	testenv.Check(t, func(t *rapid.T) {
		id := rapid.StringMatching(`[ab]{1,3}`)
		row := rapid.Custom(func(t *rapid.T) string {
			object := rapid.OneOf(id, rapid.SampledFrom([]string{"1931-04-23", "-0044-03-15"})).Draw(t, "object")
			return id.Draw(t, "subject") + " " + id.Draw(t, "property") + " " + object
		})
		rows := rapid.SliceOfN(row, 1, 40).Draw(t, "rows")
		k := must(Open(context.Background(), save(dir, facts(rows...)), Options{TempDir: dir}))
		defer func() { must(0, k.Close()) }()
		sorted := func(table string) []string { return slices.Sorted(strings.Lines(table)) }
		if got, want := sorted(dump(k)), slices.Compact(sorted(facts(rows...))); !slices.Equal(got, want) {
			t.Fatalf("got %q, want %q", got, want)
		}
		balance := 0
		for e := range Entity(k.Entities()) {
			balance += len(k.Out(e)) - len(k.In(e))
			for _, s := range k.In(e) {
				if !k.Has(s.Entity, s.Property, e) {
					t.Fatalf("%v leads into %d but not out", s, e)
				}
			}
		}
		if balance != 0 {
			t.Fatalf("%d more statements lead out than in", balance)
		}
	})
}

func TestSameContentGivesSameBytes(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 2))
	var rows []string
	names := "id,label,aliases\n"
	for i := range 30_000 {
		rows = append(rows, fmt.Sprintf("e%d p%d e%d", random.IntN(9000), random.IntN(9), random.IntN(9000)))
		if i%4 == 0 {
			rows = append(rows, fmt.Sprintf("e%d born %d", i/4, 1900+i%99))
			names += fmt.Sprintf("e%d,Name %d,A%d|B\n", i/4, i%999, i)
		}
	}
	dir := t.TempDir()
	want := build(dir, Options{Threads: 1}, facts(rows...), names)
	slices.Reverse(rows)
	half := len(rows) / 2
	ways := map[string]func() string{
		"reordered": func() string { return build(dir, Options{Threads: 4}, names, facts(rows...)) },
		"joined": func() string {
			return build(dir, Options{}, build(dir, Options{}, facts(rows[:half]...)), facts(rows[half:]...), build(dir, Options{}, names))
		},
		"dumped": func() string { return build(dir, Options{}, dump(open(t, want)), names) },
		"spilled": func() string {
			defer func(a, b int) { segmentMemory, maxSortMemory = a, b }(segmentMemory, maxSortMemory)
			segmentMemory, maxSortMemory = 50_000, 50_000
			scratch := t.TempDir()
			defer func() { equal(t, len(must(os.ReadDir(scratch))), 0) }()
			return build(dir, Options{TempDir: scratch}, facts(rows...), names)
		},
	}
	for _, name := range slices.Sorted(maps.Keys(ways)) {
		if ways[name]() != want {
			t.Errorf("%s: the file differs", name)
		}
	}
}

func TestJoinKeepsAllThatWasStated(t *testing.T) {
	var built strings.Builder
	must(sample(t).WriteTo(&built))
	equal(t, open(t, built.String(), factsHeader).Fingerprint(), sample(t).Fingerprint())

	_, err := Open(t.Context(), save(t.TempDir(), built.String()), Options{Language: "de"})
	if err == nil || !strings.Contains(err.Error(), "built for the language en") {
		t.Errorf("another language: got %v", err)
	}
}

func TestCancel(t *testing.T) {
	for _, stage := range []string{"reading the KB", "writing the KB"} {
		ctx, cancel := context.WithCancel(t.Context())
		_, err := Open(ctx, save(t.TempDir(), facts("a b c")), Options{Progress: func(now, _ string, _, _ int64) {
			if now == stage {
				cancel()
			}
		}})
		if cancel(); !errors.Is(err, context.Canceled) {
			t.Errorf("%s: got %v", stage, err)
		}
	}
}

func TestPublishedFiles(t *testing.T) {
	dir := testenv.Shared(t, "data/formats")
	k := must(Open(t.Context(), []string{filepath.Join(dir, "wikidata"), filepath.Join(dir, "ntriples")}, Options{}))
	defer func() { must(0, k.Close()) }()
	adams := found(k.ByTitle("Douglas Adams"))
	equal(t, k.Has(adams, k.property("place of birth"), k.entity("Q350")), true)
	equal(t, k.Dates(adams)[0].Date, Date{Year: 1952, Month: 3, Day: 11})
	equal(t, k.Label(k.entity("Q26")), "Northern Ireland")
	equal(t, k.ID(found(k.ByTitle("!!!"))), "http://dbpedia.org/resource/%21%21%21")
}

func TestStatementsSplitByProperty(t *testing.T) {
	testenv.Check(t, func(t *rapid.T) {
		var all []Statement
		var want [][]Statement
		for p, n := range rapid.SliceOf(rapid.IntRange(0, 20)).Draw(t, "lengths") {
			for e := range n {
				all = append(all, Statement{Property: Property(p), Entity: Entity(e)})
			}
			if n > 0 {
				want = append(want, all[len(all)-n:])
			}
		}
		if got := slices.Collect(ByProperty(all)); !slices.EqualFunc(got, want, slices.Equal) {
			t.Fatalf("got %v, want %v", got, want)
		}
		for _, run := range want {
			if got := WithProperty(all, run[0].Property); !slices.Equal(got, run) {
				t.Fatalf("got the slot %v, want %v", got, run)
			}
		}
	})
}
