package factmill

import (
	"go/parser"
	"go/token"
	"io/fs"
	"os"
	"path"
	"strings"
	"testing"
)

// layers lists the folders from the lowest up. A package may import its own layer and those before it.
// It belongs to the longest of these paths that holds it.
var layers = []string{
	"internal/stream internal/ml internal/lang",
	"nlp corpus kb fact schema internal/bioc internal/conllu internal/eval/gold internal/testenv",
	"internal/pipeline",
	"internal/pipeline/fold",
	"internal/pipeline/encoder",
	"internal/pipeline/mention",
	"internal/pipeline/neural",
	"internal/pipeline/link",
	"internal/pipeline/piece internal/pipeline/pair",
	"internal/pipeline/score internal/pipeline/qualify",
	"internal/pipeline/merge",
	"internal/pipeline/node",
	"internal/pipeline/modelfile",
	"internal/eval internal/review internal/export",
	"internal/train",
	"internal/paper",
	".",
	"internal/server",
	"cmd bench examples models",
}

// layerOf returns a package's layer and the entry that gives it, or -1.
func layerOf(dir string) (layer int, entry string) {
	layer = -1
	for i, folders := range layers {
		for folder := range strings.FieldsSeq(folders) {
			if (dir == folder || strings.HasPrefix(dir, folder+"/")) && len(folder) > len(entry) {
				layer, entry = i, folder
			}
		}
	}
	return layer, entry
}

func TestImportsRunOneWay(t *testing.T) {
	err := fs.WalkDir(os.DirFS("."), ".", func(name string, _ fs.DirEntry, err error) error {
		if err != nil || path.Ext(name) != ".go" || strings.HasSuffix(name, "_test.go") || name[0] == '.' {
			return err
		}
		layer, from := layerOf(path.Dir(name))
		if layer < 0 {
			t.Errorf("%s is in no layer; add its folder to the list", name)
			return nil
		}
		file, err := parser.ParseFile(token.NewFileSet(), name, nil, parser.ImportsOnly)
		if err != nil {
			return err
		}
		for _, spec := range file.Imports {
			rest, ours := strings.CutPrefix(strings.Trim(spec.Path.Value, `"`), "github.com/factmill/factmill")
			if !ours {
				continue
			}
			switch imported, to := layerOf(path.Clean("." + rest)); {
			case imported > layer:
				t.Errorf("%s imports %s, which comes after it", name, spec.Path.Value)
			case to == "internal/paper" && from != to && from != "." && from != "cmd":
				t.Errorf("%s imports %s; only the root and cmd may use the paper's code", name, spec.Path.Value)
			}
		}
		return nil
	})
	if err != nil {
		t.Fatal(err)
	}
}

func TestInternalHasFewFolders(t *testing.T) {
	folders, err := os.ReadDir("internal")
	if err != nil || len(folders) > 14 {
		t.Errorf("got %d folders and error %v; put a new package in the folder of its kind", len(folders), err)
	}
}
