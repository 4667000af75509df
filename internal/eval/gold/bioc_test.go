package gold

import (
	"fmt"
	"os"
	"strings"
	"testing"

	"github.com/factmill/factmill/corpus"
	"github.com/factmill/factmill/internal/stream/parallel"
)

const pubTator = "7|t|β-Zolam and rash.\n7|a|Né: β-zolam gave gut or skin pain, not X.\n" +
	"7\t0\t7\tβ-Zolam\tChemical\tC1\t\n7\t22\t29\tβ-zolam\tChemical\tC1\n7\t35\t51\tgut or skin pain\tDisease\tD1|D2\tgut pain|skin pain\n" +
	"7\t57\t58\tX\tChemical\t-1\n7\tCID\tC1\tD2\n\n8|t|Nothing.\n8|a|\n"

// Its offsets count bytes, and its passages repeat themselves as sentences.
const biocXML = `<?xml version="1.0" encoding="UTF-8"?><!DOCTYPE collection SYSTEM "BioC.dtd">
<collection><source/><date/><key/>
<document><id>7</id>
<passage><offset>0</offset><text>β-Zolam and rash.</text><sentence><offset>0</offset><text>β-Zolam and rash.</text>
 <annotation id="a"><infon key="type">Chemical</infon><infon key="MESH">C1</infon><location offset="0" length="8"/><text>β-Zolam</text></annotation></sentence></passage>
<passage><offset>18</offset><text>Né: β-zolam gave gut or skin pain, not X.</text>
 <annotation id="b"><infon key="type">Chemical</infon><infon key="MESH">C1</infon><location offset="23" length="8"/><text>β-zolam</text></annotation>
 <annotation id="c"><infon key="type">Disease</infon><infon key="MESH">D1|D2</infon><location offset="37" length="16"/><text>gut or skin pain</text></annotation>
 <annotation id="d"><infon key="CompositeRole">IndividualMention</infon><location offset="44" length="9"/><text>skin pain</text></annotation>
 <annotation id="e"><infon key="type">Chemical</infon><location offset="59" length="1"/><text>X</text></annotation></passage>
<relation><infon key="relation">CID</infon><infon key="Chemical">C1</infon><infon key="Disease">D2</infon></relation></document>
<document><id>8</id><passage><offset>0</offset><text>Nothing.</text></passage></document></collection>`

const biocJSON = `{"id": 7, "infons": {}, "passages": [{"offset": 0, "text": "β-Zolam and rash.", "annotations": [
 {"id": "a", "infons": {"type": "Chemical", "identifier": "C1", "valid": true}, "text": "β-Zolam", "locations": [{"offset": 0, "length": 7}]}]},
 {"offset": 18, "text": "Né: β-zolam gave gut or skin pain, not X.", "annotations": [
 {"id": "b", "infons": {"type": "Chemical", "identifier": "C1"}, "text": "β-zolam", "locations": [{"offset": 22, "length": 7}]},
 {"id": "c", "infons": {"type": "Disease", "identifier": "D1,D2"}, "text": "gut or skin pain", "locations": [{"offset": 35, "length": 16}]},
 {"id": "e", "infons": {"type": "Chemical", "identifier": null}, "text": "X", "locations": [{"offset": 57, "length": 1}]}]}],
 "relations": [{"infons": {"type": "CID"}, "nodes": [{"refid": "b"}, {"refid": "c"}]},
  {"infons": {"type": "CID", "role1": {"identifier": "C1"}, "role2": "Disease|D2"}}]}`

const secondJSON = `{"id": "8", "passages": [{"offset": 0, "text": "Nothing."}]}`

func readArticleFile(t *testing.T, content string) ([]Document, error) {
	t.Helper()
	t.Chdir(t.TempDir())
	if err := os.WriteFile("in", []byte(content), 0o644); err != nil {
		t.Fatal(err)
	}
	return parallel.Collect(Read("in"))
}

func TestPubTatorAndBioCAgree(t *testing.T) {
	const want = "7 [CID] C1Chemical[[0 7] [22 29]] D1Disease[[35 51]] D2Disease[[35 51]] Chemical[[57 58]] CID[[0 7] [22 29]][[35 51]] 8 [CID] "
	for _, content := range []string{
		pubTator, "\ufeff" + strings.ReplaceAll(pubTator, "\n", "\r\n"), biocXML, biocJSON + secondJSON,
		`[{"source": "", "documents": [` + biocJSON + "," + secondJSON + "]}]", `{"PubTator3": [` + biocJSON + "," + secondJSON + "]}",
	} {
		docs, err := readArticleFile(t, content)
		got := ""
		for _, d := range docs {
			got += fmt.Sprint(d.ID, " ", d.Checked, " ")
			for _, e := range d.Entities {
				got += fmt.Sprint(e.ID, e.Type, e.Spans, " ")
			}
			for _, f := range d.Facts {
				got += fmt.Sprintf("%s%v%v ", f.Property, f.Subject, f.Object)
			}
		}
		if err != nil || got != want {
			t.Fatalf("%.40s\n got %q, %v\nwant %q", content, got, err, want)
		}
		texts, err := parallel.Collect(corpus.Read(t.Context(), []string{"in"}, corpus.Options{}))
		if err != nil || len(texts) != 2 || texts[0].ID != "7" || texts[0].Text != docs[0].Text || docs[0].Mention([2]int{22, 29}) != "β-zolam" {
			t.Errorf("%.40s: as documents, %+v, %v", content, texts, err)
		}
	}
}

func TestBioREDRelationsHoldBothWays(t *testing.T) {
	docs, err := readArticleFile(t, "1|t|\n1|a|A B\n1\t1\t2\tA\tVariant\tp|SUB|V|6|E\n1\t3\t4\tB\tGene\t5\n1\tBind\tp|SUB|V|6|E\t5\tNovel\n")
	if err != nil || len(docs[0].Entities) != 2 || len(docs[0].Facts) != 2 || docs[0].Mention(docs[0].Facts[1].Subject[0]) != "B" {
		t.Errorf("got %+v, %v", docs, err)
	}
}

func TestFaultyArticles(t *testing.T) {
	for content, want := range map[string]string{
		strings.Replace(pubTator, "Né", "Née", 1):       `in:4: article 7: the text from 22 to 29 is not "β-zolam"`,
		strings.Replace(pubTator, "C1\tD2", "C1\tD", 1): `in:7: article 7: a relation names "D"`,
		pubTator + "9\t0\t1\tN\tGene\t1":                "in:11: not a line of this article",
		"1|t|A.\r1|a|B.\r":                              "in:1: lines end in a carriage return",
		"1|t|Plain.\n":                                  "in: no article is annotated",
		biocXML[:len(biocXML)-5]:                        "in:12: cannot be read as BioC",
		biocJSON[:len(biocJSON)-1]:                      "cut short",
		strings.Replace(biocXML, ">18<", ">-1<", 1):     "in:3: article 7: the offset -1",
	} {
		if _, err := readArticleFile(t, content); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("got %v, want %q", err, want)
		}
	}
}
