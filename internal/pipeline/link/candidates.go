package link

import (
	"cmp"
	"slices"

	"github.com/factmill/factmill/internal/lang"
	"github.com/factmill/factmill/internal/pipeline/mention"
	"github.com/factmill/factmill/kb"
	"github.com/factmill/factmill/nlp"
)

const (
	maxNamesakes  = 8   // Entities looked at for one name, the most linked first.
	maxCandidates = 4   // Kept of those.
	maxFollowed   = 100 // Statements of a candidate that are followed to measure coherence, so that a hub costs little.
)

var sources = map[kb.NameKind]Source{kb.Label: ByLabel, kb.Title: ByTitle, kb.Alias: ByAlias}

// findCandidates looks a referent up by each of its spellings in turn, from the most telling.
func (r *Reader) findCandidates(ref int32) {
	p := &r.page
	link, referent := &p.links[ref], &p.Referents[ref]
	link.first, link.key = int32(len(p.candidates)), referent.Key
	switch form := p.Form(ref); {
	case link.given != kb.None:
		p.candidates = append(p.candidates, Candidate{Entity: link.given, Source: Given, Probability: 1})
	case link.absent, ref == p.Topic && p.Doc.Entity != "": // The page says that it is about something that the KB lacks.
	case form.IsTerm():
		r.lookUp(link, referent.Key)
	case form == mention.Name:
		r.lookUpName(link, ref)
	}
	link.end = int32(len(p.candidates))
}

// lookUpName stops at the first spelling that has candidates, and reports whether one did.
func (r *Reader) lookUpName(link *referentLink, ref int32) bool {
	p := &r.page
	return ref == p.Topic && r.lookUp(link, kb.NameKey(p.Doc.Title)) ||
		r.lookUp(link, r.qualifiedKey(ref)) ||
		r.lookUp(link, p.Referents[ref].Key) ||
		r.lookUpOtherSpellings(link, ref) ||
		r.lookUp(link, p.AliasKey(ref))
}

// qualifiedKey returns the key of "Springfield, Illinois" for its first name, or 0.
func (r *Reader) qualifiedKey(ref int32) uint64 {
	p := &r.page
	m, key := &p.Mentions[p.Referents[ref].Fullest], p.Referents[ref].Key
	if int(m.End)+1 >= len(p.Words) || p.Spelling(m.End) != "," || p.Words[m.End+1].Mention == mention.None {
		return 0
	}
	next := &p.Mentions[p.Words[m.End+1].Mention]
	for i := next.Start; i < next.End; i++ {
		key = kb.ExtendKey(key, p.Spelling(i))
	}
	return key
}

// lookUpOtherSpellings tries the name without "The", with another spelling of "Inc." or none, without middle names, and in the singular.
func (r *Reader) lookUpOtherSpellings(link *referentLink, ref int32) bool {
	p := &r.page
	referent := &p.Referents[ref]
	m := &p.Mentions[referent.Fullest]
	core := p.SharedKey(ref)
	if core != referent.Key && r.lookUp(link, core) {
		return true
	}
	if core != 0 && (core != referent.Key || referent.Type != mention.Person) && r.spotter.name(core).continues {
		for _, form := range lang.LegalForms(p.Spelling(m.End - 1)) {
			if r.lookUp(link, kb.ExtendKey(core, form)) {
				return true
			}
		}
	}
	if referent.Type == mention.Person {
		return m.End-m.Start > 2 && r.lookUp(link, kb.ExtendKey(p.Words[m.Start].Key, p.Spelling(m.End-1)))
	}
	singular, article := uint64(0), kb.NameKey(lang.Article)
	for i := m.Start; i < m.End; i++ {
		article = kb.ExtendKey(article, p.Spelling(i))
		if i < m.End-1 {
			singular = kb.ExtendKey(singular, p.Spelling(i))
		}
	}
	last := &p.Words[m.End-1]
	return last.Root != last.Lower && r.lookUp(link, kb.ExtendKey(singular, last.Lemma)) ||
		m.Start > 0 && p.Words[m.Start-1].Tag == nlp.DET && r.lookUp(link, article)
}

// lookUp appends the entities that a name may stand for, and reports whether there are any.
func (r *Reader) lookUp(link *referentLink, key uint64) bool {
	if key == 0 {
		return false
	}
	p, name := &r.page, r.spotter.name(key)
	named, seen := name.named, name.seen
	for _, n := range named[:min(len(named), maxNamesakes)] {
		p.candidates = append(p.candidates, Candidate{Entity: n.Entity, Source: sources[n.Kind], Seen: seen})
	}
	for s := range r.index.senses(name.row) {
		found := p.candidates[link.first:]
		if i := slices.IndexFunc(found, func(c Candidate) bool { return c.Entity == s.entity }); i >= 0 {
			found[i].Confirmed = s.confirmed
		} else if s.origin != spelled && s.entity != kb.None {
			p.candidates = append(p.candidates, Candidate{Entity: s.entity, Source: Learned, Seen: seen, Confirmed: s.confirmed})
		}
	}
	if len(p.candidates) == int(link.first) {
		return false
	}
	link.key = key
	return true
}

// entityFilter is a set that may wrongly say that it has an entity.
type entityFilter [64]uint64

func (f *entityFilter) add(e kb.Entity)          { f[e/64%64] |= 1 << (e % 64) }
func (f *entityFilter) mayHave(e kb.Entity) bool { return f[e/64%64]>>(e%64)&1 != 0 }

