package modelfile

import (
	"cmp"
	"encoding/json"

	"github.com/factmill/factmill/internal/ml/weights"
	"github.com/factmill/factmill/internal/pipeline/mention"
	"github.com/factmill/factmill/internal/pipeline/score"
)

// A head is a file of package weights. Its section "about" is JSON, and the others are little-endian lists.
const (
	headMagic   = "factmill head\n\x00\x00"
	headVersion = 1
)

type aboutHead struct {
	Properties []headProperty
	Measures   []string
}

type headProperty struct {
	ID, Label string
	Readings  int
	Never     [2][mention.Types]bool
}

func headLists(h *score.Head) []list {
	return []list{
		listOf("words.features", &h.Words.Features), listOf("words.weights", &h.Words.Weights), listOf("trees", &h.Trees),
		listOf("reviews.features", &h.Reviews.Features), listOf("reviews.weights", &h.Reviews.Weights),
	}
}

// EncodeHead returns a head as a file.
func EncodeHead(h *score.Head) []byte {
	a := aboutHead{Measures: score.MeasureNames()}
	for _, p := range h.Properties {
		a.Properties = append(a.Properties, headProperty{p.ID, p.Label, p.Examples, p.Never})
	}
	described, _ := json.Marshal(a) // Strings and integers cannot fail.
	return weights.Append(nil, headMagic, headVersion, appendLists([]weights.Section{{Name: "about", Data: described}}, headLists(h))...)
}

// DecodeHead reads what EncodeHead wrote.
func DecodeHead(data []byte) (*score.Head, error) {
	file, err := weights.Open(data, headMagic)
	if err != nil {
		return nil, err
	}
	var a aboutHead
	h := &score.Head{}
	err = cmp.Or(json.Unmarshal(file.Section("about"), &a), readLists(file, headLists(h)))
	for _, p := range a.Properties {
		h.Properties = append(h.Properties, score.Property{ID: p.ID, Label: p.Label, Examples: p.Readings, Never: p.Never})
	}
	if len(h.Words.Features) != len(h.Words.Weights) || len(h.Reviews.Features) != len(h.Reviews.Weights) || !h.Trees.Rename(a.Measures, score.MeasureNames()) {
		return nil, errDamaged
	}
	return h, err
}
