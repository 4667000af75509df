package brown

import (
	"bytes"
	"math"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"

	"pgregory.net/rapid"

	"github.com/factmill/factmill/internal/testenv"
)

func TestTrainFindsTheClassesOfAGrammar(t *testing.T) {
	grammar := [][]string{{"the", "a", "this"}, {"cat", "dog", "fox", "owl"}, {"runs", "sleeps", "eats"}, {"today", "often"}}
	var counts Counts
	random := rand.New(rand.NewPCG(1, 2))
	for range 500 {
		var sentence []string
		for _, class := range grammar {
			sentence = append(sentence, class[random.IntN(len(class))])
		}
		counts.Add(sentence)
	}
	words, err := Train(t.Context(), &counts, Options{Clusters: 4, Words: 100})
	if err != nil {
		t.Fatal(err)
	}
	var file bytes.Buffer
	if err := Write(&file, words); err != nil {
		t.Fatal(err)
	}
	table, err := Load(testenv.File(t, "paths", file.String()))
	if err != nil {
		t.Fatal(err)
	}
	seen := map[Path]bool{0: true}
	for _, class := range grammar {
		path := table.Path(class[0])
		if seen[path] || slices.ContainsFunc(class, func(w string) bool { return table.Path(w) != path }) {
			t.Fatalf("%v is not a cluster of its own:\n%s", class, &file)
		}
		seen[path] = true
	}
}

func (c *classes) likelihood() (sum float64) {
	for a, row := range c.after {
		for _, n := range row {
			sum += c.nLogN(n)
		}
		sum -= 2 * c.nLogN(c.size[a])
	}
	return sum
}

func TestStepsAgreeWithTheLikelihood(t *testing.T) {
	testenv.Check(t, func(t *rapid.T) {
		var counts Counts
		vocabulary := strings.Fields("a b c d e f g h")
		counts.Add(vocabulary)
		counts.Add(rapid.SliceOfN(rapid.SampledFrom(vocabulary), 20, 200).Draw(t, "text"))
		e := newExchange(counts.graph(7, 1), 4)
		last := math.Inf(-1)
		for range 3 {
			if _, err := e.pass(t.Context()); err != nil || e.likelihood() < last-1e-9 {
				t.Fatalf("a pass went from %v to %v: %v", last, e.likelihood(), err)
			}
			last = e.likelihood()
		}
		loss, merged := [][]float64{3: {2: e.loss(3, 2)}}, e.loss(0, 1)
		e.adjust(loss, []int{2, 3}, e.after[0], e.after[1])
		e.adjust(loss, []int{2, 3}, e.before[0], e.before[1])
		e.merge(0, 1)
		if math.Abs(last-e.likelihood()-merged) > 1e-9 || math.Abs(loss[3][2]-e.loss(3, 2)) > 1e-9 {
			t.Fatalf("lost %v, foresaw %v; next loss %v, kept as %v", last-e.likelihood(), merged, e.loss(3, 2), loss[3][2])
		}
	})
}

func TestLoad(t *testing.T) {
	table, err := Load(testenv.File(t, "paths", "\ufeff001101\tParis\t3\r\n\r\n01 runs\r\n"))
	if err != nil {
		t.Fatal(err)
	}
	for word, want := range map[string]string{"Paris": "0011", "paris": "0011", "Runs": "01", "walks": "", "": ""} {
		if got := Path(table.Find(word).Prefix(4)).String(); got != want {
			t.Errorf("%q has the prefix %q, want %q", word, got, want)
		}
	}
	if _, err := Load(testenv.File(t, "paths", "01\truns\t1\nwalks\t01\t1\n")); err == nil || !strings.Contains(err.Error(), "paths:2:") {
		t.Errorf("swapped columns gave %v", err)
	}
}

func TestEnglish(t *testing.T) {
	for _, pair := range [][2]string{{"january", "october"}, {"1975", "1983"}, {"novelist", "poet"}, {"germany", "italy"}} {
		a, b := English().Path(pair[0]).Prefix(6), English().Path(pair[1]).Prefix(6)
		if a == 0 || a != b || a == English().Path("of").Prefix(6) {
			t.Errorf("%v have the prefixes %b and %b", pair, a, b)
		}
	}
	if !bytes.Equal(English().Pack(), english) {
		t.Error("the built-in table has another version, or a wrong checksum")
	}
}

func BenchmarkPath(b *testing.B) {
	for b.Loop() {
		English().Path("novelist")
	}
}
