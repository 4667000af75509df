package extract

import (
	"fmt"
	"testing"

	"github.com/factmill/factmill/fact"
	"github.com/factmill/factmill/internal/lang/date"
	"github.com/factmill/factmill/internal/pipeline/fold"
	"github.com/factmill/factmill/internal/pipeline/link"
	"github.com/factmill/factmill/internal/testenv/kbtest"
)

// Q1 was born in Q2 and not in Q3, and not in 1930.
const deprecations = `{"type":"item","id":"Q1","claims":{` +
	`"P19":[{"mainsnak":{"datavalue":{"value":{"entity-type":"item","id":"Q2"}}},"rank":"normal"},` +
	`{"mainsnak":{"datavalue":{"value":{"entity-type":"item","id":"Q3"}}},"rank":"deprecated"}],` +
	`"P569":[{"mainsnak":{"datavalue":{"value":{"time":"+1930-00-00T00:00:00Z","precision":9}}},"rank":"deprecated"}]}}`

func TestStatuses(t *testing.T) {
	// The table does not say that one is born once, or that "child" mirrors "parent". Its rows do.
	table := "subject,property,object\nOld Town,part of,Town 0\nNewcomer,likes,Town 0\nVague,born on,1950\nOrphan,parent,Person 0\n"
	for i := range 200 {
		table += fmt.Sprintf("Person %d,born in,Town %[1]d\nPerson %[1]d,born on,1950-03-04\nPerson %[1]d,likes,Town 1\nPerson %[1]d,likes,Town 2\n"+
			"Person %[1]d,child,Child %[1]d\nChild %[1]d,parent,Person %[1]d\n", i)
	}
	k := kbtest.Open(t, table, deprecations)
	for _, c := range []struct {
		subject, property, object string
		want                      fact.Status
	}{
		{"Person 0", "born in", "Town 0", fact.Known},
		{"Person 0", "born in", "Town 5", fact.Conflict},
		{"Person 0", "born in", "Old Town", fact.New},
		{"Newcomer", "born in", "Town 5", fact.New},
		{"Person 0", "likes", "Town 5", fact.New},
		{"Person 0", "child", "Orphan", fact.Known},
		{"Person 0", "not in the KB", "Town 0", fact.New},
		{"Person 0", "born on", "1950-03-04", fact.Known},
		{"Person 0", "born on", "1950-03", fact.Known},
		{"Person 0", "born on", "1950", fact.Known},
		{"Person 0", "born on", "1950-03-05", fact.Conflict},
		{"Person 0", "born on", "1951", fact.Conflict},
		{"Vague", "born on", "1950-03-04", fact.New},
		{"Newcomer", "born on", "1950", fact.New},
		{"Q1", "P19", "Q2", fact.Known},
		{"Q1", "P19", "Q3", fact.Conflict},
		{"Q1", "P569", "1930", fact.Conflict},
		{"Q1", "P569", "1931", fact.New},
	} {
		e := NewEngine(&Model{Properties: []Property{{ID: c.property, Label: c.property}}, Lexicon: &link.Lexicon{}}, &fold.View{KB: k})
		subject, _ := k.Lookup(c.subject)
		var got fact.Status
		if object, ok := k.Lookup(c.object); ok {
			got, _ = e.entityStatus(subject, &e.properties[0], object)
		} else if d, err := date.Parse(c.object); err == nil {
			got, _ = e.dateStatus(subject, &e.properties[0], d)
		}
		if got != c.want {
			t.Errorf("%s, %s, %s: got %q, want %q", c.subject, c.property, c.object, got, c.want)
		}
	}
}
