package study

import (
	_ "embed"
	"fmt"
	"html/template"
	"io"
	"slices"
	"strconv"
	"strings"
)

//go:embed report.html.tmpl
var reportTemplate string

func (s *Study) writeReport(w io.Writer) error {
	page, err := template.New("report").Funcs(template.FuncMap{"commas": commas, "mark": markMentions, "percent": percent}).Parse(reportTemplate)
	if err != nil {
		return err
	}
	return page.Execute(w, report{s})
}

// report is a study as the template sees it.
type report struct{ *Study }

// table has a line for each variant, and in it a result or nil for each relation.
type table struct {
	Relations []RelationSummary
	Lines     []line
	HasPaper  bool
}

type line struct {
	Name    string
	Results []*Result
}

var modelTitles = [...][2]string{{"fasttext", "fastText"}, {"hypenet", "HypeNET"}, {"maxent", "MaxEnt"}}

func modelIndex(name string) int {
	return slices.IndexFunc(modelTitles[:], func(names [2]string) bool { return names[0] == name })
}

// Table returns the named variants of an experiment, or all of them. It is nil if there are none.
func (r report) Table(experiment string, variants ...string) *table {
	t := &table{Relations: r.Relations}
	for i, result := range r.Results {
		if result.Experiment != experiment || len(variants) > 0 && !slices.Contains(variants, result.Variant) {
			continue
		}
		name := result.Variant
		if experiment == "models" {
			name = strings.TrimSuffix(modelTitles[max(modelIndex(result.Model), 0)][1]+", "+name, ", ")
		}
		if len(t.Lines) == 0 || t.Lines[len(t.Lines)-1].Name != name {
			t.Lines = append(t.Lines, line{name, make([]*Result, len(r.Relations))})
		}
		if column := slices.IndexFunc(r.Relations, func(relation RelationSummary) bool { return relation.ID == result.Relation }); column >= 0 {
			t.Lines[len(t.Lines)-1].Results[column] = &r.Results[i]
		}
		t.HasPaper = t.HasPaper || result.PaperF1 > 0
	}
	if len(t.Lines) == 0 {
		return nil
	}
	return t
}

// Marked returns the results that have error rates.
func (r report) Marked() []Result {
	return slices.DeleteFunc(slices.Clone(r.Results), func(r Result) bool { return r.Errors == nil })
}

// Label returns a relation's label.
func (r report) Label(id string) string {
	if i := slices.IndexFunc(r.Relations, func(relation RelationSummary) bool { return relation.ID == id }); i >= 0 {
		return r.Relations[i].Label
	}
	return id
}

// Shown returns a few of a labeller's short positives for the first relation, as in Figure 4.
// Pairs that only this labeller drew come first, because they show how the two differ.
func (r report) Shown(labeller string) []SheetRow {
	const shown, maxBytes = 5, 220
	var own, shared []SheetRow
	for _, s := range r.Sheet {
		switch {
		case s.Labeller != labeller || s.Relation != r.Sheet[0].Relation || !s.Positive || len(s.Sentence) > maxBytes:
		case slices.ContainsFunc(r.Sheet, func(t SheetRow) bool { return t.Labeller != labeller && t.Subject == s.Subject && t.Object == s.Object }):
			shared = append(shared, s)
		default:
			own = append(own, s)
		}
	}
	own = append(own, shared...)
	return own[:min(len(own), shown)]
}

// piece is a stretch of a sentence.
type piece struct{ Text, Side string }

func markMentions(sentence string) (pieces []piece) {
	for chunk := range strings.SplitSeq(sentence, closeMention) {
		before, mention, found := strings.Cut(chunk, openX)
		side := "x"
		if !found {
			before, mention, found = strings.Cut(chunk, openY)
			side = "y"
		}
		pieces = append(pieces, piece{Text: before})
		if found {
			pieces = append(pieces, piece{mention, side})
		}
	}
	return pieces
}

func commas(n int) string {
	if n < 1000 {
		return strconv.Itoa(n)
	}
	return fmt.Sprintf("%s,%03d", commas(n/1000), n%1000)
}

// Only returns the table's lines for one model, without the paper's figures.
func (t table) Only(model string) table {
	t.HasPaper = false
	t.Lines = slices.DeleteFunc(slices.Clone(t.Lines), func(l line) bool {
		return !slices.ContainsFunc(l.Results, func(r *Result) bool { return r != nil && r.Model == model })
	})
	return t
}
