package main

import (
	"cmp"
	"log"
	"math/rand/v2"
	"reflect"
	"slices"

	"github.com/factmill/factmill/internal/ml/classify"
	"github.com/factmill/factmill/internal/pipeline/score"
	"github.com/factmill/factmill/internal/train"
)

// simulatedReviews is how many readings of a property stand for a user's reviews.
const simulatedReviews = 300

// simulateReviews measures what reviews teach about properties that a head never met. Half of the
// documents give the reviews, and the others the average precision before and after.
func simulateReviews(head *score.Head, reads []train.Read, properties []string) {
	index := head.Words.Index()
	for _, property := range properties {
		var reviews, tests []train.Read
		for _, r := range reads {
			if r.Property != property || r.Forced {
				continue
			}
			r.Case.Measures.SetWords(index.Sum(r.Case.Features), 0)
			if classify.Join(classify.Hash(r.Document), 0)%2 == 0 {
				reviews = append(reviews, r)
			} else {
				tests = append(tests, r)
			}
		}
		rand.New(rand.NewPCG(1, 2)).Shuffle(len(reviews), reflect.Swapper(reviews))
		reviews = reviews[:min(len(reviews), simulatedReviews)]
		log.Printf("%s: %d reviews take the average precision of %d other readings from %.3f to %.3f",
			property, len(reviews), len(tests), averagePrecision(head, tests), averagePrecision(train.Taught(head, reviews), tests))
	}
}

func averagePrecision(head *score.Head, reads []train.Read) float64 {
	index, logits := head.Reviews.Index(), map[*train.Reading]float32{}
	for _, r := range reads {
		logits[r.Reading] = head.Trees.Score(r.Case.Measures[:]) + index.Sum(score.AppendCrossed(nil, r.Case.Features, r.Property))
	}
	slices.SortStableFunc(reads, func(a, b train.Read) int { return cmp.Compare(logits[b.Reading], logits[a.Reading]) })
	right, sum := 0, 0.0
	for i, r := range reads {
		if r.Stated {
			right++
			sum += float64(right) / float64(i+1)
		}
	}
	return sum / float64(max(right, 1))
}
