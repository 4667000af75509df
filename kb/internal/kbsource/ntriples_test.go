package kbsource

import (
	"context"
	"fmt"
	"strings"
	"testing"
)

// expand spells out the prefixes that keep these tests short.
var expand = strings.NewReplacer("<wd:", "<"+wikidataEntity, "<wdt:", "<"+wikidataDirect, "<rdf:", "<"+rdf, "<rdfs:", "<"+rdfs,
	"<owl:", "<"+owl, "<xsd:", "<"+xsd, "<skos:", "<"+skos, "<schema:", "<"+schema, "<dbo:", "<"+dbo).Replace

const syntaxTriples = `# a comment
<e:a> <rdfs:label> "M\u00E4ra \"Red\"\t\U0001F373\uD83C\uDF73 . # <x>\\"@EN . # another

<e:\u00E4><e:p><e:b>.
<e:a>	<e:p>	<e:c>	<e:graph> .
_:x.y <e:p> <e:b> .
<e:a> <e:p> _:z.
`

func TestTripleSyntax(t *testing.T) {
	for _, newline := range []string{"\n", "\r\n", "\r"} {
		wantRecords(t, strings.ReplaceAll(expand(syntaxTriples), "\n", newline), Options{},
			`label|e:a|Mära "Red" 🍳🍳 . # <x>\`, "fact|e:ä|e:p|e:b", "fact|e:a|e:p|e:c")
	}
	for line, want := range map[string]string{
		`<e:a> <e:p> <e:b>`: "full stop", `<e:a> <e:p> "b`: "literal is not closed", `<e:a> <e:p> <e:`: "IRI is not closed",
		`<e:a> <e:p> "\x" .`: "escape", `<e:a> "p" <e:b> .`: "expected an <IRI>", `<e:a> <e:p> <e:b> ; <e:q> <e:c> .`: "Turtle",
	} {
		wantError(t, "<e:a> <e:p> <e:b> .\n"+line, "in:2: ")
		wantError(t, line, want)
	}
}

const wikidataTriples = `<wd:Q1> <rdfs:label> "Mara"@mul .
<wd:Q1> <rdfs:label> "Marah"@en-gb .
<wd:Q1> <skos:altLabel> "Red"@en .
<wd:Q1> <wdt:P7> "1931" .
<wd:Q1> <wdt:P5> <wd:Q2> .
<wd:Q1> <wdt:P5> <http://www.wikidata.org/.well-known/genid/ab> .
<wd:Q1> <wdt:P8> <https://example.org/> .
<wd:Q1> <http://www.wikidata.org/prop/P5> <wd:statement/Q1-ab> .
<wd:statement/Q1-ab> <http://www.wikidata.org/prop/statement/P5> <wd:Q3> .
<wd:Q1> <rdf:type> <http://wikiba.se/ontology#Item> .
<wd:Q1> <wdt:P6> "1931-04-23T00:00:00Z"^^<xsd:dateTime> .
<wd:Q1> <wdt:P6> "1931-01-01T00:00:00Z"^^<xsd:dateTime> .
<wd:Q1> <wdt:P6> "-0043-03-15T00:00:00Z"^^<xsd:dateTime> .
<https://en.wikipedia.org/wiki/M%C3%A4ra_(cook)> <schema:about> <wd:Q1> .
<https://de.wikipedia.org/wiki/Marie> <schema:about> <wd:Q1> .
<https://de.wikipedia.org/wiki/Marie> <rdf:type> <schema:Article> .
<wd:P5> <rdfs:label> "knows"@en .
<wd:P5> <wdt:P1696> <wd:P9> .
`

func TestWikidataTriples(t *testing.T) {
	wantRecords(t, expand(wikidataTriples), Options{}, "fallback|Q1|Mara", "alias|Q1|Red", "mention|Q1|held", "fact|Q1|P5|Q2",
		"dated|Q1|P6|1931-04-23", "dated|Q1|P6|1931", "dated|Q1|P6|-0044-03-15", "title|Q1|Mära (cook)", "label|P5|knows", "declare|P5|1", "inverse|P5|P9")
}

const vocabularyTriples = `<e:a> <skos:prefLabel> "Mara" .
<e:a> <skos:prefLabel> "Marie"@de .
<e:a> <skos:hiddenLabel> "Marra"@en-GB .
<e:a> <owl:sameAs> <e:b> .
<http://dbpedia.org/resource/Red_Mara> <dbo:wikiPageRedirects> <e:a> .
<e:a> <e:on> "1931-4-3"^^<xsd:date> .
<e:a> <e:on> "931"^^<xsd:gYear> .
<e:a> <e:on> "1931-01-01T00:00:00+02:00"^^<xsd:gYear> .
<e:on> <rdfs:range> <xsd:date> .
<e:p> <rdfs:domain> <e:Cook> .
<e:p> <rdf:type> <owl:FunctionalProperty> .
<e:p> <rdf:type> <owl:SymmetricProperty> .
`

func TestVocabularies(t *testing.T) {
	wantRecords(t, expand(vocabularyTriples), Options{}, "fallback|e:a|Mara", "alias|e:a|Marra", "alias|e:a|Red Mara",
		"dated|e:a|e:on|1931-04-03", "dated|e:a|e:on|0931", "dated|e:a|e:on|1931", fmt.Sprintf("declare|e:on|%b", Declared|TakesDates),
		"domain|e:p|e:Cook", "declare|e:p|1", fmt.Sprintf("declare|e:p|%b", Declared|SingleValued), fmt.Sprintf("declare|e:p|%b", Declared|InverseRequired), "inverse|e:p|e:p")
}

func TestOtherDataMaySpeakOfWikidataItems(t *testing.T) {
	wantRecords(t, expand("<wd:Q1> <e:supplies> <e:b> .\n<e:b> <wdt:P5> <wd:Q1> .\n"), Options{}, "fact|Q1|e:supplies|e:b", "fact|e:b|P5|Q1")
}

func TestDatesOfOtherVocabularies(t *testing.T) {
	wantRecords(t, expand(`<e:a> <rdf:type> <owl:NamedIndividual> .
<e:a> <e:on> "1931-04-23" .
<e:a> <e:code> "1931" .
<e:a> <e:on> "1931-04"^^<schema:Date> .
<e:a> <e:on> "-0043"^^<xsd:gYear> .
<http://dbpedia.org/resource/A> <e:on> "-0044"^^<xsd:gYear> .
<e:a> <e:on> "spring"^^<xsd:date> .
`), Options{}, "mention|e:a|held", "dated|e:a|e:on|1931-04-23", "dated|e:a|e:on|1931-04", "dated|e:a|e:on|-0044",
		"dated|http://dbpedia.org/resource/A|e:on|-0044", `in: the statement "e:a e:on spring" was `+unreadableDate)
}

func FuzzTriples(f *testing.F) {
	fuzzReader(f, strings.SplitAfter(expand(syntaxTriples+wikidataTriples+vocabularyTriples), "\n"), func(text string, emit Emit) error {
		return readTriples(context.Background(), strings.NewReader(text), Options{Language: "en", Threads: 1, Warn: func(error) {}}, emit)
	})
}
