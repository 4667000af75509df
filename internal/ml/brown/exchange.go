package brown

import "context"

// exchange moves one word at a time to the class where it raises the likelihood most.
type exchange struct {
	classes
	g       *graph
	class   []int
	members []int

	// The word being moved: its neighbours by class, and how often it follows itself.
	next, previous []int64
	self           int64
	gain           []float64
}

// newExchange gives the k most frequent words a class each. The others start among the rare words.
func newExchange(g *graph, k int) *exchange {
	e := &exchange{
		classes: newClasses(k), g: g, class: make([]int, len(g.after)), members: make([]int, k+2),
		next: make([]int64, k+2), previous: make([]int64, k+2), gain: make([]float64, k),
	}
	for w := range e.class {
		e.class[w] = min(w, k)
	}
	e.class[len(e.class)-1] = k + 1
	for w, c := range e.class {
		e.members[c]++
		for _, n := range g.after[w] {
			e.add(c, e.class[n.word], n.count)
			e.size[c] += n.count
		}
	}
	return e
}

func (e *exchange) pass(ctx context.Context) (moved int, err error) {
	for w := range e.g.words {
		if ctx.Err() != nil {
			return 0, ctx.Err()
		}
		from := e.class[w]
		if e.members[from] == 1 {
			continue
		}
		e.gather(w)
		e.place(w, from, -1)
		to := e.best(e.g.words[w].Count)
		e.place(w, to, 1)
		if to != from {
			moved++
		}
	}
	return moved, nil
}

func (e *exchange) gather(w int) {
	byClass := func(into []int64, neighbours []neighbour) {
		clear(into)
		e.self = 0
		for _, n := range neighbours {
			if int(n.word) == w {
				e.self += n.count
			} else {
				into[e.class[n.word]] += n.count
			}
		}
	}
	byClass(e.next, e.g.after[w])
	byClass(e.previous, e.g.before[w])
}

// place adds the gathered word to a class, or with sign -1 takes it out.
func (e *exchange) place(w, class int, sign int64) {
	for other := range e.next {
		if n := e.next[other]; n != 0 {
			e.add(class, other, sign*n)
		}
		if n := e.previous[other]; n != 0 {
			e.add(other, class, sign*n)
		}
	}
	e.add(class, class, sign*e.self)
	e.size[class] += sign * e.g.words[w].Count
	e.members[class] += int(sign)
	e.class[w] = class
}

// best returns the class that gains most from the gathered word, which is in none.
func (e *exchange) best(count int64) int {
	clear(e.gain)
	for other := range e.next {
		e.addGains(e.before[other], e.next[other])
		e.addGains(e.after[other], e.previous[other])
	}
	best := 0
	for c := range e.gain {
		// Both sums above touched the pair (c, c), each as if the other had not.
		own, next, previous := e.after[c][c], e.next[c], e.previous[c]
		e.gain[c] += e.nLogN(own+next+previous+e.self) - e.nLogN(own+next) - e.nLogN(own+previous) + e.nLogN(own)
		e.gain[c] -= 2 * (e.nLogN(e.size[c]+count) - e.nLogN(e.size[c]))
		if e.gain[c] > e.gain[best] {
			best = c
		}
	}
	return best
}

// addGains adds, for each class, what n more bigrams would do to its cell of counts.
func (e *exchange) addGains(counts []int64, n int64) {
	if n == 0 {
		return
	}
	table, gain := e.nLogNs, e.gain
	for c, have := range counts[:len(gain)] {
		if sum := have + n; sum < int64(len(table)) {
			gain[c] += table[sum] - table[have]
		} else {
			gain[c] += nLogN(sum) - e.nLogN(have)
		}
	}
}
