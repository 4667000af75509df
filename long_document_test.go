package factmill

import (
	"strings"
	"testing"

	"github.com/factmill/factmill/internal/pipeline/piece"
)

func TestALongDocumentKeepsItsSpansAndNames(t *testing.T) {
	filler := strings.Repeat("Rain fell on the café all day."+strings.Repeat("\n", 500), piece.Bytes/500)
	text := filler + "Tomas Brenner was born in Leeds.\n" + filler + "Brenner died in Paris.\n"
	e, err := NewExtractor(Config{})
	if err != nil {
		t.Fatal(err)
	}
	facts, err := e.Text(t.Context(), text)
	if err != nil {
		t.Fatal(err)
	}
	points, keys := []rune(text), map[string]string{}
	for _, f := range facts {
		span := f.Evidence[0].ObjectSpan
		if f.SubjectLabel == "Tomas Brenner" {
			keys[string(points[span[0]:span[1]])] = f.SubjectKey
		}
	}
	if keys["Leeds"] == "" || keys["Leeds"] != keys["Paris"] {
		t.Errorf("the subject's keys, by object, are %v", keys)
	}
}
