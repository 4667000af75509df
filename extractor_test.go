package factmill

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"reflect"
	"slices"
	"strings"
	"sync"
	"testing"
	"unicode/utf8"

	"github.com/factmill/factmill/corpus"
	"github.com/factmill/factmill/fact"
	"github.com/factmill/factmill/internal/stream/parallel"
	"github.com/factmill/factmill/internal/testenv/kbtest"
)

func must[T any](v T, err error) T {
	if err != nil {
		panic(err)
	}
	return v
}

func examplePages() []Document {
	return must(parallel.Collect(corpus.Read(context.Background(), []string{"examples/pages.jsonl"}, corpus.Options{})))
}

// biographies returns distinct documents with at least so many bytes of text.
func biographies(size int) (docs []Document) {
	for pages := examplePages(); size > 0; {
		doc := pages[len(docs)%len(pages)]
		doc.ID, doc.Text = fmt.Sprint(len(docs)), fmt.Sprintf("%s This is note %d.", doc.Text, len(docs))
		docs, size = append(docs, doc), size-len(doc.Text)
	}
	return docs
}

// birthplaces returns the facts of the built-in model about where people were born.
func birthplaces(t *testing.T, c Config, docs ...Document) []Fact {
	t.Helper()
	c.Filter = &fact.Filter{MinConfidence: 0.5, Properties: []string{"place of birth"}}
	return must(must(NewExtractor(c)).Extract(t.Context(), docs...))
}

func TestOnlyWhatIsAssertedIsAFact(t *testing.T) {
	for text, want := range map[string]int{
		"Helen Carter was born in Boston.":                                           1,
		"Helen Carter is a painter. She was born in Boston.":                         1,
		"Helen Carter, who was born in Boston, is a painter.":                        1,
		"Helen Carter and Robert Hill were born in Boston.":                          2,
		"Helen Carter and Robert Hill were born in Boston and Denver, respectively.": 2,
		"Helen Carter was not born in Chicago but in Boston.":                        1,
		"Helen Carter was not born in Boston.":                                       0,
		"Was Helen Carter born in Boston?":                                           0,
		"If Helen Carter was born in Boston, she can vote.":                          0,
		"Helen Carter is a painter. She was not born in Boston.":                     0,
		"Robert Hill denied that Helen Carter was born in Paris.":                    0,
		"": 0,
	} {
		for _, model := range []string{BuiltinName, FastName} {
			if got := birthplaces(t, Config{Model: must(LoadModel(model))}, Document{Text: text}); len(got) != want {
				t.Errorf("%s: %q gave %+v, want %d facts", model, text, got, want)
			}
		}
	}
}

func TestSpansCountCodePoints(t *testing.T) {
	const text = "Café 🎨 opened. Zoë Müller is a painter. She was born in Zürich."
	facts := birthplaces(t, Config{}, Document{ID: "d", URL: "https://example.org/d", Text: text})
	want := fact.Evidence{Document: "d", URL: "https://example.org/d", Sentence: "She was born in Zürich.",
		SentenceSpan: fact.Span{40, 63}, SubjectSpan: fact.Span{40, 43}, ObjectSpan: fact.Span{56, 62}}
	if len(facts) != 1 || facts[0].SubjectLabel != "Zoë Müller" || !reflect.DeepEqual(facts[0].Evidence[0], want) {
		t.Errorf("got %+v, want the evidence %+v", facts, want)
	}
}

func TestFullNamesShareAKeyAcrossDocumentsAndPronounsDoNot(t *testing.T) {
	for subject, want := range map[string]int{"Helen Carter": 1, "She": 2} {
		facts := birthplaces(t, Config{}, Document{Text: subject + " was born in Boston."}, Document{Text: subject + " was born in Boston in 1950."})
		if len(facts) != want {
			t.Fatalf("%s: got %+v, want %d facts", subject, facts, want)
		}
		if f := facts[0]; f.Status != fact.Unlinked || f.Subject != "" || f.SubjectKey == "" || f.SubjectLabel != subject || f.SubjectType != fact.Person || f.ObjectType != fact.Place {
			t.Errorf("%s: got %+v", subject, f)
		}
	}
}

