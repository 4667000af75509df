package eval

import (
	"math"
	"strconv"
)

// confident is the confidence from which calibration is measured. The many unlikely facts below it would hide an error above it.
const confident = 0.5

// Scores measure a set of facts. Shares are rounded to four places.
type Scores struct {
	Expected  int     `json:"expected"` // The true facts there are to find.
	Emitted   int     `json:"emitted"`
	Judged    int     `json:"judged"`
	Right     int     `json:"right"` // The true facts found.
	Wrong     int     `json:"wrong"`
	Precision float64 `json:"precision"`
	Recall    float64 `json:"recall"`
	F1        float64 `json:"f1"`

	AveragePrecision float64 `json:"average_precision"`
	BestF1           float64 `json:"best_f1"`
	ConfidenceAtBest float64 `json:"confidence_at_best_f1"`

	// The cut at a precision lies after the last right fact that leaves the precision at least that high.
	RightAtP80      int      `json:"right_at_p80"`
	EmittedAtP80    int      `json:"emitted_at_p80"`
	ConfidenceAtP80 float64  `json:"confidence_at_p80"`
	NamedAtP80      *float64 `json:"named_at_p80,omitempty"` // The share of those right facts whose evidence spells a name of the object.
	RightAtP90      int      `json:"right_at_p90"`
	EmittedAtP90    int      `json:"emitted_at_p90"`
	ConfidenceAtP90 float64  `json:"confidence_at_p90"`

	Confident        int     `json:"confident"`         // The judged facts with a confidence of at least 0.5.
	CalibrationError float64 `json:"calibration_error"` // Their mean distance between confidence and precision, over bins of 0.1.

	curve []Point // One point for each distinct confidence.
}

// Point measures the facts with at least some confidence.
type Point struct {
	Confidence float64 `json:"confidence"`
	Emitted    int     `json:"emitted"`
	Right      int     `json:"right"`
	Wrong      int     `json:"wrong"`
	Precision  float64 `json:"precision"`
	Recall     float64 `json:"recall"`
	F1         float64 `json:"f1"`
}

// Bin compares the confidence of some facts with their precision.
type Bin struct {
	From       float64 `json:"from"`
	Judged     int     `json:"judged"`
	Confidence float64 `json:"confidence"`
	Precision  float64 `json:"precision"`
}

func share[N int | float64](part N, whole int) float64 { return float64(part) / float64(max(whole, 1)) }

// rounded goes by the exact value, which multiplying by 10,000 first would not.
func rounded(x float64) float64 {
	r, _ := strconv.ParseFloat(strconv.FormatFloat(x, 'f', 4, 64), 64)
	return r
}

func (p Point) withShares(expected int) Point {
	precision, recall := share(p.Right, p.Right+p.Wrong), share(p.Right, expected)
	p.Precision, p.Recall, p.F1 = rounded(precision), rounded(recall), rounded(2*precision*recall/max(precision+recall, 1e-9))
	return p
}

func score(outcomes []*outcome, expected int, hasNames bool) Scores {
	s := Scores{Expected: expected}
	var at Point
	var named, namedAtP80 int
	for i, o := range outcomes {
		at = Point{Confidence: o.confidence, Emitted: i + 1, Right: at.Right + o.found, Wrong: at.Wrong + o.wrong}
		if o.judged {
			s.Judged++
		}
		if o.named {
			named += o.found
		}
		precision := share(at.Right, at.Right+at.Wrong)
		s.AveragePrecision += float64(o.found) * precision
		if o.found > 0 && precision >= 0.8 {
			s.RightAtP80, s.EmittedAtP80, s.ConfidenceAtP80, namedAtP80 = at.Right, at.Emitted, at.Confidence, named
		}
		if o.found > 0 && precision >= 0.9 {
			s.RightAtP90, s.EmittedAtP90, s.ConfidenceAtP90 = at.Right, at.Emitted, at.Confidence
		}
		if i+1 == len(outcomes) || outcomes[i+1].confidence != o.confidence {
			at = at.withShares(expected)
			s.curve = append(s.curve, at)
			if at.F1 > s.BestF1 {
				s.BestF1, s.ConfidenceAtBest = at.F1, at.Confidence
			}
		}
	}
	s.Emitted, s.Right, s.Wrong, s.Precision, s.Recall, s.F1 = at.Emitted, at.Right, at.Wrong, at.Precision, at.Recall, at.F1
	s.AveragePrecision = rounded(share(s.AveragePrecision, expected))
	if hasNames {
		s.NamedAtP80 = new(rounded(share(namedAtP80, s.RightAtP80)))
	}
	s.Confident, s.CalibrationError = calibration(outcomes)
	return s
}

// atTenths gives the points at 0.9, 0.8 and so on, down to the first that holds every fact.
func (s *Scores) atTenths() []Point {
	points, at, rest := []Point{}, Point{}, s.curve
	for tenth := 9; tenth >= 0 && len(rest) > 0; tenth-- {
		for len(rest) > 0 && rest[0].Confidence >= float64(tenth)/10 {
			at, rest = rest[0], rest[1:]
		}
		at.Confidence = float64(tenth) / 10
		points = append(points, at)
	}
	return points
}

type binSum struct {
	judged, right int
	confidence    float64
}

func sumBins(outcomes []*outcome) (sums [10]binSum) {
	for _, o := range outcomes {
		if sum := &sums[min(int(o.confidence*10), 9)]; o.judged {
			sum.judged++
			sum.confidence += o.confidence
			if o.right {
				sum.right++
			}
		}
	}
	return sums
}

func calibration(outcomes []*outcome) (judged int, distance float64) {
	sums := sumBins(outcomes)
	for _, sum := range sums[confident*10:] {
		judged += sum.judged
		distance += math.Abs(sum.confidence - float64(sum.right))
	}
	return judged, rounded(share(distance, judged))
}

func bins(outcomes []*outcome) []Bin {
	filled := []Bin{}
	for i, sum := range sumBins(outcomes) {
		if sum.judged > 0 {
			filled = append(filled, Bin{float64(i) / 10, sum.judged, rounded(share(sum.confidence, sum.judged)), rounded(share(sum.right, sum.judged))})
		}
	}
	return filled
}
