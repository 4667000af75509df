package export

import (
	"strings"
	"testing"

	"github.com/factmill/factmill/fact"
)

func TestAmountsAndQualifiersAreCarried(t *testing.T) {
	loss, stake := sureFact(), sureFact()
	loss.Object, loss.ObjectType, loss.Unit, loss.Qualifiers.Time = "-5000000", fact.Quantity, "USD", "2019"
	stake.Qualifiers = fact.Qualifiers{Start: "2001-02", End: "2010", Ended: true, Share: 0.3, Of: "Acme"}
	rdf := []string{`"-5000000"^^<` + xsd + `decimal>`, `unit> "USD"`, `time> "2019"^^`, `start> "2001-02"^^`, `end> "2010"^^`, `ended> "true"`, `share> "0.3"`, `of> "Acme"`}
	for format, parts := range map[string][]string{
		"quickstatements": {"\t-5000000U4917\tP585\t+2019-00-00T00:00:00Z/9\tS", "\tP580\t+2001-02-00T00:00:00Z/10\tP582\t+2010-00-00T00:00:00Z/9\tP1107\t0.3\tS"},
		"csv":             {",-5000000,", ",USD,,,2019,false,,\n", ",,2001-02,2010,,true,0.3,Acme\n"},
		"ntriples":        rdf,
		"nquads":          rdf,
	} {
		got, _ := exported(format, []fact.Fact{loss, stake}, Options{})
		for _, part := range parts {
			if !strings.Contains(got, part) {
				t.Errorf("%s lacks %q in\n%s", format, part, got)
			}
		}
	}
}

func TestQuickStatementsLeavesOutWhatItCouldNotQualify(t *testing.T) {
	former, odd, forged := sureFact(), sureFact(), sureFact()
	former.Qualifiers.Ended = true
	odd.Object, odd.ObjectType, odd.Unit = "5", fact.Quantity, "cubits"
	forged.Object, forged.ObjectType = "5\tP31\tQ5", fact.Quantity
	got, report := exported("quickstatements", []fact.Fact{former, odd, forged}, Options{})
	if got != "" || len(report.LeftOut) != 3 {
		t.Errorf("got %q and %v", got, report)
	}
}
