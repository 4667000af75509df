package kb

import (
	"sort"
	"strings"
)

// A merged item is no entity of its own. All that is said of it goes to the item that it redirects to, and the
// list of absent ids keeps both, split by nameSeparator, so that its id is still found.

// maxRedirects is the longest chain that is followed. Replies of different days can even form a loop.
const maxRedirects = 16

// mergedInto returns the item at the end of id's redirects, or "".
func (b *builder) mergedInto(id string) string {
	target := b.redirects[id]
	for range maxRedirects {
		if b.redirects[target] == "" {
			return target
		}
		target = b.redirects[target]
	}
	return ""
}

// redirect returns the id that a merged item's leads to, or "".
func (k *KB) redirect(id string) string {
	row := sort.Search(k.absent.rows(), func(i int) bool { return k.stringAt(&k.absent, i) > id })
	from, to, _ := strings.Cut(k.stringAt(&k.absent, row), nameSeparator)
	if from != id {
		return ""
	}
	return to
}
