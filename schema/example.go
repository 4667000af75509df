package schema

import (
	"errors"
	"iter"
	"regexp"
	"strings"
)

// Example is a text with the bytes at which it mentions each side of a fact.
type Example struct {
	Text            string
	Subject, Object [][2]int
}

var mark = regexp.MustCompile(`(?i)\[\s*([^\[\]\s][^\[\]]*?)\s*\] ?\(\s*(subject|object)\s*\)`)

// ParseExample reads the markup of an example.
func ParseExample(marked string) (Example, error) {
	var e Example
	done := 0
	for _, at := range mark.FindAllStringSubmatchIndex(marked, -1) {
		side, words := &e.Object, marked[at[2]:at[3]]
		if strings.EqualFold(marked[at[4]:at[5]], "subject") {
			side = &e.Subject
		}
		e.Text += marked[done:at[0]]
		*side = append(*side, [2]int{len(e.Text), len(e.Text) + len(words)})
		e.Text, done = e.Text+words, at[1]
	}
	e.Text += marked[done:]
	if e.Subject == nil || e.Object == nil {
		return e, errors.New("an example must mark both its sides, as in [Norvane](subject) bought [Keltrix](object)")
	}
	return e, nil
}

// Examples yields each example of a valid schema, with the id of its relation.
func (s *Schema) Examples() iter.Seq2[string, Example] {
	return func(yield func(string, Example) bool) {
		for _, r := range s.Relations {
			for _, marked := range r.Examples {
				if example, err := ParseExample(marked); err == nil && !yield(r.ID, example) {
					return
				}
			}
		}
	}
}
