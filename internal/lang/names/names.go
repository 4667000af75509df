// Package names is the ways in which English writes one name: short forms, demonyms, nicknames and spellings.
// Its tables are asked in the form that Words gives.
package names

import (
	_ "embed"
	"slices"
	"strings"
	"sync"
	"unicode"
	"unicode/utf8"

	"golang.org/x/text/unicode/norm"

	"github.com/factmill/factmill/internal/lang"
	"github.com/factmill/factmill/internal/lang/latin"
	"github.com/factmill/factmill/internal/ml/classify"
)

var (
	//go:embed wellknown.txt
	wellKnownLines string // A country or region, and then its other names and demonyms. One that two share, as "Congolese", is left out.
	//go:embed nicknames.txt
	nicknameLines string // A given name, and then its short forms.
)

// spellingLines has a word, and then its other spellings.
const spellingLines = `saint st
mount mt
fort ft
organisation organization
centre center
defence defense
labour labor
programme program
university univ
department dept
brothers bros
international intl
jr junior
sr senior
muhammad mohammad mohammed mohamed muhammed mohamad
ahmad ahmed
yusuf yousuf yousef youssef yusef
husain hussein hussain hossein
osama usama
mahmud mahmoud
abdullah abdallah
qaeda qaida
hezbollah hizbollah hizbullah
kyiv kiev`

// Kind is a set of the parts that a word can play in a name.
type Kind uint8

// The kinds.
const (
	Title      Kind = 1 << iota // Stands before a person's name.
	Generation                  // Stands after it, and tells a parent from a child.
	Joining                     // Initials may skip it.
	Trade                       // Ends an organisation's name, and is often left off.
	Body                        // Alone, it names whichever one the document is about.
	Personal                    // A country's name that people have too.
)

var kindWords = map[Kind]string{
	Title: `general gen colonel col lieutenant lt captain capt major sergeant sgt admiral prime minister chancellor governor mayor secretary
		vice rep representative justice cardinal archbishop bishop father rabbi imam mullah maulana ayatollah sheikh sheik`,
	Generation: "jr sr ii iii iv",
	Joining:    "of for on in de",
	Trade: `group holdings holding industries enterprises international communications technologies technology systems software motor motors
		airlines airways pharmaceuticals laboratories entertainment brands partners party movement fc`,
	Body: `registrant issuer board committee commission council cabinet government administration parliament congress senate house assembly
		court ministry department army navy military police partnership trust fund`,
	Personal: "chad jordan georgia israel india kenya mali french english german holland england ireland britain wales france",
}

type tables struct {
	kinds                map[string]Kind
	spellings, nicknames map[string][]string
}

var words = sync.OnceValue(func() *tables {
	t := &tables{map[string]Kind{}, map[string][]string{}, map[string][]string{}}
	for kind, list := range kindWords {
		for word := range strings.FieldsSeq(list) {
			t.kinds[word] |= kind
		}
	}
	for line := range strings.Lines(spellingLines) {
		spellings := strings.Fields(line)
		for _, word := range spellings {
			t.spellings[word] = spellings
		}
	}
	for line := range strings.Lines(nicknameLines) {
		forms := strings.Fields(line)
		t.nicknames[forms[0]] = forms[1:]
	}
	return t
})

var wellKnown = sync.OnceValue(func() map[string]string {
	usual := map[string]string{}
	for line := range strings.Lines(wellKnownLines) {
		forms := strings.Split(line, ",")
		for _, form := range forms {
			usual[strings.Join(Words(form), "")] = strings.Join(Words(forms[0]), " ")
		}
	}
	return usual
})

