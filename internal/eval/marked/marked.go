// Package marked turns texts whose mentions and facts are marked in line into gold documents.
// The header of models/sentences.txt describes the markup.
package marked

import (
	"cmp"
	"encoding/json"
	"errors"
	"fmt"
	"maps"
	"regexp"
	"slices"
	"strings"
	"unicode/utf8"
)

var mention = regexp.MustCompile(`\[([a-z]) ([^\[\]]+)\]`)

// spans has the mentions of each letter, in code points.
type spans map[rune][][2]int

type document struct {
	ID      string     `json:"id"`
	Text    string     `json:"text"`
	Checked []string   `json:"checked"`
	Facts   []goldFact `json:"facts"`
}

type goldFact struct {
	Property string   `json:"property"`
	Subject  [][2]int `json:"subject"`
	Object   [][2]int `json:"object"`
}

// Gold returns the texts of a file as gold JSON Lines.
func Gold(source string) ([]byte, error) {
	var out []byte
	for i, line := range strings.Split(source, "\n") {
		if strings.TrimSpace(line) == "" || line[0] == '#' {
			continue
		}
		doc, err := parseLine(line)
		doc.ID = fmt.Sprint("sentence-", i+1)
		record, jsonErr := json.Marshal(doc)
		if err != nil || jsonErr != nil {
			return nil, fmt.Errorf("line %d: %w", i+1, cmp.Or(err, jsonErr))
		}
		out = append(append(out, record...), '\n')
	}
	return out, nil
}

func parseLine(line string) (document, error) {
	marked, labels, _ := strings.Cut(strings.TrimSpace(line), "|")
	text, mentions := parseText(strings.TrimSpace(marked))
	doc := document{Text: text, Checked: checked, Facts: []goldFact{}}
	if text == "" || strings.ContainsAny(text, "[]") {
		return doc, errors.New("expected a text with mentions written as [a Name]")
	}
	written, err := parseFacts(labels, mentions)
	if err != nil {
		return doc, err
	}
	unused := maps.Clone(mentions)
	for _, f := range withImplied(written) {
		doc.Facts = append(doc.Facts, goldFact{f.property, mentions[f.subject], mentions[f.object]})
		delete(unused, f.subject)
		delete(unused, f.object)
	}
	if len(unused) > 0 {
		return doc, fmt.Errorf("entity %c is marked but is in no fact", slices.Min(slices.Collect(maps.Keys(unused))))
	}
	return doc, nil
}

func parseText(marked string) (text string, _ spans) {
	mentions, done := spans{}, 0
	for _, at := range mention.FindAllStringSubmatchIndex(marked, -1) {
		letter, name := rune(marked[at[2]]), marked[at[4]:at[5]]
		text += marked[done:at[0]]
		start := utf8.RuneCountInString(text)
		mentions[letter] = append(mentions[letter], [2]int{start, start + utf8.RuneCountInString(name)})
		text, done = text+name, at[1]
	}
	return text + marked[done:], mentions
}

func parseFacts(labels string, mentions spans) (facts []fact, _ error) {
	if labels == "" {
		return nil, nil
	}
	for label := range strings.SplitSeq(labels, ";") {
		fields := strings.Fields(label)
		if len(fields) != 3 {
			return nil, fmt.Errorf("expected subjects, properties and objects in %q", label)
		}
		for property := range strings.SplitSeq(fields[1], ",") {
			if property != within && !slices.Contains(checked, property) {
				return nil, fmt.Errorf("unknown property %s", property)
			}
			for _, subject := range fields[0] {
				for _, object := range fields[2] {
					if subject == object || mentions[subject] == nil || mentions[object] == nil {
						return nil, fmt.Errorf("%q must join two different marked entities", label)
					}
					facts = append(facts, fact{subject, property, object})
				}
			}
		}
	}
	return facts, nil
}
