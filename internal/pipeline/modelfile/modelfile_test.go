package modelfile

import (
	"bytes"
	"compress/gzip"
	"encoding/binary"
	"errors"
	"fmt"
	"io"
	"os"
	"slices"
	"testing"

	"github.com/factmill/factmill/internal/ml/boost"
	"github.com/factmill/factmill/internal/ml/network"
	"github.com/factmill/factmill/internal/ml/weights"
	"github.com/factmill/factmill/internal/pipeline"
	"github.com/factmill/factmill/internal/pipeline/score"
)

var loaders = Loaders{"network": network.Load}

func must[T any](v T, err error) T {
	if err != nil {
		panic(err)
	}
	return v
}

func version1() []byte {
	return must(io.ReadAll(must(gzip.NewReader(bytes.NewReader(must(os.ReadFile("../../../testdata/version1.model.gz")))))))
}

// fullModel has something in the fields that a small corpus leaves empty.
func fullModel() *score.Model {
	m := must(Decode(version1(), loaders))
	m.Profile = pipeline.Profile{Portable: true, CrossSentence: true, Dates: true, Paths: true}
	m.Sources = score.Sources{Parser: "p", Clusters: "c", Words: "w", OwnParser: true}
	x := m.Lexicon
	x.Labels, x.Classes, x.ClassCounts = make([]uint64, len(x.IDs)), []uint32{0}, [][4]uint32{{1, 2, 3, 4}}
	x.Trees = make(boost.Trees, 1)
	x.Labels[0], x.Trees[0].Leaves[0] = 7, 0.5
	return m
}

func TestRoundTrip(t *testing.T) {
	want := fullModel()
	file := must(Encode(want))
	got := must(Decode(file, loaders))
	if !bytes.Equal(must(Encode(got)), file) || !bytes.Equal(must(got.Classifier.AppendBinary(nil)), must(want.Classifier.AppendBinary(nil))) {
		t.Error("the model that was read gives other bytes")
	}
	got.Classifier, got.Checksum = want.Classifier, want.Checksum
	// As text, in which a nil list and an empty one are the same.
	spelled := func(m score.Model) string {
		lexicon := *m.Lexicon
		m.Lexicon = nil
		return fmt.Sprintf("%+v %+v", m, lexicon)
	}
	if spelled(*got) != spelled(*want) {
		t.Errorf("got %.2000s\nwant %.2000s", spelled(*got), spelled(*want))
	}
}

// edited returns a file with a sound checksum, in which a section has the first old replaced.
func edited(file []byte, section, old, replacement string) []byte {
	sections := must(weights.Open(file, magic)).Sections
	for i, s := range sections {
		if s.Name == section {
			sections[i].Data = bytes.Replace(s.Data, []byte(old), []byte(replacement), 1)
		}
	}
	return weights.Append(nil, magic, version, sections...)
}

func TestRankerInputsAreMatchedByName(t *testing.T) {
	m := fullModel()
	tree := &m.Rankers[score.ByText].Trees[0]
	tree.Features[0], tree.Features[1], tree.Features[2] = 0, 1, 2
	first, second := score.InputNames[1], score.InputNames[2]
	file := edited(must(Encode(m)), "about", fmt.Sprintf("%q,%q", first, second), fmt.Sprintf("%q,%q", second, first))
	if got := must(Decode(file, loaders)).Rankers[score.ByText].Trees[0].Features[:3]; !slices.Equal(got, []uint8{0, 2, 1}) {
		t.Errorf("the tree reads inputs %v", got)
	}
	_, err := Decode(edited(file, "about", fmt.Sprintf("%q,%q", second, first), `"to come","and more"`), loaders)
	if !errors.Is(err, errNewer) {
		t.Errorf("inputs of unknown names give %v", err)
	}
}

func TestDamageIsRefused(t *testing.T) {
	for format, file := range map[int][]byte{1: version1(), 2: must(Encode(fullModel()))} {
		for at := 0; at < len(file); at += 1 + at/8 {
			flipped := slices.Clone(file)
			flipped[at] ^= 0x10
			_, cutErr := Decode(file[:at], loaders)
			_, flipErr := Decode(flipped, loaders)
			if unused := format == 1 && at >= 32 && at < binary.Size(header1{}); cutErr == nil || flipErr == nil && !unused {
				t.Errorf("format %d, byte %d: a cut gives %v and a flipped bit %v", format, at, cutErr, flipErr)
			}
		}
	}
}

func TestASoundChecksumIsNotEnough(t *testing.T) {
	file := must(Encode(fullModel()))
	for name, c := range map[string]struct {
		file []byte
		want error
	}{
		"broken JSON":           {edited(file, "about", "{", "["), errDamaged},
		"lists that do not fit": {edited(file, "lexicon.seen", "", "four"), errDamaged},
		"an unknown learner":    {edited(file, "about", `"network"`, `"oracle"`), errNewer},
		"a later format":        {weights.Append(nil, magic, version+1), errNewer},
	} {
		_, err := Decode(c.file, loaders)
		if !errors.Is(err, c.want) {
			t.Errorf("%s: got %v", name, err)
		}
	}
}