// Exports and reviews store these keys, so a new version must not change them.
func TestKeysAreStable(t *testing.T) {
	facts := birthplaces(t, Config{}, Document{Text: "Helen Carter was born in Boston."})
	if want := "person:673047fdcfb80b82\tP19\tplace:99fcd245d13aa36e"; len(facts) != 1 || facts[0].Key() != want {
		t.Errorf("got %+v, want the key %q", facts, want)
	}
}

func TestTheBuiltInModelLinksToAnyKB(t *testing.T) {
	table := "subject,property,object\nHelen Carter,place of birth,Boston\nRobert Hill,knows,Helen Carter\nPeter Grant,place of birth,Denver\n"
	for i := range 200 {
		table += fmt.Sprintf("Person %d,place of birth,Town %[1]d\n", i)
	}
	k := kbtest.Open(t, table)
	for name, want := range map[string]fact.Status{"Helen Carter": fact.Known, "Robert Hill": fact.New, "Peter Grant": fact.Conflict, "Susan Moore": fact.Unlinked} {
		e := must(NewExtractor(Config{KB: k, Filter: &fact.Filter{MinConfidence: 0.1, Properties: []string{"place of birth"}}}))
		facts := must(e.Text(t.Context(), name+" was born in Boston."))
		if len(facts) != 1 || facts[0].Status != want || facts[0].Object != "Boston" {
			t.Errorf("%s: got %+v, want one that is %s", name, facts, want)
		}
	}
}

func TestASubjectWhoseStatementsWereNotLoadedHasNoNewFacts(t *testing.T) {
	item := func(id, label, claims string) string {
		return fmt.Sprintf(`{"type":"item","id":%q,"labels":{"en":{"value":%q}}%s}`+"\n", id, label, claims)
	}
	for claims, want := range map[string]fact.Status{`,"claims":{}`: fact.New, "": fact.Unlinked} {
		k := kbtest.Open(t, item("Q1", "Helen Carter", claims)+item("Q2", "Boston", `,"claims":{}`))
		if facts := birthplaces(t, Config{KB: k}, Document{Entity: "Q1", Text: "Helen Carter was born in Boston."}); len(facts) != 1 || facts[0].Status != want {
			t.Errorf("with claims %q: got %+v, want one that is %s", claims, facts, want)
		}
	}
}

func TestEveryWayOfRunningGivesTheSameFacts(t *testing.T) {
	ctx, docs := t.Context(), biographies(4*batchBytes)
	one, three := must(NewExtractor(Config{Threads: 1})), must(NewExtractor(Config{Threads: 3}))
	want := must(one.Extract(ctx, docs...))
	if len(want) < 100 {
		t.Fatalf("only %d facts", len(want))
	}
	var lines bytes.Buffer
	for part := range slices.Chunk(docs, 100) {
		if err := three.Map(ctx, parallel.Values(part), &lines); err != nil {
			t.Fatal(err)
		}
	}
	sorted := strings.Join(slices.Sorted(strings.Lines(lines.String())), "")
	backwards := slices.Clone(docs)
	slices.Reverse(backwards)
	for way, got := range map[string][]Fact{
		"on three threads":  must(three.Extract(ctx, docs...)),
		"backwards":         must(one.Extract(ctx, backwards...)),
		"with checkpoints":  must(parallel.Collect(must(NewExtractor(Config{WorkDir: t.TempDir()})).Stream(ctx, parallel.Values(docs)))),
		"as map and reduce": must(parallel.Collect(one.Reduce(ctx, strings.NewReader(sorted)))),
	} {
		if !reflect.DeepEqual(got, want) {
			t.Errorf("%s: %d facts, which differ from the %d of one thread", way, len(got), len(want))
		}
	}
}

func TestAnExtractorIsSafeToShare(t *testing.T) {
	shared := must(NewExtractor(Config{}))
	var all sync.WaitGroup
	for _, doc := range examplePages() {
		want := must(must(NewExtractor(Config{})).Extract(t.Context(), doc))
		all.Go(func() {
			if got, err := shared.Extract(t.Context(), doc); err != nil || !reflect.DeepEqual(got, want) {
				t.Errorf("%s: got %+v and error %v, want %+v", doc.Title, got, err, want)
			}
		})
	}
	all.Wait()
}

