package kbsource

import (
	"bytes"
	"context"
	"encoding/json"
	"fmt"
	"io"
	"iter"
	"strings"

	"github.com/valyala/fastjson"

	"github.com/factmill/factmill/internal/stream/input"
)

const (
	jsonChunk = 512 << 10
	jsonLimit = 256 << 20 // an API reply is one line, and 50 countries take some 40 MB
)

// readWikidata reads entities and API replies: alone, one after another, or in one array.
func readWikidata(ctx context.Context, in io.Reader, start []byte, opts Options, emit Emit) error {
	pieces := lineSplitter(jsonChunk, jsonLimit, "").Blocks(in)
	if !isLineByLine(start) {
		pieces = jsonValues(in, start[0] == '[')
	}
	nesting := 0
	err := decode(ctx, pieces, opts,
		func() func(*chunk) error { return newEntityReader(opts.Language).decode },
		func(c *chunk) error {
			nesting += c.nesting
			return emit(c.records)
		})
	if err == nil && nesting > 0 {
		return fmt.Errorf("the array of entities is not closed: %w", io.ErrUnexpectedEOF)
	}
	return err
}

// isLineByLine reports whether the JSON has a whole value on each line, as dumps do.
func isLineByLine(start []byte) bool {
	if first, rest, _ := bytes.Cut(start, []byte("\n")); string(bytes.TrimSpace(first)) == "[" {
		start = bytes.TrimSpace(rest)
	}
	line, _, whole := bytes.Cut(start, []byte("\n"))
	return bytes.HasPrefix(line, []byte(`{"`)) && (!whole || json.Valid(bytes.TrimRight(line, ", \r")))
}

// jsonValues makes a block, with no line number, of each value.
func jsonValues(in io.Reader, inArray bool) iter.Seq2[*input.Block, error] {
	return func(yield func(*input.Block, error) bool) {
		for value, err := range input.JSONValues(in, inArray, jsonLimit) {
			if !yield(&input.Block{Data: value}, err) {
				return
			}
		}
	}
}

// decode reads a chunk of lines, or one value of any layout when the chunk has no line number.
func (r *entityReader) decode(c *chunk) error {
	r.chunk = c
	if c.Line == 0 {
		return r.values(c.text())
	}
	line := c.Line
	for text := range strings.Lines(c.text()) {
		text = strings.Trim(text, ", \t\r\n")
		if rest, opens := strings.CutPrefix(text, "["); opens {
			text, c.nesting = rest, c.nesting+1
		}
		if rest, closes := strings.CutSuffix(text, "]"); closes {
			text, c.nesting = rest, c.nesting-1
		}
		if err := r.values(text); err != nil {
			return &input.LineError{Line: line, Err: err}
		}
		line++
	}
	return nil
}

func (r *entityReader) values(text string) error {
	for r.scanner.Init(text); r.scanner.Next(); {
		if err := r.value(r.scanner.Value()); err != nil {
			return err
		}
	}
	if err := r.scanner.Error(); err != nil {
		return fmt.Errorf("the JSON is malformed or cut short: %s", clip(err.Error()))
	}
	return nil
}

// members visits an object's values or an array's items. Wikibase writes an empty map as [].
func members(v *fastjson.Value, visit func(key []byte, v *fastjson.Value)) {
	if object := v.GetObject(); object != nil {
		object.Visit(visit)
	}
	for _, item := range v.GetArray() {
		visit(nil, item)
	}
}
