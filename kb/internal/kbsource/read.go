package kbsource

import (
	"bufio"
	"bytes"
	"cmp"
	"context"
	"errors"
	"fmt"
	"io"
	"path/filepath"
	"strings"

	"github.com/factmill/factmill/internal/stream/input"
)

// Options say how to read a source.
type Options struct {
	Language string  // of labels and titles, as a lower-case Wikimedia code
	Columns  Columns // of tables
	Threads  int
	Warn     func(error) // is told, once a file, of each kind of flaw that did not stop the reading
}

// Emit receives a batch of records. The batch and its strings must not be kept: they are reused,
// or pin a whole chunk of the file.
type Emit func([]Record) error

// headSize is how much of a file decides its format and must hold a table's header.
const headSize = 256 << 10

// Read passes the records of one uncompressed file to emit. Its errors and warnings start with name.
func Read(ctx context.Context, name string, r io.Reader, opts Options, emit Emit) error {
	warn := opts.Warn
	opts.Warn = func(err error) { warn(fmt.Errorf("%s: %w", name, err)) }
	err := read(ctx, name, r, opts, emit)
	var located *input.LineError
	switch {
	case err == nil:
		return nil
	case errors.As(err, &located):
		return fmt.Errorf("%s:%d: %w", name, located.Line, located.Err)
	case errors.Is(err, io.ErrUnexpectedEOF):
		return fmt.Errorf("%s: the file is cut short; download or write it again: %w", name, err)
	}
	return fmt.Errorf("%s: %w", name, err)
}

func read(ctx context.Context, name string, r io.Reader, opts Options, emit Emit) error {
	in := bufio.NewReaderSize(input.Text(r), headSize)
	head, err := in.Peek(headSize)
	if err != nil && err != io.EOF {
		return err
	}
	if err := refuse(head); err != nil {
		return err
	}
	start := bytes.TrimSpace(head)
	extension := strings.ToLower(filepath.Ext(input.Stem(name)))
	isTable := extension == ".csv" || extension == ".tsv"
	switch {
	case len(start) == 0:
		return errors.New("the file is empty")
	case !isTable && isOBO(start), extension == ".obo":
		return readOBO(ctx, in, opts, emit)
	case (extension == ".ttl" || !isTable && startsWithTriple(start)) && isTurtle(start, extension):
		return readTurtle(ctx, in, opts, emit)
	case !isTable && (start[0] == '[' || start[0] == '{'), extension == ".json":
		return readWikidata(ctx, in, start, opts, emit)
	case !isTable && startsWithTriple(start):
		return readTriples(ctx, in, opts, emit)
	}
	return readTable(ctx, in, string(head), tableName(name), opts, emit)
}

// tableName is a file's name without its folder and extensions, or "" for standard input.
func tableName(path string) string {
	if path == input.Stdin {
		return ""
	}
	name := filepath.Base(input.Stem(path))
	return clean(strings.TrimSuffix(name, filepath.Ext(name)))
}

const (
	convertRDF = "convert it to N-Triples or Turtle, for example with: riot --output=nt FILE"
	convertOWL = "save it as Turtle in Protégé"
	webPage    = "this is a web page, not a KB; if it was downloaded, the server may have sent an error"
)

// binaryAdvice is for files that users may take for a KB, by what [input.Sniff] calls them.
var binaryAdvice = map[string]string{
	".zip":     "this is a workbook or a zip archive; save the sheet as CSV, or unpack the archive",
	".doc":     "this is an Excel workbook; save the sheet as CSV",
	".xz":      "this is an xz file; decompress it first",
	".parquet": "this is a Parquet file; export the table as CSV",
	".sqlite":  "this is an SQLite database; export the table as CSV",
	".pdf":     "this is a PDF file, not a KB",
}

// foreignFormats are the same for text, by its first bytes.
var foreignFormats = [...]struct{ magic, advice string }{
	{"<mediawiki", "this is a dump of pages; give it as a document, not as a KB"},
	{"<!DOCTYPE html", webPage},
	{"<html", webPage},
	{"<?xml", "this is XML; if it is RDF, " + convertRDF},
	{"<rdf:RDF", "this is RDF/XML; " + convertRDF},
	{"Prefix(", "this is OWL's functional syntax; " + convertOWL},
	{"Prefix: : <", "this is OWL's Manchester syntax; " + convertOWL},
}

func refuse(head []byte) error {
	for _, format := range foreignFormats {
		if bytes.EqualFold(head[:min(len(head), len(format.magic))], []byte(format.magic)) {
			return errors.New(format.advice)
		}
	}
	if input.Sniff(head) != "" {
		return errors.New(cmp.Or(binaryAdvice[input.Sniff(head)], "this is not a text file; a KB is built from TSV, CSV, Wikidata JSON, N-Triples, Turtle or OBO in UTF-8"))
	}
	return nil
}
