package label

import (
	"slices"
	"strings"
	"testing"

	"github.com/factmill/factmill/internal/ml/brown"
	"github.com/factmill/factmill/internal/ml/classify"
	"github.com/factmill/factmill/internal/testenv"
	"github.com/factmill/factmill/nlp"
	"pgregory.net/rapid"
)

// carrieFisher returns the example of the paper's section 4.
func carrieFisher(t *testing.T) (*LabelledPair, *brown.Table) {
	k := openKB(t, "Q2,cast member,Q1\n", "Q1,Carrie Fisher,Fisher,Carrie Fisher\nQ2,Star Wars,,\n")
	labeller := labellerOf(t, k, Options{}, page("Carrie Fisher",
		"In/ADP/2/case 1977/NUM/5/obl ,/PUNCT/5/punct Fisher/PROPN/5/nsubj starred/VERB/0/root/star in/ADP/10/case George/PROPN/10/nmod:poss "+
			"Lucas/PROPN/7/flat ’/PART/7/case film/NOUN/5/obl Star/PROPN/12/compound Wars/PROPN/10/appos",
		"Fisher/PROPN/2/nsubj became/VERB/0/root/become known/VERB/2/xcomp/know for/SCONJ/5/mark playing/VERB/3/advcl/play Princess/PROPN/7/compound "+
			"Leia/PROPN/5/obj in/ADP/11/case the/DET/11/det Star/PROPN/11/compound Wars/PROPN/5/obl film/NOUN/13/compound series/NOUN/11/appos"))
	subject, _ := k.Lookup("Q1")
	object, _ := k.Lookup("Q2")
	examples := []LabelledPair{{Pair: Pair{subject, object}, SubjectLabel: Name(k, subject), ObjectLabel: Name(k, object)}}
	must(0, labeller.gather(t.Context(), examples))
	paths := testenv.File(t, "paths", "011101 Carrie\n001110 Star\n001101 star\n11010 in\n11011 for\n00101 film\n11110 become\n111110 know\n111111 play\n")
	return &examples[0], must(brown.Load(paths))
}

func TestThePapersExample(t *testing.T) {
	e, clusters := carrieFisher(t)
	const want = "Carrie_Fisher/0111 X/0000/NOUN/nsubj/> star/0011/VERB/ROOT in/1101/ADP/prep/< film/0010/NOUN/pobj/< Y/0000/NOUN/appos/< " +
		"X/0000/NOUN/nsubj/> become/1111/VERB/ROOT know/1111/VERB/acomp/< for/1101/ADP/prep/< play/1111/VERB/pcomp/< in/1101/ADP/prep/< " +
		"Y/0000/NOUN/pobj/< Star_Wars/0011"
	if got := strings.Join(Features{Clusters: clusters, Without: Satellites}.Spell(e), " "); got != want {
		t.Errorf("got  %s\nwant %s", got, want)
	}
}

func TestAblations(t *testing.T) {
	e, clusters := carrieFisher(t)
	e.Supports = e.Supports[:1]
	for want, f := range map[string]Features{
		"Carrie_Fisher/0111 ,/none/PUNCT/punct/sat X/0000/NOUN/nsubj/> star/0011/VERB/ROOT in": {},
		"Carrie_Fisher X/NOUN/nsubj/> star/VERB/ROOT in/ADP/prep/< film":                       {Without: Satellites | Brown},
		"Carrie_Fisher/0111 X/0000/NOUN/nsubj/> /0011/VERB/ROOT /1101/ADP/prep/<":              {Without: Satellites | Lemma},
		"Carrie_Fisher/0111 X/0000/nsubj/> star/0011/ROOT":                                     {Without: Satellites | Tag},
		"Carrie_Fisher/0111 X/0000/NOUN star/0011/VERB in/1101/ADP film":                       {Without: Satellites | Dependency},
		"X/0000/NOUN/nsubj/> star":                        {Without: Satellites | Entities},
		"Carrie_Fisher/0111 Star_Wars/0011":               {Without: Paths},
		"in 1977 , fisher starred in george lucas ’ film": {Without: Entities, Sentences: true},
	} {
		f.Clusters = clusters
		spelled := strings.Join(f.Spell(e), " ")
		if !strings.HasPrefix(spelled, want) {
			t.Errorf("got %s\nwant %s…", spelled, want)
		}
		encoded := f.Encode(e)
		hashes := encoded.Subject
		for _, s := range encoded.Supports {
			hashes = append(hashes, s.Features...)
		}
		if !slices.EqualFunc(append(hashes, encoded.Object...), strings.Fields(spelled), func(h uint32, s string) bool { return h == classify.Hash(s) }) {
			t.Errorf("a learner does not see %s", spelled)
		}
	}
}

