package study

import (
	"cmp"
	"math"
	"slices"
	"strconv"
)

// plot is one relation's panel, in the coordinates of its SVG. F1 runs up it.
type plot struct {
	Title          string
	XTicks, YTicks []tick
	Series         []series
}

type tick struct {
	At    float64
	Label string
}

type series struct {
	Model  int // In modelTitles.
	Points []point
}

type point struct {
	X, Y, Low, High float64 // Low and High are one deviation either way.
	PaperY          float64 // 0 if the paper has no figure.
	Result
}

// The plotting area within a panel of 320 by 240.
const left, right, top, bottom = 36.0, 304.0, 12.0, 204.0

// Plots returns the panels of Table 1 ("models") or of Figure 5 ("size").
func (r report) Plots(experiment string) (plots []plot) {
	for _, relation := range r.Relations {
		results := slices.DeleteFunc(slices.Clone(r.Results), func(result Result) bool {
			return result.Experiment != experiment || result.Relation != relation.ID || experiment == "models" && result.Variant != ""
		})
		if len(results) == 0 {
			continue
		}
		p := plot{Title: relation.Label}
		x, y := p.modelAxis(), p.f1Axis(results)
		if experiment == "size" {
			x = p.sizeAxis(results)
		}
		for _, result := range results {
			model := modelIndex(result.Model)
			if len(p.Series) == 0 || p.Series[len(p.Series)-1].Model != model {
				p.Series = append(p.Series, series{Model: model})
			}
			at := point{X: x(result), Y: y(result.F1), Low: y(result.F1 - result.SD), High: y(result.F1 + result.SD), Result: result}
			if result.PaperF1 > 0 {
				at.PaperY = y(result.PaperF1)
			}
			s := &p.Series[len(p.Series)-1]
			s.Points = append(s.Points, at)
		}
		plots = append(plots, p)
	}
	return plots
}

func (p *plot) f1Axis(results []Result) func(float64) float64 {
	low := 90.0
	for _, r := range results {
		low = min(low, max(r.F1-r.SD, 0), cmp.Or(r.PaperF1, 100))
	}
	step := 10.0
	if low < 40 {
		step = 20
	}
	low = math.Floor(low/step) * step
	y := func(f1 float64) float64 { return round(bottom-(bottom-top)*(min(max(f1, low), 100)-low)/(100-low), 1) }
	for f1 := low; f1 <= 100; f1 += step {
		p.YTicks = append(p.YTicks, tick{y(f1), strconv.Itoa(int(f1))})
	}
	return y
}

func (p *plot) modelAxis() func(Result) float64 {
	x := func(model int) float64 {
		return round(left+(right-left)*(float64(model)+0.5)/float64(len(modelTitles)), 1)
	}
	for i, names := range modelTitles {
		p.XTicks = append(p.XTicks, tick{x(i), names[1]})
	}
	return func(r Result) float64 { return x(modelIndex(r.Model)) }
}

// sizeAxis is logarithmic, over whole powers of ten.
func (p *plot) sizeAxis(results []Result) func(Result) float64 {
	low, high := math.Inf(1), 0.0
	for _, r := range results {
		power := math.Log10(float64(r.TrainExamples))
		low, high = min(low, math.Floor(power)), max(high, math.Floor(power)+1)
	}
	x := func(power float64) float64 { return round(left+8+(right-left-16)*(power-low)/(high-low), 1) }
	p.XTicks = nil
	for power := low; power <= high; power++ {
		p.XTicks = append(p.XTicks, tick{x(power), commas(int(math.Pow10(int(power))))})
	}
	return func(r Result) float64 { return x(math.Log10(float64(r.TrainExamples))) }
}
