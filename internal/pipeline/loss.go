package pipeline

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"github.com/factmill/factmill/internal/stream/output"
)

// Loss is the labels, or the true facts, that got no further than one stage.
type Loss struct {
	Stage    string   `json:"stage"`
	Count    int      `json:"count"`
	Examples []string `json:"examples"`
}

// Losses says where some labels or facts were lost.
type Losses struct {
	Of     int    `json:"of"`     // How many were followed, lost or not.
	Stages []Loss `json:"stages"` // The greatest loss first.
}

const lossExamples, exampleLetters = 2, 90

// Add follows one more fact. An empty stage says that it was not lost.
func (l *Losses) Add(stage, subject, property, object string) {
	l.Of++
	if stage == "" {
		return
	}
	at := slices.IndexFunc(l.Stages, func(s Loss) bool { return s.Stage == stage })
	if at < 0 {
		at, l.Stages = len(l.Stages), append(l.Stages, Loss{Stage: stage})
	}
	s := &l.Stages[at]
	s.Count++
	if len(s.Examples) < lossExamples {
		s.Examples = slices.Compact(append(s.Examples, fmt.Sprintf("%.*s", exampleLetters, output.OneLine(subject+" | "+property+" | "+object))))
	}
	slices.SortStableFunc(l.Stages, func(a, b Loss) int { return cmp.Compare(b.Count, a.Count) })
}

// Lost returns how many were lost at any stage.
func (l *Losses) Lost() (n int) {
	for _, s := range l.Stages {
		n += s.Count
	}
	return n
}

// Table returns a line for each stage, with its examples below it.
func (l *Losses) Table() string {
	var lines []string
	for _, s := range l.Stages {
		lines = append(lines, fmt.Sprintf("%8d  %s", s.Count, s.Stage))
		for _, example := range s.Examples {
			lines = append(lines, strings.Repeat(" ", 14)+example)
		}
	}
	return strings.Join(lines, "\n")
}
