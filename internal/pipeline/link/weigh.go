package link

import (
	"math"
	"slices"

	"github.com/factmill/factmill/internal/ml/boost"
	"github.com/factmill/factmill/internal/pipeline/mention"
	"github.com/factmill/factmill/kb"
)

const (
	// neighbourProbability is how often a name means the neighbour of the page's entity that it spells. The paper measures 99%.
	neighbourProbability = 0.98
	// absentWeight is how much a name counts whose true entity is taken away, against one whose entity is there.
	absentWeight = 0.5
	// Features is the number of inputs of the lexicon's trees.
	Features = 16
)

// weigh sets the probability of each candidate of a referent. They add up to at most one: neighbours of the
// page's entity take their part first, by how often the name means each, and the others share what is left.
func (r *Reader) weigh(ref int32) {
	candidates, named := r.page.Candidates(ref), r.page.Form(ref) == mention.Name
	var neighbours, others float32
	for i := range candidates {
		switch c := &candidates[i]; {
		case c.Source == Given:
			return
		case c.Neighbour:
			share := confirmedShare(candidates, i)
			c.Probability = share * share
			neighbours += c.Probability
			continue
		case named:
			r.row = r.describe(r.row[:0], ref, candidates, i)
			c.Probability = boost.Sigmoid(r.index.trees.Score(r.row))
		default:
			c.Probability = 0.9 * confirmedShare(candidates, i)
		}
		others += candidates[i].Probability
	}
	left := 1 - neighbourProbability*boost.Flag(neighbours > 0)
	for i := range candidates {
		if c := &candidates[i]; c.Neighbour {
			c.Probability *= neighbourProbability / neighbours
		} else {
			c.Probability *= left / max(others/neighbourProbability, 1)
		}
	}
}

func confirmedShare(candidates []Candidate, i int) float32 {
	total := float32(0)
	for _, c := range candidates {
		total += float32(c.Confirmed) + 0.5
	}
	return (float32(candidates[i].Confirmed) + 0.5) / total
}

// describe appends the features of a name's candidate. The first is a guess that serves when there was little to learn from.
func (r *Reader) describe(row []float32, ref int32, candidates []Candidate, i int) []float32 {
	p, c := &r.page, &candidates[i]
	m := &p.Mentions[p.Referents[ref].Fullest]
	var mostLinked int32
	var mostCoherent uint8
	for j, rival := range candidates {
		if j != i {
			mostLinked, mostCoherent = max(mostLinked, rival.In), max(mostCoherent, rival.Coherence)
		}
	}
	share, fit, qualifier := confirmedShare(candidates, i), r.described(c.Entity).fits(p.Referents[ref].Type), r.qualifier(ref, c.Entity)
	guess := boost.Logit(0.85*share) + 0.5*boost.Flag(m.End-m.Start > 1) + 1.5*boost.Flag(c.Coherence > 0) + min(0, fit+1) + 2*qualifier + r.timeFit(m, c.Entity)
	if i == 0 && len(candidates) > 1 {
		guess += 0.5
	}
	return append(row, guess, float32(c.Source), float32(m.End-m.Start), float32(p.Referents[ref].Type), share,
		boost.LogCount(c.Confirmed), boost.LogCount(c.Seen), boost.LogCount(c.In), boost.LogCount(c.Out), boost.LogCount(c.In)-boost.LogCount(mostLinked), float32(len(candidates)),
		float32(c.Coherence), float32(mostCoherent), fit, qualifier, boost.Flag(r.described(c.Entity).common))
}

// qualifier compares what tells the entity from its namesakes with what the text says. It is 1 when the page holds
// the last word of a title such as "Alien (film)" or "Springfield, Ohio", and -1 when the text places the name
// in something, as in "Springfield, Oregon", that neither its title nor any of its statements mentions.
func (r *Reader) qualifier(ref int32, e kb.Entity) float32 {
	p := &r.page
	known := r.described(e)
	qualified, key := known.qualified, known.qualifier
	m := &p.Mentions[p.Referents[ref].Fullest]
	if qualified {
		near := p.Words[max(0, m.Start-100):min(int(m.End)+100, len(p.Words))]
		for i := range near {
			if near[i].Key == key {
				return 1
			}
		}
	}
	if p.Referents[ref].Type == mention.Place && r.qualifiedKey(ref) != 0 {
		container := p.Mentions[p.Words[m.End+1].Mention].Referent
		if p.Referents[container].Type == mention.Place && !p.InList(m) && r.placedElsewhere(e, container, qualified) {
			return -1
		}
	}
	return 0
}

