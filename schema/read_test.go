package schema

import (
	"encoding/json"
	"fmt"
	"reflect"
	"strings"
	"testing"

	"go.yaml.in/yaml/v3"
	"pgregory.net/rapid"

	"github.com/factmill/factmill/fact"
	"github.com/factmill/factmill/internal/testenv"
)

const (
	marked = "[Norvane](subject) bought 🦉 [Keltrix](object)."
	usual  = "relations:\n  - id: acquired\n    description: one bought another\n    subject: org\n    examples:\n      - \"" + marked + "\"\n"
)

func TestEverySpellingGivesTheSameSchema(t *testing.T) {
	want := &Schema{[]Relation{{ID: "acquired", Description: "one bought another", Subject: "org", Examples: []string{marked}}}}
	asJSON := `{"id":"acquired",` + "\n\t" + `"description":"one bought another","subject":"org","object":null,"examples":["[Norvane](subject) bought \ud83e\udd89 [Keltrix](object)."]}`
	for name, text := range map[string]string{
		"usual":          usual,
		"Windows":        "\ufeff" + strings.ReplaceAll(usual, "\n", "\r\n"),
		"capitals":       strings.NewReplacer("relations", "Relations", "id:", "ID:", "examples", "EXAMPLES").Replace(usual),
		"bare list":      strings.TrimPrefix(usual, "relations:\n"),
		"one example":    strings.Replace(usual, "\n      -", "", 1),
		"folded":         strings.Replace(usual, "one bought", ">\n      one\n      bought", 1),
		"marks and gaps": "# Ours\n---\n" + usual + "      -\n  -\n---\n",
		"merged":         strings.Replace(usual, "subject: org", "<<: {subject: org, id: other}", 1),
		"JSON":           "{\n\t\"relations\": [" + asJSON + "]}",
		"JSON list":      "[" + asJSON + "]",
	} {
		if got, err := Read(testenv.File(t, "s.yaml", text)); err != nil || !reflect.DeepEqual(got, want) {
			t.Errorf("%s: got %+v and %v", name, got, err)
		}
		if !Detect([]byte(strings.TrimPrefix(text, "\ufeff"))) {
			t.Errorf("%s: not detected", name)
		}
	}
}

func TestFaultsAreNamedWithTheirLines(t *testing.T) {
	with := func(old, changed string) string { return strings.Replace(usual, old, changed, 1) }
	many := "relations:\n"
	for i := range MaxRelations + 1 {
		many += fmt.Sprintf("- {id: r%d, description: d}\n", i)
	}
	for _, c := range [][2]string{
		{"", "s.yaml: the schema has no relations"},
		{"# To do\nrelations:\n", "s.yaml: the schema has no relations"},
		{"Just prose.", "s.yaml:1: expected keys"},
		{with("relations", "relation"), `s.yaml:1: unknown key "relation"`},
		{with("subject:", "subjct:"), `s.yaml:4: unknown key "subjct"; expected id, description,`},
		{with("id: acquired", "object: org"), `s.yaml:2: relation 1 has no "id"`},
		{with("one bought another", `" "`), `s.yaml:2: relation "acquired": it has no "description"`},
		{with("acquired", `"a\0b"`), "an id is one line"},
		{usual + "  - {id: Acquired, description: d}", `s.yaml:7: relations 1 and 2 both have the id "Acquired"`},
		{usual + "    id: sued", `s.yaml:7: "id" is given twice`},
		{usual + "      - Norvane bought Keltrix.", `s.yaml:7: relation "acquired", example 2: an example must mark both`},
		{with("[Keltrix]", "[ ]"), "s.yaml:6: relation"},
		{usual + "      - [A](subject) bought [B](object)", "s.yaml:7: put an example that starts with [ in double quotes"},
		{usual + "      - News: A bought B", "s.yaml:7: an example is one piece of text"},
		{with("one bought", "a deal: one bought"), "s.yaml:3: put a description"},
		{with("    subject", "\tsubject"), "s.yaml:4: indent with plain spaces"},
		{with("id: ", "id:\u00a0"), "s.yaml:2: this line has a no-break space"},
		{"```yaml\n" + usual + "```\n", "s.yaml:1: remove the lines of ```"},
		{with("org", "[person, org]"), `s.yaml:4: "subject" takes one piece of text`},
		{with("org", "Year"), "a date can only be the object"},
		{with("org", "caf\xe9"), "not UTF-8"},
		{usual + "---\n" + usual, "s.yaml:7: a second schema"},
		{`{"relations": [`, "not valid YAML or JSON"},
		{with("one", strings.Repeat("é", MaxDescription)), "description is over the limit"},
		{with("🦉", strings.Repeat("é", MaxExample)), "example 1: it is over the limit"},
		{many, "201 relations"},
		{usual + strings.Repeat("      - a [b](subject) [c](object)\n", MaxExamples), "more than 5000 examples"},
		{usual + strings.Repeat("\n", MaxBytes), "over the limit of 1 MiB"},
		{"- &a {<<: *a}", "aliases written out"},
		{"- {id: a, examples: [&a " + strings.Repeat("x", 2000) + strings.Repeat(", *a", 1000) + "]}", "aliases written out"},
		{doubling(40), "aliases written out"},
	} {
		if _, err := Read(testenv.File(t, "s.yaml", c[0])); err == nil || !strings.Contains(err.Error(), c[1]) {
			t.Errorf("%.200q: got %v, want %q", c[0], err, c[1])
		}
	}
}

