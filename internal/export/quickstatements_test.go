package export

import (
	"strings"
	"testing"

	"github.com/factmill/factmill/fact"
	"github.com/factmill/factmill/internal/review"
)

const page = "\tS854\t\"https://example.org/a\""

func sureFact() fact.Fact {
	return fact.Fact{Subject: "Q1", Property: "P2", Object: "Q3", Confidence: 0.9, Status: fact.New, Evidence: []fact.Evidence{{URL: "https://example.org/a"}}}
}

func datedFact(iso string) fact.Fact {
	f := sureFact()
	f.Object, f.ObjectType = fact.ID(iso), fact.Date
	return f
}

func TestQuickStatementsTakesOnlySafeEdits(t *testing.T) {
	const plain, wiki = "Q1\tP2\t", "https://en.wikipedia.org/wiki/A"
	dated := func(iso, sentence string) func(*fact.Fact) {
		return func(f *fact.Fact) { *f = datedFact(iso); f.Evidence[0].Sentence = sentence }
	}
	from := func(evidence ...fact.Evidence) func(*fact.Fact) { return func(f *fact.Fact) { f.Evidence = evidence } }
	for _, c := range []struct {
		change func(*fact.Fact)
		state  review.State
		want   string // The line, or the reason that there is none.
	}{
		{dated("1967-01-17", ""), "", plain + "+1967-01-17T00:00:00Z/11" + page},
		{dated("1753-01", ""), "", plain + "+1753-01-00T00:00:00Z/10" + page},
		{dated("1583", ""), "", plain + "+1583-00-00T00:00:00Z/9" + page},
		{dated("1582", ""), "", plain + "+1582-00-00T00:00:00Z/9/J" + page},
		{dated("-0044-03-15", ""), "", plain + "-0044-03-15T00:00:00Z/11/J" + page},
		{dated("1582-11", ""), "", "with a date that may be Julian"},
		{dated("1642-12-25", ""), review.Accepted, "with a date that may be Julian"},
		{dated("1870-04-10", "born 22 April [O.S. 10 April] 1870"), "", "with a date that may be Julian"},
		{func(f *fact.Fact) { *f = datedFact("1850"); f.Approximate = true }, review.Accepted, "with an approximate date"},
		{func(f *fact.Fact) { *f = datedFact("1850-05"); f.OtherForm = true }, review.Accepted, "that the KB has in another form"},
		{func(f *fact.Fact) { f.Status = fact.Known }, "", "neither new nor accepted"},
		{func(f *fact.Fact) { f.Status = fact.Conflict }, "", "neither new nor accepted"},
		{func(f *fact.Fact) { f.Status = fact.Conflict }, review.Accepted, plain + "Q3" + page},
		{func(f *fact.Fact) { f.Confidence = 0.89 }, review.Skipped, "unreviewed and below confidence 0.9"},
		{func(f *fact.Fact) { f.Confidence, f.Evidence = 0.2, nil }, review.Accepted, plain + "Q3"},
		{func(f *fact.Fact) { f.Property = "P140" }, "", "too sensitive to go unread"},
		{func(f *fact.Fact) { f.Property = "P1399" }, review.BulkAccepted, "too sensitive to go unread"},
		{func(f *fact.Fact) { f.Property = "P140" }, review.Accepted, "Q1\tP140\tQ3" + page},
		{func(f *fact.Fact) { f.Object, f.ObjectKey = "", "Q3" }, review.Accepted, "without Wikidata ids"},
		{func(f *fact.Fact) { f.Subject = "-Q1" }, "", "without Wikidata ids"},
		{func(f *fact.Fact) { f.Object = "Q3\tS1\tQ4" }, "", "without Wikidata ids"},
		{from(), review.Rejected, "rejected"},
		{from(), "", "with no public reference"},
		{from(fact.Evidence{URL: wiki, Disambiguation: true}, fact.Evidence{URL: wiki, Document: "A (disambiguation)"}), "", "from a disambiguation page"},
		{from(fact.Evidence{URL: wiki, Disambiguation: true}, fact.Evidence{URL: "file:///a"}, fact.Evidence{Source: "https://example.org/a"}), "", plain + "Q3" + page},
		{from(fact.Evidence{URL: "https://example.org/a", Retrieved: "2024-02-03", Source: "https://example.org/b", SourceRetrieved: "2019"}), "",
			plain + "Q3" + page + "\tS813\t+2024-02-03T00:00:00Z/11"},
		{from(fact.Evidence{URL: wiki, Retrieved: "2024-02-03", Source: "https://example.org/a", SourceRetrieved: "2019-06-05"}), "",
			plain + "Q3\tS143\tQ328\tS4656\t\"" + wiki + `"` + page + "\tS813\t+2019-06-05T00:00:00Z/11"},
	} {
		f := sureFact()
		c.change(&f)
		got, report := exported("quickstatements", []fact.Fact{f}, Options{Unreviewed: true, Reviews: func(*fact.Fact) review.State { return c.state }})
		if report.Written == 0 {
			got += report.LeftOut[0].Reason + "\n"
		}
		if got != c.want+"\n" {
			t.Errorf("%+v: got %q, want %q", f, got, c.want)
		}
	}
}

func TestKnownFactsGiveReferencesWhenAskedFor(t *testing.T) {
	facts := []fact.Fact{sureFact(), sureFact(), sureFact(), datedFact("1540")}
	for i := range facts {
		facts[i].Status = fact.Known
	}
	facts[1].Evidence, facts[2].OtherForm = nil, true
	if got, _ := exported("quickstatements", facts, Options{Filter: fact.Filter{Statuses: []fact.Status{fact.Known}}}); got != "Q1\tP2\tQ3"+page+"\n" {
		t.Errorf("got %q", got)
	}
}

func TestOnlyTheFinestOfSeveralDatesIsWritten(t *testing.T) {
	facts := []fact.Fact{datedFact("1967-05"), datedFact("1968"), datedFact("1967-05-17"), datedFact("1967"), datedFact("1967")}
	facts[4].Subject = "Q12"
	got, report := exported("quickstatements", facts, Options{})
	want := "Q1\tP2\t+1967-05-17T00:00:00Z/11\nQ1\tP2\t+1968-00-00T00:00:00Z/9\nQ12\tP2\t+1967-00-00T00:00:00Z/9\n"
	if strings.ReplaceAll(got, page, "") != want || report.Written != 3 || report.LeftOut[0].Facts != 2 {
		t.Errorf("got %q and %+v", got, report)
	}
}

func TestOnlyPublicAddressesAreCited(t *testing.T) {
	for address, want := range map[string]bool{
		"https://www.bbc.co.uk/news?id=4&keywords=a&author=b": true, "https://a.github.io/": true, "http://93.184.216.34/": true, "https://gov.za/": true, "https://mof.gov.bd/": true,
		"https://en.wikipedia.org/w/index.php?title=Token&oldid=7": true, "https://example.org/50%": true, "https://medium.com/@ann": true,
		"http://wiki/a": false, "http://wiki.default.svc/": false, "https://hr.acme.internal/": false, "https://intranet.example.com/": false,
		"http://10.0.0.7/": false, "http://100.64.1.2/": false, "http://[::ffff:127.0.0.1]/": false, "http://0x7f.1/": false, "https://example.org:8443/": false,
		redact("https://example.org/?token=1"): false,
	} {
		if _, got := publicHost(redact(address)); got != want {
			t.Errorf("%s: got %v", address, got)
		}
	}
}
