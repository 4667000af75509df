package mention

import (
	"strings"
	"unicode"
	"unicode/utf8"

	"github.com/factmill/factmill/internal/lang"
	"github.com/factmill/factmill/internal/ml/classify"
	"github.com/factmill/factmill/kb"
	"github.com/factmill/factmill/nlp"
)

// Word is a token with what later stages ask about it again and again.
type Word struct {
	nlp.Token        // Head counts from the start of the page.
	Key       uint64 // Its kb.NameKey; 0 for punctuation.
	Lower     uint32 // Hash of the word in lower case.
	Root      uint32 // Hash of the lemma in lower case.
	Sentence  int32
	Mention   int32 // The name, date, pronoun or description that covers it, or None.
	Marker    int32 // Its preposition or subordinator, or None.
	Modifier  int32 // Its last compound, adjective or particle, or None.
	Conjunct  int32 // The next word of its list, or None.
	Subject   int32 // Its grammatical subject, or None.
	Depth     int16
	Capital   bool
	Copular   bool // It has a copula: "film" in "Alien is a film".
	Modality  Modality

	role     lang.Role
	children lang.Role // The roles of its function words.
}

func (p *Discourse) addSentence(s *nlp.Sentence) {
	start := int32(len(p.Words))
	p.Sentences = extend(p.Sentences)
	added := &p.Sentences[len(p.Sentences)-1]
	*added = Sentence{start, start + int32(len(s.Tokens)), nlp.Span{Start: s.Start, End: s.End}, added.Mentions[:0], false}
	for _, t := range s.Tokens {
		text := p.Text[t.Start:t.End]
		w := Word{Token: t, Key: kb.NameKey(text), Lower: HashLower(text), Sentence: int32(len(p.Sentences) - 1),
			Mention: None, Marker: None, Modifier: None, Subject: None, Conjunct: None, Depth: None}
		w.Root = w.Lower
		if t.Lemma != text {
			w.Root = HashLower(t.Lemma)
		}
		if t.Head >= 0 {
			w.Head += start
		}
		first, _ := utf8.DecodeRuneInString(text)
		w.Capital = unicode.IsUpper(first)
		w.role = lang.RoleOf(w.Lower)
		if w.role&^lang.News == 0 && w.Root != w.Lower {
			w.role |= lang.RoleOf(w.Root)
		}
		p.Words = append(p.Words, w)
	}
	for i := start; i < added.End; i++ {
		p.attach(i)
	}
}

// maxList is how many items of a list are chained.
const maxList = 6

// attach records a word on its head.
func (p *Discourse) attach(i int32) {
	w := &p.Words[i]
	p.depth(i)
	if w.Head == None {
		return
	}
	switch head := &p.Words[w.Head]; w.Dep {
	case nlp.Case, nlp.Mark:
		head.Marker = i
	case nlp.Compound, nlp.Amod, nlp.CompoundPrt:
		head.Modifier = i
	case nlp.Nsubj, nlp.NsubjPass, nlp.Csubj:
		head.Subject = i
	case nlp.Conj:
		last := head
		for n := 0; last.Conjunct != None && n < maxList; n++ {
			last = &p.Words[last.Conjunct]
		}
		if last.Conjunct == None {
			last.Conjunct = i
		}
	case nlp.Cop:
		head.Copular = true
	}
}

func (p *Discourse) depth(i int32) int16 {
	w := &p.Words[i]
	if w.Depth == None {
		w.Depth = 0 // Set first, so that a cycle in someone else's parse ends.
		if w.Head != None {
			w.Depth = p.depth(w.Head) + 1
		}
	}
	return w.Depth
}

// HashLower returns classify.Hash of a word in lower case.
func HashLower(word string) uint32 {
	var lower [32]byte
	if len(word) > len(lower) {
		return classify.Hash(strings.ToLower(word))
	}
	for i := range len(word) {
		c := word[i]
		if c >= utf8.RuneSelf {
			return classify.Hash(strings.ToLower(word))
		}
		if c-'A' < 26 {
			c += 'a' - 'A'
		}
		lower[i] = c
	}
	return classify.Hash(string(lower[:len(word)]))
}

// key returns the name key of a run.
func (p *Discourse) key(run Run) uint64 {
	key := p.Words[run.Start].Key
	for i := run.Start + 1; i < run.End; i++ {
		key = kb.ExtendKey(key, p.Spelling(i))
	}
	return key
}

func (p *Discourse) is(word int32, r lang.Role) bool { return p.Words[word].role&r != 0 }
