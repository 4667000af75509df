package factmill

import (
	"bytes"
	"compress/gzip"
	"io"
	"os"
	"strings"
	"testing"
)

// Beside each model of format 1 is the list of facts that the release which wrote it found in examples/.
func TestModelsOfVersion1GiveNineTenthsOfTheirFacts(t *testing.T) {
	k := exampleKB(t)
	for _, name := range []string{"version1", "version1/portable", "version1/fasttext", "version1/maxent"} {
		t.Run(name, func(t *testing.T) {
			file := must(gzip.NewReader(bytes.NewReader(must(os.ReadFile("testdata/" + name + ".model.gz")))))
			e := must(NewExtractor(Config{KB: k, Model: must(decodeModel(must(io.ReadAll(file))))}))
			found := map[string]bool{}
			for _, f := range must(e.Extract(t.Context(), examplePages()...)) {
				found[f.SubjectLabel+"\t"+f.Property+"\t"+f.ObjectLabel+"\n"] = true
			}
			then, kept := 0, 0
			for line := range strings.Lines(string(must(os.ReadFile("testdata/" + name + ".tsv")))) {
				then++
				if found[line] {
					kept++
				}
			}
			t.Logf("%d of %d facts are among the %d found", kept, then, len(found))
			if 10*kept < 9*then || 10*kept < 8*len(found) {
				t.Error("the model has lost its meaning")
			}
		})
	}
}
