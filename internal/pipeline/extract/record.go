package extract

import (
	"bytes"
	"encoding/base64"
	"encoding/binary"
	"errors"
	"iter"
	"math"
	"net/url"
	"slices"

	"github.com/factmill/factmill/fact"
	"github.com/factmill/factmill/internal/pipeline/mention"
)

// record is one sentence's case for one fact.
//
// Encoded, it is a key, a tab and a value. The key is the subject, property and object, each escaped as in a URL
// path and split by spaces, so it holds no byte below a space. The value is binary, and starts with the score
// in such a form that the best record of a fact sorts first.
type record struct {
	head
	subject, object side
	evidence        fact.Evidence
}

// head is the start of a record, and all that the reduce needs until it knows that a fact is wanted.
type head struct {
	score  float32 // The ranker's log-odds.
	sure   float32 // The probability of the links, where the ranker has not weighed them.
	odds   float32 // What the KB's other values make of the odds.
	stated float32 // See Temper.
	// sentence is the name key of the sentence, so that a copy with other spacing or quotes is the same one.
	sentence    uint64
	label       int32
	view        View
	status      fact.Status
	also        bool // A further sentence of a document, which adds nothing to the confidence.
	stray       bool
	approximate bool
}

type side struct {
	id, key, label string
	kind           mention.Type
}

var statuses = []fact.Status{fact.New, fact.Known, fact.Conflict, fact.Unlinked}

// codec moves the fields of a record to or from bytes, so that they are listed once for both ways.
type codec struct {
	data    []byte
	text    string // When reading: data as a string, which the fields share.
	reading bool
	failed  bool
}

func number[T ~int | ~int32 | ~uint8 | ~uint32 | ~uint64](c *codec, n *T) {
	if !c.reading {
		c.data = binary.AppendUvarint(c.data, uint64(*n))
		return
	}
	v, size := binary.Uvarint(c.data)
	c.failed = c.failed || size <= 0 || T(v) < 0
	*n, c.data = T(v), c.data[max(size, 0):]
}

func (c *codec) string(s *string) {
	n := len(*s)
	if number(c, &n); !c.reading {
		c.data = append(c.data, *s...)
	} else if c.failed = c.failed || n > len(c.data); !c.failed {
		*s, c.data = c.text[len(c.text)-len(c.data):][:n], c.data[n:]
	}
}

func (c *codec) float(f *float32) {
	bits := math.Float32bits(*f)
	number(c, &bits)
	*f = math.Float32frombits(bits)
}

func (c *codec) flag(b *bool) {
	n := 0
	if *b {
		n = 1
	}
	number(c, &n)
	*b = n != 0
}

func (r *head) code(c *codec) {
	number(c, &r.sentence)
	c.float(&r.score)
	c.float(&r.sure)
	c.float(&r.odds)
	c.float(&r.stated)
	c.flag(&r.also)
	c.flag(&r.stray)
	c.flag(&r.approximate)
	number(c, &r.label)
	number(c, &r.view)
	status := max(0, slices.Index(statuses, r.status))
	number(c, &status)
	r.status = statuses[uint(status)%uint(len(statuses))]
}

func (r *record) code(c *codec) {
	r.head.code(c)
	for _, s := range [...]*side{&r.subject, &r.object} {
		c.string(&s.id)
		c.string(&s.key)
		c.string(&s.label)
		number(c, &s.kind)
		c.failed = c.failed || s.kind >= mention.Types
	}
	e := &r.evidence
	for _, s := range [...]*string{&e.Sentence, &e.Document, &e.URL, &e.Source, &e.Path} {
		c.string(s)
	}
	for _, span := range [...]*fact.Span{&e.SentenceSpan, &e.SubjectSpan, &e.ObjectSpan} {
		number(c, &span[0])
		number(c, &span[1])
	}
	reasons := len(e.Reasons)
	if number(c, &reasons); c.reading && reasons > 0 {
		e.Reasons = make([]fact.Reason, min(reasons, maxReasons))
	}
	for i := range e.Reasons {
		hundredths := int(math.Round(e.Reasons[i].Weight * 100))
		c.string(&e.Reasons[i].Feature)
		number(c, &hundredths)
		e.Reasons[i].Weight = float64(hundredths) / 100
	}
}

// append appends the record after its length.
func (r *record) append(out []byte, property string) []byte {
	start := len(out)
	out = append(out, 0, 0, 0, 0)
	for _, part := range [...]string{r.subject.id + r.subject.key, property, r.object.id + r.object.key} {
		out = append(append(out, url.PathEscape(part)...), ' ')
	}
	out[len(out)-1] = '\t'
	c := codec{data: binary.BigEndian.AppendUint32(out, uint32((64-min(max(float64(r.score), -64), 64))*(1<<24)))}
	r.code(&c)
	binary.LittleEndian.PutUint32(c.data[start:], uint32(len(c.data)-start-4))
	return c.data
}

var errRecord = errors.New("not a record that `factmill map` wrote with this model")

// decodeHead reads the start of a record's value.
func (e *Engine) decodeHead(value []byte) (h head, err error) {
	c := codec{data: value[min(4, len(value)):], reading: true}
	if h.code(&c); c.failed || int(h.label) >= len(e.Properties) || h.view > EntityView {
		return h, errRecord
	}
	return h, nil
}

// decode reads the whole of a value whose head is sound.
func decode(value []byte) (r record, err error) {
	c := codec{data: value[min(4, len(value)):], text: string(value), reading: true}
	if r.code(&c); c.failed || len(c.data) > 0 {
		return r, errRecord
	}
	return r, nil
}

// Records yields each of the records that Map appended.
func Records(data []byte) iter.Seq[[]byte] {
	return func(yield func([]byte) bool) {
		for len(data) >= 4 {
			end := 4 + int(binary.LittleEndian.Uint32(data))
			if !yield(data[4:end]) {
				return
			}
			data = data[end:]
		}
	}
}

// AppendLine appends a record as a line of text: its key, a tab, and its value in base 64.
func AppendLine(line, record []byte) []byte {
	split := bytes.IndexByte(record, '\t') + 1
	return append(base64.RawStdEncoding.AppendEncode(append(line, record[:split]...), record[split:]), '\n')
}

// AppendFromLine undoes AppendLine, given the line without its end.
func AppendFromLine(record, line []byte) ([]byte, error) {
	split := bytes.IndexByte(line, '\t') + 1
	record, err := base64.RawStdEncoding.AppendDecode(append(record, line[:split]...), line[split:])
	if split == 0 || err != nil {
		return nil, errRecord
	}
	return record, nil
}
