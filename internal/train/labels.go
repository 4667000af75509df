package train

import (
	"cmp"
	"slices"
	"strings"

	"github.com/factmill/factmill/internal/ml/classify"
	"github.com/factmill/factmill/internal/ml/network"
	"github.com/factmill/factmill/internal/pipeline/pair"
	"github.com/factmill/factmill/internal/pipeline/score"
	"github.com/factmill/factmill/kb"
)

// A property needs minExamples labelled pairs, and at least one in every rarestShare labels.
const (
	minExamples = 3
	rarestShare = 25000
)

// A label is scarce with fewer examples than scarceExamples. The network is primed when it has manyScarce
// such labels, or someScarce that hold most of the examples. Elsewhere priming costs time and a little accuracy.
const (
	scarceExamples         = 100
	someScarce, manyScarce = 32, 256
	primingPasses          = 3
)

// labelSet numbers every property that could be learned: the KB's under their own numbers, then those of the gold files.
type labelSet struct {
	properties []score.Property
	byName     map[string]int32
	inverse    []int32 // Of each KB property, or -1.
	checked    []bool  // People labelled every instance of it in some text.
	amounts    bool    // The KB has some.
}

func (j *Job) prepareLabels() {
	s := &j.labels
	*s = labelSet{byName: map[string]int32{}}
	j.Profile.Dates = len(j.Gold) > 0
	for p := 0; j.KB != nil && p < j.KB.Properties(); p++ {
		schema, inverse := j.KB.Schema(kb.Property(p)), int32(-1)
		if schema.HasInverse {
			inverse = int32(schema.Inverse)
		}
		s.inverse, j.Profile.Dates = append(s.inverse, inverse), j.Profile.Dates || schema.Dated
		s.amounts = s.amounts || schema.Counted
		s.properties = append(s.properties, score.Property{ID: strings.Clone(j.KB.PropertyID(kb.Property(p))), Label: strings.Clone(j.KB.PropertyLabel(kb.Property(p)))})
	}
	for _, g := range j.Gold {
		g.number(func(name string) int32 { return s.number(j.KB, name) })
	}
	s.checked = make([]bool, len(s.properties))
	for _, g := range j.Gold {
		for _, label := range g.checked {
			s.checked[label] = s.checked[label] || !g.Weak
		}
	}
	j.Profile.CrossSentence = spansSentences(j.Gold, 5) || j.Profile.Terms && spansSentences(j.Gold, 12)
}

func (s *labelSet) find(k *kb.KB, name string) (int32, bool) {
	label, ok := s.byName[name]
	if !ok && k != nil {
		p, ok := k.LookupProperty(name)
		return int32(p), ok
	}
	return label, ok
}

func (s *labelSet) number(k *kb.KB, name string) int32 {
	label, ok := s.find(k, name)
	if !ok {
		p := score.Property{ID: name, Label: name}
		if k != nil { // A table of names can name a property that no statement uses.
			e, _ := k.Lookup(name)
			p.Label = strings.Clone(cmp.Or(k.Label(e), name))
		}
		label, s.properties = int32(len(s.properties)), append(s.properties, p)
	}
	s.byName[name] = label
	return label
}

// chooseLabels gives the model the properties that have enough examples, and renumbers the examples' labels to match.
func (r *round) chooseLabels(examples []classify.Example) {
	counts, dated, total := make([]int, len(r.labels.properties)), make([]int, len(r.labels.properties)), 0
	counted := make([]int, len(counts))
	for i := range examples {
		for _, label := range examples[i].Labels {
			counts[label]++
			total++
			counted[label] += flag(examples[i].Y == pair.AnyAmount)
			if examples[i].Y == pair.AnyDate {
				dated[label]++
			}
		}
	}
	for _, name := range r.Without {
		if label, ok := r.labels.find(r.KB, name); ok {
			counts[label] = 0
		}
	}
	numbers := make([]int32, len(counts))
	for label, n := range counts {
		numbers[label] = -1
		if n >= max(minExamples, total/rarestShare) || n >= minExamples && r.labels.checked[label] {
			p := r.labels.properties[label]
			p.Examples, p.Dated, p.Counted = n, 2*dated[label] > n, 2*counted[label] > n
			numbers[label] = int32(len(r.model.Properties))
			r.model.Properties, r.jobLabels = append(r.model.Properties, p), append(r.jobLabels, int32(label))
		}
	}
	r.model.Profile.Dates = slices.ContainsFunc(r.model.Properties, func(p score.Property) bool { return p.Dated })
	renumber := func(labels []int32) []int32 {
		for i, label := range labels {
			labels[i] = numbers[label]
		}
		return slices.DeleteFunc(labels, func(label int32) bool { return label < 0 })
	}
	// Examples share their Known lists, and each list must be renumbered once.
	renumbered := map[*int32][]int32{}
	for i := range examples {
		e := &examples[i]
		e.Labels = renumber(e.Labels)
		if len(e.Known) > 0 {
			known, ok := renumbered[&e.Known[0]]
			if !ok {
				known = renumber(e.Known)
				renumbered[&e.Known[0]] = known
			}
			e.Known = known
		}
	}
}

// networkFor sizes the default classifier. Fewer positives get more passes, but distant labels never get many:
// the network would learn by heart that the facts which the KB lacks are false, and those are the ones that it is for.
func (r *round) networkFor(all []classify.Example) network.Options {
	examples, positives := len(all), 0
	for i := range all {
		positives += min(len(all[i].Labels), 1)
	}
	o := network.Options{Width: 64, MaxFeatures: 128_000, Rate: 0.08, Damping: 0.05, Dropout: 0.25}
	o.Epochs = min(max(5000/(positives+1), 2), 8)
	switch {
	case len(r.Sample.Pages) == 0:
		o.Epochs, o.Rate = max(100_000/examples, 8), 0.05
	case len(r.Gold) > len(r.Sample.Pages)/10: // People's labels are dear, and worth more time.
		o.Epochs = min(max(6_000_000/examples, 2), 8)
	case needsPriming(r.model.Properties):
		o.Priming = primingPasses
	}
	if r.Profile.Portable { // Its labels are few for its features, and the fast model must fit in 15 MB.
		o.MaxFeatures, o.Dropout = 190_000, 0.5
	}
	return o
}

func needsPriming(properties []score.Property) bool {
	scarce, theirs, all := 0, 0, 0
	for _, p := range properties {
		all += p.Examples
		if p.Examples < scarceExamples {
			scarce, theirs = scarce+1, theirs+p.Examples
		}
	}
	return scarce >= manyScarce || scarce >= someScarce && 2*theirs > all
}
