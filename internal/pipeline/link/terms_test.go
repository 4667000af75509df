package link

import (
	"fmt"
	"slices"
	"strings"
	"testing"

	"pgregory.net/rapid"

	"github.com/factmill/factmill/internal/ml/simd"
	"github.com/factmill/factmill/internal/pipeline"
	"github.com/factmill/factmill/internal/pipeline/fold"
	"github.com/factmill/factmill/internal/pipeline/mention"
	"github.com/factmill/factmill/internal/testenv"
	"github.com/factmill/factmill/internal/testenv/kbtest"
	"github.com/factmill/factmill/nlp"
)

// listedTerms returns a function that finds the terms of a small vocabulary of metals and their faults.
func listedTerms(t *testing.T) (*Linker, func(text string) (*mention.Discourse, []Term)) {
	k := kbtest.Open(t, "id,label,aliases\nm1,Cadmium,\nm2,Aluminium Silicate,AS\nf1,Erosion,\nf2,\"Cracking, Thermal\",\nf3,Cracking,\nf4,Loss of Hardness,\n")
	l := New(&fold.View{KB: k}, &Lexicon{Terms: &Terms{Classes: []mention.Class{{Type: mention.Concept}}}}, pipeline.Profile{Terms: true, Portable: true})
	parser := nlp.English().NewParser()
	return l, func(text string) (*mention.Discourse, []Term) {
		p := new(mention.Finder).Words(parser.Parse(text), simd.Matrix{})
		return p, l.Identify(p, Spans(l.Listed(p)))
	}
}

func TestTermsAreLinkedInAnyForm(t *testing.T) {
	l, find := listedTerms(t)
	for text, want := range map[string]string{
		"We saw cadmium-induced erosions.":                        "cadmium=m1 erosions=f1",
		"The erosive effect led to hardness loss.":                "erosive=f1 hardness loss=f4",
		"AS is as cheap as CADMIUM.":                              "AS=m2 CADMIUM=m1",
		"We measured thermal cracking (TC). Then TC stopped.":     "thermal cracking=f2 TC=f2 TC=f2",
		"We measured thermal cracking (XY). Then XY and TC fell.": "thermal cracking=f2",
	} {
		p, terms := find(text)
		var got []string
		for _, term := range terms {
			got = append(got, fmt.Sprintf("%s=%s", p.Written(term.Run), l.View.KB.ID(term.Entity)))
		}
		if strings.Join(got, " ") != want {
			t.Errorf("%q gives %q, want %q", text, got, want)
		}
	}
}

func TestTermsAreInOrderAndWithinSentences(t *testing.T) {
	_, find := listedTerms(t)
	words := rapid.SampledFrom([]string{"thermal", "cracking", "(", ")", "TC", "(TC)", "loss", "of", "hardness", ".", "\n", "AS", "é", "-", ","})
	testenv.Check(t, func(t *rapid.T) {
		p, terms := find(strings.Join(rapid.SliceOfN(words, 0, 40).Draw(t, "words"), " "))
		for i, term := range terms {
			overlaps := slices.ContainsFunc(terms[:i], func(before Term) bool { return before.End > term.Start })
			if overlaps || p.Words[term.Start].Sentence != p.Words[term.End-1].Sentence {
				t.Fatalf("term %d of %v overlaps another or leaves its sentence", i, terms)
			}
		}
	})
}
