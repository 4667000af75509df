// Package factmill reads text and returns facts for a knowledge base (KB), each with
// its evidence and the probability that the evidence states it.
//
// For facts from any English text, make an [Extractor] with the zero [Config] and call
// [Extractor.Text]. Give the Config a KB from package kb to link the facts to it.
//
// To learn the relations of your own KB, call [Train] on documents about its entities, and
// put the [Model] in the Config. [Enrich] does both in one pass over the documents.
// Package corpus reads documents from files, and package fact reads and writes facts.
package factmill

import (
	_ "embed" // For the built-in models.
	"fmt"
	"io"
	"os"
	"sync"
	"unsafe"

	"github.com/factmill/factmill/corpus"
	"github.com/factmill/factmill/fact"
	"github.com/factmill/factmill/internal/ml/network"
	"github.com/factmill/factmill/internal/paper"
	"github.com/factmill/factmill/internal/pipeline"
	"github.com/factmill/factmill/internal/pipeline/encoder"
	"github.com/factmill/factmill/internal/pipeline/modelfile"
	"github.com/factmill/factmill/internal/pipeline/qualify"
	"github.com/factmill/factmill/internal/pipeline/score"
)

// Fact is a statement that a text makes.
type Fact = fact.Fact

// Document is a text, with the title and KB entity of its page where it has them.
type Document = corpus.Document

// Progress is told how far a long job has come. total is 0 when it is not known.
type Progress func(stage, unit string, done, total int64)

func (p Progress) report(stage, unit string, done, total int64) {
	if p != nil {
		p(stage, unit, done, total)
	}
}

// Model is a trained relation model. It is safe to share.
type Model struct{ inner *score.Model }

//go:embed models/english.model
var builtinFile string

//go:embed models/fast.model
var fastFile string

//go:embed models/stated.head
var builtinHeadFile string

// builtinHead says whether an English sentence states a fact. Each model of distant labels starts with a copy.
var builtinHead = sync.OnceValues(func() (*score.Head, error) { return modelfile.DecodeHead(embedded(builtinHeadFile)) })

//go:embed models/qualifiers.head
var qualifiersFile string

// qualifiers says when the facts of any model held.
var qualifiers = sync.OnceValues(func() (*qualify.Head, error) { return qualify.Decode(embedded(qualifiersFile)) })

// embedded returns a file's bytes, which are only ever read.
func embedded(file string) []byte { return unsafe.Slice(unsafe.StringData(file), len(file)) }

// The names of the built-in models, for LoadModel.
const (
	BuiltinName = "builtin"        // The default, which reads with a pretrained encoder.
	FastName    = encoder.FastName // It reads with the parser and hashed features.
)

var builtin = sync.OnceValues(func() (*Model, error) { return decodeModel(embedded(builtinFile)) })

var fast = sync.OnceValues(func() (*Model, error) {
	m, err := decodeModel(embedded(fastFile))
	if err == nil {
		m.inner.Infers = false
		m.inner.Head, err = builtinHead()
	}
	return m, err
})

func decodeModel(data []byte) (*Model, error) {
	loaders := paper.Loaders()
	loaders["network"] = network.Load
	m, err := modelfile.Decode(data, loaders)
	if err != nil {
		return nil, err
	}
	return &Model{m}, nil
}

// LoadModel reads a model that [Model.WriteTo] wrote. The empty path and [BuiltinName] give the default one, and [FastName] the fast one.
func LoadModel(path string) (*Model, error) {
	switch path {
	case "", BuiltinName:
		return builtin()
	case FastName:
		return fast()
	}
	data, err := os.ReadFile(path)
	if err != nil {
		return nil, err
	}
	m, err := decodeModel(data)
	if err != nil {
		return nil, fmt.Errorf("%s: %w", path, err)
	}
	return m, nil
}

// WriteTo writes the model as a file.
func (m *Model) WriteTo(w io.Writer) (int64, error) {
	data, err := modelfile.Encode(m.inner)
	if err != nil {
		return 0, err
	}
	n, err := w.Write(data)
	return int64(n), err
}

// Property is a relation that a model finds.
type Property struct {
	ID, Label string
	Examples  int         // The labelled pairs that it was learned from.
	Agreement []Agreement // By rising threshold.
}

// Agreement says how facts at or above a confidence fared against statements or labels that were hidden from training.
type Agreement struct {
	Threshold     float64
	Judged, Right int
}

// Properties lists what the model can find.
func (m *Model) Properties() []Property {
	properties := make([]Property, len(m.inner.Properties))
	for i, p := range m.inner.Properties {
		properties[i] = Property{ID: p.ID, Label: p.Label, Examples: p.Examples}
		for t, a := range p.Agreement {
			properties[i].Agreement = append(properties[i].Agreement, Agreement{score.Thresholds[t], a.Judged, a.Right})
		}
	}
	return properties
}

// Report says what a model was trained on.
type Report struct {
	Pages, Words int
	Pairs        int // Of mentions that might be related.
	Labels       int // Pairs that are.
	// Calibrated is false when too few hidden facts could be judged. The confidences then rank facts, but are not probabilities.
	Calibrated bool
	// Coverage estimates the share of the documents' facts that the KB has. It is 0 unless the model learned its entities from the KB.
	Coverage float32
	// Losses says at which stages labels could not be used. Of a KB about the pages' own entities, it follows a few hundred pages.
	Losses Losses
}

// Losses counts what was lost at each stage, with examples.
type Losses = pipeline.Losses

// Report describes the model's training.
func (m *Model) Report() Report { return Report(m.inner.Report) }

// ReadsEvidence reports whether the model has a head that was learned from facts read beside their evidence.
// Without one, its confidence is calibrated on the labels that it was trained on.
func (m *Model) ReadsEvidence() bool { return m.inner.ReadsEvidence() }
