package export

import (
	"fmt"
	"io"
	"net/netip"
	"net/url"
	"path"
	"slices"
	"strings"

	"github.com/factmill/factmill/fact"
	"github.com/factmill/factmill/internal/lang/date"
)

// QuickStatements takes every date as Gregorian, and text does not say which calendar it uses.
const (
	firstGregorianYear = 1583
	firstBritishYear   = 1753 // Until then English sources give days in the Julian calendar.
	lastJulianYear     = 1923 // Greece was the last to leave it.
)

// julianMarks are how a sentence says that it gives a Julian date, or both.
var julianMarks = [...]string{"O.S.", "O. S.", "Old Style", "old style", "Julian calendar"}

// wikis gives the Wikidata item of each Wikipedia in English.
var wikis = [...]struct{ host, item string }{{"en.wikipedia.org", "Q328"}, {"simple.wikipedia.org", "Q200183"}}

// writeQuickStatements writes version 1 commands. The only text in them is URLs, which are escaped: the format has no escapes.
func writeQuickStatements(j *job, w io.Writer) error {
	for f, err := range j.kept(unfitForWikidata) {
		if err != nil {
			return err
		}
		value := string(f.Object)
		if d, ok := objectOf(&f).date(); ok {
			value = wikidataTime(d)
		}
		cells := reference(&f)
		if len(cells) == 0 {
			j.report.Unreferenced++
		}
		cells = append([]string{string(f.Subject), f.Property, value}, cells...)
		if _, err := io.WriteString(w, strings.Join(cells, "\t")+"\n"); err != nil {
			return err
		}
	}
	return nil
}

func unfitForWikidata(f *fact.Fact, accepted bool) string {
	d, isDate := objectOf(f).date()
	switch {
	case !isWikidata(string(f.Subject), 'Q') || !isWikidata(f.Property, 'P') || !isDate && !isWikidata(string(f.Object), 'Q'):
		return "without Wikidata ids"
	case f.Status != fact.New && !accepted:
		return "neither new nor accepted"
	case f.Approximate:
		return "with an approximate date"
	case isDate && mayBeJulian(d, f.Evidence):
		return "with a date that may be Julian"
	}
	return ""
}

func mayBeJulian(d date.Date, evidence []fact.Evidence) bool {
	if d.Year < firstGregorianYear || d.Year < firstBritishYear && d.Month != 0 {
		return true
	}
	return d.Year <= lastJulianYear && slices.ContainsFunc(evidence, func(e fact.Evidence) bool {
		return slices.ContainsFunc(julianMarks[:], func(mark string) bool { return strings.Contains(e.Sentence, mark) })
	})
}

func wikidataTime(d date.Date) string {
	precision := 9 + min(d.Month, 1) + min(d.Day, 1) // 9 is a year, 10 a month and 11 a day.
	return fmt.Sprintf("+%04d-%02d-%02dT00:00:00Z/%d", d.Year, d.Month, d.Day, precision)
}

// reference returns the source properties and values for the first evidence that has a public URL.
func reference(f *fact.Fact) (cells []string) {
	for _, e := range f.Evidence {
		if page, ok := publicURL(e.URL); ok {
			cells = pageReference(strings.ToLower(page.Hostname()), e.URL)
		}
		if _, ok := publicURL(e.Source); ok && !slices.Contains(cells, "S854") {
			cells = append(cells, "S854", quotedURL(e.Source))
		}
		if len(cells) > 0 {
			break
		}
	}
	return cells
}

// publicURL is webURL for an address that anyone could open. One with a password, or on a private
// network, is no reference, and Wikidata would show it to the world.
func publicURL(s string) (*url.URL, bool) {
	u, ok := webURL(s)
	if !ok || u.User != nil {
		return nil, false
	}
	host := strings.TrimSuffix(strings.ToLower(u.Hostname()), ".")
	if address, err := netip.ParseAddr(host); err == nil {
		return u, address.IsGlobalUnicast() && !address.IsPrivate()
	}
	return u, strings.Contains(host, ".") && !slices.Contains(privateDomains[:], path.Ext(host))
}

var privateDomains = [...]string{".local", ".localhost", ".localdomain", ".internal", ".intranet", ".corp", ".lan", ".home", ".arpa"}

func pageReference(host, address string) []string {
	for _, wiki := range wikis {
		if wiki.host == strings.Replace(host, ".m.", ".", 1) {
			return []string{"S143", wiki.item, "S4656", quotedURL(address)}
		}
	}
	if strings.HasSuffix(host, ".wikipedia.org") {
		return []string{"S4656", quotedURL(address)}
	}
	return []string{"S854", quotedURL(address)}
}

// quotedURL leaves nothing that ends a string, starts a command or, as /* does, starts an edit summary.
func quotedURL(address string) string {
	return `"` + percentEncode(address, func(c byte) bool { return c > ' ' && c < 0x7f && strings.IndexByte(`"|*<>\`, c) < 0 }) + `"`
}
