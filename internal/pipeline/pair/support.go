package pair

import (
	"github.com/factmill/factmill/internal/ml/classify"
	"github.com/factmill/factmill/internal/pipeline/mention"
	"github.com/factmill/factmill/nlp"
)

const (
	maxPattern  = 6  // The words between two mentions are one feature when they are no more than this.
	maxBetween  = 12 // Of more, only those nearest the object count.
	maxOnPath   = 8
	maxCueWords = 30
)

// support describes one sentence's view of a pair.
func (w *Writer) support(s *Support) classify.Support {
	p, start := w.page, len(w.out)
	a, b := &p.Mentions[s.Subject], &p.Mentions[s.Object]
	order := w.named(orders+atom(s.Order), orderNames[s.Order])
	kinds := w.join(w.kind(a.Referent), w.kind(b.Referent))
	w.add2(typesAndOrder, kinds, order)
	w.add2(mentionForms, w.join(w.form(a.Form), w.form(b.Form)), order)
	if a.Referent == p.Topic || b.Referent == p.Topic {
		w.add2(sentenceNumber, w.number(scale(s.sentence)), order)
	}
	if w.News {
		w.addTitles(a, b, kinds, order)
	}
	if b.Form == mention.Figure {
		w.addMeasure(b, order)
	}
	var nodes []classify.Node
	switch s.Order {
	case Inside:
		w.addNesting(a, b)
		return classify.Support{Features: w.since(start)}
	case SubjectElsewhere:
		w.addClause(b, w.kind(b.Referent))
	case ObjectElsewhere:
		w.addClause(a, w.join(kinds, order))
		w.add2(distance, w.number(scale(s.sentence-p.Words[b.Head].Sentence+leadSentences)), w.number(scale(p.Words[b.Head].Sentence)))
		w.addSurroundings(a, beforeSubject, afterSubject, order)
		w.add2(objectEdge, w.join(w.dep(p.Words[b.Head].Dep), w.lemma(p.Words[b.Head].Marker)), order)
		return classify.Support{Features: w.since(start)}
	default:
		p.Trace(a, b, &w.path)
		w.addPath(kinds, order)
		w.addBetween(a, b, kinds, order)
		w.addSurroundings(a, beforeSubject, afterSubject, nothing)
		nodes = w.pathNodes()
		if w.Portable {
			w.addCues(a, 0, kinds, order)
			w.addCues(b, 1, kinds, order)
		}
	}
	var vectors *classify.Vectors
	if w.Terms {
		w.addTermSupport(s, kinds)
		vectors = w.vectors(s)
	}
	w.addSurroundings(b, beforeObject, afterObject, nothing)
	w.addAttachment(b)
	w.addClauseSubject(a, b, order)
	if b.Form == mention.Nested && p.Words[b.Head].Mention != mention.None {
		w.addNesting(&p.Mentions[p.Words[b.Head].Mention], b)
	}
	if b.Form == mention.Time {
		w.addDateRank(b)
	}
	return classify.Support{Features: w.since(start), Path: nodes, Vectors: vectors}
}

// edge is a step's relation, preposition and direction.
func (w *Writer) edge(s mention.Step) atom {
	e := w.join(w.dep(s.Dep), w.named(turns+atom(s.Direction), turnNames[s.Direction]))
	if s.Marker != mention.None {
		e = w.join(w.lemma(s.Marker), e)
	}
	return e
}

