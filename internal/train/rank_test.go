package train

import (
	"math"
	"math/rand/v2"
	"testing"

	"github.com/factmill/factmill/internal/ml/boost"
	"github.com/factmill/factmill/internal/pipeline/extract"
)

func TestCalibrationMendsAnOverconfidentRanker(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 2))
	truth := func(score float32) float32 { return boost.Sigmoid(score/2 - 1) }
	trials := make([]trial, 20000)
	for i := range trials {
		score := random.Float32()*10 - 3
		trials[i] = trial{score, extract.Summarise([]float32{score}), random.Float32() < truth(score), 1}
	}
	ranker := extract.Ranker{Calibration: regress(trials, 5)}
	for _, score := range []float32{-2, 0, 2, 6} {
		if got := ranker.Probability(extract.Summarise([]float32{score}), false, 1); math.Abs(float64(got-truth(score))) > 0.03 {
			t.Errorf("a score of %v is right %.2f of the time, but gets %.2f", score, truth(score), got)
		}
	}
}
