package factmill

import (
	"reflect"
	"slices"
	"strings"
	"testing"

	"pgregory.net/rapid"

	"github.com/factmill/factmill/fact"
	"github.com/factmill/factmill/internal/ml/bert/berttest"
	"github.com/factmill/factmill/internal/stream/parallel"
	"github.com/factmill/factmill/internal/testenv"
	"github.com/factmill/factmill/schema"
)

func TestTheDefaultModelPointsIntoAnyText(t *testing.T) {
	e := must(NewExtractor(Config{Filter: &fact.Filter{Inferred: true}, Explain: true}))
	words := rapid.SampledFrom(strings.Split("Ada Obi|ACME|she|its|the firm|was born in|married|chief executive|1990|$5 million|didn’t|(|)|,|.|\n\n|é|日本|-\n|<p>|", "|"))
	testenv.Check(t, func(rt *rapid.T) {
		text := strings.Join(rapid.SliceOfN(words, 0, 40).Draw(rt, "words"), " ")
		for _, f := range must(e.Extract(t.Context(), Document{Title: "Obi", Text: text + "."})) {
			for _, e := range f.Evidence {
				sentence, object := e.SentenceSpan, e.ObjectSpan
				if !(f.Confidence >= 0 && f.Confidence <= 1) || object[0] < sentence[0] || object[1] > sentence[1] || max(sentence[1], e.SubjectSpan[1]) > len([]rune(text))+1 {
					rt.Fatalf("got %+v", f)
				}
			}
		}
	})
}

func TestAnExtendedModelKeepsAllThatItKnew(t *testing.T) {
	const text = "Ada Obi was born in Lagos. Corvid Labs sued Tarn Holdings in 2019."
	relations := &schema.Schema{Relations: []schema.Relation{{ID: "sued", Description: "one party took another to court",
		Examples: []string{"[Norvane](subject) sued [Keltrix](object) last year.", "[Orlo Bank](object) is being sued by [Ida Marsh](subject)."}}}}
	extract := func(m *Model) []Fact { return must(must(NewExtractor(Config{Model: m})).Text(t.Context(), text)) }
	before, after := extract(nil), extract(must(Train(t.Context(), nil, TrainConfig{Schema: relations})))
	sued := slices.IndexFunc(after, func(f Fact) bool {
		return f.Property == "sued" && f.SubjectLabel == "Corvid Labs" && f.ObjectLabel == "Tarn Holdings"
	})
	kept := slices.DeleteFunc(slices.Clone(after), func(f Fact) bool { return f.Property == "sued" })
	if sued < 0 || len(before) == 0 || !reflect.DeepEqual(kept, before) {
		t.Errorf("had %+v, and then %+v", before, after)
	}
}

func TestARelationHoldsOneWayUnlessAnExampleShowsBoth(t *testing.T) {
	const forward, reverse = "[Norvane](subject) competes with [Keltrix](object).", "[Norvane](object) competes with [Keltrix](subject)."
	for want, examples := range map[int][]string{1: {forward}, 2: {forward, reverse}} {
		relations := &schema.Schema{Relations: []schema.Relation{{ID: "rival", Description: "one company competes with another", Examples: examples}}}
		e := must(NewExtractor(Config{Schema: relations, Filter: &fact.Filter{MinConfidence: 0.5, Properties: []string{"rival"}}}))
		if facts := must(e.Text(t.Context(), "Corvid Labs competes with Tarn Holdings.")); len(facts) != want {
			t.Errorf("%q: got %+v, want %d facts", examples, facts, want)
		}
	}
}

func TestAnEncoderLearnsFromAKB(t *testing.T) {
	k := exampleKB(t)
	m := must(Train(t.Context(), parallel.Values(examplePages()), TrainConfig{KB: k, Encoder: berttest.Folder(t)}))
	facts, known := must(must(NewExtractor(Config{KB: k, Model: m})).Extract(t.Context(), examplePages()...)), 0
	for _, f := range facts {
		if f.Status == fact.Known {
			known++
		}
	}
	if known < 50 || 2*known < len(facts) {
		t.Errorf("the KB has %d of the %d facts, want most", known, len(facts))
	}
}

func TestFirmsInLikeSentencesStayApart(t *testing.T) {
	e := must(NewExtractor(Config{Filter: &fact.Filter{MinConfidence: 0.5, Properties: []string{"P159"}}}))
	for _, firms := range [][2]string{{"Acme Corp.", "Zenith Ltd"}, {"Pellam Labs", "Keltrix Labs"}, {"Tarn Holdings", "Tarn Foods"}} {
		got := map[string]string{}
		for _, f := range must(e.Text(t.Context(), firms[0]+" is based in Denver. "+firms[1]+" is based in Leeds.")) {
			got[f.ObjectLabel] = f.SubjectLabel
		}
		if got["Denver"] != firms[0] || got["Leeds"] != firms[1] {
			t.Errorf("%q: got %v", firms, got)
		}
	}
}

func TestATitleBesideANameHasItsOrganisation(t *testing.T) {
	for _, model := range []string{BuiltinName, FastName} {
		e := must(NewExtractor(Config{Model: must(LoadModel(model)), Filter: &fact.Filter{MinConfidence: 0.5, Properties: []string{"P39"}}}))
		for _, title := range []string{"chief executive", "chairman", "finance director"} {
			if facts := must(e.Text(t.Context(), "Microsoft "+title+" Ann Lee said that sales rose.")); len(facts) != 1 || facts[0].Qualifiers.Of != "Microsoft" {
				t.Errorf("%s, %s: got %+v", model, title, facts)
			}
		}
	}
}
