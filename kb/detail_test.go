package kb

import (
	"testing"

	"github.com/factmill/factmill/fact"
)

const (
	detailedTable = "subject,property,object,object_type,unit,time,end\nQ1,P2139,17623000000,,USD,2021,\nQ1,P1128,3100,quantity,,,\nQ1,P169,Q2,,,,2019\nQ3,P169,Q2,,,,\n"
	detailedJSON  = `{"id":"Q1","type":"item","claims":{
"P2139":[{"mainsnak":{"datavalue":{"value":{"amount":"+17623000000","unit":"http://www.wikidata.org/entity/Q4917"}}},"qualifiers":{"P585":[{"datavalue":{"value":{"time":"+2021-00-00T00:00:00Z","precision":9}}}]}}],
"P1128":[{"mainsnak":{"datavalue":{"value":{"amount":"+3100","unit":"1"}}}},{"rank":"deprecated","mainsnak":{"datavalue":{"value":{"amount":"+9","unit":"1"}}}}],
"P169":[{"mainsnak":{"datavalue":{"value":{"entity-type":"item","id":"Q2"}}},"qualifiers":{"P582":[{"datavalue":{"value":{"time":"+2019-00-00T00:00:00Z","precision":9}}}]}}]}}`
	oneChief = `{"id":"P169","type":"property","claims":{"P2302":[{"mainsnak":{"datavalue":{"value":{"entity-type":"item","id":"Q19474404"}}}}]}}`
)

func TestAmountsAndPeriodsSurviveABuildAndAJoinAndGiveStatuses(t *testing.T) {
	for name, source := range map[string]string{"table": detailedTable, "JSON": detailedJSON} {
		built := build(t.TempDir(), Options{}, source)
		k := open(t, built, oneChief, facts("Q3 P169 Q2", "Q4 P31 Q5"))
		entity := func(id string) Entity { return found(k.Lookup(id)) }
		property := func(id string) Property { return found(k.LookupProperty(id)) }
		for _, c := range []struct {
			property, unit string
			value          float64
			year           int32
			want           fact.Status
		}{
			{"P2139", "USD", 17.6e9, 2021, fact.Known}, {"P2139", "USD", 17.6e9, 0, fact.Known}, {"P2139", "USD", 17.7e9, 2021, fact.Conflict},
			{"P2139", "USD", 20e9, 2021, fact.Conflict}, {"P2139", "USD", 17.6e9, 2022, fact.New}, {"P2139", "EUR", 15e9, 2021, fact.New},
			{"P1128", "", 3000, 0, fact.Known}, {"P1128", "", 9, 0, fact.Conflict}, {"P1128", "", 9, 1990, fact.New},
		} {
			got := k.AmountStanding(entity("Q1"), property(c.property), Amount{Value: c.value, Unit: c.unit}, Date{Year: c.year})
			if got.Status != c.want {
				t.Errorf("%s: %v is %s", name, c, got.Status)
			}
		}
		former, present := k.Standing(entity("Q1"), property("P169"), entity("Q4")), k.Standing(entity("Q3"), property("P169"), entity("Q4"))
		if former.Status != fact.New || present.Status != fact.Conflict || !present.Rivalled {
			t.Errorf("%s: against a former chief %v, and against a present one %v", name, former, present)
		}
		shown := k.Describe(entity("Q1"))
		if len(shown.Amounts) != 2 || shown.Statements[0].Qualifiers != (fact.Qualifiers{End: "2019", Ended: true}) {
			t.Errorf("%s: got %v", name, shown)
		}
	}
}
