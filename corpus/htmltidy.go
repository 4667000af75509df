package corpus

import (
	"slices"
	"strings"
	"unicode"

	"golang.org/x/net/html"
	"golang.org/x/net/html/atom"

	"github.com/factmill/factmill/corpus/internal/prose"
)

// A class or id names furniture if it has one of the first words, and no others than those and the second.
// So "cookie-banner" does, and "has-sidebar" and "related-party-transactions" do not.
var (
	furnitureWords = strings.Fields(`ad ads advert advertisement banner breadcrumb breadcrumbs comment commentlist comments consent cookie cookies
		disqus footer gdpr menu nav navbar navigation newsletter onetrust outbrain pagination popup promo recommended related respond share sharing
		sidebar social sponsored subscribe taboola trending widget`)
	layoutWords = strings.Fields(`area article articles bar block bottom box buttons container form global inner item items js law left links list main
		modal news notice overlay page panel post posts primary reader right sdk secondary section signup site slot stories thread tools top unit user wrap wrapper`)
	containers = []atom.Atom{atom.Div, atom.Section, atom.Article, atom.Header, atom.Ul, atom.Ol, atom.Li, atom.Form, atom.Table, atom.Td, atom.P}
)

func namesFurniture(name string) bool {
	var spaced strings.Builder
	previous := ' '
	for _, r := range name {
		if unicode.IsLower(previous) && unicode.IsUpper(r) {
			spaced.WriteByte(' ')
		}
		spaced.WriteRune(unicode.ToLower(r))
		previous = r
	}
	words := strings.FieldsFunc(spaced.String(), func(r rune) bool { return !unicode.IsLetter(r) })
	words = slices.DeleteFunc(words, func(word string) bool { return slices.Contains(layoutWords, word) })
	return len(words) > 0 && !slices.ContainsFunc(words, func(word string) bool { return !slices.Contains(furnitureWords, word) })
}

// removeFurniture takes out comments, banners and sidebars, unless they hold the main heading or all the paragraphs.
func removeFurniture(content *html.Node) {
	protected := map[*html.Node]bool{}
	for n := findElement(content, func(n *html.Node) bool { return n.DataAtom == atom.H1 }); n != nil; n = n.Parent {
		protected[n] = true
	}
	var furniture []*html.Node
	hasProse := false
	var visit func(*html.Node)
	visit = func(parent *html.Node) {
		for n := range parent.ChildNodes() {
			switch {
			case n.Type == html.TextNode:
				hasProse = hasProse || strings.ContainsAny(n.Data, ".?!")
			case n.Type != html.ElementNode || isHidden(n):
			case slices.Contains(containers, n.DataAtom) && !protected[n] &&
				slices.ContainsFunc(strings.Fields(attribute(n, "class")+" "+attribute(n, "id")), namesFurniture):
				furniture = append(furniture, n)
			default:
				visit(n)
			}
		}
	}
	visit(content)
	for _, n := range furniture {
		for hasProse && n.FirstChild != nil {
			n.RemoveChild(n.FirstChild)
		}
	}
}

// runInLists writes a short list into the sentence that introduces it, as in "founded by: Anna Leith and Boris Kamen."
func runInLists(content *html.Node) {
	for _, list := range slices.Collect(content.Descendants()) {
		if list.DataAtom != atom.Ul && list.DataAtom != atom.Ol || isHidden(list) {
			continue
		}
		lead := list.PrevSibling
		for lead != nil && lead.Type != html.ElementNode && strings.TrimSpace(lead.Data) == "" {
			lead = lead.PrevSibling
		}
		if lead == nil || lead.DataAtom != atom.P || !strings.HasSuffix(wordsIn(lead), ":") {
			continue
		}
		items := shortItems(list)
		for i, item := range items {
			joint := ", "
			if i == 0 {
				joint = " "
			} else if i == len(items)-1 {
				joint = " and "
			}
			list.RemoveChild(item)
			item.DataAtom = atom.Span
			lead.AppendChild(&html.Node{Type: html.TextNode, Data: joint})
			lead.AppendChild(item)
		}
		if len(items) > 0 {
			lead.AppendChild(&html.Node{Type: html.TextNode, Data: "."})
		}
	}
}

// shortItems returns a list's items if they are few, and each is a phrase.
func shortItems(list *html.Node) (items []*html.Node) {
	const maxItems, maxWords = 10, 6
	for item := range list.ChildNodes() {
		if item.DataAtom != atom.Li {
			continue
		}
		if len(items) == maxItems || findElement(item, func(n *html.Node) bool { return slices.Contains(prose.BlockElements, n.DataAtom) }) != nil {
			return nil
		}
		words := wordsIn(item)
		if words == "" || strings.Count(words, " ") >= maxWords || prose.EndsSentence(words) || strings.ContainsAny(words, ",;:") {
			return nil
		}
		items = append(items, item)
	}
	return items
}

func wordsIn(n *html.Node) string {
	var words prose.Builder
	writeChildren(&words, n)
	return words.FinishLine()
}
