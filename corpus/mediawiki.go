package corpus

import (
	"bytes"
	"cmp"
	"encoding/xml"
	"errors"
	"fmt"
	"html"
	"net/url"
	"path"
	"strings"
	"unicode/utf8"

	"github.com/factmill/factmill/corpus/internal/wikitext"
	"github.com/factmill/factmill/internal/lang/pagetitle"
)

// In a dump every "<" of the text is escaped, so these can be found without parsing.
const (
	pageStart = "<page>"
	pageEnd   = "</page>"
	dumpStart = "<mediawiki"
	dumpEnd   = "</mediawiki>"
)

var errTruncatedDump = errors.New("the dump stops before its end, so it is truncated; download it again")

// A wiki is what a dump's header says.
type wiki struct {
	site   *wikitext.Site
	script string // the URL of index.php, or ""
}

// splitDump reads a MediaWiki XML dump or export, or pages cut out of one.
func splitDump(s *stream) error {
	var header *wiki // set before the first block goes to a worker
	var wantsEnd bool
	cut := func(data []byte, atEOF bool) (int, error) {
		end := endOfLast(data, pageEnd)
		if header == nil && (end > 0 || atEOF) {
			before, _, _ := bytes.Cut(data, []byte(pageStart))
			header, wantsEnd = parseHeader(before), bytes.Contains(before, []byte(dumpStart))
		}
		if atEOF {
			tail := data[max(end, endOfLast(data, dumpEnd)):]
			if wantsEnd && !bytes.Contains(data[end:], []byte(dumpEnd)) || bytes.Contains(tail, []byte("<page")) {
				return 0, errTruncatedDump
			}
		}
		return end, nil
	}
	return s.split(cut, func(d *decoder, b block) {
		for line, element := range b.elements(pageStart) {
			if title, err := d.decodePage(header, element); err != nil {
				d.skipPage(line, title, err)
			}
		}
	})
}

func parseHeader(data []byte) *wiki {
	var header struct {
		Base       string `xml:"siteinfo>base"`
		Database   string `xml:"siteinfo>dbname"`
		Namespaces []struct {
			Key  int    `xml:"key,attr"`
			Name string `xml:",chardata"`
		} `xml:"siteinfo>namespaces>namespace"`
	}
	// The root is still open here, so this always ends in an error, after the fields are set.
	_ = xml.Unmarshal(data, &header)
	w := &wiki{site: &wikitext.Site{Namespaces: map[string]int{}}}
	w.script = cmp.Or(scriptOfMainPage(header.Base), scriptOfDatabase(header.Database))
	for _, namespace := range header.Namespaces {
		w.site.Namespaces[strings.ToLower(namespace.Name)] = namespace.Key
	}
	return w
}

// scriptOfMainPage finds a wiki's index.php from the URL of its main page.
func scriptOfMainPage(base string) string {
	u, err := url.Parse(base)
	if err != nil || u.Host == "" {
		return ""
	}
	folder, _, found := strings.Cut(u.Path, "/index.php")
	if !found {
		folder = path.Dir(u.Path)
		if folder == "/wiki" {
			folder = "/w" // the layout of Wikimedia's sites, and of MediaWiki's manual
		}
	}
	return u.Scheme + "://" + u.Host + path.Join("/", folder, "index.php")
}

// scriptOfDatabase finds a Wikipedia's index.php from a name such as "enwiki".
func scriptOfDatabase(name string) string {
	language, found := strings.CutSuffix(name, "wiki")
	if !found || !wikitext.IsLanguageCode(strings.ReplaceAll(language, "_", "-")) {
		return ""
	}
	return "https://" + strings.ReplaceAll(language, "_", "-") + ".wikipedia.org/w/index.php"
}

// permanentURL is the link to one revision, in the form that Wikidata's references use.
func permanentURL(script, title, revision string) string {
	if script == "" || revision == "" {
		return ""
	}
	return script + "?title=" + url.QueryEscape(strings.ReplaceAll(title, " ", "_")) + "&oldid=" + url.QueryEscape(revision)
}

type xmlPage struct {
	Title     string `xml:"title"`
	Namespace string `xml:"ns"`
	Redirect  struct {
		Title string `xml:"title,attr"`
	} `xml:"redirect"`
	Revisions []xmlRevision `xml:"revision"`
}

