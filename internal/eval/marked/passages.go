package marked

import (
	"fmt"
	"strings"

	record "github.com/factmill/factmill/fact"
)

// Text is someone else's document, of which a file holds only offsets.
type Text struct{ Text, Date string }

// passage reads "ID START-END a:START-END …". A mention counts from the start of the passage.
func (f *file) passage(line string) (doc document, _ spans, _ error) {
	var id string
	var at record.Span
	_, err := fmt.Sscanf(strings.TrimSpace(line), "%s %d-%d", &id, &at[0], &at[1])
	text := []rune(f.texts[id].Text)
	if err != nil || at[0] < 0 || at[0] >= at[1] || at[1] > len(text) {
		return doc, nil, fmt.Errorf("the documents that were given have no such passage as %q", line)
	}
	doc.Text, doc.Date = string(text[at[0]:at[1]]), f.texts[id].Date
	mentions := spans{}
	for _, word := range strings.Fields(line)[2:] {
		var letter rune
		_, err := fmt.Sscanf(word, "%c:%d-%d", &letter, &at[0], &at[1])
		if err != nil {
			return doc, nil, fmt.Errorf("expected a mention such as a:4-9, not %q", word)
		}
		mentions[letter] = append(mentions[letter], at)
	}
	return doc, mentions, nil
}