func TestTheFiveMostFrequentPathsAreKept(t *testing.T) {
	var e LabelledPair
	for _, lemma := range strings.Fields("a b c d e f g g f g") {
		e.Supports = append(e.Supports, Support{Path: []Node{{Lemma: lemma}}})
	}
	got := ""
	for _, s := range (Features{}).Supports(&e) {
		got += s.Path[0].Lemma
	}
	if all := len(Features{AllSupports: true}.Supports(&e)); got != "gfabc" || all != 10 {
		t.Errorf("kept %s, and %d as all", got, all)
	}
}

func TestANameStaysOneToken(t *testing.T) {
	if got := string(appendWords(nil, "__label__1 AC/DC\tx\ny")); got != `\__label__1_AC|DC_x_y` {
		t.Errorf("got %s", got)
	}
}

func TestPathsGoThroughCopulasAndPrepositions(t *testing.T) {
	for spec, want := range map[string]string{
		"Ann/PROPN/4/nsubj is/AUX/4/cop/be a/DET/4/det poet/NOUN/0/root":                                           "X/nsubj be/ROOT Y/attr",
		"Ann/PROPN/4/nsubj is/AUX/4/cop/be in/ADP/4/case Oslo/PROPN/0/root":                                        "X/nsubj be/ROOT in/prep Y/pobj",
		"Ann/PROPN/3/nsubj:pass was/AUX/3/aux:pass/be met/VERB/0/root/meet by/ADP/5/case Bo/PROPN/3/obl:agent":     "X/nsubjpass meet/ROOT by/agent Y/pobj",
		"Ann/PROPN/3/nmod:poss 's/PART/1/case dog/NOUN/0/root":                                                     "X/poss Y/ROOT",
		"Ann/PROPN/3/nsubj is/AUX/3/cop/be tall/ADJ/0/root and/CCONJ/5/cc likes/VERB/3/conj/like Oslo/PROPN/5/obj": "X/nsubj be/ROOT like/conj Y/dobj",
		"Ann/PROPN/2/nsubj came/VERB/0/root/come from/ADP/5/case within/ADP/5/case Oslo/PROPN/2/obl":               "X/nsubj come/ROOT from/prep within/prep Y/pobj",
	} {
		tokens := page("", spec).Parse.Sentences[0].Tokens
		var tr tree
		tr.reset(tokens)
		var got []string
		for _, n := range tr.path(nil, Phrase{0, 1}, Phrase{int32(len(tokens) - 1), int32(len(tokens))}) {
			got = append(got, n.Lemma+"/"+n.Dep.String())
		}
		if strings.Join(got, " ") != want {
			t.Errorf("got %v, want %s", got, want)
		}
	}
}

// Whatever a parser makes of a sentence, the converted tree joins any two words.
func TestAnyTreeGivesAPath(t *testing.T) {
	testenv.Check(t, func(t *rapid.T) {
		order := rapid.Permutation([]int32{0, 1, 2, 3, 4, 5, 6}).Draw(t, "order")
		tokens := make([]nlp.Token, len(order))
		for i, at := range order {
			tokens[at] = nlp.Token{Head: -1, Tag: nlp.VERB, Dep: rapid.SampledFrom([]nlp.Dep{nlp.Cop, nlp.Case, nlp.Mark, nlp.Conj, nlp.Nsubj, nlp.Obl}).Draw(t, "dep")}
			if i > 0 {
				tokens[at].Head = rapid.SampledFrom(order[:i]).Draw(t, "head")
			}
		}
		var tr tree
		tr.reset(tokens)
		path := withoutSatellites(tr.path(nil, Phrase{1, 2}, Phrase{4, 6}))
		if path[0].Lemma != "X" || path[len(path)-1].Lemma != "Y" || !slices.ContainsFunc(path, func(n Node) bool { return n.Direction == top }) {
			t.Fatalf("heads %v give the path %v", tr.heads, path)
		}
	})
}
