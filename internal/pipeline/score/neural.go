package score

import (
	"cmp"
	"math"
	"slices"
	"strings"

	"github.com/factmill/factmill/fact"
	"github.com/factmill/factmill/internal/ml/boost"
	"github.com/factmill/factmill/internal/pipeline/neural"
	"github.com/factmill/factmill/internal/pipeline/pair"
)

// gathered is the scratch memory in which a neural model's relations between mentions become findings.
type gathered struct {
	relations  []neural.Relation
	pairs      []pair.Pair
	supports   []pair.Support
	byFeatures map[triple]float32
	oneWay     map[triple]float32 // The best log-odds of each finding of a OneWay property.
}

// gather makes a finding of each property that a neural model sees between two referents.
func (s *Scorer) gather(keep func(subject int32) bool) {
	p, g := s.page, &s.gathered
	referents := func(x *neural.Relation) (subject, object int32) {
		return p.Mentions[x.Subject].Referent, p.Mentions[x.Object].Referent
	}
	order := func(a, b *neural.Relation) int {
		s1, o1 := referents(a)
		s2, o2 := referents(b)
		return cmp.Or(int(s1-s2), int(o1-o2), int(a.Property-b.Property))
	}
	length := func(sentence int32) int32 { return p.Sentences[sentence].End - p.Sentences[sentence].Start }
	g.relations = g.relations[:0]
	relations := p.Relations
	if s.model.Classifier != nil {
		relations = slices.Concat(relations, s.askFeatures(keep))
	}
	for _, x := range relations {
		subject, object := referents(&x)
		first, last := p.Words[p.Mentions[min(x.Subject, x.Object)].Start].Sentence, p.Words[p.Mentions[max(x.Subject, x.Object)].Start].Sentence
		switch {
		case last < p.Context, max(length(first), length(last)) > pair.MaxSentenceWords, subject == object, int(x.Property) >= len(s.model.Properties), first != last && s.model.Properties[x.Property].Local:
		case (keep == nil || keep(subject)) && s.fits(subject, object, x.Property):
			sure := p.Sure[x.Subject] * p.Sure[x.Object]
			x.Stated, x.Likely = times(x.Stated, sure), times(x.Likely, sure)
			g.relations = append(g.relations, x)
		}
	}
	s.setDirectionsAtOdds()
	slices.SortStableFunc(g.relations, func(a, b neural.Relation) int {
		return cmp.Or(order(&a, &b), cmp.Compare(max(b.Stated, b.Likely), max(a.Stated, a.Likely)))
	})
	g.pairs, g.supports = slices.Grow(g.pairs[:0], len(g.relations)), slices.Grow(g.supports[:0], len(g.relations))
	for rest := g.relations; len(rest) > 0; {
		n := 1
		for n < len(rest) && order(&rest[0], &rest[n]) == 0 {
			n++
		}
		s.addFinding(rest[:n])
		rest = rest[n:]
	}
}

// setDirectionsAtOdds lowers each relation of a OneWay property by how far its reverse leads it.
func (s *Scorer) setDirectionsAtOdds() {
	const steepness = 3
	g, mentions := &s.gathered, s.page.Mentions
	if g.oneWay == nil {
		g.oneWay = map[triple]float32{}
	}
	clear(g.oneWay)
	for _, x := range g.relations {
		if s.model.Properties[x.Property].OneWay {
			key := triple{mentions[x.Subject].Referent, mentions[x.Object].Referent, x.Property}
			if best, ok := g.oneWay[key]; !ok || x.Stated > best {
				g.oneWay[key] = x.Stated
			}
		}
	}
	for i := 0; i < len(g.relations) && len(g.oneWay) > 0; i++ {
		x := &g.relations[i]
		subject, object := mentions[x.Subject].Referent, mentions[x.Object].Referent
		if reverse, ok := g.oneWay[triple{object, subject, x.Property}]; ok {
			lead := steepness * max(reverse-g.oneWay[triple{subject, object, x.Property}], 0)
			x.Stated, x.Likely = x.Stated-lead, x.Likely-lead
		}
	}
}

// times returns the log-odds of two things that must both hold.
func times(logit, probability float32) float32 {
	return boost.Logit(boost.Sigmoid(logit) * probability)
}

