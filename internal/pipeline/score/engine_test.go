package score

import (
	"fmt"
	"slices"
	"testing"

	"github.com/factmill/factmill/internal/pipeline"
	"github.com/factmill/factmill/internal/pipeline/fold"
	"github.com/factmill/factmill/internal/pipeline/link"
	"github.com/factmill/factmill/internal/testenv"
	"github.com/factmill/factmill/kb"
)

func TestPropertiesAreBoundByWhatTheyMean(t *testing.T) {
	m := &Model{Profile: pipeline.Profile{Portable: true}, Lexicon: &link.Lexicon{},
		Properties: []Property{{ID: "P19", Label: "place of birth"}, {ID: "P26", Label: "spouse"}, {ID: "P40", Label: "child"}}}
	const statements = "subject,property,object\nQ1,P7,Q2\nQ1,P19,Q3\nQ1,P26,Q4\nQ1,P40,Q5\n"
	for name, c := range map[string]struct {
		language, labels string
		want             []string // A star marks a property that the KB lacks.
	}{
		"no labels":                  {"en", "Q1,Ann", []string{"P19", "P26", "P40"}},
		"one label renamed":          {"en", "P19,birthplace\nP26,Spouse\nP40,child", []string{"P19", "P26", "P40"}},
		"one label under another id": {"en", "P7,place of birth\nP19,employer\nP26,spouse\nP40,child", []string{"P7", "P26", "P40"}},
		"ids that mean other things": {"en", "P7,place of birth\nP19,employer\nP26,colour", []string{"P7", "*spouse", "*child"}},
		"another language":           {"de", "P19,Geburtsort\nP26,Ehepartner\nP40,Kind", []string{"P19", "P26", "P40"}},
	} {
		t.Run(name, func(t *testing.T) {
			paths := []string{testenv.File(t, "kb.csv", statements), testenv.File(t, "names.csv", fmt.Sprintf("id,label\n%s\n", c.labels))}
			k, err := kb.Open(t.Context(), paths, kb.Options{Language: c.language})
			if err != nil {
				t.Fatal(err)
			}
			defer k.Close() //nolint:errcheck // Only read from.
			var got []string
			for _, b := range NewEngine(m, &fold.View{KB: k}).Properties {
				if !b.InKB {
					b.ID = "*" + b.ID
				} else if k.PropertyID(b.Property) != b.ID {
					t.Errorf("%s is bound to %s", b.ID, k.PropertyID(b.Property))
				}
				got = append(got, b.ID)
			}
			if !slices.Equal(got, c.want) {
				t.Errorf("got %q, want %q", got, c.want)
			}
		})
	}
}
