package mention

import (
	"strings"
	"unicode"
	"unicode/utf8"

	"github.com/factmill/factmill/internal/lang"
	"github.com/factmill/factmill/nlp"
)

// maxAside is the most words of a parenthesis that are passed over.
const maxAside = 60

// aliasOf returns the referent that the text gives this name as another one for, or None:
// "Acme Oil Products (AOPC)", "Tokyo (Japanese: 東京)", "Ann Lee, better known as Nan".
func (p *Discourse) aliasOf(run Run, kind Type) int32 {
	first := p.Sentences[p.Words[run.Start].Sentence].Start
	at := p.skipBack(run.Start-1, first, func(i int32) bool { return p.is(i, lang.Definite) || p.isQuote(i) })
	if at <= first || int(run.End) < len(p.Words) && p.Spelling(run.End) == ":" {
		return None
	}
	spelling := p.Text[p.Words[run.Start].Start:p.Words[run.End-1].End]
	if p.Spelling(at) == "(" && run.End-run.Start == 1 {
		if r := p.nameEndingAt(at - 1); r != None && shortens(spelling, p.Label(r)) {
			return r
		}
	}
	translated := p.Spelling(at) == ":" && p.Words[at-1].Tag != nlp.NOUN && !allCapitals(p.Spelling(at-1)) && p.Words[at-1].Capital
	if open := p.opening(at, first); open != None && (translated || !isLatin(spelling)) {
		return p.nameEndingAt(open - 1)
	}
	cue := p.skipBack(at, first, func(i int32) bool { return p.is(i, lang.As) || p.Words[i].Tag == nlp.ADV && !p.is(i, lang.Renaming) })
	if cue <= first || !p.is(cue, lang.Renaming) || p.is(cue, lang.Born) && (kind != Person || cue != at) {
		return None
	}
	// Only an aside renames what stands before it: "a firm in Sweden called Acme" does not.
	at = p.skipBack(cue-1, first, func(i int32) bool { return p.Words[i].Tag == nlp.ADV || p.is(i, lang.Manner) })
	if at <= first || !strings.Contains("(,;", p.Spelling(at)) {
		return None
	}
	if open := p.opening(at, first); open != None {
		return p.nameEndingAt(open - 1)
	}
	// After "Ann Lee of Leeds," the aside may be about either, so it must follow the sentence's first mention.
	if r, s := p.nameBefore(at, first), &p.Sentences[p.Words[at].Sentence]; r != None && p.Mentions[s.Mentions[0]].Referent == r {
		return r
	}
	return None
}

// skipBack returns the last word from i down that skip does not hold for, or first-1.
func (p *Discourse) skipBack(i, first int32, skip func(int32) bool) int32 {
	for i >= first && skip(i) {
		i--
	}
	return i
}

func (p *Discourse) isQuote(i int32) bool {
	r, _ := utf8.DecodeRuneInString(p.Spelling(i))
	return p.Words[i].Key == 0 && unicode.Is(unicode.Quotation_Mark, r)
}

// opening returns the bracket that is open at word i, or None.
func (p *Discourse) opening(i, first int32) int32 {
	for depth, least := 0, max(first+1, i-maxAside); i >= least; i-- {
		switch p.Text[p.Words[i].Start] {
		case ')':
			depth++
		case '(':
			depth--
			if depth < 0 {
				return i
			}
		}
	}
	return None
}

// nameEndingAt returns the referent of the name that ends with word i, or just before it if that is a quote; or None.
func (p *Discourse) nameEndingAt(i int32) int32 {
	if i > 0 && p.isQuote(i) {
		i--
	}
	if m := p.Words[i].Mention; m != None && p.Mentions[m].Form == Name {
		return p.Mentions[m].Referent
	}
	return None
}

// nameBefore returns the referent of the name that comes before word i, but for a comma and a parenthesis; or None.
func (p *Discourse) nameBefore(i, first int32) int32 {
	i = p.skipBack(i, first, func(i int32) bool { return p.Spelling(i) == "," || p.Spelling(i) == ";" })
	if i > first && p.Spelling(i) == ")" {
		i = p.opening(i-1, first) - 1
	}
	if i < first {
		return None
	}
	return p.nameEndingAt(i)
}

// shortens reports whether letters are capitals that start as a name does, and follow in it in order.
func shortens(letters, name string) bool {
	name = strings.TrimPrefix(strings.ToUpper(name), strings.ToUpper(lang.Article)+" ")
	if len(letters) < 2 || !allCapitals(letters) || name[0] != letters[0] {
		return false
	}
	for _, letter := range strings.ReplaceAll(letters, ".", "") {
		_, rest, found := strings.Cut(name, string(letter))
		if !found {
			return false
		}
		name = rest
	}
	return true
}

func allCapitals(word string) bool { return !strings.ContainsFunc(word, unicode.IsLower) }

// isLatin reports whether a name has no letter of another script, or of the phonetic alphabet.
func isLatin(name string) bool {
	return !strings.ContainsFunc(name, func(r rune) bool {
		return r >= 0x250 && (r < 0x300 || unicode.IsLetter(r) && !unicode.Is(unicode.Latin, r))
	})
}

// kinBefore returns the noun that makes a name someone's relative, as in "her son Tom" and "the son of Tom"; or None.
func (p *Discourse) kinBefore(run Run) int32 {
	first := p.Sentences[p.Words[run.Start].Sentence].Start
	if i := p.skipBack(run.Start-1, first, func(i int32) bool { return p.Spelling(i) == "," || p.is(i, lang.Of) }); i >= first && p.is(i, lang.Kin) {
		return i
	}
	return None
}
