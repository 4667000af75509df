// Package modelfile stores a model as a file of named sections, and opens every released format.
//
// Format 2 is a file of package weights with these sections:
//
//	about         JSON: the profile, sources, learner, properties, calibration, report, and the names of the trees' inputs
//	classifier    in its learner's own form; and, or instead, for a neural model,
//	encoder.*     its 8-bit encoder, and
//	heads*        the weights above that
//	lexicon.ids   JSON: a list of the KB's ids
//	lexicon.*     the other lists of the lexicon, little-endian
//	ranker.*      boosted trees
//	spans         the span head, if the profile has Terms
//	head          a file of its own, if the model has a head; see head.go
package modelfile

import (
	"cmp"
	"encoding/binary"
	"encoding/json"
	"errors"
	"slices"

	"github.com/factmill/factmill/internal/ml/classify"
	"github.com/factmill/factmill/internal/ml/crf"
	"github.com/factmill/factmill/internal/ml/weights"
	"github.com/factmill/factmill/internal/pipeline"
	"github.com/factmill/factmill/internal/pipeline/link"
	"github.com/factmill/factmill/internal/pipeline/neural"
	"github.com/factmill/factmill/internal/pipeline/score"
)

const (
	magic   = "factmill model\n\x00"
	version = 2
)

var (
	errDamaged = errors.New("the model is damaged or cut short; copy or train it again")
	errNewer   = errors.New("the model is from a newer factmill; upgrade to read it")
)

// Loaders reads the classifier of each learner that a model may name.
type Loaders map[string]func([]byte) (classify.Classifier, error)

// about is the section of that name. Its fields' names are part of the format.
type about struct {
	Profile    pipeline.Profile
	Sources    score.Sources
	Learner    string
	Properties []score.Property
	Rankers    [score.Modes]score.Ranker
	Inputs     []string
	Report     score.Report
	Infers     bool
	Terms      *link.Terms `json:",omitempty"`
}

// list is a section that holds a slice of fixed-size items.
type list struct {
	name   string
	encode func() []byte
	decode func([]byte) error
}

func listOf[S ~[]T, T any](name string, items *S) list {
	return list{name, func() []byte { return weights.Pack(nil, []T(*items)) }, func(data []byte) error {
		*items = make(S, len(data)/binary.Size(new(T)))
		_, err := weights.Read(data, []T(*items))
		return err
	}}
}

func appendLists(sections []weights.Section, lists []list) []weights.Section {
	for _, l := range lists {
		sections = append(sections, weights.Section{Name: l.name, Data: l.encode()})
	}
	return sections
}

func readLists(file *weights.File, lists []list) (err error) {
	for _, l := range lists {
		err = cmp.Or(err, l.decode(file.Section(l.name)))
	}
	return err
}

func lists(m *score.Model) []list {
	x := m.Lexicon
	return []list{
		listOf("lexicon.keys", &x.Keys), listOf("lexicon.seen", &x.Seen), listOf("lexicon.uses", &x.Uses),
		listOf("lexicon.sense ends", &x.SenseEnds), listOf("lexicon.sense entities", &x.SenseEntities),
		listOf("lexicon.sense confirmed", &x.SenseConfirmed), listOf("lexicon.sense origins", &x.SenseOrigins),
		listOf("lexicon.classes", &x.Classes), listOf("lexicon.class counts", &x.ClassCounts),
		listOf("lexicon.labels", &x.Labels), listOf("lexicon.trees", &x.Trees),
		listOf("ranker.text", &m.Rankers[score.ByText].Trees), listOf("ranker.entity", &m.Rankers[score.ByEntity].Trees),
	}
}

