package train

import (
	"cmp"
	"context"
	"slices"

	"github.com/factmill/factmill/internal/ml/crf"
	"github.com/factmill/factmill/internal/ml/simd"
	"github.com/factmill/factmill/internal/pipeline/fold"
	"github.com/factmill/factmill/internal/pipeline/link"
	"github.com/factmill/factmill/internal/pipeline/mention"
	"github.com/factmill/factmill/internal/stream/parallel"
	"github.com/factmill/factmill/internal/train/finetune"
	"github.com/factmill/factmill/nlp"
)

const (
	headFolds = 4
	// headWords bounds the words that the span head learns from, and headVisits how many it reads over all epochs.
	headWords, headVisits = 200_000, 700_000
)

// Entity is one thing that a labelled text mentions.
type Entity struct {
	ID, Class string // Either may be empty.
	Spans     []nlp.Span
}

// reading is a labelled text as the span head learns from it, and what the head makes of it.
type reading struct {
	parse     *nlp.Doc
	vectors   simd.Matrix
	right     []mention.Span
	sequences []crf.Sequence
	// found is what a head that never saw the text finds there, so that pairs are learned and judged with its real mistakes.
	// taught adds the labelled spans that it missed.
	found, taught []link.Term
}

// learnTerms learns the user's entities from the labelled texts.
func (j *Job) learnTerms(ctx context.Context) error {
	if err := j.readTexts(ctx); err != nil {
		return err
	}
	j.terms.Signatures = j.signatures()
	if j.Tuning != nil { // It learns the spans itself.
		j.terms.IDs = sharedIDs(j.Gold)
		for _, g := range j.Gold {
			g.reading = reading{}
		}
		return nil
	}
	errs := make([]error, headFolds)
	parallel.For(j.Threads, headFolds, func(_, part int) {
		errs[part] = j.tagFold(ctx, fold.Fold{Part: uint32(part), Parts: headFolds, Seed: j.Seed + 2})
	})
	if err := cmp.Or(errs...); err != nil {
		return err
	}
	j.Progress("learning entities", "heads", headFolds, headFolds+1)
	if j.terms.FromKB { // What the other heads found beyond the KB's names must not be learned as no entity.
		var finder mention.Finder
		for _, g := range j.Gold {
			g.sequences = finder.Words(g.parse, g.vectors).Sequences(nil, link.Spans(g.found))
		}
	}
	var err error
	j.terms, err = j.termsWithout(ctx, fold.Fold{})
	for _, g := range j.Gold {
		g.sequences = nil
	}
	return err
}

// readTexts encodes the labelled texts, and describes their words for the span head.
func (j *Job) readTexts(ctx context.Context) error {
	linker := j.linker.WithTerms(j.terms)
	types, err := parallel.Collect(visit(ctx, j, "encoding", j.Gold, func() func(*Labelled, *nlp.Doc, *[mention.MaxClasses][mention.Types]int) {
		reader, finder := linker.NewReader(), new(mention.Finder)
		return func(g *Labelled, _ *nlp.Doc, types *[mention.MaxClasses][mention.Types]int) {
			g.parse, _ = g.Parsed() // Its own copy; the visit has read it without fault.
			g.vectors = reader.Vectors(g.parse)
			p := finder.Words(g.parse, g.vectors)
			g.right = finetune.Spans(p, g.entities(j.terms.Classes))
			var listed []mention.Span
			if !j.terms.FromKB {
				listed = link.Spans(linker.Listed(p))
			}
			g.sequences = p.Sequences(listed, g.right)
			names := p.NameTypes()
			for _, s := range g.right {
				types[s.Class][names[s.End-1]]++
			}
		}
	}))
	for class := range j.terms.Classes {
		var votes [mention.Types]float32
		for _, part := range types {
			for kind, n := range part[class] {
				votes[kind] += float32(n)
			}
		}
		j.terms.Classes[class].Type = commonType(votes)
	}
	return err
}

// termsWithout trains a span head, and notes which names share an id, from the texts outside a fold.
func (j *Job) termsWithout(ctx context.Context, f fold.Fold) (*link.Terms, error) {
	terms, texts := *j.terms, slices.DeleteFunc(slices.Clone(j.Gold), func(g *Labelled) bool { return f.Has(g.Hash) || len(g.right) == 0 || g.sparse && g.Weak })
	if len(texts) == 0 {
		texts = j.Gold
	}
	if !terms.FromKB {
		terms.IDs = sharedIDs(texts)
	}
	var sequences []crf.Sequence
	words := 0
	for i := 0; i < len(texts) && words < headWords; i++ {
		sequences, words = append(sequences, texts[i].sequences...), words+texts[i].vectors.Rows
	}
	var err error
	terms.Head, err = crf.Options{Tags: mention.Tags(len(terms.Classes)), Epochs: min(max(headVisits/(words+1), 3), 15), Seed: j.Seed}.Train(ctx, sequences)
	return &terms, err
}

// sharedIDs returns the id that each name has most often.
func sharedIDs(texts []*Labelled) map[uint64]string {
	type naming struct {
		key uint64
		id  string
	}
	ids, counts := map[uint64]string{}, map[naming]int{}
	for _, g := range texts {
		for _, e := range g.Entities {
			for _, s := range e.Spans {
				n := naming{link.LooseKey(s.In(g.Text)), e.ID}
				counts[n]++
				if best, known := ids[n.key]; e.ID != "" && n.key != 0 && (!known || counts[n] > counts[naming{n.key, best}]) {
					ids[n.key] = e.ID
				}
			}
		}
	}
	return ids
}

// tagFold finds the terms of a fold's texts with a head that has not seen them.
func (j *Job) tagFold(ctx context.Context, f fold.Fold) error {
	terms, err := j.termsWithout(ctx, f)
	if err != nil {
		return err
	}
	reader, finder := j.linker.WithTerms(terms).NewReader(), new(mention.Finder)
	for _, g := range j.Gold {
		if f.Has(g.Hash) {
			p := finder.Words(g.parse, g.vectors)
			g.found = reader.FindTerms(p)
			g.taught = g.found
			if !terms.FromKB {
				g.taught = reader.Identify(p, link.Spans(g.found), g.right)
			}
		}
	}
	return nil
}

// read links a labelled text. A model of terms reads it with the given ones.
func (g *Labelled) read(r *link.Reader, parse *nlp.Doc, terms []link.Term) *link.Page {
	if !r.Profile.Terms {
		return r.Read(&g.Document, parse)
	}
	return r.ReadTerms(&g.Document, parse, g.vectors, func(*mention.Discourse) []link.Term { return terms })
}
