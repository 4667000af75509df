package study

import (
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"net/url"
	"os"
	"path/filepath"

	"github.com/factmill/factmill/internal/paper/label"
	"github.com/factmill/factmill/internal/stream/output"
)

const (
	version     = 1
	stateFile   = "study.json"
	resultsFile = "results.jsonl"
	reportFile  = "report.html"
)

// Files are the names that Save writes.
var Files = []string{stateFile, resultsFile, reportFile}

// Save writes report.html, results.jsonl, and the study.json that Load reads.
func (s *Study) Save(dir string) error {
	return errors.Join(
		output.Write(filepath.Join(dir, stateFile), nil, func(w io.Writer) error { return json.NewEncoder(w).Encode(s) }),
		output.Write(filepath.Join(dir, resultsFile), nil, s.writeResults),
		output.Write(filepath.Join(dir, reportFile), nil, s.writeReport),
	)
}

func (s *Study) writeResults(w io.Writer) error {
	encoder := json.NewEncoder(w)
	for _, r := range s.Results {
		if err := encoder.Encode(r); err != nil {
			return err
		}
	}
	return nil
}

// SaveSheet writes sheet.csv and returns its path. It never replaces one that may hold a person's marks, but takes another name.
func (s *Study) SaveSheet(dir string) (string, error) {
	path := filepath.Join(dir, "sheet.csv")
	for n := 2; ; n++ {
		if _, err := os.Stat(path); err != nil {
			break
		}
		if marks, err := ReadMarks(path); err == nil && len(marks) == 0 {
			break
		}
		path = filepath.Join(dir, fmt.Sprintf("sheet-%d.csv", n))
	}
	return path, output.Write(path, nil, s.writeSheet)
}

// Load reads the study that was saved in a folder.
func Load(dir string) (*Study, error) {
	path := filepath.Join(dir, stateFile)
	data, err := os.ReadFile(path)
	if errors.Is(err, fs.ErrNotExist) {
		return nil, fmt.Errorf("%s holds no study; name the folder of an earlier run, or give --kb and documents", dir)
	} else if err != nil {
		return nil, err
	}
	s := new(Study)
	if err := json.Unmarshal(data, s); err != nil || s.Version != version {
		return nil, fmt.Errorf("%s is damaged or from another version; run the study again", path)
	}
	return s, nil
}

// SaveExamples writes the first fold of a relation as fastText's text, in the files ID.train, ID.valid and ID.test.
func SaveExamples(dir string, w label.Writer, examples []label.LabelledPair) error {
	for u, extension := range [...]string{Train: ".train", Validate: ".valid", Test: ".test"} {
		err := output.Write(filepath.Join(dir, url.QueryEscape(w.Relations[0].ID)+extension), nil, func(out io.Writer) (err error) {
			for i := 0; i < len(examples) && err == nil; i++ {
				if Split(i, len(examples)) == Use(u) {
					err = w.FastText(out, &examples[i])
				}
			}
			return err
		})
		if err != nil {
			return err
		}
	}
	return nil
}
