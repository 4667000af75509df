package study

import (
	"slices"
	"strconv"

	"github.com/factmill/factmill/internal/ml/classify"
	"github.com/factmill/factmill/internal/paper/fasttext"
	"github.com/factmill/factmill/internal/paper/hypenet"
	"github.com/factmill/factmill/internal/paper/label"
	"github.com/factmill/factmill/internal/paper/maxent"
)

// source is a way to get labelled pairs.
type source int

const (
	oneHop source = iota
	typedNegatives
	twoHops
	namesOnly
	nounPhrases
	sources
)

var sourceNames = [sources]string{"gazetteer", "typed negatives", "two hops", "gazetteer, names only", "noun phrases"}

type learner int

const (
	fastText learner = iota
	fastTextHierarchical
	fastTextDefaults
	maxEnt
	hypeNet
)

var modelNames = [...]string{"fasttext", "fasttext", "fasttext", "maxent", "hypenet"}

// setup is all that decides a score. The zero value is the paper's system (1).
type setup struct {
	source  source
	learner learner
	size    int // Of the training set; 0 for all of it.

	without                                      label.Part
	allSupports, sentences, ungrouped, bySubject bool
}

// row is a line of a table, with the paper's figures for instance of, birthplace and part of where it has them.
type row struct {
	experiment, variant string
	setup
	paper [3]float64
}

// Tables 2 to 5 of the paper were made on the private Alexa KB, which has no part-of relation.
var tables = []row{
	{"models", "", setup{}, [3]float64{96.44, 93.05, 72.87}},
	{"models", "", setup{learner: hypeNet}, [3]float64{93.90, 92.06, 48.73}},
	{"models", "", setup{learner: maxEnt}, [3]float64{58.45, 66.72, 45.13}},
	{experiment: "models", variant: "hierarchical softmax", setup: setup{learner: fastTextHierarchical}},
	{experiment: "models", variant: "default settings", setup: setup{learner: fastTextDefaults}},
	{experiment: "models", variant: "split by subject", setup: setup{bySubject: true}},
	{experiment: "models", variant: "X/Y only, split by subject", setup: setup{bySubject: true, without: label.Paths}},
	{experiment: "models", variant: "typed negatives", setup: setup{source: typedNegatives}},

	{"grouping", "grouped", setup{}, [3]float64{94.31, 87.63}},
	{"grouping", "ungrouped", setup{ungrouped: true}, [3]float64{93.85, 85.09}},
	{"satellites", "satellites", setup{}, [3]float64{94.31, 87.63}},
	{"satellites", "without satellites", setup{without: label.Satellites}, [3]float64{93.69, 84.42}},
	{"supports", "5 supports", setup{}, [3]float64{94.55, 87.56}},
	{"supports", "all supports", setup{allSupports: true}, [3]float64{94.33, 87.63}},

	{"features", "all features", setup{}, [3]float64{94.55, 87.56}},
	{"features", "without Brown", setup{without: label.Brown}, [3]float64{94.20, 87.51}},
	{"features", "without lemma", setup{without: label.Lemma}, [3]float64{94.17, 86.65}},
	{"features", "without POS", setup{without: label.Tag}, [3]float64{94.15, 87.71}},
	{"features", "without dep", setup{without: label.Dependency}, [3]float64{93.59, 86.53}},
	{"features", "without X/Y", setup{without: label.Entities}, [3]float64{93.63, 86.95}},
	{"features", "X/Y only", setup{without: label.Paths}, [3]float64{91.15, 81.15}},
	{"features", "full sentence", setup{without: label.Entities, sentences: true}, [3]float64{86.70, 87.09}},

	{experiment: "hops", variant: "one hop"},
	{experiment: "hops", variant: "two hops", setup: setup{source: twoHops}},
	{experiment: "labeller", variant: "gazetteer"},
	{experiment: "labeller", variant: "gazetteer, names only", setup: setup{source: namesOnly}},
	{experiment: "labeller", variant: "noun phrases", setup: setup{source: nounPhrases}},
}

// Experiments lists the experiments in the paper's order.
var Experiments = []string{"models", "size", "grouping", "satellites", "supports", "features", "hops", "labeller"}

// sizes are the points of Figure 5, which ends at the whole training set.
var sizes = []int{100, 1000, 2500, 10_000, 25_000, 0}

// plan returns the rows of some experiments, or of all if none is named.
func plan(experiments []string) []row {
	rows := slices.Clone(tables)
	for _, l := range []learner{fastText, hypeNet, maxEnt} {
		for _, size := range sizes {
			variant := "all"
			if size > 0 {
				variant = strconv.Itoa(size)
			}
			rows = append(rows, row{experiment: "size", variant: variant, setup: setup{learner: l, size: size}})
		}
	}
	slices.SortStableFunc(rows, func(a, b row) int {
		return slices.Index(Experiments, a.experiment) - slices.Index(Experiments, b.experiment)
	})
	return slices.DeleteFunc(rows, func(r row) bool { return len(experiments) > 0 && !slices.Contains(experiments, r.experiment) })
}

// Tuning is one choice of a learner's settings.
type Tuning struct {
	Rate     float32 `json:"rate,omitempty"`
	Epochs   int     `json:"epochs,omitempty"`
	MinCount int     `json:"min_count,omitempty"`
}

// grid lists the settings that validation chooses among.
func (l learner) grid(examples int) []Tuning {
	switch l {
	case fastTextDefaults:
		return []Tuning{{0.1, 5, 1}}
	case maxEnt:
		return []Tuning{{}}
	case hypeNet:
		epochs := hypenet.DefaultEpochs(examples)
		return []Tuning{{0.004, epochs, 0}, {0.02, epochs, 0}}
	}
	return []Tuning{{1, 5, 1}, {1, 5, 2}, {0.5, 20, 2}}
}

func (l learner) trainer(t Tuning, vectors *hypenet.Vectors) classify.Trainer {
	switch l {
	case maxEnt:
		return maxent.Train
	case hypeNet:
		return hypenet.Trainer(hypenet.Options{Vectors: vectors, Rate: t.Rate, Epochs: t.Epochs})
	case fastTextHierarchical:
		return fasttext.Trainer(fasttext.Options{Loss: fasttext.HierarchicalSoftmax, Rate: t.Rate, Epochs: t.Epochs, MinCount: t.MinCount})
	}
	return fasttext.Trainer(fasttext.Options{Loss: fasttext.Softmax, Rate: t.Rate, Epochs: t.Epochs, MinCount: t.MinCount})
}
