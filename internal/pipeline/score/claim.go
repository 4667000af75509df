package score

import (
	"iter"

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
	// SupportFloor is the least for which a sentence makes a fact likelier than a better sentence does alone.
	SupportFloor = -1
	// AlsoWithin is how far below a pair's best sentence another one may score and still be shown.
	AlsoWithin = 1.5
)

// Claim is a finding with its sides settled.
type Claim struct {
	Finding         *Finding
	Subject, Object *link.Candidate // Nil for a side that is not in the KB.
	kb.Standing
	linked float32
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

// Claims yields those of the findings that are likely enough, and that the KB's constraints allow.
func (s *Scorer) Claims(findings []Finding) iter.Seq[Claim] {
	return func(yield func(Claim) bool) {
		for i := range findings {
			if findings[i].Score < Floor || outdone(findings[i:]) {
				continue
			}
			if c, ok := s.Claim(&findings[i]); ok && !yield(c) {
				return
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
	c, bound := Claim{x, x.Subject, x.Object, kb.Standing{Status: fact.Unlinked}, 1}, &s.engine.Properties[x.Label]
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
	case object.Type != mention.Date && c.Object == nil:
	case !bound.InKB:
		c.Status = fact.New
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

// Votes returns the vote of a claim's best sentence, and of each other that speaks for it. They are valid until the next call.
func (s *Scorer) Votes(c *Claim) []Vote {
	x := c.Finding
	s.votes = s.votes[:0]
	for i, support := range x.Pair.Supports {
		if i == int(x.Support) || x.Score >= SupportFloor && !support.Order.Apart() {
			if v := s.Vote(c, int32(i)); v.Score >= x.Score-AlsoWithin {
				s.votes = append(s.votes, v)
			}
		}
	}
	return s.votes
}

// Vote returns the vote of one of a claim's supports.
func (s *Scorer) Vote(c *Claim, i int32) Vote {
	x, support := c.Finding, &c.Finding.Pair.Supports[i]
	v := Vote{Sentence: s.page.SentenceKey(&s.page.Mentions[support.Object]), Score: x.Score, Linked: c.linked, Support: i,
		Mode: x.Mode, Peripheral: x.Peripheral, Also: i != x.Support, Guess: support.Order == pair.ObjectElsewhere}
	if v.Also {
		v.Score -= max(x.Logit-s.logit(s.example(x, int(i)), x.Label, 0.5), 0.01)
	}
	v.Stated = v.Score
	return v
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
