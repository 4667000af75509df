package wikitext

import (
	"slices"
	"strconv"
	"strings"
)

// An argument of a template. Those with no name are named by their place, from "1".
type argument struct {
	name  string
	value span
}

// A call is one use of a template.
type call struct {
	*Converter
	base, top int // its part of Converter.args
}

// call splits the arguments of a template. They must be released, the latest first.
func (c *Converter) call(rest span) call {
	t := call{Converter: c, base: len(c.args)}
	for place := 1; rest.start <= rest.end; {
		var value span
		value, rest = c.cut(rest)
		if equals := c.find(value, '='); equals < value.end {
			c.args = append(c.args, argument{c.text(c.trim(span{value.start, equals})), c.trim(span{equals + 1, value.end})})
		} else {
			c.args = append(c.args, argument{strconv.Itoa(place), c.trim(value)})
			place++
		}
	}
	t.top = len(c.args)
	return t
}

func (t call) release() { t.args = t.args[:t.base] }

// arg returns the first of the named arguments that is not empty.
func (t call) arg(names ...string) span {
	for _, name := range names {
		for _, a := range t.args[t.base:t.top] {
			if a.name == name && !a.value.empty() {
				return a.value
			}
		}
	}
	return span{}
}

// raw is arg as it was typed.
func (t call) raw(names ...string) string { return t.text(t.arg(names...)) }

// flag reports whether an argument says yes.
func (t call) flag(name string) bool {
	switch strings.ToLower(t.raw(name)) {
	case "y", "yes", "on", "true", "1":
		return true
	}
	return false
}

// positional returns the arguments with no name that are not empty.
func (t call) positional() []span {
	var values []span
	for _, a := range t.args[t.base:t.top] {
		if a.name != "" && isDigit(a.name[0]) && !a.value.empty() {
			values = append(values, a.value)
		}
	}
	return values
}

// templateName returns the name that the inside of a template starts with, as the tables spell it.
func templateName(inside string) string {
	const longest = 50
	name, _, _ := strings.Cut(inside[:min(len(inside), longest)], "|")
	return strings.ToLower(strings.TrimSpace(strings.ReplaceAll(name, "_", " ")))
}

// marksDisambiguation reports whether a template makes its page a list of namesakes.
func marksDisambiguation(name string) bool {
	switch name {
	case "disambig", "disamb", "dab", "hndis", "geodis", "numberdis", "schooldis", "mathdab", "surname", "given name", "nickname",
		"set index article", "set index", "sia", "ship index", "mountain index", "disambiguation cleanup":
		return true
	}
	return strings.HasSuffix(name, "disambiguation") && !strings.HasPrefix(name, "italic") // which only styles the title
}

func (c *Converter) renderTemplate(inside span) {
	head, rest := c.cut(inside)
	name, _, _ := strings.Cut(c.text(head), "<!--")
	if colon := strings.IndexByte(name, ':'); colon >= 0 {
		if hasPrefixFold(strings.TrimSpace(name), "template:") || hasPrefixFold(name, "subst:") || hasPrefixFold(name, "safesubst:") {
			name = name[colon+1:]
		} else { // a parser function, whose first argument follows the colon
			name, rest.start = name[:colon+1], head.start+colon+1
		}
	}
	write := c.findTemplate(strings.ReplaceAll(strings.TrimSpace(name), "_", " "))
	if write == nil && slices.Contains(openWords, c.out.LastWord()) && closesPhrase(c.src[inside.end+len("}}"):]) {
		c.out.Hole() // or "born in {{place}} and died in Paris" would say where she was born
		return
	}
	if write == nil {
		c.out.Gap()
		return
	}
	t := c.call(rest)
	write(t)
	t.release()
}

// A template that stands between one of openWords and one of closingWords has taken words of the sentence.
var (
	openWords    = []string{"at", "by", "for", "from", "in", "near", "of", "on", "the", "to", "with"}
	closingWords = []string{".", ",", ";", " and ", " or ", " but ", " at ", " by ", " for ", " from ", " in ", " on ", " to ", " with "}
)

func closesPhrase(rest string) bool {
	return slices.ContainsFunc(closingWords, func(word string) bool { return strings.HasPrefix(rest, word) })
}

// pattern makes a template's writer from alternatives parted by "|". The first
// whose arguments are all given is written. In it, {name} is an argument, and
// [target~words] is a link.
//
// No argument may be in the words twice, or nested calls would take exponential time.
func pattern(alternatives string) func(call) {
	return func(t call) { t.write(alternatives) }
}

func (t call) write(alternatives string) {
	for form := range strings.SplitSeq(alternatives, "|") {
		if !t.fits(form) {
			continue
		}
		before, link, found := strings.Cut(form, "[")
		t.fill(before)
		if found {
			link, after, _ := strings.Cut(link, "]")
			target, words, _ := strings.Cut(link, "~")
			t.out.OpenLink()
			t.fill(words)
			t.out.CloseLink(t.target(target))
			t.fill(after)
		}
		return
	}
	t.out.Gap()
}

// nextArgument splits a form at its first {name}.
func nextArgument(form string) (before, name, after string) {
	before, after, _ = strings.Cut(form, "{")
	name, after, _ = strings.Cut(after, "}")
	return before, name, after
}

func (t call) fits(form string) bool {
	for form != "" {
		var name string
		_, name, form = nextArgument(form)
		if name != "" && t.arg(name).empty() {
			return false
		}
	}
	return true
}

func (t call) fill(form string) {
	for form != "" {
		before, name, after := nextArgument(form)
		t.out.Write(before)
		form = after
		if name != "" {
			t.render(t.arg(name))
		}
	}
}

func (t call) target(form string) string {
	var target strings.Builder
	for form != "" {
		before, name, after := nextArgument(form)
		target.WriteString(before)
		form = after
		if name != "" {
			target.WriteString(t.raw(name))
		}
	}
	if strings.Contains(target.String(), "[") {
		return ""
	}
	return targetTitle(target.String())
}
