package pair

import (
	"fmt"
	"slices"
	"strings"
	"testing"

	"pgregory.net/rapid"

	"github.com/factmill/factmill/corpus"
	"github.com/factmill/factmill/internal/pipeline"
	"github.com/factmill/factmill/internal/pipeline/link"
	"github.com/factmill/factmill/internal/testenv"
	"github.com/factmill/factmill/nlp"
)

var (
	anyProfile = rapid.SampledFrom([]pipeline.Profile{{}, {Dates: true, Paths: true}, {Portable: true, CrossSentence: true, Dates: true}})
	anyPage    = rapid.Custom(func(t *rapid.T) corpus.Document {
		name := rapid.SampledFrom([]string{"Helen Carter", "Boston", "Maine", "the Boston Museum", "Apex Motors", "she"})
		shape := rapid.SampledFrom([]string{"In 1950 %s moved to %s.", "Then %s, a painter, joined %s.", "Storms hit %s and %s.", "But %s never saw %s."})
		var sentences []string
		for range rapid.IntRange(0, 30).Draw(t, "sentences") {
			sentences = append(sentences, fmt.Sprintf(shape.Draw(t, "shape"), name.Draw(t, "first"), name.Draw(t, "second")))
		}
		return corpus.Document{Title: rapid.SampledFrom([]string{"", "Helen Carter"}).Draw(t, "title"), Text: strings.Join(sentences, " ")}
	})
)

func TestPairsAreDistinctAndTheirSupportsLieWhereTheySay(t *testing.T) {
	view, parser := pinnedKB(t), nlp.English().NewParser()
	testenv.Check(t, func(t *rapid.T) {
		linker, doc := link.New(view, &link.Lexicon{}, anyProfile.Draw(t, "profile")), anyPage.Draw(t, "page")
		p, left := linker.NewReader().Read(&doc, parser.Parse(doc.Text)), rapid.Int32Range(-1, 3).Draw(t, "subject left out")
		seen := map[[2]int32]bool{}
		for _, x := range NewWriter(linker).Pairs(p, func(r int32) bool { return r != left }) {
			sides := [2]int32{x.Subject, x.Object}
			if seen[sides] || x.Subject == x.Object || x.Subject == left || len(x.Supports) == 0 || len(x.Supports) > MaxSupports {
				t.Fatalf("pair %+v", x)
			}
			seen[sides] = true
			for _, s := range x.Supports {
				a, b := p.Mentions[s.Subject], p.Mentions[s.Object]
				hasSubject, hasObject := p.Words[a.Head].Sentence == s.sentence, p.Words[b.Head].Sentence == s.sentence
				ordered := map[Order]bool{Forward: a.End <= b.Start, Backward: b.End <= a.Start, Inside: a.Start <= b.Start && b.End <= a.End}[s.Order]
				if sides != [2]int32{a.Referent, b.Referent} || hasSubject == (s.Order == SubjectElsewhere) || hasObject == (s.Order == ObjectElsewhere) || !ordered && !s.Order.Apart() {
					t.Fatalf("support %+v of %q and %q", s, p.Label(x.Subject), p.Label(x.Object))
				}
			}
		}
	})
}

// described spells every example of a page.
func described(w *Writer, p *link.Page) (examples []string) {
	for _, x := range w.Pairs(p, nil) {
		e := w.Example(&x)
		examples = append(examples, fmt.Sprint(e, w.SentenceOnly(e)))
		for _, c := range p.Candidates(x.Object) {
			examples = append(examples, fmt.Sprint(w.WithEntity(e.Object, &x, p.Best(x.Subject), &c)))
		}
	}
	return examples
}

func TestAPageIsDescribedAlikeWhateverCameBefore(t *testing.T) {
	view, parser := pinnedKB(t), nlp.English().NewParser()
	testenv.Check(t, func(t *rapid.T) {
		linker, before, doc := link.New(view, &link.Lexicon{}, anyProfile.Draw(t, "profile")), anyPage.Draw(t, "before"), anyPage.Draw(t, "page")
		reader, w := linker.NewReader(), NewWriter(linker)
		described(w, reader.Read(&before, parser.Parse(before.Text)))
		parse := parser.Parse(doc.Text)
		if !slices.Equal(described(w, reader.Read(&doc, parse)), described(NewWriter(linker), linker.NewReader().Read(&doc, parse))) {
			t.Fatal("a used writer and a new one differ")
		}
	})
}
