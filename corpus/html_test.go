package corpus

import (
	"fmt"
	"strings"
	"testing"
)

const htmlPage = `<!DOCTYPE html><html><head><title>Wick - Harbour News</title><link rel="canonical" href="https://example.org/wick">
<style>p{}</style></head><body><header><a href="/">Home</a></header><nav>Menu</nav>
<h1>Wick</h1><p>Wick (<span class="IPA">/wɪk/</span>) is on the
<a href="/wiki/River_Oull#Mouth">Oull</a>.<sup><a href="#n1">[1]</a></sup> It has a <a href="pier.html">pi<b>er</b></a> &amp; a caf&eacute;.
<script>var x</script><ul><li>Boats<li hidden>Secret</ul><footer>Legal</footer>`

var wickFromMarkup = Document{
	ID: "a.md", Title: "Wick", Text: "Wick\n\nWick is on the Oull. It has a pier & a café.\n\nBoats",
	Links: []Link{{Start: 21, End: 25, Target: "River Oull"}},
}

func TestHTML(t *testing.T) {
	want := wickFromMarkup
	want.ID, want.URL = "page", "https://example.org/wick"
	expect(t, "page", htmlPage, Options{}, want)
	expect(t, "a.htm", "<meta charset=windows-1252>Ads<main>Café is<br>open<br> <br>Daily</main>", Options{}, Document{ID: "a.htm", Text: "Café is open\n\nDaily"})
	expect(t, "a.htm", "<meta charset=iso-8859-2><p>\xa3\xf3d\xbc", Options{}, Document{ID: "a.htm", Text: "Łódź"})
	expectError(t, "a.htm", "<meta charset=utf-8><p>\nCaf\xe9", "a.htm: line 2: the text is not UTF-8")
}

func TestMarkdown(t *testing.T) {
	const body = "# Wick\r\n\r\nWick is on *the*\r\n[Oull](https://en.wikipedia.org/wiki/River_Oull).[^1] It has a `pier` &amp; a café. ![A photo](p.png)\r\n" +
		"\r\n```go\r\ncode()\r\n```\r\n\r\n- Boats\r\n\r\n[^1]: 1900\r\n"
	expect(t, "a.md", body, Options{}, wickFromMarkup)
	want := wickFromMarkup
	want.Title = "Wick: a port"
	expect(t, "a.md", "---\ntitle: \"Wick: a port\"\ndraft: true\n---\n"+body, Options{}, want)
}

func TestMarkupThatIsNotTheSentence(t *testing.T) {
	for markup, want := range map[[2]string]string{
		{"a.html", `Born in <del>Esk</del> Wick<sup><a href="#n">1</a></sup>.<a href="#m"><sup>2</sup></a>`}: "Born in Wick.",
		{"a.html", `<p>Mara Holt<br>Director<br>Acme</p><legend>A</legend>B<i style="DISPLAY: none">C</i>`}:  "Mara Holt\nDirector\nAcme\n\nA\n\nB",
		{"a.html", "<pre>Born in\nWick.\n\nDied.</pre>"}:                                                     "Born in Wick.\n\nDied.",
		{"a.html", `A <a href="https://en.wiktionary.org/wiki/fen">fen</a>.`}:                                "A fen.",
		{"a.md", "Use <script> or <title>.\n\nBorn in ~~Esk~~ Wick."}:                                        "Use <script> or <title>.\n\nBorn in Wick.",
		{"a.md", "---\nBorn in Wick.\n\n---\nDied."}:                                                         "Born in Wick.\n\nDied.",
		{"a.md", "---\n# Life\n\n---\nDied."}:                                                                "Life\n\nDied.",
		{"a.md", "---\n\nnote: >-\n  Long\n...\nBorn.\n\n---\n\nDied."}:                                      "Born.\n\nDied.",
	} {
		doc := Document{ID: markup[0], Text: want}
		if strings.HasPrefix(want, "Life") {
			doc.Title = "Life"
		}
		expect(t, markup[0], markup[1], Options{}, doc)
	}
}

func TestFurnitureListsAndMarks(t *testing.T) {
	for page, want := range map[string]string{
		`<div id="cookie-banner">Ads.</div><p>Born.</p><div class="x commentsArea"><p>No.</p></div>`:      "Born.",
		`<p>Born.</p><div class="has-sidebar">Wed.</div><div id="related-party-transactions">Sold.</div>`: "Born.\n\nWed.\n\nSold.",
		`<div class="comment">All there is.</div>`:                                                        "All there is.",
		`<p>Founded by:</p> <ul><li>Ann<li>Bo<li>Cy</ul>`:                                                 "Founded by: Ann, Bo and Cy.",
		`<p>Notes:</p><ul><li>Ann left.<li>Bo</ul>`:                                                       "Notes:\n\nAnn left.\n\nBo",
		`<p>Leeds<sup>1</sup> had 10<sup>6</sup> km<sup>2</sup> in 1931<sup>2,3</sup>.<sup>4</sup>`:       "Leeds had 10⁶ km² in 1931.",
	} {
		expect(t, "a.html", page, Options{}, Document{ID: "a.html", Text: want})
	}
}

func TestPublicationDate(t *testing.T) {
	for head, want := range map[string]string{
		`<meta property="article:published_time" content="2019-05-21T23:00:00-07:00">`: "2019-05-21",
		`<script type="application/ld+json">{"datePublished" : "2019-05-21"}</script>`: "2019-05-21",
		`<header><h1></h1><time datetime="2019-05-21"></time></header>`:                "2019-05-21",
		`<p><time datetime="1931-01-02"></time></p>`:                                   "",
	} {
		expect(t, "a.html", head+"Born.", Options{}, Document{ID: "a.html", Date: want, Text: "Born."})
	}
}

func TestMarkupLimits(t *testing.T) {
	expectError(t, "a.md", strings.Repeat("> ", maxMarkdownDepth+1)+"x", "nested more than")
	expectError(t, "a.md", strings.Repeat("[a](\n", maxMarkdownLinks+1), "links")
	expectError(t, "a.md", strings.Repeat("a* ", maxMarkdownMarks+1), "emphasis")
	expect(t, "a.md", "Data.\n```json\n"+strings.Repeat("[1],\n", maxMarkdownLinks+1)+"```\n"+strings.Repeat("[a]: /b\n", maxMarkdownLinks+1), Options{}, Document{ID: "a.md", Text: "Data."})
	expectError(t, "a.md", strings.Repeat("A[^1]\n\n[^1]: b\n\n", maxMarkdownNotes+1), "footnotes")
	expectError(t, "a.html", strings.Repeat("<div>", 1000), "cannot be read as HTML")
}

// The parser takes the square of the number of definitions in one paragraph.
func TestLinkDefinitionsAreReadInShortRuns(t *testing.T) {
	for _, indent := range []string{"", "  ", "> "} {
		body := "See [the pier][r999].\n\n"
		for i := range 1000 {
			body += fmt.Sprintf("%s[r%d]:\t/wiki/Pier_%[2]d\n", indent, i)
		}
		bounded, err := boundMarkdown(body)
		for run := range strings.SplitSeq(bounded, "\n"+indent+"\n") {
			if err != nil || strings.Count(run, "]:") > definitionRun {
				t.Fatalf("%q: a run of %d, error %v", indent, strings.Count(run, "]:"), err)
			}
		}
		expect(t, "a.md", body, Options{}, Document{ID: "a.md", Text: "See the pier.", Links: []Link{{Start: 4, End: 12, Target: "Pier 999"}}})
	}
}
