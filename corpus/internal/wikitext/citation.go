package wikitext

import (
	"cmp"
	"slices"
	"strings"

	"github.com/factmill/factmill/corpus/internal/prose"
	"github.com/factmill/factmill/internal/lang/date"
)

const (
	maxSourceTitle = 300  // bytes; a longer footnote is a remark, and is cut
	maxSourceURL   = 2000 // bytes
)

// A source is what a footnote cites.
type source = prose.Citation

// doubtTemplates say that the words before them, or their footnote, do not hold up.
const doubtTemplates = "failed verification,failed verify,fv,not in citation,not in citation given,not in source,notinsource,nicg," +
	"verification failed,irrelevant citation,verify source,verification needed,citation needed,cn,fact,citation-needed,cite needed," +
	"dubious,disputed inline,disputed-inline,unreliable source?,unreliable source,unreliable source inline,rs?,rs,verify credibility," +
	"better source needed,better source,bsn,self-published inline,self-published source,sps,user-generated source,deprecated inline," +
	"circular reference,circular ref,original research inline,or,synthesis inline,dead link,deadlink,dl,broken link"

// isCitation reports whether the inside of a template starts with the name of a full citation.
func isCitation(inside string) bool {
	inside = strings.TrimPrefix(inside, "#invoke:") // as long pages call them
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
		cited.Failed = c.hasDoubt(contents)
		c.sources[contents.start] = cited
	}
	c.out.Cite(cited)
}

func (t call) citeShort() {
	if t.asides > 0 {
		t.out.Gap()
		return
	}
	t.out.Cite(t.shortSource())
}

// hasDoubt reports whether a footnote holds one of doubtTemplates.
func (c *Converter) hasDoubt(contents span) bool {
	for i := contents.start; i < contents.end; i++ {
		end := c.endAt(i, contents.end)
		if end > 0 && c.has(i, "{{") && strings.Contains(","+doubtTemplates+",", ","+templateName(c.src[i+2:end-2])+",") {
			return true
		}
		i = max(i, end-1)
	}
	return false
}

// findSource reads a footnote: its first citation template or external link, or else its words.
func (c *Converter) findSource(contents span) source {
	for i := contents.start; i < contents.end; i++ {
		end := c.endAt(i, contents.end)
		switch {
		case end == 0:
			continue
		case c.has(i, "{{"):
			cited := c.templateSource(span{i + 2, end - 2})
			if cited != (source{}) {
				return cited
			}
		case c.src[i] == '[' && c.src[i+1] != '[':
			address, label := c.externalLink(span{i + 1, end - 1})
			return source{URL: webAddress(address), Title: shorten(c.plain(label))}
		}
		i = end - 1
	}
	words := c.plain(contents)
	if at := strings.Index(words, "http"); at >= 0 {
		if address, _, _ := strings.Cut(words[at:], " "); isURL(address) {
			return source{URL: webAddress(strings.TrimRight(address, ".,;")), Title: shorten(strings.TrimRight(words[:at], " ,:("))}
		}
	}
	return source{Title: shorten(words)}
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
	if slices.Contains([]string{"dead", "usurped", "unfit", "deviated", "yes"}, t.raw("url-status", "deadurl", "dead-url")) {
		address = ""
	}
	if t.raw("url-status") != "live" && t.raw("url-status", "deadurl", "dead-url") != "no" {
		address = cmp.Or(t.raw("archive-url", "archiveurl"), address)
	}
	if address == "" && t.raw("doi") != "" {
		address = "https://doi.org/" + t.raw("doi")
	}
	cited := source{URL: webAddress(address), Title: shorten(t.plain(t.arg("title", "chapter", "work")))}
	if day, err := date.Parse(t.raw("access-date", "accessdate")); err == nil && cited.URL != "" {
		cited.Retrieved = day.String()
	}
	return cited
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
	return source{Title: shorten(strings.Join(words, " "))}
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
