package link

import (
	"fmt"
	"reflect"
	"testing"

	"github.com/factmill/factmill/corpus"
	"github.com/factmill/factmill/internal/pipeline"
	"github.com/factmill/factmill/internal/pipeline/fold"
	"github.com/factmill/factmill/internal/testenv/kbtest"
	"github.com/factmill/factmill/kb"
	"github.com/factmill/factmill/nlp"
)

// careers returns a KB and a page for each of its people. The pages use none of the KB's names.
func careers(t *testing.T) (*fold.View, []corpus.Document) {
	table := "subject,property,object\n"
	var docs []corpus.Document
	for _, group := range []struct {
		pages                     int
		text, occupation, country string
	}{
		{8, "She is a Dutch actress and a woman.", "actor", "Netherlands"},
		{8, "She is a Peruvian chemist who owns a horse.", "chemist", "Peru"},
		{4, "She is a Dutch chemist.", "chemist", "Netherlands"},
		{4, "She is a Peruvian actress.", "actor", "Peru"},
		{minTogether - 1, "She is a sculptress.", "sculptor", "Chad"},
	} {
		for range group.pages {
			id := fmt.Sprint("Q", len(docs))
			table += fmt.Sprintf("%s,occupation,%s\n%[1]s,country,%[3]s\n%[1]s,gender,female\n", id, group.occupation, group.country)
			docs = append(docs, corpus.Document{Entity: id, Text: group.text})
		}
	}
	return &fold.View{KB: kbtest.Open(t, table)}, docs
}

func tallied(view *fold.View, docs []corpus.Document) *Usage {
	reader, tally, parser := New(view, &Lexicon{}, pipeline.Profile{}).NewReader(), NewUsage(), nlp.English().NewParser()
	reader.Counting = true
	for i := range docs {
		reader.Read(&docs[i], parser.Parse(docs[i].Text))
		reader.Count(tally)
	}
	return tally
}

func TestAWordThatGoesWithAnEntityAndFitsItBecomesItsName(t *testing.T) {
	view, docs := careers(t)
	linker := New(view, tallied(view, docs).Lexicon(view, pipeline.Profile{}), pipeline.Profile{})
	for word, want := range map[string]string{
		"actress": "actor", "Dutch": "Netherlands", "Peruvian": "Peru",
		"woman": "", "horse": "", // They go with an entity, but are no names for it.
		"sculptress": "", // Too few pages.
	} {
		got := ""
		for s := range linker.index.senses(linker.index.find(kb.NameKey(word))) {
			got += view.KB.ID(s.entity)
		}
		if got != want {
			t.Errorf("%q names %q, want %q", word, got, want)
		}
	}
	if got := linked(t, linker, corpus.Document{Title: "Ann Lee", Text: "Ann Lee is a Dutch poet."}, "Dutch"); got != "Netherlands" {
		t.Errorf("on a new page, Dutch is linked to %q", got)
	}
}

func TestTalliesOfAnySplitGiveOneLexicon(t *testing.T) {
	view, docs := careers(t)
	parts := tallied(view, docs[3:])
	parts.Merge(tallied(view, docs[:3]))
	got, want := parts.Lexicon(view, pipeline.Profile{}), tallied(view, docs).Lexicon(view, pipeline.Profile{})
	if !reflect.DeepEqual(got, want) {
		t.Errorf("got %+v, want %+v", got, want)
	}
}
