package link

import (
	"cmp"
	"slices"
	"strings"
	"unicode"

	"github.com/factmill/factmill/internal/lang"
	"github.com/factmill/factmill/internal/ml/boost"
	"github.com/factmill/factmill/internal/pipeline/fold"
	"github.com/factmill/factmill/internal/pipeline/mention"
	"github.com/factmill/factmill/kb"
	"github.com/factmill/factmill/nlp"
)

// A word becomes a name of an entity when the pages that use it keep having that entity as a neighbour, and it
// looks like a name of it: "actress" for actor, "drama" for drama film. A demonym need not look alike ("Dutch"), but
// must be the entity's best word. Without these tests "she" would become a name of "female", which is a guess.
const (
	openingWords     = 150  // Only so many words of a page are counted.
	minTogether      = 4    // Pages on which the word and the entity meet.
	minShare         = 0.1  // Of the pages with the word, those with the entity.
	minModifierShare = 0.17 // The same for a word that only modifies the entity's name.
	minDemonymFit    = 0.2
	takenBy          = 10 // Statements that lead to the entity whose label a word is.
	alikeLetters     = 5
)

// wordPages records which words each page opens with, and which neighbours its entity has.
type wordPages struct {
	neighbours [][]kb.Entity // Of each page.
	words      map[uint64]*wordUse
}

type wordUse struct {
	spelling         string
	pages            []int32
	noun             bool // Some page uses it as one.
	demonym, concept int  // How many of the pages use it so.
}

func newWordPages() wordPages { return wordPages{words: map[uint64]*wordUse{}} }

func (w *wordPages) add(p *Page, view *fold.View) {
	var neighbours []kb.Entity
	out := view.KB.Out(p.Entity)
	for _, st := range out[:min(len(out), maxFollowed)] {
		if len(view.KB.In(st.Entity)) >= minTogether && !view.Hides(p.Entity, st.Property, st.Entity) {
			neighbours = append(neighbours, st.Entity)
		}
	}
	slices.Sort(neighbours)
	page := int32(len(w.neighbours))
	w.neighbours = append(w.neighbours, slices.Clone(slices.Compact(neighbours)))
	for i := range p.Words[:min(len(p.Words), openingWords)] {
		word := &p.Words[i]
		demonym := word.Tag == nlp.ADJ && word.Capital && p.Sentences[word.Sentence].Start != int32(i) &&
			(word.Mention == mention.None || p.Mentions[word.Mention].End-p.Mentions[word.Mention].Start == 1)
		if !demonym && (word.Tag != nlp.NOUN && word.Tag != nlp.ADJ || word.Mention != mention.None) {
			continue
		}
		key, spelling := word.Key, p.Spelling(int32(i))
		if word.Tag == nlp.NOUN && word.Root != word.Lower {
			key, spelling = kb.NameKey(word.Lemma), word.Lemma
		}
		use := w.use(key, strings.ToLower(spelling))
		if n := len(use.pages); n == 0 || use.pages[n-1] != page {
			use.pages = append(use.pages, page)
			use.noun = use.noun || word.Tag == nlp.NOUN
			use.demonym += int(boost.Flag(demonym))
			use.concept += int(boost.Flag(!demonym))
		}
	}
}

func (w *wordPages) use(key uint64, spelling string) *wordUse {
	use := w.words[key]
	if use == nil {
		use = &wordUse{spelling: strings.Clone(spelling)}
		w.words[key] = use
	} else if spelling < use.spelling { // The least, so that the order of pages does not matter.
		use.spelling = strings.Clone(spelling)
	}
	return use
}

func (w *wordPages) merge(other *wordPages) {
	for key, add := range other.words {
		use := w.use(key, add.spelling)
		for _, page := range add.pages {
			use.pages = append(use.pages, page+int32(len(w.neighbours)))
		}
		use.noun, use.demonym, use.concept = use.noun || add.noun, use.demonym+add.demonym, use.concept+add.concept
	}
	w.neighbours = append(w.neighbours, other.neighbours...)
}

// proposal is a word that goes with an entity. fit is the Dice coefficient of their pages.
type proposal struct {
	key      uint64
	together int32
	fit      float32
}

