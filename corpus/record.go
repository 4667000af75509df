package corpus

import (
	"bytes"
	"encoding/json"
	"errors"
	"fmt"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"sync"
	"unicode/utf8"

	"github.com/valyala/fastjson"

	"github.com/factmill/factmill/internal/lang/date"
	"github.com/factmill/factmill/internal/stream/input"
)

// jsonDocument is the JSON form of a Document. Its offsets count code points.
type jsonDocument struct {
	ID             string     `json:"id,omitempty"`
	Title          string     `json:"title,omitempty"`
	URL            string     `json:"url,omitempty"`
	Entity         string     `json:"entity,omitempty"`
	Date           string     `json:"date,omitempty"`
	Retrieved      string     `json:"retrieved,omitempty"`
	Disambiguation bool       `json:"disambiguation,omitempty"`
	Redirect       string     `json:"redirect,omitempty"`
	Text           string     `json:"text"`
	Links          []jsonLink `json:"links,omitempty"`
	Citations      []Citation `json:"citations,omitempty"`
	PageStarts     []int      `json:"page_starts,omitempty"`
}

type jsonLink struct {
	Span   [2]int `json:"span"`
	Target string `json:"target"`
}

// MarshalJSON writes the document as one JSON object, with offsets in code
// points. Parse is left out.
func (d Document) MarshalJSON() ([]byte, error) {
	if err := d.check(); err != nil {
		return nil, err
	}
	d.Links, d.Citations, d.PageStarts = slices.Clone(d.Links), slices.Clone(d.Citations), slices.Clone(d.PageStarts)
	toCodePoints(d.Text, d.offsets())
	out := jsonDocument{
		ID: d.ID, Title: d.Title, URL: d.URL, Entity: d.Entity, Date: d.Date, Redirect: d.Redirect, Text: d.Text, PageStarts: d.PageStarts,
		Retrieved: d.Retrieved, Disambiguation: d.Disambiguation, Links: make([]jsonLink, len(d.Links)), Citations: d.Citations,
	}
	for i, link := range d.Links {
		out.Links[i] = jsonLink{Span: [2]int{link.Start, link.End}, Target: link.Target}
	}
	var buf bytes.Buffer
	encoder := json.NewEncoder(&buf)
	encoder.SetEscapeHTML(false)
	if err := encoder.Encode(out); err != nil {
		return nil, err
	}
	return bytes.TrimSuffix(buf.Bytes(), []byte("\n")), nil
}

// UnmarshalJSON reads one JSON object, of which only "text" is required. It
// leaves the text as it is; see [Document.Prepare].
func (d *Document) UnmarshalJSON(data []byte) error {
	var parser fastjson.Parser
	object, err := parseObject(&parser, data)
	if err != nil {
		return err
	}
	*d, err = decodeDocument(object)
	return err
}

var errNullText = errors.New(`its "text" is null`)

func parseObject(parser *fastjson.Parser, data []byte) (*fastjson.Object, error) {
	if !utf8.Valid(data) {
		return nil, input.ErrNotUTF8
	}
	value, err := parser.ParseBytes(replaceLoneSurrogates(data))
	if err != nil {
		cause := err.Error() // which names each value round the fault first
		cause, _, _ = strings.Cut(cause[max(0, strings.LastIndex(cause, "cannot parse")):], "; unparsed tail")
		return nil, fmt.Errorf(`not valid JSON (%.80s); a document is one object, such as {"text": "…"}`, cause)
	}
	if value.Type() != fastjson.TypeObject {
		return nil, fmt.Errorf(`a JSON %s is not a document; write an object, such as {"text": "…"}`, value.Type())
	}
	return value.GetObject(), nil
}

var surrogateEscapes = sync.OnceValue(func() *regexp.Regexp {
	return regexp.MustCompile(`\\\\|\\u[dD][89abAB]..\\u[dD][c-fC-F]..|\\u[dD][89a-fA-F]..`)
})

// replaceLoneSurrogates keeps half an emoji, as in a text that was cut short, as
// one code point. fastjson would keep the six of its escape, and move every later span.
func replaceLoneSurrogates(data []byte) []byte {
	if !bytes.Contains(data, []byte(`\ud`)) && !bytes.Contains(data, []byte(`\uD`)) {
		return data
	}
	return surrogateEscapes().ReplaceAllFunc(data, func(escape []byte) []byte {
		if replacement := []byte(`\ufffd`); len(escape) == len(replacement) {
			return replacement
		}
		return escape
	})
}

// field returns the value with the given name, in any letter case, or nil.
func field(object *fastjson.Object, name string) *fastjson.Value {
	value := object.Get(name)
	if value == nil {
		object.Visit(func(key []byte, v *fastjson.Value) {
			if len(key) == len(name) && strings.EqualFold(string(key), name) {
				value = v
			}
		})
	}
	return value
}

