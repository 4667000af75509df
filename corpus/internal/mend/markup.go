package mend

import (
	"encoding/json"
	"html"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"unicode"
	"unicode/utf8"

	"golang.org/x/net/html/atom"

	"github.com/factmill/factmill/corpus/internal/prose"
)

// An entity may have been escaped again, and again.
var entityPattern = regexp.MustCompile(`^&(?:amp;)*(#?[0-9A-Za-z]{2,31};)`)

func (p *pass) entity(at int) {
	found := entityPattern.FindStringSubmatch(p.after(at))
	if found == nil {
		return
	}
	// The library also reads the start of an unknown name, and makes "¬it;" of "&notit;".
	if plain := html.UnescapeString("&" + found[1]); plain == ";" || !strings.HasSuffix(plain, ";") {
		p.replace(at, at+len(found[0]), plain)
	} else if strings.HasPrefix(found[0], "&amp;") {
		p.replace(at, at+len("&amp;"), "&")
	}
}

// The escapes of JSON, Python, SQL and Markdown.
var escapePattern = regexp.MustCompile(`^\\{1,4}(?:(u[dD][89abAB][[:xdigit:]]{2}\\u[[:xdigit:]]{4}|u[[:xdigit:]]{4})|(x[[:xdigit:]]{2}(?:\\x[[:xdigit:]]{2})*|U[[:xdigit:]]{8})|([nrtf])|(["'/&$%#*_.!()\[\]-]))`)

