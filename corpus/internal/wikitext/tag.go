package wikitext

import "strings"

type tagKind uint8

const (
	notATag   tagKind = iota // MediaWiki shows it as it was typed
	inlineTag                // only styles its contents
	blockTag                 // starts a paragraph
	spaceTag

	// These have contents that are not the page's prose.
	hiddenTag
	literalTag
	codeTag
	formulaTag

	// These have such contents too, and in wikitext.
	refTag
	referencesTag
	raisedTag
)

func (k tagKind) holdsMarkup() bool { return k == refTag || k == referencesTag || k == raisedTag }

func (k tagKind) hasOwnContents() bool {
	return k == hiddenTag || k == literalTag || k == codeTag || k == formulaTag || k.holdsMarkup()
}

func kindOfTag(name string) tagKind {
	switch name {
	case "ref":
		return refTag
	case "references":
		return referencesTag
	case "br":
		return spaceTag
	case "nowiki":
		return literalTag
	case "sup":
		return raisedTag
	case "syntaxhighlight", "source":
		return codeTag
	case "math", "chem", "ce":
		return formulaTag
	case "a", "abbr", "b", "bdi", "bdo", "big", "cite", "code", "data", "dfn", "em", "font", "i", "ins", "kbd",
		"langconvert", "mark", "noinclude", "onlyinclude", "q", "rb", "ruby", "samp", "section", "small", "span",
		"strong", "sub", "templatestyles", "time", "translate", "tt", "tvar", "u", "var", "wbr":
		return inlineTag
	case "blockquote", "caption", "center", "dd", "div", "dl", "dt", "hr", "li", "ol", "p", "poem", "tbody", "td", "th",
		"thead", "tr", "ul":
		return blockTag
	case "categorytree", "charinsert", "gallery", "graph", "h1", "h2", "h3", "h4", "h5", "h6", "hiero", "imagemap",
		"includeonly", "indicator", "inputbox", "mapframe", "maplink", "phonos", "pre", "rp", "rt", "score", "table",
		"templatedata", "timeline", "del", "s", "strike":
		return hiddenTag
	}
	return notATag
}

// A tag is a start or end tag, as in HTML.
type tag struct {
	name, attributes     string
	kind                 tagKind
	closing, selfClosing bool
	end                  int
}

// parseTag reads the tag at src[i], if it is one that MediaWiki knows.
func parseTag(src string, i int) (t tag, ok bool) {
	rest, closing := strings.CutPrefix(src[i+1:], "/")
	n := 0
	for n < len(rest) && isAlphanumeric(rest[n]) {
		n++
	}
	t = tag{name: strings.ToLower(rest[:n]), closing: closing}
	t.kind = kindOfTag(t.name)
	if t.kind == notATag {
		return t, false
	}
	rest = rest[n:]
	for n = 0; n < len(rest) && rest[n] != '>' && rest[n] != '<'; {
		n++
	}
	if n == len(rest) || rest[n] != '>' || rest[0] > ' ' && rest[0] != '>' && rest[0] != '/' {
		return t, false
	}
	t.attributes, t.selfClosing = strings.CutSuffix(strings.TrimSpace(rest[:n]), "/")
	t.end = len(src) - len(rest) + n + 1
	return t, true
}

func isAlphanumeric(c byte) bool { return isDigit(c) || isLower(c|0x20) }
func isDigit(c byte) bool        { return '0' <= c && c <= '9' }
func isLower(c byte) bool        { return 'a' <= c && c <= 'z' }

// attribute returns the value of an attribute, quoted or not.
func attribute(attributes, name string) string {
	for {
		key, rest, found := strings.Cut(attributes, "=")
		if !found {
			return ""
		}
		rest, ender := strings.TrimSpace(rest), " "
		if rest != "" && (rest[0] == '"' || rest[0] == '\'') {
			rest, ender = rest[1:], rest[:1]
		}
		value, rest, _ := strings.Cut(rest, ender)
		if strings.EqualFold(strings.TrimSpace(key), name) {
			return strings.TrimSpace(value)
		}
		attributes = rest
	}
}

// renderAngle writes the comment, tag or element at i, and returns where it ends.
func (c *Converter) renderAngle(i, limit int) int {
	end := c.endAt(i, limit)
	t, isTag := parseTag(c.src[:limit], i)
	switch {
	case !isTag && end > 0: // a comment
		c.out.Gap()
		return end
	case !isTag:
		c.out.Write("<")
		return i + 1
	case end == 0 && (t.kind == refTag || t.kind == formulaTag):
		return c.salvage(t.end, limit)
	}
	contents := span{t.end, t.end}
	if end > t.end {
		contents.end = t.end + strings.LastIndexByte(c.src[t.end:end], '<')
	}
	c.renderElement(t, contents)
	return max(end, t.end)
}

func (c *Converter) renderElement(t tag, contents span) {
	switch t.kind {
	case inlineTag:
	case blockTag:
		c.out.Break()
	case spaceTag:
		c.out.Write(" ")
	case literalTag:
		c.out.Write(unescape(c.text(contents)))
	case raisedTag:
		c.out.WriteRaised(c.plain(contents))
	case formulaTag:
		c.writeFormula(c.text(contents))
	case refTag:
		c.renderFootnote(t, contents)
	case codeTag:
		if strings.Contains(t.attributes, "inline") {
			c.out.Write(c.text(contents))
		} else {
			c.out.Break()
		}
	default:
		c.out.Gap()
	}
}
