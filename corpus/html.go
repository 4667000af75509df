package corpus

import (
	"bytes"
	"cmp"
	"fmt"
	"io"
	"net/url"
	"slices"
	"strings"
	"unicode/utf8"

	"golang.org/x/net/html"
	"golang.org/x/net/html/atom"
	"golang.org/x/net/html/charset"

	"github.com/factmill/factmill/corpus/internal/prose"
	"github.com/factmill/factmill/corpus/internal/wikitext"
	"github.com/factmill/factmill/internal/lang/pagetitle"
)

// What is not prose: by element, by ARIA role, and by the classes of MediaWiki's pages.
var (
	hiddenElements = []atom.Atom{
		atom.Head, atom.Script, atom.Style, atom.Noscript, atom.Template, atom.Nav, atom.Aside, atom.Footer, atom.Button,
		atom.Select, atom.Textarea, atom.Label, atom.Dialog, atom.Iframe, atom.Object, atom.Svg, atom.Canvas, atom.Audio,
		atom.Video, atom.Figcaption, atom.Rt, atom.Rp, atom.Del, atom.S, atom.Strike,
	}
	hiddenRoles   = []string{"navigation", "banner", "contentinfo", "complementary", "search", "dialog", "doc-noteref"}
	hiddenClasses = []string{
		"infobox", "navbox", "sidebar", "hatnote", "ambox", "metadata", "noprint", "references", "reflist", "refbegin", "toc",
		"thumb", "catlinks", "printfooter", "mw-editsection", "mw-portlet", "IPA", "sr-only", "visually-hidden",
		"footnote-ref", "footnote-backref",
	}
)

func splitHTML(s *stream) error {
	return s.whole(func(d *decoder, data []byte) error {
		var page io.Reader = bytes.NewReader(data)
		if !utf8.Valid(data) { // A page that is valid was saved as UTF-8, whatever it still declares.
			encoding, name, _ := charset.DetermineEncoding(data, "")
			if name == "utf-8" {
				return checkUTF8(data)
			}
			page = encoding.NewDecoder().Reader(page)
		}
		return d.addHTML(page, "")
	})
}

// htmlText returns the prose of a message's HTML.
func (d *decoder) htmlText(page []byte) (string, error) {
	root, err := html.Parse(bytes.NewReader(page))
	if err != nil {
		return "", err
	}
	runInLists(root)
	writeChildren(&d.prose, root)
	return d.prose.Finish().Text, nil
}

// addHTML adds the prose of a page: all of it that is not marked as furniture.
// Guessing at "the article" by its looks would lose text in silence.
func (d *decoder) addHTML(page io.Reader, title string) error {
	root, err := html.Parse(page)
	if err != nil {
		return fmt.Errorf("cannot be read as HTML: %w", err)
	}
	content := cmp.Or(findElement(root, isMain), root)
	removeFurniture(content)
	runInLists(content)
	doc := Document{ID: d.fileID(), Title: cmp.Or(title, d.pageTitle(root, content)), URL: canonicalURL(root), Date: publicationDate(root)}
	return d.addElement(doc, content, nil)
}

func (d *decoder) addElement(doc Document, content *html.Node, categories []string) error {
	writeChildren(&d.prose, content)
	text := d.prose.Finish()
	if len(text.Text) > MaxTextBytes {
		return errTooLong
	}
	text.Text = unwrap(text.Text) // A <br> is as ambiguous as a line end in plain text.
	if text.Text == "" {
		d.skipped = append(d.skipped, fmt.Errorf("%s: the page has no text; if a script writes it, save the page from a browser", d.file))
	}
	d.addProse(doc, text, categories)
	return nil
}

func isMain(n *html.Node) bool {
	return (n.DataAtom == atom.Main || attribute(n, "role") == "main") && !isHidden(n)
}

// pageTitle prefers the main heading when the title is that with the site's name added.
func (d *decoder) pageTitle(root, content *html.Node) string {
	words := func(within *html.Node, name atom.Atom) string {
		if n := findElement(within, func(n *html.Node) bool { return n.DataAtom == name && n.Namespace == "" }); n != nil {
			writeChildren(&d.prose, n)
		}
		return d.prose.FinishLine()
	}
	title, heading := words(root, atom.Title), words(content, atom.H1)
	if heading != "" && (title == "" || strings.Contains(title, heading)) {
		return heading
	}
	return title
}

func canonicalURL(root *html.Node) string {
	link := findElement(root, func(n *html.Node) bool { return n.DataAtom == atom.Link && attribute(n, "rel") == "canonical" })
	if link == nil || !strings.HasPrefix(attribute(link, "href"), "http") {
		return ""
	}
	return attribute(link, "href")
}

