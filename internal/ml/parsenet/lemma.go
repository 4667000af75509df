package parsenet

import (
	"cmp"
	"maps"
	"slices"
	"strings"
	"unicode"
	"unicode/utf8"
)

// Lemmas turns words into lemmas by edits of their ends, learned from a
// treebank. The edit for the whole word wins, and then that for its longest suffix.
type Lemmas struct {
	index Index
	edits []edit // one for each key
}

// edit cuts bytes from the end of a lower-case word and adds others.
type edit struct {
	Cut, Length uint8
	Add         [14]byte
}

const longestSuffix = 6

// Lemma returns the lemma of a word with this tag.
func (w *Weights) Lemma(word string, tag uint8) string {
	return w.Lemmas.lemma(word, tag, func(lemma string) bool { return w.Features.Find(key(wordFeature, []rune(lemma))) >= 0 })
}

func (l *Lemmas) lemma(word string, tag uint8, isWord func(string) bool) string {
	lower := strings.ToLower(word)
	runes := appendNormal(make([]rune, 0, 32), lower)
	var e edit
	if i := l.index.Find(lemmaKey(wholeLemma, tag, runes)); i >= 0 {
		e = l.edits[i]
	} else {
		e = l.bySuffix(runes, tag, func(e edit) bool { return e == edit{} || isWord(e.apply(lower)) })
	}
	if l.index.Find(lemmaKey(casedLemma, tag, runes)) < 0 {
		return e.apply(lower)
	}
	lemma := e.apply(word)
	if int(e.Cut) < len(word) {
		return lemma
	}
	initial, size := utf8.DecodeRuneInString(lemma) // Nothing is left to carry the capital, as in "me" and "I".
	return string(unicode.ToTitle(initial)) + lemma[size:]
}

func (e edit) apply(word string) string {
	if e == (edit{}) {
		return word
	}
	word = strings.ReplaceAll(word, "’", "'") // as it was when the bytes were counted
	stem := len(word) - int(e.Cut)
	if stem < 0 || stem+int(e.Length) == 0 || stem < len(word) && !utf8.RuneStart(word[stem]) {
		return word
	}
	return word[:stem] + string(e.Add[:min(int(e.Length), len(e.Add))])
}

func appendNormal(runes []rune, word string) []rune {
	for _, r := range word {
		if r == '’' {
			r = '\''
		}
		runes = append(runes, r)
	}
	return runes
}

func lemmaKey(kind uint32, tag uint8, text []rune) uint32 { return key(kind|uint32(tag)<<8, text) }

// bySuffix returns the edit of the longest known suffix. If that is not good, as
// "applaude" is not, it prefers a shorter suffix whose edit changes the word and is.
func (l *Lemmas) bySuffix(word []rune, tag uint8, good func(edit) bool) (longest edit) {
	found := false
	for n := min(len(word)-1, longestSuffix); n > 0; n-- {
		i := l.index.Find(lemmaKey(suffixLemma, tag, word[len(word)-n:]))
		if i < 0 || found && l.edits[i] == (edit{}) {
			continue
		}
		if good(l.edits[i]) {
			return l.edits[i]
		}
		if !found {
			longest, found = l.edits[i], true
		}
	}
	return longest
}

// LemmaExample is a word of a treebank with its tag and lemma.
type LemmaExample struct {
	Word, Lemma string
	Tag         uint8
}

// votes counts, for each key, the examples of each edit.
type votes map[uint32]map[edit]int

func (v votes) add(key uint32, e edit, count int) {
	if v[key] == nil {
		v[key] = map[edit]int{}
	}
	v[key][e] += count
}

// winner returns the commonest edit of a key, and its count.
func (v votes) winner(key uint32) (edit, int) {
	best := slices.MaxFunc(slices.Collect(maps.Keys(v[key])), func(a, b edit) int {
		return cmp.Or(v[key][a]-v[key][b], int(b.Cut)-int(a.Cut), slices.Compare(b.Add[:], a.Add[:]))
	})
	return best, v[key][best]
}

// LearnLemmas learns from examples and their counts. A word votes once for the
// edits of its suffixes, however common it is, because unknown words are rare ones.
func LearnLemmas(examples map[LemmaExample]int) Lemmas {
	type form struct {
		word string
		tag  uint8
	}
	whole, suffixes, cased, forms := votes{}, votes{}, map[uint32]int{}, map[form]bool{}
	for x, count := range examples {
		word, lemma := strings.ToLower(x.Word), strings.ToLower(x.Lemma)
		runes := appendNormal(nil, word)
		if e, ok := editBetween(string(runes), string(appendNormal(nil, lemma))); ok {
			whole.add(lemmaKey(wholeLemma, x.Tag, runes), e, count)
			forms[form{string(runes), x.Tag}] = true
		}
		if lemma != x.Lemma {
			cased[lemmaKey(casedLemma, x.Tag, runes)] += count
		} else if word != x.Word {
			cased[lemmaKey(casedLemma, x.Tag, runes)] -= count
		}
	}
	kept := map[uint32]edit{}
	for f := range forms {
		runes := []rune(f.word)
		e, _ := whole.winner(lemmaKey(wholeLemma, f.tag, runes))
		for n := 1; n <= longestSuffix && n < len(runes); n++ {
			if int(e.Cut) > len(string(runes[len(runes)-n:])) {
				continue
			}
			suffixes.add(lemmaKey(suffixLemma, f.tag, runes[len(runes)-n:]), e, 1)
		}
	}
	for k := range suffixes {
		if e, count := suffixes.winner(k); count >= 2 {
			kept[k] = e
		}
	}
	regular := newLemmas(kept)
	for f := range forms {
		runes := []rune(f.word)
		k := lemmaKey(wholeLemma, f.tag, runes)
		if e, _ := whole.winner(k); e != regular.bySuffix(runes, f.tag, func(edit) bool { return true }) {
			kept[k] = e
		}
	}
	for k, lead := range cased {
		if lead > 0 {
			kept[k] = edit{}
		}
	}
	return newLemmas(kept)
}

func newLemmas(edits map[uint32]edit) Lemmas {
	l := Lemmas{index: NewIndex(slices.Sorted(maps.Keys(edits)))}
	for _, k := range l.index.Keys {
		l.edits = append(l.edits, edits[k])
	}
	return l
}

func editBetween(word, lemma string) (e edit, ok bool) {
	stem := 0
	for _, r := range word {
		if !strings.HasPrefix(lemma[stem:], string(r)) {
			break
		}
		stem += utf8.RuneLen(r)
	}
	e.Cut, e.Length = uint8(len(word)-stem), uint8(copy(e.Add[:], lemma[stem:]))
	return e, len(word)-stem <= len(e.Add) && len(lemma)-stem <= len(e.Add)
}
