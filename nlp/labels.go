package nlp

import (
	"slices"
	"strings"
)

// Tag is a universal part-of-speech tag.
type Tag uint8

// The 17 universal tags. Their values are stored in files, so they never change.
const (
	X Tag = iota
	ADJ
	ADP
	ADV
	AUX
	CCONJ
	DET
	INTJ
	NOUN
	NUM
	PART
	PRON
	PROPN
	PUNCT
	SCONJ
	SYM
	VERB
)

var tagNames = [...]string{
	"X", "ADJ", "ADP", "ADV", "AUX", "CCONJ", "DET", "INTJ", "NOUN", "NUM", "PART", "PRON",
	"PROPN", "PUNCT", "SCONJ", "SYM", "VERB",
}

// String returns the tag as CoNLL-U writes it.
func (t Tag) String() string { return tagNames[t] }

// ParseTag returns the tag with this name, and whether there is one.
func ParseTag(name string) (Tag, bool) {
	i := slices.Index(tagNames[:], name)
	return Tag(max(i, 0)), i >= 0
}

// Dep is the relation of a token to its head.
type Dep uint8

// The 37 universal relations, and the subtypes that matter for finding facts.
// Their values are stored in files, so they never change.
const (
	Unspecified Dep = iota // the relation "dep"
	Acl
	AclRelcl
	Advcl
	Advmod
	Amod
	Appos
	Aux
	AuxPass
	Case
	Cc
	CcPreconj
	Ccomp
	Clf
	Compound
	CompoundPrt
	Conj
	Cop
	Csubj
	Det
	Discourse
	Dislocated
	Expl
	Fixed
	Flat
	Goeswith
	Iobj
	List
	Mark
	Nmod
	NmodPoss
	Nsubj
	NsubjPass
	Nummod
	Obj
	Obl
	OblAgent
	Orphan
	Parataxis
	Punct
	Reparandum
	Root
	Vocative
	Xcomp
)

var depNames = [...]string{
	"dep", "acl", "acl:relcl", "advcl", "advmod", "amod", "appos", "aux", "aux:pass", "case",
	"cc", "cc:preconj", "ccomp", "clf", "compound", "compound:prt", "conj", "cop", "csubj",
	"det", "discourse", "dislocated", "expl", "fixed", "flat", "goeswith", "iobj", "list",
	"mark", "nmod", "nmod:poss", "nsubj", "nsubj:pass", "nummod", "obj", "obl", "obl:agent",
	"orphan", "parataxis", "punct", "reparandum", "root", "vocative", "xcomp",
}

// String returns the relation as CoNLL-U writes it.
func (d Dep) String() string { return depNames[d] }

// ParseDep returns the relation with this name, and whether there is one.
// A subtype with no constant of its own folds to its base.
func ParseDep(name string) (Dep, bool) {
	i := slices.Index(depNames[:], name)
	if i < 0 {
		base, _, _ := strings.Cut(name, ":")
		i = slices.Index(depNames[:], base)
	}
	return Dep(max(i, 0)), i >= 0
}

// Base returns the universal relation that d is, or is a subtype of.
func (d Dep) Base() Dep {
	if bases[d] == Unspecified {
		return d
	}
	return bases[d]
}

var bases = [len(depNames)]Dep{AclRelcl: Acl, AuxPass: Aux, CcPreconj: Cc, CompoundPrt: Compound, NmodPoss: Nmod, NsubjPass: Nsubj, OblAgent: Obl}

// NameKind says what a name stands for.
type NameKind uint8

// The kinds of name.
const (
	Person NameKind = iota
	Organisation
	Place
	Other // works, events, demonyms, languages
)

var nameKinds = [...]string{"person", "organisation", "place", "other"}

// String returns the kind in lower case.
func (k NameKind) String() string { return nameKinds[k] }