const (
	sameYearOdds, anachronismOdds = 1.5, -3 // As log-odds.
)

// timeFit compares the years of a mention's sentence with those that the KB, or a title such as "Alien (1979 film)", gives
// an entity. It is seldom named with years that all precede its own, or a person with years after their life.
func (r *Reader) timeFit(m *mention.Mention, e kb.Entity) float32 {
	p, years := &r.page, r.described(e).years
	dated, early, late := false, true, p.Referents[m.Referent].Type == mention.Person
	for _, other := range p.Sentences[p.Words[m.Head].Sentence].Mentions {
		if d := &p.Referents[p.Mentions[other].Referent]; d.Type == mention.Date && years.known {
			if d.Date.Year == years.first || d.Date.Year == years.last {
				return sameYearOdds
			}
			dated, early, late = true, early && d.Date.Year < years.first-1, late && d.Date.Year > years.end()
		}
	}
	return anachronismOdds * boost.Flag(dated && (early || late))
}

// placedElsewhere reports whether the KB places e somewhere, and yet not within two statements of the container.
func (r *Reader) placedElsewhere(e kb.Entity, container int32, qualified bool) bool {
	out, candidates := r.View.KB.Out(e), r.page.Candidates(container)
	placed := qualified
	for _, st := range out[:min(len(out), maxFollowed)] {
		if r.classed && st.Property == r.class || r.View.Hides(e, st.Property, st.Entity) {
			continue
		}
		placed = true
		var room [8]kb.Property
		if slices.ContainsFunc(candidates, func(c Candidate) bool {
			return c.Entity == st.Entity || len(r.View.KB.In(st.Entity)) < 1000 && len(r.View.AppendRelations(room[:0], st.Entity, c.Entity)) > 0
		}) {
			return false
		}
	}
	return placed && len(candidates) > 0
}

// weighTopic links the topic of a page that does not give its entity. A page names much of what the KB
// says of its topic, so a candidate with many statements and none named is likely a namesake.
func (r *Reader) weighTopic() {
	p := &r.page
	candidates := p.Candidates(p.Topic)
	total := float32(1) // The odds of NIL.
	for i := range candidates {
		c := &candidates[i]
		out, _ := r.View.Degrees(c.Entity)
		logit := 2 + 2*float32(min(c.Coherence, 3)) + min(0, r.described(c.Entity).fits(p.Referents[p.Topic].Type)+2) + 2*r.qualifier(p.Topic, c.Entity)
		logit += r.timeFit(&p.Mentions[p.Referents[p.Topic].Fullest], c.Entity)
		if c.Coherence == 0 && len(p.candidates) > len(candidates)+4 {
			logit -= 0.8 * boost.LogCount(out)
		}
		if c.Source.Indirect() {
			logit--
		}
		c.Probability = float32(math.Exp(float64(logit)))
		total += c.Probability
	}
	for i := range candidates {
		candidates[i].Probability /= total
	}
}

// AppendRows appends what the page just read teaches about linking: each name that spells exactly one neighbour of
// the page's entity, against its rivals; and the rivals again with that neighbour taken away, when the answer is NIL.
func (r *Reader) AppendRows(rows []boost.Row) []boost.Row {
	p := &r.page
	neighbour := func(c Candidate) bool { return c.Neighbour }
	for ref := range int32(len(p.Referents)) {
		candidates := p.Candidates(ref)
		right := slices.IndexFunc(candidates, neighbour)
		if ref == p.Topic || p.Form(ref) != mention.Name || right < 0 || candidates[right].Source == Given || slices.ContainsFunc(candidates[right+1:], neighbour) {
			continue
		}
		for i := range candidates {
			rows = append(rows, boost.Row{Features: r.describe(nil, ref, candidates, i), Right: i == right, Weight: 1})
		}
		rivals := slices.Delete(slices.Clone(candidates), right, right+1)
		for i := range rivals {
			rivals[i].Seen = min(rivals[i].Seen, 3*rivals[i].Confirmed+1) // A name that is often met has its entity in the KB.
			rows = append(rows, boost.Row{Features: r.describe(nil, ref, rivals, i), Weight: absentWeight})
		}
	}
	return rows
}
