package wikitext

import (
	"cmp"
	"strings"
)

const (
	maxSourceTitle = 300  // bytes; a longer footnote is a remark, and is cut
	maxSourceURL   = 2000 // bytes
)

// A source is what a footnote cites.
type source struct{ url, title string }

// isCitation reports whether the inside of a template starts with the name of a full citation.
func isCitation(inside string) bool {
	return hasPrefixFold(inside, "cite") || hasPrefixFold(inside, "vcite") ||
		hasPrefixFold(inside, "citation") && strings.HasPrefix(strings.TrimSpace(inside[len("citation"):]), "|")
}

func (c *Converter) renderFootnote(t tag, contents span) {
	if attribute(t.attributes, "group") != "" { // explanatory notes
		c.out.Gap()
		return
	}
	if contents.empty() {
		contents = c.namedRefs[attribute(t.attributes, "name")]
	}
	c.citeContents(contents)
}

func (c *Converter) citeContents(contents span) {
	if c.asides > 0 || contents.empty() {
		c.out.Gap()
		return
	}
	cited, known := c.sources[contents.start]
	if !known {
		cited = c.findSource(contents)
		c.sources[contents.start] = cited
	}
	c.out.Cite(cited.url, cited.title)
}

func (t call) citeShort() {
	if t.asides > 0 {
		t.out.Gap()
		return
	}
	cited := t.shortSource()
	t.out.Cite(cited.url, cited.title)
}

// findSource reads a footnote: its first citation template or external link, or else its words.
func (c *Converter) findSource(contents span) source {
	for i := contents.start; i < contents.end; i++ {
		end := c.endAt(i, contents.end)
		switch {
		case end == 0:
			continue
		case c.has(i, "{{"):
			if cited := c.templateSource(span{i + 2, end - 2}); cited != (source{}) {
				return cited
			}
		case c.src[i] == '[' && c.src[i+1] != '[':
			address, label := c.externalLink(span{i + 1, end - 1})
			return source{webAddress(address), shorten(c.plain(label))}
		}
		i = end - 1
	}
	words := c.plain(contents)
	if at := strings.Index(words, "http"); at >= 0 {
		if address, _, _ := strings.Cut(words[at:], " "); isURL(address) {
			return source{webAddress(strings.TrimRight(address, ".,;")), shorten(strings.TrimRight(words[:at], " ,:("))}
		}
	}
	return source{title: shorten(words)}
}

func (c *Converter) templateSource(inside span) source {
	name, rest := c.cut(inside)
	t := c.call(rest)
	defer t.release()
	switch words := strings.TrimSpace(c.text(name)); {
	case isCitation(strings.TrimSpace(c.text(inside))):
		return t.fullSource()
	case hasPrefixFold(words, "harv"), hasPrefixFold(words, "sfn"):
		return t.shortSource()
	}
	return source{}
}

// fullSource reads {{cite web}} and its family.
func (t call) fullSource() source {
	address := t.raw("url", "URL", "chapter-url", "chapterurl")
	if t.raw("url-status") != "live" && t.raw("url-status", "deadurl", "dead-url") != "no" {
		address = cmp.Or(t.raw("archive-url", "archiveurl"), address)
	}
	if doi := t.raw("doi"); address == "" && doi != "" {
		address = "https://doi.org/" + doi
	}
	return source{webAddress(address), shorten(t.plain(t.arg("title", "chapter", "work")))}
}

// shortSource reads {{sfn}} and its family, which name a full citation by its first author and year.
func (t call) shortSource() source {
	author, year := t.raw("1"), ""
	for _, a := range t.positional() {
		year = t.text(a)
	}
	if t.works == nil {
		t.indexWorks()
	}
	if cited, found := t.works[author+"|"+year]; found {
		return cited
	}
	var words []string
	for _, a := range t.positional() {
		words = append(words, t.plain(a))
	}
	return source{title: shorten(strings.Join(words, " "))}
}

func (c *Converter) indexWorks() {
	c.works = map[string]source{}
	for _, start := range c.citations {
		_, rest := c.cut(span{start + 2, int(c.ends[start]) - 2})
		t := c.call(rest)
		if author := t.raw("last", "last1", "author", "author1", "editor-last"); author != "" {
			for word := range strings.FieldsFuncSeq(t.raw("year", "date"), func(r rune) bool { return r == ' ' || r == '-' }) {
				if len(word) >= 4 && isDigit(word[0]) {
					c.works[author+"|"+word] = t.fullSource()
					break
				}
			}
		}
		t.release()
	}
}

// webAddress returns a URL that is safe to offer as a link, or "".
func webAddress(address string) string {
	address, _, _ = strings.Cut(address, "<!--")
	address = strings.TrimSpace(address)
	if !isURL(address) || len(address) > maxSourceURL || strings.ContainsAny(address, " \t\n{<") {
		return ""
	}
	if strings.HasPrefix(address, "//") {
		return "https:" + address
	}
	return strings.Clone(strings.ReplaceAll(address, "&amp;", "&"))
}

func shorten(title string) string {
	if len(title) <= maxSourceTitle {
		return title
	}
	return strings.ToValidUTF8(title[:maxSourceTitle], "") + "…"
}
