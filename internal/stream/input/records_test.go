package input

import (
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/factmill/factmill/internal/stream/parallel"
)

func TestRecordsInAnyLayout(t *testing.T) {
	const a, b, both = `{"n":1}`, `{"n":2}`, "[{1} {2}] <nil>"
	for content, want := range map[string]string{
		"":                                  "[] <nil>",
		a + "\n" + b:                        both,
		"\ufeff" + a + "\r\n\r\n\ufeff" + b: both,
		a + "\r" + b + "\r":                 both,
		"[\n" + a + ",\n" + b + "\n]\n":     both,
		"{\n  \"n\": 1\n}\n" + b:            both,
		a + "\n\n{oops}":                    "f:3: expected one JSON object a line",
		a + "\n{\"s\":\"caf\xe9\"}":         "f:2: the text is not UTF-8",
		"[" + a + ",\n" + b:                 "f: record 3: the JSON stops in the middle",
		"[" + a + `,{"n":"two"}]`:           "f: record 2: json: cannot unmarshal string",
	} {
		path := filepath.Join(t.TempDir(), "f")
		if err := os.WriteFile(path, []byte(content), 0o600); err != nil {
			t.Fatal(err)
		}
		type record struct{ N int }
		records, err := parallel.Collect(Records(path, func(*record) error { return nil }))
		if got := fmt.Sprint(records, err); !strings.Contains(got, want) {
			t.Errorf("%q: got %s, want %s", content, got, want)
		}
	}
}
