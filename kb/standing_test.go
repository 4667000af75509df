package kb

import (
	"fmt"
	"os"
	"strings"
	"testing"

	"github.com/factmill/factmill/fact"
	"github.com/factmill/factmill/internal/lang/date"
)

// snak writes an id, "novalue", or a time and its precision as Wikidata does.
func snak(value string) string {
	time, precision, isTime := strings.Cut(value, "/")
	switch {
	case value == "novalue":
		return `{"snaktype":"novalue"}`
	case isTime:
		return `{"datavalue":{"value":{"time":"` + time + `T00:00:00Z","precision":` + precision + `}}}`
	case value[0] == 'P':
		return `{"datavalue":{"value":{"entity-type":"property","id":"` + value + `"}}}`
	}
	return `{"datavalue":{"value":{"entity-type":"item","id":"` + value + `"}}}`
}

// wikidata makes entities from rows of an id and its claims, such as "P22 P1696=P40 P2302=Q21510855,P2306,P40".
// After a claim's value come a qualifier and its values.
func wikidata(rows ...string) (entities string) {
	for _, row := range rows {
		fields, kind := strings.Fields(row), "item"
		if row[0] == 'P' {
			kind = "property"
		}
		byProperty := map[string][]string{}
		for _, claim := range fields[1:] {
			property, value, _ := strings.Cut(claim, "=")
			parts, qualifiers := strings.Split(value, ","), ""
			if len(parts) > 1 {
				for i := 2; i < len(parts); i++ {
					parts[i] = snak(parts[i])
				}
				qualifiers = fmt.Sprintf("%q:[%s]", parts[1], strings.Join(parts[2:], ","))
			}
			byProperty[property] = append(byProperty[property], `{"mainsnak":`+snak(parts[0])+`,"qualifiers":{`+qualifiers+`}}`)
		}
		var claims []string
		for property, statements := range byProperty {
			claims = append(claims, fmt.Sprintf("%q:[%s]", property, strings.Join(statements, ",")))
		}
		entities += fmt.Sprintf(`{"type":%q,"id":%q,"claims":{%s}}`+"\n", kind, fields[0], strings.Join(claims, ","))
	}
	return entities
}

func (k *KB) inverses() string {
	var pairs []string
	for p := range Property(k.Properties()) {
		if k.Schema(p).HasInverse {
			pairs = append(pairs, k.PropertyID(p)+">"+k.PropertyID(k.Schema(p).Inverse))
		}
	}
	return strings.Join(pairs, " ")
}

const inverseOf = "P2302=Q21510855,P2306,"

// families states no schema. Of 100 parents 30 are mothers, and of 100 things that lie in a region 40 are not among its parts.
func families() string {
	var rows []string
	for i := range 100 {
		parent := "father"
		if i < 30 {
			parent = "mother"
		}
		rows = append(rows, fmt.Sprintf("a%d child c%[1]d\nc%[1]d %s a%[1]d\nt%[1]d in r%[1]d\nr%[1]d near t0", i, parent))
		if i >= 40 {
			rows = append(rows, fmt.Sprintf("r%d contains t%[1]d", i))
		}
	}
	return facts(rows...)
}

func TestAnInverseIsOneWay(t *testing.T) {
	for source, want := range map[string]string{
		wikidata("P22 "+inverseOf+"P40", "P25 "+inverseOf+"P40", "P40 P1696=P22 P1696=P25"): "P22>P40 P25>P40",
		wikidata("P22 "+inverseOf+"P40", "P40 "+inverseOf+"P22,P25"):                        "P22>P40",
		wikidata("P22 P1696=P40", "P25 P1696=P40", "P40 P1696=P22"):                         "P22>P40 P25>P40",
		wikidata("P150 "+inverseOf+"P131", "P131"):                                          "P150>P131",
		wikidata("P150 "+inverseOf+"P131 P1696=P131", "P131 P1696=P150"):                    "P150>P131",
		wikidata("P155 "+inverseOf+"P156", "P156 "+inverseOf+"P155", "P26 P2302=Q21510862"): "P155>P156 P156>P155 P26>P26",
		wikidata("P361 P1696=P527", "P527 P1696=P361"):                                      "P361>P527 P527>P361",
		families(): "contains>in father>child",
	} {
		equal(t, open(t, source).inverses(), want)
		equal(t, open(t, build(t.TempDir(), Options{}, source), factsHeader).inverses(), want)
	}
}