func (f *entityFilter) fill() {
	for i := range f {
		f[i] = ^uint64(0)
	}
}

// entitySet finds which referent an entity is a candidate of. Most look-ups miss, and the filter answers those.
type entitySet struct {
	filter    entityFilter
	candidate map[kb.Entity]owner
}

type owner struct{ referent, candidate int32 }

func (s *entitySet) reset() {
	clear(s.filter[:])
	if s.candidate == nil || len(s.candidate) > 512 {
		s.candidate = map[kb.Entity]owner{}
	}
	clear(s.candidate)
}

func (s *entitySet) add(e kb.Entity, o owner) {
	s.filter.add(e)
	s.candidate[e] = o
}

func (s *entitySet) find(e kb.Entity) (o owner, ok bool) {
	if s.filter.mayHave(e) {
		o, ok = s.candidate[e]
	}
	return o, ok
}

// measureCoherence counts the statements between the candidates of different referents. Ties to the
// topic count only for the topic: they are what training predicts, so they must not be among its inputs.
func (r *Reader) measureCoherence() {
	p := &r.page
	r.others.reset()
	for ref := len(p.links) - 1; ref >= 0; ref-- {
		for c := p.links[ref].first; c < p.links[ref].end; c++ {
			r.others.add(p.candidates[c].Entity, owner{int32(ref), c})
		}
	}
	r.pairs = r.pairs[:0]
	tie := func(from, to owner) {
		if to.referent != p.Topic && p.candidates[to.candidate].Entity != p.Entity {
			r.pairs = append(r.pairs, uint64(from.candidate)<<32|uint64(to.referent))
		}
	}
	for ref := range int32(len(p.links)) {
		if p.Referents[ref].Type == mention.Concept || ref == p.Topic && p.Entity != kb.None {
			continue
		}
		for c := p.links[ref].first; c < p.links[ref].end; c++ {
			e := p.candidates[c].Entity
			out := r.View.KB.Out(e)
			for _, st := range out[:min(len(out), maxFollowed)] {
				if other, ok := r.others.find(st.Entity); ok && other.referent != ref && !r.View.Hides(e, st.Property, st.Entity) {
					tie(owner{ref, c}, other)
					tie(other, owner{ref, c})
				}
			}
		}
	}
	slices.Sort(r.pairs)
	for _, pair := range slices.Compact(r.pairs) {
		c := &p.candidates[pair>>32]
		c.Coherence = min(c.Coherence, 254) + 1
	}
}

// rankCandidates takes this page's own share out of each count, orders each referent's candidates and keeps the first few.
func (r *Reader) rankCandidates() {
	p := &r.page
	r.noteNeighbours()
	for ref := range int32(len(p.links)) {
		candidates := p.Candidates(ref)
		for i := range candidates {
			r.count(&candidates[i])
		}
		if ref == p.Topic || r.Counting {
			continue
		}
		slices.SortStableFunc(candidates, func(a, b Candidate) int {
			return cmp.Or(cmp.Compare(b.Confirmed, a.Confirmed), cmp.Compare(min(b.Coherence, 1), min(a.Coherence, 1)), cmp.Compare(b.In, a.In))
		})
		kept, concept := 0, p.Referents[ref].Type == mention.Concept
		for i, c := range candidates {
			unused := c.Source != Given && (concept && c.In == 0 && !c.Neighbour || i > 0 && c.Seen >= manyPages && c.Prior() < uselessPrior)
			unused = unused || concept && c.Source == ByAlias && !p.Words[p.Mentions[p.Referents[ref].Fullest].Head].Capital && r.described(c.Entity).proper
			if !unused && (kept < maxCandidates || c.Neighbour) {
				c.Common = p.Form(ref).IsTerm() && r.described(c.Entity).common
				c.Rank = uint8(min(i, maxCandidates-1))
				candidates[kept] = c
				kept++
			}
		}
		p.links[ref].end = p.links[ref].first + int32(kept)
	}
}

// noteNeighbours fills a filter with the neighbours of the page's entity. That of a hub lets everything through.
func (r *Reader) noteNeighbours() {
	clear(r.neighbours[:])
	out, in := r.View.KB.Out(r.page.Entity), r.View.KB.In(r.page.Entity)
	if len(out)+len(in) > 2000 {
		r.neighbours.fill()
		return
	}
	for _, statements := range [...][]kb.Statement{out, in} {
		for _, st := range statements {
			r.neighbours.add(st.Entity)
		}
	}
}

func (r *Reader) count(c *Candidate) {
	var out, in int
	if !r.Counting {
		e := r.entity(c.Entity)
		out, in = int(e.out), int(e.in)
	}
	if page := r.page.Entity; page != c.Entity && r.neighbours.mayHave(c.Entity) {
		var room [8]kb.Property
		to, from := len(r.View.AppendRelations(room[:0], page, c.Entity)), len(r.View.AppendRelations(room[:0], c.Entity, page))
		c.Neighbour, out, in = to+from > 0, max(0, out-from), max(0, in-to)
	}
	c.Out, c.In = int32(out), int32(in)
	if r.counted && c.Seen > 0 {
		c.Seen--
		if c.Neighbour && c.Confirmed > 0 {
			c.Confirmed--
		}
	}
	if c.Seen < minSeen {
		c.Seen, c.Confirmed = 0, 0
	}
}
