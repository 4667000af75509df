package eval

import (
	"math"
	"slices"
	"strconv"

	"github.com/factmill/factmill/fact"
	"github.com/factmill/factmill/internal/eval/gold"
)

// QualifierScores measure one kind of qualifier, on the gold facts that were found.
type QualifierScores struct {
	Kind     string  `json:"kind"` // "dates", "ended" or "share".
	Expected int     `json:"expected"`
	F1       float64 `json:"f1"`
}

// hasValue reports whether a fact's object comes to the date or amount that a gold fact gives, if it gives one.
func hasValue(f *fact.Fact, truth *gold.Fact) bool {
	switch want := truth.Value.(type) {
	case string:
		return string(f.Object) == want
	case float64:
		got, err := strconv.ParseFloat(string(f.Object), 64)
		return err == nil && f.ObjectType == fact.Quantity && f.Unit == truth.Unit && math.Abs(got-want) <= 1e-9*math.Abs(want)
	}
	return true
}

// qualifier is one value of one field.
type qualifier struct{ kind, field, value string }

func appendQualifiers(all []qualifier, q fact.Qualifiers) []qualifier {
	given := []qualifier{{"dates", "start", q.Start}, {"dates", "end", q.End}, {"dates", "time", q.Time}}
	if q.Ended {
		given = append(given, qualifier{"ended", "ended", "true"})
	}
	if q.Share != 0 {
		given = append(given, qualifier{"share", "share", strconv.FormatFloat(q.Share, 'f', 2, 64)})
	}
	return append(all, slices.DeleteFunc(given, func(q qualifier) bool { return q.value == "" || slices.Contains(all, q) })...)
}

// scoreQualifiers is given, for each gold fact that was found, the qualifiers of all the facts that hit it.
func scoreQualifiers(given map[*gold.Fact][]qualifier) (scores []QualifierScores) {
	expected, emitted, right := map[string]int{}, map[string]int{}, map[string]int{}
	for truth, got := range given {
		for _, q := range got {
			emitted[q.kind]++
		}
		for _, q := range appendQualifiers(nil, truth.Qualifiers) {
			expected[q.kind]++
			if slices.Contains(got, q) {
				right[q.kind]++
			}
		}
	}
	for _, kind := range [...]string{"dates", "ended", "share"} {
		if expected[kind] > 0 {
			scores = append(scores, QualifierScores{kind, expected[kind], rounded(share(2*right[kind], expected[kind]+emitted[kind]))})
		}
	}
	return scores
}
