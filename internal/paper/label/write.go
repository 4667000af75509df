package label

import (
	"cmp"
	"encoding/json"
	"fmt"
	"io"
	"strings"

	"github.com/factmill/factmill/internal/stream/output"
	"github.com/factmill/factmill/kb"
)

// Writer prints examples whose labels are places in Relations.
type Writer struct {
	KB        *kb.KB
	Relations []Relation
	Features  Features
}

func (w Writer) labels(e *Example) []string {
	labels := []string{}
	for _, label := range e.Labels {
		labels = append(labels, w.Relations[label].ID)
	}
	return labels
}

// FastText writes a line of fastText's training text: the labels, X, each support and Y, split by tabs.
// With one relation the labels are 1 and 0; with several, their ids and "none".
func (w Writer) FastText(out io.Writer, e *Example) error {
	labels := w.labels(e)
	switch {
	case len(w.Relations) == 1:
		labels = []string{fmt.Sprint(len(labels))}
	case len(labels) == 0:
		labels = []string{"none"}
	}
	for i, label := range labels {
		labels[i] = "__label__" + strings.Join(strings.Fields(label), "_")
	}
	_, err := fmt.Fprintf(out, "%s\t%s\n", strings.Join(labels, " "), strings.Join(w.Features.Spell(e), "\t"))
	return err
}

type jsonExample struct {
	Subject      string        `json:"subject"`
	SubjectLabel string        `json:"subject_label"`
	Object       string        `json:"object"`
	ObjectLabel  string        `json:"object_label"`
	Labels       []string      `json:"labels"`
	Features     string        `json:"features"`
	SupportCount int           `json:"support_count"`
	Supports     []jsonSupport `json:"supports"`
}

type jsonSupport struct {
	Document    string `json:"document"`
	Sentence    string `json:"sentence"`
	SubjectText string `json:"subject_text"`
	ObjectText  string `json:"object_text"`
	Features    string `json:"features"`
}

// JSON writes a line of JSON.
func (w Writer) JSON(out io.Writer, e *Example) error {
	record := jsonExample{
		w.KB.ID(e.Subject), e.SubjectLabel, w.KB.ID(e.Object), e.ObjectLabel, w.labels(e), strings.Join(w.Features.Spell(e), " "), len(e.Supports), nil,
	}
	for _, s := range w.Features.Supports(e) {
		record.Supports = append(record.Supports, jsonSupport{s.Document, s.Sentence, s.X.In(s.Sentence), s.Y.In(s.Sentence), w.Features.SpellSupport(s)})
	}
	encoder := json.NewEncoder(out)
	encoder.SetEscapeHTML(false)
	return encoder.Encode(record)
}

// Text writes a few lines for a person to read.
func (w Writer) Text(out io.Writer, e *Example) error {
	var names []string
	for _, label := range e.Labels {
		names = append(names, w.Relations[label].Label)
	}
	lines := []string{fmt.Sprintf("%s (%s, %s)", cmp.Or(strings.Join(names, ", "), "no relation"), e.SubjectLabel, e.ObjectLabel)}
	for _, s := range w.Features.Supports(e) {
		lines = append(lines, "    "+s.Marked("[X ", "[Y ", "]"), "        "+w.Features.SpellSupport(s))
	}
	for i, line := range lines {
		lines[i] = output.OneLine(line) // A document must not drive the terminal.
	}
	_, err := fmt.Fprintf(out, "%s\n\n", strings.Join(lines, "\n"))
	return err
}

// Marked returns the sentence with marks around the two mentions.
func (s *Support) Marked(openX, openY, end string) string {
	a, b, openA, openB := s.X, s.Y, openX, openY
	if a.Start > b.Start {
		a, b, openA, openB = b, a, openB, openA
	}
	t := s.Sentence
	return t[:a.Start] + openA + a.In(t) + end + t[a.End:b.Start] + openB + b.In(t) + end + t[b.End:]
}
