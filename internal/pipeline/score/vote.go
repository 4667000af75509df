package score

import (
	"cmp"
	"math"
	"slices"

	"github.com/factmill/factmill/internal/ml/boost"
	"github.com/factmill/factmill/internal/ml/classify"
	"github.com/factmill/factmill/internal/pipeline/mention"
	"github.com/factmill/factmill/internal/pipeline/pair"
)

const (
	// SupportFloor is the least log-odds from the ranker for which a sentence makes a fact likelier than a better sentence does alone.
	SupportFloor = -1
	// AlsoWithin is how far below a pair's best sentence another one may score and still be shown.
	AlsoWithin = 1.5
	// headWithin is the same where a head weighs each sentence, and may prefer another than the classifier does.
	headWithin = 2.5
)

// A ranker and a head err on different claims, so a sentence counts as stating one only if their weighted log-odds
// together reach a bar: what a KB would not expect needs the surer reading. Past a text's opening, both err more.
const (
	headWeight          = 2
	openingBar, deepBar = 0.5, 2
	openingSentences    = 10
)

// hopeless is the ranker's log-odds under which a portable model does not ask its head, which would lift one vote in a hundred past a half.
const hopeless = -1

// Vote is what one sentence says for a claim.
type Vote struct {
	// Sentence is the name key of the sentence, so that a copy with other spacing or quotes is the same one.
	Sentence   uint64
	Score      float32 // The ranker's log-odds.
	Stated     float32 // The head's log-odds that the sentence states it, or Score if the model has no head.
	Linked     float32 // The probability of the links, where the ranker has not weighed them.
	bar        float32
	Support    int32
	Mode       Mode
	Peripheral bool
	Also       bool // A further sentence of a document, which makes the fact no likelier.
	Guess      bool // The sentence does not state it, and can only make it likely.
}

// SetStated sets the log-odds from a head that reads alone.
func (v *Vote) SetStated(logit float32) {
	v.Stated, v.Guess = logit, v.Guess || v.Score+headWeight*max(logit, 0) < v.bar
}

// addVotes gives a claim the vote of its best sentence, and of each other that speaks for it.
func (s *Scorer) addVotes(c *Claim) {
	if s.model.Neural != nil {
		s.addNeuralVotes(c)
		return
	}
	x, first := c.Finding, len(s.votes)
	for i := range int32(len(x.Pair.Supports)) {
		weighed, within := x.Score >= SupportFloor && !x.Pair.Supports[i].Order.Apart(), float32(AlsoWithin)
		if s.model.Head != nil && (!s.model.Profile.Portable || x.Score >= hopeless) {
			weighed, within = weighed || x.Alone[i] > 0, headWithin
		}
		if i == x.Support || weighed && s.behind(x, i) <= within {
			s.votes = append(s.votes, s.Vote(c, i))
		}
	}
	c.Votes = s.votes[first:]
}

// Vote returns the vote of one of a claim's supports.
func (s *Scorer) Vote(c *Claim, i int32) Vote {
	x, support := c.Finding, &c.Finding.Pair.Supports[i]
	v := Vote{Sentence: s.page.SentenceKey(&s.page.Mentions[support.Object]), Score: x.Score - s.behind(x, i), Linked: c.linked, Support: i,
		Mode: x.Mode, Peripheral: x.Peripheral, Also: i != x.Support, Guess: support.Order == pair.ObjectElsewhere}
	v.Stated, v.bar = v.Score, openingBar
	if s.page.Words[s.page.Mentions[support.Object].Head].Sentence >= openingSentences {
		v.bar = deepBar
	}
	return v
}

// behind returns how far the classifier's log-odds from one support lie under those from the best.
func (s *Scorer) behind(x *Finding, support int32) float32 {
	if support != x.Support && x.behind[support] == 0 {
		x.behind[support] = max(x.Logit-s.logit(s.example(x, int(support)), x.Label, aloneFloor), 0.01)
	}
	return x.behind[support]
}