// The file was built from families, Wikidata's schema of parents and regions, and one owl:inverseOf.
func TestTheInversesOfVersionOneAreCorrected(t *testing.T) {
	const want = "P150>P131 P22>P40 P25>P40 contains>in father>child http://e/a>http://e/b http://e/b>http://e/a"
	file := string(must(os.ReadFile("testdata/version1-inverses.kb")))
	equal(t, open(t, file).inverses(), want)
	equal(t, open(t, file, factsHeader).inverses(), want)
}

func TestStanding(t *testing.T) {
	built := build(t.TempDir(), Options{}, wikidata(
		"P22 "+inverseOf+"P40", "P25 "+inverseOf+"P40", "P40 P1696=P22 P1696=P25",
		"P36 P2302=Q52060874", "P569 P2302=Q52060874,P4155,P1480", "P577 P2302=Q19474404,P4155,P291",
		"Q1 P25=Q2 P26=novalue P570=novalue P36=Q2 P569=+1967-00-00/9 P577=+2001-05-04/11",
		"Q2 P569=+1700-00-00/7", "Q3 P40=Q1 P569=-0100-00-00/7", "Q4 P569=+1655-00-00/8"),
		`<http://www.wikidata.org/entity/Q5> <http://www.wikidata.org/prop/direct/P569> "1967-05-01T00:00:00Z"^^<http://www.w3.org/2001/XMLSchema#dateTime> .`)
	known, conflict := Standing{Status: fact.Known, Filled: true}, Standing{Status: fact.Conflict, Filled: true}
	implied, finer := Standing{Status: fact.Known, Filled: true, OtherForm: true}, Standing{Status: fact.New, OtherForm: true}
	another := Standing{Status: fact.New, Filled: true}
	for _, k := range []*KB{open(t, built), open(t, built, factsHeader)} {
		for statement, want := range map[string]Standing{
			"Q1 P25 Q2": known, "Q2 P40 Q1": implied, "Q1 P22 Q3": {Status: fact.New},
			"Q1 P26 Q3": conflict, "Q1 P570 2001": conflict, "Q1 P36 Q3": another, "Q1 P577 2001-10-12": another, "Q1 P577 2001": implied,
			"Q1 P569 1967": known, "Q1 P569 1967-05-17": finer, "Q1 P569 1968": conflict, "Q5 P569 1967-05-17": finer,
			"Q2 P569 1601": finer, "Q2 P569 1700": finer, "Q2 P569 1701": conflict, "Q3 P569 -0044": finer, "Q3 P569 -0101": conflict,
			"Q4 P569 1650": finer, "Q4 P569 1660": conflict,
		} {
			parts := strings.Fields(statement)
			var got Standing
			if d, ok := date.ISO(parts[2]); ok {
				got = k.DateStanding(k.entity(parts[0]), k.property(parts[1]), d)
			} else {
				got = k.Standing(k.entity(parts[0]), k.property(parts[1]), k.entity(parts[2]))
			}
			equal(t, fmt.Sprint(statement, got), fmt.Sprint(statement, want))
		}
	}
}

func TestAMergedItemIsFollowed(t *testing.T) {
	merged := func(from, to string) string {
		return fmt.Sprintf(`{"entities":{%q:{"type":"item","id":%q,"redirects":{"from":%[1]q,"to":%[2]q}}}}`+"\n", from, to)
	}
	built := build(t.TempDir(), Options{}, wikidata("Q1 P19=Q2 P20=Q7"), merged("Q2", "Q3")+merged("Q3", "Q4")+merged("Q7", "Q8")+merged("Q8", "Q7"))
	k := open(t, built, facts("Q2 P17 Q5"))
	equal(t, dump(k), facts("Q1 P19 Q4", "Q1 P20 Q7", "Q4 P17 Q5"))
	equal(t, k.entity("Q2"), k.entity("Q4"))
}

func TestSpellingsOfAPropertyAreOne(t *testing.T) {
	k := open(t, facts("a HEAD_OFFICE b", "c e:Part d", "c e:part d", "c aB1 d", "c Ab1 d"), "subject,property,object\nc,head office,d\n")
	equal(t, k.Properties(), 5)
	equal(t, k.Has(k.entity("a"), k.property("head office"), k.entity("b")), true)
}

func TestAnApproximateDateIsLeftOut(t *testing.T) {
	equal(t, dump(open(t, "subject,property,object,approximate\na,born,1920,true\nb,born,1921,false\n")), facts("b born 1921"))
}
