package kb

// OfPage returns the entity that a page is about, by the id that it gives or else by its title; or None.
func (k *KB) OfPage(id, title string) Entity {
	if id != "" {
		e, _ := k.Lookup(id)
		return e
	}
	if e, ok := k.ByTitle(title); ok && title != "" {
		return e
	}
	// A table of names has no titles, and its labels stand in for them.
	if named := k.Named(NameKey(title)); len(named) == 1 && len(k.titles.keys) == 0 {
		return named[0].Entity
	}
	return None
}
