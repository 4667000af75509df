package wikitext

import (
	"slices"
	"strings"
)

// A span is src[start:end].
type span struct{ start, end int }

func (s span) empty() bool { return s.start >= s.end }

// A scanner is the first pass: it finds where each construct ends.
type scanner struct {
	src string
	// ends[i] is the end of the template, link, table, comment or element that
	// opens at src[i], or 0 if none does or it is never closed.
	ends []int32

	namedRefs map[string]span // the contents of each <ref name=…>
	citations []int           // where the citation templates start

	disambiguation bool

	open      []opener
	unclosed  map[string]bool // elements with no end tag in the rest of the page
	scanDepth int
	err       error
}

type opener struct {
	kind  openerKind
	start int
}

type openerKind uint8

const (
	noOpener openerKind = iota
	openTemplate
	openLink
	openExternalLink
	openBracket
)

// brackets is the state of one run of the scanner, over the page or the inside of a footnote.
type brackets struct {
	*scanner
	limit     int
	base      int   // openers below this belong to an outer run
	templates int   // open ones
	tables    []int // starts of the open ones; they close by lines, whatever else is open
}

// maxScanDepth allows for a superscript in a footnote in a list of references.
const maxScanDepth = 3

var scanStops = byteSet("{}[]<\n")

func byteSet(members string) (set [256]bool) {
	for i := range len(members) {
		set[members[i]] = true
	}
	return set
}

func (s *scanner) scanPage(src string) error {
	s.ends = slices.Grow(s.ends[:0], len(src))[:len(src)]
	clear(s.ends)
	s.src, s.citations, s.err = src, s.citations[:0], nil
	s.namedRefs, s.unclosed = map[string]span{}, map[string]bool{}
	s.disambiguation = strings.Contains(src, "__DISAMBIG__")
	s.scan(span{0, len(src)})
	return s.err
}

func (s *scanner) scan(within span) {
	b := brackets{scanner: s, limit: within.end, base: len(s.open)}
	src := s.src[:within.end]
	for i := b.scanLineStart(within.start); i < len(src) && s.err == nil; {
		for i < len(src) && !scanStops[src[i]] {
			i++
		}
		if i == len(src) {
			break
		}
		switch src[i] {
		case '{':
			i = b.scanOpenBrace(i)
		case '}':
			i = b.scanCloseBrace(i)
		case '[':
			i = b.scanOpenBracket(i)
		case ']':
			i = b.scanCloseBracket(i)
		case '<':
			i = s.scanAngle(i, b.limit)
		default:
			i = b.scanLineStart(i + 1)
		}
	}
	s.open = s.open[:b.base]
}

// top is the kind of the nth opener from the innermost.
func (b *brackets) top(n int) openerKind {
	if at := len(b.open) - 1 - n; at >= b.base {
		return b.open[at].kind
	}
	return noOpener
}

func (b *brackets) push(kind openerKind, start int) { b.open = append(b.open, opener{kind, start}) }

func (b *brackets) pop() opener {
	last := b.open[len(b.open)-1]
	b.open = b.open[:len(b.open)-1]
	return last
}

func (b *brackets) close(end int) int {
	b.ends[b.pop().start] = int32(end)
	return end
}

func (b *brackets) at(i int, mark string) bool { return strings.HasPrefix(b.src[i:b.limit], mark) }

func (b *brackets) scanOpenBrace(i int) int {
	if !b.at(i, "{{") {
		return i + 1
	}
	b.push(openTemplate, i)
	b.templates++
	if b.templates > 2*MaxDepth { // as many again may just be unclosed
		b.err = ErrTooDeep
	}
	if b.at(i, "{{{") && !b.at(i, "{{{{") {
		return i + 3
	}
	return i + 2
}

func (b *brackets) scanCloseBrace(i int) int {
	if b.templates == 0 || !b.at(i, "}}") {
		return i + 1
	}
	for b.top(0) != openTemplate {
		b.pop()
	}
	b.templates--
	start := b.open[len(b.open)-1].start
	if isCitation(strings.TrimSpace(b.src[start+2 : i])) {
		b.citations = append(b.citations, start)
	} else if b.templates == 0 && marksDisambiguation(templateName(b.src[start+2:i])) {
		b.disambiguation = true
	}
	if b.at(start, "{{{") && !b.at(start, "{{{{") && b.at(i, "}}}") { // a parameter
		return b.close(i + 3)
	}
	return b.close(i + 2)
}

func (b *brackets) scanOpenBracket(i int) int {
	switch {
	case b.at(i, "[[") && !b.at(i, "[[[") && !isURL(b.src[i+2:]):
		b.push(openLink, i)
		return i + 2
	case isURL(b.src[i+1:]):
		b.push(openExternalLink, i)
	default:
		b.push(openBracket, i)
	}
	return i + 1
}

func (b *brackets) scanCloseBracket(i int) int {
	if b.top(0) == openBracket && b.top(1) == openLink && b.at(i, "]]") && !b.at(i, "]]]") {
		b.pop() // [[Interval|[0, 1)]]
	}
	switch b.top(0) {
	case openLink:
		if b.at(i, "]]") {
			return b.close(i + 2)
		}
	case openExternalLink:
		return b.close(i + 1)
	case openBracket:
		b.pop()
	}
	return i + 1
}

