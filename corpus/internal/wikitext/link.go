package wikitext

import (
	"net/url"
	"path"
	"slices"
	"strings"
	"unicode/utf8"

	"github.com/factmill/factmill/internal/lang/pagetitle"
	"golang.org/x/text/language"
)

// A Site holds a wiki's own names for its namespaces. The nil Site knows the
// English ones, which every wiki accepts.
type Site struct {
	// Namespaces maps each name, in lower case, to its number.
	Namespaces map[string]int
}

type linkKind uint8

const (
	articleLink  linkKind = iota
	otherLink             // shown, but leads to no article of this wiki
	fileLink              // a picture, with its caption
	categoryLink          // not shown
	languageLink          // not shown: the same page in another language
)

var fileExtensions = []string{
	".jpg", ".jpeg", ".png", ".svg", ".gif", ".tif", ".tiff", ".webp", ".pdf", ".djvu",
	".ogg", ".oga", ".ogv", ".webm", ".wav", ".flac", ".mp3", ".mid",
}

// classify says what a link's target is, and returns it without its prefix.
func (s *Site) classify(target string) (linkKind, string) {
	target, shown := strings.CutPrefix(strings.TrimSpace(target), ":")
	prefix, name, found := strings.Cut(target, ":")
	if !found {
		return articleLink, target
	}
	if prefix == "w" || prefix == "en" && shown {
		if strings.Contains(name, ":") {
			return otherLink, name
		}
		return articleLink, name
	}
	kind := s.kindOfPrefix(strings.TrimSpace(prefix))
	switch {
	case kind == articleLink && slices.Contains(fileExtensions, strings.ToLower(path.Ext(name))):
		return fileLink, name // under an alias that the dump does not list
	case kind == articleLink:
		return articleLink, target
	case shown:
		return otherLink, name
	}
	return kind, name
}

func (s *Site) kindOfPrefix(prefix string) linkKind {
	const fileNamespace, categoryNamespace = 6, 14
	lower := strings.ToLower(prefix)
	number := 0
	if s != nil {
		number = s.Namespaces[lower]
	}
	switch {
	case number == fileNamespace, lower == "file", lower == "image":
		return fileLink
	case number == categoryNamespace, lower == "category":
		return categoryLink
	case number != 0, slices.Contains(otherPrefixes, lower):
		return otherLink
	case prefix == lower && IsLanguageCode(prefix):
		return languageLink
	}
	return articleLink
}

// otherPrefixes name other namespaces and sister projects.
var otherPrefixes = []string{
	"help", "media", "portal", "special", "talk", "template", "user", "wikipedia", "wp",
	"arxiv", "b", "c", "commons", "d", "doi", "m", "meta", "mw", "n", "q", "s", "species", "v", "voy", "wikibooks",
	"wikidata", "wikinews", "wikiquote", "wikisource", "wikispecies", "wikivoyage", "wikt", "wiktionary",
}

// IsLanguageCode reports whether a prefix could name a Wikipedia, as "fr" and "zh-yue" do.
func IsLanguageCode(prefix string) bool {
	base, _, _ := strings.Cut(prefix, "-")
	_, err := language.ParseBase(base)
	return err == nil || prefix == "simple"
}

// IsArticle reports whether a title has no namespace. It is for old dumps, which do not say.
func (s *Site) IsArticle(title string) bool {
	prefix, _, found := strings.Cut(title, ":")
	return !found || s.kindOfPrefix(prefix) == articleLink
}

// Redirect returns the title that a page's source redirects to, or "".
func Redirect(source string) string {
	source = strings.TrimSpace(source)
	if !hasPrefixFold(source, "#redirect") {
		return ""
	}
	_, link, _ := strings.Cut(source, "[[")
	link, _, _ = strings.Cut(link, "]]")
	link, _, _ = strings.Cut(link, "|")
	return targetTitle(strings.TrimPrefix(link, ":"))
}

// targetTitle decodes the target of a link. One that is made by a template is not known.
func targetTitle(target string) string {
	if strings.ContainsAny(target, "{<\n") {
		return ""
	}
	if decoded, err := url.PathUnescape(target); err == nil && utf8.ValidString(decoded) {
		target = decoded
	}
	return pagetitle.Normal(unescape(target))
}

func isURL(s string) bool {
	if s == "" || s[0]|0x20 != 'h' && s[0] != 'f' && s[0] != '/' {
		return false
	}
	return hasPrefixFold(s, "http://") || hasPrefixFold(s, "https://") || strings.HasPrefix(s, "ftp://") || strings.HasPrefix(s, "//")
}

func (c *Converter) renderBracket(i, limit int) int {
	end := c.endAt(i, limit)
	switch {
	case end > 0 && c.src[i+1] == '[':
		return c.renderLink(span{i + 2, end - 2}, limit)
	case end > 0:
		address, label := c.externalLink(span{i + 1, end - 1})
		if label.empty() {
			c.out.Cite(source{URL: webAddress(address)}) // shown as a footnote's number
		}
		c.render(label)
		return end
	case isURL(c.src[i+1 : limit]):
		_, label := c.externalLink(span{i + 1, limit})
		return label.start
	case strings.HasPrefix(c.src[i:limit], "[[") && c.ends[i+1] == 0:
		return c.skipUnclosedLink(i+2, limit)
	}
	c.out.Write("[")
	return i + 1
}

// skipUnclosedLink returns where the words of a link that is never closed start.
func (c *Converter) skipUnclosedLink(i, limit int) int {
	const longestTitle = 255
	window := c.src[i:min(i+longestTitle, limit)]
	n := strings.IndexAny(window, "|[]{\n")
	if n < 0 || window[n] != '|' {
		return i
	}
	if kind, _ := c.page.Site.classify(window[:n]); kind == fileLink {
		return c.lineEnd(i, limit)
	}
	return i + n + 1
}

func (c *Converter) externalLink(inside span) (address string, label span) {
	n := strings.IndexAny(c.text(inside), " \t\n\"<")
	if n < 0 {
		n = inside.end - inside.start
	}
	return c.src[inside.start : inside.start+n], c.trim(span{inside.start + n, inside.end})
}

// renderLink writes a wiki link, and returns where it ends: after the letters that trail it.
func (c *Converter) renderLink(inside span, limit int) int {
	end := inside.end + len("]]")
	target, label := c.cut(inside)
	kind, name := c.page.Site.classify(c.text(target))
	if kind != articleLink && kind != otherLink {
		c.out.Gap()
		return end
	}
	trail := end
	for trail < limit && isLower(c.src[trail]) {
		trail++
	}
	c.out.OpenLink()
	label = c.trim(label)
	switch {
	case !label.empty():
		c.render(label)
	case strings.ContainsAny(name, "{<&'"):
		c.render(c.trim(target))
	default:
		words := name
		if target.end < inside.end { // the pipe trick: [[Mercury (planet)|]]
			words, _, _ = strings.Cut(words, " (")
			words, _, _ = strings.Cut(words, ", ")
		}
		c.out.Write(strings.ReplaceAll(strings.TrimPrefix(words, "#"), "_", " "))
	}
	c.out.Write(c.src[end:trail])
	if kind != articleLink {
		name = ""
	}
	c.out.CloseLink(strings.Clone(targetTitle(name))) // or the link would keep the page's source alive
	return trail
}
