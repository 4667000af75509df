package main

import (
	"slices"

	"github.com/factmill/factmill/internal/train/finetune"
)

const recased = 0.06

var news = []string{"news/plain-wikinews", "news/plain-voa", "news/plain-current-events", "news/plain-sec-8k"}

func (s *sets) passages(folder string) []*finetune.Text {
	return slices.Concat(s.marked(folder+"leads", "wiki/leads-enwiki"), s.marked(folder+"articles", "wiki/articles-enwiki"), s.marked(folder+"reports", news...))
}

// firstMix says what the model first learns from, and how often it reads each set.
func (s *sets) firstMix() []finetune.Source {
	gold := func(name string) []*finetune.Text { return s.gold("gold/" + name + "-train.jsonl.gz") }
	passages := s.holdSome(s.passages(""))
	invented := slices.Concat(s.marked("assertion"), s.marked("reference"), s.marked("forms"), s.marked("business"), s.marked("web"), s.marked("more"))
	return []finetune.Source{
		{Texts: s.fill(gold("redocred")), Style: finetune.Likely, Passes: 13},
		{Texts: s.fill(gold("docred")), Style: finetune.Incomplete, Passes: 3, Until: 0.8},
		{Texts: passages, Passes: 9, Recased: recased, Described: 5},
		{Texts: invented, Passes: 9, Recased: 1.5 * recased, Described: 3},
		{Texts: s.fill(s.marked("sentences")), Passes: 2.5, Recased: 2 * recased, Described: 3},
		{Texts: s.fill(s.marked("news")), Passes: 1.5, Recased: recased},
		{Texts: s.fill(slices.Concat(s.gold("news/wikinews-train.jsonl.gz"), s.marked("passages", news...))), Passes: 6},
		{Texts: s.fill(gold("knowledgenet")), Passes: 3},
		{Texts: s.sides(s.readings()), Passes: 1.2},
		{Texts: s.sides(s.few(slices.Concat(gold("fewrel"), gold("fewrel2"), gold("hyperred")))), Passes: 1.6, Described: 10},
		{Texts: s.fill(s.open()), Passes: 4, Described: 20},
		{Texts: s.sides(slices.Concat(s.gap(), s.marked("pronouns", "wiki/articles-enwiki"))), Passes: 4},
		{Texts: slices.Concat(s.chains("gum"), s.chains("litbank")), Passes: 0.8, Until: 0.8},
	}
}

// secondMix has the labels that were written for the kinds which the first round got wrong, and a little of all the rest.
func (s *sets) secondMix() []finetune.Source {
	const rehearsed = 0.15
	sources := slices.DeleteFunc(s.firstMix(), func(source finetune.Source) bool { return source.Until > 0 })
	for i := range sources {
		sources[i].Passes *= rehearsed
	}
	return append(sources,
		finetune.Source{Texts: s.passages("second/"), Passes: 3, Recased: recased, Described: 8},
		finetune.Source{Texts: s.marked("second/invented"), Passes: 5, Recased: recased, Described: 3},
		finetune.Source{Texts: s.fill(s.open()), Passes: 1, Described: 20})
}
