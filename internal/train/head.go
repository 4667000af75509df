package train

import (
	"context"
	"maps"
	"slices"

	"github.com/factmill/factmill/internal/ml/boost"
	"github.com/factmill/factmill/internal/ml/classify"
	"github.com/factmill/factmill/internal/ml/linear"
	"github.com/factmill/factmill/internal/pipeline/fold"
	"github.com/factmill/factmill/internal/pipeline/mention"
	"github.com/factmill/factmill/internal/pipeline/score"
	"github.com/factmill/factmill/internal/stream/parallel"
)

var (
	wordOptions = linear.Options{Epochs: 4, Rate: 0.05, Damping: 1, Dropout: 0.3, Without: 0.1, MaxFeatures: 250_000}
	// A few hundred reviews must move the head where they agree, and leave it be elsewhere.
	reviewOptions = linear.Options{Epochs: 6, Rate: 0.05, Damping: 1, Dropout: 0.3, MaxFeatures: 250_000}
)

const (
	headParts = 5
	headTrees = 250
	// minReadings is the fewest that give a property weights of its own.
	minReadings = 10
	// unknownEvery says how often the trees also see a reading as if its property were unknown.
	unknownEvery = 3
)

// TrainHead learns a head. A reading may come several times, as different models made it. labels has each property's.
func TrainHead(ctx context.Context, reads []Read, labels map[string]string, threads int) (*score.Head, error) {
	var rows []linear.Row
	var parts []uint32
	part := func(r *Read) uint32 { return classify.Join(classify.Hash(r.Document), 0) % headParts }
	readings, seen := map[string]int{}, map[Reading]bool{}
	types := map[string]typeCounts{}
	for i := range reads {
		if r := &reads[i]; !seen[*r.Reading] {
			seen[*r.Reading] = true
			readings[r.Property]++
			types[r.Property] = types[r.Property].with(r)
			rows = append(rows, linear.Row{Features: r.Case.Features, Optional: score.AppendCrossed(nil, r.Case.Features, r.Property), Right: r.Stated})
			parts = append(parts, part(r))
		}
	}
	// The trees must see the words' log-odds as they are on new text, so each part is scored by a model of the others.
	var models [headParts + 1]linear.Model
	parallel.For(threads, len(models), func(_, without int) {
		var others []linear.Row
		for i, row := range rows {
			if int(parts[i]) != without {
				others = append(others, row)
			}
		}
		models[without] = wordOptions.Train(others)
	})
	h := &score.Head{Words: models[headParts]}
	var indexes [headParts]linear.Index
	for i := range indexes {
		indexes[i] = models[i].Index()
	}
	var weighed []boost.Row
	for i := range reads {
		r := &reads[i]
		add := func(logit float32, readings int) {
			measures := r.Case.Measures
			measures.SetWords(logit, readings)
			weighed = append(weighed, boost.Row{Features: measures[:], Right: r.Stated, Weight: 1})
		}
		if r.Forced {
			continue
		}
		words, known := indexes[part(r)], readings[r.Property] >= minReadings
		alone := words.Sum(r.Case.Features)
		if known {
			add(alone+words.Sum(score.AppendCrossed(nil, r.Case.Features, r.Property)), readings[r.Property])
		}
		if !known || i%unknownEvery == 0 {
			add(alone, 0)
		}
	}
	for _, id := range slices.Sorted(maps.Keys(readings)) {
		if readings[id] >= minReadings {
			h.Properties = append(h.Properties, score.Property{ID: id, Label: labels[id], Examples: readings[id], Never: types[id].never()})
		}
	}
	var err error
	h.Trees, err = boost.Train(ctx, weighed, headTrees, threads)
	return h, err
}

// typeCounts counts the types of the subjects, and of the objects, of a property's stated facts.
type typeCounts struct {
	all   int
	sides [2][mention.Types]int
}

func (c typeCounts) with(r *Read) typeCounts {
	if r.Stated {
		c.all++
		for side, kind := range r.Case.Measures.Types() {
			c.sides[side][kind]++
		}
	}
	return c
}

// never returns the types that under one in a hundred have, if there are a hundred. Other is no sign of anything.
func (c typeCounts) never() (never [2][mention.Types]bool) {
	for side, counts := range c.sides {
		for _, kind := range []mention.Type{mention.Person, mention.Organisation, mention.Place} {
			never[side][kind] = c.all >= 100 && 100*counts[kind] < c.all
		}
	}
	return never
}

// teach gives a model a head that has also learned from the job's reviews.
func (j *Job) teach(ctx context.Context, m *score.Model) error {
	if m.Head == nil || len(j.readings) == 0 {
		return nil
	}
	pages, sampled := slices.Clone(j.Sample.Pages), map[string]bool{}
	for _, p := range pages {
		sampled[p.ID] = true
	}
	var readings []Reading
	for _, r := range j.readings {
		if !sampled[r.Document] { // Its sentence must do.
			pages, r.Document, r.Span = append(pages, r.sentence), r.sentence.ID, r.within
		}
		readings = append(readings, r.Reading)
	}
	reads, err := Cases(ctx, score.NewEngine(m, &fold.View{KB: j.KB}), pages, readings, j.Threads)
	m.Head = Taught(m.Head, reads)
	return err
}

// Taught returns a head that has also learned from cases that were made with h.
func Taught(h *score.Head, reads []Read) *score.Head {
	var rows []linear.Row
	for _, r := range reads {
		rows = append(rows, linear.Row{Features: score.AppendCrossed(nil, r.Case.Features, r.Property), Start: h.Trees.Score(r.Case.Measures[:]), Right: r.Stated})
	}
	return &score.Head{Properties: h.Properties, Words: h.Words, Trees: h.Trees, Reviews: reviewOptions.Train(rows)}
}