// fits reports whether a property can hold between things of two referents' types.
func (s *Scorer) fits(subject, object, label int32) bool {
	property, a, b := &s.model.Properties[label], s.page.Referents[subject].Type, s.page.Referents[object].Type
	return !property.Never[0][a] && !property.Never[1][b] && s.mayBeOf(subject, property.Classes[0]) && s.mayBeOf(object, property.Classes[1]) &&
		s.joins(&pair.Pair{Subject: subject, Object: object}, label)
}

// mayBeOf reports whether a referent is of a class, as far as the model or the KB gives it any.
func (s *Scorer) mayBeOf(r int32, class string) bool {
	if class == "" {
		return true
	}
	var names []string
	if own := s.page.ClassName(r); own != "" {
		names = append(names, own)
	}
	if c := s.page.Best(r); c != nil {
		names = append(names, s.engine.Linker.ClassNames(c.Entity)...)
	}
	return names == nil || slices.ContainsFunc(names, func(name string) bool { return strings.EqualFold(name, class) })
}

// addFinding adds that of some relations, which come from the likeliest down. As in training, their odds add up.
// The best gets that sum, and the others are further evidence.
func (s *Scorer) addFinding(relations []neural.Relation) {
	p, g, first := s.page, &s.gathered, len(s.gathered.supports)
	best, stated, likely := 0, make([]float32, len(relations)), make([]float32, len(relations))
	for i, x := range relations {
		stated[i], likely[i] = x.Stated, x.Likely
		if x.Stated > relations[best].Stated {
			best = i
		}
	}
	relations[best].Stated, relations[0].Likely = anyOf(stated), anyOf(likely)
	subject, object := p.Mentions[relations[0].Subject].Referent, p.Mentions[relations[0].Object].Referent
	for i := range relations {
		x := &relations[i]
		x.Stated, x.Likely = s.calibrate(triple{subject, object, x.Property}, x.Stated), s.calibrate(triple{subject, object, x.Property}, x.Likely)
	}
	logit := relations[best].Stated
	if best > 1 {
		relations[1], relations[best] = relations[best], relations[1]
	}
	for _, x := range relations {
		support := pair.Between(p, x.Subject, x.Object)
		g.supports = append(g.supports, support)
	}
	g.pairs = append(g.pairs, pair.Pair{Subject: subject, Object: object, Supports: g.supports[first:]})
	s.findings = append(s.findings, Finding{Pair: &g.pairs[len(g.pairs)-1], Subject: p.Best(subject), Label: relations[0].Property,
		Logit: logit, Score: max(logit, relations[0].Likely), relations: relations})
}

// anyOf adds up the odds of the best few of some log-odds. Those under the floor are left out, as they are there only when a filter infers.
func anyOf(logits []float32) float32 {
	const summed = 8
	slices.Sort(logits)
	slices.Reverse(logits)
	var odds float64
	for i, logit := range logits[:min(len(logits), summed)] {
		if i == 0 || logit >= neural.Floor {
			odds += math.Exp(float64(logit))
		}
	}
	return float32(math.Log(odds))
}

// addNeuralVotes gives a claim the vote of each pair of mentions that is the best or speaks for it.
func (s *Scorer) addNeuralVotes(c *Claim) {
	first := len(s.votes)
	for i, x := range c.Finding.relations {
		if i == 0 || x.Stated == c.Finding.Logit || max(x.Stated, x.Likely) >= 0 {
			s.votes = append(s.votes, Vote{Sentence: s.page.SentenceKey(&s.page.Mentions[x.Object]), Score: x.Likely, Stated: times(x.Stated, c.linked),
				Linked: c.linked, Support: int32(i), Also: i > 0})
		}
	}
	c.Votes = s.votes[first:]
}

// cues returns the words that a neural model looked at most for one support, each with its share of the attention.
func (s *Scorer) cues(x *Finding, support int) (reasons []fact.Reason) {
	relation, shares := &x.relations[support], map[int32]float32{}
	for _, cue := range relation.Cues {
		shares[cue.Word] += cue.Share / float32(len(relation.Cues))
	}
	for _, cue := range relation.Cues {
		if weight := math.Round(float64(shares[cue.Word])*100) / 100; weight > 0 {
			reasons, shares[cue.Word] = append(reasons, fact.Reason{Feature: "attends to " + s.page.Spelling(cue.Word), Weight: weight}), 0
		}
	}
	return reasons
}
