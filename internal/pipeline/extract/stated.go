package extract

import (
	"slices"

	"github.com/factmill/factmill/internal/ml/classify"
	"github.com/factmill/factmill/internal/pipeline/feature"
	"github.com/factmill/factmill/internal/pipeline/link"
	"github.com/factmill/factmill/internal/pipeline/mention"
	"github.com/factmill/factmill/nlp"
)

// A KB can say whether a fact is true, but not whether a sentence states it. So a model of distant labels is also
// right about much that it only guesses: that a general is male, or that a French chemist speaks French. This file
// tells the two apart by what the classifier makes of the sentence alone, and by how closely it ties the two sides.
const (
	// Below guessed, a fact's odds fall with what its sentence states.
	guessed = 0.06
	// Only from plainly up can its confidence reach sure.
	plainly = 0.7

	hedged, sure = 0.78, 0.8
	leastStated  = 0.02 // Below this, Finding.Stated is 0.
	otherSense   = 0.3  // Scales it for a mention that is taken in a second sense.

	closeWords               = 14
	commonPages, commonPrior = 50, 0.2
	sureLink                 = 0.85

	// The longest paths that can state a fact plainly. A page's opening defines its topic, by any path.
	closeSteps, closeTopicSteps, openingSentences = 3, 4, 2
)

// readSentences classifies each support of a pair by its sentence alone, and reports whether any states something.
// Most pairs only stand together, and this spares them the cost of their candidates.
func (f *Finder) readSentences(text classify.Example) (states bool) {
	e := f.writer.SentenceOnly(text)
	for i := range text.Supports {
		e.Supports = text.Supports[i : i+1]
		f.stated[i] = append(f.stated[i][:0], f.score(e, leastStated)...)
		states = states || len(f.stated[i]) > 0
	}
	return states
}

// statedIn returns what readSentences found for a label in one support.
func (f *Finder) statedIn(support, label int32) float32 {
	if f.TextOnly {
		return 1
	}
	for _, p := range f.stated[support] {
		if p.Label == label {
			return p.Probability
		}
	}
	return 0
}

// keepOneSense weighs the findings of one pair against each other. A mention has one sense: where the
// sentence speaks more for "French" as a country, it does not also state something of the language.
func keepOneSense(findings []Finding) {
	var sense *Finding
	for i := range findings {
		if x := &findings[i]; x.Object != nil && x.Logit > 0 && (sense == nil || x.Stated > sense.Stated || x.Stated == sense.Stated && x.Logit > sense.Logit) {
			sense = x
		}
	}
	for i := range findings {
		if x := &findings[i]; sense != nil && x.Object != nil && x.Object != sense.Object && x.Label != sense.Label {
			x.Stated *= otherSense
		}
	}
}

// Stated returns how surely a finding's sentence states it, for Temper.
func (f *Finder) Stated(x *Finding) float32 {
	if f.TextOnly || f.direct(x) {
		return x.Stated
	}
	return min(x.Stated, plainly-0.01)
}

// direct reports whether a sentence ties two sides closely, and names each in its usual sense.
func (f *Finder) direct(x *Finding) bool {
	p, s := f.page, &x.Pair.Supports[x.Support]
	subject, object := &p.Mentions[s.Subject], &p.Mentions[s.Object]
	head := &p.Words[object.Head]
	near := max(subject.Start-object.End, object.Start-subject.End) <= closeWords
	// "Her Viennese friends" mentions a place only in passing, and "his men" a sex.
	passing := object.Form == mention.Nested || object.Form == mention.Name && head.Tag == nlp.ADJ ||
		object.Form == mention.Term && head.Lower != head.Root && !head.Copular
	heading := int(object.End) < len(p.Words) && p.Spelling(object.End) == ":" // "(German: Ludwig)"
	switch {
	case s.Order >= feature.Inside, heading, !usualSense(p, x.Object, object):
		return false
	case x.Pair.Subject == p.Topic && head.Sentence < openingSentences:
		return !passing || head.Sentence == 0
	case passing || !near:
		return false
	case x.Pair.Subject == p.Topic:
		// Deep in a page, a name that is a neighbour on so many pages would be one whatever this sentence said.
		return s.Steps <= closeTopicSteps && (x.Object == nil || x.Object.Seen < commonPages || x.Object.Prior() < commonPrior)
	}
	return s.Steps <= closeSteps && subject.Form == mention.Name && object.Form != mention.Pronoun &&
		(x.Subject == nil || x.Subject.Probability >= sureLink && x.Subject.Source != link.ByAlias)
}

// usualSense reports whether a mention mostly means this candidate. "Actor" may mean a film actor, but mostly does not.
func usualSense(p *link.Page, c *link.Candidate, m *mention.Mention) bool {
	switch {
	case c == nil || c.Source == link.Given:
		return true
	case c.Rank > 0 && c.Probability < 0.5, m.Form == mention.Term && c.Source == link.Learned && c.Prior() < 0.25:
		return false
	case c.Source == link.ByLabel:
		// A label is a noun. As an adjective, "French" is rather the country than the language that bears the name.
		return m.Form != mention.Name || p.Words[m.Head].Tag != nlp.ADJ ||
			!slices.ContainsFunc(p.Candidates(m.Referent), func(other link.Candidate) bool { return other.Source >= link.ByAlias })
	}
	// "Football" may stand for American football, but not in "association football".
	return m.Form < mention.Term || !slices.ContainsFunc(p.Sentences[p.Words[m.Head].Sentence].Mentions, func(i int32) bool {
		longer := &p.Mentions[i]
		return longer.Form == mention.Term && longer.Start < m.Start && longer.End == m.End && len(p.Candidates(longer.Referent)) > 0
	})
}

// Temper lowers the probability that a fact is true, where its sentence does not plainly state it.
// Facts that may not reach sure are squeezed in just under it, in their order.
func Temper(probability, stated float32) float32 {
	if stated < guessed {
		scaled := probability * max(stated, leastStated) / guessed
		probability = scaled / (scaled + 1 - probability)
	}
	if probability > hedged && (stated < plainly || probability < sure) {
		probability = hedged + (probability-hedged)*(sure-0.001-hedged)/(1-hedged)
	}
	return probability
}
