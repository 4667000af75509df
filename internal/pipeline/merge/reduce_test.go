package merge

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"iter"
	"reflect"
	"slices"
	"strings"
	"testing"

	"pgregory.net/rapid"

	"github.com/factmill/factmill/fact"
	"github.com/factmill/factmill/internal/pipeline/link"
	"github.com/factmill/factmill/internal/pipeline/mention"
	"github.com/factmill/factmill/internal/pipeline/score"
	"github.com/factmill/factmill/internal/stream/parallel"
	"github.com/factmill/factmill/internal/testenv"
	"github.com/factmill/factmill/kb"
)

// engine has one property, and grows surer of a fact with each sentence that states it.
func engine() *score.Engine {
	m := &score.Model{Properties: []score.Property{{ID: "born in", Label: "born in"}}, Lexicon: &link.Lexicon{}}
	m.Rankers[score.ByText].Central = score.Summary{4: 1}
	return score.NewEngine(m, nil)
}

func support(subject, document, sentence string, logit float32) []byte {
	r := record{Vote: score.Vote{Score: logit, Stated: logit, Linked: 1, Sentence: kb.NameKey(sentence)}, status: fact.New, subject: side{id: subject}, object: side{id: "Oslo"},
		evidence: fact.Evidence{Document: document, Sentence: sentence}}
	return r.append(nil, "born in")[4:]
}

func keyOf(record []byte) []byte { return record[:bytes.IndexByte(record, '\t')] }

// reduced sorts records by their keys alone, as a cluster may, and reduces them.
func reduced(t rapid.TB, records ...[]byte) []fact.Fact {
	slices.SortStableFunc(records, func(a, b []byte) int { return bytes.Compare(keyOf(a), keyOf(b)) })
	facts, err := parallel.Collect(Reduce(context.Background(), engine(), parallel.Values(records), fact.Filter{}, "", asTheyAre))
	if err != nil {
		t.Fatal(err)
	}
	return facts
}

func drawRecord(t *rapid.T) record {
	text := func() string { return rapid.String().Draw(t, "text") }
	span := func() fact.Span { return fact.Span(rapid.SliceOfN(rapid.IntRange(0, 1<<30), 2, 2).Draw(t, "span")) }
	drawSide := func() side {
		return side{id: text(), key: text(), label: text(), kind: mention.Type(rapid.IntRange(0, int(mention.Types)-1).Draw(t, "kind"))}
	}
	flag := func() bool { return rapid.Bool().Draw(t, "flag") }
	number := func() float32 { return rapid.Float32Range(-100, 100).Draw(t, "number") }
	v := score.Vote{
		Sentence: rapid.Uint64().Draw(t, "sentence"), Stated: number(), Score: number(), Linked: number(),
		Mode: rapid.SampledFrom([]score.Mode{score.ByText, score.ByEntity}).Draw(t, "mode"), Also: flag(), Peripheral: flag(), Guess: flag(),
	}
	r := record{
		Vote: v, status: rapid.SampledFrom(statuses).Draw(t, "status"), approximate: flag(), otherForm: flag(), subject: drawSide(), object: drawSide(),
		evidence: fact.Evidence{Document: text(), URL: text(), Source: text(), Sentence: text(), Path: text(), SentenceSpan: span(), SubjectSpan: span(), ObjectSpan: span()},
	}
	for _, hundredths := range rapid.SliceOfN(rapid.IntRange(1, 2000), 0, score.MaxReasons).Draw(t, "weights") {
		r.evidence.Reasons = append(r.evidence.Reasons, fact.Reason{Feature: text(), Weight: float64(hundredths) / 100})
	}
	return r
}

func TestARecordSurvivesAsALineOfText(t *testing.T) {
	testenv.Check(t, func(t *rapid.T) {
		want := drawRecord(t)
		lines := NewLines(engine())
		line := lines.Append(nil, want.append(nil, rapid.String().Draw(t, "property"))[4:])
		if controls := bytes.Map(func(r rune) rune { return min(r, ' ') }, line); string(bytes.ReplaceAll(controls, []byte(" "), nil)) != "\t\n" {
			t.Fatalf("%q is not a key, a tab, a value and a newline", line)
		}
		data, err := lines.Record(line[:len(line)-1])
		if err != nil {
			t.Fatal(err)
		}
		other := engine()
		other.Model.Checksum++
		if _, err := NewLines(other).Record(line[:len(line)-1]); !errors.Is(err, ErrOtherModel) {
			t.Fatalf("another model gave the error %v", err)
		}
		value := data[len(keyOf(data))+1:]
		if got, err := decode(value); err != nil || !reflect.DeepEqual(got, want) {
			t.Fatalf("got %+v and error %v, want %+v", got, err, want)
		}
		if _, err := decode(value[:rapid.IntRange(0, len(value)-1).Draw(t, "cut")]); !errors.Is(err, errRecord) {
			t.Fatalf("a cut record gave the error %v", err)
		}
	})
}

