package corpus

import (
	"slices"
	"strings"

	"github.com/factmill/factmill/internal/lang/pagetitle"
)

// A selection is the pages that the user chose. The nil selection holds every page.
type selection struct {
	categories, titles map[string]bool
}

func newSelection(categories, titles []string) *selection {
	if len(categories) == 0 && len(titles) == 0 {
		return nil
	}
	s := &selection{categories: map[string]bool{}, titles: map[string]bool{}}
	for _, category := range categories {
		s.categories[categoryKey(category)] = true
		if prefix, name, ok := strings.Cut(category, ":"); ok && !strings.Contains(prefix, " ") && !strings.HasPrefix(name, " ") {
			s.categories[categoryKey(name)] = true // as in Kategorie:Frau
		}
	}
	for _, title := range titles {
		s.titles[pagetitle.Normal(title)] = true
	}
	return s
}

func (s *selection) has(title string, categories []string) bool {
	return s == nil || s.titles[pagetitle.Normal(title)] ||
		slices.ContainsFunc(categories, func(category string) bool { return s.categories[categoryKey(category)] })
}

// needsCategories reports whether has looks at a page's categories.
func (s *selection) needsCategories() bool { return s != nil && len(s.categories) > 0 }

// categoryKey is the same for every way of typing a category's name.
func categoryKey(name string) string {
	return strings.TrimSpace(strings.TrimPrefix(strings.ToLower(pagetitle.Normal(name)), "category:"))
}
