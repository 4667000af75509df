package schema

import (
	"errors"
	"regexp"
	"strings"
)

// Example is a text with the bytes at which it mentions each side of a fact.
type Example struct {
	Text            string
	Subject, Object [][2]int
}

var mark = regexp.MustCompile(`(?i)\[([^\[\]]+)\]\(\s*(subject|object)\s*\)`)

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
		return e, errors.New("an example must mark its sides, as in [Norvane](subject) bought [Keltrix](object)")
	}
	return e, nil
}
