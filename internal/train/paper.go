package train

import (
	"slices"

	"github.com/factmill/factmill/internal/paper/label"
	"github.com/factmill/factmill/internal/pipeline/link"
	"github.com/factmill/factmill/internal/pipeline/mention"
	"github.com/factmill/factmill/kb"
)

// labelMatches labels only the pairs that one of the paper's labellers found on a page, and takes that one's word
// for each subject. The features are still the open linker's, because extraction will have no others.
func (l *labeller) labelMatches(p *link.Page, matches []label.Match, b *batch) {
	if l.view.Holds(p.Entity) { // Its gazetteer is made of statements that the fold hides.
		return
	}
	subjects := matchedSubjects(p, slices.DeleteFunc(matches, func(m label.Match) bool { return l.view.Holds(m.Subject) }))
	pairs := l.writer.Pairs(p, func(int32) bool { return true })
	for i := range pairs {
		pair := &pairs[i]
		for _, subject := range subjects[[2]int32{pair.Subject, pair.Object}] {
			if subject.Entity != l.subject {
				l.setSubject(subject.Entity)
			}
			l.labelPair(p, pair, subject, b)
		}
	}
}

// matchedSubjects returns, for each pair of referents, the entities that the matches take its subject for.
// A match is lost if the linker has no mention there or no such candidate, since it could never be extracted.
func matchedSubjects(p *link.Page, matches []label.Match) map[[2]int32][]*link.Candidate {
	subjects := map[[2]int32][]*link.Candidate{}
	for _, m := range matches {
		x, subject := candidateAt(p, m.Sentence, m.X, m.Subject)
		y, object := candidateAt(p, m.Sentence, m.Y, m.Object)
		if pair := [2]int32{x, y}; subject != nil && object != nil && !slices.Contains(subjects[pair], subject) {
			subjects[pair] = append(subjects[pair], subject)
		}
	}
	return subjects
}

// candidateAt returns a referent that is mentioned at a phrase and may be e, with that candidate, or else nil.
func candidateAt(p *link.Page, sentence int, at label.Phrase, e kb.Entity) (referent int32, _ *link.Candidate) {
	s := &p.Sentences[sentence]
	for _, i := range s.Mentions {
		m := &p.Mentions[i]
		if m.End <= s.Start+at.Start || s.Start+at.End <= m.Start {
			continue
		}
		candidates := p.Candidates(m.Referent)
		if i := slices.IndexFunc(candidates, func(c link.Candidate) bool { return c.Entity == e }); i >= 0 {
			return m.Referent, &candidates[i]
		}
	}
	return mention.None, nil
}
