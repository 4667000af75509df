// Package marked turns texts whose mentions and facts are marked in line into gold documents.
// models/labels/README.md describes the markup.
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

	record "github.com/factmill/factmill/fact"
	"github.com/factmill/factmill/internal/eval/gold"
)

var mention = regexp.MustCompile(`\[([a-zA-Z]):?([POLMDQT]?~?) ([^\[\]]+)\]`)

// spans has the mentions of each letter, in code points.
type spans map[rune][]record.Span

// marks are a text's mentions, and what they say of each letter's entity.
type marks struct {
	spans
	entities map[rune]gold.Entity
}

var types = map[string]string{"P": "person", "O": "organisation", "L": "place", "M": "other", "D": "date", "Q": "quantity", "T": "term"}

func newMarks() marks { return marks{spans{}, map[rune]gold.Entity{}} }

// add notes a mention. kind may hold the letter of a type, and then "~" for a pronoun or a description.
func (m marks) add(letter rune, kind string, at record.Span) {
	kind, refers := strings.CutSuffix(kind, "~")
	e := m.entities[letter]
	e.Type = cmp.Or(types[kind], e.Type)
	if refers {
		e.References = append(e.References, at)
	} else {
		e.Spans = append(e.Spans, at)
	}
	m.spans[letter], m.entities[letter] = append(m.spans[letter], at), e
}

type document struct {
	ID        string        `json:"id"`
	Date      string        `json:"date,omitempty"`
	Text      string        `json:"text"`
	Checked   []string      `json:"checked"`
	Facts     []gold.Fact   `json:"facts"`
	Negatives []gold.Fact   `json:"negatives,omitempty"`
	Entities  []gold.Entity `json:"entities,omitempty"`
}

// file is what the settings of a file have said so far.
type file struct {
	guide *guide
	date  string
	lists map[string][]string
	texts map[string]Text
}

// Gold returns the texts of a file as gold JSON Lines.
func Gold(source string) ([]byte, error) { return GoldWith(source, nil) }

// GoldWith is Gold for a file that also labels passages of texts, which are given by their ids.
func GoldWith(source string, texts map[string]Text) ([]byte, error) {
	var out []byte
	f := file{guide: &encyclopedia, lists: map[string][]string{}, texts: texts}
	for i, line := range strings.Split(source, "\n") {
		docs, err := f.read(strings.TrimSpace(line))
		for n, doc := range docs {
			doc.ID = fmt.Sprint("sentence-", i+1, strings.Repeat("+", n))
			data, jsonErr := json.Marshal(doc)
			out, err = append(append(out, data...), '\n'), cmp.Or(err, jsonErr)
		}
		if err != nil {
			return nil, fmt.Errorf("line %d: %w", i+1, err)
		}
	}
	return out, nil
}

func (f *file) read(line string) (docs []document, _ error) {
	marked, labels, _ := strings.Cut(line, "|")
	switch {
	case line == "" || line[0] == '#':
		return nil, nil
	case line[0] == '=':
		return nil, f.set(line[1:])
	case line[0] == '@':
		doc, mentions, err := f.passage(marked[1:])
		if err == nil {
			err = f.guide.label(&doc, labels, mentions)
		}
		return []document{doc}, err
	}
	for _, drawn := range f.draw(strings.TrimSpace(marked)) {
		text, mentions := parseText(strings.ReplaceAll(drawn, `\n`, "\n"))
		if text == "" || strings.ContainsAny(text, "[]{}<>") {
			return nil, errors.New("expected a text with mentions written as [a Name]")
		}
		doc := document{Text: text, Date: f.date}
		err := f.guide.label(&doc, labels, mentions)
		if err != nil {
			return nil, err
		}
		docs = append(docs, doc)
	}
	return docs, nil
}

func (f *file) set(setting string) error {
	names, value, _ := strings.Cut(setting, ":")
	names, value = strings.TrimSpace(names), strings.TrimSpace(value)
	switch {
	case value == "", names == "guide" && guides[value] == nil:
		return errors.New(`expected "= guide: news", "= date: 2020-01-31" or "= names: one; another"`)
	case names == "guide":
		f.guide = guides[value]
	case names == "date":
		f.date = value
	default:
		for name := range strings.FieldsSeq(names) {
			f.lists[name] = strings.Split(value, "; ")
		}
	}
	return nil
}

func (g *guide) label(doc *document, labels string, marked marks) error {
	mentions := marked.spans
	doc.Checked, doc.Facts = g.checked, []gold.Fact{}
	written, err := g.parseFacts(labels, mentions)
	unused := maps.Clone(mentions)
	for _, f := range g.withImplied(written) {
		labelled := gold.Fact{Property: f.property, Subject: mentions[f.subject], Object: mentions[f.object]}
		for word := range strings.FieldsSeq(f.qualifiers) {
			letter, wordErr := qualify(&labelled, word, mentions)
			err = cmp.Or(err, wordErr)
			delete(unused, letter)
		}
		if denied, ok := strings.CutPrefix(f.property, "!"); ok {
			labelled.Property = denied
			doc.Negatives = append(doc.Negatives, labelled)
		} else {
			doc.Facts = append(doc.Facts, labelled)
		}
		delete(unused, f.subject)
		delete(unused, f.object)
	}
	if g.complete {
		for _, letter := range slices.Sorted(maps.Keys(marked.entities)) {
			doc.Entities = append(doc.Entities, marked.entities[letter])
		}
		return err
	}
	if err == nil && len(unused) > 0 {
		return fmt.Errorf("entity %c is marked but is in no fact", slices.Min(slices.Collect(maps.Keys(unused))))
	}
	return err
}

func parseText(marked string) (text string, _ marks) {
	mentions, done := newMarks(), 0
	for _, at := range mention.FindAllStringSubmatchIndex(marked, -1) {
		letter, name := rune(marked[at[2]]), marked[at[6]:at[7]]
		text += marked[done:at[0]]
		start := utf8.RuneCountInString(text)
		mentions.add(letter, marked[at[4]:at[5]], record.Span{start, start + utf8.RuneCountInString(name)})
		text, done = text+name, at[1]
	}
	return text + marked[done:], mentions
}

func (g *guide) parseFacts(labels string, mentions spans) (facts []fact, _ error) {
	if strings.TrimSpace(labels) == "" {
		return nil, nil
	}
	for label := range strings.SplitSeq(labels, ";") {
		fields := strings.Fields(label)
		if len(fields) < 3 {
			return nil, fmt.Errorf("expected subjects, properties and objects in %q", label)
		}
		for property := range strings.SplitSeq(fields[1], ",") {
			if property != within && g.checked != nil && !slices.Contains(g.checked, property) {
				return nil, fmt.Errorf("unknown property %s", property)
			}
			for _, subject := range fields[0] {
				for _, object := range fields[2] {
					if subject == object || mentions[subject] == nil || mentions[object] == nil {
						return nil, fmt.Errorf("%q must join two different marked entities", label)
					}
					facts = append(facts, fact{subject, property, object, strings.Join(fields[3:], " ")})
				}
			}
		}
	}
	return facts, nil
}
