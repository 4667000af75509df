// Package wikitext turns the markup of a MediaWiki page into prose, with its
// links and citations.
//
// A dump does not hold its templates' output, and running them would take
// MediaWiki and Lua. So the templates that carry words of a sentence (dates,
// measures, names, languages) are written out from a table, and the rest go,
// with tables, pictures, headings and the closing sections of references.
//
// There are two passes, each linear in the page. The first pairs up brackets
// and tags, so the second can step over any construct at once, and knows when
// one is never closed: that costs at most the rest of its line, and no whole sentence.
package wikitext

import (
	"fmt"
	"math"
	"slices"

	"github.com/factmill/factmill/corpus/internal/prose"
	"github.com/factmill/factmill/internal/lang/pagetitle"
)

// MaxDepth is how deeply templates and links may nest. It is MediaWiki's own limit.
const MaxDepth = 100

// ErrTooDeep is the refusal of a page that nests past MaxDepth.
var ErrTooDeep = fmt.Errorf("templates or links are nested more than %d deep", MaxDepth)

// An Article is the source of one page, which must be valid UTF-8.
type Article struct {
	Site          *Site
	Title, Source string
}

// A Converter holds one goroutine's working memory. The zero value is ready to use.
type Converter struct {
	scanner
	page      Article
	templates map[string]func(call)

	out      *prose.Builder
	builders [MaxDepth + 2]prose.Builder // the page's, then one for each open call of plain
	asides   int                         // open calls of plain
	depth    int
	tooDeep  bool
	args     []argument // a stack, shared by the open templates

	italic, bold bool
	inItem       bool // the line is a list item, so its end is the paragraph's

	salvagedTo int // the end of the last line that had unclosed markup

	sources map[int]source    // by where a footnote's contents start
	works   map[string]source // by author and year; nil until a short footnote needs it
}

// Convert returns the prose of a page.
func (c *Converter) Convert(page Article) (prose.Prose, error) {
	if err := c.start(page); err != nil {
		return prose.Prose{}, err
	}
	c.render(span{c.startLine(0, len(c.src)), len(c.src)})
	text := c.out.Finish()
	if c.tooDeep {
		return prose.Prose{}, ErrTooDeep
	}
	return text, nil
}

// Disambiguation reports whether the last page only lists namesakes.
func (c *Converter) Disambiguation() bool { return c.disambiguation }

// Categories returns the categories that a page names, not those that its templates add.
func (c *Converter) Categories(page Article) ([]string, error) {
	if err := c.start(page); err != nil {
		return nil, err
	}
	var names []string
	for at, end := range c.ends {
		if end > 0 && c.has(at, "[[") {
			target, _ := c.cut(span{at + 2, int(end) - 2})
			if kind, name := page.Site.classify(c.text(target)); kind == categoryLink {
				names = append(names, pagetitle.Normal(name))
			}
		}
	}
	return slices.Clip(names), nil
}

func (c *Converter) start(page Article) error {
	if len(page.Source) > math.MaxInt32 {
		return fmt.Errorf("a page of %d bytes is too long", len(page.Source))
	}
	c.page, c.out, c.templates = page, &c.builders[0], templates()
	c.tooDeep, c.italic, c.bold, c.inItem = false, false, false, false
	c.sources, c.works, c.salvagedTo = map[int]source{}, nil, 0
	return c.scanPage(page.Source)
}
