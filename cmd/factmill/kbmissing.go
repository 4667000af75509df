package main

import (
	"bytes"
	"cmp"
	"fmt"
	"maps"
	"net/url"
	"slices"
	"strings"

	"github.com/factmill/factmill/internal/lang/pagetitle"
)

type kbMissingCmd struct {
	URLs bool `name:"urls" help:"Print wbgetentities addresses that fetch them, 50 at a time."`
	kbFlags
	documentFlags
}

func (*kbMissingCmd) Help() string {
	return `Lists the items of the pages and of what they link to, then the items and properties that the pages' statements refer to. Save the replies in a folder and ask again until nothing is listed. factmill itself fetches nothing.

Example:

	factmill kb missing --kb replies/ --urls export.xml`
}

func (c *kbMissingCmd) Run(s *session) error {
	var pages []string
	links := map[string]bool{}
	for doc, err := range c.documents(s, "reading pages") {
		if err != nil {
			return err
		}
		pages = append(pages, cmp.Or(doc.Entity, doc.Title))
		for _, link := range doc.Links {
			links[link.Target] = true
		}
	}
	k, err := c.openPaths(s, c.KB...) // empty in the first round
	if err != nil {
		return err
	}
	titles, ids := k.Missing(pages, slices.Collect(maps.Keys(links)))
	var out bytes.Buffer
	for _, list := range []struct {
		kind  string
		names []string
	}{{"title", titles}, {"id", ids}} {
		if c.URLs {
			for batch := range slices.Chunk(list.names, namesPerRequest) {
				fmt.Fprintln(&out, wikidataRequest(list.kind, batch, k.Language()))
			}
			continue
		}
		for _, name := range list.names {
			fmt.Fprintf(&out, "%s\t%s\n", list.kind, name)
		}
	}
	if err := k.Close(); err != nil {
		return err
	}
	s.notef("%d titles and %d ids are still needed", len(titles), len(ids))
	_, err = out.WriteTo(s.stdout)
	return err
}

// namesPerRequest is the API's limit for anyone but a bot.
const namesPerRequest = 50

func wikidataRequest(kind string, names []string, language string) string {
	query := url.Values{
		"action": {"wbgetentities"}, "format": {"json"}, "props": {"labels|aliases|claims|sitelinks|datatype"},
		"languages": {language + "|mul"}, "sitefilter": {pagetitle.Site(language)}, kind + "s": {strings.Join(names, "|")},
	}
	if kind == "title" {
		query.Set("sites", pagetitle.Site(language))
	}
	return "https://www.wikidata.org/w/api.php?" + query.Encode()
}
