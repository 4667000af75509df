package mention

import (
	"strings"

	"github.com/factmill/factmill/internal/ml/brown"
	"github.com/factmill/factmill/internal/ml/classify"
	"github.com/factmill/factmill/internal/ml/crf"
	"github.com/factmill/factmill/internal/ml/parsenet"
	"github.com/factmill/factmill/internal/ml/simd"
	"github.com/factmill/factmill/nlp"
)

// Outside is the tag of a word that lies in no span. Any other is the first or a later word of a span of some class.
const Outside = 0

// FirstTag returns the tag of the first word of a span.
func FirstTag(class uint8) int { return 1 + 2*int(class) }

// LaterTag returns the tag of its other words.
func LaterTag(class uint8) int { return 2 + 2*int(class) }

// Tags returns how many tags the span head needs for so many classes.
func Tags(classes int) int { return 1 + 2*classes }

// LeastInside is how likely a word must be to lie in a span. It is under a half, as a
// missed span loses its facts for good, and the ranker is told how doubtful the others are.
const LeastInside = 0.2

// Tag returns the spans that the head finds among a discourse's words, without their keys. listed are the KB's names there.
func (p *Discourse) Tag(head *crf.Tagger, lattice *crf.Lattice, listed []Span) []Span {
	var spans []Span
	for i, sequence := range p.Sequences(listed, nil) {
		spans = AppendSpans(spans, head.Probabilities(lattice, &sequence), p.Sentences[i].Start)
	}
	return spans
}

// AppendSpans reads spans off the probabilities of the tags of a sentence, which starts at word first.
func AppendSpans(spans []Span, tags simd.Matrix, first int32) []Span {
	votes := make([]float32, tags.Cols/2)
	starts := func(row []float32) bool {
		balance := float32(0)
		for class := range uint8(len(votes)) {
			balance += row[FirstTag(class)] - row[LaterTag(class)]
		}
		return balance > 0
	}
	inside := func(i int) bool { return i < tags.Rows && 1-tags.Row(i)[Outside] >= LeastInside }
	for start, end := 0, 1; start < tags.Rows; start, end = end, end+1 {
		if !inside(start) {
			continue
		}
		for inside(end) && !starts(tags.Row(end)) {
			end++
		}
		clear(votes)
		for i := start; i < end; i++ {
			for class := range uint8(len(votes)) {
				votes[class] += tags.Row(i)[FirstTag(class)] + tags.Row(i)[LaterTag(class)]
			}
		}
		class := simd.ArgMax(votes)
		spans = append(spans, Span{Run: Run{first + int32(start), first + int32(end)}, Class: uint8(class), Probability: votes[class] / float32(end-start)})
	}
	return spans
}

// Sequences describes each sentence for the span head. listed are the KB's names in the text, and right the spans to learn.
func (p *Discourse) Sequences(listed, right []Span) []crf.Sequence {
	sketches, tags := p.sketches(listed), p.tags(right)
	sequences := make([]crf.Sequence, len(p.Sentences))
	for i, s := range p.Sentences {
		sequences[i] = crf.Sequence{Vectors: p.Vectors.Slice(int(s.Start), int(s.End-s.Start)), Tags: tags[s.Start:s.End]}
		for word := s.Start; word < s.End; word++ {
			sequences[i].Features = append(sequences[i].Features, p.describe(word, sketches))
		}
	}
	return sequences
}

func (p *Discourse) tags(spans []Span) []int {
	tags := make([]int, len(p.Words))
	for _, s := range spans {
		for i := s.Start; i < s.End; i++ {
			tags[i] = LaterTag(s.Class)
		}
		tags[s.Start] = FirstTag(s.Class)
	}
	return tags
}

// sketch is a word as its neighbours' features see it. The zero sketch stands past the end of a sentence.
type sketch struct {
	lower, lemma, ending, tag, name, listed, coarse, fine uint32

	cluster brown.Path
	long    *sketch // For a short form: the last word of its long form.
}

func (p *Discourse) sketches(listed []Span) []sketch {
	sketches, names, tags := make([]sketch, len(p.Words)), p.NameTypes(), p.tags(listed)
	for i := range sketches {
		w, lower := &p.Words[i], strings.ToLower(p.Spelling(int32(i)))
		cluster := brown.English().Path(lower)
		name := 2 + 2*uint32(names[i])
		if w.Capital {
			name++
		}
		sketches[i] = sketch{lower: w.Lower, lemma: w.Root, ending: classify.Hash(lower[max(0, len(lower)-3):]), tag: 1 + uint32(w.Tag),
			name: name, listed: uint32(tags[i]), coarse: cluster.Prefix(6), fine: cluster.Prefix(31), cluster: cluster}
	}
	long := map[string]*sketch{}
	for _, a := range p.Abbreviations() {
		long[p.Written(a.Short)] = &sketches[a.Long.End-1]
	}
	for i := range sketches {
		sketches[i].long = long[p.Spelling(int32(i))]
	}
	return sketches
}

const (
	gramLength = 4
	maxGrams   = 24
)

// describe returns a word's features. Each is hashed with its place in this function, so new ones go at the end.
func (p *Discourse) describe(i int32, sketches []sketch) []uint32 {
	w := &p.Words[i]
	sentence := &p.Sentences[w.Sentence]
	at := func(word int32) *sketch {
		if word < sentence.Start || word >= sentence.End {
			return &sketch{}
		}
		return &sketches[word]
	}
	// The noun that ends a phrase says what all of its words name.
	noun := i
	for n := w.Depth; n > 0 && (p.Words[noun].Dep == nlp.Compound || p.Words[noun].Dep == nlp.Amod || p.Words[noun].Dep == nlp.Flat); n-- {
		noun = p.Words[noun].Head
	}
	own, before, after, long, join := at(i), at(i-1), at(i+1), at(None), classify.Join
	if own.long != nil {
		long = own.long
	}
	phrase := &p.Words[noun]
	features := append(make([]uint32, 0, 64),
		0, own.lemma, own.tag, own.name, own.listed, own.coarse, own.cluster.Prefix(10), own.fine,
		before.lower, before.ending, before.fine, before.name, before.listed, at(i-2).lower,
		after.lower, after.ending, after.fine, after.name, after.listed, at(i+2).lower,
		join(before.lower, own.lower), join(own.lower, after.lower), join(before.tag, own.tag), join(own.tag, after.tag),
		join(join(before.name, own.name), after.name), join(uint32(w.Dep), own.tag),
		phrase.Root, at(noun).ending, at(noun).fine, join(at(phrase.Head).lemma, uint32(phrase.Dep)), join(at(phrase.Head).lemma, at(phrase.Marker).lower),
		long.lemma, long.ending, long.listed)
	for place, value := range features {
		features[place] = join(uint32(place), value)
	}
	features = parsenet.Word{Text: p.Spelling(i)}.Features(features)
	marked := "<" + strings.ToLower(p.Spelling(i)) + ">"
	for start := max(0, len(marked)-maxGrams); start+gramLength <= len(marked); start++ {
		features = append(features, classify.Hash(marked[start:start+gramLength]))
	}
	return features
}
