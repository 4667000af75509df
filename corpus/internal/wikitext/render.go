package wikitext

import (
	"html"
	"regexp"
	"slices"
	"strings"
)

// closingSections hold lists of sources and links, not prose.
var closingSections = []string{
	"bibliography", "citations", "endnotes", "explanatory notes", "external link", "external links", "footnotes",
	"further reading", "general references", "notes", "other websites", "references",
	"related pages", "see also", "sources", "works cited",
}

var renderStops = byteSet("{}[]<&'_\n")

// render is the second pass: it writes the prose of a span.
func (c *Converter) render(within span) {
	c.tooDeep = c.tooDeep || c.depth > MaxDepth
	if c.tooDeep {
		return
	}
	c.depth++
	src := c.src[:within.end]
	for i := within.start; i < len(src); {
		start := i
		for i < len(src) && !renderStops[src[i]] {
			i++
		}
		c.out.Write(src[start:i])
		if i < len(src) {
			i = c.renderMarkup(i, len(src))
		}
	}
	c.depth--
}

// renderMarkup writes whatever opens at i, and returns where it ends.
func (c *Converter) renderMarkup(i, limit int) int {
	switch c.src[i] {
	case '\n':
		return c.startLine(i+1, limit)
	case '{':
		return c.renderBrace(i, limit)
	case '[':
		return c.renderBracket(i, limit)
	case '<':
		return c.renderAngle(i, limit)
	case '&':
		return c.renderEntity(i, limit)
	case '\'':
		return c.renderQuotes(i, limit)
	case '_':
		return c.renderSwitch(i, limit)
	}
	if i+1 < limit && c.src[i+1] == c.src[i] { // a stray }} or ]]
		return i + 2
	}
	c.out.Write(c.src[i : i+1])
	return i + 1
}

// plain returns the words of a span as a string.
func (c *Converter) plain(within span) string {
	if within.empty() || c.asides+1 == len(c.builders) {
		return ""
	}
	outer := c.out
	c.asides++
	c.out = &c.builders[c.asides]
	c.render(within)
	words := c.out.FinishLine()
	c.out = outer
	c.asides--
	return words
}

// startLine deals with the markup at the start of a line, and returns where its prose starts.
func (c *Converter) startLine(i, limit int) int {
	c.italic, c.bold = false, false
	indented := i
	for i < limit && (c.src[i] == ' ' || c.src[i] == '\t' || c.src[i] == '\r') {
		i++
	}
	rest := c.src[i:limit]
	marks := len(rest) - len(strings.TrimLeft(rest, "*#:;"))
	isItem := marks > 0 || i > indented && c.depth <= 1 // the second is preformatted text
	if c.inItem || isItem || rest == "" || rest[0] == '\n' {
		c.out.Break()
	}
	c.inItem = isItem
	switch {
	case marks > 0:
		return c.startItem(c.trimLeft(i+marks, limit), limit)
	case strings.HasPrefix(rest, "="):
		return c.skipHeading(i, limit)
	case strings.HasPrefix(rest, "|"), strings.HasPrefix(rest, "!"), strings.HasPrefix(rest, "----"):
		c.out.Break() // a row of a table that a template opened, or a rule
		return c.lineEnd(i, limit)
	}
	c.out.Write(" ")
	return i
}

func (c *Converter) trimLeft(i, limit int) int {
	return limit - len(strings.TrimLeft(c.src[i:limit], " \t"))
}

// startItem passes over a list item that is an entry of a bibliography.
func (c *Converter) startItem(i, limit int) int {
	if name, found := strings.CutPrefix(c.src[i:limit], "{{"); found && isCitation(name) {
		return c.lineEnd(i, limit)
	}
	return i
}

// skipHeading passes over the heading at i, and over its section if that is a closing one.
func (c *Converter) skipHeading(i, limit int) int {
	level, title, end := c.heading(i, limit)
	if level == 0 {
		return i
	}
	c.out.Break()
	if !isClosingSection(strings.ToLower(title), c.src[end:limit]) {
		return end
	}
	for end < limit {
		next, _, nextEnd := c.heading(end+1, limit)
		if next > 0 && next <= level {
			break
		}
		end = nextEnd
	}
	return end
}

// isClosingSection also takes "Notes and references", but not the "Sources" of a river, which start as prose.
func isClosingSection(title, body string) bool {
	body = strings.TrimLeft(body, " \n")
	if title == "sources" && body != "" && isAlphanumeric(body[0]) {
		return false
	}
	for part := range strings.SplitSeq(strings.ReplaceAll(title, ", ", " and "), " and ") {
		if !slices.Contains(closingSections, part) {
			return false
		}
	}
	return true
}

