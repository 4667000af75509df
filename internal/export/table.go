package export

import (
	"cmp"
	"encoding/csv"
	"io"
	"strconv"
	"strings"

	"github.com/factmill/factmill/fact"
	"github.com/factmill/factmill/internal/stream/output"
)

// The first three columns make the table a KB source.
var columns = [...]string{
	"subject", "property", "object", "subject_label", "property_label", "object_label", "subject_type", "object_type",
	"confidence", "status", "approximate", "document", "url", "sentence",
	"inferred", "subject_node", "object_node", "subject_class", "object_class", "context", "page", "retrieved",
	"unit", "start", "end", "time", "ended", "share", "of",
}

// writeRows gives each fact a row, with its best evidence.
func writeRows(j *job, write func([]string) error) error {
	header := columns
	if err := write(header[:]); err != nil {
		return err
	}
	for f, err := range j.kept(nil) {
		if err != nil {
			return err
		}
		e := bestEvidence(&f)
		row := append([]string{
			subjectOf(&f).Stable(), f.Property, objectOf(&f).Stable(), f.SubjectLabel, f.PropertyLabel, f.ObjectLabel, string(f.SubjectType), string(f.ObjectType),
			decimal(f.Confidence), string(f.Status), strconv.FormatBool(f.Approximate), e.Document, e.URL, e.Sentence,
			strconv.FormatBool(f.Inferred), f.SubjectNode, f.ObjectNode, f.SubjectClass, f.ObjectClass, contextOf(&e), pageOf(&e), e.Retrieved,
		}, qualifierCells(&f)...)
		for i, cell := range row {
			row[i] = output.Inert(cell)
		}
		if err := write(row); err != nil {
			return err
		}
	}
	return nil
}

func writeCSV(j *job, w io.Writer) error {
	table := csv.NewWriter(w)
	err := writeRows(j, table.Write)
	table.Flush()
	return cmp.Or(err, table.Error())
}

// writeTSV quotes nothing, as KB tables do not.
func writeTSV(j *job, w io.Writer) error {
	return writeRows(j, func(row []string) error {
		for i, cell := range row {
			row[i] = output.OneLine(cell)
		}
		_, err := io.WriteString(w, strings.Join(row, "\t")+"\n")
		return err
	})
}

func bestEvidence(f *fact.Fact) fact.Evidence {
	if len(f.Evidence) == 0 {
		return fact.Evidence{}
	}
	return f.Evidence[0]
}

func contextOf(e *fact.Evidence) string {
	sentences := make([]string, len(e.Context))
	for i, passage := range e.Context {
		sentences[i] = passage.Text
	}
	return strings.Join(sentences, " ")
}

func pageOf(e *fact.Evidence) string {
	if e.Page == 0 {
		return ""
	}
	return strconv.Itoa(e.Page)
}

func decimal(x float64) string { return strconv.FormatFloat(x, 'f', -1, 64) }
