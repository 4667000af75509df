package token

import (
	"strings"
	"sync"
)

// kinds is the set of lists that hold a word.
type kinds uint16

const (
	title         kinds = 1 << iota // an abbreviation that a name follows
	inner                           // one that never ends a sentence
	trailing                        // one that may end a sentence
	beforeNumber                    // one only when a number follows
	capitalised                     // one only when it has a capital
	uncapitalised                   // one only when it has none
	starter                         // has a capital only at the start of a sentence
	boundPrefix                     // keeps its hyphen
	clitic                          // is split off with its apostrophe
	measure                         // is split from the number before it

	abbreviation = title | inner | trailing
)

var wordLists = [...]struct {
	kinds kinds
	words string
}{
	{title, `mr mrs ms mx messrs mme mlle dr drs prof profs st sts ste mt mts ft fr revd msgr lt lieut capt cpt cmdr cdr
		sgt cpl pvt adm brig maj supt insp gov govs pres amb atty asst assoc rt wm thos chas`},
	{title | capitalised, `rev hon gen col sen sens rep reps det sec pt geo`},
	{inner, `e.g i.e eg ie cf viz vs approx esp incl excl a.k.a aka fl abbr abbrev transl translit pron syn attn resp`},
	{inner | uncapitalised, `v`},
	{trailing | uncapitalised, `al`},
	{trailing, `etc inc ltd corp co cos bros plc pty llc jr sr jnr snr esq dept univ assn inst ave blvd rd hwy
		jan feb apr jul aug sep sept oct nov dec tue tues thu thur thurs fri
		calif fla colo conn minn okla tenn wis ariz mich neb nev
		sq yrs hrs mins lb lbs oz ext govt intl misc est ed eds ibid spp subsp var`},
	{trailing | capitalised, `mar jun mon ph`},
	{beforeNumber, `no nos nr vol vols pp fig figs art ch chap sec sect para par op ca cca circ tel ep ver pop ref eq
		pt min max bwv rs reg bap div`},
	{starter, `a an the this that these those there here he she it they we i you his her its their our my your
		in on at by for from with within without of to as after before during since until between among despite under
		and but or however although though while when where what who why how if because then thus also
		later today both each many most some several other another such all following according`},
	{boundPrefix, `e anti co counter cross de ex inter intra macro micro mid mini mis multi neo non over pan post pre pro
		pseudo quasi re semi sub super trans tri ultra un vice`},
	{clitic, `s m d ll re ve`},
	{measure, `am pm a.m p.m k m km cm mm kg g mg ml lb lbs oz ft mph hr hrs min mins yr yrs bn mb gb kb mhz ghz`},
}

const longestListed = 12

var listed = sync.OnceValue(func() map[string]kinds {
	m := make(map[string]kinds, 512)
	for _, list := range wordLists {
		for word := range strings.FieldsSeq(list.words) {
			m[word] |= list.kinds
		}
	}
	return m
})

// lookup returns the lists that hold word, in any letter case but where a list says otherwise.
func lookup(word string) kinds {
	if len(word) > longestListed {
		return 0
	}
	var folded [longestListed]byte
	for i := range len(word) {
		folded[i] = word[i]
		if word[i]-'A' < 26 {
			folded[i] |= 0x20
		}
	}
	found := listed()[string(folded[:len(word)])]
	if found&capitalised != 0 && first(word) != upper || found&uncapitalised != 0 && first(word) == upper {
		found &^= abbreviation
	}
	return found
}

// contractionCut returns where to cut two words written as one with no
// apostrophe, or 0. It runs on every word, so it is a switch and not a map.
func contractionCut(word string) int {
	switch word {
	case "im", "Im", "ive", "Ive":
		return 1
	case "dont", "Dont", "cant", "wont", "isnt", "didnt", "doesnt", "wasnt", "arent", "havent", "couldnt", "wouldnt", "shouldnt":
		return len(word) - len("nt")
	case "cannot", "Cannot", "gonna", "Gonna", "wanna", "gotta", "outta", "youre":
		return 3
	case "thats", "Thats", "whats", "theres", "hes":
		return len(word) - len("s")
	}
	return 0
}