// heading reads the line at i. Its level is 0 if it is no heading.
func (c *Converter) heading(i, limit int) (level int, title string, end int) {
	end = c.lineEnd(i, limit)
	line := c.src[i:end]
	title = strings.TrimLeft(line, "=")
	level = len(line) - len(title)
	if level == 0 || level == 1 && !strings.HasSuffix(strings.TrimSpace(title), "=") {
		return 0, "", end
	}
	title, _, _ = strings.Cut(title, "=")
	return level, strings.TrimSpace(title), end
}

func (c *Converter) renderBrace(i, limit int) int {
	end, rest := c.endAt(i, limit), c.src[i:limit]
	switch {
	case end > 0 && c.src[i+1] == '|':
		c.out.Break()
		return end
	case end > 0:
		c.renderTemplate(span{i + 2, end - 2})
		return end
	case strings.HasPrefix(rest, "{{"):
		return c.salvage(i+2, limit)
	case strings.HasPrefix(rest, "{|"):
		c.out.Gap()
		return c.lineEnd(i, limit)
	}
	c.out.Write("{")
	return i + 1
}

var sentenceEnd = regexp.MustCompile(`[.!?]($|[\s<{\["'”])`)

// salvage returns where prose resumes after markup that opens before i and is never closed. Nothing says where it should
// end, so the rest of the line after any arguments is kept if a sentence ends in it, apart from the words before.
func (c *Converter) salvage(i, limit int) int {
	if i > c.salvagedTo { // Each line is searched once.
		c.salvagedTo = c.lineEnd(i, limit)
		last, rest := c.cut(span{i, c.salvagedTo})
		for rest.start <= rest.end {
			last, rest = c.cut(rest)
		}
		equals := c.find(last, '=')
		if last.start > i && equals < last.end {
			last.start = equals + 1
		}
		if !sentenceEnd.MatchString(c.text(last)) {
			c.out.Gap()
			return last.end
		}
		i = last.start
	}
	c.out.Break()
	return i
}

func (c *Converter) renderEntity(i, limit int) int {
	const longest = len("&CounterClockwiseContourIntegral;")
	if n := strings.IndexByte(c.src[i:min(i+longest, limit)], ';'); n > 0 {
		entity := c.src[i : i+n+1]
		// The decoder also takes a prefix, as in "&copy=1;", where MediaWiki does not.
		if decoded := html.UnescapeString(entity); decoded == ";" || !strings.HasSuffix(decoded, ";") {
			c.out.Write(decoded)
			return i + n + 1
		}
	}
	c.out.Write("&")
	return i + 1
}

func unescape(s string) string {
	if !strings.Contains(s, ";") {
		return s
	}
	return html.UnescapeString(s)
}

// renderQuotes drops the marks of italic and bold, and keeps the apostrophes among them.
func (c *Converter) renderQuotes(i, limit int) int {
	rest := strings.TrimLeft(c.src[i:limit], "'")
	run := limit - i - len(rest)
	marks := min(run, 5)
	switch {
	case run == 1:
		marks = 0
	case run == 4:
		marks = 3
	case run == 3 && c.italic && !c.bold && (strings.HasPrefix(rest, "s ") || !boldFollows(rest)): // ''The Courier'''s editor
		marks = 2
	}
	c.italic = c.italic != (marks == 2 || marks == 5)
	c.bold = c.bold != (marks >= 3)
	c.out.Write(c.src[i : i+run-marks])
	return i + run
}

// boldFollows reports whether the next emphasis mark on the line is a bold one.
func boldFollows(s string) bool {
	for i := 0; i < len(s) && s[i] != '\n'; i++ {
		if strings.HasPrefix(s[i:], "''") {
			return strings.HasPrefix(s[i:], "'''")
		}
	}
	return false
}

// renderSwitch drops a behaviour switch such as __NOTOC__.
func (c *Converter) renderSwitch(i, limit int) int {
	const longest = len("__EXPECTED_UNCONNECTED_PAGE__")
	if rest, found := strings.CutPrefix(c.src[i:min(i+longest, limit)], "__"); found {
		name, _, closed := strings.Cut(rest, "__")
		if closed && name != "" && strings.Trim(name, "ABCDEFGHIJKLMNOPQRSTUVWXYZ_") == "" || hasPrefixFold(rest, "notoc__") {
			return i + len(name) + len("____")
		}
	}
	c.out.Write("_")
	return i + 1
}