// example describes one support of a finding as the classifier saw it.
func (s *Scorer) example(x *Finding, support int) classify.Example {
	e := s.writer.Example(&pair.Pair{Subject: x.Pair.Subject, Object: x.Pair.Object, Supports: x.Pair.Supports[support : support+1]})
	if x.Mode == ByEntity {
		e.Object = s.writer.WithEntity(e.Object, x.Pair, x.Subject, x.Object)
	}
	return e
}

// logit returns the classifier's log-odds of one label, or a very low value if they are under floor.
func (s *Scorer) logit(e classify.Example, label int32, floor float32) float32 {
	return boost.Logit(probabilityOf(label, s.predict(e, floor)))
}

// state has the head weigh the votes of the claims. Where people's labels taught the ranker what is stated,
// the two are averaged, as each errs on other text.
func (s *Scorer) state() {
	portable := s.model.Profile.Portable
	s.startReading()
	s.read, s.measures = s.read[:0], s.measures[:0]
	for i := range s.claims {
		c := &s.claims[i]
		for j := range c.Votes {
			switch v := &c.Votes[j]; {
			case v.Guess:
			case portable && (v.Score < hopeless || !s.headKnows(c.Finding, v.Support)):
				v.Stated = s.calibrated(v)
			default:
				k := s.Case(c, v.Support)
				v.Stated = s.enqueue(&k, c.Finding.Label)
				s.read, s.measures = append(s.read, v), append(s.measures, k.Measures)
			}
		}
	}
	s.batch.Reset(len(s.read), measures)
	for i, sum := range s.words.Sums() {
		s.measures[i][mWords] = sum
		s.batch.Add(s.measures[i][:])
	}
	for i, logit := range s.batch.Scores(s.model.Head.Trees) {
		if v := s.read[i]; portable {
			v.Stated = (v.Stated + logit + s.calibrated(v)) / 2
		} else {
			v.SetStated(v.Stated + logit)
		}
	}
}

// onlyImplied is how far the log-odds that a fact is stated lie under the ranker's, where that learned also from labels of what is implied.
const onlyImplied = 0.8

// calibrated returns the ranker's log-odds that one vote alone states its fact.
func (s *Scorer) calibrated(v *Vote) float32 {
	return boost.Logit(s.model.Rankers[v.Mode].Probability(Summarise([]float32{v.Score}), v.Peripheral)*v.Linked) - onlyImplied
}

// headKnows reports whether the head learned from the property of a finding, and from such pairs.
func (s *Scorer) headKnows(x *Finding, support int32) bool {
	ofFirm := x.Pair.Supports[support].Order == pair.SubjectElsewhere && x.Pair.Subject != s.page.Topic
	return s.engine.Properties[x.Label].read.Examples > 0 && !ofFirm && s.page.Form(x.Pair.Object) != mention.Title
}

// shareAmongNamesakes makes the claims that differ only in who their object is add up to at most one.
func (s *Scorer) shareAmongNamesakes() {
	odds := func(logit float32) float32 { return float32(math.Exp(float64(min(logit, 20)))) }
	best := func(c *Claim) float32 {
		return odds(slices.MaxFunc(c.Votes, func(a, b Vote) int { return cmp.Compare(a.Stated, b.Stated) }).Stated)
	}
	for same := range byPair(s.claims) {
		for i := range same {
			c := &same[i]
			for j := range same {
				if rival := &same[j]; i != j && rival.Finding.Label == c.Finding.Label && rival.Object != nil && c.Object != nil {
					c.rivalsStated, c.rivalsLikely = c.rivalsStated+best(rival), c.rivalsLikely+odds(rival.Finding.Score)
				}
			}
		}
	}
	for i := range s.claims {
		c := &s.claims[i]
		for j := 0; c.rivalsLikely > 0 && j < len(c.Votes); j++ {
			v, own := &c.Votes[j], odds(c.Finding.Score)
			v.Stated -= float32(math.Log1p(float64(c.rivalsStated)))
			if !s.page.Form(c.Finding.Pair.Object).IsTerm() { // An actor may well be a film actor too.
				v.Linked *= (1 + own) / (1 + own + c.rivalsLikely)
			}
		}
	}
}
