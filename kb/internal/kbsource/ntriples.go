package kbsource

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"io"
	"strconv"
	"strings"
	"unicode/utf16"
	"unicode/utf8"

	"github.com/factmill/factmill/internal/stream/input"
)

// term is an IRI, a literal, or a blank node, which is neither.
type term struct {
	text               string // with its escapes decoded
	isIRI, isLiteral   bool
	language, datatype string
}

type triple struct{ subject, predicate, object term }

// startsWithTriple reports whether the first line that is not a comment looks like RDF.
func startsWithTriple(start []byte) bool {
	for line := range bytes.FieldsFuncSeq(start, func(r rune) bool { return r == '\n' || r == '\r' }) {
		line = bytes.TrimSpace(line)
		if len(line) > 0 && line[0] != '#' {
			for _, prefix := range []string{"<", "_:", "@prefix", "@base", "PREFIX ", "BASE ", "prefix ", "base "} {
				if bytes.HasPrefix(line, []byte(prefix)) {
					return true
				}
			}
			return false
		}
	}
	return false
}

func readTriples(ctx context.Context, in io.Reader, opts Options, emit Emit) error {
	lines := lineSplitter(4*rowChunk, rowLimit, "").Blocks(in)
	return decode(ctx, lines, opts,
		func() func(*chunk) error { return newTripleReader(opts.Language).decode },
		func(c *chunk) error { return emit(c.records) })
}

func (r *tripleReader) decode(c *chunk) error {
	r.chunk, r.lastHeld = c, ""
	line := c.Line
	for text := range strings.Lines(c.text()) {
		if !utf8.ValidString(text) {
			return &input.LineError{Line: line, Err: input.ErrNotUTF8}
		}
		// A carriage return alone ends a line too.
		for text := range strings.SplitSeq(text, "\r") {
			text = strings.TrimSpace(text)
			if text == "" || text[0] == '#' {
				continue
			}
			var t triple
			if err := t.parse(text); err != nil {
				return &input.LineError{Line: line, Err: fmt.Errorf("%w in %q. If the file is Turtle, start it with its @prefix lines", err, clip(text))}
			}
			r.triple(&t)
		}
		line++
	}
	return nil
}

// parse reads a line of N-Triples, or of N-Quads, whose graph it ignores.
func (t *triple) parse(line string) (err error) {
	for _, part := range [...]*term{&t.subject, &t.predicate, &t.object} {
		if line, err = part.parse(line); err != nil {
			return err
		}
	}
	if t.subject.isLiteral || !t.predicate.isIRI {
		return errors.New("expected an <IRI>")
	}
	if line != "" && (line[0] == '<' || line[0] == '_') {
		var graph term
		if line, err = graph.parse(line); err != nil {
			return err
		}
	}
	if rest, ends := strings.CutPrefix(line, "."); !ends || skipBlanks(rest) != "" && skipBlanks(rest)[0] != '#' {
		return errors.New("expected a final full stop")
	}
	return nil
}

func skipBlanks(text string) string {
	for text != "" && (text[0] == ' ' || text[0] == '\t') {
		text = text[1:]
	}
	return text
}

// parse reads the term that text starts with and returns what follows it.
func (t *term) parse(text string) (rest string, err error) {
	switch {
	case strings.HasPrefix(text, "<"):
		t.isIRI = true
		t.text, rest, err = cutIRI(text)
	case strings.HasPrefix(text, `"`):
		t.isLiteral = true
		rest, err = t.parseLiteral(text)
	case strings.HasPrefix(text, "_:"):
		end := strings.IndexAny(text, " \t<\"#")
		if end < 0 {
			end = len(text)
		}
		rest = text[len(strings.TrimRight(text[:end], ".")):] // a label may hold a full stop, but not last
	default:
		err = errors.New(`expected an <IRI>, a "literal" or a _:blank node`)
	}
	return skipBlanks(rest), err
}

func cutIRI(text string) (iri, rest string, err error) {
	end := strings.IndexByte(text, '>')
	if end < 0 {
		return "", "", errors.New("an IRI is not closed")
	}
	if iri, err = unescape(text[1:end]); err == nil && clean(iri) == "" {
		err = errors.New("an IRI is empty")
	}
	return clean(iri), text[end+1:], err
}

// cutString reads from the quote mark that text starts with to the next that is not escaped.
func cutString(text string) (value, rest string, err error) {
	end := 1
	for ; end < len(text) && text[end] != text[0]; end++ {
		if text[end] == '\\' {
			end++
		}
	}
	if end >= len(text) {
		return "", "", errors.New("a literal is not closed")
	}
	value, err = unescape(text[1:end])
	return value, text[end+1:], err
}

func (t *term) parseLiteral(text string) (rest string, err error) {
	if t.text, rest, err = cutString(text); err != nil {
		return "", err
	}
	rest = skipBlanks(rest)
	if typed, ok := strings.CutPrefix(rest, "^^"); ok && strings.HasPrefix(skipBlanks(typed), "<") {
		t.datatype, rest, err = cutIRI(skipBlanks(typed))
	} else if tagged, ok := strings.CutPrefix(rest, "@"); ok {
		n := 0
		for n < len(tagged) && ((tagged[n]|0x20)-'a' < 26 || tagged[n]-'0' < 10 || tagged[n] == '-') {
			n++
		}
		t.language, rest = tagged[:n], tagged[n:]
	}
	return rest, err
}

var errEscape = errors.New("a backslash starts no valid escape")

func unescape(text string) (string, error) {
	if strings.IndexByte(text, '\\') < 0 {
		return text, nil
	}
	var out strings.Builder
	out.Grow(len(text))
	for {
		plain, rest, found := strings.Cut(text, `\`)
		out.WriteString(plain)
		if !found {
			return out.String(), nil
		}
		r, rest, err := cutEscape(rest)
		// Tools written in Java spell one character as two surrogates.
		if low, isPair := strings.CutPrefix(rest, `\`); err == nil && isPair && utf16.IsSurrogate(r) {
			var second rune
			second, rest, err = cutEscape(low)
			r = utf16.DecodeRune(r, second)
		}
		if err != nil {
			return "", err
		}
		out.WriteRune(r)
		text = rest
	}
}

// cutEscape reads what follows a backslash.
func cutEscape(text string) (r rune, rest string, err error) {
	if text == "" {
		return 0, "", errEscape
	}
	if i := strings.IndexByte(`tbnrf"'\`, text[0]); i >= 0 {
		return rune("\t\b\n\r\f\"'\\"[i]), text[1:], nil
	}
	end := 1 + 4<<max(strings.IndexByte("uU", text[0]), 0)
	if text[0]|0x20 != 'u' || len(text) < end {
		return 0, "", errEscape
	}
	code, err := strconv.ParseUint(text[1:end], 16, 31)
	if err != nil {
		return 0, "", errEscape
	}
	return rune(code), text[end:], nil
}