func TestExplainingChangesNoFact(t *testing.T) {
	plain := must(NewExtractor(Config{}))
	docs := examplePages()[:10]
	got, explained := must(plain.With(fact.Filter{MinConfidence: DefaultMinConfidence}, true).Extract(t.Context(), docs...)), 0
	for _, f := range got {
		for i := range f.Evidence {
			if f.Evidence[i].Path != "" && len(f.Evidence[i].Reasons) > 0 {
				explained++
			}
			f.Evidence[i].Path, f.Evidence[i].Reasons = "", nil
		}
	}
	if want := must(plain.Extract(t.Context(), docs...)); explained == 0 || !reflect.DeepEqual(got, want) {
		t.Errorf("explained %d of %+v, want %+v", explained, got, want)
	}
}

func TestExtractionStopsWhenCancelled(t *testing.T) {
	ctx, cancel := context.WithCancel(t.Context())
	cancel()
	for _, size := range []int{1, 4 * batchBytes} {
		if _, err := must(NewExtractor(Config{})).Extract(ctx, biographies(size)...); !errors.Is(err, context.Canceled) {
			t.Errorf("%d bytes: got %v", size, err)
		}
	}
}

// checkEvidence checks the promises that every fact makes about its text.
func checkEvidence(t *testing.T, text string, f *Fact) {
	t.Helper()
	runes := []rune(text)
	if len(f.Evidence) == 0 || !(f.Confidence >= 0 && f.Confidence <= 1) || f.SubjectLabel == "" || f.ObjectLabel == "" ||
		(f.Subject == "") == (f.SubjectKey == "") || (f.Object == "") == (f.ObjectKey == "") {
		t.Fatalf("malformed: %+v", f)
	}
	inside := func(inner, outer fact.Span) bool {
		return outer[0] <= inner[0] && inner[0] < inner[1] && inner[1] <= outer[1]
	}
	for _, e := range f.Evidence {
		if whole := (fact.Span{0, len(runes)}); !inside(e.SentenceSpan, whole) || !inside(e.SubjectSpan, whole) || !inside(e.ObjectSpan, e.SentenceSpan) {
			t.Fatalf("a span lies outside its text or sentence: %+v", e)
		}
		// The lines of a wrapped sentence are joined, so white space may differ.
		if at := string(runes[e.SentenceSpan[0]:e.SentenceSpan[1]]); !slices.Equal(strings.Fields(at), strings.Fields(e.Sentence)) {
			t.Fatalf("the span of %q covers %q", e.Sentence, at)
		}
	}
}

func FuzzExtract(f *testing.F) {
	for _, seed := range [][2]string{
		{"", "Zoë 🎨 Müller (born c. 3 May 1950) was not born in Zürich, but in Köln. Was she?"},
		{"Halvorn Steel (company)", "Halvorn Steel Inc. (HS) is based in Leeds,\r\nBristol and Graz.\n\nThe firm would later supply it in 44 BC."},
		{"?", "\"If I'd…\" — Dr. X. 1/2/1950 $2000 the The THE\x00\u200b"},
		{"", "<p>Ann L&eacute;e was born in Copen-\r\nhagen.[1]She died in\n3\n\fRome²."},
		{"A", ""},
	} {
		f.Add(seed[0], seed[1])
	}
	alone := must(NewExtractor(Config{Filter: &fact.Filter{}}))
	linking := must(NewExtractor(Config{Filter: &fact.Filter{}, KB: exampleKB(f), Model: exampleModel(), Explain: true}))
	f.Fuzz(func(t *testing.T, title, text string) {
		for _, e := range []*Extractor{alone, linking} {
			facts, err := e.Extract(t.Context(), Document{Title: title, Text: text})
			if err != nil && utf8.ValidString(title) && utf8.ValidString(text) {
				t.Fatal(err)
			}
			for i := range facts {
				checkEvidence(t, text, &facts[i])
			}
		}
	})
}
