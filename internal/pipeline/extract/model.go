// Package extract finds the facts of linked pages, as a map, a sort and a reduce.
//
// The map classifies and ranks the pairs of one document, and emits a record for each
// sentence that may state a fact. The reduce merges the records of one fact, in whatever
// order they come, into a calibrated confidence and the best evidence. Classifying in the
// map keeps the sort small: only a few pairs in a hundred get that far.
package extract

import (
	"bytes"
	"encoding/binary"
	"encoding/gob"
	"errors"
	"fmt"
	"hash/crc32"
	"io"
	"slices"

	"github.com/factmill/factmill/internal/ml/boost"
	"github.com/factmill/factmill/internal/ml/classify"
	"github.com/factmill/factmill/internal/ml/network"
	"github.com/factmill/factmill/internal/paper/fasttext"
	"github.com/factmill/factmill/internal/paper/hypenet"
	"github.com/factmill/factmill/internal/paper/maxent"
	"github.com/factmill/factmill/internal/pipeline/feature"
	"github.com/factmill/factmill/internal/pipeline/link"
)

// Model is all that training learns.
type Model struct {
	FeatureVersion int
	Parser         string // The fingerprint of the parser that it was trained with, unless that was the built-in one.
	Learner        string // A key of loaders.
	Wide           bool   // See feature.Writer.
	// TextOnly says that the classifier knows nothing of a KB's entities, so that any KB, or none, will do.
	TextOnly bool

	Properties []Property // One for each label of the classifier.
	Lexicon    *link.Lexicon
	Rankers    [2]Ranker // For each View.
	Report     Report

	classifier classify.Classifier
}

// Property is a relation that a model finds.
type Property struct {
	ID, Label string
	Examples  int  // Pairs that it was learned from.
	Dated     bool // Its objects are dates.
	// Offsets corrects the classifier's log-odds for this property, in each View.
	Offsets [2]float32
	// Agreement counts, at each of the Thresholds, the held-out facts that could be judged and those that were right.
	Agreement [len(Thresholds)]Agreement
}

// Thresholds are the confidences at which training reports agreement.
var Thresholds = [...]float64{0.5, 0.8, 0.9}

// Agreement is a count of judged facts, and of the right ones among them.
type Agreement struct{ Judged, Right int }

// Report says what a model was trained on.
type Report struct {
	Pages, Words, Pairs, Labels int
	Calibrated                  bool // False when too few held-out facts could be judged.
}

// View says what the classifier saw of a pair's object.
type View uint8

// The two views.
const (
	TextView   View = iota // Its words alone.
	EntityView             // Also what the KB says of one of its candidates.
)

// Ranker turns a classifier's scores into a confidence. The zero Ranker leaves them as they are.
type Ranker struct {
	Trees boost.Trees
	// Calibration weighs the Evidence of a fact. It is added to the log-odds of the best sentence.
	// There is one for facts about a page's topic with a linked object, and one for the rest.
	Calibration, StrayCalibration Evidence
	// Doubt is taken off every confidence: a few hundred right facts do not show that none is ever wrong.
	Doubt float32
}

// Evidence sums up the sentences for one fact: a constant, the best one's log-odds,
// how far that exceeds even odds, how good the second is, and the log of their number.
type Evidence [5]float32

// Classifier returns the model's classifier.
func (m *Model) Classifier() classify.Classifier { return m.classifier }

// SetClassifier sets the model's classifier, which has a label for each of its properties.
func (m *Model) SetClassifier(c classify.Classifier) { m.classifier = c }

var loaders = map[string]func([]byte) (classify.Classifier, error){
	"network": network.Load, "fasttext": fasttext.Load, "maxent": maxent.Load, "hypenet": hypenet.Load,
}

// A model file is a 64-byte header, the classifier in its learner's own form, and the rest of the
// Model as a gob. The header is little-endian. Its CRC-32C covers everything after the header.
type header struct {
	Magic           [16]byte
	Version, CRC    uint32
	ClassifierBytes uint64
	_               [32]byte // Keeps the classifier's rows on cache lines.
}

const (
	magic         = "factmill model\n\x00"
	formatVersion = 1
)

func checksum(data []byte) uint32 { return crc32.Checksum(data, crc32.MakeTable(crc32.Castagnoli)) }

// stored is Model without its methods.
type stored Model

// gob numbers types in the order that a process first meets them, and writes the numbers out.
// Meeting these at start-up keeps a model's bytes from depending on what else was encoded before it.
func init() { _ = gob.NewEncoder(io.Discard).Encode(stored{}) }

// Encode returns the model as a file. The same model gives the same bytes.
func (m *Model) Encode() ([]byte, error) {
	h := header{Magic: [16]byte([]byte(magic)), Version: formatVersion}
	size := binary.Size(h)
	data, err := m.classifier.AppendBinary(make([]byte, size))
	if err != nil {
		return nil, err
	}
	h.ClassifierBytes = uint64(len(data) - size)
	file := bytes.NewBuffer(data)
	if err := gob.NewEncoder(file).Encode((*stored)(m)); err != nil {
		return nil, err
	}
	h.CRC = checksum(file.Bytes()[size:])
	_, err = binary.Encode(file.Bytes(), binary.LittleEndian, h)
	return file.Bytes(), err
}

var errDamaged = errors.New("the model is damaged or cut short; copy or train it again")

// Decode reads a model file, and goes on using data.
func Decode(data []byte) (*Model, error) {
	var h header
	size, err := binary.Decode(data, binary.LittleEndian, &h)
	switch {
	case err != nil || string(h.Magic[:]) != magic:
		return nil, errors.New("not a factmill model; make one with `factmill train`")
	case h.Version > formatVersion:
		return nil, fmt.Errorf("the model has format %d, from a newer factmill; upgrade to read it", h.Version)
	case h.ClassifierBytes > uint64(len(data)-size) || checksum(data[size:]) != h.CRC:
		return nil, errDamaged
	}
	end, m := size+int(h.ClassifierBytes), &Model{}
	if err := gob.NewDecoder(bytes.NewReader(data[end:])).Decode((*stored)(m)); err != nil {
		return nil, fmt.Errorf("%w: %w", errDamaged, err)
	}
	load := loaders[m.Learner]
	if m.FeatureVersion > feature.Version || load == nil {
		return nil, errors.New("the model is from a newer factmill; upgrade to read it")
	}
	if m.Lexicon == nil || !m.Lexicon.Valid() || slices.ContainsFunc(m.Rankers[:], func(r Ranker) bool { return !r.Trees.Fits(rankFeatures) }) {
		return nil, errDamaged
	}
	m.classifier, err = load(data[size:end])
	return m, err
}
