package mention

import (
	"strings"
	"sync"

	"github.com/factmill/factmill/internal/ml/classify"
)

// role is a set of the parts that a word can play in the rules of this package.
type role uint32

const (
	male role = 1 << iota
	female
	neuter
	plural
	speaker
	relative
	definite
	honorific
	kin
	legalForm
	organisationNoun
	placeNoun
	workNoun
	month
	era
	hedge
	negation
	onlyWord // Turns "not" into emphasis.
	contrast
	modal
	later // Turns "would" into a past tense.
	condition
	doubt
	nonFactive
	hearsay // Doubts an infinitive: "is said to".
	replaced
	respective
	renaming
	masculine
	feminine

	pronoun = male | female | neuter | plural | speaker
)

var roleWords = []struct {
	role  role
	words string
}{
	{male, "he him his himself"},
	{female, "she her hers herself"},
	{neuter, "it its itself"},
	{plural, "they them their themselves"},
	{speaker, "i me my we us our"},
	{relative, "who whom whose which that where"},
	{definite, "the this"},
	{honorific, "mr mr. mrs mrs. ms ms. miss dr dr. prof prof. professor sir dame president senator sen. rev rev. gov. judge"},
	{kin, `father mother parent son daughter child brother sister sibling wife husband spouse partner uncle aunt cousin
		grandfather grandmother grandparent grandson granddaughter nephew niece friend`},
	{legalForm, "inc inc. incorporated ltd ltd. limited llc llp plc corp corp. corporation co co. company gmbh ag s.a. n.v. pvt pvt. pty"},
	{organisationNoun, `company firm business corporation group band club team university college school institute organization
		organisation party agency bank airline studio label charity foundation association brand startup network channel station newspaper`},
	{placeNoun, "city town village county country state province region district municipality island river lake commune borough township"},
	{workNoun, "film movie picture album song single book novel series show game play opera episode magazine ship award species"},
	{month, `january february march april may june july august september october november december
		jan feb mar apr jun jul aug sep sept oct nov dec jan. feb. mar. apr. jun. jul. aug. sep. sept. oct. nov. dec.`},
	{era, "bc bce b.c. b.c.e. ad ce a.d. c.e."},
	{hedge, "c c. ca ca. circa about around approximately roughly before after"},
	{negation, "not n't n’t never no neither nor none nobody nowhere"},
	{onlyWord, "only just merely until"},
	{contrast, "but"},
	{modal, "would could might may should must will shall can ought 'll ’ll 'd ’d wo ca"},
	{later, "later eventually subsequently soon ultimately"},
	{condition, "if unless whether lest"},
	{doubt, `like nearly almost allegedly supposedly purportedly possibly perhaps maybe falsely wrongly mistakenly erroneously
		incorrectly hopefully hypothetically unsuccessfully`},
	{nonFactive, `want wish hope dream plan intend aim seek try attempt fail refuse decline deny dispute refute doubt suspect
		allege believe think pretend imagine suppose assume speculate wonder ask expect predict propose offer promise threaten consider urge
		invite apply aspire desire prefer prevent avoid rumor rumour rumored rumoured myth misconception hoax lie claim
		allegation speculation suggestion proposal intention ambition evidence proof legend false untrue unfounded baseless debunk disprove wrong unclear unknown
		uncertain unlikely likely possible impossible unable due schedule`},
	{renaming, "known called nicknamed née nee born formerly aka a.k.a. alias abbreviated stylized stylised styled officially"},
	{masculine, "mr mr. sir lord king prince duke father son brother husband uncle nephew grandfather grandson man businessman"},
	{feminine, `mrs mrs. ms ms. miss dame lady queen princess duchess mother daughter sister wife aunt niece grandmother granddaughter
		woman businesswoman actress`},
	{respective, "respectively"},
	{hearsay, "say report repute seem appear"},
	{replaced, "instead rather without unlike"},
}

type roleTable struct {
	words *classify.Vocabulary
	roles []role
}

var roles = sync.OnceValue(func() *roleTable {
	t := &roleTable{words: classify.NewVocabulary(nil)}
	for _, class := range roleWords {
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

func (t *roleTable) of(word uint32) role {
	if row := t.words.Row(word); row >= 0 {
		return t.roles[row]
	}
	return 0
}

func (p *Page) is(word int32, r role) bool { return p.Words[word].role&r != 0 }
