package corpus

import (
	"bytes"
	"errors"
	"html"
	"net/url"
	"strings"
	"unicode/utf8"

	"github.com/factmill/factmill/corpus/internal/prose"
	"github.com/factmill/factmill/internal/lang/pagetitle"
)

// WikiExtractor's <doc> files look like XML and are not: they have no root, and
// some versions leave "&", "<" and quotes bare.
const (
	docStart    = "<doc "
	docEnd      = "</doc>"
	anchorStart = `<a href="`
)

func splitExtracted(s *stream) error {
	cut := func(data []byte, atEOF bool) (int, error) {
		end := endOfLast(data, docEnd)
		if atEOF && len(bytes.TrimSpace(data[end:])) > 0 {
			return 0, errTruncatedDump
		}
		return end, nil
	}
	return s.split(cut, func(d *decoder, b block) {
		for line, element := range b.elements(docStart) {
			if title, err := d.decodeExtracted(string(element)); err != nil {
				d.skipPage(line, title, err)
			}
		}
	})
}

func (d *decoder) decodeExtracted(element string) (title string, err error) {
	tag, body, _ := strings.Cut(element, `">`)
	doc := Document{ID: docAttribute(tag, "id"), URL: docAttribute(tag, "url"), Title: docAttribute(tag, "title")}
	body, _, closed := strings.Cut(body, docEnd)
	switch {
	case !closed:
		return doc.Title, errors.New("it has no " + docEnd)
	case !utf8.ValidString(element):
		return doc.Title, errors.New("its text is not UTF-8")
	case len(body) > MaxTextBytes:
		return doc.Title, errTooLong
	}
	d.addProse(doc, d.extractedProse(doc.Title, body), nil)
	return "", nil
}

// docAttribute reads an attribute of a tag that has lost its last `">`. A value
// can hold bare quotes, so it ends only where the next attribute starts.
func docAttribute(tag, name string) string {
	_, value, _ := strings.Cut(tag, " "+name+`="`)
	if next := strings.Index(value, `="`); next >= 0 {
		value = value[:max(0, strings.LastIndex(value[:next], `" `))]
	}
	return strings.Clone(unescapeEntities(value))
}

// unescapeEntities leaves alone a bare "&", as in "?id=1&copy=2".
func unescapeEntities(s string) string {
	if !strings.Contains(s, ";") {
		return s
	}
	return html.UnescapeString(s)
}

func isExtracted(doc Document) bool { return strings.Contains(doc.URL, "?curid=") }

// hasExtractedLinks reports whether a JSON document is from WikiExtractor's
// --links. Its other JSON is JSON Lines as it stands, and keeps its offsets.
func hasExtractedLinks(doc Document) bool {
	return len(doc.Links) == 0 && isExtracted(doc) && strings.Contains(doc.Text, `a href="`)
}

// extractedProse turns anchors into links, drops the line that repeats the
// title, and mends the punctuation around the templates that were left out.
func (d *decoder) extractedProse(title, body string) prose.Prose {
	body = strings.TrimSpace(unescapeEntities(withUnixLineEnds(body)))
	if first, rest, _ := strings.Cut(body, "\n"); strings.TrimSpace(first) == title {
		body = rest
	}
	for line := range strings.Lines(body) {
		for {
			before, anchor, _ := strings.Cut(line, anchorStart)
			href, anchor, _ := strings.Cut(anchor, `">`)
			words, after, found := strings.Cut(anchor, "</a>")
			if !found {
				break
			}
			d.prose.Write(before)
			d.prose.OpenLink()
			d.prose.Write(words)
			d.prose.CloseLink(extractedTarget(href))
			line = after
		}
		d.prose.Write(line)
		d.prose.Break()
	}
	return d.prose.Finish()
}

func extractedTarget(href string) string {
	if decoded, err := url.PathUnescape(href); err == nil && utf8.ValidString(decoded) {
		href = decoded
	}
	if strings.Contains(href, "://") {
		return ""
	}
	return strings.Clone(pagetitle.Normal(href))
}