type xmlRevision struct {
	ID        string `xml:"id"`
	Timestamp string `xml:"timestamp"`
	Model     string `xml:"model"`
	Text      struct {
		Source  string `xml:",chardata"`
		Bytes   string `xml:"bytes,attr"`
		Deleted string `xml:"deleted,attr"`
	} `xml:"text"`
}

// decodePage adds the article or redirect in a page element. It returns the title, for an error's sake.
func (d *decoder) decodePage(w *wiki, element []byte) (title string, err error) {
	envelope, escaped := cutText(element)
	var page xmlPage
	if err := xml.Unmarshal(envelope, &page); err != nil {
		return page.Title, fmt.Errorf("malformed XML: %w", withoutLine(err))
	}
	if page.Namespace != "0" && (page.Namespace != "" || !w.site.IsArticle(page.Title)) {
		return "", nil
	}
	if page.Title == "" || len(page.Revisions) == 0 {
		return page.Title, errors.New("it has no title or no revision")
	}
	revision := latest(page.Revisions)
	switch {
	case revision.Model != "" && revision.Model != "wikitext":
		return page.Title, fmt.Errorf("it holds %s, not wikitext", revision.Model)
	case page.Redirect.Title != "":
		d.add(Document{Title: page.Title, Redirect: pagetitle.Normal(page.Redirect.Title)}, nil)
		return "", nil
	case !utf8.Valid(escaped):
		return page.Title, errors.New("its text is not UTF-8")
	case escaped != nil:
		revision.Text.Source = html.UnescapeString(withUnixLineEnds(string(escaped)))
	}
	if text := revision.Text; text.Source == "" && (text.Deleted != "" || strings.Trim(text.Bytes, "0") != "") {
		return page.Title, errors.New("its text was deleted, or this is a stub dump; the dump with text is called pages-articles")
	}
	doc := Document{Title: page.Title, URL: permanentURL(w.script, page.Title, revision.ID)}
	return page.Title, d.addWikitext(doc, w.site, revision.Text.Source, nil)
}

// cutText takes the text, which is nearly all of a page, out of its element, so
// that the slow XML decoder sees only the rest. A page of any other shape than
// one revision of plain character data is returned whole.
func cutText(element []byte) (envelope, escaped []byte) {
	start := bytes.Index(element, []byte("<text"))
	if start < 0 {
		return element, nil
	}
	start += bytes.IndexByte(element[start:], '>') + 1
	end := start + max(0, bytes.IndexByte(element[start:], '<'))
	if !bytes.HasPrefix(element[end:], []byte("</text>")) || bytes.Contains(element[end:], []byte("<revision")) {
		return element, nil
	}
	return append(element[:start:start], element[end:]...), element[start:end]
}

// withoutLine drops a syntax error's line number, which counts from the page, not the file.
func withoutLine(err error) error {
	if syntax, ok := errors.AsType[*xml.SyntaxError](err); ok {
		return errors.New(syntax.Msg)
	}
	return err
}

// latest picks the newest revision of an export with history, which can be in either order.
func latest(revisions []xmlRevision) xmlRevision {
	newest := revisions[0]
	for _, revision := range revisions[1:] {
		if revision.Timestamp >= newest.Timestamp {
			newest = revision
		}
	}
	return newest
}

// addWikitext adds a page's prose. Where its categories are not given, they are those that its source names.
func (d *decoder) addWikitext(doc Document, site *wikitext.Site, source string, categories []string) error {
	page := wikitext.Article{Site: site, Title: doc.Title, Source: source}
	doc.Redirect = strings.Clone(wikitext.Redirect(source))
	if doc.Redirect != "" {
		d.add(doc, nil)
		return nil
	}
	if len(page.Source) > MaxTextBytes {
		return errTooLong
	}
	if categories == nil && d.chosen.needsCategories() {
		var err error
		if categories, err = d.wiki.Categories(page); err != nil {
			return err
		}
	}
	if !d.chosen.has(doc.Title, categories) {
		return nil
	}
	text, err := d.wiki.Convert(page)
	if err == nil && len(text.Text) > MaxTextBytes {
		err = errTooLong
	}
	if err == nil {
		doc.Disambiguation = d.wiki.Disambiguation()
		d.addProse(doc, text, categories)
	}
	return err
}

// splitWikitext reads the source of one page.
func splitWikitext(s *stream) error {
	return s.whole(func(d *decoder, data []byte) error {
		if err := checkUTF8(data); err != nil {
			return err
		}
		return d.addWikitext(Document{}, nil, withUnixLineEnds(string(data)), nil)
	})
}