// doubling returns a short file in which each relation takes in the one before it twice.
func doubling(n int) string {
	text := "- &r0 {id: a}\n"
	for i := range n {
		text += fmt.Sprintf("- &r%d {<<: [*r%d, *r%d]}\n", i+1, i, i)
	}
	return text
}

func TestASchemaIsReadAsItWasWritten(t *testing.T) {
	word := rapid.StringMatching(`[\pL\pN🦉"'\\/#:&*<-]{1,8}`)
	testenv.Check(t, func(r *rapid.T) {
		example := fmt.Sprintf("[%s](subject) %s [%s](object)", word.Draw(r, "a"), word.Draw(r, "b"), word.Draw(r, "c"))
		want := &Schema{[]Relation{{ID: word.Draw(r, "id"), Description: word.Draw(r, "description"), Examples: []string{example}}}}
		for _, marshal := range []func(any) ([]byte, error){json.Marshal, yaml.Marshal} {
			text, _ := marshal(want)
			if got, err := Parse(text); err != nil || !reflect.DeepEqual(got, want) {
				r.Fatalf("%s: got %+v and %v", text, got, err)
			}
		}
	})
}

func TestTypesHaveSeveralSpellings(t *testing.T) {
	for name, want := range map[string]fact.Type{"Organization": fact.Organisation, "company": fact.Organisation, " LOCATION": fact.Place, "PER": fact.Person, "any": "", "": ""} {
		if got, ok := TypeNamed(name); got != want || !ok {
			t.Errorf("%q: got %q, %v", name, got, ok)
		}
	}
	if _, ok := TypeNamed("crop"); ok {
		t.Error("a class was taken for a type")
	}
}

func TestMarksGiveTheBytesOfEachSide(t *testing.T) {
	got, err := ParseExample("[ Zoë ] (Object) [sic] hired [Bo](subject), as [he](subject) said.")
	want := Example{"Zoë [sic] hired Bo, as he said.", [][2]int{{17, 19}, {24, 26}}, [][2]int{{0, 4}}}
	if err != nil || !reflect.DeepEqual(got, want) {
		t.Errorf("got %+v and %v", got, err)
	}
}

func TestDocumentsAreNotTakenForASchema(t *testing.T) {
	for _, text := range []string{"Relations: they were good.", "Write " + marked, `[{"id": 1, "text": "` + marked + `"}]`} {
		if Detect([]byte(text)) {
			t.Errorf("%q was", text)
		}
	}
}
