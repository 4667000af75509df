package label

import (
	"cmp"
	"slices"
	"strings"

	"github.com/factmill/factmill/internal/lang/token"
	"github.com/factmill/factmill/internal/ml/brown"
	"github.com/factmill/factmill/internal/ml/classify"
)

// Part is a set of the kinds of feature.
type Part uint8

// The parts that the paper's ablations take out.
const (
	Brown Part = 1 << iota
	Lemma
	Tag
	Dependency // With its direction.
	Entities
	Satellites
	Paths
)

// Features turns an example into the feature tokens of the paper's section 4.
type Features struct {
	Clusters    *brown.Table
	Without     Part
	AllSupports bool // In place of the five most frequent.
	Sentences   bool // Each support's words, in place of its path.
}

const (
	maxSupports = 5
	prefixBits  = 4
)

func (f Features) with(p Part) bool { return f.Without&p == 0 }

// Supports returns those that give features: one for each of the most frequent paths, the shorter first among equals.
func (f Features) Supports(e *LabelledPair) []*Support {
	var chosen []*Support
	var counts []int
	seen := map[uint32]int{}
	for i := range e.Supports {
		s := &e.Supports[i]
		key := hashPath(f.nodes(s))
		if at, ok := seen[key]; ok && !f.AllSupports {
			counts[at]++
			continue
		}
		seen[key] = len(chosen)
		chosen, counts = append(chosen, s), append(counts, 1)
	}
	if f.AllSupports || len(chosen) < 2 {
		return chosen
	}
	count := func(s *Support) int { return counts[seen[hashPath(f.nodes(s))]] }
	slices.SortStableFunc(chosen, func(a, b *Support) int { return cmp.Or(count(b)-count(a), len(a.Path)-len(b.Path)) })
	return chosen[:min(len(chosen), maxSupports)]
}

func (f Features) nodes(s *Support) []Node {
	if f.with(Satellites) {
		return s.Path
	}
	return withoutSatellites(s.Path)
}

func withoutSatellites(path []Node) []Node {
	if path[0].Direction == satellite {
		path = path[1:]
	}
	if path[len(path)-1].Direction == satellite {
		path = path[:len(path)-1]
	}
	return path
}

func hashPath(path []Node) (h uint32) {
	for _, n := range path {
		h = classify.Join(classify.Join(h, classify.Hash(n.Lemma)), uint32(n.Tag)<<16|uint32(n.Dep)<<8|uint32(n.Direction))
	}
	return h
}

// Spell returns the features as the paper prints them: X, then each support's, then Y.
func (f Features) Spell(e *LabelledPair) []string {
	var groups []string
	if f.with(Paths) {
		for _, s := range f.Supports(e) {
			groups = append(groups, f.SpellSupport(s))
		}
	}
	if !f.with(Entities) {
		return groups
	}
	return slices.Concat([]string{string(f.appendEntity(nil, e.SubjectLabel))}, groups, []string{string(f.appendEntity(nil, e.ObjectLabel))})
}

// SpellSupport returns one support's features, split by spaces.
func (f Features) SpellSupport(s *Support) string {
	var tokens []string
	f.each(s, func(feature []byte) { tokens = append(tokens, string(feature)) })
	return strings.Join(tokens, " ")
}

// Encode returns the hashes of what Spell prints, as a learner takes them.
func (f Features) Encode(e *LabelledPair) classify.Example {
	encoded := classify.Example{X: classify.Hash(strings.ToLower(e.SubjectLabel)), Y: classify.Hash(strings.ToLower(e.ObjectLabel)), Labels: e.Labels}
	if f.with(Entities) {
		encoded.Subject = []uint32{classify.Hash(string(f.appendEntity(nil, e.SubjectLabel)))}
		encoded.Object = []uint32{classify.Hash(string(f.appendEntity(nil, e.ObjectLabel)))}
	}
	if !f.with(Paths) {
		return encoded
	}
	for _, s := range f.Supports(e) {
		nodes := f.nodes(s)
		support := classify.Support{Features: make([]uint32, 0, len(nodes)), Path: make([]classify.Node, len(nodes))}
		f.each(s, func(feature []byte) { support.Features = append(support.Features, classify.Hash(string(feature))) })
		for i, n := range nodes {
			support.Path[i] = classify.Node{Lemma: classify.Hash(n.Lemma), Tag: uint8(n.Tag), Dep: uint8(n.Dep), Direction: uint8(n.Direction)}
		}
		encoded.Supports = append(encoded.Supports, support)
	}
	return encoded
}

func (f Features) each(s *Support, visit func(feature []byte)) {
	feature := make([]byte, 0, 64)
	if f.Sentences {
		for _, span := range token.Split(s.Sentence, token.Style{}, nil) {
			visit(appendWords(feature, strings.ToLower(span.In(s.Sentence))))
		}
		return
	}
	for _, n := range f.nodes(s) {
		visit(f.appendNode(feature, n))
	}
}

var directionSpellings = [...]string{up: "/>", top: "", down: "/<", satellite: "/sat"}

func (f Features) appendNode(b []byte, n Node) []byte {
	if f.with(Lemma) || n.isEntity() {
		b = appendWords(b, n.Lemma)
	}
	if n.isEntity() && f.with(Brown) {
		b = append(b, "/0000"...)
	} else {
		b = f.appendCluster(b, n.Lemma)
	}
	if f.with(Tag) {
		b = append(append(b, '/'), n.Tag.String()...)
	}
	if f.with(Dependency) {
		b = append(append(append(b, '/'), n.Dep.String()...), directionSpellings[n.Direction]...)
	}
	return b
}

// appendEntity appends a name with the cluster of its first word.
func (f Features) appendEntity(b []byte, label string) []byte {
	first, _, _ := strings.Cut(label, " ")
	return f.appendCluster(appendWords(b, label), first)
}

func (f Features) appendCluster(b []byte, word string) []byte {
	if !f.with(Brown) {
		return b
	}
	path := brown.Path(f.Clusters.Find(word).Prefix(prefixBits))
	if path == 0 {
		return append(b, "/none"...)
	}
	return append(append(b, '/'), path.String()...)
}

// appendWords appends text as one field of one token, which fastText cannot take for a label.
func appendWords(b []byte, text string) []byte {
	if strings.HasPrefix(text, "__") {
		b = append(b, '\\')
	}
	for _, c := range []byte(text) {
		switch {
		case c <= ' ':
			c = '_'
		case c == '/':
			c = '|'
		}
		b = append(b, c)
	}
	return b
}
