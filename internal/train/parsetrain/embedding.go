package parsetrain

import (
	"cmp"
	"maps"
	"math"
	"math/rand/v2"
	"slices"
	"strings"
	"unicode"

	"github.com/factmill/factmill/internal/ml/brown"
	"github.com/factmill/factmill/internal/ml/nn"
	"github.com/factmill/factmill/internal/ml/parsenet"
	"github.com/factmill/factmill/internal/ml/simd"
)

// embedding is the table of feature rows as it is being learned.
//
// A word also has a prior: its pretrained vector, through a learned projection,
// and rows for its clusters. That is added into the word's own row at the end,
// so a parser needs neither vectors nor clusters to run.
type embedding struct {
	features parsenet.Index
	words    []wordRows // for each word of the lexicon
	priors   []prior    // for each feature
	counts   []int      // for each feature
	vectors  int        // the length of one

	table simd.Matrix // the features' rows, then the clusters'
	adam  *nn.RowAdam
}

type wordRows struct {
	word, written int32 // or unknown
	parts         []int32
}

type prior struct {
	vector   []float32
	clusters []int32
}

// mostLearned bounds the features that have no pretrained vector, and so the size of a parser file.
const mostLearned = 28_000

func newEmbedding(l *lexicon, o Options) *embedding {
	e := &embedding{vectors: 1}
	counts, spellings := countFeatures(l)
	vectors := map[uint32][]float32{}
	if o.Vectors != nil {
		e.vectors = o.Vectors.Values.Cols
		for i, word := range o.Vectors.Words {
			key := parsenet.Word{Text: word}.Features(nil)[0]
			if _, seen := vectors[key]; !seen && !strings.ContainsFunc(word, unicode.IsDigit) {
				vectors[key], spellings[key] = o.Vectors.Values.Row(i), word
			}
		}
	}
	e.features = parsenet.NewIndex(chooseFeatures(counts, vectors))
	rows := int32(len(e.features.Keys))
	clusterRows := map[uint32]int32{}
	for _, key := range e.features.Keys {
		p := prior{vector: vectors[key]}
		for _, prefix := range clusterPrefixes(o.Clusters, spellings[key]) {
			if clusterRows[prefix] == 0 {
				clusterRows[prefix], rows = rows, rows+1
			}
			p.clusters = append(p.clusters, clusterRows[prefix])
		}
		e.priors, e.counts = append(e.priors, p), append(e.counts, counts[key])
	}
	for _, word := range l.words {
		e.words = append(e.words, e.rowsOf(word))
	}
	e.table = simd.NewMatrix(int(rows), int(o.Shape.Embedding))
	e.adam = nn.NewRowAdam(e.table.Rows, e.table.Cols)
	return e
}

// countFeatures returns the count of each feature, and a spelling for each that is a word.
func countFeatures(l *lexicon) (map[uint32]int, map[uint32]string) {
	counts, spellings := map[uint32]int{}, map[uint32]string{}
	for id, word := range l.words {
		keys := word.Features(nil)
		spellings[keys[0]] = word.Text
		for _, key := range keys {
			counts[key] += l.counts[id]
		}
	}
	delete(counts, parsenet.Absent)
	return counts, spellings
}

// chooseFeatures returns, in order, the words with vectors and the commonest
// other features. One seen once is left out, so that training meets unknown words.
func chooseFeatures(counts map[uint32]int, vectors map[uint32][]float32) []uint32 {
	var keys []uint32
	for key, count := range counts {
		if count > labelledWeight && vectors[key] == nil {
			keys = append(keys, key)
		}
	}
	slices.SortFunc(keys, func(a, b uint32) int { return cmp.Or(counts[b]-counts[a], cmp.Compare(a, b)) })
	keys = slices.AppendSeq(keys[:min(len(keys), mostLearned)], maps.Keys(vectors))
	slices.Sort(keys)
	return keys
}

func clusterPrefixes(table *brown.Table, word string) []uint32 {
	if table == nil || word == "" {
		return nil
	}
	path := table.Find(word)
	if path == 0 {
		return nil
	}
	return slices.Compact([]uint32{path.Prefix(4), path.Prefix(8), path.Prefix(31)})
}

func (e *embedding) rowsOf(word parsenet.Word) wordRows {
	keys := word.Features(nil)
	rows := wordRows{word: e.features.Find(keys[0]), written: e.features.Find(keys[1])}
	for _, key := range keys[parsenet.WordFeatures:] {
		if row := e.features.Find(key); row != unknown {
			rows.parts = append(rows.parts, row)
		}
	}
	return rows
}

// sample appends the rows of a word, and returns its vector if it has one. It
// hides a word's own rows, the more often the rarer it is, and at times its
// prior too, so that the network learns to do without them.
func (e *embedding) sample(r *rand.Rand, word int32, rows []int32) ([]int32, []float32) {
	const hideAll, hideOwn = 0.04, 0.06
	w, chance := &e.words[word], r.Float32()
	rows = append(rows, w.parts...)
	if w.word == unknown || chance < hideAll {
		return rows, nil
	}
	for _, row := range [...]int32{w.word, w.written} {
		if row != unknown && chance > hideAll+hideOwn+labelledWeight/float32(labelledWeight+e.counts[row]) {
			rows = append(rows, row)
		}
	}
	return append(rows, e.priors[w.word].clusters...), e.priors[w.word].vector
}

// update takes a step of Adam on the rows that the shards used.
func (e *embedding) update(shards []*shard, step simd.AdamStep) {
	for _, s := range shards {
		for i, rows := range s.rows {
			for _, row := range rows {
				simd.Axpy(e.adam.Gradient(int(row)), 1, s.dInput.Row(i))
			}
		}
	}
	e.adam.Update(e.table, step)
}

// round fills in the table of w, with each word's prior added to its row.
func (e *embedding) round(w *parsenet.Weights, projection simd.Matrix) {
	w.Features = e.features
	for i, p := range e.priors {
		row := slices.Clone(e.table.Row(i))
		simd.SumRows(row, e.table.Data, p.clusters)
		if p.vector != nil {
			simd.VecMat(row, p.vector, projection)
		}
		scale := max(slices.Max(row), -slices.Min(row), 1e-9) / 127
		for _, v := range row {
			w.Table = append(w.Table, int8(math.Round(float64(v/scale))))
		}
		w.Scales = append(w.Scales, scale)
	}
}
