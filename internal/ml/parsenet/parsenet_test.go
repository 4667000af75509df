package parsenet

import (
	"bytes"
	"encoding/hex"
	"os"
	"slices"
	"strings"
	"testing"

	"pgregory.net/rapid"

	"github.com/factmill/factmill/internal/ml/simd"
	"github.com/factmill/factmill/internal/testenv"
)

func drawMatrix(t *rapid.T, rows, cols int) simd.Matrix {
	return simd.View(rapid.SliceOfN(rapid.Float32Range(-9, 9), rows*cols, rows*cols).Draw(t, "scores"), rows, cols)
}

func TestAnyScoresGiveOneTree(t *testing.T) {
	var d Decoder
	testenv.Check(t, func(t *rapid.T) {
		n := rapid.IntRange(1, 20).Draw(t, "tokens")
		arcs := drawMatrix(t, n, n)
		heads, roots := d.tree(&arcs), map[int32]bool{}
		for _, at := range heads {
			for range n {
				at = heads[at]
			}
			if roots[at] = true; heads[at] != at || len(roots) > 1 {
				t.Fatalf("%v is not one tree", heads)
			}
		}
	})
}

func TestCycleIsOpenedWhereItCostsLeast(t *testing.T) {
	arcs := simd.View([]float32{
		9, 0, 0,
		1, 0, 5,
		4, 5, 0,
	}, 3, 3)
	if got := new(Decoder).tree(&arcs); !slices.Equal(got, []int32{0, 2, 0}) {
		t.Errorf("heads %v", got)
	}
}

func TestEveryNameHasAStartAndOneKind(t *testing.T) {
	var d Decoder
	testenv.Check(t, func(t *rapid.T) {
		var before uint8
		for _, class := range d.Names(drawMatrix(t, rapid.IntRange(1, 9).Draw(t, "tokens"), BreakColumn)) {
			if class > 0 && class%2 == 0 && before != class && before != class-1 {
				t.Fatalf("class %d follows %d", class, before)
			}
			before = class
		}
	})
}

func TestSpreadOffsetsAgreesWithOffset(t *testing.T) {
	var classes [Offsets]float32
	for i := range classes {
		classes[i] = float32(i)
	}
	row := make([]float32, 80)
	for i := range row {
		spreadOffsets(row, i, &classes)
		for j, got := range row {
			if int(got) != Offset(i, j) || (got == 0) != (i == j) {
				t.Fatalf("from %d to %d: class %v", i, j, got)
			}
		}
	}
}

func TestLemmas(t *testing.T) {
	examples := map[LemmaExample]int{}
	for _, pair := range strings.Fields("walked/walk talked/talk tried/try cried/cry went/go exuded/exude eluded/elude jumped/jump me/I French/French 's/be früher/früh") {
		word, lemma, _ := strings.Cut(pair, "/")
		examples[LemmaExample{word, lemma, 1}]++
	}
	l, isWord := LearnLemmas(examples), func(word string) bool { return word == "applaud" }
	for _, pair := range strings.Fields("Stalked/stalk dried/dry WENT/go applauded/applaud denuded/denude me/I French/French Table/table ’s/be früher/früh d/d") {
		if word, want, _ := strings.Cut(pair, "/"); l.lemma(word, 1, isWord) != want {
			t.Errorf("%s gives %s, want %s", word, l.lemma(word, 1, isWord), want)
		}
	}
	if got := l.lemma("walked", 2, isWord); got != "walked" {
		t.Errorf("another tag gives %s", got)
	}
}

func TestDamagedFilesAreRefused(t *testing.T) {
	good := NewWeights(Shape{16, 32, 1, 32, 32}).Encode()
	if _, err := Open(good); err != nil {
		t.Fatal(err)
	}
	changed := func(at int) []byte {
		data := bytes.Clone(good)
		data[at]++
		return data
	}
	for want, data := range map[string][]byte{
		"not a parser": []byte("hello"), "version 2": changed(len(magic)), "damaged": changed(len(good) - 1), "truncated": good[:len(good)/2],
	} {
		if _, err := Open(data); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("got %v, want %s", err, want)
		}
	}
	for n := 0; n < len(good); n += 1 + n/2 {
		if _, err := OpenBuiltIn(good[:n]); err == nil {
			t.Errorf("decoded the first %d bytes", n)
		}
	}
}

// A model names its parser by the checksum of its file, so the bytes of a version must not drift.
func TestAReleasedFileIsWrittenAgainByteForByte(t *testing.T) {
	data, err := os.ReadFile("../../train/parsetrain/testdata/version1.parser")
	if err != nil {
		t.Fatal(err)
	}
	w, err := Open(data)
	if err != nil || !bytes.Equal(w.Encode(), data) || w.Fingerprint != hex.EncodeToString(data[12:20]) {
		t.Errorf("the bytes or the fingerprint differ: %v", err)
	}
}
