package export

import (
	"archive/zip"
	"cmp"
	"context"
	"encoding/csv"
	"errors"
	"fmt"
	"io"
	"iter"
	"os"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
	"time"
	"unicode"

	"github.com/factmill/factmill/fact"
	"github.com/factmill/factmill/internal/pipeline/node"
	"github.com/factmill/factmill/internal/stream/output"
	"github.com/factmill/factmill/internal/stream/spill"
)

// graph writes the two tables of `neo4j-admin database import`. Edges go first, and their ends
// are sorted on the way, so that each node is written once however many there are.
type graph struct {
	*job
	nodes *spill.Sorter
}

// WriteNeo4jFolder writes the tables of the neo4j format into a folder, as nodes.csv and edges.csv.
func WriteNeo4jFolder(ctx context.Context, dir string, facts iter.Seq2[fact.Fact, error], opts Options) (Report, error) {
	return run(ctx, facts, opts, func(j *job) error {
		if err := os.MkdirAll(dir, 0o777); err != nil {
			return err
		}
		g := graph{j, spill.New("", sortMemory)}
		err := output.Write(filepath.Join(dir, "edges.csv"), nil, func(w io.Writer) error {
			if err := g.writeEdges(w); err != nil {
				return err
			}
			return output.Write(filepath.Join(dir, "nodes.csv"), nil, g.writeNodes)
		})
		return errors.Join(err, g.nodes.Close())
	})
}

func writeNeo4jArchive(j *job, w io.Writer) error {
	g, archive := graph{j, spill.New("", sortMemory)}, zip.NewWriter(w)
	add := func(name string, write func(io.Writer) error) error {
		epoch := time.Date(1980, 1, 1, 0, 0, 0, 0, time.UTC) // A fixed time, so that equal facts give equal bytes.
		w, err := archive.CreateHeader(&zip.FileHeader{Name: name, Method: zip.Deflate, Modified: epoch})
		if err != nil {
			return err
		}
		return write(w)
	}
	err := add("edges.csv", g.writeEdges)
	if err == nil {
		err = add("nodes.csv", g.writeNodes)
	}
	if err == nil {
		err = archive.Close()
	}
	return errors.Join(err, g.nodes.Close())
}

func (g graph) writeEdges(w io.Writer) error {
	table := csv.NewWriter(w)
	_ = table.Write([]string{
		":START_ID", ":END_ID", ":TYPE", "property", "confidence:double", "status", "approximate:boolean", "document", "url", "sentence",
		"inferred:boolean", "context", "page:int", "retrieved", "unit", "start", "end", "time", "ended:boolean", "share:double", "of",
	})
	for f, err := range g.kept(unfitForGraph) {
		if err != nil {
			return err
		}
		start, startErr := g.addNode(subjectOf(&f))
		end, endErr := g.addNode(objectOf(&f))
		e := bestEvidence(&f)
		row := []string{
			start, end, edgeType(&f), output.OneLine(f.Property), decimal(f.Confidence), output.OneLine(string(f.Status)),
			strconv.FormatBool(f.Approximate), output.OneLine(e.Document), output.OneLine(e.URL), output.OneLine(e.Sentence),
			strconv.FormatBool(f.Inferred), output.OneLine(contextOf(&e)), pageOf(&e), output.OneLine(e.Retrieved),
		}
		for _, cell := range qualifierCells(&f) {
			row = append(row, output.OneLine(cell))
		}
		if err = cmp.Or(startErr, endErr, table.Write(row)); err != nil {
			return err
		}
	}
	table.Flush()
	return table.Error()
}

// addNode returns the node's id. Dates, amounts and unlinked sides get a prefix, so that they cannot meet a KB's ids.
func (g graph) addNode(s side) (string, error) {
	id, labels := output.OneLine(s.id), "Entity"
	if _, isDate := s.date(); isDate {
		id, labels, s.Label = "date:"+id, "Date", s.id
	} else if s.isAmount() {
		id, labels = "quantity:"+id+output.OneLine(s.Unit), "Quantity"
	} else if !s.linked {
		id, labels = "unlinked:"+id, "Entity;Unlinked"
	}
	switch s.Type {
	case fact.Person, fact.Organisation, fact.Place:
		labels += ";" + strings.ToUpper(string(s.Type[:1])) + string(s.Type[1:])
	default:
	}
	return id, g.nodes.Add(fmt.Appendf(nil, "%s\t%08x\t%s\t%s\t%s", id, node.Preference(s.Side), output.OneLine(cmp.Or(s.Label, s.id)), labels, output.OneLine(s.Class)))
}

// writeNodes keeps the last record of each id, which has its best name.
func (g graph) writeNodes(w io.Writer) error {
	table := csv.NewWriter(w)
	held := []string{"id:ID", "name", ":LABEL", "class"}
	first := true
	for record, err := range g.nodes.Sorted(g.ctx) {
		if err != nil {
			return err
		}
		row := slices.Delete(strings.Split(string(record), "\t"), 1, 2)
		if first || row[0] != held[0] {
			_ = table.Write(held) // Error reports it.
		}
		held, first = row, false
	}
	_ = table.Write(held)
	table.Flush()
	return table.Error()
}

// edgeType names a relationship as Cypher's users do: PLACE_OF_BIRTH.
func edgeType(f *fact.Fact) string {
	words := strings.FieldsFunc(cmp.Or(f.PropertyLabel, f.Property), func(r rune) bool { return !unicode.IsLetter(r) && !unicode.IsDigit(r) })
	return cmp.Or(strings.ToUpper(strings.Join(words, "_")), "RELATED_TO")
}
