package link

import (
	"cmp"
	"slices"
	"sort"

	"github.com/factmill/factmill/corpus"
	"github.com/factmill/factmill/internal/lang/pagetitle"
	"github.com/factmill/factmill/internal/pipeline/mention"
	"github.com/factmill/factmill/kb"
	"github.com/factmill/factmill/nlp"
)

const (
	maxNameWords = 12
	fetchWords   = 256
	maxTermWords = 3 // For the terms of a closed list, which cannot say where a name may go on.
)

// spotter is the gazetteer of a KB and a lexicon, for one goroutine.
type spotter struct {
	*Linker
	text    *mention.Discourse
	spots   []mention.Spot
	terms   []mention.Spot
	whole   []mention.Run
	anchors []anchor

	names   []name
	keys    []uint64
	short   []uint32
	rows    []int32
	fetched int
}

// spot returns what is known of a document's words, given its hyperlinks.
func (r *spotter) spot(words *mention.Discourse, links []corpus.Link) mention.Known {
	r.text = words
	r.spotNames()
	r.findAnchors(links)
	return mention.Known{Whole: r.wholeNames(), Terms: r.findTerms(), Nested: !r.Profile.Portable}
}

// anchor is a hyperlink to an entity's page.
type anchor struct {
	mention.Run
	entity kb.Entity
	// qualified says that the page's title tells it from namesakes, as "Salem, Tamil Nadu" does.
	qualified bool
}

// spotNames finds every run that spells a name, overlapping ones included.
func (r *spotter) spotNames() {
	p := r.text
	r.spots = r.spots[:0]
	open := r.View != nil && !r.Profile.Portable
	if !open && len(r.lexicon.Keys) == 0 {
		return
	}
	for start := range int32(len(p.Words)) {
		if start%fetchWords == 0 && open {
			r.fetchNames(p.Words[start:min(int(start)+fetchWords, len(p.Words))])
		}
		first := &p.Words[start]
		limit := min(start+maxNameWords, p.Sentences[first.Sentence].End)
		if !open {
			limit = min(limit, start+maxTermWords)
		}
		if first.Key == 0 || !canEndName(first) && (!open || first.Tag != nlp.VERB && first.Tag != nlp.ADV) {
			continue
		}
		before, key := uint64(0), first.Key
		for i := start; i < limit; i++ {
			w := &p.Words[i]
			if i > start {
				before, key = key, kb.ExtendKey(key, p.Spelling(i))
			}
			if w.Key == 0 {
				continue
			}
			if !canEndName(w) { // Most such runs are met once, and would only crowd the cache of names.
				if open && !r.View.KB.Continues(key) {
					break
				}
				continue
			}
			continues := r.name(key).continues
			if !r.trySpot(start, i+1, key) && w.Tag == nlp.NOUN && w.Root != w.Lower {
				r.trySpot(start, i+1, kb.ExtendKey(before, w.Lemma))
			}
			if open && !continues {
				break
			}
		}
	}
}

func canEndName(w *mention.Word) bool {
	return w.Capital || w.Tag == nlp.NOUN || w.Tag == nlp.PROPN || w.Tag == nlp.ADJ || w.Tag == nlp.NUM
}

// trySpot notes a run if its name is worth a mention, and reports whether the name is known at all.
func (r *spotter) trySpot(start, end int32, key uint64) bool {
	n := r.name(key)
	known := n.use == useful || len(n.named) > 0 && !r.Profile.Portable
	if known && (n.use != useless || end-start > 1 && r.text.Words[end-1].Capital) {
		r.spots = append(r.spots, mention.Spot{Run: mention.Run{Start: start, End: end}, Key: key})
	}
	return known
}

