package gold

import (
	"bufio"
	"errors"
	"fmt"
	"io"
	"iter"
	"maps"
	"path/filepath"
	"slices"
	"strings"

	"github.com/valyala/fastjson"

	"github.com/factmill/factmill/internal/bioc"
	"github.com/factmill/factmill/internal/stream/input"
	"github.com/factmill/factmill/schema"
)

// readFile chooses a format by the file's content. Only our own records are streamed, since only they say what was checked.
func readFile(path string) iter.Seq2[Document, error] {
	return input.Opened(path, bioc.HeadBytes, func(in *bufio.Reader, head []byte, yield func(Document, error) bool) {
		var docs []Document
		var err error
		switch read, ext := bioc.Detect(head), strings.ToLower(filepath.Ext(input.Stem(path))); {
		case schema.Detect(head), ext == ".yaml", ext == ".yml":
			docs, err = readExamples(path, in)
		case read != nil:
			docs, err = readArticles(read, path, in)
		default:
			docs, err = readRecords(path, in, head, yield)
		}
		if err != nil {
			yield(Document{}, err)
			return
		}
		for _, doc := range docs {
			if !yield(doc, nil) {
				return
			}
		}
	})
}

// readRecords yields our own records as they come, and returns those of a labelling tool.
func readRecords(path string, in io.Reader, head []byte, yield func(Document, error) bool) (exported []Document, _ error) {
	skipped := false
	for r, err := range input.RecordsIn(path, in, head, (*record).prepare) {
		switch {
		case err != nil:
			return nil, err
		case r.skipped:
			skipped = true
		case r.exported:
			exported = append(exported, r.Document)
		case !yield(r.Document, nil):
			return nil, nil
		}
	}
	if skipped && exported == nil {
		return nil, fmt.Errorf("%s: no task has an annotation that was submitted", path)
	}
	return exported, checkAll(exported, path+": document")
}

// record is one JSON object of a file, in any of the forms that it may have.
type record struct {
	Document
	exported bool // By a labelling tool.
	skipped  bool // Nobody labelled it.
}

func (r *record) UnmarshalJSON(data []byte) (err error) {
	var parser fastjson.Parser
	switch v, _ := parser.ParseBytes(data); { // encoding/json has checked the syntax.
	case v.Exists("facts") || v.Exists("checked") || v.Exists("entities", "0", "spans"):
	case v.Exists("data") && (v.Exists("annotations") || v.Exists("completions")):
		r.exported = true
		r.skipped, err = r.fromTask(data)
		return err
	case v.Exists("relations") && v.Exists("entities") || v.Exists("entities", "0", "start_offset"):
		r.exported = true
		return r.fromDoccano(data)
	case v.Exists("annotation_id"):
		return errors.New("this is Label Studio's JSON-MIN; export the project as JSON")
	}
	return r.Document.UnmarshalJSON(data)
}

func (r *record) prepare() error {
	if r.skipped {
		return nil
	}
	return r.Document.prepare()
}

// checkAll takes each document to have been checked for every kind of relation that any of them has. An error names it after prefix.
func checkAll(docs []Document, prefix string) error {
	properties := map[string]bool{}
	for _, doc := range docs {
		for _, f := range doc.Facts {
			properties[f.Property] = true
		}
	}
	checked := slices.Sorted(maps.Keys(properties))
	for i := range docs {
		docs[i].Checked = slices.Clone(checked)
		if err := docs[i].prepare(); err != nil {
			return fmt.Errorf("%s %s: %w", prefix, docs[i].ID, err)
		}
	}
	return nil
}