func (w *Writer) addPath(kinds, order atom) {
	steps, last := w.path.Steps, len(w.path.Steps)-1
	whole, shape, previous := nothing, nothing, nothing
	for i, s := range steps {
		edge := w.edge(s)
		step := edge
		if i > 0 && i < last {
			word := w.general(s.Word)
			step = w.join(word, edge)
			if i < maxOnPath/2 || i >= last-maxOnPath/2 {
				w.addPathWord(s.Word, word, kinds)
				w.add(pathEdge, step)
			}
		}
		if i > 0 && (i < 3 || i > last-3) {
			w.add2(pathPair, previous, step)
		}
		whole, shape, previous = w.join(whole, step), w.join(shape, edge), step
	}
	w.add2(pathLength, w.number(min(len(steps), 10)), order)
	w.add2(subjectEdge, w.edge(steps[0]), kinds)
	w.add2(objectEdge, w.edge(steps[last]), kinds)
	for i, end := range [...]int32{steps[0].Word, steps[last].Word} {
		if modifier := w.page.Words[end].Modifier; modifier != mention.None && w.page.Words[modifier].Mention == mention.None {
			w.add2(sideModifier, w.join(w.lemma(modifier), w.number(i)), kinds)
		}
	}
	if len(steps) <= maxSteps {
		w.add(wholePath, whole)
		w.add2(typedPath, whole, kinds)
		w.add(pathShape, shape)
	}
	if last == 1 && (steps[0].Dep == nlp.Conj || steps[1].Dep == nlp.Conj) { // What the two of a list do together.
		if head, tie := w.governor(steps[0].Word); head != mention.None {
			w.add2(typedPathWord, w.join(w.general(head), tie), whole)
		}
	}
	if last >= 2 {
		w.add2(subjectHead, w.general(steps[1].Word), w.edge(steps[0]))
	}
}

func (w *Writer) addPathWord(i int32, word, kinds atom) {
	t := &w.page.Words[i]
	w.add(pathWord, word)
	if t.Mention != mention.None {
		return
	}
	w.add2(typedPathWord, word, kinds)
	w.add(pathCluster, w.cluster(i, fine))
	w.add2(pathCluster, w.cluster(i, coarse), kinds)
	if t.Modifier != mention.None {
		w.add2(pathModifier, w.general(t.Modifier), word)
	}
	if w.Portable {
		w.add2(wordStem, w.stem(i), kinds)
	}
	// In "founder and head of Acme", either noun may be the one that the parser ties to Acme.
	other := i
	if t.Dep == nlp.Conj {
		other = t.Head
	}
	for n := 0; t.Tag == nlp.NOUN && other != mention.None && n < 4; n, other = n+1, w.page.Words[other].Conjunct {
		if other != i {
			w.add2(pathConjunct, w.general(other), kinds)
		}
	}
}

func (w *Writer) pathNodes() []classify.Node {
	if !w.Paths {
		return nil
	}
	w.nodes = w.nodes[len(w.nodes):]
	for i, s := range w.path.Steps {
		t := &w.page.Words[s.Word]
		node := classify.Node{Lemma: t.Root, Tag: uint8(t.Tag), Dep: uint8(s.Dep), Direction: uint8(s.Direction)}
		if s.Marker != mention.None && s.Direction == mention.Down {
			w.nodes = append(w.nodes, classify.Node{Lemma: w.page.Words[s.Marker].Root, Tag: uint8(nlp.ADP), Dep: uint8(nlp.Case), Direction: node.Direction})
		}
		if i == 0 || i == len(w.path.Steps)-1 {
			node.Lemma = uint32(min(i, 1)) // X and Y.
		}
		w.nodes = append(w.nodes, node)
	}
	return w.nodes[:len(w.nodes):len(w.nodes)]
}

