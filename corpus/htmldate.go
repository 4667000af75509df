package corpus

import (
	"cmp"
	"slices"
	"strings"

	"golang.org/x/net/html"
	"golang.org/x/net/html/atom"
)

// publicationNames are what Open Graph, schema.org, Dublin Core and journals call the day on which a page came out.
var publicationNames = []string{
	"article:published_time", "og:published_time", "datepublished", "dc.date", "dc.date.issued", "dcterms.date", "dcterms.issued", "dcterms.created",
	"citation_publication_date", "citation_date", "date", "pubdate", "publishdate", "publish-date", "parsely-pub-date",
}

// publicationDate returns the first date in a page's metadata or, failing that, the <time> that heads its article.
func publicationDate(root *html.Node) string {
	inHeader := ""
	for n := range root.Descendants() {
		name := cmp.Or(attribute(n, "itemprop"), attribute(n, "property"), attribute(n, "name"))
		day := ""
		switch {
		case name != "" && slices.Contains(publicationNames, strings.ToLower(name)):
			day = dateOf(strings.TrimSpace(cmp.Or(attribute(n, "content"), attribute(n, "datetime"))))
		case n.DataAtom == atom.Script && attribute(n, "type") == "application/ld+json" && n.FirstChild != nil:
			_, rest, _ := strings.Cut(n.FirstChild.Data, `"datePublished"`)
			value, _, _ := strings.Cut(strings.TrimLeft(rest, ": \t\r\n\""), `"`)
			day = dateOf(value)
		case n.DataAtom == atom.Time && inHeader == "" && headsArticle(n):
			inHeader = dateOf(attribute(n, "datetime"))
		}
		if day != "" {
			return day
		}
	}
	return inHeader
}

// headsArticle tells a byline's <time> from one in a sentence, or in a teaser for another page.
func headsArticle(time *html.Node) bool {
	for n := range time.Ancestors() {
		if n.DataAtom == atom.Header {
			return slices.ContainsFunc(slices.Collect(n.ChildNodes()), func(child *html.Node) bool { return child.DataAtom == atom.H1 })
		}
	}
	return slices.ContainsFunc(time.Attr, func(a html.Attribute) bool { return a.Key == "pubdate" })
}