// scanLineStart gives up on brackets that cannot cross into the line at i, and pairs tables.
func (b *brackets) scanLineStart(i int) int {
	blank := b.at(i, "\n")
	for b.top(0) == openExternalLink || b.top(0) == openBracket || blank && b.top(0) == openLink {
		b.pop()
	}
	if b.at(i, "==") {
		b.tables = b.tables[:0] // a template must have closed them
	}
	for i < b.limit && (b.src[i] == ' ' || b.src[i] == '\t' || b.src[i] == ':') {
		i++
	}
	switch {
	case b.at(i, "{|"):
		b.tables = append(b.tables, i)
		return i + 2
	case b.at(i, "|}") && (b.templates == 0 || !b.at(i, "|}}")) && len(b.tables) > 0:
		b.ends[b.tables[len(b.tables)-1]] = int32(i + 2)
		b.tables = b.tables[:len(b.tables)-1]
		return i + 2
	}
	return i
}

// scanAngle steps over the comment or element at i, whose contents are not markup of the page.
func (s *scanner) scanAngle(i, limit int) int {
	src := s.src[:limit]
	if strings.HasPrefix(src[i:], "<!--") {
		end := s.commentEnd(i, limit)
		s.ends[i] = int32(end)
		return end
	}
	t, ok := parseTag(src, i)
	if !ok {
		return i + 1
	}
	if !t.kind.hasOwnContents() || t.closing || t.selfClosing {
		s.ends[i] = int32(t.end)
		return t.end
	}
	contents, end, closed := s.findEndTag(t, limit)
	if !closed {
		return t.end
	}
	s.ends[i] = int32(end)
	if t.kind.holdsMarkup() && s.scanDepth < maxScanDepth {
		if name := attribute(t.attributes, "name"); t.kind == refTag && name != "" && !contents.empty() {
			s.namedRefs[name] = contents
		}
		s.scanDepth++
		s.scan(contents)
		s.scanDepth--
	}
	return end
}

func (s *scanner) commentEnd(i, limit int) int {
	const name = "!--"
	if !s.unclosed[name] {
		if n := strings.Index(s.src[i+2:limit], "-->"); n >= 0 {
			return i + 2 + n + len("-->")
		}
		s.unclosed[name] = limit == len(s.src)
	}
	return s.lineEnd(i, limit)
}

// findEndTag looks for the end of the element that t opens. Footnotes do not
// nest, so a second <ref> shows that the first was never closed.
// Only a failure that reaches the page's end is remembered, so inside a footnote
// a second start tag ends the search too, which keeps it linear.
func (s *scanner) findEndTag(t tag, limit int) (contents span, end int, closed bool) {
	if s.unclosed[t.name] {
		return span{}, 0, false
	}
	src := s.src[:limit]
	for at := t.end; ; at++ {
		n := strings.IndexByte(src[at:], '<')
		if n < 0 {
			s.unclosed[t.name] = limit == len(s.src)
			return span{}, 0, false
		}
		at += n
		if !hasPrefixFold(strings.TrimPrefix(src[at+1:], "/"), t.name) {
			continue
		}
		switch other, ok := parseTag(src, at); {
		case !ok || other.name != t.name:
		case other.closing:
			return span{t.end, at}, other.end, true
		case t.kind == refTag && !other.selfClosing, limit < len(s.src) && t.kind != refTag:
			return span{}, 0, false
		}
	}
}

func (s *scanner) text(within span) string { return s.src[within.start:within.end] }

func (s *scanner) has(at int, mark string) bool { return strings.HasPrefix(s.src[at:], mark) }

// endAt is the end of the construct that opens at i, or 0. It is never past limit.
func (s *scanner) endAt(i, limit int) int {
	if end := int(s.ends[i]); end <= limit {
		return end
	}
	return 0
}

// find returns the place of the first c that is in no nested construct, or within.end.
func (s *scanner) find(within span, c byte) int {
	for i := within.start; i < within.end; i++ {
		if s.src[i] == c {
			return i
		}
		if scanStops[s.src[i]] {
			i = max(i, s.endAt(i, within.end)-1)
		}
	}
	return within.end
}

// lineEnd is the place of the line end after i, not counting those in nested constructs.
func (s *scanner) lineEnd(i, limit int) int { return s.find(span{i, limit}, '\n') }

// cut splits a span at its first pipe. With none, rest starts past its end.
func (s *scanner) cut(within span) (first, rest span) {
	pipe := s.find(within, '|')
	return span{within.start, pipe}, span{pipe + 1, within.end}
}

func (s *scanner) trim(within span) span {
	for !within.empty() && s.src[within.start] <= ' ' {
		within.start++
	}
	for !within.empty() && s.src[within.end-1] <= ' ' {
		within.end--
	}
	return within
}

func hasPrefixFold(s, prefix string) bool {
	return len(s) >= len(prefix) && strings.EqualFold(s[:len(prefix)], prefix)
}
