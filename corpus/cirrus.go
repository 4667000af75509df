package corpus

import (
	"bytes"
	"errors"
	"regexp"

	"github.com/valyala/fastjson"

	"github.com/factmill/factmill/corpus/internal/prose"
)

// splitCirrus reads a CirrusSearch dump, where a line of indexing orders comes before each page.
func splitCirrus(s *stream) error {
	cut := func(data []byte, atEOF bool) (int, error) {
		if atEOF {
			data = bytes.TrimSpace(data)
			last := data[endOfLast(data, "\n"):]
			if len(last) > 0 && (isIndexOrder(last) || fastjson.ValidateBytes(last) != nil) {
				return 0, errTruncatedDump
			}
		}
		return endOfLast(data, "\n"), nil
	}
	return s.split(cut, func(d *decoder, b block) {
		for number, line := range b.lines() {
			if isIndexOrder(line) {
				continue
			}
			if title, err := d.decodeCirrusPage(line); err != nil {
				d.skipPage(number, title, err)
			}
		}
	})
}

func isIndexOrder(line []byte) bool { return opensWith(line, "{", `"index"`, ":", "{") }

func (d *decoder) decodeCirrusPage(line []byte) (title string, err error) {
	page, err := parseObject(&d.json, line)
	if err != nil {
		return "", err
	}
	if page.Get("namespace").GetInt() != 0 {
		return "", nil
	}
	doc := Document{Title: scalar(page.Get("title")), Entity: scalar(page.Get("wikibase_item"))}
	doc.URL = permanentURL(scriptOfDatabase(scalar(page.Get("wiki"))), doc.Title, scalar(page.Get("version")))
	source, categories := scalar(page.Get("source_text")), d.categoriesIn(page.Get("category"))
	switch {
	case scalar(page.Get("page_type")) == "redirect": // Its target lists it.
		return "", nil
	case source != "": // The text runs headings, captions and footnotes together.
		err = d.addWikitext(doc, nil, source, categories)
	case page.Get("text") == nil:
		err = errors.New("it has no text")
	case len(page.Get("text").GetStringBytes()) > MaxTextBytes:
		err = errTooLong
	default:
		d.addProse(doc, prose.Prose{Text: withoutBibliography(scalar(page.Get("text")))}, categories)
	}
	for _, redirect := range page.Get("redirect").GetArray() {
		if d.redirects && doc.Title != "" && redirect.GetInt("namespace") == 0 {
			d.add(Document{Title: scalar(redirect.Get("title")), Redirect: doc.Title}, nil)
		}
	}
	return doc.Title, err
}

// How Wikipedia's citation templates start an entry, with an author and a date or with a title, and what they write in it.
var (
	entryStart = regexp.MustCompile(`[.!?"”)] (\^ |\p{Lu}[\pL'’-]+, \p{Lu}[^()]{0,80} \((?:\d\d? )?(?:\p{Lu}\p{Ll}+ (?:\d\d?, )?)?\d{4}[a-z]?\)\. |"[^"]{1,200}"(?: \(PDF\))?\. )`)
	entryMark  = regexp.MustCompile(`\. (?:Retrieved \w|Archived from |ISBN.\d|doi:10|pp?\..\d)`)
)

// withoutBibliography cuts off the footnotes and sources that end a page's text, where no heading marks them.
func withoutBibliography(text string) string {
	const longestEntry = 400
	for _, entry := range entryStart.FindAllStringSubmatchIndex(text, -1) {
		start := entry[2]
		if text[start] == '^' || entryMark.MatchString(text[start:min(len(text), start+longestEntry)]) {
			return text[:start-1]
		}
	}
	return text
}