// Encode returns a model as a file. The same model gives the same bytes.
func Encode(m *score.Model) ([]byte, error) {
	described, aboutErr := json.Marshal(about{m.Profile, m.Sources, m.Learner, m.Properties, m.Rankers, score.InputNames[:], m.Report, m.Infers, m.Lexicon.Terms})
	ids, idsErr := json.Marshal(m.Lexicon.IDs)
	learned, err := learnedSections(m)
	sections := slices.Concat([]weights.Section{{Name: "about", Data: described}}, learned, []weights.Section{{Name: "lexicon.ids", Data: ids}})
	sections = appendLists(sections, lists(m))
	if m.Head != nil {
		sections = append(sections, weights.Section{Name: "head", Data: EncodeHead(m.Head)})
	}
	if m.Profile.Terms && m.Neural == nil {
		head, headErr := m.Lexicon.Terms.Head.MarshalBinary()
		sections, err = append(sections, weights.Section{Name: "spans", Data: head}), cmp.Or(err, headErr)
	}
	return weights.Append(nil, magic, version, sections...), cmp.Or(aboutErr, idsErr, err)
}

func learnedSections(m *score.Model) (sections []weights.Section, err error) {
	if m.Neural != nil {
		sections, err = m.Neural.Sections()
	}
	if m.Classifier == nil || err != nil {
		return sections, err
	}
	classifier, err := m.Classifier.AppendBinary(nil)
	return append(sections, weights.Section{Name: "classifier", Data: classifier}), err
}

// Decode reads a model file, and goes on using data.
func Decode(data []byte, loaders Loaders) (*score.Model, error) {
	format, err := weights.Version(data, magic)
	switch {
	case err != nil:
		return nil, errors.New("not a factmill model; make one with `factmill train`")
	case format > version:
		return nil, errNewer
	}
	read := readFormat2
	if format == 1 {
		read = readFormat1
	}
	s, err := read(data)
	if err != nil || s.Lexicon == nil || !s.Lexicon.Valid() {
		return nil, errDamaged
	}
	s.Checksum = binary.LittleEndian.Uint32(data[len(magic)+4:])
	if s.Learner == score.NeuralLearner {
		return s.Model, nil
	}
	load := loaders[s.Learner]
	if load == nil {
		return nil, errNewer
	}
	for i := range s.Rankers {
		if !s.Rankers[i].Trees.Rename(s.inputs, score.InputNames[:]) {
			return nil, errNewer
		}
	}
	s.Classifier, err = load(s.classifier)
	return s.Model, err
}

// stored is a model whose classifier is not loaded yet, and whose trees still number their inputs as the file does.
type stored struct {
	*score.Model
	classifier []byte
	inputs     []string
}

func readFormat2(data []byte) (stored, error) {
	file, err := weights.Open(data, magic)
	if err != nil {
		return stored{}, err
	}
	var a about
	err = json.Unmarshal(file.Section("about"), &a)
	m := &score.Model{Profile: a.Profile, Sources: a.Sources, Learner: a.Learner, Properties: a.Properties, Rankers: a.Rankers, Report: a.Report, Infers: a.Infers, Lexicon: &link.Lexicon{}}
	err = cmp.Or(err, json.Unmarshal(file.Section("lexicon.ids"), &m.Lexicon.IDs))
	err = cmp.Or(err, readLists(file, lists(m)))
	if head := file.Section("head"); head != nil && err == nil {
		m.Head, err = DecodeHead(head)
	}
	if (m.Learner == score.NeuralLearner || file.Section(neural.Section) != nil) && err == nil {
		m.Neural, err = neural.Open(file, len(m.Properties))
	}
	if m.Profile.Terms && err == nil {
		m.Lexicon.Terms = a.Terms
		err = readSpans(m, file.Section("spans"))
	}
	return stored{m, file.Section("classifier"), a.Inputs}, err
}

func readSpans(m *score.Model, data []byte) (err error) {
	terms := m.Lexicon.Terms
	if terms == nil {
		return errDamaged
	}
	if m.Neural == nil {
		terms.Head, err = crf.Load(data)
	}
	if err != nil || !terms.Valid() || m.Neural != nil && !slices.Equal(terms.Classes, m.Neural.Classes) {
		return errDamaged
	}
	return nil
}
