package train

import (
	"github.com/factmill/factmill/internal/ml/classify"
	"github.com/factmill/factmill/internal/ml/network"
)

// The classifier of terms meets positives at least fewestUpdates times, and all its members meet about committeeVisits supports.
const fewestUpdates, committeeVisits, maxMembers = 1000, 1_400_000, 6

// adapted suits the classifier to a model of terms. Its labels are few and its features many, so several
// narrow networks are averaged: as many as fit in the time. A KB's labels get fewer passes, as they are partly wrong.
func (j *Job) adapted(o network.Options, examples []classify.Example) network.Options {
	if !j.Profile.Terms {
		return o
	}
	supports, positives := 1, 1
	for i := range examples {
		supports, positives = supports+len(examples[i].Supports), positives+min(len(examples[i].Labels), 1)
	}
	o.Width, o.Rate, o.VectorRate, o.Epochs = 32, 0.05, 0.15, 4
	if j.terms.FromKB {
		o.Epochs = 3
	}
	o.Epochs = min(max(o.Epochs, fewestUpdates/positives), 20)
	o.Members = min(max(committeeVisits/(o.Epochs*supports), 1), maxMembers)
	return o
}
