// Package qualify says when a fact held, whether it has ended, what share it is of, and where a position is held.
//
// A sentence and the two sides of a fact go in. Rules read the sentence's dates, percentages and names, and a linear
// model says which of them belongs to the fact. Where a side is a person, the dates of other sentences about them
// are candidates too. The model sees only words, so one head serves every relation model.
package qualify

import (
	"cmp"
	"encoding/json"
	"slices"

	"github.com/factmill/factmill/fact"
	"github.com/factmill/factmill/internal/lang/date"
	"github.com/factmill/factmill/internal/ml/classify"
	"github.com/factmill/factmill/internal/ml/linear"
	"github.com/factmill/factmill/internal/ml/weights"
	"github.com/factmill/factmill/internal/pipeline/mention"
)

// kind is a qualifier's name in the record.
type kind string

const (
	start kind = "start"
	end   kind = "end"
	time  kind = "time"
	share kind = "share"
	of    kind = "of"
	ended kind = "ended"

	// lasting is no qualifier. It marks a property whose facts hold past their end, as an education does.
	lasting kind = "lasting"
)

// unusualMargin is the least log-odds for a qualifier that a property was never seen with, where the words alone must speak.
const unusualMargin = 2

// Head is what was learned. It is safe to share.
type Head struct {
	takes map[string][]kind // The qualifiers that each property it met has had.
	model linear.Model
	index linear.Index
}

// A file is one of package weights, with the sections "takes" (JSON), "features" (uint32) and "weights" (float32).
const magic, version = "factmill qualifiers\n\x00", 1

// Encode returns the head as a file.
func (h *Head) Encode() ([]byte, error) {
	takes, err := json.Marshal(h.takes)
	return weights.Append(nil, magic, version, weights.Section{Name: "takes", Data: takes},
		weights.Section{Name: "features", Data: weights.Pack(nil, h.model.Features)}, weights.Section{Name: "weights", Data: weights.Pack(nil, h.model.Weights)}), err
}

// Decode reads what Encode wrote.
func Decode(data []byte) (*Head, error) {
	file, err := weights.Open(data, magic)
	if err != nil {
		return nil, err
	}
	n := len(file.Section("features")) / 4
	h := &Head{model: linear.Model{Features: make([]uint32, n), Weights: make([]float32, n)}}
	_, featuresErr := weights.Read(file.Section("features"), h.model.Features)
	_, weightsErr := weights.Read(file.Section("weights"), h.model.Weights)
	h.index = h.model.Index()
	return h, cmp.Or(featuresErr, weightsErr, json.Unmarshal(file.Section("takes"), &h.takes))
}

// Statement is a fact as one sentence, that of its object, gives it.
type Statement struct {
	Text            *mention.Discourse
	Today           date.Date // The day of writing, if it is known.
	Subject, Object *mention.Mention
	Property        string
}

// Reader qualifies facts on one goroutine. Its zero value is ready.
type Reader struct {
	describer
	wanted  []kind
	crossed []uint32
	context []int32
}

// Context returns the other sentences that the last Read took a date from, in order, until the next.
func (r *Reader) Context() []int32 { return r.context }

// Read returns what a statement's sentence says of it, with the dates that other sentences on its person add.
func (r *Reader) Read(h *Head, s Statement) fact.Qualifiers {
	r.Statement, r.context = s, r.context[:0]
	takes, met := h.takes[s.Property]
	unusual := []kind{start, end}
	switch object := s.Text.Referents[s.Object.Referent].Type; {
	case object == mention.Date:
		return fact.Qualifiers{}
	case !met && object == mention.Quantity:
		takes = []kind{time}
	case !met:
		unusual = append(unusual, ended)
	}
	r.wanted = append(append(r.wanted[:0], takes...), unusual...)
	var best []choice // One for each kind at most.
	for c := range r.candidates(r.wanted, slices.Contains(takes, start) || slices.Contains(takes, end) || slices.Contains(takes, time)) {
		top := choice{candidate: c}
		for _, k := range c.kinds {
			if slices.Contains(takes, k) {
				top.consider(k, r.score(h, k, met))
			} else if slices.Contains(unusual, k) && !c.elsewhere {
				top.consider(k, r.score(h, k, false)-unusualMargin)
			}
		}
		rival := slices.IndexFunc(best, func(other choice) bool { return other.kind == top.kind })
		switch {
		case top.kind == "":
		case rival < 0:
			best = append(best, top)
		case top.score > best[rival].score && top.elsewhere == best[rival].elsewhere: // The fact's own sentence comes first.
			best[rival] = top
		}
	}
	q := s.qualifiers(best)
	if q.End != "" && q.End < q.Start[:min(len(q.Start), len(q.End))] { // Dates of two spells.
		best = slices.DeleteFunc(best, func(c choice) bool { return c.elsewhere })
		q = s.qualifiers(best)
	}
	for _, c := range best {
		if c.elsewhere {
			r.context = append(r.context, s.Text.Words[c.Start].Sentence)
		}
	}
	slices.Sort(r.context)
	r.context = slices.Compact(r.context)
	q.Ended = q.Ended && !slices.Contains(takes, lasting)
	if met && !slices.Contains(takes, start) && q.End == "" { // "Formed in 1972" starts no fact of such a property, but "from 1972 to 1980" may.
		q.Start = ""
	}
	return q
}

// choice is a candidate in the role that suits it best.
type choice struct {
	candidate
	kind  kind
	score float32
}

func (c *choice) consider(k kind, score float32) {
	if score > c.score {
		c.kind, c.score = k, score
	}
}

func (r *Reader) score(h *Head, k kind, withProperty bool) float32 {
	r.crossed = appendCrossed(r.crossed[:0], r.features, string(k))
	if withProperty {
		r.crossed = appendCrossed(r.crossed, r.features, string(k)+r.Property)
	}
	return h.index.Sum(r.crossed)
}

func appendCrossed(crossed, features []uint32, with string) []uint32 {
	hash := classify.Hash(with)
	for _, f := range features {
		crossed = append(crossed, classify.Join(f, hash))
	}
	return crossed
}

func (s *Statement) qualifiers(chosen []choice) (q fact.Qualifiers) {
	for _, c := range chosen {
		switch c.kind {
		case start:
			q.Start = c.date.String()
		case end:
			q.End = c.date.String()
			q.Ended = q.Ended || s.Today.Year == 0 || q.End <= s.Today.String()
		case time:
			q.Time = s.period(c.date).String()
		case share:
			q.Share = c.share
		case of:
			q.Of = s.Text.Label(c.referent)
		case ended:
			q.Ended = true
		}
	}
	return q
}

// period gives a sum of money its year, since the day on which a quarter ended is not when it was earned.
func (s *Statement) period(d date.Date) date.Date {
	if s.Text.Referents[s.Object.Referent].Amount.IsMoney() {
		return date.Date{Year: d.Year}
	}
	return d
}
