package schema

import (
	"bytes"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"regexp"
	"strconv"
	"unicode/utf8"

	"go.yaml.in/yaml/v3"

	"github.com/factmill/factmill/internal/stream/input"
)

// Read reads and validates a file of YAML or JSON.
func Read(path string) (*Schema, error) {
	file, err := input.Open(path)
	if err != nil {
		return nil, err
	}
	defer file.Close() //nolint:errcheck // Only read from.
	return ReadFrom(path, file)
}

// ReadFrom is Read for a file that is open. Errors begin with its name.
func ReadFrom(name string, r io.Reader) (*Schema, error) {
	s, err := parse(r)
	if at, ok := errors.AsType[*input.LineError](err); ok {
		return nil, fmt.Errorf("%s:%d: %w", name, at.Line, at.Err)
	}
	if err != nil {
		return nil, fmt.Errorf("%s: %w", name, err)
	}
	return s, nil
}

// Parse is Read for a file's content.
func Parse(data []byte) (*Schema, error) { return parse(bytes.NewReader(data)) }

var opening = regexp.MustCompile(`(?i)^(?:\s*(?:#.*|---))*\s*(?:\{?\s*["']?relations|(?:-\s*\{?|\[\s*\{)\s*["']?(?:id|description|subject|object|examples))["']?\s*:`)

// Detect reports whether a file's first bytes are those of a schema with examples, and not of documents.
func Detect(head []byte) bool {
	return opening.Match(head) && mark.Match(head) && !bytes.Contains(head, []byte(`"text"`))
}

func parse(r io.Reader) (*Schema, error) {
	data, err := io.ReadAll(io.LimitReader(input.Text(r), MaxBytes+1))
	switch {
	case err != nil:
		return nil, err
	case len(data) > MaxBytes:
		return nil, errTooLarge
	case !utf8.Valid(data):
		return nil, input.ErrNotUTF8
	}
	root, err := onlyDocument(asYAML(data))
	if err != nil {
		return nil, err
	}
	d := decoder{lines: map[place]int{}}
	if err := d.schema(root); err != nil {
		return nil, err
	}
	switch at, err := d.firstFault(); {
	case err == nil:
		return &d.Schema, nil
	case d.lines[at] > 0:
		return nil, &input.LineError{Line: d.lines[at], Err: err}
	default:
		return nil, err
	}
}

var jsonString = regexp.MustCompile(`"(?:[^"\\]|\\.)*"`)

// asYAML respells what JSON has and the YAML library refuses: an emoji as two escapes, and tabs. Lines keep their numbers.
func asYAML(data []byte) []byte {
	if !json.Valid(data) {
		return data
	}
	return jsonString.ReplaceAllFunc(bytes.ReplaceAll(data, []byte("\t"), []byte(" ")), func(quoted []byte) []byte {
		var text string
		_ = json.Unmarshal(quoted, &text) // It is valid.
		return strconv.AppendQuote(nil, text)
	})
}

// onlyDocument returns the top of a YAML file, which is the zero node for an empty one.
func onlyDocument(data []byte) (*yaml.Node, error) {
	root := new(yaml.Node)
	for documents := yaml.NewDecoder(bytes.NewReader(data)); ; {
		var document yaml.Node
		switch err := documents.Decode(&document); {
		case errors.Is(err, io.EOF):
			return root, nil
		case err != nil:
			return nil, explainSyntax(data, err)
		case isEmpty(document.Content[0]):
		case !root.IsZero():
			return nil, faultAt(&document, "a second schema starts here; join the two lists, and remove the ---")
		default:
			root = document.Content[0]
		}
	}
}

// slips are the usual causes of a syntax error, whose own line is often another.
var slips = []struct {
	pattern *regexp.Regexp
	advice  string
}{
	{regexp.MustCompile(`(?im)^ *(?:-|examples:) +\[[^\[\]"\n]+\]\(`), "put an example that starts with [ in double quotes"},
	{regexp.MustCompile(`(?m)^ *\t`), "indent with plain spaces, as YAML takes no tabs"},
	{regexp.MustCompile(`(?m)^[ -]*(?:\w+:)?\x{a0}`), "this line has a no-break space, as from a web page; type a plain one"},
	{regexp.MustCompile("(?m)^```"), "remove the lines of ```, which belong to Markdown"},
	{regexp.MustCompile(`(?im)^[ -]*description: +[^"'|>\s].*: `), `put a description that holds ": " in double quotes`},
}

func explainSyntax(data []byte, err error) error {
	for _, slip := range slips {
		if at := slip.pattern.FindIndex(data); at != nil {
			return &input.LineError{Line: 1 + bytes.Count(data[:at[0]], []byte("\n")), Err: errors.New(slip.advice)}
		}
	}
	return fmt.Errorf("not valid YAML or JSON (%w)", err)
}
