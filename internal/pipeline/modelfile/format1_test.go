package modelfile

import (
	"bytes"
	"encoding/gob"
	"hash/crc32"
	"reflect"
	"slices"
	"testing"

	"github.com/factmill/factmill/internal/ml/weights"
)

// released is the gob of format 1 as it was written. It shares no type with the code, so that no renaming reaches it.
type released struct {
	Parser, Learner string
	Wide, TextOnly  bool
	Properties      []struct {
		ID, Label string
		Examples  int
		Dated     bool
		Offsets   [2]float32
		Agreement [3]struct{ Judged, Right int }
	}
	Lexicon struct {
		Keys, Labels                                            []uint64
		Seen, SenseEnds, SenseEntities, SenseConfirmed, Classes []uint32
		Uses, SenseOrigins                                      []uint8
		ClassCounts                                             [][4]uint32
		IDs                                                     []string
		Trees                                                   releasedTrees
	}
	Rankers [2]struct {
		Trees                         releasedTrees
		Calibration, StrayCalibration [5]float32
		Doubt                         float32
	}
	Report struct {
		Pages, Words, Pairs, Labels int
		Calibrated                  bool
	}
}

type releasedTrees []struct {
	Features   [5]uint8
	Thresholds [5]float32
	Leaves     [32]float32
}

// fill gives each value under v a number of its own, and each list one item.
func fill(v reflect.Value, next *int) {
	*next++
	switch v.Kind() {
	case reflect.Struct:
		for i := range v.NumField() {
			fill(v.Field(i), next)
		}
	case reflect.Slice, reflect.Array:
		if v.Kind() == reflect.Slice {
			v.Set(reflect.MakeSlice(v.Type(), 1, 1))
		}
		for i := range v.Len() {
			fill(v.Index(i), next)
		}
	case reflect.Bool:
		v.SetBool(true)
	default:
		v.Set(reflect.ValueOf(1 + *next%250).Convert(v.Type()))
	}
}

// A gob is matched by names, so a field that is renamed would silently come back empty.
func TestFormat1FillsEveryField(t *testing.T) {
	var filled, sample released
	fill(reflect.ValueOf(&filled).Elem(), new(int))
	var h header1
	rest := must(weights.Read(version1(), &h))
	if err := gob.NewDecoder(bytes.NewReader(rest[h.ClassifierBytes:])).Decode(&sample); err != nil {
		t.Fatal(err)
	}
	for name, c := range map[string]struct {
		file []byte
		want released
	}{"a real file": {version1(), sample}, "every field set": {asFormat1(t, filled), filled}} {
		m := must(readFormat1(c.file))
		got := released{Parser: m.Sources.Parser, Learner: m.Learner, Wide: m.Profile.CrossSentence, TextOnly: m.Profile.Portable}
		recode(t, m.Properties, &got.Properties)
		recode(t, m.Lexicon, &got.Lexicon)
		recode(t, m.Report, &got.Report)
		for i, r := range m.Rankers {
			recode(t, r.Trees, &got.Rankers[i].Trees)
			got.Rankers[i].Calibration, got.Rankers[i].StrayCalibration, got.Rankers[i].Doubt = r.Central, r.Peripheral, r.Doubt
		}
		if !reflect.DeepEqual(got, c.want) || len(got.Properties) == 0 || !m.Profile.Dates || !m.Infers || m.Sources.OwnParser != (c.want.Parser != "") {
			t.Errorf("%s: got %+v and %+v, want %+v", name, got, m.Profile, c.want)
		}
	}
}

func recode(t *testing.T, from, into any) {
	t.Helper()
	if err := gob.NewDecoder(bytes.NewReader(asGob(t, from))).Decode(into); err != nil {
		t.Fatal(err)
	}
}

func asGob(t *testing.T, v any) []byte {
	t.Helper()
	var b bytes.Buffer
	if err := gob.NewEncoder(&b).Encode(v); err != nil {
		t.Fatal(err)
	}
	return b.Bytes()
}

func asFormat1(t *testing.T, r released) []byte {
	body := asGob(t, r)
	h := header1{Magic: [16]byte([]byte(magic)), Version: 1, CRC: crc32.Checksum(body, crc32.MakeTable(crc32.Castagnoli))}
	return slices.Concat(weights.Pack(nil, h), body)
}
