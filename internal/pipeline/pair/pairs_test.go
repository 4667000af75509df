package pair

import (
	"slices"
	"testing"

	"github.com/factmill/factmill/corpus"
	"github.com/factmill/factmill/internal/pipeline"
	"github.com/factmill/factmill/internal/pipeline/fold"
	"github.com/factmill/factmill/internal/pipeline/link"
	"github.com/factmill/factmill/internal/testenv/kbtest"
	"github.com/factmill/factmill/nlp"
)

const statements = `subject,property,object
Helen Carter,occupation,painter
Boston Museum,instance of,museum
Boston Museum,located in,Boston
Maine,borders,Quebec
`

func TestWhichReferentsArePaired(t *testing.T) {
	view := &fold.View{KB: kbtest.Open(t, statements)}
	for name, c := range map[string]struct {
		text, subject, object string
		undated, want         bool
	}{
		"a common noun":            {text: "Helen Carter is a painter.", subject: "Helen Carter", object: "painter", want: true},
		"across sentences":         {text: "Helen Carter is a painter. The studio stands in Boston.", subject: "Helen Carter", object: "Boston", want: true},
		"a denial":                 {text: "Helen Carter never lived in Boston.", subject: "Helen Carter", object: "Boston"},
		"two of a list":            {text: "Storms hit Maine and Quebec.", subject: "Maine", object: "Quebec"},
		"a date":                   {text: "Helen Carter was born in 1950.", subject: "Helen Carter", object: "1950", want: true},
		"a date of no use":         {text: "Helen Carter was born in 1950.", subject: "Helen Carter", object: "1950", undated: true},
		"a noun in its own name":   {text: "Helen Carter is a painter at the Boston Museum.", subject: "Boston Museum", object: "Museum", want: true},
		"a noun in another's name": {text: "Helen Carter is a painter at the Boston Museum.", subject: "Helen Carter", object: "Museum"},
		"a name in another's name": {text: "Helen Carter is a painter at the Boston Museum.", subject: "Helen Carter", object: "Boston", want: true},
	} {
		t.Run(name, func(t *testing.T) {
			linker := link.New(view, &link.Lexicon{}, pipeline.Profile{Dates: !c.undated})
			page := linker.NewReader().Read(&corpus.Document{Text: c.text}, nlp.English().NewParser().Parse(c.text))
			w := NewWriter(linker)
			var pairs [][2]string
			for _, pair := range w.Pairs(page, func(int32) bool { return true }) {
				pairs = append(pairs, [2]string{page.Label(pair.Subject), page.Label(pair.Object)})
			}
			if slices.Contains(pairs, [2]string{c.subject, c.object}) != c.want {
				t.Errorf("the pairs are %q", pairs)
			}
		})
	}
}
