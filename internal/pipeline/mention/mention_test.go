package mention

import (
	"slices"
	"strings"
	"testing"

	"github.com/factmill/factmill/nlp"
)

func read(title, text string) *Discourse {
	return new(Finder).Find(nlp.English().NewParser().Parse(text), title, nil)
}

// last returns the last mention that is spelled so.
func last(t *testing.T, p *Discourse, spelling string) *Mention {
	t.Helper()
	var all []string
	for i := range slices.Backward(p.Mentions) {
		at := p.Bytes(&p.Mentions[i])
		if all = append(all, p.Text[at.Start:at.End]); p.Text[at.Start:at.End] == spelling {
			return &p.Mentions[i]
		}
	}
	t.Fatalf("%q is not among the mentions %q", spelling, all)
	return nil
}

func TestDatesKeepTheirPrecision(t *testing.T) {
	for phrase, want := range map[string]string{
		"on 3 March 1921":              "1921-03-03",
		"on March 3, 1921":             "1921-03-03",
		"on the 3rd of March, 1921":    "1921-03-03",
		"on Sept. 3, 1921":             "1921-09-03",
		"on 1921-03-03":                "1921-03-03",
		"on 29 February 1920":          "1920-02-29",
		"in March 1921":                "1921-03",
		"in 1921":                      "1921",
		"in 212 BC":                    "-0212",
		"in AD 79":                     "0079",
		"around 1640":                  "about 1640",
		"c. 1640":                      "about 1640",
		"in 1921 and again in 1930":    "1921 1930",
		"before 1640":                  "about 1640",
		"in 1640 or 1641":              "about 1640 about 1641",
		"on 4 march 1988":              "1988-03-04",
		"in may 1988":                  "1988-05",
		"on 4 MARCH 1988":              "1988-03-04",
		"on dec. 4, 1988":              "1988-12-04",
		"in June of 1804":              "1804-06",
		"on the 2nd day of June, 1804": "1804-06-02",
		"on the second of June 1804":   "1804-06-02",
		"on June the 2nd, 1804":        "1804-06-02",
		"on June second, 1804":         "1804-06-02",
		"on the twenty-first day of June, in the year of our Lord 1804": "1804-06-21",
		"on the 2nd day of June, A.D. 1804":                             "1804-06-02",
		"on 12-Dec-1974":                                                "1974-12-12",
		"on 12-DEC-1974":                                                "1974-12-12",
		"on 12/may/1974":                                                "1974-05-12",
		"on 12.Dec.1974":                                                "1974-12-12",
		"on Dec-12-1974":                                                "1974-12-12",
		"on 1974-Dec-12":                                                "1974-12-12",
		"in Dec-1974":                                                   "1974-12",
		"on 12-Dec-74":                                                  "",
		"on 03/04/1974":                                                 "",
		"from May 5-June 1990":                                          "1990-06",
		"in 1990-1995":                                                  "1990 1995",
		"as number 3 in May 1950":                                       "1950-05",
		"in the first of 1950":                                          "1950",
		"in 412–350 BC":                                                 "-0412 -0350",
		"in 412-350BC":                                                  "-0412 -0350",
		"in 1200 – c. 1150 BCE":                                         "-1200 about -1150",
		"between 412 and 350 bc":                                        "-0412 -0350",
		"from 12 July 100 to 15 March 44 BC":                            "-0100-07-12 -0044-03-15",
		"on 4–6 May 44 AD":                                              "0044-05-06",
		"in 63 BC – AD 14":                                              "-0063 0014",
		"in 23–79 AD":                                                   "0023 0079",
		"in AD 23–79":                                                   "0023 0079",
		"in 63–14 AD":                                                   "0014",
		"and they march 1500 miles":                                     "",
		"in May":                                                        "",
		"with 1500 workers":                                             "",
		"for $2000":                                                     "",
	} {
		var got []string
		for _, r := range read("", "The mill was opened "+phrase+".").Referents {
			if r.Approximate {
				got = append(got, "about")
			}
			if r.Type == Date {
				got = append(got, r.Date.String())
			}
		}
		if strings.Join(got, " ") != want {
			t.Errorf("%s: got %q, want %q", phrase, got, want)
		}
	}
}

