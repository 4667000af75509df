package pair

import (
	"fmt"
	"strings"
	"testing"

	"github.com/factmill/factmill/corpus"
	"github.com/factmill/factmill/internal/ml/simd"
	"github.com/factmill/factmill/internal/pipeline"
	"github.com/factmill/factmill/internal/pipeline/link"
	"github.com/factmill/factmill/internal/pipeline/mention"
	"github.com/factmill/factmill/kb"
	"github.com/factmill/factmill/nlp"
)

// termPairs pairs the words of a text that have a class above 0. Only class 1 is related, to class 2.
func termPairs(doc *nlp.Doc, classOf func(word string) uint8) (*Writer, []Pair) {
	terms := &link.Terms{Classes: []mention.Class{{}, {Name: "cause"}, {Name: "effect"}}, Signatures: map[string][][2]uint8{"p": {{1, 2}}}}
	linker := link.New(nil, &link.Lexicon{Terms: terms}, pipeline.Profile{Terms: true, Portable: true, CrossSentence: true})
	page := linker.NewReader().ReadTerms(&corpus.Document{Text: doc.Text}, doc, simd.NewMatrix(len(doc.Text), 1), func(p *mention.Discourse) (found []link.Term) {
		for i := range int32(len(p.Words)) {
			if class := classOf(p.Spelling(i)); class > 0 {
				span := mention.Span{Run: mention.Run{Start: i, End: i + 1}, Class: class, Key: p.Words[i].Key, Probability: 1}
				found = append(found, link.Term{Span: span, Entity: kb.None})
			}
		}
		return found
	})
	w := NewWriter(linker)
	return w, w.Pairs(page, nil)
}

// explainTerms adds the uses of the templates that only terms have.
func explainTerms(uses map[template][]string, doc *nlp.Doc) {
	all := map[template][]string{}
	w, pairs := termPairs(doc, func(word string) uint8 {
		return map[string]uint8{"Carter": 1, "Motors": 1, "Boston": 2, "Maine": 2}[word]
	})
	for i := range pairs {
		explained(all, w, &pairs[i], nil)
	}
	for t := termHead; t <= bothCounted; t++ {
		uses[t] = all[t]
	}
}

func TestTermsArePairedAcrossADocumentInLinearNumber(t *testing.T) {
	const sentences = 600
	text := strings.Repeat("We studied cmain. ", 3)
	for i := range sentences {
		text += fmt.Sprintf("Then c%dx caused e%dx. ", i, i)
	}
	w, pairs := termPairs(nlp.English().NewParser().Parse(text), func(word string) uint8 {
		if word == "caused" {
			return 0
		}
		return map[byte]uint8{'c': 1, 'e': 2}[word[0]]
	})
	ofMain := 0
	for _, x := range pairs {
		if subject, object := w.page.Label(x.Subject), w.page.Label(x.Object); subject[0] != 'c' || object[0] != 'e' {
			t.Fatalf("%s and %s are paired against their classes", subject, object)
		} else if subject == "cmain" {
			ofMain++
		}
	}
	if ofMain != sentences || len(pairs) > sentences*(nearMentions+mainTerms+1) {
		t.Errorf("%d pairs, and %d of the main term, for %d sentences", len(pairs), ofMain, sentences)
	}
}
