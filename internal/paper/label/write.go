package label

import (
	"io"
	"strings"

	"github.com/factmill/factmill/internal/train"
	"github.com/factmill/factmill/kb"
)

// Writer spells examples whose labels are places in Relations.
type Writer struct {
	KB        *kb.KB
	Relations []Relation
	Features  Features
}

// Spell spells an example out.
func (w Writer) Spell(e *LabelledPair) train.SpelledExample {
	out := train.SpelledExample{Subject: w.KB.ID(e.Subject), SubjectLabel: e.SubjectLabel, Object: w.KB.ID(e.Object), ObjectLabel: e.ObjectLabel,
		Labels: []string{}, SupportCount: len(e.Supports), Groups: w.Features.Spell(e)}
	out.Features = strings.Join(out.Groups, " ")
	for _, label := range e.Labels {
		out.Labels, out.Names = append(out.Labels, w.Relations[label].ID), append(out.Names, w.Relations[label].Label)
	}
	for _, s := range w.Features.Supports(e) {
		out.Supports = append(out.Supports, train.Shown{Document: s.Document, Sentence: s.Sentence, SubjectText: s.X.In(s.Sentence), ObjectText: s.Y.In(s.Sentence),
			Features: w.Features.SpellSupport(s), Marked: s.Marked("[X ", "[Y ", "]")})
	}
	return out
}

// FastText writes an example as a line of fastText's training text.
func (w Writer) FastText(out io.Writer, e *LabelledPair) error {
	spelled := w.Spell(e)
	return spelled.WriteFastText(out, len(w.Relations) == 1)
}

// Marked returns the sentence with marks around the two mentions.
func (s *Support) Marked(openX, openY, end string) string {
	return train.Mark(s.Sentence, s.X, s.Y, openX, openY, end)
}
