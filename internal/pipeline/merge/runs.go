package merge

import (
	"bytes"
	"cmp"
	"context"
	"encoding/json"
	"iter"
	"slices"

	"github.com/factmill/factmill/fact"
	"github.com/factmill/factmill/internal/ml/boost"
	"github.com/factmill/factmill/internal/stream/spill"
	"github.com/factmill/factmill/kb"
)

// Runs joins the facts that share a key, and yields them in the order of Reduce. The order of the runs makes no difference.
func Runs(ctx context.Context, runs []iter.Seq2[fact.Fact, error], filter fact.Filter, dir string, finish Finish) iter.Seq2[fact.Fact, error] {
	return func(yield func(fact.Fact, error) bool) {
		j := joiner{byKey: spill.New(dir, SortMemory), ranked: spill.New(dir, SortMemory), limit: evidenceLimit(filter), seen: map[uint64]bool{}}
		defer j.ranked.Close() //nolint:errcheck // A nameless temporary file.
		err := j.add(runs)
		if err == nil {
			err = j.join(ctx)
		}
		if err = cmp.Or(err, j.byKey.Close()); err != nil {
			yield(fact.Fact{}, err)
			return
		}
		finish(decoded(j.ranked.Sorted(ctx), func(data []byte) (f fact.Fact, err error) {
			_, record, _ := bytes.Cut(data[2:], []byte{'\t'})
			err = json.Unmarshal(record, &f)
			return f, err
		}, filter))(yield)
	}
}

type joiner struct {
	byKey, ranked *spill.Sorter
	limit         int

	// The fact under way.
	key      []byte
	best     fact.Fact
	evidence []placed
	seen     map[uint64]bool
}

// placed is a sentence, and how far down its run listed it.
type placed struct {
	fact.Evidence
	place int
}

// add sorts each fact by its key, and then puts first the one that Group.Verdict would choose.
func (j *joiner) add(runs []iter.Seq2[fact.Fact, error]) error {
	var out []byte
	for _, run := range runs {
		for f, err := range run {
			f.SubjectNode, f.ObjectNode = "", ""
			record, jsonErr := json.Marshal(&f)
			sides := f.Sides()
			out = appendKey(out[:0], sides[0].Stable(), f.Property, sides[1].Stable()+f.Unit)
			out = appendRank(append(out, byte(boost.Flag(f.Inferred || f.Confidence < 0.5))), f.Confidence)
			if err = cmp.Or(err, jsonErr, j.byKey.Add(append(out, record...))); err != nil {
				return err
			}
		}
	}
	return nil
}

func (j *joiner) join(ctx context.Context) error {
	for data, err := range j.byKey.Sorted(ctx) {
		if err != nil {
			return err
		}
		key, value, _ := bytes.Cut(data, []byte{'\t'})
		var f fact.Fact
		if err := json.Unmarshal(value[3:], &f); err != nil {
			return err
		}
		if !bytes.Equal(key, j.key) {
			if err := j.flush(); err != nil {
				return err
			}
			j.key, j.best = append(j.key[:0], key...), f
		}
		// Sentences that only suggest a fact are no evidence that it is stated, nor are weak ones beside strong ones.
		if f.Inferred == j.best.Inferred && (f.Confidence >= 0.5 || j.best.Confidence < 0.5) {
			j.take(f.Evidence)
			j.qualify(&f)
		}
	}
	return j.flush()
}

// qualify adds what another run knew of the fact. If that saw it end, it also knows better whether it conflicts.
func (j *joiner) qualify(f *fact.Fact) {
	if f.Qualifiers.Ended && f.Status == fact.New && j.best.Status == fact.Conflict {
		j.best.Status = fact.New
	}
	j.best.Qualifiers = j.best.Qualifiers.Or(f.Qualifiers)
}

// take adds the sentences that are new. Only a run's first has a known strength, so the runs take turns, the surest first.
func (j *joiner) take(evidence []fact.Evidence) {
	for place, e := range evidence {
		sentence := kb.NameKey(e.Sentence)
		if !j.seen[sentence] {
			j.seen[sentence] = true
			j.evidence = append(j.evidence, placed{e, place})
		}
	}
	if len(j.evidence)/2 > j.limit {
		j.settle()
	}
}

func (j *joiner) settle() {
	slices.SortStableFunc(j.evidence, func(a, b placed) int { return a.place - b.place })
	kept := min(len(j.evidence), j.limit)
	for _, dropped := range j.evidence[kept:] {
		delete(j.seen, kb.NameKey(dropped.Sentence))
	}
	j.evidence = j.evidence[:kept]
}

func (j *joiner) flush() error {
	if j.key == nil {
		return nil
	}
	j.settle()
	j.best.Evidence = make([]fact.Evidence, len(j.evidence))
	for i, e := range j.evidence {
		j.best.Evidence[i] = e.Evidence
	}
	j.evidence, j.seen = j.evidence[:0], map[uint64]bool{}
	record, err := json.Marshal(&j.best)
	return cmp.Or(err, j.ranked.Add(slices.Concat(appendRank(nil, j.best.Confidence), j.key, []byte{'\t'}, record)))
}
