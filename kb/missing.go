package kb

import (
	"slices"
	"strings"

	"github.com/factmill/factmill/kb/internal/kbsource"
)

// Missing lists what to fetch from Wikidata next so that the KB covers some pages, given by title or
// id, and the titles that they link to. That is an item for each of those, the items that the pages'
// own statements refer to, and the properties in use. What Wikidata has said it lacks is left out.
// Both lists are sorted.
func (k *KB) Missing(pages, links []string) (titles, ids []string) {
	needItem := func(e Entity) {
		if !k.Loaded(e) {
			ids = append(ids, k.ID(e))
		}
	}
	for _, link := range links {
		if _, ok := k.ByTitle(link); !ok {
			titles = append(titles, link)
		}
	}
	for _, page := range pages {
		e, ok := k.Lookup(page)
		if !ok {
			e, ok = k.ByTitle(page)
		}
		switch {
		case ok:
			needItem(e)
			for _, s := range k.Out(e) {
				needItem(s.Entity)
			}
		case kbsource.WikidataID(page, "") != "":
			ids = append(ids, page)
		default:
			titles = append(titles, page)
		}
	}
	for p := range Property(k.Properties()) {
		s := k.storedSchema(p)
		if s.count > 0 && s.stated&kbsource.Declared == 0 && kbsource.WikidataID(k.PropertyID(p), "") != "" {
			ids = append(ids, k.PropertyID(p))
		}
	}
	return k.worthAsking(titles), k.worthAsking(ids)
}

func (k *KB) worthAsking(names []string) []string {
	slices.Sort(names)
	return slices.DeleteFunc(slices.Compact(names), func(name string) bool {
		_, absent := k.find(&k.absent, 0, k.absent.rows(), name)
		return absent || name == "" || strings.ContainsAny(name, "|\x1f\t\r\n") // no title holds these
	})
}
