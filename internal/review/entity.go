package review

import (
	"bytes"
	"cmp"
	"fmt"
	"hash/maphash"
	"iter"
	"maps"
	"slices"

	"github.com/factmill/factmill/fact"
	"github.com/factmill/factmill/internal/pipeline/node"
)

var endSeed = maphash.MakeSeed()

// EntityOf returns the id or node of a side, or "" for a date, an amount or a pronoun.
func EntityOf(s fact.Side) string {
	if s.Type == fact.Date || s.Type == fact.Quantity {
		return ""
	}
	return node.Of(s)
}

func endsOf(f *fact.Fact) (ends [2]uint64) {
	for i, side := range f.Sides() {
		if entity := EntityOf(side); entity != "" {
			ends[i] = maphash.String(endSeed, entity)
		}
	}
	return ends
}

// standingRecords yields each record of the facts that hold some words and are not rejected, with its fact's index.
func (q *Queue) standingRecords(text string) iter.Seq2[int32, place] {
	return func(yield func(int32, place) bool) {
		for _, i := range q.matching(Filter{Text: text, States: []State{Pending, Accepted, Skipped, BulkAccepted}}) {
			if !yield(i, q.places[i]) || slices.ContainsFunc(q.twins[i], func(p place) bool { return !yield(i, p) }) {
				return
			}
		}
	}
}

// About returns the surest facts, up to limit, that have an entity as a side and are not rejected.
func (q *Queue) About(entity string, limit int) (Listing, error) {
	q.mu.RLock()
	defer q.mu.RUnlock()
	type record struct {
		index int32
		place
	}
	var found []record
	end := maphash.String(endSeed, entity)
	for i, p := range q.standingRecords("") {
		if p.ends[0] == end || p.ends[1] == end {
			found = append(found, record{i, p})
		}
	}
	if len(found) == 0 {
		return Listing{}, fmt.Errorf("entity %.100q: %w in the queue's facts", entity, ErrNotFound)
	}
	slices.SortStableFunc(found, func(a, b record) int {
		return cmp.Compare(q.entries[b.index].confidence, q.entries[a.index].confidence)
	})
	listing := Listing{Total: len(found)}
	for _, r := range found[:min(len(found), limit)] {
		f, _, err := q.read(r.place)
		if err != nil {
			return Listing{}, err
		}
		listing.Items = append(listing.Items, Item{IDOf(&f), states[q.entries[r.index].state], f})
	}
	return listing, nil
}

// Bounds on the records that a search for entities reads.
const (
	maxCandidates = 2000
	namesRead     = 8
)

// Entities returns up to limit entities with a name in which each word of text begins a word. Those with most facts
// come first. Each is given as some of its uses, with the number of its facts that hold the words.
func (q *Queue) Entities(text string, limit int) (found []Uses, err error) {
	q.mu.RLock()
	defer q.mu.RUnlock()
	counts := map[uint64]int{}
	for _, p := range q.standingRecords(text) {
		counts[p.ends[0]]++
		counts[p.ends[1]]++
	}
	delete(counts, 0)
	least := 0
	if ranked := slices.Sorted(maps.Values(counts)); len(ranked) > maxCandidates {
		least = ranked[len(ranked)-maxCandidates]
	}
	var candidates []uint64 // In the order of the facts, since the hashes differ in each process.
	samples := map[uint64][]place{}
	for _, p := range q.standingRecords(text) {
		for _, end := range p.ends {
			if held := len(samples[end]); end != 0 && counts[end] >= least && held < namesRead {
				if held == 0 {
					candidates = append(candidates, end)
				}
				samples[end] = append(samples[end], p)
			}
		}
	}
	slices.SortStableFunc(candidates, func(a, b uint64) int { return counts[b] - counts[a] })
	terms := bytes.Fields(appendWords(nil, text))
	for _, end := range candidates[:min(len(candidates), maxCandidates)] {
		uses := Uses{Facts: counts[end]}
		for _, p := range samples[end] {
			f, _, err := q.read(p)
			if err != nil {
				return nil, err
			}
			uses.Sides = append(uses.Sides, f.Sides()[slices.Index(p.ends[:], end)])
		}
		if slices.ContainsFunc(uses.Sides, func(s fact.Side) bool { return beginsWords(terms, cmp.Or(s.Label, string(s.ID))) }) {
			found = append(found, uses)
		}
		if len(found) == limit {
			break
		}
	}
	return found, nil
}

// Uses are sides that are one entity.
type Uses struct {
	Sides []fact.Side
	Facts int
}

func beginsWords(terms [][]byte, label string) bool {
	words := appendWords([]byte{' '}, label)
	return !slices.ContainsFunc(terms, func(term []byte) bool { return !bytes.Contains(words, append([]byte{' '}, term...)) })
}
