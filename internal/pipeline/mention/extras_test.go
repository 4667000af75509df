package mention

import (
	"strings"
	"testing"

	"github.com/factmill/factmill/internal/lang/date"
	"github.com/factmill/factmill/nlp"
)

func TestExtrasAreFoundOnlyWhenAskedFor(t *testing.T) {
	for text, want := range map[string]string{
		"Former Prime Minister Tony Abbott died on Saturday.":               "2020-11-14; Prime Minister",
		"Ann Lee, the secretary of state, called a general election.":       "secretary of state",
		"Stephen King thanked General Motors.":                              "",
		"Acme made a net loss of $5m on sales of $1.2 billion.":             "-5000000 USD; 1200000000 USD",
		"Acme Inc. makes pumps. We have 300 staff. The Company is thrifty.": "Acme Inc.; 300; Acme Inc.",
		`Acme Inc. makes pumps. "We are happy," a buyer said.`:              "",
	} {
		for extras, want := range map[Extras]string{{true, true, date.Date{Year: 2020, Month: 11, Day: 18}}: want, {}: ""} {
			p := new(Finder).FindExtras(nlp.English().NewParser().Parse(text), "", nil, extras)
			var got []string
			for _, m := range p.Mentions {
				switch r := &p.Referents[m.Referent]; {
				case m.Form == Time:
					got = append(got, r.Date.String())
				case m.Form == Figure:
					got = append(got, r.Amount.String())
				case m.Form == Title, m.Form == Description && m.End-m.Start == 1:
					got = append(got, p.Label(m.Referent))
				}
			}
			if strings.Join(got, "; ") != want {
				t.Errorf("%s with %v: got %q, want %q", text, extras, got, want)
			}
		}
	}
}

func TestADatelineNamesNothing(t *testing.T) {
	for text, want := range map[string]string{"SAN FRANCISCO (AP) — Acme Corp. grew.": "Acme Corp.", "IBM bought Acme Corp. — at last.": "IBM"} {
		p := new(Finder).FindExtras(nlp.English().NewParser().Parse(text), "", nil, Extras{News: true})
		if p.Label(0) != want {
			t.Errorf("%s: the first name is %s", text, p.Label(0))
		}
	}
}
