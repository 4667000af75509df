package kb

import (
	"strings"
	"unicode"

	"github.com/factmill/factmill/internal/lang/pagetitle"
	"github.com/factmill/factmill/kb/internal/kbsource"
)

// isCode tells ids such as Q42 and /m/02jx from names such as Acme and Boeing 747.
func isCode(id string) bool {
	return strings.HasPrefix(id, "/") || strings.ContainsAny(id, "0123456789") && !strings.Contains(id, " ")
}

func isIRI(id string) bool {
	return strings.HasPrefix(id, "http://") || strings.HasPrefix(id, "https://")
}

// titleInIRI returns the Wikipedia title that a DBpedia resource is named after, or "".
func titleInIRI(id string) string {
	if !isIRI(id) {
		return ""
	}
	_, path, _ := strings.Cut(id, "dbpedia.org/resource/")
	return kbsource.PageTitle(path)
}

// nameInIRI returns the words that an IRI ends with: "birth Place" for …/ontology/birthPlace.
func nameInIRI(id string) (string, bool) {
	if !isIRI(id) {
		return "", false
	}
	if title := titleInIRI(id); title != "" {
		return title, true
	}
	id = strings.TrimRight(id, "/#")
	var name strings.Builder
	previous := ' '
	for _, r := range kbsource.PageTitle(id[strings.LastIndexAny(id, "/#")+1:]) {
		if unicode.IsLower(previous) && unicode.IsUpper(r) {
			name.WriteByte(' ')
		}
		name.WriteRune(r)
		previous = r
	}
	return name.String(), true
}

// withoutQualifier turns the title "Mercury (planet)" into "Mercury".
func withoutQualifier(title string) string {
	name, _ := pagetitle.Cut(title)
	return name
}