func TestCoreference(t *testing.T) {
	for name, c := range map[string]struct{ title, text, mention, want string }{
		"pronoun":            {"", "Helen Carter is a painter. She lives in Boston.", "She", "Helen Carter"},
		"surname":            {"", "Helen Carter is a painter. In 1990 Carter moved to Boston.", "Carter", "Helen Carter"},
		"gender":             {"", "Helen Carter is a painter. She met Robert Hill in 1990. He was a doctor.", "He", "Robert Hill"},
		"object":             {"", "Robert Hill is a doctor. Peter Grant hired him.", "him", "Robert Hill"},
		"it is no person":    {"", "Robert Hill founded Apex Motors Inc. in 1990. It makes trucks.", "It", "Apex Motors Inc."},
		"acronym":            {"", "The National Weather Service is an agency. Robert Hill joined the NWS in 1990.", "NWS", "National Weather Service"},
		"description":        {"Cold Harbour", "Cold Harbour is a 1990 film. Robert Hill directed the film.", "the film", "Cold Harbour"},
		"no antecedent":      {"", "She moved to Boston in 1990.", "She", "She"},
		"other name":         {"", "Helen Carter, better known as Nell Stone, is a painter.", "Nell Stone", "Helen Carter"},
		"name at birth":      {"", "Helen Carter (born Helen Ruth Olsen) is a painter.", "Helen Ruth Olsen", "Helen Carter"},
		"translation":        {"", "Pavel Orlov (Russian: Павел Орлов) is a painter.", "Павел Орлов", "Pavel Orlov"},
		"loose acronym":      {"", "Apex Motorworks (AMW) makes trucks.", "AMW", "Apex Motorworks"},
		"no acronym":         {"", "Apex Motorworks (USA) makes trucks.", "USA", "USA"},
		"no other name":      {"", "Helen Carter runs a firm in Sweden called Apex Motors.", "Apex Motors", "Apex Motors"},
		"a firm is no man":   {"", "Robert Hill is the chairman of Hill Inc. today.", "Hill Inc.", "Hill Inc."},
		"a parent firm":      {"", "Apex Television is a subsidiary of Apex Corporation.", "Apex Corporation", "Apex Corporation"},
		"a namesake father":  {"John Robert Hill", "John Robert Hill was the son of Robert Hill.", "Robert Hill", "Robert Hill"},
		"gender by a noun":   {"", "Ann Lee is the daughter of Kim Park. He was a doctor.", "He", "Kim Park"},
		"relative pronoun":   {"", "He is married to the actress Helen Carter, with whom he has two sons.", "whom", "Helen Carter"},
		"a mistyped firm":    {"", "Prices fell. Ironbark Mining is under investigation. The firm denies it.", "The firm", "Ironbark Mining"},
		"a mistyped work":    {"", "Critics loved Silent Harbour. The film was directed by Ann Lee.", "The film", "Silent Harbour"},
		"a first name":       {"", "Ann Lee met Peter Grant. Later Peter left.", "Peter", "Peter Grant"},
		"a stale first name": {"", "Ann Lee met Peter Grant. " + strings.Repeat("It rained. ", 6) + "Later Peter left.", "Peter", "Peter"},
		"two of one family":  {"", "Helen Carter is a painter. Robert Carter is a doctor.", "Robert Carter", "Robert Carter"},
	} {
		t.Run(name, func(t *testing.T) {
			p := read(c.title, c.text)
			if got := p.Label(last(t, p, c.mention).Referent); strings.TrimPrefix(got, "The ") != c.want {
				t.Errorf("%q is %q, want %q", c.mention, got, c.want)
			}
		})
	}
}

func TestTheTopicIsWhatTheTitleNames(t *testing.T) {
	for _, c := range []struct{ title, text, want string }{
		{"Helen Carter (painter)", "Helen Mary Carter is a painter from Boston.", "Helen Mary Carter"},
		{"Boston", "Helen Carter often painted Boston.", "Boston"},
		{"", "Helen Carter is a painter from Boston.", "Helen Carter"},
		{"Economy of the United States", "The United States is a large market.", ""},
		{"Sport in Peru", "Peru is a country of football.", ""},
		{"Storms of 1990", "Helen Carter left Boston.", ""},
	} {
		got, p := "", read(c.title, c.text)
		if p.Topic != None {
			got = p.Label(p.Topic)
		}
		if got != c.want {
			t.Errorf("%q under %q: the topic is %q, want %q", c.text, c.title, got, c.want)
		}
	}
}