func writeChildren(out *prose.Builder, parent *html.Node) {
	for n := range parent.ChildNodes() {
		switch {
		case n.Type == html.TextNode && parent.DataAtom == atom.Pre:
			for line := range strings.Lines(n.Data) {
				out.Write(line)
				if strings.HasSuffix(line, "\n") {
					out.EndLine()
				}
			}
		case n.Type == html.TextNode:
			out.Write(n.Data)
		case n.Type != html.ElementNode:
		case isHidden(n):
			out.Gap()
		default:
			writeElement(out, n)
		}
	}
}

func writeElement(out *prose.Builder, n *html.Node) {
	switch {
	case n.DataAtom == atom.A:
		out.OpenLink()
		writeChildren(out, n)
		out.CloseLink(linkedTitle(n))
	case n.DataAtom == atom.Br:
		out.EndLine()
	case n.DataAtom == atom.Math:
		out.Hole()
	case n.DataAtom == atom.Sup:
		var raised prose.Builder
		writeChildren(&raised, n)
		out.WriteRaised(raised.FinishLine())
	case n.DataAtom == atom.Pre && n.FirstChild != nil && n.FirstChild.DataAtom == atom.Code:
		out.Break()
	case slices.Contains(prose.BlockElements, n.DataAtom):
		out.Break()
		writeChildren(out, n)
		out.Break()
	default:
		writeChildren(out, n)
	}
}

// isFootnoteMark finds a raised link to a place in the same page.
func isFootnoteMark(n *html.Node) bool {
	isLocal := func(a *html.Node) bool {
		return a != nil && a.DataAtom == atom.A && strings.Contains(attribute(a, "href"), "#")
	}
	return n.DataAtom == atom.Sup && (isLocal(n.FirstChild) || isLocal(n.Parent) && n.PrevSibling == nil)
}

func isHidden(n *html.Node) bool {
	if n.DataAtom == atom.Html || n.DataAtom == atom.Body {
		return false // scripts show these once the page has loaded
	}
	if slices.Contains(hiddenElements, n.DataAtom) || isFootnoteMark(n) || n.DataAtom == atom.Header && n.Parent.DataAtom == atom.Body && hasNav(n) {
		return true
	}
	return slices.ContainsFunc(n.Attr, func(a html.Attribute) bool {
		switch a.Key {
		case "role":
			return slices.Contains(hiddenRoles, a.Val)
		case "class":
			return slices.ContainsFunc(strings.Fields(a.Val), func(class string) bool { return slices.Contains(hiddenClasses, class) })
		case "style":
			style := strings.ToLower(strings.ReplaceAll(a.Val, " ", ""))
			return strings.Contains(style, "display:none") || strings.Contains(style, "visibility:hidden")
		}
		return a.Key == "hidden" && a.Val != "until-found" // which a search of the page unfolds
	})
}

// hasNav reports whether a header is the site's banner, with its links, and not the text's own.
func hasNav(header *html.Node) bool {
	return findElement(header, func(n *html.Node) bool { return n.DataAtom == atom.Nav || n.DataAtom == atom.A }) != nil
}

// otherWikis have pages whose titles name no entity.
var otherWikis = []string{"wiktionary.org", "wikidata.org", "wikimedia.org", "wikisource.org", "wikibooks.org", "wikinews.org", "github.com"}

// linkedTitle is the title of the wiki page that an anchor leads to, or "". Other addresses name no entity.
func linkedTitle(anchor *html.Node) string {
	u, err := url.Parse(attribute(anchor, "href"))
	if err != nil || slices.ContainsFunc(otherWikis, func(host string) bool { return strings.HasSuffix(u.Host, host) }) {
		return ""
	}
	_, title, found := strings.Cut(u.Path, "/wiki/")
	if !found && attribute(anchor, "rel") == "mw:WikiLink" {
		title = strings.TrimPrefix(u.Path, "./")
	}
	if !utf8.ValidString(title) || !new(wikitext.Site).IsArticle(title) {
		return ""
	}
	return pagetitle.Normal(title)
}

func findElement(root *html.Node, match func(*html.Node) bool) *html.Node {
	for n := range root.Descendants() {
		if n.Type == html.ElementNode && match(n) {
			return n
		}
	}
	return nil
}

func attribute(n *html.Node, name string) string {
	for _, a := range n.Attr {
		if a.Key == name {
			return a.Val
		}
	}
	return ""
}
