// Package paper hands the paper's classifiers and labellers to training. They lie in the packages below it,
// with the study that compares them. The rest of the product knows nothing of them.
package paper

import (
	"errors"
	"fmt"

	"github.com/factmill/factmill/corpus"
	"github.com/factmill/factmill/internal/ml/classify"
	"github.com/factmill/factmill/internal/paper/fasttext"
	"github.com/factmill/factmill/internal/paper/hypenet"
	"github.com/factmill/factmill/internal/paper/label"
	"github.com/factmill/factmill/internal/paper/maxent"
	"github.com/factmill/factmill/internal/pipeline/mention"
	"github.com/factmill/factmill/internal/pipeline/modelfile"
	"github.com/factmill/factmill/internal/train"
	"github.com/factmill/factmill/nlp"
)

// Loaders reads the classifiers that Trainer's learners wrote.
func Loaders() modelfile.Loaders {
	return modelfile.Loaders{"fasttext": fasttext.Load, "maxent": maxent.Load, "hypenet": hypenet.Load}
}

// Matchers returns a labeller's matcher for each thread of a training job.
func Matchers(l *label.Labeller) func() train.Matcher {
	return func() train.Matcher {
		matcher := l.NewMatcher()
		return func(doc *corpus.Document, parse *nlp.Doc) (matches []train.Match) {
			for _, m := range matcher.Match(doc, parse) {
				matches = append(matches, train.Match{Subject: m.Subject, Object: m.Object, Sentence: m.Sentence, X: mention.Run(m.X), Y: mention.Run(m.Y)})
			}
			return matches
		}
	}
}

// Trainer returns the learner with this name, or nil for the network, which is sized once the examples are known.
func Trainer(name, loss, vectors string) (classify.Trainer, error) {
	losses := map[string]fasttext.Loss{"": fasttext.OneVsAll, "ova": fasttext.OneVsAll, "softmax": fasttext.Softmax, "hs": fasttext.HierarchicalSoftmax}
	if _, ok := losses[loss]; !ok || loss != "" && name != "fasttext" {
		return nil, errors.New("a loss is for the fasttext classifier, and is ova, softmax or hs")
	}
	if vectors != "" && name != "hypenet" {
		return nil, errors.New("word vectors are for the hypenet classifier")
	}
	switch name {
	case "network":
		return nil, nil
	case "fasttext":
		// These features have no order, and their templates already hold the n-grams that matter.
		return fasttext.Trainer(fasttext.Options{Loss: losses[loss], NGrams: 1}), nil
	case "maxent":
		return maxent.Train, nil
	case "hypenet":
		v, err := hypenet.ReadVectors(vectors)
		return hypenet.Trainer(hypenet.Options{Vectors: v}), err
	}
	return nil, fmt.Errorf("no classifier is called %q; choose network, fasttext, maxent or hypenet", name)
}
