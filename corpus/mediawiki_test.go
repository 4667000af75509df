package corpus

import (
	"slices"
	"strconv"
	"strings"
	"testing"
)

const (
	dumpHeader = `<?xml version="1.0"?>
<mediawiki version="0.11"><siteinfo><base>https://de.wikipedia.org/wiki/Start</base>
<namespaces><namespace key="1">Diskussion</namespace><namespace key="14">Kategorie</namespace></namespaces></siteinfo>
`
	wickPage = `<page><title>Wick &amp; Tern: a port</title><ns>0</ns><id>1</id><revision><id>71</id><contributor><id>9</id></contributor>
<text bytes="9">Wick is on the [[oull]].&lt;ref&gt;Roll&lt;/ref&gt;[[Kategorie:Old ports]]</text></revision></page>
`
	dump = dumpHeader + wickPage + `<page><title>Diskussion:Wick</title><revision><id>72</id><text>An old dump has no ns.</text></revision></page>
<page><title>Notes</title><ns>2</ns><revision><id>73</id><text>Not an article.</text></revision></page>
<page><title>Blank</title><ns>0</ns><revision><id>74</id><text bytes="0" /></revision></page>
<page><title>Wyck</title><ns>0</ns><redirect title="Wick"/><revision><id>75</id><text>#WEITERLEITUNG [[Wick]]</text></revision></page>
<page><title>Tern</title><ns>0</ns>
<revision><id>77</id><timestamp>2021-01-01T00:00:00Z</timestamp><text><![CDATA[New <b>text</b>.]]></text></revision>
<revision><id>76</id><timestamp>2020-01-01T00:00:00Z</timestamp><text>Old text.</text></revision></page>
</mediawiki>
`
)

func TestDump(t *testing.T) {
	const title, script = "Wick & Tern: a port", "https://de.wikipedia.org/w/index.php?title="
	wick := Document{
		ID: title, Title: title, URL: script + "Wick_%26_Tern%3A_a_port&oldid=71", Text: "Wick is on the oull.",
		Links: []Link{{Start: 15, End: 19, Target: "Oull"}}, Citations: []Citation{{At: 20, Title: "Roll"}},
	}
	tern := Document{ID: "Tern", Title: "Tern", URL: script + "Tern&oldid=77", Text: "New text."}
	redirect := Document{ID: "Wyck", Title: "Wyck", Redirect: "Wick"}
	expect(t, "dump", dump, Options{}, wick, tern)
	expect(t, "dump", dump, Options{Titles: []string{"tern_"}, Redirects: true}, redirect, tern)
	expect(t, "dump", dump, Options{Categories: []string{"Category:old_Ports"}}, wick)
}

func TestDumpCutAnywhereIsAnError(t *testing.T) {
	for length := len(dumpHeader); length < len(dump)-1; length++ {
		_, _, err := readAll(Options{Stdin: strings.NewReader(dump[:length])}, "-")
		if err == nil || !strings.Contains(err.Error(), "truncated") {
			t.Fatalf("cut at %d: got %v", length, err)
		}
	}
}

func TestBadPageIsSkippedByName(t *testing.T) {
	page := func(text string) string {
		return "<page><title>Bad</title><ns>0</ns><revision><text>" + text + "</text></revision></page>\n"
	}
	for bad, reason := range map[string]string{
		page("a <b c"):                       "malformed XML",
		page("caf\xe9"):                      "not UTF-8",
		page(strings.Repeat("{{a|", 500)):    "nested",
		"<page><title>Bad</title><ns>0</ns>": "malformed XML",
	} {
		inFolder(t, "d.xml", dumpHeader+bad+wickPage+"</mediawiki>")
		docs, skipped, err := readAll(Options{}, "d.xml")
		if err != nil || len(docs) != 1 || !strings.HasPrefix(skipped, `d.xml:4: page "Bad": `) || !strings.Contains(skipped, reason) {
			t.Errorf("%.60s: got %d documents, skipped %q, error %v", bad, len(docs), skipped, err)
		}
	}
}

func TestScriptOfMainPage(t *testing.T) {
	for base, want := range map[string]string{
		"https://example.org/mw/index.php/Main_Page":    "https://example.org/mw/index.php",
		"https://example.org/index.php?title=Main_Page": "https://example.org/index.php",
		"https://example.org/Main_Page":                 "https://example.org/index.php",
	} {
		if got := scriptOfMainPage(base); got != want {
			t.Errorf("%s gave %s", base, got)
		}
	}
}

const extracted = `<doc id="4" url="https://example.org/wiki?curid=4" title="The "Tern" & Co">
The "Tern" & Co

It (; founded 1900) is in <a href="North%20Wick%23Pier">the north</a>, 3 < 5.
</doc>
`

func TestWikiExtractor(t *testing.T) {
	want := Document{
		ID: "4", Title: `The "Tern" & Co`, URL: "https://example.org/wiki?curid=4", Text: "It (founded 1900) is in the north, 3 < 5.",
		Links: []Link{{Start: 24, End: 33, Target: "North Wick"}},
	}
	expect(t, "wiki_00", extracted, Options{}, want)
	expect(t, "wiki_00", `{"id":"4","url":"https://example.org/wiki?curid=4","title":"The \"Tern\" & Co",`+
		`"text":"It (; founded 1900) is in &lt;a href=\"North%20Wick\"&gt;the north&lt;/a&gt;, 3 &lt; 5."}`, Options{}, want)
	expectError(t, "wiki_00", extracted+extracted[:90], "truncated")
}

