package piece

import (
	"reflect"
	"strings"
	"testing"

	"pgregory.net/rapid"

	"github.com/factmill/factmill/corpus"
	"github.com/factmill/factmill/internal/pipeline"
	"github.com/factmill/factmill/internal/pipeline/link"
	"github.com/factmill/factmill/internal/pipeline/mention"
	"github.com/factmill/factmill/nlp"
)

func newReader() Reader {
	return Reader{Parse: nlp.English().NewParser().Parse, Link: link.New(nil, &link.Lexicon{}, pipeline.Profile{Portable: true}).NewReader().Read}
}

// resolved is what a mention was taken for.
type resolved struct {
	words, fullest nlp.Span
	topic          bool
}

func resolve(r Reader, doc *corpus.Document, parse *nlp.Doc) (all []resolved, pages int) {
	for p := range r.Pages(doc, parse) {
		pages++
		for i := range p.Mentions {
			if m := &p.Mentions[i]; p.Words[m.Start].Sentence >= p.Context && m.Form != mention.Time {
				all = append(all, resolved{p.Bytes(m), p.Bytes(&p.Mentions[p.Referents[m.Referent].Fullest]), m.Referent == p.Topic})
			}
		}
	}
	return all, pages
}

func TestPiecesResolveAsTheWholeDoes(t *testing.T) {
	filler := strings.Repeat("Rain fell on the café all day.\n", 30)
	doc := &corpus.Document{Title: "Ada Obi", Text: "Ada Obi is a Nigerian chemist.\n" + filler +
		"Tomas Brenner founded Keltrix Optics in Leeds.\n" + filler + "Later, Brenner moved to Paris.\n" + filler +
		"The prize went to Dana Whitlock.\nShe thanked Obi.\nBrenner sold Keltrix Optics.\n"}
	r := newReader()
	r.Bytes = len(doc.Text)
	want, _ := resolve(r, doc, nil)
	if last := want[len(want)-2]; last.words.In(doc.Text) != "Brenner" || last.fullest.In(doc.Text) != "Tomas Brenner" {
		t.Fatalf("the whole text reads %q as %q", last.words.In(doc.Text), last.fullest.In(doc.Text))
	}
	for _, parse := range []*nlp.Doc{nil, r.Parse(doc.Text)} {
		for r.Bytes = 60; r.Bytes < 900; r.Bytes += 37 {
			got, pages := resolve(r, doc, parse)
			if pages < len(doc.Text)/r.Bytes || !reflect.DeepEqual(got, want) {
				t.Fatalf("%d pieces of %d bytes gave\n%v, want\n%v", pages, r.Bytes, got, want)
			}
		}
	}
}

func TestTheCompanyIsTheFirstFirmInEveryPiece(t *testing.T) {
	text := strings.Repeat("Rain fell all day.\n", 15) + "Norvane Inc. makes lenses.\n" +
		strings.Repeat("Keltrix Ltd met Dana Whitlock.\n", 200) + "Sales of the Company rose.\n"
	r := newReader()
	r.Bytes, r.Link = 1000, link.New(nil, &link.Lexicon{}, pipeline.Profile{Portable: true, News: true}).NewReader().Read
	all, _ := resolve(r, &corpus.Document{Text: text}, nil)
	if last := all[len(all)-1]; last.fullest.In(text) != "Norvane Inc." {
		t.Errorf("%q is read as %q", last.words.In(text), last.fullest.In(text))
	}
}

func TestEveryCharacterIsReadOnce(t *testing.T) {
	r := newReader()
	rapid.Check(t, func(t *rapid.T) {
		parts := rapid.SampledFrom([]string{"Ann Lee", " met ", "Zoë", ". ", "\n", "   ", "日本語", ", ", "it"})
		doc := &corpus.Document{Text: strings.Join(rapid.SliceOfN(parts, 0, 60).Draw(t, "parts"), "")}
		r.Bytes = rapid.IntRange(1, 80).Draw(t, "bytes")
		var read strings.Builder
		for p := range r.Pages(doc, nil) {
			for _, s := range p.Sentences[p.Context:] {
				read.WriteString(s.Bytes.In(p.Text))
			}
		}
		squeezed := func(s string) string { return strings.Join(strings.Fields(s), "") }
		if squeezed(read.String()) != squeezed(doc.Text) {
			t.Fatalf("read %q of %q", read.String(), doc.Text)
		}
	})
}

func TestAPieceGetsTheHyperlinksOfItsContext(t *testing.T) {
	text := "Tomas Brenner sang.\n" + strings.Repeat("Rain fell all day.\n", 20) + "Brenner left Leeds.\n"
	at := strings.Index(text, "Leeds")
	doc := &corpus.Document{Text: text, Links: []corpus.Link{{Start: 0, End: 13, Target: "Tomas Brenner"}, {Start: at, End: at + 5, Target: "Leeds"}}}
	r := newReader()
	r.Bytes = 100
	var last []corpus.Link
	for p := range r.Pages(doc, nil) {
		last = p.Doc.Links
	}
	if !reflect.DeepEqual(last, doc.Links) {
		t.Errorf("the last piece has the links %v", last)
	}
}