func (w *wordPages) learnNames(u *Usage, k *kb.KB) {
	all := w.propose()
	bestFit := map[uint64]float32{}
	for _, proposals := range all {
		for _, p := range proposals {
			bestFit[p.key] = max(bestFit[p.key], p.fit)
		}
	}
	for e, proposals := range all {
		slices.SortFunc(proposals, func(a, b proposal) int { return cmp.Or(cmp.Compare(b.fit, a.fit), cmp.Compare(a.key, b.key)) })
		label := k.Label(e)
		heads, modifiers := nameWords(k, e)
		proper := label != "" && unicode.IsUpper([]rune(label)[0])
		var bestAlike float32
		for i, p := range proposals {
			use := w.words[p.key]
			demonym := use.demonym > use.concept
			if slices.ContainsFunc(k.Named(p.key), func(n kb.Naming) bool { return n.Entity == e }) || demonym && !proper || !demonym && proper && !strings.Contains(label, use.spelling) {
				continue
			}
			// A word that the KB has another meaning for must match whole: "novel" is no name for a novelist.
			taken := slices.ContainsFunc(k.Named(p.key), func(n kb.Naming) bool { return n.Kind == kb.Label && len(k.In(n.Entity)) >= takenBy })
			like := func(name string) bool {
				return use.spelling == name || (demonym || use.noun && !taken) && looksAlike(use.spelling, name)
			}
			alike := slices.ContainsFunc(heads, like) || slices.ContainsFunc(modifiers, like) && float32(p.together) >= minModifierShare*float32(len(use.pages))
			if alike {
				bestAlike = max(bestAlike, p.fit)
			}
			if alike && p.fit >= bestAlike/2 || demonym && i == 0 && p.fit >= max(minDemonymFit, 0.9*bestFit[p.key]) {
				u.senses[senseKey{p.key, e}] = senseCounts{uint32(p.together), max(inferred, u.senses[senseKey{p.key, e}].origin)}
				old := u.names[p.key]
				u.names[p.key] = nameCounts{max(old.seen, uint32(len(use.pages))), max(old.asConcept, uint32(use.concept))}
			}
		}
	}
}

// nameWords returns the head of an entity's label ("city" in "city of Ohio") with its one-word aliases, and the label's other words.
func nameWords(k *kb.KB, e kb.Entity) (heads, modifiers []string) {
	for i, name := range slices.AppendSeq([]string{k.Label(e)}, k.Aliases(e)) {
		phrase, rest := lang.HeadPhrase(name)
		words := strings.Fields(strings.ToLower(phrase))
		if len(words) == 0 || i > 0 && strings.Contains(name, " ") {
			continue
		}
		heads = append(heads, words[len(words)-1])
		if i == 0 {
			modifiers = words[:len(words)-1]
		}
		if i == 0 && unicode.IsUpper([]rune(name)[0]) {
			heads = append(heads, strings.Fields(strings.ToLower(rest))...) // "Kingdom of Italy"
		}
	}
	return heads, modifiers
}

// propose returns, for each entity, the words that go with it.
func (w *wordPages) propose() map[kb.Entity][]proposal {
	numbers := map[kb.Entity]kb.Entity{}
	var entities []kb.Entity
	var pages []int32
	for _, neighbours := range w.neighbours { // Renumbered densely, so that counting needs no map.
		for i, e := range neighbours {
			n, ok := numbers[e]
			if !ok {
				n = kb.Entity(len(entities))
				numbers[e], entities, pages = n, append(entities, e), append(pages, 0)
			}
			neighbours[i] = n
			pages[n]++
		}
	}
	proposals := map[kb.Entity][]proposal{}
	together := make([]int32, len(entities))
	for key, use := range w.words {
		for _, page := range use.pages {
			for _, n := range w.neighbours[page] {
				together[n]++
			}
		}
		for _, page := range use.pages {
			for _, n := range w.neighbours[page] {
				if c := together[n]; c >= minTogether && float32(c) >= minShare*float32(len(use.pages)) {
					proposals[entities[n]] = append(proposals[entities[n]], proposal{key, c, 2 * float32(c) / float32(len(use.pages)+int(pages[n]))})
				}
				together[n] = 0
			}
		}
	}
	return proposals
}

// looksAlike reports whether two words differ only in their endings: "actor" and "actress", but not "person" and "period".
func looksAlike(a, b string) bool {
	n, shorter := 0, min(len(a), len(b))
	for n < shorter && a[n] == b[n] {
		n++
	}
	return shorter >= alikeLetters && n >= max(3, shorter-max(2, shorter/4))
}