func (p *pass) escape(at int) {
	found := escapePattern.FindStringSubmatch(p.after(at))
	if found == nil {
		return
	}
	plain, end := found[4], at+len(found[0])
	switch {
	case found[1] != "":
		_ = json.Unmarshal([]byte(`"\`+found[1]+`"`), &plain) // The pattern lets nothing else through.
	case found[2] != "":
		plain, _ = strconv.Unquote(`"\` + found[2] + `"`) // Empty if it is no character.
		if !utf8.ValidString(plain) {                     // Python writes U+00E9 as \xe9.
			plain, _ = strconv.Unquote(`"` + strings.ReplaceAll(`\`+found[2], `\x`, `\u00`) + `"`)
		}
	case found[3] != "" && !p.isCommand(end-1):
		plain, _ = strconv.Unquote(`"\` + found[3] + `"`)
	}
	if plain != "" {
		p.replace(at, end, plain)
	}
}

var colourPattern = regexp.MustCompile(`^\x1b\[[0-9;]*[mK]`)

// colour drops a terminal's colour code.
func (p *pass) colour(at int) {
	if code := colourPattern.FindString(p.after(at)); code != "" {
		p.replace(at, at+len(code), "")
	}
}

var pathPattern = regexp.MustCompile(`^\W*(?:[A-Za-z]:|\.\.?|\\)\\`)

// isCommand reports whether the letter after a backslash opens a word of TeX or of a Windows path, as in \times.
func (p *pass) isCommand(at int) bool {
	word := prose.FirstLetters(p.after(at))
	return pathPattern.MatchString(p.chunk(at)) || prose.StartsLower(word[1:]) &&
		(strings.HasPrefix(p.text[at+len(word):], "{") || len(word) > 3 && prose.IsWord(word) && !prose.IsWord(word[1:]))
}

// A tag's attributes must start with one that has a value, so that "a<b and c>d" is none.
var tagPattern = regexp.MustCompile(`^<(/?)([A-Za-z][A-Za-z0-9:]*)(?:\s+[\w:-]+\s*=(?:"[^"<]*"|'[^'<]*'|[^<>])*)?\s*(/?)>`)

const maxTag = 2000

var (
	// inlineTags can stand inside a word, and outerTags hold a page.
	inlineTags = strings.Fields("a abbr b bdi big cite code em font i img ins mark nobr o:p q small span strong sub sup time tt u wbr")
	outerTags  = strings.Fields("html head body title meta link nav aside footer figcaption thead tbody tfoot")
	// mutedTags go with all that they hold.
	mutedTags = strings.Fields("script style ref del s strike")
)

func (p *pass) tag(at int) {
	rest := p.text[at:min(at+maxTag, len(p.text))]
	for _, marks := range [...][2]string{{"<!--", "-->"}, {"<!DOCTYPE", ">"}, {"<!doctype", ">"}} {
		if strings.HasPrefix(rest, marks[0]) {
			p.dropThrough(at, marks[1])
			return
		}
	}
	found := tagPattern.FindStringSubmatch(rest)
	if found == nil {
		return
	}
	name, end, opens := strings.ToLower(found[2]), at+len(found[0]), found[1] == "" && !strings.HasSuffix(found[0], "/>")
	closer := "</" + found[2] + ">"
	switch inside, _, closed := strings.Cut(p.after(end), closer); {
	case slices.Contains(mutedTags, name):
		if !opens || !p.dropThrough(at, closer) {
			p.drop(at, end)
		}
	case name == "sup" && opens && closed && !strings.Contains(inside, "<"):
		switch raised := prose.Raised(p.before(at), inside); raised {
		case "":
			p.drop(at, end+len(inside)+len(closer))
		case inside:
			p.replace(at, end, "")
		default:
			p.replace(at, end+len(inside)+len(closer), raised)
		}
	case name == "br":
		p.replace(at, end, "\n")
	case name == "li" && opens:
		p.replace(at, end, "\n- ")
	case slices.Contains(prose.BlockElements, atom.Lookup([]byte(name))), slices.Contains(outerTags, name):
		p.replace(at, end, "\n\n")
	case slices.Contains(inlineTags, name):
		p.replace(at, end, "")
	}
}

// dropThrough drops the text from a byte to the end of a closing mark, and reports whether there is one.
func (p *pass) dropThrough(at int, closer string) bool {
	key := strings.ToLower(closer)
	if p.unclosed[key] {
		return false
	}
	length := strings.Index(p.text[at:], closer)
	if length >= 0 {
		p.drop(at, at+length+len(closer))
	} else if p.unclosed == nil {
		p.unclosed = map[string]bool{key: true}
	} else {
		p.unclosed[key] = true
	}
	return length >= 0
}

var boldPattern = regexp.MustCompile(`^\*\*[^\s*](?:[^*\n]*[^\s*])?\*\*`)

// emphasis drops the stars of Markdown's bold type.
func (p *pass) emphasis(at int) {
	last, _ := utf8.DecodeLastRuneInString(p.text[:at])
	if bold := boldPattern.FindString(p.after(at)); bold != "" && !isAlphanumeric(last) && last != '*' {
		p.replace(at, at+len("**"), "")
		p.replace(at+len(bold)-len("**"), at+len(bold), "")
	}
}

var (
	footnotePattern = regexp.MustCompile(`^(?:\[(?:(?:\^|(?i:note|nb|n) )?[1-9]\d{0,2}(?:(?:, ?|[-–])\d{1,3})*|[a-z]|[a-z ]+ needed|[a-z ]+\?|edit|sic)\])+`)
	linkPattern     = regexp.MustCompile(`^\[[^\[\]\n]+(\]\((?:https?://|/)(?:[^\s()]|\([^\s()]*\))*\))`)
)

// bracket drops footnote marks such as [2], and the address of a Markdown link.
func (p *pass) bracket(at int) {
	if link := linkPattern.FindStringSubmatch(p.after(at)); link != nil {
		p.replace(at, at+1, "")
		p.replace(at+len(link[0])-len(link[1]), at+len(link[0]), "")
		return
	}
	marks := footnotePattern.FindString(p.after(at))
	if marks == "" || lastLine(p.before(at)) == "" { // The note itself opens its line.
		return
	}
	next, _ := utf8.DecodeRuneInString(p.text[at+len(marks):])
	isStrayLetter := len(marks) == len("[a]") && prose.StartsLower(marks[1:]) && !prose.TakesFootnote(p.before(at)) // A[i]
	if !isStrayLetter && !unicode.IsLower(next) && next != '-' {                                                    // Not benzo[a]pyrene.
		p.drop(at, at+len(marks))
	}
}

// nameEndings follow a stop inside a name: Amazon.Com.
var nameEndings = strings.Fields("Co Com Fm Io Js Net Org")

// stop puts back the space in "Malmo.She".
func (p *pass) stop(at int) {
	if !prose.StartsUpper(p.text[at+1:]) {
		return
	}
	last, _ := utf8.DecodeLastRuneInString(p.text[:at])
	word := prose.FirstLetters(p.after(at + 1))
	_, size := utf8.DecodeRuneInString(word)
	rest := p.text[at+1+len(word):]
	opens := prose.StartsLower(word[size:]) || (word == "A" || word == "I") && strings.HasPrefix(rest, " ") && len(prose.LastLetters(p.before(at))) != 1 // S.p.A
	isCode := strings.ContainsAny(p.chunk(at), "/@=_") || strings.HasPrefix(rest, "(") || strings.HasPrefix(rest, ".") || slices.Contains(nameEndings, word)
	if opens && !isCode && (unicode.IsLower(last) || unicode.IsDigit(last) || last == ')') {
		p.replace(at+1, at+1, " ")
	}
}
