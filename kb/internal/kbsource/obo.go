package kbsource

import (
	"bytes"
	"context"
	"errors"
	"io"
	"slices"
	"strings"
	"unicode/utf8"

	"github.com/factmill/factmill/internal/stream/input"
)

// isOBO reports whether the first line that is not a comment opens an OBO header or stanza.
func isOBO(start []byte) bool {
	for line := range bytes.FieldsFuncSeq(start, func(r rune) bool { return r == '\n' || r == '\r' }) {
		text := string(bytes.TrimSpace(line))
		if text != "" && text[0] != '!' {
			return strings.HasPrefix(text, "format-version:") || slices.Contains(stanzaKinds, text)
		}
	}
	return false
}

var stanzaKinds = []string{"[Term]", "[Typedef]", "[Instance]"}

// A stanza is what an OBO file says of one term, relation or instance.
type stanza struct {
	kind    string
	line    int
	clauses []clause
}

type clause struct{ tag, value string }

func (s *stanza) value(tag string) string {
	at := slices.IndexFunc(s.clauses, func(c clause) bool { return c.tag == tag })
	if at < 0 {
		return ""
	}
	return oboText(s.clauses[at].value)
}

func readOBO(ctx context.Context, in io.Reader, opts Options, emit Emit) error {
	stanzas := lineSplitter(4*rowChunk, rowLimit, "")
	stanzas.Cut = func(data []byte, _ bool) (int, error) { return bytes.LastIndex(data, []byte("\n[")) + 1, nil }
	return decode(ctx, stanzas.Blocks(in), opts, func() func(*chunk) error { return decodeOBO }, func(c *chunk) error { return emit(c.records) })
}

var unixLineEnds = strings.NewReplacer("\r\n", "\n", "\r", "\n")

func decodeOBO(c *chunk) error {
	var s stanza
	number := c.Line - 1
	for line := range strings.Lines(unixLineEnds.Replace(c.text())) {
		number++
		line = strings.TrimSpace(line)
		tag, value, isClause := strings.Cut(line, ":")
		switch {
		case !utf8.ValidString(line):
			return &input.LineError{Line: number, Err: input.ErrNotUTF8}
		case line == "" || line[0] == '!':
		case line[0] == '[':
			if err := s.addTo(c); err != nil {
				return err
			}
			s = stanza{kind: oboText(line), line: number, clauses: s.clauses[:0]}
		case !isClause:
			return &input.LineError{Line: number, Err: errors.New(`expected "tag: value" or a heading such as [Term]`)}
		default:
			s.clauses = append(s.clauses, clause{strings.TrimSpace(tag), strings.TrimSpace(value)})
		}
	}
	return s.addTo(c)
}

func (s *stanza) addTo(c *chunk) error {
	id := s.value("id")
	switch {
	case !slices.Contains(stanzaKinds, s.kind): // the header, or a kind that the format lets readers pass over
	case id == "":
		return &input.LineError{Line: s.line, Err: errors.New("the stanza has no id")}
	case s.value("is_obsolete") == "true":
		c.flaws.note(obsolete, id)
		successor := s.value("replaced_by")
		if successor != "" && s.kind != "[Typedef]" {
			c.add(Record{Kind: Redirect, Subject: id, Object: successor})
		}
	case s.kind == "[Typedef]":
		s.addRelation(c, id)
	default:
		return s.addTerm(c, id)
	}
	return nil
}

func (s *stanza) addRelation(c *chunk, id string) {
	traits := Declared
	if s.value("is_functional") == "true" {
		traits |= SingleValued
	}
	inverse := s.value("inverse_of")
	if s.value("is_symmetric") == "true" {
		inverse = id
	}
	if inverse != "" {
		traits |= InverseRequired
		c.addAbout(id, Inverse, inverse)
		c.addAbout(inverse, Inverse, id)
		c.add(Record{Kind: Declaration, Property: inverse, Traits: InverseRequired})
	}
	c.add(Record{Kind: Declaration, Property: id, Traits: traits})
	c.addName(id, 0, Label, s.value("name"))
}

func (s *stanza) addTerm(c *chunk, id string) error {
	c.add(Record{Kind: Mention, Subject: id, Marks: Held})
	state := func(property, object string) {
		if object != "" {
			c.add(Record{Kind: Fact, Marks: Held | OwnName, Subject: id, Property: property, Object: object})
		}
	}
	for _, clause := range s.clauses {
		switch clause.tag {
		case "name":
			c.addName(id, 0, Label, oboText(clause.value))
		case "synonym", "exact_synonym", "related_synonym":
			name, scope, ok := oboSynonym(clause.value)
			if !ok {
				return &input.LineError{Line: s.line, Err: errors.New("a synonym of this stanza is not between quote marks")}
			}
			if scope != "BROAD" && scope != "NARROW" { // which name another thing
				c.addName(id, 0, Alias, name)
			}
		case "alt_id":
			c.add(Record{Kind: Redirect, Subject: oboText(clause.value), Object: id})
		case "is_a":
			state(subclassOf, oboText(clause.value))
		case "instance_of", "namespace":
			state(instanceOf, oboText(clause.value))
		case "relationship":
			property, object := input.CutByte(oboText(clause.value), ' ')
			state(property, strings.TrimSpace(object))
		}
	}
	return nil
}

// oboText returns a value without its escapes, its {trailing=modifiers} and its ! comment.
func oboText(value string) string {
	text, rest := oboUntil(value, '!')
	source := strings.TrimSpace(value[:len(value)-len(rest)])
	open := strings.LastIndex(source, " {")
	if open >= 0 && strings.Contains(source[open:], "=") { // A chemical's name may end in braces too.
		text, _ = oboUntil(source[:open], '!')
	}
	return clean(text)
}

func oboSynonym(value string) (name, scope string, ok bool) {
	quoted, opened := strings.CutPrefix(value, `"`)
	name, rest := oboUntil(quoted, '"')
	rest, closed := strings.CutPrefix(rest, `"`)
	scope, _ = input.CutByte(strings.TrimSpace(rest), ' ')
	return name, scope, opened && closed
}

// oboUntil decodes text up to the first stop that is not escaped. The rest starts with that stop.
func oboUntil(text string, stop byte) (decoded, rest string) {
	out := make([]byte, 0, len(text))
	for ; text != "" && text[0] != stop; text = text[1:] {
		escaped := text[0] == '\\' && len(text) > 1
		if escaped {
			text = text[1:]
		}
		if escaped && strings.IndexByte("nWt", text[0]) >= 0 {
			out = append(out, ' ')
		} else {
			out = append(out, text[0])
		}
	}
	return string(out), text
}