// scalar returns a string without the space around it, or a number as it was written. Anything else gives "".
func scalar(value *fastjson.Value) string {
	switch {
	case value == nil:
		return ""
	case value.Type() == fastjson.TypeNumber && !isNaN(value):
		return value.String()
	default:
		return string(bytes.TrimSpace(value.GetStringBytes()))
	}
}

// isoDate respells a date, or returns "" for anything else.
func isoDate(value *fastjson.Value) string {
	if value == nil {
		return ""
	}
	day, err := date.Parse(scalar(value))
	if err != nil {
		return ""
	}
	return day.String()
}

// isNaN finds the missing value that Python writes.
func isNaN(value *fastjson.Value) bool {
	return value.Type() == fastjson.TypeNumber && value.String() == "NaN"
}

func decodeDocument(object *fastjson.Object) (Document, error) {
	doc := Document{
		ID:     scalar(field(object, "id")),
		Title:  scalar(field(object, "title")),
		URL:    scalar(field(object, "url")),
		Entity: scalar(field(object, "entity")),
		Date:   dateOf(scalar(field(object, "date"))),

		Retrieved:      isoDate(field(object, "retrieved")),
		Disambiguation: object.Get("disambiguation").GetBool(),
	}
	text := field(object, "text")
	if text == nil {
		text = taskText(object)
	}
	switch {
	case text == nil:
		return doc, missingText(object)
	case text.Type() == fastjson.TypeNull, isNaN(text):
		return doc, errNullText
	case text.Type() == fastjson.TypeObject && text.Exists("0"):
		return doc, errors.New(`"text" holds a whole column; in pandas, save with to_json(orient="records", lines=True)`)
	case text.Type() != fastjson.TypeString:
		return doc, fmt.Errorf(`"text" is a JSON %s; it must be a string`, text.Type())
	default:
		doc.Text = string(text.GetStringBytes())
	}
	if len(doc.Text) > MaxTextBytes {
		return doc, errTooLong
	}
	if doc.Text == "" {
		doc.Redirect = scalar(object.Get("redirect"))
	}
	return doc, doc.decodeSpans(object)
}

// decodeSpans reads links and citations. Other programs use those names for
// other things, such as lists of URLs, so an entry with no position is ignored.
func (d *Document) decodeSpans(object *fastjson.Object) error {
	for _, link := range field(object, "links").GetArray() {
		if !link.Exists("span") {
			continue
		}
		start, end, ok := decodeSpan(link.GetArray("span"))
		if !ok {
			return fmt.Errorf("the link span %s is not [start, end]", link.Get("span"))
		}
		d.Links = append(d.Links, Link{Start: start, End: end, Target: scalar(link.Get("target"))})
	}
	for _, citation := range field(object, "citations").GetArray() {
		if citation.Exists("at") {
			d.Citations = append(d.Citations, Citation{
				At: citation.GetInt("at"), URL: scalar(citation.Get("url")), Title: scalar(citation.Get("title")),
				Retrieved: isoDate(citation.Get("retrieved")), Failed: citation.GetBool("failed"),
			})
		}
	}
	for _, start := range object.Get("page_starts").GetArray() {
		d.PageStarts = append(d.PageStarts, start.GetInt())
	}
	if !slices.IsSorted(d.PageStarts) {
		return errPageStarts
	}
	if !toBytes(d.Text, d.offsets()) {
		return fmt.Errorf("a link or citation, or the start of a page, lies outside the text, which has %d code points; spans count code points, not bytes",
			utf8.RuneCountInString(d.Text))
	}
	slices.SortStableFunc(d.Links, func(a, b Link) int { return a.Start - b.Start })
	slices.SortStableFunc(d.Citations, func(a, b Citation) int { return a.At - b.At })
	return nil
}

func decodeSpan(span []*fastjson.Value) (start, end int, ok bool) {
	if len(span) != 2 {
		return 0, 0, false
	}
	start, startErr := strconv.Atoi(strings.TrimSuffix(scalar(span[0]), ".0"))
	end, endErr := strconv.Atoi(strings.TrimSuffix(scalar(span[1]), ".0"))
	return start, end, startErr == nil && endErr == nil && start <= end
}

func missingText(object *fastjson.Object) error {
	if object.Get("claims") != nil || object.Get("entities").GetObject() != nil {
		return errors.New(`this is Wikidata JSON, not a document with a "text" field; give it with --kb`)
	}
	const shown = 8
	var names []string
	object.Visit(func(key []byte, _ *fastjson.Value) {
		if len(names) < shown {
			names = append(names, fmt.Sprintf("%.40q", key))
		}
	})
	return fmt.Errorf(`no "text" field among [%s]; rename the one that holds the text, for example with jq -c '.text = .body'`,
		strings.Join(names, ", "))
}