const cirrus = `{"index":{"_type":"page","_id":"1"}}
{"namespace":0,"title":"Wick","text":"Wick is a port.","wikibase_item":"Q5","wiki":"enwiki","version":71,"category":["Ports"],"redirect":[{"namespace":0,"title":"Wyck"},{"namespace":4,"title":"W"}]}
{"index":{"_type":"page","_id":"2"}}
{"namespace":1,"title":"Wick","text":"Talk."}
`

func TestCirrusSearch(t *testing.T) {
	expect(t, "c.json", cirrus, Options{Redirects: true, Categories: []string{"ports"}},
		Document{ID: "Wick", Title: "Wick", Entity: "Q5", URL: "https://en.wikipedia.org/w/index.php?title=Wick&oldid=71", Text: "Wick is a port."},
		Document{ID: "Wyck", Title: "Wyck", Redirect: "Wick"})
	expectError(t, "c.json", cirrus[:len(cirrus)-9], "truncated")
	inFolder(t, "c.json", cirrus+"{broken\n"+cirrus)
	if docs, skipped, err := readAll(Options{}, "c.json"); err != nil || !slices.Equal(ids(docs), []string{"Wick", "Wick"}) || !strings.HasPrefix(skipped, "c.json:5: ") {
		t.Errorf("got %q, skipped %q, error %v", ids(docs), skipped, err)
	}
}

func TestCirrusSearchGivesOnlyProse(t *testing.T) {
	const life = `Mira wrote "Tides". Holt, Mira's aunt (born 1901). Her "Salt". It sold.`
	for fields, want := range map[string]string{
		`"text":` + strconv.Quote(life): life,
		`"text":` + strconv.Quote(life+` Renn, Jo (12 March 2004). "Mira". The Packet. Retrieved 5 June 2019. Official website`): life,
		`"text":` + strconv.Quote(life+` "Mira". Tate. Archived from the original on 4 March 2016.`):                             life,
		`"text":"Mira sang. Life Roll, p. 4","source_text":"Mira sang.\n==Life==\n"`:                                             "Mira sang.",
	} {
		redirect := `{"index":{}}` + "\n" + `{"title":"M","page_type":"redirect","text":"From a page move."}` + "\n"
		expect(t, "c.json", redirect+`{"index":{}}`+"\n"+`{"title":"Mira",`+fields+"}\n", Options{}, Document{ID: "Mira", Title: "Mira", Text: want})
	}
}

func TestEnterpriseDump(t *testing.T) {
	const lines = `{"name":"Wick","url":"https://en.wikipedia.org/wiki/Wick","main_entity":{"identifier":"Q5"},"version":{"identifier":71},"is_part_of":{"identifier":"enwiki"},` +
		`"categories":[{"name":"Category:Ports"}],"redirects":[{"name":"Wyck"}],"article_body":{"html":"<p>On the <a rel=mw:WikiLink href=./Oull>river</a>.</p>","wikitext":"x"}}
{"name":"Esk","categories":[{"name":"Category:Ports"}],"article_body":{"wikitext":"''Esk'' is small."}}
{"name":"Fen","article_body":{"html":"<p>No port.</p>"}}
{"name":"Category:Ports","namespace":{"identifier":14},"categories":[{"name":"Category:Ports"}],"article_body":{"html":"<p>Ports.</p>"}}`
	expect(t, "a.ndjson", lines, Options{Redirects: true, Categories: []string{"Ports"}}, Document{ID: "Wyck", Title: "Wyck", Redirect: "Wick"},
		Document{ID: "Wick", Title: "Wick", Entity: "Q5", URL: "https://en.wikipedia.org/w/index.php?title=Wick&oldid=71", Text: "On the river.", Links: []Link{{Start: 7, End: 12, Target: "Oull"}}},
		Document{ID: "Esk", Title: "Esk", Text: "Esk is small."})
	inFolder(t, "a.ndjson", `{"name":"Deep","article_body":{"html":"`+strings.Repeat("<div>", 1000)+`"}}`+"\n"+lines)
	if docs, skipped, err := readAll(Options{}, "a.ndjson"); err != nil || len(docs) != 3 || !strings.HasPrefix(skipped, `a.ndjson: page "Deep": `) {
		t.Errorf("got %q, skipped %q, error %v", ids(docs), skipped, err)
	}
}

func TestPagesWithoutTheirTextAreNamed(t *testing.T) {
	page := func(title, text string) string {
		return "<page><title>" + title + "</title><ns>0</ns><revision><text " + text + "/></revision></page>\n"
	}
	inFolder(t, "a.xml", "<mediawiki>"+page("Stub", `bytes="120" id="7"`)+page("Blank", `bytes="0"`)+page("Gone", `deleted="deleted"`)+"</mediawiki>")
	if _, skipped, err := readAll(Options{}, "a.xml"); err != nil || strings.Count(skipped, "stub dump") != 2 || strings.Contains(skipped, "Blank") {
		t.Errorf("got %q and %v", skipped, err)
	}
}

func TestTitlesAndCategoriesAsOtherProgramsSpellThem(t *testing.T) {
	expect(t, "a", `{"id":"1","url":"u?curid=1","title":"A &amp; B","text":"A.","categories":["Frau"]}`, Options{Categories: []string{"Kategorie:Frau"}},
		Document{ID: "1", URL: "u?curid=1", Title: "A & B", Text: "A."})
}
