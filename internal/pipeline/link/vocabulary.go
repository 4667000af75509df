package link

import (
	"slices"
	"strings"
	"unicode"

	"github.com/factmill/factmill/internal/lang"
	"github.com/factmill/factmill/internal/pipeline/mention"
	"github.com/factmill/factmill/kb"
	"github.com/factmill/factmill/nlp"
)

const (
	// maxLooseNames bounds the KB whose names are indexed by their stems, as that takes a pass over them all.
	maxLooseNames = 3_000_000
	// shortName is the length up to which a name in capitals is not the word with the same letters.
	shortName           = 4
	longestFunctionWord = 8
)

// LooseKey identifies a term whatever the order, case and endings of its words.
func LooseKey(term string) (key uint64) {
	for letters := range strings.FieldsFuncSeq(term, func(r rune) bool { return !unicode.IsLetter(r) && !unicode.IsMark(r) }) {
		key += kb.NameKey(lang.Stem(strings.ToLower(letters)))
	}
	for digits := range strings.FieldsFuncSeq(term, func(r rune) bool { return !unicode.IsNumber(r) }) {
		key += kb.NameKey(digits)
	}
	return key
}

// looseNames returns the entity of each LooseKey of a KB. A label goes before an alias.
func looseNames(k *kb.KB) map[uint64]kb.Entity {
	names := map[uint64]kb.Entity{}
	if k.Stats().Names > maxLooseNames {
		return names
	}
	for e := range kb.Entity(k.Entities()) {
		for alias := range k.Aliases(e) {
			names[LooseKey(alias)] = e
		}
	}
	for e := range kb.Entity(k.Entities()) {
		names[LooseKey(k.Label(e))] = e
	}
	delete(names, 0)
	return names
}

// entityNamed returns the entity that a term stands for, or kb.None.
func (l *Linker) entityNamed(term string) kb.Entity {
	if l.View == nil {
		return kb.None
	}
	k, loose := l.View.KB, LooseKey(term)
	if id, learned := l.Terms().IDs[loose]; learned {
		if e, ok := k.Lookup(id); ok {
			return e
		}
	}
	best := kb.Naming{Entity: kb.None}
	for _, n := range k.Named(kb.NameKey(term)) {
		if (best.Entity == kb.None || n.Kind < best.Kind) && (len(term) > shortName || l.writtenAs(n.Entity, term)) {
			best = n
		}
	}
	if e, ok := l.looseNames()[loose]; ok && best.Entity == kb.None && len(term) > shortName {
		return e
	}
	return best.Entity
}

// writtenAs reports whether an entity has a name like a term that is in capitals only if the term is.
func (l *Linker) writtenAs(e kb.Entity, term string) bool {
	return slices.ContainsFunc(append(slices.Collect(l.View.KB.Aliases(e)), l.View.KB.Label(e)), func(name string) bool {
		return kb.NameKey(name) == kb.NameKey(term) && (name == strings.ToUpper(name)) == (term == strings.ToUpper(term))
	})
}

// ClassNames returns what the KB calls an entity's classes.
func (l *Linker) ClassNames(e kb.Entity) (names []string) {
	for _, class := range l.classes(e) {
		name := l.View.KB.Label(class.Entity)
		if name == "" || name == l.View.KB.ID(class.Entity) { // An id such as "type:Alloy".
			name = l.View.KB.ID(class.Entity)
			name = name[strings.LastIndexAny(name, ":/#")+1:]
		}
		names = append(names, name)
	}
	return names
}

// classOf returns the model's class for an entity. It is false if the entity has none of them.
func (l *Linker) classOf(e kb.Entity) (uint8, bool) {
	names := l.ClassNames(e)
	class := slices.IndexFunc(l.Terms().Classes, func(c mention.Class) bool { return c.Name != "" && slices.Contains(names, c.Name) })
	return uint8(max(class, 0)), class >= 0
}

// Listed returns the KB's names among a discourse's words, in order. Of those that overlap it takes the first and longest.
func (l *Linker) Listed(p *mention.Discourse) (terms []Term) {
	if l.View == nil {
		return nil
	}
	for start := int32(0); int(start) < len(p.Words); start++ {
		if term, ok := l.longestName(p, start); ok {
			terms, start = append(terms, term), term.End-1
		}
	}
	return terms
}

func (l *Linker) longestName(p *mention.Discourse, start int32) (term Term, ok bool) {
	if !canBoundTerm(&p.Words[start]) {
		return term, false
	}
	exact, loose := uint64(0), uint64(0)
	for i := start; i < min(start+maxNameWords, p.Sentences[p.Words[start].Sentence].End); i++ {
		exact, loose = kb.ExtendKey(exact, p.Spelling(i)), loose+LooseKey(p.Spelling(i))
		_, learned := l.Terms().IDs[loose]
		_, similar := l.looseNames()[loose]
		spelled, run := len(l.View.KB.Named(exact)) > 0, mention.Run{Start: start, End: i + 1}
		// Only an exact name may hold a comma or a bracket, or end in a verb.
		similar = (similar || learned) && p.Words[i].Tag != nlp.VERB && !strings.ContainsAny(p.Written(run), ",;:()")
		if !canBoundTerm(&p.Words[i]) || !spelled && !similar {
			continue
		}
		if e := l.entityNamed(p.Written(run)); e != kb.None {
			class, _ := l.classOf(e)
			term, ok = Term{mention.Span{Run: run, Class: class, Probability: 1}, e}, true
		}
	}
	return term, ok
}

// canBoundTerm rules out the closed classes of words. The parser may take an unknown term for any other, and a long one even for those.
func canBoundTerm(w *mention.Word) bool {
	switch w.Tag {
	case nlp.ADP, nlp.AUX, nlp.CCONJ, nlp.DET, nlp.PART, nlp.PRON, nlp.SCONJ:
		return w.Capital && LooseKey(w.Lemma) != 0 || w.End-w.Start > longestFunctionWord
	}
	return w.Key != 0
}
