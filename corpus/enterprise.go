package corpus

import (
	"cmp"
	"strings"

	"github.com/valyala/fastjson"
	"golang.org/x/net/html"
)

// decodeEnterprisePage reads a line of a Wikimedia Enterprise dump. Its HTML has the templates written out.
func (d *decoder) decodeEnterprisePage(page *fastjson.Object) error {
	if page.Get("namespace").GetInt("identifier") != 0 {
		return nil
	}
	doc := Document{Title: scalar(page.Get("name")), URL: scalar(page.Get("url")), Entity: scalar(page.Get("main_entity").Get("identifier"))}
	script := scriptOfDatabase(scalar(page.Get("is_part_of").Get("identifier")))
	doc.URL = cmp.Or(permanentURL(script, doc.Title, scalar(page.Get("version").Get("identifier"))), doc.URL)
	for _, redirect := range page.Get("redirects").GetArray() {
		d.add(Document{Title: scalar(redirect.Get("name")), Redirect: doc.Title}, nil)
	}
	var categories []string
	for _, category := range page.Get("categories").GetArray() {
		categories = append(categories, scalar(category.Get("name")))
	}
	markup := scalar(page.Get("article_body").Get("html"))
	if markup == "" {
		return d.addWikitext(doc, nil, scalar(page.Get("article_body").Get("wikitext")), categories)
	}
	if !d.chosen.has(doc.Title, categories) {
		return nil
	}
	root, err := html.Parse(strings.NewReader(markup))
	if err != nil {
		return err
	}
	doc.Disambiguation = strings.Contains(markup, "mw:PageProp/disambiguation")
	return d.addElement(doc, root, categories)
}
