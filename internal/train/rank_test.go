package train

import (
	"math"
	"math/rand/v2"
	"testing"

	"github.com/factmill/factmill/internal/ml/boost"
	"github.com/factmill/factmill/internal/pipeline/score"
)

func TestCalibrationMendsAnOverconfidentRanker(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 2))
	truth := func(logit float32) float32 { return boost.Sigmoid(logit/2 - 1) }
	trials := make([]trial, 20000)
	for i := range trials {
		logit := random.Float32()*10 - 3
		trials[i] = trial{logit, score.Summarise([]float32{logit}), random.Float32() < truth(logit), 1}
	}
	ranker := score.Ranker{Central: regress(trials, 5)}
	for _, logit := range []float32{-2, 0, 2, 6} {
		if got := ranker.Probability(score.Summarise([]float32{logit}), false); math.Abs(float64(got-truth(logit))) > 0.03 {
			t.Errorf("a score of %v is right %.2f of the time, but gets %.2f", logit, truth(logit), got)
		}
	}
}