// addBetween describes the words between two mentions, with each other mention as its type.
func (w *Writer) addBetween(a, b *mention.Mention, kinds, order atom) {
	p := w.page
	from, to := min(a.End, b.End), max(a.Start, b.Start)
	w.add2(distance, w.number(scale(to-from)), order)
	var units [2 * maxBetween]int32
	n, likeSubject, likeObject := 0, 0, 0
	for i := from; i < to; i++ {
		if m := p.Words[i].Mention; m != mention.None {
			kind := w.kind(p.Mentions[m].Referent)
			if kind == w.kind(a.Referent) && p.Mentions[m].Referent != a.Referent {
				likeSubject++
			}
			if kind == w.kind(b.Referent) {
				likeObject++
			}
			i = p.Mentions[m].End - 1
		}
		if n < maxBetween || a.Start < b.Start {
			units[n%len(units)] = i
			n++
		}
	}
	w.add2(mentionsBetween, w.join(w.number(min(likeSubject, 2)), w.number(min(likeObject, 2))), order)
	pattern, previous := order, order
	for k := max(0, n-maxBetween); k < n; k++ {
		i := units[k%len(units)]
		word := w.general(i)
		if n <= maxPattern {
			pattern = w.join(pattern, word)
			w.add2(pairBetween, previous, word)
			previous = word
		}
		if t := &p.Words[i]; t.Mention == mention.None && t.Tag != nlp.DET && (t.Tag != nlp.PUNCT || n <= maxPattern) {
			w.add2(wordBetween, word, order)
			if w.Portable && (t.Tag == nlp.NOUN || t.Tag == nlp.VERB || t.Tag == nlp.PROPN) {
				w.add2(stemBetween, w.stem(i), kinds)
			}
		}
	}
	if n <= maxPattern {
		w.add(between, pattern)
		w.add2(typedBetween, pattern, kinds)
	}
}

// neighbour returns the word or mention next to position i in a direction, and the position past it.
func (w *Writer) neighbour(i, direction, sentence int32) (atom, int32) {
	p := w.page
	if s := &p.Sentences[sentence]; i < s.Start || i >= s.End {
		return nothing, i
	}
	next := i + direction
	if m := p.Words[i].Mention; m != mention.None {
		next = p.Mentions[m].End
		if direction < 0 {
			next = p.Mentions[m].Start - 1
		}
	}
	return w.general(i), next
}

func (w *Writer) addSurroundings(m *mention.Mention, before, after template, variant atom) {
	sentence := w.page.Words[m.Head].Sentence
	left, i := w.neighbour(m.Start-1, -1, sentence)
	farLeft, i := w.neighbour(i, -1, sentence)
	right, j := w.neighbour(m.End, 1, sentence)
	farRight, _ := w.neighbour(j, 1, sentence)
	w.add2(before, left, variant)
	w.add2(before, w.join(farLeft, left), variant)
	w.add2(after, right, variant)
	w.add2(after, w.join(right, farRight), variant)
	if before == beforeObject {
		farthest, _ := w.neighbour(i, -1, sentence)
		w.add(nearObject, farLeft)
		w.add(nearObject, farthest)
	}
}

// governor returns the word that a word depends on, looking through lists, with the relation and preposition that tie them.
func (w *Writer) governor(i int32) (head int32, tie atom) {
	words := w.page.Words
	marker := words[i].Marker
	for n := words[i].Depth; n > 0 && (words[i].Dep == nlp.Conj || words[i].Dep == nlp.Flat) && words[i].Subject == mention.None; n-- {
		i = words[i].Head
		if marker == mention.None {
			marker = words[i].Marker
		}
	}
	return words[i].Head, w.join(w.lemma(marker), w.dep(words[i].Dep))
}

// addAttachment describes where the object hangs in its sentence, whatever the subject.
func (w *Writer) addAttachment(m *mention.Mention) {
	head, tie := w.governor(m.Head)
	if head == mention.None {
		w.add(objectHead, tie)
		return
	}
	local := w.join(w.general(head), tie)
	w.add(objectHead, local)
	w.add2(objectHeadCluster, w.cluster(head, fine), tie)
	if above, aboveTie := w.governor(head); above != mention.None {
		w.add2(objectGrandparent, w.join(w.general(above), aboveTie), local)
	}
	words := w.page.Words
	for n := words[head].Depth; n > 0 && words[head].Tag != nlp.VERB && !words[head].Copular; n-- {
		head = words[head].Head
	}
	w.add2(objectVerb, w.general(head), w.kind(m.Referent))
}

