package brown

import (
	"cmp"
	"slices"
	"strings"

	"github.com/factmill/factmill/internal/lang/token"
)

// Counts holds the words and word pairs of a corpus. The zero value is ready to use.
type Counts struct {
	ids     map[string]uint32 // From 1; 0 is the edge of a line.
	words   []Word
	bigrams map[[2]uint32]int64
}

// AddText counts the tokens of each line of a text.
func (c *Counts) AddText(text string, keepCase bool) {
	for line := range strings.Lines(text) {
		var words []string
		for _, span := range token.Split(line, token.Style{}, nil) {
			word := span.In(line)
			if !keepCase {
				word = strings.ToLower(word)
			}
			words = append(words, word)
		}
		c.Add(words)
	}
}

// Add counts the words of one sentence or paragraph.
func (c *Counts) Add(words []string) {
	if len(words) == 0 {
		return
	}
	if c.ids == nil {
		c.ids, c.bigrams = map[string]uint32{}, map[[2]uint32]int64{}
	}
	var previous uint32
	for _, w := range words {
		id := c.ids[w]
		if id == 0 {
			w = strings.Clone(w) // Do not keep the whole document alive.
			c.words = append(c.words, Word{Text: w})
			id = uint32(len(c.words))
			c.ids[w] = id
		}
		c.words[id-1].Count++
		c.bigrams[[2]uint32{previous, id}]++
		previous = id
	}
	c.bigrams[[2]uint32{previous, 0}]++
}

type neighbour struct {
	word  int32
	count int64
}

// graph is the bigrams over the kept words, most frequent first, and two more that never
// join a cluster: one for all the rare words, and one for the edge of a line.
type graph struct {
	words         []Word
	after, before [][]neighbour
}

func (c *Counts) graph(maxWords int, minCount int64) *graph {
	words := slices.DeleteFunc(slices.Clone(c.words), func(w Word) bool { return w.Count < minCount })
	slices.SortFunc(words, func(a, b Word) int { return cmp.Or(cmp.Compare(b.Count, a.Count), cmp.Compare(a.Text, b.Text)) })
	words = words[:min(len(words), maxWords)]
	rank := slices.Repeat([]int32{int32(len(words))}, len(c.words)+1)
	rank[0]++
	for i, w := range words {
		rank[c.ids[w.Text]] = int32(i)
	}
	g := &graph{words, make([][]neighbour, len(words)+2), make([][]neighbour, len(words)+2)}
	for pair, n := range c.bigrams { // Neighbours are only summed as integers, so their order does not matter.
		a, b := rank[pair[0]], rank[pair[1]]
		g.after[a] = append(g.after[a], neighbour{b, n})
		g.before[b] = append(g.before[b], neighbour{a, n})
	}
	return g
}
