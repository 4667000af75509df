package train

import (
	"slices"

	"github.com/factmill/factmill/corpus"
	"github.com/factmill/factmill/internal/pipeline/link"
	"github.com/factmill/factmill/internal/pipeline/mention"
	"github.com/factmill/factmill/kb"
	"github.com/factmill/factmill/nlp"
)

// Match is a pair of entities that another labeller found in a sentence. Its runs count from the sentence's start.
type Match struct {
	Subject, Object kb.Entity
	Sentence        int
	X, Y            mention.Run
}

// Matcher returns the matches of a document, on one goroutine.
type Matcher func(*corpus.Document, *nlp.Doc) []Match

// labelMatches labels only the pairs that one of the paper's labellers found on a page, and takes that one's word
// for each subject. The features are still the open linker's, because extraction will have no others.
func (l *labeller) labelMatches(p *link.Page, matches []Match, b *batch) {
	if l.view.Holds(p.Entity) { // Its gazetteer is made of statements that the fold hides.
		return
	}
	subjects := matchedSubjects(p, slices.DeleteFunc(matches, func(m Match) bool { return l.view.Holds(m.Subject) }))
	pairs := l.writer.Pairs(p, nil)
	for i := range pairs {
		x := &pairs[i]
		for _, subject := range subjects[[2]int32{x.Subject, x.Object}] {
			if subject.Entity != l.subject {
				l.setSubject(subject.Entity)
			}
			l.labelPair(p, x, subject, b)
		}
	}
}

// matchedSubjects returns, for each pair of referents, the entities that the matches take its subject for.
// A match is lost if the linker has no mention there or no such candidate, since it could never be extracted.
func matchedSubjects(p *link.Page, matches []Match) map[[2]int32][]*link.Candidate {
	subjects := map[[2]int32][]*link.Candidate{}
	for _, m := range matches {
		x, subject := candidateAt(p, m.Sentence, m.X, m.Subject)
		y, object := candidateAt(p, m.Sentence, m.Y, m.Object)
		if key := [2]int32{x, y}; subject != nil && object != nil && !slices.Contains(subjects[key], subject) {
			subjects[key] = append(subjects[key], subject)
		}
	}
	return subjects
}

// candidateAt returns a referent that is mentioned at a phrase and may be e, with that candidate, or else nil.
func candidateAt(p *link.Page, sentence int, at mention.Run, e kb.Entity) (referent int32, _ *link.Candidate) {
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