// addClauseSubject says whom the object's clause is about: in "Her father was born in Leeds", not her.
func (w *Writer) addClauseSubject(a, b *mention.Mention, order atom) {
	p := w.page
	subject := p.ClauseSubject(b)
	if subject == mention.None {
		return
	}
	who := w.named(parties, "something else")
	if m := p.Words[subject].Mention; m == mention.None {
		w.add(clauseSubject, w.cluster(subject, coarse))
	} else if r := p.Mentions[m].Referent; r == a.Referent {
		who = w.named(parties+1, "X")
	} else if r == b.Referent {
		who = w.named(parties+2, "Y")
	} else {
		who = w.kind(r)
	}
	w.add2(clauseSubject, w.join(who, w.kind(a.Referent)), order)
	if head, _ := w.governor(b.Head); head != mention.None {
		w.add2(clauseSubject, who, w.general(head))
	}
}

// addClause describes a sentence that holds only one side of the pair.
func (w *Writer) addClause(m *mention.Mention, variant atom) {
	words := w.page.Words
	head, tie := w.governor(m.Head)
	w.add2(objectEdge, tie, variant)
	if head != mention.None {
		w.add2(typedPathWord, w.join(w.general(head), tie), variant)
	}
	root := m.Head
	for n := words[root].Depth; n > 0; n-- {
		root = words[root].Head
	}
	w.add2(sentenceVerb, w.general(root), variant)
	if subject := words[root].Subject; subject != mention.None {
		w.add2(sentenceSubject, w.general(subject), variant)
	}
}

// addCues describes the two nouns or verbs nearest before a mention, which hold where the parse is wrong.
func (w *Writer) addCues(m *mention.Mention, side int, kinds, order atom) {
	p := w.page
	found, preposition := 0, nothing
	for i := m.Start - 1; i >= max(p.Sentences[p.Words[m.Head].Sentence].Start, m.Start-maxCueWords) && found < 2; i-- {
		t := &p.Words[i]
		if t.Tag == nlp.ADP && preposition == nothing {
			preposition = w.lemma(i)
		}
		if t.Mention != mention.None || t.Tag != nlp.NOUN && t.Tag != nlp.VERB {
			continue
		}
		place := w.join(w.number(side), w.number(found))
		w.add2(cueWord, w.stem(i), w.join(place, w.kind(m.Referent)))
		if found == 0 {
			w.add2(cueAndPreposition, w.join(w.stem(i), preposition), w.join(place, order))
			w.add2(cueCluster, w.join(w.cluster(i, fine), preposition), w.join(place, kinds))
		}
		found++
	}
}

// addNesting tells "Texas" in "University of Texas" from "Mexico" in "New Mexico".
func (w *Writer) addNesting(outer, inner *mention.Mention) {
	before, after := nothing, nothing
	if inner.Start > outer.Start {
		before = w.tag(inner.Start - 1)
		w.add(nestedAfter, w.spelling(inner.Start-1))
	}
	if inner.End < outer.End {
		after = w.tag(inner.End)
		w.add(nestedBefore, w.spelling(inner.End))
	}
	w.add2(nestedAt, w.kind(outer.Referent), w.join(before, after))
}

// addDateRank tells a birth from a death in "(1815–1852)".
func (w *Writer) addDateRank(m *mention.Mention) {
	p := w.page
	year, earlier, later := p.Referents[m.Referent].Date.Year, 0, 0
	for _, other := range p.Sentences[p.Words[m.Head].Sentence].Mentions {
		if r := &p.Referents[p.Mentions[other].Referent]; r.Type == mention.Date && r.Date.Year < year {
			earlier++
		} else if r.Type == mention.Date && r.Date.Year > year {
			later++
		}
	}
	w.add2(dateRank, w.number(min(earlier, 2)), w.number(min(later, 2)))
}
