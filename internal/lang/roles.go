// Package lang is English as data: the closed classes of words that the pipeline's rules ask about.
// No stage compares a word with a spelling of its own. The packages below it read tokens, dates and titles.
package lang

import (
	"fmt"
	"slices"
	"strings"
	"sync"

	"github.com/factmill/factmill/internal/ml/classify"
)

// Role is a set of the parts that a word can play.
type Role uint64

// The roles. The words of each are in roleWords.
const (
	Male Role = 1 << iota
	Female
	Neuter
	Plural
	Speaker
	Relative
	Definite
	Honorific
	Kin
	LegalForm
	OrganisationNoun
	PlaceNoun
	WorkNoun
	Month
	Era
	Hedge
	Negation
	OnlyWord // Turns "not" into emphasis.
	Contrast
	Modal
	Later // Turns "would" into a past tense.
	Condition
	Doubt
	NonFactive
	Hearsay // Doubts an infinitive: "is said to".
	Replaced
	Respective
	Renaming
	Masculine
	Feminine
	Reflexive
	Singular // Of the speaker.
	Animate  // A relative pronoun for a person.
	Neutral  // One for anything.
	Goal     // Opens a clause that shares the modality of its head.
	Manner   // May stand before Renaming: "better known".
	Of
	In
	That
	As
	Than
	And
	Or
	Born
	Longer
	Go
	On

	Pronoun = Male | Female | Neuter | Plural | Speaker
)

type wordClass struct {
	role  Role
	words string
}

var roleWords = []wordClass{
	{Male, "he him his himself"},
	{Female, "she her hers herself"},
	{Neuter, "it its itself"},
	{Plural, "they them their themselves"},
	{Speaker, "i me my we us our"},
	{Relative, "who whom whose which that where"},
	{Definite, "the this"},
	{Honorific, "mr mr. mrs mrs. ms ms. miss dr dr. prof prof. professor sir dame president senator sen. rev rev. gov. judge"},
	{Kin, `father mother parent son daughter child brother sister sibling wife husband spouse partner uncle aunt cousin
		grandfather grandmother grandparent grandson granddaughter nephew niece friend`},
	{LegalForm, "inc inc. incorporated ltd ltd. limited llc llp plc corp corp. corporation co co. company gmbh ag s.a. n.v. pvt pvt. pty"},
	{OrganisationNoun, `company firm business corporation group band club team university college school institute organization
		organisation party agency bank airline studio label charity foundation association brand startup network channel station newspaper`},
	{PlaceNoun, "city town village county country state province region district municipality island river lake commune borough township"},
	{WorkNoun, "film movie picture album song single book novel series show game play opera episode magazine ship award species"},
	{Month, `january february march april may june july august september october november december
		jan feb mar apr jun jul aug sep sept oct nov dec jan. feb. mar. apr. jun. jul. aug. sep. sept. oct. nov. dec.`},
	{Era, "bc bce b.c. b.c.e. ad ce a.d. c.e."},
	{Hedge, "c c. ca ca. circa about around approximately roughly before after"},
	{Negation, "not n't n’t never no neither nor none nobody nowhere"},
	{OnlyWord, "only just merely until"},
	{Contrast, "but"},
	{Modal, "would could might may should must will shall can ought 'll ’ll 'd ’d wo ca"},
	{Later, "later eventually subsequently soon ultimately"},
	{Condition, "if unless whether lest"},
	{Doubt, `like nearly almost allegedly supposedly purportedly possibly perhaps maybe falsely wrongly mistakenly erroneously
		incorrectly hopefully hypothetically unsuccessfully`},
	{NonFactive, `want wish hope dream plan intend aim seek try attempt fail refuse decline deny dispute refute doubt suspect
		allege believe think pretend imagine suppose assume speculate wonder ask expect predict propose offer promise threaten consider urge
		invite apply aspire desire prefer prevent avoid rumor rumour rumored rumoured myth misconception hoax lie claim
		allegation speculation suggestion proposal intention ambition evidence proof legend false untrue unfounded baseless debunk disprove wrong unclear unknown
		uncertain unlikely likely possible impossible unable due schedule`},
	{Renaming, "known called nicknamed née nee born formerly aka a.k.a. alias abbreviated stylized stylised styled officially"},
	{Masculine, "mr mr. sir lord king prince duke father son brother husband uncle nephew grandfather grandson man businessman"},
	{Feminine, `mrs mrs. ms ms. miss dame lady queen princess duchess mother daughter sister wife aunt niece grandmother granddaughter
		woman businesswoman actress`},
	{Respective, "respectively"},
	{Hearsay, "say report repute seem appear"},
	{Replaced, "instead rather without unlike"},
	{Reflexive, "himself herself itself"},
	{Singular, "i me my"},
	{Animate, "who whom"},
	{Neutral, "that whose"},
	{Goal, "to of about from"},
	{Manner, "well better best"},
	{Of, "of"}, {In, "in"}, {That, "that"}, {As, "as"}, {Than, "than"}, {And, "and"}, {Or, "or"},
	{Born, "born"}, {Longer, "longer"}, {Go, "go"}, {On, "on"},
}

const (
	// Code is the language's own.
	Code = "en"
	// Article may be part of a KB's name where the text sets it apart: "the Beatles".
	Article = "the"
	// Joint is a prefix that leaves the meaning of a word's stem as it is: "co-founded".
	Joint = "co-"
)

// legalForms has the spellings of each, side by side.
var legalForms = []string{"ltd", "limited", "inc", "incorporated", "corp", "corporation", "co", "company", "plc", "public limited company"}

// LegalForms returns what a KB may write for the last word of a firm's name: its other spellings, or if it is no legal form, any.
func LegalForms(word string) []string {
	word = strings.ToLower(strings.TrimSuffix(word, "."))
	if i := slices.Index(legalForms, word); i >= 0 {
		return legalForms[i/2*2:][:2]
	}
	if RoleOf(classify.Hash(word))&LegalForm != 0 {
		return nil
	}
	return legalForms
}

// HeadPhrase cuts a label after its head: "city of Ohio" gives "city" and "Ohio".
func HeadPhrase(label string) (phrase, rest string) {
	phrase, rest, _ = strings.Cut(asOf.Replace(label), " of ")
	return phrase, rest
}

var asOf = strings.NewReplacer(" in ", " of ", " with ", " of ", " for ", " of ")

// Fingerprint identifies the word lists.
func Fingerprint() string { return fmt.Sprintf("%08x", classify.Hash(fmt.Sprint(roleWords))) }

type roleTable struct {
	words *classify.Vocabulary
	roles []Role
}

var roles = sync.OnceValue(func() *roleTable {
	t := &roleTable{words: classify.NewVocabulary(nil)}
	for _, class := range slices.Concat(roleWords, newsWords) {
		for word := range strings.FieldsSeq(class.words) {
			row := t.words.Add(classify.Hash(word))
			if int(row) == len(t.roles) {
				t.roles = append(t.roles, 0)
			}
			t.roles[row] |= class.role
		}
	}
	return t
})

// RoleOf returns the roles of a word, given classify.Hash of it in lower case.
func RoleOf(word uint32) Role {
	t := roles()
	if row := t.words.Row(word); row >= 0 {
		return t.roles[row]
	}
	return 0
}
