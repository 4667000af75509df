package e2e

import (
	"strings"
	"testing"

	"github.com/chromedp/chromedp"
)

// The first two facts are one to a reviewer, and are about namesakes.
const entityFacts = `{"subject_label": "John Smith", "subject_key": "k", "subject_node": "node:1", "property": "died in", "object": "Q84", "object_label": "London", "confidence": 0.9, "evidence": [{"sentence": "The explorer died there."}]}
{"subject_label": "John Smith", "subject_key": "k", "subject_node": "node:2", "property": "died in", "object": "Q84", "object_label": "London", "confidence": 0.9, "evidence": [{"sentence": "The leader died there.", "sentence_span": [20, 42], "page": 7, "context": [{"sentence": "Smith led Labour.", "sentence_span": [0, 17]}]}]}
{"subject_label": "<i>J. Smith</i>", "subject_key": "j", "subject_node": "node:2", "property": "died", "object": "1994", "object_type": "date", "confidence": 0.8}
{"subject_label": "John Smith", "subject_type": "person", "subject_class": "Politician", "subject_key": "k", "subject_node": "node:2", "property": "born", "object": "1938", "object_type": "date", "confidence": 0.7, "inferred": true}
`

func TestAnEntitysPage(t *testing.T) {
	b, dir := openTab(t), t.TempDir()
	s := serve(t, dir, "--facts", save(dir, "facts.jsonl", entityFacts))
	b.do(chromedp.Navigate(s.url))
	b.see("#queue", "The explorer died there.")
	b.see("#queue", "The leader died there.")
	b.see("#queue .badge.inferred", "inferred")

	b.click(`.top a[href="#entities"]`)
	b.paste("#entity-search", "smi")
	b.see("#entity-list li:last-child:nth-child(2)", "John Smith")
	b.click("#entity-list li:first-child a")
	b.see("#entity h1", "Politician")
	b.see("#entity .names", "<i>J. Smith</i>")
	b.see("#entity .found:first-of-type time", "1938")
	b.click("#entity .panel + .panel .found .meter")
	b.see("#entity .found[open] blockquote.muted:first-child", "Smith led Labour.")
	b.see("#entity .found[open] figcaption", "page 7")
	if page := b.read("#entity"); strings.Contains(page, "explorer") {
		t.Errorf("the page has a namesake's sentence:\n%s", page)
	}

	b.click("#entity .entities a")
	b.see("#entity h1", "London")
	b.see("#entity .entities li:nth-child(2)", "John Smith")
	if triples := string(s.ok("GET /v1/export?format=ntriples&unreviewed=true", nil)); strings.Count(triples, "/Q84>") != 2 {
		t.Errorf("the export lacks a namesake:\n%s", triples)
	}
}
