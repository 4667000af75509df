package marked

import (
	"fmt"
	"net/url"
	"strings"

	record "github.com/factmill/factmill/fact"
)

// Text is someone else's document, of which a file holds only offsets.
type Text struct{ Text, Date string }

// passage reads "ID START-END a:START-END b:P:START-END …". A mention counts from the start of the passage.
// The id is escaped as a part of a URL's path is.
func (f *file) passage(line string) (doc document, _ marks, _ error) {
	var id string
	var at record.Span
	_, err := fmt.Sscanf(strings.TrimSpace(line), "%s %d-%d", &id, &at[0], &at[1])
	id, _ = url.PathUnescape(id) // Empty if it cannot be, which is no text's.
	text := []rune(f.texts[id].Text)
	if err != nil || at[0] < 0 || at[0] >= at[1] || at[1] > len(text) {
		return doc, marks{}, fmt.Errorf("the documents that were given have no such passage as %q", line)
	}
	doc.Text, doc.Date = string(text[at[0]:at[1]]), f.texts[id].Date
	mentions := newMarks()
	for _, word := range strings.Fields(line)[2:] {
		last := strings.LastIndexByte(word, ':')
		_, err := fmt.Sscanf(word[last+1:], "%d-%d", &at[0], &at[1])
		if err != nil || last < 1 {
			return doc, marks{}, fmt.Errorf("expected a mention such as a:4-9, not %q", word)
		}
		mentions.add(rune(word[0]), strings.TrimPrefix(word[1:last], ":"), at)
	}
	return doc, mentions, nil
}
