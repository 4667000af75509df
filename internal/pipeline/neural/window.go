package neural

import (
	"strings"
	"unicode"
	"unicode/utf8"

	"github.com/factmill/factmill/internal/ml/bert"
	"github.com/factmill/factmill/internal/pipeline/mention"
)

const (
	// A text that is too long for the encoder is cut between sentences into windows of about windowPieces.
	// Each is read after up to contextPieces of the one before it.
	windowPieces, contextPieces = 288, 80
	maxWordPieces               = 12
)

// A token's kind tells an uncased encoder how its word was written, and what came before it.
const (
	lower, capitalised, capitals, cases = 0, 1, 2, 3
	spaced, glued, onNewLine, gaps      = 0, 1, 2, 3
	// Kinds is how many there are.
	Kinds = cases * gaps
)

// Window is words [Start, End) that are encoded together. Those before Own are only its context.
type Window struct{ Start, Own, End int32 }

// Pieces is a text's words as an encoder spells them.
type Pieces struct {
	ids, kinds []int32
	starts     []int32 // Of each word's pieces, and then their end.
	tokenizer  *bert.Tokenizer
}

// Spell cuts the words of a discourse into pieces.
func (s *Pieces) Spell(t *bert.Tokenizer, p *mention.Discourse) {
	s.tokenizer, s.ids, s.kinds, s.starts = t, s.ids[:0], s.kinds[:0], s.starts[:0]
	for i := range p.Words {
		first, word := len(s.ids), p.Spelling(int32(i))
		spelled := p.Text[p.Words[i].Start+lent(p, i) : p.Words[i].End+lent(p, i+1)]
		s.starts, s.ids = append(s.starts, int32(first)), t.Append(s.ids, strings.ReplaceAll(spelled, "’", "'"))
		if len(s.ids) == first {
			s.ids = append(s.ids, t.Unknown)
		}
		s.ids = s.ids[:min(len(s.ids), first+maxWordPieces)]
		for gap := gapBefore(p, i); len(s.kinds) < len(s.ids); gap = glued {
			s.kinds = append(s.kinds, gap*cases+caseOf(word))
		}
	}
	s.starts = append(s.starts, int32(len(s.ids)))
}

// lent returns how many bytes of word i an encoder reads as the end of the word before: it knows "didn" and "'t", not "did" and "n't".
func lent(p *mention.Discourse, i int) int32 {
	if i == 0 || i == len(p.Words) || p.Words[i-1].End != p.Words[i].Start {
		return 0
	}
	return int32(max(0, strings.IndexAny(p.Spelling(int32(i)), "'’")))
}

func gapBefore(p *mention.Discourse, i int) int32 {
	switch {
	case i == 0 || strings.Contains(p.Text[min(p.Words[i-1].End, p.Words[i].Start):p.Words[i].Start], "\n") && p.Words[i].Sentence != p.Words[i-1].Sentence:
		return onNewLine
	case p.Words[i-1].End >= p.Words[i].Start:
		return glued
	}
	return spaced
}

func caseOf(word string) int32 {
	switch {
	case !strings.ContainsFunc(word, unicode.IsUpper):
		return lower
	case utf8.RuneCountInString(word) > 1 && !strings.ContainsFunc(word, unicode.IsLower):
		return capitals
	}
	return capitalised
}

// Count returns the number of pieces in words [start, end).
func (s *Pieces) Count(start, end int32) int { return int(s.starts[end] - s.starts[start]) }

// Windows cuts the text into windows for an encoder with so many places.
func (s *Pieces) Windows(p *mention.Discourse, places int) (windows []Window) {
	room, words := min(places, 512)-2, int32(len(p.Words))
	for own := int32(0); own < words; own = windows[len(windows)-1].End {
		w := Window{own, own, own + 1}
		for w.Start > 0 {
			earlier := p.Sentences[p.Words[w.Start-1].Sentence].Start
			if s.Count(earlier, own) > min(contextPieces, room/4) {
				break
			}
			w.Start = earlier
		}
		want := min(windowPieces, room)
		if s.Count(w.Start, words) <= room {
			want = room
		}
		for w.End < words && s.Count(w.Start, w.End+1) <= want {
			w.End++
		}
		last := &p.Sentences[p.Words[w.End-1].Sentence]
		switch {
		case s.Count(w.Start, last.End) <= room:
			w.End = last.End
		case last.Start > own:
			w.End = last.Start
		}
		windows = append(windows, w)
	}
	return windows
}

// AppendTo adds a window to an encoder's input, as one sequence, and returns the number of its first piece there.
func (s *Pieces) AppendTo(in *bert.Input, w Window) int {
	first, start, end := len(in.Pieces)+1, s.starts[w.Start], s.starts[w.End]
	in.Pieces = append(append(append(in.Pieces, s.tokenizer.Open), s.ids[start:end]...), s.tokenizer.Close)
	in.Kinds = append(append(append(in.Kinds, 0), s.kinds[start:end]...), 0)
	in.Ends = append(in.Ends, len(in.Pieces))
	return first
}

// AppendDescription adds the description of a relation to an encoder's input, and returns how many tokens that took.
func AppendDescription(in *bert.Input, t *bert.Tokenizer, description string) int {
	const maxPieces = 48
	first := len(in.Pieces)
	in.Pieces = t.Append(append(in.Pieces, t.Open), description)
	in.Pieces = append(in.Pieces[:min(len(in.Pieces), first+maxPieces)], t.Close)
	in.Kinds, in.Ends = append(in.Kinds, make([]int32, len(in.Pieces)-first)...), append(in.Ends, len(in.Pieces))
	return len(in.Pieces) - first
}