// Words cuts a name into words in lower case and one spelling, with no accents, no "the" or "and", and no possessive ending.
// "U.S." is two words, as "J.K." is.
func Words(name string) []string {
	name = strings.TrimSuffix(strings.TrimSuffix(strings.TrimSpace(name), "'s"), "’s")
	var folded strings.Builder
	folded.Grow(len(name))
	for _, r := range norm.NFKD.String(name) {
		r = unicode.ToLower(r)
		switch {
		case r == '\'' || r == '’' || r >= 0x02B0 && r <= 0x036F: // Apostrophes and accents.
		case r >= utf8.RuneSelf && latin.Plain(r) != "":
			folded.WriteString(latin.Plain(r))
		case unicode.IsLetter(r) || unicode.IsNumber(r) || unicode.IsMark(r) || r == '+' || r == '#': // "C++" is not "C".
			folded.WriteRune(r)
		default:
			folded.WriteByte(' ')
		}
	}
	all := strings.Fields(folded.String())
	kept := all[:0]
	for _, word := range all {
		if spellings := words().spellings[word]; spellings != nil {
			word = spellings[0]
		}
		if word != lang.Article && word != "and" {
			kept = append(kept, word)
		}
	}
	return kept
}

// Is reports whether a word is of any of some kinds.
func Is(word string, kinds Kind) bool { return words().kinds[word]&kinds != 0 }

// Plays reports whether a word has any of some roles.
func Plays(word string, roles lang.Role) bool { return lang.RoleOf(classify.Hash(word))&roles != 0 }

// Nicknames returns the short forms of a given name.
func Nicknames(given string) []string { return words().nicknames[given] }

// Sound returns what the spellings of a long given name share, as "Dmitri" and "Dmitriy" do. A last a, e or o stays: it parts Roberto from Roberta.
func Sound(given string) string {
	const shortest = 6
	if len(given) < shortest {
		return given
	}
	inner := strings.Map(func(r rune) rune {
		if strings.ContainsRune("aeiouyh", r) {
			return -1
		}
		return r
	}, given[1:len(given)-1])
	return string(slices.Compact([]byte(given[:1] + inner + strings.ReplaceAll(given[len(given)-1:], "y", "i"))))
}

// WellKnown returns the usual name of the country, region or union that some words name; or "".
func WellKnown(words []string) string { return wellKnown()[strings.Join(words, "")] }

// legalEndings are the legal forms that lang.LegalForm lacks, or that Words cuts up.
var legalEndings = [][]string{{"l", "l", "c"}, {"p", "l", "c"}, {"s", "p", "a"}, {"s", "a"}, {"n", "v"}, {"b", "v"}, {"l", "p"}, {"sa"}, {"nv"}, {"bv"}, {"lp"}, {"se"}, {"ab"}, {"asa"}, {"oyj"}}

// TrimLegalForm takes "Inc." or "Co. Ltd" off the end of a name, but leaves a word.
func TrimLegalForm(name []string) []string {
	if n := len(name); n > 1 && Plays(name[n-1], lang.LegalForm) {
		return TrimLegalForm(name[:n-1])
	}
	for _, ending := range legalEndings {
		if rest := len(name) - len(ending); rest > 0 && len(name[0]) > 1 && slices.Equal(name[rest:], ending) {
			return name[:rest]
		}
	}
	return name
}

// TrimInnerPlurals takes off, in place, the s that writers add and drop inside a long name: "Revolutionary Guards Corps".
func TrimInnerPlurals(name []string) {
	for i := 1; i < len(name)-1; i++ {
		if len(name[i]) > len("news") && !Is(name[i+1], Trade) {
			name[i] = strings.TrimSuffix(name[i], "s")
		}
	}
}

// MayEndInCompany reports whether a label's last word starts with C, as "Company" and "Corporation" do.
func MayEndInCompany(label string) bool {
	return strings.HasPrefix(label[strings.LastIndexByte(label, ' ')+1:], "C")
}

// IsPronoun reports whether a label is one. "US", "IT" and "WHO" are not.
func IsPronoun(label string) bool {
	const longest = len("themselves")
	return len(label) <= longest && (len(label) == 1 || label != strings.ToUpper(label)) && Plays(strings.ToLower(label), lang.Pronoun|lang.Relative)
}
