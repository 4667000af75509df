package review

import (
	"math"
	"testing"

	"github.com/factmill/factmill/fact"
)

func TestWilsonAgreesWithNewcombe(t *testing.T) {
	// The first example of Newcombe (1998), Statistics in Medicine 17, 857–872.
	if s := wilson(81, 263, 1e9); math.Abs(s.Low-0.2553) > 1e-4 || math.Abs(s.High-0.3662) > 1e-4 {
		t.Errorf("got %+v", s)
	}
	if s := wilson(3, 4, 4); s.Low != 0.75 || s.High != 0.75 {
		t.Errorf("a census has no error, but got %+v", s)
	}
}

func TestOnlyTheRandomSampleMeasuresPrecision(t *testing.T) {
	q := fresh(t, someFacts(3000, 1))
	review := func(filter Filter, order Order, n int) {
		var verdicts []Verdict
		filter.States = []State{Pending}
		for _, item := range must(q.List(filter, order, "", n)).Items {
			verdicts = append(verdicts, Verdict{ID: item.ID, State: map[bool]State{true: Accepted, false: Rejected}[item.Fact.Confidence > 0.77]})
		}
		must(q.Decide("", verdicts...))
	}
	const truth = 5.0 / 21

	review(Filter{}, Confident, 300)
	if s := q.Summary(Filter{}); s.Accepted != 300 || s.Sample != nil && s.Sample.Size > 3 || s.Unsampled < 297 || s.FirstUnseen != Pending {
		t.Fatalf("easy cases were taken for a sample: %+v", s.Sample)
	}
	review(Filter{}, Random, 400)
	s := q.Summary(Filter{})
	if s.Sample.Size < 400 || s.Sample.Low > truth || s.Sample.High < truth || s.Sample.High-s.Sample.Low > 0.08 {
		t.Errorf("the precision is %.3f, but got %+v", truth, s.Sample)
	}

	only := Filter{Filter: fact.Filter{Properties: []string{"P1"}}}
	before := q.Summary(only).Sample.Size
	review(only, Random, 100)
	for _, p := range q.Summary(Filter{}).Properties {
		if grew := p.Sample.Size >= before+100; grew != (p.ID == "P1") {
			t.Errorf("%s has a sample of %d", p.ID, p.Sample.Size)
		}
	}
	must(q.AcceptAll("", Filter{}, 0))
	if after := q.Summary(Filter{}); after.FirstUnseen != BulkAccepted || after.Sample.Size > s.Sample.Size+10 {
		t.Errorf("facts accepted unseen entered the sample: %+v", after.Sample)
	}
}
