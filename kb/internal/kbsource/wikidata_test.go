package kbsource

import (
	"bytes"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"strings"
	"testing"

	"github.com/factmill/factmill/internal/stream/input"
	"github.com/factmill/factmill/internal/testenv"
)

func snak(value string) string  { return `{"snaktype":"value","datavalue":{"value":` + value + `}}` }
func itemSnak(id string) string { return snak(`{"entity-type":"item","id":"` + id + `"}`) }

func timeSnak(time string, precision int) string {
	return snak(fmt.Sprintf(`{"time":"%sT00:00:00Z","precision":%d}`, time, precision))
}

func statement(mainsnak, rank, qualifiers string) string {
	return `{"mainsnak":` + mainsnak + `,"rank":"` + rank + `","qualifiers":{` + qualifiers + `}}`
}

func normal(mainsnak string) string { return statement(mainsnak, "normal", "") }

func entity(kind, id, property string, statements ...string) string {
	return fmt.Sprintf(`{"type":%q,"id":%q,"labels":[],"claims":{%q:[%s]}}`, kind, id, property, strings.Join(statements, ","))
}

var (
	rankedItem = entity("item", "Q1", "P5", statement(itemSnak("Q2"), "preferred", `"P6":[`+itemSnak("Q9")+`]`), statement(itemSnak("Q3"), "deprecated", ""),
		normal(snak(`{"entity-type":"item","numeric-id":4}`)), normal(`{"snaktype":"somevalue"}`), normal(snak(`"text"`)),
		normal(snak(`{"entity-type":"lexeme","id":"L1"}`)), normal(snak(`{"amount":"+3"}`)))
	datedItem = entity("item", "Q1", "P5", normal(timeSnak("+1931-04-23", 11)), normal(timeSnak("+1931-04-01", 10)), normal(timeSnak("+00000001931-01-01", 9)),
		normal(timeSnak("-0044-00-00", 11)), normal(timeSnak("+1931-02-31", 11)), normal(timeSnak("+1930-00-00", 8)), normal(timeSnak("-13798000000-00-00", 3)))
	namedItem = `{"type":"item","id":"Q1","labels":{"en":{"value":"M\u00e4ra"},"de":{"value":"Marie"},"mul":{"value":"Mara"}},` +
		`"aliases":{"en":[{"value":"Red\tMara"}],"mul":[{"value":"M."}]},"sitelinks":{"dewiki":{"title":"Marie (Köchin)"},"enwikiquote":{"title":"X"}}}`
	constrainedProperty = entity("property", "P5", "P2302",
		statement(itemSnak("Q21503250"), "normal", `"P2308":[`+itemSnak("Q7")+`,`+itemSnak("Q8")+`],"P2309":[`+itemSnak("Q21503252")+`]`),
		statement(itemSnak("Q21510865"), "normal", `"P2308":[`+itemSnak("Q9")+`],"P2309":[`+itemSnak("Q30208840")+`]`),
		statement(itemSnak("Q21510855"), "normal", `"P2306":[`+snak(`{"entity-type":"property","numeric-id":6}`)+`]`),
		statement(itemSnak("Q21510862"), "deprecated", ""), normal(itemSnak("Q19474404")))
)

func TestRanksAndValues(t *testing.T) {
	wantRecords(t, rankedItem, Options{}, "mention|Q1|held", "fact|Q1|P5|Q2", "fact|Q1|P5|Q3|deprecated", "fact|Q1|P5|Q4", "detail|Q1|P5|3")
}

func TestMalformedClaimsAreCounted(t *testing.T) {
	faulty := []string{
		`"Q2"`, `{}`, normal(`{"snaktype":"value"}`), normal(snak(`{"entity-type":"item"}`)), normal(snak(`{"entity-type":"item","numeric-id":"x"}`)),
		normal(`{"datavalue":{"type":"wikibase-entityid","value":"Q2"}}`), normal(`{"datavalue":{"type":"time","value":"1931"}}`),
		normal(timeSnak("+1931-13-01", 11)), normal(snak(`{"time":"+1931-04-23T00:00:00Z"}`)),
	}
	wantRecords(t, entity("item", "Q1", "P5", append(faulty, normal(itemSnak("Q2")))...)+"\n"+`{"id":"Q3","claims":{"P5":{}}}`+"\n"+`{"id":"Q4","claims":7}`, Options{},
		"mention|Q1|held", "fact|Q1|P5|Q2", "mention|Q3|held", "mention|Q4|held", `in: each of 11 statements, starting with "Q1 P5", was left out as malformed`)
}

func TestDatePrecision(t *testing.T) {
	wantRecords(t, datedItem, Options{}, "mention|Q1|held",
		"dated|Q1|P5|1931-04-23", "dated|Q1|P5|1931-04", "dated|Q1|P5|1931", "dated|Q1|P5|-0044", "dated|Q1|P5|1931-02", "vague|Q1|P5|{1930 1939}")
}

func TestLanguage(t *testing.T) {
	wantRecords(t, namedItem, Options{}, "mention|Q1", "label|Q1|Mära", "fallback|Q1|Mara", "alias|Q1|Red Mara", "alias|Q1|M.")
	wantRecords(t, namedItem, Options{Language: "de"}, "mention|Q1", "label|Q1|Marie", "fallback|Q1|Mara", "title|Q1|Marie (Köchin)", "alias|Q1|M.")
}

