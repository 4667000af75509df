package label

import (
	"slices"
	"strings"

	"github.com/factmill/factmill/nlp"
)

// Dep is a dependency in the paper's scheme, spaCy's: the universal ones, and these.
type Dep uint8

const (
	prep Dep = 128 + iota
	pobj
	pcomp
	agent
	attr
	acomp
	root
)

var depSpellings = [256]string{
	prep: "prep", pobj: "pobj", pcomp: "pcomp", agent: "agent", attr: "attr", acomp: "acomp", root: "ROOT",
	nlp.Root: "ROOT", nlp.Obj: "dobj", nlp.Iobj: "dative", nlp.NsubjPass: "nsubjpass", nlp.AuxPass: "auxpass", nlp.NmodPoss: "poss",
	nlp.AclRelcl: "relcl", nlp.CompoundPrt: "prt", nlp.CcPreconj: "preconj", nlp.Obl: "npadvmod",
}

func (d Dep) String() string {
	if spelling := depSpellings[d]; spelling != "" {
		return spelling
	}
	return nlp.Dep(d).String()
}

// tree is a sentence in the paper's scheme, where prepositions and copulas head their phrases.
// In Universal Dependencies they hang off the path between two entities, which loses its meaning.
type tree struct {
	tokens []nlp.Token
	heads  []int32
	deps   []Dep
	up     [2][]int32 // Scratch for the ancestors of X and Y.
}

func (t *tree) reset(tokens []nlp.Token) {
	t.tokens, t.heads, t.deps = tokens, t.heads[:0], t.deps[:0]
	for _, token := range tokens {
		dep := Dep(token.Dep)
		switch {
		case token.Dep == nlp.Flat:
			dep = Dep(nlp.Compound)
		case token.Dep == nlp.Xcomp && !t.has(int32(len(t.deps)), nlp.Mark) && (token.Tag == nlp.ADJ || token.Tag == nlp.VERB):
			dep = acomp
		}
		t.heads, t.deps = append(t.heads, token.Head), append(t.deps, dep)
	}
	for i, token := range tokens {
		if token.Dep == nlp.Cop && token.Head >= 0 {
			t.raiseCopula(int32(i))
		}
	}
	for i, token := range tokens {
		switch {
		case token.Head < 0:
		case token.Dep == nlp.Case && token.Tag != nlp.PART: // Not the possessive 's.
			t.raisePreposition(int32(i), pobj)
		case token.Dep == nlp.Mark && token.Tag != nlp.PART && !t.has(token.Head, nlp.Nsubj, nlp.NsubjPass, nlp.Cop):
			t.raisePreposition(int32(i), pcomp)
		}
	}
}

// has reports whether a word had any of these dependents as it was parsed.
func (t *tree) has(head int32, deps ...nlp.Dep) bool {
	return slices.ContainsFunc(t.tokens, func(token nlp.Token) bool { return token.Head == head && slices.Contains(deps, token.Dep) })
}

// clausal lists the dependents of a predicate that belong to its clause, and so to the copula.
var clausal = []nlp.Dep{nlp.Nsubj, nlp.NsubjPass, nlp.Csubj, nlp.Expl, nlp.Aux, nlp.Mark, nlp.Cc, nlp.Advcl, nlp.Parataxis, nlp.Punct}

func (t *tree) raiseCopula(copula int32) {
	predicate := t.heads[copula]
	for i, token := range t.tokens {
		verb := token.Dep == nlp.Conj && (token.Tag == nlp.VERB || t.has(int32(i), nlp.Cop))
		if t.heads[i] == predicate && (int32(i) < copula || verb || slices.Contains(clausal, token.Dep)) {
			t.heads[i] = copula
		}
	}
	t.heads[copula], t.deps[copula] = t.heads[predicate], t.deps[predicate]
	t.heads[predicate], t.deps[predicate] = copula, attr
	if t.tokens[predicate].Tag == nlp.ADJ {
		t.deps[predicate] = acomp
	}
}

func (t *tree) raisePreposition(preposition int32, role Dep) {
	object := t.heads[preposition]
	if object != t.tokens[preposition].Head { // A copula has taken it.
		return
	}
	t.heads[preposition], t.deps[preposition] = t.heads[object], prep
	switch nlp.Dep(t.deps[object]) {
	case nlp.OblAgent:
		t.deps[preposition] = agent
	case nlp.Conj:
		t.deps[preposition] = Dep(nlp.Conj)
	}
	t.heads[object], t.deps[object] = preposition, role
}

// ancestors returns the highest word of a mention, and then each word above it.
func (t *tree) ancestors(m Phrase, into []int32) []int32 {
	head, least := m.End-1, len(t.heads)+1
	for i := m.Start; i < m.End; i++ {
		depth := 0
		for at := i; at >= 0 && depth < len(t.heads); at = t.heads[at] {
			depth++
		}
		if depth <= least {
			head, least = i, depth
		}
	}
	for ; head >= 0 && len(into) < least; head = t.heads[head] {
		into = append(into, head)
	}
	return into
}

// Direction says how a path goes through a node.
type Direction uint8

// The directions. The last marks a word beside X or Y.
const (
	up Direction = iota
	top
	down
	satellite
)

// Node is one word of a path. The lemmas "X" and "Y" stand for the entities; all others are in lower case.
type Node struct {
	Lemma     string
	Tag       nlp.Tag
	Dep       Dep
	Direction Direction
}

// path appends the dependency path from x to y, between its satellites: the words on the outer side of each.
func (t *tree) path(into []Node, x, y Phrase) []Node {
	fromX, fromY := t.ancestors(x, t.up[0][:0]), t.ancestors(y, t.up[1][:0])
	t.up = [2][]int32{fromX, fromY}
	summit := int32(-1)
	for len(fromX) > 0 && len(fromY) > 0 && fromX[len(fromX)-1] == fromY[len(fromY)-1] {
		summit, fromX, fromY = fromX[len(fromX)-1], fromX[:len(fromX)-1], fromY[:len(fromY)-1]
	}
	add := func(i int32, direction Direction) {
		if i >= 0 && int(i) < len(t.tokens) {
			into = append(into, t.node(i, direction))
		}
	}
	besideX, besideY := x.Start-1, y.End
	if x.Start > y.Start {
		besideX, besideY = x.End, y.Start-1
	}
	add(besideX, satellite)
	for _, i := range fromX {
		add(i, up)
	}
	add(summit, top)
	for _, i := range slices.Backward(fromY) {
		add(i, down)
	}
	add(besideY, satellite)
	return into
}

func (t *tree) node(i int32, direction Direction) Node {
	n := Node{"", t.tokens[i].Tag, t.deps[i], direction}
	switch i {
	case t.up[0][0]:
		n.Lemma = "X"
	case t.up[1][0]:
		n.Lemma = "Y"
	default:
		n.Lemma = strings.ToLower(t.tokens[i].Lemma)
	}
	switch {
	case n.isEntity() && n.Tag == nlp.PROPN:
		n.Tag = nlp.NOUN
	case n.Dep == prep && n.Tag == nlp.SCONJ:
		n.Tag = nlp.ADP
	}
	if direction == top {
		n.Dep = root
	}
	return n
}

func (n Node) isEntity() bool { return n.Lemma == "X" || n.Lemma == "Y" }