func FuzzDecodeRecord(f *testing.F) {
	whole := support("Ann", "d", "Ann was born in Oslo.", 2)
	f.Add(whole[len(keyOf(whole))+1:])
	f.Fuzz(func(t *testing.T, value []byte) {
		records := parallel.Values([][]byte{append([]byte("key\t"), value...)})
		for got, err := range Reduce(t.Context(), engine(), records, fact.Filter{}, "", asTheyAre) {
			if err == nil && len(got.Evidence) == 0 {
				t.Errorf("a fact with no evidence: %+v", got)
			}
		}
	})
}

func TestTheOrderOfSupportsDoesNotMatter(t *testing.T) {
	testenv.Check(t, func(t *rapid.T) {
		records := rapid.SliceOfN(rapid.Custom(func(t *rapid.T) []byte {
			return support(rapid.SampledFrom([]string{"Ann", "Ann B"}).Draw(t, "subject"), fmt.Sprint(rapid.IntRange(0, 3).Draw(t, "document")),
				fmt.Sprint("Sentence ", rapid.IntRange(0, 3*weighed).Draw(t, "sentence")), float32(rapid.IntRange(-4, 4).Draw(t, "score"))/2)
		}), 4*weighed, 8*weighed).Draw(t, "records")
		got, want := reduced(t, rapid.Permutation(records).Draw(t, "shuffled")...), reduced(t, records...)
		if !reflect.DeepEqual(got, want) {
			t.Fatalf("got %v, want %v", got, want)
		}
		if got[0].Confidence < got[len(got)-1].Confidence {
			t.Fatalf("the surest fact is not first: %v", got)
		}
	})
}

func TestACopiedSentenceCountsOnce(t *testing.T) {
	first := support("Ann", "a", "Ann's birthplace is Oslo.", 1)
	alone := reduced(t, first)[0]
	if copied := reduced(t, support("Ann", "b", "Ann’s  birthplace is Oslo", 1), first, first)[0]; copied.Confidence != alone.Confidence || len(copied.Evidence) != 1 {
		t.Errorf("with copies: %+v; alone: %+v", copied, alone)
	}
	if both := reduced(t, first, support("Ann", "b", "Oslo is where Ann was born.", 1))[0]; both.Confidence <= alone.Confidence || len(both.Evidence) != 2 {
		t.Errorf("with another sentence: %+v; alone: %+v", both, alone)
	}
}

func TestAGroupKeepsOnlyItsBestSentences(t *testing.T) {
	const supports = 100_000
	g := Group{Model: engine().Model}
	for i := range supports {
		logit := float32(i) / supports // Each is the best so far.
		g.Add(score.Vote{Sentence: uint64(i), Score: logit, Stated: logit, Linked: 1}, nil)
		if room := max(cap(g.stating), cap(g.likely)); room > 8*weighed {
			t.Fatalf("after %d supports: room for %d", i, room)
		}
	}
	if got := g.Verdict(false).Evidence; len(got) != weighed || got[0].Sentence != supports-1 {
		t.Errorf("kept %+v", got)
	}
}

func BenchmarkReduceAMillionSupports(b *testing.B) {
	records := func(yield func([]byte, error) bool) {
		for i := 0; i < 1e6 && yield(support("Ann", "d", fmt.Sprint("Sentence ", i), float32(i%1000)/100), nil); {
			i++
		}
	}
	for b.Loop() {
		if facts, err := parallel.Collect(Reduce(b.Context(), engine(), records, fact.Filter{}, "", asTheyAre)); err != nil || len(facts) != 1 {
			b.Fatal(len(facts), err)
		}
	}
}

func TestUnsortedKeysAreRefused(t *testing.T) {
	records := parallel.Values([][]byte{support("Bob", "d", "One.", 1), support("Ann", "d", "Two.", 1)})
	if _, err := parallel.Collect(Reduce(t.Context(), engine(), records, fact.Filter{}, "", asTheyAre)); !errors.Is(err, ErrUnsorted) || !strings.Contains(err.Error(), "sort") {
		t.Errorf("got %v", err)
	}
}

func asTheyAre(facts iter.Seq2[fact.Fact, error]) iter.Seq2[fact.Fact, error] { return facts }
