// Package english tells English from other languages.
//
// It looks only at words in lower case, so names and titles say nothing either way. A detector that counts
// letters would take an English sentence about three Hungarians for Hungarian.
package english

import (
	"iter"
	"strings"
	"sync"
	"unicode"
	"unicode/utf8"

	"github.com/factmill/factmill/internal/ml/brown"
)

// Common words that belong to one side only. The particles of names, such as "de" and "van", are in no list.
const (
	englishWords = `the and with from that this these those which who whom whose what when where while how why are were been being be has have had does did
		not but or by at it its they their them she his him you your our would could should can may must than then there into about after before
		between during through under also such other both each more most some any only very one two three first new said says wrote won made
		born died known became took gave went led built sang name called means`
	foreignWords = `est sont une les dans pour avec sur qui que pas ont elle ils aux cette ses mais il et au en un ce se sa ne leur fut
		el los las una es por con para como fue su sus pero entre desde tiene esta este era sobre ha
		und ist nicht ein eine einer einem einen eines wurde wurden mit im auf sich sie er dem das aus bei nach als auch sind wird zum zur des hatte geboren
		che nel nella sono gli anche alla dei delle dal si ed nato nata stato stata uno
		em um uma foi com os ao seu sua pelo pela mais na nas nos nasceu
		het een werd zijn niet voor ook bij uit naar heeft hij zij aan dat deze op te wat nie vir hy sy hulle ons
		och att som av det ett og ikke til blev ble fra han hon hun har var med ar
		jest nie oraz przez od po roku jako byl byla je ve ze za pro ako sau din cu pe fost
		ja oli ei joka vuonna az egy hogy nem volt bir bu ile olarak yang dan dari dengan untuk adalah ini itu pada ang ng mga ay`
	// ambiguousWords are English unless foreign words stand beside them.
	ambiguousWords = `of to for is was in on as an he`
)

type side uint8

const (
	neither side = iota
	english
	foreign
	ambiguous
)

var sides = sync.OnceValue(func() map[string]side {
	sides := map[string]side{}
	for s, words := range map[side]string{english: englishWords, foreign: foreignWords, ambiguous: ambiguousWords} {
		for word := range strings.FieldsSeq(words) {
			sides[word] = s
		}
	}
	return sides
})

// A Tally is the evidence in some text, in words.
type Tally struct {
	words, sentences int
	english          int // that no other language has
	likely           int // that English has
	foreign          int
}

// Count weighs a paragraph. It stops early at one that opens in English.
func Count(paragraph string) (t Tally) {
	sides, latin, otherScript := sides(), 0, 0
	for word := range wordsOf(paragraph) {
		t.words++
		first, _ := utf8.DecodeRuneInString(word)
		letters := utf8.RuneCountInString(word)
		switch s := sides[word]; {
		case s == english:
			t.english++
		case s == ambiguous:
			t.likely++
		case s == foreign:
			t.foreign++
		case unicode.IsUpper(first), letters == 1:
		case isOtherScript(first):
			otherScript += 1 + letters/4 // Some scripts have no spaces.
		case letters < len(word) && !strings.ContainsFunc(word, isOtherScript):
			t.foreign++
		case letters > 3 && brown.English().Path(word) != 0:
			t.likely++
		}
		if !isOtherScript(first) {
			latin++
		}
		if t.english > 0 && t.english+t.likely >= 2 && t.foreign+otherScript == 0 {
			return t
		}
	}
	if otherScript > 3*latin { // Less is a name in its own script, within a sentence.
		t.foreign += otherScript
	}
	if strings.ContainsAny(paragraph, ".?!。！？؟।") {
		t.sentences = 1
	}
	return t
}

func isOtherScript(r rune) bool {
	return r >= utf8.RuneSelf && unicode.IsLetter(r) && !unicode.Is(unicode.Latin, r)
}

// wordsOf passes over addresses and code, whose parts are in no language.
func wordsOf(text string) iter.Seq[string] {
	return func(yield func(string) bool) {
		for token := range strings.FieldsSeq(text) {
			if strings.ContainsAny(token, "@/=_<|{") {
				continue
			}
			for word := range strings.FieldsFuncSeq(token, func(r rune) bool { return !unicode.IsLetter(r) && !unicode.IsDigit(r) && !unicode.IsMark(r) }) {
				first, _ := utf8.DecodeRuneInString(word)
				if unicode.IsLetter(first) && !yield(word) {
					return
				}
			}
		}
	}
}

// Add joins the evidence of two texts.
func (t *Tally) Add(more Tally) {
	*t = Tally{t.words + more.words, t.sentences + more.sentences, t.english + more.english, t.likely + more.likely, t.foreign + more.foreign}
}

// IsEnglish reports whether there is any English to lose. One sure word of it outweighs a long foreign title.
func (t Tally) IsEnglish() bool {
	return t.english > 0 && 8*t.english >= t.foreign || t.likely > 0 && t.likely >= t.foreign
}

// IsClearlyEnglish is IsEnglish for a line that may be one of many in a foreign text, where a stray "in" proves nothing.
func (t Tally) IsClearlyEnglish() bool {
	return t.IsEnglish() && (t.english+t.likely >= 2 || t.foreign == 0 && t.sentences > 0)
}

// IsForeign reports whether the text is sentences of another language, with at least so many words that show it.
func (t Tally) IsForeign(least int) bool {
	return !t.IsEnglish() && t.sentences > 0 && t.foreign >= least && 8*t.foreign >= t.words
}