// findAnchors turns the document's hyperlinks into runs of words.
func (r *spotter) findAnchors(links []corpus.Link) {
	p := r.text
	r.anchors = r.anchors[:0]
	for _, l := range links {
		start := sort.Search(len(p.Words), func(i int) bool { return int(p.Words[i].End) > l.Start })
		end := sort.Search(len(p.Words), func(i int) bool { return int(p.Words[i].Start) >= l.End })
		if start < end && end-start <= maxNameWords && p.Words[start].Sentence == p.Words[end-1].Sentence {
			r.anchors = append(r.anchors, anchor{mention.Run{Start: int32(start), End: int32(end)}, r.byTitle(l.Target), pagetitle.Qualifier(l.Target) != ""})
		}
	}
}

// byTitle returns the entity of a page, following a redirect that training has seen.
func (l *Linker) byTitle(title string) kb.Entity {
	if l.View == nil {
		return kb.None
	}
	if e, ok := l.View.KB.ByTitle(title); ok {
		return e
	}
	for s := range l.index.senses(l.index.find(kb.NameKey(title))) {
		if s.origin == redirected {
			return s.entity
		}
	}
	return kb.None
}

// wholeNames returns the runs that are surely one name: capitalised hyperlinks, and
// else the longest capitalised KB names of several words, which a name finder often cuts up.
func (r *spotter) wholeNames() []mention.Run {
	p := r.text
	capitalised := func(run mention.Run) bool {
		last := &p.Words[run.End-1]
		return p.Words[run.Start].Capital && (last.Capital || last.Tag == nlp.NUM) && (run.End-run.Start > 1 || last.Tag == nlp.PROPN)
	}
	r.whole = r.whole[:0]
	for _, s := range r.spots {
		if r.Profile.Portable || s.End-s.Start < 2 || !capitalised(s.Run) || r.hasComma(s.Run) || p.Words[s.Start].Tag == nlp.ADP || p.Words[s.Start].Tag == nlp.DET && p.Words[s.End-1].Tag != nlp.PROPN {
			continue
		}
		if n := len(r.whole); n > 0 && r.whole[n-1].Start == s.Start {
			r.whole[n-1] = s.Run
		} else if n == 0 || r.whole[n-1].End <= s.Start {
			r.whole = append(r.whole, s.Run)
		}
	}
	for _, a := range r.anchors {
		if capitalised(a.Run) {
			r.whole = append(r.whole, a.Run)
		}
	}
	slices.SortStableFunc(r.whole, func(a, b mention.Run) int { return cmp.Compare(a.Start, b.Start) })
	return r.whole
}

func (r *spotter) hasComma(run mention.Run) bool {
	for i := run.Start; i < run.End; i++ {
		if r.text.Spelling(i) == "," {
			return true
		}
	}
	return false
}

// findTerms returns the spots and hyperlinks that may be mentions.
func (r *spotter) findTerms() []mention.Spot {
	r.terms = r.terms[:0]
	for i, s := range r.spots {
		// A closed list has only its longest terms: "science fiction", and not also "fiction".
		inner := i > 0 && r.spots[i-1].End >= s.End || i+1 < len(r.spots) && r.spots[i+1].Start == s.Start
		if !inner || !r.Profile.Portable {
			r.terms = append(r.terms, s)
		}
	}
	for _, a := range r.anchors {
		if a.entity != kb.None && !r.Profile.Portable {
			r.terms = append(r.terms, mention.Spot{Run: a.Run, Key: kb.NameKey(r.View.KB.Label(a.entity))})
		}
	}
	return r.terms
}

// giveAnchors settles the referents that a hyperlink or the page itself identifies.
func (r *Reader) giveAnchors() {
	p := &r.page
	for i := range p.links {
		p.links[i].given = kb.None
	}
	for _, a := range r.spotter.anchors {
		if m := p.MentionAt(a.Run); m != mention.None && p.links[p.Mentions[m].Referent].given == kb.None {
			link := &p.links[p.Mentions[m].Referent]
			link.given, link.absent = a.entity, a.qualified && r.titled
		}
	}
	if p.Topic != mention.None {
		p.links[p.Topic].given = p.Entity
	}
}
