package pair

import (
	"cmp"
	"fmt"
	"hash/crc32"
	"os"
	"slices"
	"strings"
	"testing"

	"github.com/factmill/factmill/corpus"
	"github.com/factmill/factmill/internal/conllu"
	"github.com/factmill/factmill/internal/ml/classify"
	"github.com/factmill/factmill/internal/pipeline"
	"github.com/factmill/factmill/internal/pipeline/fold"
	"github.com/factmill/factmill/internal/pipeline/link"
	"github.com/factmill/factmill/internal/stream/parallel"
	"github.com/factmill/factmill/internal/testenv/kbtest"
)

// pinnedPairs are pairs of testdata/page.conllu that use every template between them.
var pinnedPairs = [][2]string{
	{"Helen Carter", "4 May 1921"}, {"Helen Carter", "painter"}, {"Helen Carter", "Boston"}, {"Helen Carter", "Apex Motors"},
	{"Helen Carter", "Salem"}, {"Apex Motors", "Maine"}, {"Apex Motors", "Helen Carter"}, {"Apex Motors", "Motors"},
	{"Robert Hill", "Peter Grant"}, {"Robert Hill", "Helen Carter"}, {"University of Maine", "Maine"}, {"Boston Museum", "Boston"}, {"Boston Museum", "Salem"},
}

func pinnedKB(t *testing.T) *fold.View {
	table := "subject,property,object\nHelen Carter,occupation,painter\nBoston,instance of,city\nBoston,located in,Massachusetts\n" +
		"Apex Motors,located in,Maine\nApex Motors,product,motors\n"
	for i := range 60 {
		table += fmt.Sprintf("person %d,born in,Boston\n", i)
	}
	return &fold.View{KB: kbtest.Open(t, table)}
}

// explained adds to uses each feature of a pair's first support, under its template.
func explained(uses map[template][]string, w *Writer, x *Pair, c *link.Candidate) {
	e, names := w.Explain(x, 0, w.page.Best(x.Subject), c)
	templates := map[uint32]template{}
	for t := range template(len(templateNames)) {
		templates[classify.Join(uint32(t), nothing)] = t
		for a := range names {
			templates[classify.Join(uint32(t), a)] = t
		}
	}
	features := slices.Concat(e.Subject, e.Object, e.Supports[0].Features)
	if c == nil {
		w.names = names
		features = append(features, w.SentenceOnly(e).Object...)
		w.names = nil
	}
	for _, f := range features {
		uses[templates[f]] = append(uses[templates[f]], fmt.Sprintf("%08x\t%s, %s\t%s", f, w.page.Label(x.Subject), w.page.Label(x.Object), strings.TrimSpace(names[f])))
	}
}

// Stored models hold these hashes. Each line of testdata/templates.tsv has a template's number, how many features it
// gives on a fixed parse, their checksum, and the first of them. Never change a line: give a new meaning a new template.
func TestEveryTemplateKeepsItsHashesAndMeaning(t *testing.T) {
	docs, readErr := parallel.Collect(conllu.ReadFile("testdata/page.conllu"))
	pinned, err := os.ReadFile("testdata/templates.tsv")
	if err != nil || readErr != nil {
		t.Fatal(cmp.Or(err, readErr))
	}
	view, uses := pinnedKB(t), map[template][]string{}
	for _, profile := range []pipeline.Profile{{Dates: true}, {Portable: true, CrossSentence: true, Dates: true}} {
		linker := link.New(view, &link.Lexicon{}, profile)
		page := linker.NewReader().Read(&corpus.Document{Title: "Helen Carter (painter)", Entity: "Helen Carter", Text: docs[0].Text}, docs[0].Doc)
		w := NewWriter(linker)
		pairs := w.Pairs(page, nil)
		for _, sides := range pinnedPairs {
			i := slices.IndexFunc(pairs, func(x Pair) bool { return sides == [2]string{page.Label(x.Subject), page.Label(x.Object)} })
			if i < 0 {
				continue // Each profile has only some of them.
			}
			explained(uses, w, &pairs[i], nil)
			if c := page.Candidates(pairs[i].Object); len(c) > 0 && !profile.Portable {
				explained(uses, w, &pairs[i], &c[0])
			}
		}
	}
	explainTerms(uses, docs[0].Doc)
	explainNews(uses)
	lines := strings.Split(string(pinned), "\n")
	for n := template(1); int(n) < len(templateNames); n++ {
		if len(uses[n]) == 0 {
			t.Errorf("no pinned pair uses template %d (%s)", n, templateNames[n])
			continue
		}
		got := fmt.Sprintf("%d\t%d\t%08x\t%s", n, len(uses[n]), crc32.ChecksumIEEE([]byte(strings.Join(uses[n], "\n"))), uses[n][0])
		if !slices.Contains(lines, got) {
			t.Errorf("testdata/templates.tsv lacks\n%s\nwhich sums up\n%s", got, strings.Join(uses[n], "\n"))
		}
	}
}
