package neural

import (
	"math"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"

	"pgregory.net/rapid"

	"github.com/factmill/factmill/internal/ml/bert"
	"github.com/factmill/factmill/internal/ml/bert/berttest"
	"github.com/factmill/factmill/internal/ml/nn"
	"github.com/factmill/factmill/internal/ml/simd"
	"github.com/factmill/factmill/internal/pipeline/mention"
	"github.com/factmill/factmill/nlp"
)

func tokenizer(t *testing.T, words ...string) *bert.Tokenizer {
	t.Helper()
	m, err := bert.Load(berttest.Folder(t, words...))
	if err != nil {
		t.Fatal(err)
	}
	return m.Tokenizer
}

// marked reads a text in which each of the names is a person's.
func marked(text string, names ...string) *mention.Discourse {
	p := new(mention.Finder).Words(nlp.English().NewParser().Parse(text), simd.Matrix{})
	var spans []mention.Span
	for i := int32(0); int(i) < len(p.Words); i++ {
		for end := min(i+3, int32(len(p.Words))); end > i; end-- {
			if run := (mention.Run{Start: i, End: end}); slices.Contains(names, p.Written(run)) {
				spans, i = append(spans, mention.Span{Run: run}), end-1
			}
		}
	}
	p.Mark(spans, NameClasses, mention.Extras{})
	return p
}

func TestWindowsCoverEachWordOnceAndFit(t *testing.T) {
	spelling, parser := tokenizer(t), nlp.English().NewParser()
	rapid.Check(t, func(t *rapid.T) {
		words := rapid.SliceOfN(rapid.SampledFrom([]string{"Ada", "wrote", "didn't", "it.", "\n\n", "über", "Incomprehensibilities", "日本"}), 0, 300).Draw(t, "words")
		p, places := new(mention.Finder).Words(parser.Parse(strings.Join(words, " ")), simd.Matrix{}), rapid.IntRange(32, 512).Draw(t, "places")
		var pieces Pieces
		pieces.Spell(spelling, p)
		done := int32(0)
		for _, w := range pieces.Windows(p, places) {
			var in bert.Input
			pieces.AppendTo(&in, w)
			if w.Own != done || w.Start > w.Own || w.End <= w.Own || len(in.Pieces) > places || len(in.Kinds) != len(in.Pieces) {
				t.Fatalf("after word %d comes window %v of %d pieces", done, w, len(in.Pieces))
			}
			done = w.End
		}
		if int(done) != len(p.Words) {
			t.Fatalf("the windows end at word %d of %d", done, len(p.Words))
		}
	})
}

func TestContractionsAreSpelledAsTheEncoderLearnedThem(t *testing.T) {
	spelling := tokenizer(t, "didn", "did", "'")
	var pieces Pieces
	pieces.Spell(spelling, marked("She didn’t."))
	if want := spelling.Append(nil, "She didn't."); !slices.Equal(pieces.ids, want) {
		t.Errorf("got pieces %v, want %v", pieces.ids, want)
	}
}

func TestPairGradientsAgreeWithDifferences(t *testing.T) {
	r, p := rand.New(rand.NewPCG(1, 2)), marked("Ada Obi married Tom in 1990. She met Eve.", "Ada Obi", "Tom", "Eve")
	heads, params := NewHeads(r, 32, 3), new(nn.Params)
	for _, weights := range heads.All() {
		params.Add(*weights)
	}
	w := NewWords(p, nil, nil, Window{0, 0, int32(len(p.Words))})
	w.Vectors = nn.Random(r, len(p.Words), 32, 1)
	pairs, pairer, g := AppendPairs(nil, p, 0, 0, int32(len(p.Mentions))), Pairer{Heads: heads, Learning: true}, params.NewGradients()
	along := nn.Random(r, 2*len(pairs), PairWidth, 1)
	loss := func() float32 {
		pairer.Start(&w)
		return simd.Dot(pairer.Vectors(pairs).Data, along.Data)
	}
	loss()
	slopes := map[string][2][]float32{"words": {w.Vectors.Data, pairer.Backward(g, simd.View(slices.Clone(along.Data), along.Rows, along.Cols)).Data}}
	for name, weights := range map[string]*nn.Param{"word": heads.Word.W, "mention": heads.Mention.W, "nearness": heads.Nearness, "features": heads.Features, "pair": heads.Pair.W} {
		slopes[name] = [2][]float32{weights.Data, g.Of(weights).Data}
	}
	for name, s := range slopes {
		const step = 0.02
		values, slope := s[0], s[1]
		length := float32(math.Sqrt(float64(simd.Dot(slope, slope))))
		simd.Axpy(values, step/length, slope)
		up := loss()
		simd.Axpy(values, -2*step/length, slope)
		down := loss()
		simd.Axpy(values, step/length, slope)
		if got := (up - down) / (2 * step); !(math.Abs(float64(got/length-1)) < 0.03) {
			t.Errorf("%s: the loss rises by %v along a gradient of length %v", name, got, length)
		}
	}
}

func TestResolve(t *testing.T) {
	const sure, no = 4, -4
	for _, c := range []struct {
		name, text string
		links      []Link
		want       []int32
	}{
		{"a pronoun takes its best name", "Ada Obi met Eve. She left.", []Link{{Pair{0, 1}, no}, {Pair{0, 2}, 0}, {Pair{1, 2}, 1}}, []int32{0, 1, 1}},
		{"its nearest link counts most", "Eve, Eve and Obi wept. Eve saw her.", []Link{{Pair{0, 1}, sure}, {Pair{0, 3}, sure},
			{Pair{0, 4}, sure}, {Pair{1, 4}, sure}, {Pair{2, 4}, 0}, {Pair{3, 4}, no}}, []int32{0, 0, 2, 0, 2}},
		{"a name after its pronoun", "When she left, Eve wept.", []Link{{Pair{0, 1}, sure}}, []int32{1, 1}},
		{"a pronoun that nothing suits", "Eve wept. He left.", []Link{{Pair{0, 1}, no}}, []int32{0, 1}},
		{"the model parts two of one surname", "Ada Obi wept. Mr Obi left.", []Link{{Pair{0, 1}, no}}, []int32{0, 1}},
		{"unlike names are not one for their surroundings", "Ada Obi wept. Eve wept.", []Link{{Pair{0, 1}, sure}}, []int32{0, 1}},
		{"nor are names that differ in one word", "Ada Obi wept. Ada Lee wept.", []Link{{Pair{0, 1}, sure}}, []int32{0, 1}},
		{"a sentence can give another name", "Ada Obi, known as Eve, wept.", []Link{{Pair{0, 1}, sure}}, []int32{0, 0}},
		{"spelling joins what the model never saw together", "Ada Obi wept. Eve left. Obi wept. Eve left.", nil, []int32{0, 1, 0, 1}},
	} {
		if got := Resolve(marked(c.text, "Ada Obi", "Ada Lee", "Obi", "Eve"), c.links).Heads; !slices.Equal(got, c.want) {
			t.Errorf("%s: got %v, want %v", c.name, got, c.want)
		}
	}
}