// Each sentence says, or does not say, that Helen Carter stands in some relation to Boston.
func TestOnlyPlainClausesAreAsserted(t *testing.T) {
	for sentence, want := range map[string]bool{
		"Helen Carter lives in Boston.":                                           true,
		"Helen Carter, who did not vote, lived in Boston.":                        true,
		"Helen Carter did not like Chicago but loved Boston.":                     true,
		"Helen Carter would later move to Boston.":                                true,
		"Helen Carter not only visited Boston but also painted it.":               true,
		"Helen Carter, a native of Boston, did not win the election.":             true,
		"Helen Carter was born not in Chicago but in Boston.":                     true,
		"Was Helen Carter, who lives in Boston, a painter?":                       true,
		"It is a myth that Helen Carter was born in Boston.":                      false,
		"Reports that Helen Carter died in Boston were denied.":                   false,
		"Helen Carter is said to have lived in Boston.":                           false,
		"Helen Carter and Tom Hill were born in Denver and Boston, respectively.": false,
		"Helen Carter's father was born in Boston.":                               false,
		"Helen Carter is like a mother to Boston.":                                false,
		"Helen Carter loves cities like Boston.":                                  true,
		"Helen Carter does not live in Boston.":                                   false,
		"Helen Carter has never visited Boston.":                                  false,
		"Helen Carter didn't move to Boston.":                                     false,
		"Helen Carter wants to live in Boston.":                                   false,
		"Helen Carter hoped to move to Boston.":                                   false,
		"Helen Carter might move to Boston.":                                      false,
		"If Helen Carter moves to Boston, we will be happy.":                      false,
		"Does Helen Carter live in Boston?":                                       false,
		"The paper denied that Helen Carter lives in Boston.":                     false,
	} {
		t.Run(sentence, func(t *testing.T) {
			p := read("", sentence)
			var path Path
			if p.Trace(last(t, p, "Helen Carter"), last(t, p, "Boston"), &path); path.Asserted != want {
				t.Errorf("asserted is %v", path.Asserted)
			}
		})
	}
}

func TestEachItemOfAListHasThePathOfTheFirst(t *testing.T) {
	p := read("", "Helen Carter has lived in Boston, Chicago and Denver.")
	var first, path Path
	p.Trace(last(t, p, "Helen Carter"), last(t, p, "Boston"), &first)
	for _, item := range []string{"Chicago", "Denver"} {
		p.Trace(last(t, p, "Helen Carter"), last(t, p, item), &path)
		alike := slices.EqualFunc(path.Steps, first.Steps, func(a, b Step) bool { return a.Dep == b.Dep && a.Marker == b.Marker })
		if !alike || !p.InList(last(t, p, item)) {
			t.Errorf("%s has the path %v, and Boston %v", item, path.Steps, first.Steps)
		}
	}
}

func TestNounsSayWhatAReferentIs(t *testing.T) {
	for sentence, want := range map[string]string{
		"Helen Carter is a painter.":                    "painter",
		"Helen Carter is a painter and a teacher.":      "painter teacher",
		"Helen Carter, a painter, moved to Boston.":     "painter",
		"Helen Carter is not a painter.":                "",
		"Helen Carter met a painter in Boston in 1990.": "",
	} {
		p := read("", sentence)
		var got []string
		for _, noun := range p.Referents[last(t, p, "Helen Carter").Referent].Nouns {
			got = append(got, p.Spelling(noun))
		}
		if strings.Join(got, " ") != want {
			t.Errorf("%s: got %q, want %q", sentence, got, want)
		}
	}
}

func TestOnlyFullNamesHaveASharedKey(t *testing.T) {
	key := func(name string) uint64 {
		p := read("", "Last year, "+name+" moved to Boston.")
		return p.SharedKey(last(t, p, name).Referent)
	}
	if a, b := key("Apex Motors"), key("Apex Motors Inc."); a == 0 || a != b || a == key("Helen Carter") {
		t.Errorf("one company has the keys %x and %x", a, b)
	}
	for _, name := range []string{"she", "Smith"} {
		if key(name) != 0 {
			t.Errorf("%q has a shared key", name)
		}
	}
}
