package nlp

import (
	"fmt"
	"reflect"
	"slices"
	"strings"
	"testing"

	"pgregory.net/rapid"

	"github.com/factmill/factmill/internal/ml/parsenet"
	"github.com/factmill/factmill/internal/testenv"
)

const prose = `Ilse Varnock (born 3 May 1951) is a Danish architect. She was educated at the University of Fenmoor, ` +
	`where she met her husband, Dr. Piet Holm. In 1984 they founded Holm Rope Inc. in Copenhagen, which built ` +
	`several of the city's bridges. Her best-known book, "The Long Pier", won two prizes and was translated into French.`

func TestEnglishTree(t *testing.T) {
	doc := English().NewParser().Parse("Her children were taught by a painter who lived in Rome.")
	var got []string
	for _, token := range doc.Sentences[0].Tokens {
		got = append(got, fmt.Sprintf("%s/%v/%v/%d", token.Lemma, token.Tag, token.Dep, token.Head))
	}
	want := strings.Fields(`her/PRON/nmod:poss/1 child/NOUN/nsubj:pass/3 be/AUX/aux:pass/3 teach/VERB/root/-1 by/ADP/case/6
		a/DET/det/6 painter/NOUN/obl:agent/3 who/PRON/nsubj/8 live/VERB/acl:relcl/6 in/ADP/case/10 Rome/PROPN/obl/8 ./PUNCT/punct/3`)
	if !slices.Equal(got, want) {
		t.Errorf("got  %v\nwant %v", got, want)
	}
}

func TestEnglishNames(t *testing.T) {
	doc := English().NewParser().Parse("Ilse Varnock, a Danish architect, joined the Labour Party in Copenhagen in May 1984.")
	var got []string
	for _, s := range doc.Sentences {
		for _, n := range s.Names {
			got = append(got, doc.Text[s.Tokens[n.Start].Start:s.Tokens[n.End-1].End]+"/"+n.Kind.String())
		}
	}
	if want := []string{"Ilse Varnock/person", "Danish/other", "Labour Party/organisation", "Copenhagen/place"}; !slices.Equal(got, want) {
		t.Errorf("got %q, want %q", got, want)
	}
}

func TestEnglishSentences(t *testing.T) {
	want := []string{
		"Gen. T. S. Oull joined the U.S. Army, i.e. the infantry, at 9 a.m. on Jan. 5.",
		"His brother stayed in Washington, D.C.",
		"He ran Oull & Co. for years.",
		`"Is it sound?" she asked.`,
		"(It was not.)",
		"Was it mended?",
		"Nobody knows.",
	}
	doc := English().NewParser().Parse(strings.Join(want, " "))
	var got []string
	for _, s := range doc.Sentences {
		got = append(got, doc.Text[s.Start:s.End])
	}
	if !slices.Equal(got, want) {
		t.Errorf("got %q", got)
	}
}

func TestBuiltInWeightsAreWholeAndSmall(t *testing.T) {
	if _, err := parsenet.Open(englishFile); err != nil || len(englishFile) > 12e6 {
		t.Errorf("%d bytes: %v", len(englishFile), err)
	}
}

func TestConstantsFitTheNetwork(t *testing.T) {
	if len(tagNames) != parsenet.Tags || len(depNames) != parsenet.Relations || 1+2*len(nameKinds) != parsenet.NameClasses {
		t.Error("the labels and the network's classes differ in number")
	}
	for d := range Dep(len(depNames)) {
		if base, _, _ := strings.Cut(d.String(), ":"); d.Base().String() != base {
			t.Errorf("the base of %v is %v", d, d.Base())
		}
	}
}

func drawLine(t *rapid.T) string {
	words := rapid.OneOf(rapid.SampledFrom(strings.Fields(prose)), rapid.StringN(1, 4, -1))
	return strings.Join(rapid.SliceOfN(words, 0, 300).Draw(t, "words"), " ")
}

func TestParseDoesNotDependOnWhatCameBefore(t *testing.T) {
	used := English().NewParser()
	testenv.Check(t, func(t *rapid.T) {
		line := drawLine(t)
		alone := English().NewParser().Parse(line).Sentences
		together := used.Parse(line + "\n" + drawLine(t)).Sentences
		if len(alone) > 0 && !reflect.DeepEqual(alone, together[:len(alone)]) {
			t.Fatalf("alone %v\ntogether %v", alone, together)
		}
	})
}

func TestABracketDoesNotCloseOnAnotherLine(t *testing.T) {
	const line = "It rained (a lot. The river rose."
	parser := English().NewParser()
	if alone, together := len(parser.Parse(line).Sentences), len(parser.Parse(line+"\n1) Go.").Sentences); alone != 2 || together != 3 {
		t.Errorf("got %d sentences alone and %d with another line, want 2 and 3", alone, together)
	}
}

func TestParseAllocatesLittle(t *testing.T) {
	parser := English().NewParser()
	if n := testing.AllocsPerRun(5, func() { parser.Parse(prose) }); n > 8 {
		t.Errorf("%v allocations", n)
	}
}

func ExampleParser_Parse() {
	doc := English().NewParser().Parse("Curie discovered radium.")
	for _, t := range doc.Sentences[0].Tokens {
		fmt.Println(doc.Word(t), t.Lemma, t.Tag, t.Dep, t.Head)
	}
	// Output:
	// Curie Curie PROPN nsubj 1
	// discovered discover VERB root -1
	// radium radium NOUN obj 1
	// . . PUNCT punct 1
}

func BenchmarkParse(b *testing.B) {
	parser, text := English().NewParser(), prose+" "+prose
	b.ReportAllocs()
	for b.Loop() {
		parser.Parse(text)
	}
	b.ReportMetric(float64(b.N*len(strings.Fields(text)))/b.Elapsed().Seconds(), "words/s")
}

func BenchmarkFirstSentence(b *testing.B) {
	for b.Loop() {
		weights, err := parsenet.OpenBuiltIn(englishFile)
		if err != nil {
			b.Fatal(err)
		}
		(&Pipeline{weights}).NewParser().Parse("Curie discovered radium.")
	}
}
