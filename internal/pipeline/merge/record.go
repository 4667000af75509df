package merge

import (
	"encoding/binary"
	"errors"
	"iter"
	"math"
	"net/url"
	"slices"

	"github.com/factmill/factmill/fact"
	"github.com/factmill/factmill/internal/pipeline/mention"
	"github.com/factmill/factmill/internal/pipeline/score"
)

// record is one sentence's case for one fact.
//
// Encoded, it is a key, a tab and a value. The key is the subject, property and object, each escaped as in a URL
// path and split by spaces, so it holds no byte below a space. The value is binary, and starts with the vote.
type record struct {
	score.Vote
	label                  int32
	status                 fact.Status
	approximate, otherForm bool
	rivalled               bool // It is a conflict only while it holds.
	qualifiers             fact.Qualifiers
	subject, object        side
	evidence               fact.Evidence
}

type side struct {
	id, key, label, class, unit string
	kind                        mention.Type
}

// maxContext is the most sentences that evidence has as its context.
const maxContext = 4 // That of the subject, and one for each date.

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
	number(c, &n)
	switch {
	case !c.reading:
		c.data = append(c.data, *s...)
	case c.failed || n > len(c.data):
		c.failed = true
	default:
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

func (c *codec) vote(v *score.Vote) {
	number(c, &v.Sentence)
	c.float(&v.Score)
	c.float(&v.Stated)
	c.float(&v.Linked)
	c.flag(&v.Peripheral)
	c.flag(&v.Also)
	c.flag(&v.Guess)
	number(c, &v.Mode)
	c.failed = c.failed || v.Mode >= score.Modes
}

func (c *codec) qualifiers(q *fact.Qualifiers) {
	for _, s := range [...]*string{&q.Start, &q.End, &q.Time, &q.Of} {
		c.string(s)
	}
	c.flag(&q.Ended)
	bits := math.Float64bits(q.Share)
	number(c, &bits)
	q.Share = math.Float64frombits(bits)
}

func (r *record) code(c *codec) {
	c.vote(&r.Vote)
	c.flag(&r.approximate)
	c.flag(&r.otherForm)
	c.flag(&r.rivalled)
	c.qualifiers(&r.qualifiers)
	number(c, &r.label)
	status := max(0, slices.Index(statuses, r.status))
	number(c, &status)
	r.status = statuses[uint(status)%uint(len(statuses))]
	for _, s := range [...]*side{&r.subject, &r.object} {
		c.string(&s.id)
		c.string(&s.key)
		c.string(&s.label)
		c.string(&s.class)
		c.string(&s.unit)
		number(c, &s.kind)
		c.failed = c.failed || s.kind >= mention.Types
	}
	e := &r.evidence
	for _, s := range [...]*string{&e.Sentence, &e.Document, &e.Title, &e.URL, &e.Source, &e.Path, &e.Retrieved, &e.SourceRetrieved} {
		c.string(s)
	}
	c.flag(&e.Disambiguation)
	number(c, &e.Page)
	for _, span := range [...]*fact.Span{&e.SentenceSpan, &e.SubjectSpan, &e.ObjectSpan} {
		number(c, &span[0])
		number(c, &span[1])
	}
	sentences := len(e.Context)
	number(c, &sentences)
	if c.reading && sentences > 0 {
		e.Context = make([]fact.Passage, min(sentences, maxContext))
	}
	for i := range e.Context {
		c.string(&e.Context[i].Text)
		number(c, &e.Context[i].Span[0])
		number(c, &e.Context[i].Span[1])
	}
	reasons := len(e.Reasons)
	number(c, &reasons)
	if c.reading && reasons > 0 {
		e.Reasons = make([]fact.Reason, min(reasons, score.MaxReasons))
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
	c := codec{data: appendKey(out, r.subject.id+r.subject.key, property, r.object.id+r.object.key+r.object.unit)}
	r.code(&c)
	binary.LittleEndian.PutUint32(c.data[start:], uint32(len(c.data)-start-4))
	return c.data
}

// appendKey appends the key of a record, and the tab that ends it.
func appendKey(out []byte, parts ...string) []byte {
	for _, part := range parts {
		out = append(append(out, url.PathEscape(part)...), ' ')
	}
	out[len(out)-1] = '\t'
	return out
}

var errRecord = errors.New("not a record that `factmill map` wrote")

// decodeVote reads the start of a record's value, which is all that the reduce needs until it knows that a fact is wanted.
func decodeVote(value []byte) (v score.Vote, err error) {
	c := codec{data: value, reading: true}
	c.vote(&v)
	if c.failed {
		return v, errRecord
	}
	return v, nil
}

func decode(value []byte) (r record, err error) {
	c := codec{data: value, text: string(value), reading: true}
	r.code(&c)
	if c.failed || len(c.data) > 0 {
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
