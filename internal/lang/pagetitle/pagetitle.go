// Package pagetitle holds the rules by which wikis name their pages, which documents, KBs and the linker must agree on.
package pagetitle

import (
	"cmp"
	"net/url"
	"strings"
	"unicode"
	"unicode/utf8"
)

// Normal spells a page title as MediaWiki does: single spaces for runs of
// spaces and underscores, no #section, and a capital first letter.
func Normal(title string) string {
	title, _, _ = strings.Cut(title, "#")
	title = strings.TrimSpace(title)
	if hasOddSpacing(title) {
		title = strings.Join(strings.FieldsFunc(title, isTitleSpace), " ")
	}
	first, size := utf8.DecodeRuneInString(title)
	if upper := unicode.ToTitle(first); upper != first {
		return string(upper) + title[size:]
	}
	return title
}

func hasOddSpacing(title string) bool {
	previous := ' '
	for _, r := range title {
		if r == ' ' && previous == ' ' || r != ' ' && isTitleSpace(r) {
			return true
		}
		previous = r
	}
	return false
}

func isTitleSpace(r rune) bool {
	const leftToRightMark, rightToLeftMark = '\u200e', '\u200f'
	return r == '_' || r == leftToRightMark || r == rightToLeftMark || unicode.IsSpace(r)
}

// InPath returns the title that the last part of a page's address spells.
func InPath(path string) string {
	if decoded, err := url.PathUnescape(path); err == nil {
		path = strings.ToValidUTF8(decoded, "\uFFFD")
	}
	return strings.ReplaceAll(path, "_", " ")
}

// InURL returns the title in the address of a Wikipedia page. Any other text is a title already.
func InURL(text string) string {
	site, path, ok := strings.Cut(text, ".wikipedia.org/wiki/")
	if !ok || !strings.HasPrefix(site, "http") {
		return text
	}
	path, _, _ = strings.Cut(path, "#")
	return InPath(path)
}

// otherCodes are the languages whose Wikipedia is not called by the first part of their code.
var otherCodes = map[string]string{
	"be-tarask": "be-tarask", "be-x-old": "be-tarask", "bho": "bh", "cbk": "cbk-zam", "gsw": "als", "lzh": "zh-classical", "zh-classical": "zh-classical",
	"nan": "zh-min-nan", "zh-min-nan": "zh-min-nan", "nb": "no", "nds-nl": "nds-nl", "rup": "roa-rup", "roa-rup": "roa-rup", "roa-tara": "roa-tara",
	"sgs": "bat-smg", "bat-smg": "bat-smg", "vro": "fiu-vro", "fiu-vro": "fiu-vro", "yue": "zh-yue", "zh-yue": "zh-yue", "map-bms": "map-bms",
}

func wikiCode(language string) string {
	base, _, _ := strings.Cut(language, "-")
	return cmp.Or(otherCodes[language], otherCodes[base], base)
}

// Host returns the host name of a language's Wikipedia.
func Host(language string) string { return wikiCode(language) + ".wikipedia.org" }

// Site returns the id of a language's Wikipedia among Wikidata's sitelinks.
func Site(language string) string {
	code := strings.Replace(wikiCode(language), "be-tarask", "be-x-old", 1) // Its host was renamed, and its id was not.
	return strings.ReplaceAll(code, "-", "_") + "wiki"
}

// Cut parts "Mercury (planet)" into the name and the words in brackets, if it has any.
func Cut(title string) (name, bracketed string) {
	if open := strings.LastIndex(title, " ("); open > 0 && strings.HasSuffix(title, ")") {
		return title[:open], title[open+len(" (") : len(title)-1]
	}
	return title, ""
}

// Qualifier returns what tells a page from its namesakes, as in "Alien (film)" and "Springfield, Ohio"; or "".
func Qualifier(title string) string {
	name, bracketed := Cut(title)
	_, afterComma, _ := strings.Cut(name, ", ")
	return cmp.Or(bracketed, afterComma)
}
