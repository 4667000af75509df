package score

import (
	"iter"
	"slices"

	"github.com/factmill/factmill/fact"
	"github.com/factmill/factmill/internal/ml/boost"
	"github.com/factmill/factmill/internal/pipeline/link"
	"github.com/factmill/factmill/internal/pipeline/mention"
	"github.com/factmill/factmill/internal/pipeline/neural"
	"github.com/factmill/factmill/internal/pipeline/pair"
	"github.com/factmill/factmill/kb"
)

const (
	// usualFloor is the least log-odds from the ranker for which a finding becomes a claim.
	usualFloor = -3
	// headFloor is the same where a head must read each claim, which is dear, and few below it would reach their bar.
	headFloor = -2
	// termFloor is the same for a common noun. Text calls a thing by many words, and a KB takes few of them for values.
	termFloor = -1
)

// Claim is a finding with its sides settled.
type Claim struct {
	Finding         *Finding
	Subject, Object *link.Candidate // Nil for a side that is not in the KB.
	kb.Standing
	Timed bool // It is of an amount for which the KB has others, so its status depends on its time.
	Votes []Vote
	// The odds of the claims for the object's other candidates.
	rivalsStated, rivalsLikely float32
	linked                     float32
}

// Claims returns those of the findings that are likely enough, and that the KB's constraints allow,
// as far as a filter may keep them. They are valid until the next call.
func (s *Scorer) Claims(findings []Finding, filter *fact.Filter) []Claim {
	s.claims, s.votes = s.claims[:0], slices.Grow(s.votes[:0], pair.MaxSupports*len(findings))
	for i := range findings {
		x := &findings[i]
		property := &s.engine.Properties[x.Label]
		if x.Score < s.Floor(x) || !filter.KeepsProperty(property.ID, property.Label) || outdone(findings[i:]) {
			continue
		}
		c, ok := s.Claim(x)
		if ok {
			s.claims = append(s.claims, c)
		}
	}
	for same := range byPair(s.claims) {
		for i := range same {
			// A claim that is not wanted still takes its share from a namesake that is.
			if slices.ContainsFunc(same, func(c Claim) bool { return c.Finding.Label == same[i].Finding.Label && c.wanted(filter) }) {
				s.addVotes(&same[i])
			}
		}
	}
	s.claims = slices.DeleteFunc(s.claims, func(c Claim) bool { return c.Votes == nil })
	if s.model.Head != nil {
		s.state()
	}
	s.shareAmongNamesakes()
	return slices.DeleteFunc(s.claims, func(c Claim) bool { return !c.wanted(filter) })
}

// wanted reports whether a filter may keep the claim's status. Qualifiers may yet change that of a rivalled fact, and of an amount.
func (c *Claim) wanted(filter *fact.Filter) bool {
	return filter.KeepsStatus(c.Status) || c.Rivalled && filter.KeepsStatus(fact.New) || c.Timed
}

// byPair yields the claims of each pair together.
func byPair(claims []Claim) iter.Seq[[]Claim] {
	return func(yield func([]Claim) bool) {
		for rest := claims; len(rest) > 0; {
			n := 1
			for n < len(rest) && rest[n].Finding.Pair == rest[0].Finding.Pair {
				n++
			}
			if !yield(rest[:n]) {
				return
			}
			rest = rest[n:]
		}
	}
}

// mistyped reports whether an unlinked side is of a type that the property never has: a firm has no place of birth.
// Of a linked side the KB knows better.
func (s *Scorer) mistyped(c *Claim) bool {
	never, x := &s.engine.Properties[c.Finding.Label].read.Never, c.Finding.Pair
	return c.Subject == nil && never[0][s.page.Referents[x.Subject].Type] || c.Object == nil && never[1][s.page.Referents[x.Object].Type]
}

// Floor returns the least log-odds from the ranker for which a finding becomes a claim.
func (s *Scorer) Floor(x *Finding) float32 {
	switch {
	case s.model.Neural != nil:
		return neural.Floor
	case s.model.Head == nil:
		return usualFloor
	case s.page.Form(x.Pair.Object).IsTerm():
		return termFloor
	}
	return headFloor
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

// Claim settles the sides of a finding. It fails for one that its types, or the KB's constraints, forbid.
func (s *Scorer) Claim(x *Finding) (_ Claim, ok bool) {
	c, bound := Claim{Finding: x, Subject: x.Subject, Object: x.Object, Standing: kb.Standing{Status: fact.Unlinked}, linked: 1}, &s.engine.Properties[x.Label]
	if c.Subject != nil && !s.engine.view.KB.Loaded(c.Subject.Entity) {
		c.Subject = nil // The KB cannot say whether it has the fact.
	}
	if s.model.Profile.Portable {
		c.Object, c.linked = s.chooseObject(x.Pair.Object, bound)
	}
	if s.mistyped(&c) {
		return c, false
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
		c.Timed = c.Filled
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
