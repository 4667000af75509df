package label

import (
	"slices"

	"github.com/factmill/factmill/internal/pipeline/mention"
	"github.com/factmill/factmill/kb"
)

// addReferences links the other mentions of what the gazetteer matched, and of the page's entity:
// pronouns, surnames, fuller names and phrases such as "the film".
func (g *gazetteer) addReferences(title string) {
	page := g.finder.Find(g.doc, title, nil)
	var names []mention.Run
	var named []kb.Entity
	for i, phrases := range g.linked {
		for _, p := range phrases {
			if hasCapital(g.text(g.doc.Sentences[i].Tokens, p.Phrase)) {
				first := page.Sentences[i].Start
				names, named = append(names, mention.Run{Start: first + p.Start, End: first + p.End}), append(named, p.entity)
			}
		}
	}
	entities := slices.Repeat([]kb.Entity{kb.None}, len(page.Referents))
	for i, run := range slices.Backward(names) { // The first name of a referent has the last word.
		if at := page.Words[run.Start].Mention; at != mention.None {
			if m := page.Mentions[at]; m.Start == run.Start && m.End == run.End && m.Form == mention.Name {
				entities[m.Referent] = named[i]
			}
		}
	}
	if page.Topic != mention.None && g.entity != kb.None {
		entities[page.Topic] = g.entity
	}
	for i, s := range page.Sentences {
		for _, at := range s.Mentions {
			if m := page.Mentions[at]; entities[m.Referent] != kb.None {
				g.linked[i] = addReference(g.linked[i], linked{Phrase{m.Start - s.Start, m.End - s.Start}, entities[m.Referent]})
			}
		}
	}
}

// addReference keeps to the longest match: a reference takes the place only of shorter phrases inside it.
func addReference(phrases []linked, r linked) []linked {
	if slices.ContainsFunc(phrases, func(p linked) bool {
		return p.Phrase == r.Phrase || p.overlaps(r.Phrase) && (p.Start < r.Start || p.End > r.End)
	}) {
		return phrases
	}
	return append(slices.DeleteFunc(phrases, func(p linked) bool { return p.overlaps(r.Phrase) }), r)
}
