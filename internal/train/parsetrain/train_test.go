package parsetrain

import (
	"bytes"
	"context"
	"errors"
	"math"
	"math/rand/v2"
	"os"
	"path/filepath"
	"reflect"
	"slices"
	"testing"

	"github.com/factmill/factmill/internal/conllu"
	"github.com/factmill/factmill/internal/eval/gold"
	"github.com/factmill/factmill/internal/ml/nn"
	"github.com/factmill/factmill/internal/ml/parsenet"
	"github.com/factmill/factmill/internal/ml/simd"
	"github.com/factmill/factmill/internal/ml/wordvec"
	"github.com/factmill/factmill/internal/stream/parallel"
	"github.com/factmill/factmill/internal/testenv"
	"github.com/factmill/factmill/nlp"
)

func must[T any](v T, err error) T {
	if err != nil {
		panic(err)
	}
	return v
}

func tiny() Options {
	doc := must(parallel.Collect(conllu.ReadFile("testdata/tiny.conllu")))[0].Doc
	shape := parsenet.Shape{Embedding: 16, Units: 32, Layers: 2, Arc: 32, Relation: 32}
	return Options{Treebank: []*nlp.Doc{doc, doc}, Shape: shape, Epochs: 1200, Threads: 1}
}

func TestGradients(t *testing.T) {
	o, r := tiny(), rand.New(rand.NewPCG(1, 1))
	o.Vectors = &wordvec.Vectors{Words: []string{"ferry", "ropes"}, Values: simd.View([]float32{1, -1, 0.5, 2}, 2, 2)}
	data := must(gather(t.Context(), o))
	net := newNetwork(r, o.Shape, newEmbedding(&data.lexicon, o))
	for i := range net.embedding.table.Data {
		net.embedding.table.Data[i] = r.Float32() - 0.5
	}
	examples, dropout := data.treebank[:3], nn.NewDropout(r, 0.2)
	slices.SortFunc(examples, func(a, b example) int { return len(b) - len(a) })
	learn := func() (*shard, float64) {
		s := net.newShard(1)
		s.examples, s.dropout = examples, dropout
		return s, s.learn(1)
	}
	// The slope along the gradient must be the gradient's length.
	check := func(what int, values, gradient []float32) {
		const h = 0.005
		length := math.Sqrt(float64(simd.Dot(gradient, gradient)))
		simd.Axpy(values, float32(h/length), gradient)
		_, up := learn()
		simd.Axpy(values, float32(-2*h/length), gradient)
		_, down := learn()
		simd.Axpy(values, float32(h/length), gradient)
		if slope := (up - down) / (2 * h); !(math.Abs(slope-length) < 0.02*length) {
			t.Errorf("matrix %d: the gradient has length %v, and the slope is %v", what, length, slope)
		}
	}
	s, _ := learn()
	for i, p := range net.params.All {
		check(i, p.Data, s.gradients.Of(p).Data)
	}
	table := make([]float32, len(net.embedding.table.Data))
	for i, rows := range s.rows {
		simd.AddToRows(table, rows, slices.Repeat([]float32{1}, len(rows)), s.dInput.Row(i))
	}
	check(-1, net.embedding.table.Data, table)
}

func TestOverfitSaveReload(t *testing.T) {
	o := tiny()
	data := must(Train(t.Context(), o))
	path := filepath.Join(t.TempDir(), "tiny.parser")
	if err := os.WriteFile(path, data, 0o600); err != nil {
		t.Fatal(err)
	}
	// The stored file is one that version 1 of the format wrote, from this treebank.
	for _, path := range []string{path, "testdata/version1.parser"} {
		want := o.Treebank[0]
		if got := must(nlp.Load(path)).NewParser().Parse(want.Text); !reflect.DeepEqual(got, want) {
			t.Errorf("%s:\ngot  %v\nwant %v", path, got, want)
		}
	}
	if o.Threads = 3; !bytes.Equal(must(Train(t.Context(), o)), data) {
		t.Error("three threads gave other bytes than one")
	}
}

func TestTrainStopsWhenCancelled(t *testing.T) {
	ctx, cancel := context.WithCancel(t.Context())
	o := tiny()
	o.Progress = func(_, _ int64) { cancel() }
	if _, err := Train(ctx, o); !errors.Is(err, context.Canceled) {
		t.Errorf("got %v", err)
	}
}

func TestScoresCountEachMistake(t *testing.T) {
	want, got := tiny().Treebank[0], tiny().Treebank[0]
	tokens := got.Sentences[1].Tokens
	tokens[0].Head = 1                                  // a wrong head
	tokens[1].Dep = nlp.Compound                        // a wrong relation
	tokens[2].Dep, tokens[2].Tag = nlp.NsubjPass, nlp.X // a subtype is no mistake
	tokens[5].End--                                     // a wrong token, and so a wrong head for "North"
	var s Scores
	s.addTrees(want, got)
	if right := [...]int{s.Sentences.Right, s.Tokens.Right, s.Tags.Right, s.UAS.Right, s.LAS.Right}; right != [...]int{4, 22, 21, 20, 19} {
		t.Errorf("%+v", s)
	}
}

func TestMentions(t *testing.T) {
	path := filepath.Join(t.TempDir(), "names.jsonl")
	const line = `{"text": "Zoë sang reggae at Holm Hall in 1990", "entities": [{"type": "PER", "spans": [[0, 3]]}, ` +
		`{"type": "musicgenre", "spans": [[9, 15]]}, {"type": "PER", "spans": [[19, 23]]}, ` +
		`{"type": "location", "spans": [[19, 28]]}, {"type": "TIME", "spans": [[32, 36]]}]}`
	if err := os.WriteFile(path, []byte(line), 0o600); err != nil {
		t.Fatal(err)
	}
	doc := must(parallel.Collect(gold.Read(path)))[0]
	var got []string
	for _, m := range mentions(&doc) {
		got = append(got, m.In(doc.Text)+"/"+m.kind.String())
	}
	if !slices.Equal(got, []string{"Zoë/person", "Holm Hall/place"}) {
		t.Errorf("got %q", got)
	}
}

func TestEnglishKeepsItsScores(t *testing.T) {
	treebank := must(ReadTreebanks([]string{testenv.Shared(t, "data/ud/en_ewt-dev.conllu.gz")}))
	_, heldOut, err := ReadNames([]string{testenv.Shared(t, "data/gold/redocred-train.jsonl.gz")})
	if err != nil {
		t.Fatal(err)
	}
	s := must(Score(t.Context(), nlp.English(), treebank, heldOut, 0))
	if s.LAS.F1() < 0.85 || s.NameSpans.F1() < 0.88 {
		t.Errorf("LAS %v, names %v", s.LAS.F1(), s.NameSpans.F1())
	}
}
