package score

import (
	"cmp"
	"math"
	"slices"

	"github.com/factmill/factmill/fact"
	"github.com/factmill/factmill/internal/ml/boost"
	"github.com/factmill/factmill/internal/ml/classify"
	"github.com/factmill/factmill/internal/pipeline/link"
	"github.com/factmill/factmill/internal/pipeline/mention"
	"github.com/factmill/factmill/internal/pipeline/pair"
	"github.com/factmill/factmill/kb"
)

const (
	// Floor is the least log-odds from the ranker for which a finding becomes a claim.
	Floor = -3
	// termFloor is the same for a common noun. Text calls a thing by many words, and a KB takes few of them for values.
	termFloor = -1
	// SupportFloor is the least for which a sentence makes a fact likelier than a better sentence does alone.
	SupportFloor = -1
	// AlsoWithin is how far below a pair's best sentence another one may score and still be shown.
	AlsoWithin = 1.5
	headWithin = 1 // How much further, where a head weighs each sentence.
)

// Claim is a finding with its sides settled.
type Claim struct {
	Finding         *Finding
	Subject, Object *link.Candidate // Nil for a side that is not in the KB.
	kb.Standing
	Votes []Vote
	// The odds of the claims for the object's other candidates.
	rivalsStated, rivalsLikely float32
	linked                     float32
}

// Vote is what one sentence says for a claim.
type Vote struct {
	// Sentence is the name key of the sentence, so that a copy with other spacing or quotes is the same one.
	Sentence   uint64
	Score      float32 // The ranker's log-odds.
	Stated     float32 // The head's log-odds that the sentence states it, or Score if the model has no head.
	Linked     float32 // The probability of the links, where the ranker has not weighed them.
	Support    int32
	Mode       Mode
	Peripheral bool
	Also       bool // A further sentence of a document, which makes the fact no likelier.
	Guess      bool // The sentence does not name the object.
}

// Claims returns those of the findings that are likely enough, and that the KB's constraints allow. They are valid until the next call.
func (s *Scorer) Claims(findings []Finding) []Claim {
	s.claims, s.votes = s.claims[:0], slices.Grow(s.votes[:0], pair.MaxSupports*len(findings))
	for i := range findings {
		x := &findings[i]
		if x.Score < s.floor(x) || outdone(findings[i:]) {
			continue
		}
		c, ok := s.Claim(x)
		if !ok {
			continue
		}
		first := len(s.votes)
		for j, support := range x.Pair.Supports {
			// The head may prefer another sentence than the classifier does.
			weighed := s.model.Head != nil && x.Alone[j] > 0 || x.Score >= SupportFloor && !support.Order.Apart()
			if j == int(x.Support) || weighed && s.behind(x, int32(j)) <= AlsoWithin+headWithin*boost.Flag(s.model.Head != nil) {
				s.votes = append(s.votes, s.Vote(&c, int32(j)))
			}
		}
		c.Votes = s.votes[first:]
		s.claims = append(s.claims, c)
	}
	if s.model.Head != nil {
		s.state()
	}
	if s.model.Head != nil && s.model.Profile.Portable {
		s.secondOpinion()
	}
	s.shareAmongNamesakes()
	return s.claims
}

func (s *Scorer) floor(x *Finding) float32 {
	if s.model.Head != nil && s.page.Form(x.Pair.Object).IsTerm() {
		return termFloor
	}
	return Floor
}

// shareAmongNamesakes makes the claims that differ only in who their object is add up to at most one.
func (s *Scorer) shareAmongNamesakes() {
	odds := func(logit float32) float32 { return float32(math.Exp(float64(min(logit, 20)))) }
	best := func(c *Claim) float32 {
		return odds(slices.MaxFunc(c.Votes, func(a, b Vote) int { return cmp.Compare(a.Stated, b.Stated) }).Stated)
	}
	for rest := s.claims; len(rest) > 0; {
		n := 1
		for n < len(rest) && rest[n].Finding.Pair == rest[0].Finding.Pair {
			n++
		}
		same := rest[:n]
		rest = rest[n:]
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

// outdone reports whether the first finding is by text alone, and has a linked twin that is nearly as likely.
func outdone(findings []Finding) bool {
	x := &findings[0]
	for i := 1; x.Mode == ByText && i < len(findings) && findings[i].Pair == x.Pair; i++ {
		if findings[i].Label == x.Label && findings[i].Score > min(x.Score-1, 0) {
			return true
		}
	}
	return false
}

// Claim settles the sides of a finding. It fails for one that the KB's constraints forbid.
func (s *Scorer) Claim(x *Finding) (_ Claim, ok bool) {
	c, bound := Claim{Finding: x, Subject: x.Subject, Object: x.Object, Standing: kb.Standing{Status: fact.Unlinked}, linked: 1}, &s.engine.Properties[x.Label]
	if c.Subject != nil && !s.engine.view.KB.Loaded(c.Subject.Entity) {
		c.Subject = nil // The KB cannot say whether it has the fact.
	}
	if s.model.Profile.Portable {
		c.Object, c.linked = s.chooseObject(x.Pair.Object, bound)
	}
	if c.Subject == nil {
		return c, true
	}
	if x.Mode == ByText {
		c.linked *= c.Subject.Probability
	}
	k, object := s.engine.view.KB, &s.page.Referents[x.Pair.Object]
	switch {
	case !object.Type.IsValue() && c.Object == nil:
	case !bound.InKB:
		c.Status = fact.New
	case object.Type == mention.Quantity:
		c.Standing = k.AmountStanding(c.Subject.Entity, bound.Property, object.Amount, kb.Date{})
	case object.Type == mention.Date:
		c.Standing = k.DateStanding(c.Subject.Entity, bound.Property, object.Date)
	default:
		c.Standing = k.Standing(c.Subject.Entity, bound.Property, c.Object.Entity)
		return c, c.Status == fact.Known || k.Allows(c.Subject.Entity, bound.Property, c.Object.Entity)
	}
	return c, true
}

// chooseObject links the object of a fact that was found by text alone. The property tells namesakes
// apart: "French" is France after "citizen of", and the language after "written in".
func (s *Scorer) chooseObject(r int32, p *Binding) (best *link.Candidate, probability float32) {
	candidates := s.page.Candidates(r)
	none, total := float32(1), float32(0)
	for i := range candidates {
		c := &candidates[i]
		weight := c.Probability * (1 + 8*boost.LogCount(s.uses(c.Entity, p, nil)))
		if weight > probability {
			best, probability = c, weight
		}
		none, total = max(0, none-c.Probability), total+weight
	}
	probability /= total + none
	if probability < 0.5 {
		return nil, 1
	}
	return best, probability
}

// Vote returns the vote of one of a claim's supports.
func (s *Scorer) Vote(c *Claim, i int32) Vote {
	x, support := c.Finding, &c.Finding.Pair.Supports[i]
	v := Vote{Sentence: s.page.SentenceKey(&s.page.Mentions[support.Object]), Score: x.Score - s.behind(x, i), Linked: c.linked, Support: i,
		Mode: x.Mode, Peripheral: x.Peripheral, Also: i != x.Support, Guess: support.Order == pair.ObjectElsewhere}
	v.Stated = v.Score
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
