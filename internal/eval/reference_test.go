package eval

import (
	"cmp"
	"encoding/json"
	"fmt"
	"math/rand/v2"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/factmill/factmill/fact"
	"github.com/factmill/factmill/internal/eval/gold"
	"github.com/factmill/factmill/internal/stream/parallel"
	"github.com/factmill/factmill/internal/testenv"
	"github.com/factmill/factmill/kb"
)

// These tests compare with score.py, an independent scorer. It finds its KB by its own path, so a
// copy of it in a temporary folder reads a small generated one.

func scorePy(t *testing.T, dir string, args ...string) []byte {
	t.Helper()
	script := save(dir, "tools/score.py", string(must(os.ReadFile(testenv.Shared(t, "tools/score.py")))))
	out, err := exec.Command(testenv.Program(t, "python3"), append([]string{script}, args...)...).CombinedOutput()
	if err != nil {
		t.Fatalf("%v: %s", err, out)
	}
	return out
}

func checkFigures(t *testing.T, theirs []byte, ours *Report) {
	t.Helper()
	var want, got map[string]any
	must(0, json.Unmarshal(theirs, &want))
	must(0, json.Unmarshal(must(json.Marshal(ours)), &got))
	ourName := map[string]string{"hidden": "expected", "gold": "expected", "found": "right"}
	for name, value := range want {
		if ours := got[cmp.Or(ourName[name], name)]; ours != value || value == 0.0 {
			t.Errorf("%s is %v, and score.py says %v, which should not be 0", name, ours, value)
		}
	}
}

func TestGoldAgreesWithScorePy(t *testing.T) {
	dir := t.TempDir()
	path, facts := randomGold(dir, 1, 300)
	for _, threshold := range []float64{0, 0.5} {
		theirs := scorePy(t, dir, "gold", path, save(dir, "facts.jsonl", jsonLines(facts)), "--threshold", fmt.Sprint(threshold))
		opts := Options{Filter: fact.Filter{MinConfidence: threshold}}
		checkFigures(t, theirs, must(Gold(must(parallel.Collect(gold.Read(path))), parallel.Values(facts), opts)))
	}
}

const entities = 3000

func hasPage(id string) bool { return !strings.HasSuffix(id, "7") }

// randomKB writes a KB with hubs and with statements that run both ways.
func randomKB(t *testing.T, dir string) (*kb.KB, []triple) {
	r := rand.New(rand.NewPCG(2, 0))
	var all []triple
	names, pages, rows := []string{"id\tlabel\taliases\ttitle"}, []string{}, []string{"subject\tproperty\tobject"}
	for i := range entities {
		id := fmt.Sprint("Q", i+1)
		names = append(names, fmt.Sprintf("%s\tStraße %[1]s\tAlias %[1]s|Other\tTitle %[1]s (thing)", id))
		if hasPage(id) {
			pages = append(pages, fmt.Sprintf(`{"entity": %q}`, id))
		}
		for p := range 4 {
			object := fmt.Sprint("Q", 1+r.IntN([]int{40, entities}[r.IntN(2)]))
			if all = append(all, triple{id, fmt.Sprint("P", p+1), object}); p == 0 {
				all = append(all, triple{object, "P9", id})
			}
		}
	}
	for _, t := range all {
		rows = append(rows, t.subject+"\t"+t.property+"\t"+t.object)
	}
	save(dir, "data/wiki/leads-a.jsonl", strings.Join(pages, "\n"))
	return open(t, save(dir, "data/wiki/triples.tsv.gz", strings.Join(rows, "\n")), save(dir, "data/wiki/entities.tsv.gz", strings.Join(names, "\n"))), all
}

// randomFacts are about as likely to be right as they say, and many have the same confidence.
func randomFacts(truths []triple) (facts []fact.Fact) {
	r := rand.New(rand.NewPCG(3, 0))
	for range len(truths) {
		t := truths[r.IntN(len(truths))]
		f := fact.Fact{Subject: fact.ID(t.subject), Property: t.property, Object: fact.ID(t.object), ObjectLabel: "x", Confidence: float64(r.IntN(21)) / 20}
		switch {
		case r.Float64() > f.Confidence:
			f.Object = fact.ID(fmt.Sprint("Q", r.IntN(entities)))
		case r.IntN(9) == 0:
			f.Property = "P99"
		case r.IntN(9) == 0:
			f.Object = ""
		}
		mention := fmt.Sprintf([]string{"STRASSE%s", "alias %ss", "Title %s", "it (%s)"}[r.IntN(4)], t.object)
		f.Evidence = []fact.Evidence{{Sentence: "😀 " + mention + ".", SentenceSpan: fact.Span{10, 99}, ObjectSpan: fact.Span{12, 12 + len(mention)}}}
		facts = append(facts, f)
	}
	return facts
}

func TestSplitAndHiddenAgreeWithScorePy(t *testing.T) {
	dir := t.TempDir()
	k, truths := randomKB(t, dir)
	facts := randomFacts(truths)
	factsPath := save(dir, "facts.jsonl", jsonLines(facts))
	for _, flags := range [][]string{nil, {"--slots"}} {
		scorePy(t, dir, append([]string{"hide", dir, "--salt", "x"}, flags...)...)
		split := NewSplit(k, SplitOptions{Eligible: func(e kb.Entity) bool { return hasPage(k.ID(e)) }, Slots: flags != nil, OneIn: 10, Salt: "x"})
		var visible, hidden, names strings.Builder
		must(split.Write(&visible, &hidden))
		for name, ours := range map[string]string{"visible.tsv": visible.String(), "hidden.tsv": hidden.String()} {
			theirs := string(must(os.ReadFile(filepath.Join(dir, name))))
			if !slices.Equal(slices.Sorted(strings.Lines(ours)), slices.Sorted(strings.Lines(theirs))) {
				t.Fatalf("%v: %s differs", flags, name)
			}
		}
		must(0, split.WriteNames(&names))
		ours := must(Hidden(open(t, filepath.Join(dir, "hidden.tsv")), open(t, save(dir, "names.tsv", names.String())), parallel.Values(facts), Options{}))
		checkFigures(t, scorePy(t, dir, "blank", dir, factsPath), ours)
	}
}
