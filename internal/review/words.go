package review

import (
	"bytes"
	"encoding/binary"
	"strings"
	"unicode"
	"unicode/utf8"

	"golang.org/x/text/unicode/norm"

	"github.com/factmill/factmill/fact"
	"github.com/factmill/factmill/internal/lang/latin"
)

// maxTerms bounds the time of a search. Further words of a query are ignored.
const maxTerms = 12

// wordIndex finds the facts that hold a word with a given start.
type wordIndex struct {
	byWord    map[string]*postings
	byInitial [256][]*postings
	initials  [256]bitset // The answers to searches for one letter, which would read the most postings.
}

// postings lists the facts that hold a word, as the gaps between their indexes.
type postings struct {
	word string
	gaps []byte
	end  int32   // One past the last index.
	late []int32 // Facts that gained the word after later ones were listed.
}

type bitset []uint64

func (b bitset) has(i int) bool { return b[i>>6]>>(i&63)&1 != 0 }

func (b *bitset) set(i int) {
	for len(*b) <= i>>6 {
		*b = append(*b, 0)
	}
	(*b)[i>>6] |= 1 << (i & 63)
}

// searchText returns the words by which a fact can be found.
func searchText(f *fact.Fact) []byte {
	words := make([]byte, 0, 256)
	for _, text := range [...]string{string(f.Subject), f.SubjectLabel, f.PropertyLabel, string(f.Object), f.ObjectLabel} {
		words = appendWords(words, text)
	}
	for _, e := range f.Evidence {
		words = appendWords(appendWords(words, e.Document), e.Sentence)
	}
	return words
}

// appendWords appends the letters and digits of text in lower case and without accents, with spaces between words.
func appendWords(words []byte, text string) []byte {
	for _, r := range norm.NFD.String(text) {
		r = unicode.ToLower(unicode.ToUpper(r)) // By way of upper case, for ς and ı.
		switch {
		case r >= utf8.RuneSelf && latin.Plain(r) != "":
			words = append(words, latin.Plain(r)...)
		case unicode.IsLetter(r) || unicode.IsDigit(r):
			words = utf8.AppendRune(words, r)
		case r < utf8.RuneSelf || !unicode.IsMark(r):
			words = append(words, ' ')
		}
	}
	return append(words, ' ')
}

func (x *wordIndex) add(index int32, words []byte) {
	if x.byWord == nil {
		x.byWord = map[string]*postings{}
	}
	for word := range bytes.FieldsSeq(words) {
		p := x.byWord[string(word)]
		if p == nil {
			p = &postings{word: string(word)}
			x.byWord[p.word] = p
			x.byInitial[word[0]] = append(x.byInitial[word[0]], p)
		}
		x.initials[word[0]].set(int(index))
		if p.end <= index {
			p.gaps, p.end = binary.AppendUvarint(p.gaps, uint64(index+1-p.end)), index+1
		} else if index+1 < p.end {
			p.late = append(p.late, index)
		}
	}
}

// search returns which of n facts hold every word of a query, or nil if it has no words.
func (x *wordIndex) search(query string, n int) (all bitset) {
	terms := strings.Fields(string(appendWords(nil, query)))
	for _, term := range terms[:min(len(terms), maxTerms)] {
		found := make(bitset, n/64+1)
		x.mark(term, found)
		for i := range all {
			found[i] &= all[i]
		}
		all = found
	}
	return all
}

func (x *wordIndex) mark(term string, found bitset) {
	if len(term) == 1 {
		copy(found, x.initials[term[0]])
		return
	}
	for _, p := range x.byInitial[term[0]] {
		if strings.HasPrefix(p.word, term) {
			p.mark(found)
		}
	}
}

// mark decodes the varints itself, as most are one byte.
func (p *postings) mark(found bitset) {
	index, shift := -1, 0
	for _, b := range p.gaps {
		index += int(b&0x7f) << (shift & 63)
		shift += 7
		if b < 0x80 {
			found[index>>6] |= 1 << (index & 63)
			shift = 0
		}
	}
	for _, index := range p.late {
		found.set(int(index))
	}
}