func TestALanguageFindsItsWiki(t *testing.T) {
	for language, wiki := range map[string][2]string{
		"pt-br": {"ptwiki", "pt"}, "zh-hant": {"zhwiki", "zh"}, "yue": {"zh_yuewiki", "zh-yue"}, "nb": {"nowiki", "no"},
		"nds-nl": {"nds_nlwiki", "nds-nl"}, "be-tarask": {"be_x_oldwiki", "be-tarask"},
	} {
		wantRecords(t, `{"type":"item","id":"Q1","sitelinks":{"`+wiki[0]+`":{"title":"Esk"}}}`, Options{Language: language}, "mention|Q1", "title|Q1|Esk")
		wantRecords(t, expand("<https://"+wiki[1]+".wikipedia.org/wiki/Esk> <schema:about> <wd:Q1> .\n"), Options{Language: language}, "title|Q1|Esk")
	}
}

func TestConstraints(t *testing.T) {
	wantRecords(t, constrainedProperty, Options{}, "domain|P5|Q7", "domain|P5|Q8", "range|P5|Q9", "inverse|P5|P6",
		fmt.Sprintf("declare|P5|%b", Declared|Constrained|InverseRequired|SingleValued|SubjectInstance|ObjectInstance|ObjectSubclass))
}

func jsonLayouts() []string {
	const a, b, lexeme = `{"type":"item","id":"Q1"}`, `{"id":"Q2","type":"item","claims":[]}`, `{"type":"lexeme","id":"L1"}`
	reply := func(entity string) string { return `{"entities":{"x":` + entity + `},"success":1}` }
	indent := func(text string) string {
		var out bytes.Buffer
		_ = json.Indent(&out, []byte(text), "", "  ") // a failure shows as missing records
		return out.String()
	}
	return []string{
		"[\n" + a + ",\n" + lexeme + ",\n" + b + "\n]\n", "\uFEFF[\r\n" + a + ",\r\n\r\n" + b + "]", "[" + a + "," + b + "]", indent("[" + a + "," + b + "]"),
		a + "\n" + b, reply(a) + reply(b), reply(a) + reply(b) + "\n", indent(reply(a)) + indent(b), `{"entities":[` + a + "," + b + "]}",
	}
}

func TestJSONLayouts(t *testing.T) {
	for _, text := range jsonLayouts() {
		wantRecords(t, text, Options{}, "mention|Q1", "mention|Q2|held")
		if _, err := readAll("in", strings.NewReader(text[:len(strings.TrimSpace(text))-1]), Options{}); err == nil {
			t.Errorf("read without its last byte: %s", text)
		}
	}
}

func TestMissingEntities(t *testing.T) {
	wantRecords(t, `{"entities":{"-1":{"site":"enwiki","title":"Esk","missing":""},"Q8":{"id":"Q8","missing":true},`+
		`"Q9":{"type":"item","id":"Q1","redirects":{"from":"Q9","to":"Q1"}}}}`, Options{}, "absent|Esk", "absent|Q8", "redirect|Q9|Q1", "mention|Q1")
}

func TestFaultyJSON(t *testing.T) {
	wantError(t, "[\n"+namedItem+",\n"+namedItem[:50], "in:3: the JSON is malformed or cut short")
	wantError(t, "[\n"+namedItem+",\n", "cut short")
	wantError(t, `{"error":{"code":"maxlag","info":"Waiting for a server"}}`, "ask again: Waiting for a server")
	wantError(t, `{"id":"d1","text":"A document."}`, "not a Wikidata entity")
	wantError(t, `{"type":"item","id":"Q1","labels":{},"statements":{}}`, "REST API")
	wantError(t, `{"type":"item","id":"Q1","labels":{"en":"Mara"},"claims":{"P5":["Q2"]}}`, "simplified")
	wantError(t, `{"head":{"vars":[]},"results":{"bindings":[]}}`, "download it as CSV")
	wantError(t, `[{"@id":"e:a"}]`, "JSON-LD")
}

func FuzzWikidata(f *testing.F) {
	fuzzReader(f, append(jsonLayouts(), rankedItem, datedItem, namedItem, constrainedProperty), func(text string, emit Emit) error {
		if text = strings.TrimSpace(text); text == "" {
			return nil
		}
		return readWikidata(context.Background(), strings.NewReader(text), []byte(text), Options{Language: "en", Threads: 1, Warn: func(error) {}}, emit)
	})
}

func BenchmarkWikidata(b *testing.B) {
	file, err := input.Open(testenv.Shared(b, "data/formats/wikidata/100lines.json.gz"))
	if err != nil {
		b.Fatal(err)
	}
	data, err := io.ReadAll(file)
	if err = errors.Join(err, file.Close()); err != nil {
		b.Fatal(err)
	}
	data = bytes.Repeat(data, 10)
	b.SetBytes(int64(len(data)))
	for b.Loop() {
		if err := Read(b.Context(), "in", bytes.NewReader(data), Options{Language: "en", Threads: 1}, func([]Record) error { return nil }); err != nil {
			b.Fatal(err)
		}
	}
}
