package qualify

import (
	"iter"
	"slices"

	"github.com/factmill/factmill/internal/lang/amount"
	"github.com/factmill/factmill/internal/lang/date"
	"github.com/factmill/factmill/internal/pipeline/mention"
)

// reach is how many words from the object a qualifier may stand.
const reach = 40

// candidate is some words that may qualify a fact. That it has ended needs none.
type candidate struct {
	mention.Run
	kinds    []kind
	date     date.Date
	share    float64
	referent int32

	elsewhere bool // It is in another sentence than the object.
}

var dateKinds, shareKinds, ofKinds, endedKinds = []kind{start, end, time}, []kind{share}, []kind{of}, []kind{ended}

// candidates yields those that can be of the wanted kinds, from other sentences too if far. While it does, d.features describes each.
func (d *describer) candidates(wanted []kind, far bool) iter.Seq[candidate] {
	return func(yield func(candidate) bool) {
		d.holding = d.findHolding()
		if slices.Contains(wanted, ended) {
			d.describeEnding()
			if !yield(candidate{kinds: endedKinds}) {
				return
			}
		}
		for c := range d.inSentence(wanted) {
			d.describe(c)
			if !yield(c) {
				return
			}
		}
		if far && d.holding.holder != nil {
			d.datesElsewhere(yield)
		}
	}
}

// inSentence yields the dates near the object, and its other candidates of the wanted kinds.
func (d *describer) inSentence(wanted []kind) iter.Seq[candidate] {
	return func(yield func(candidate) bool) {
		sentence := d.sentence()
		for i := max(sentence.Start, d.Object.Start-reach); i < min(sentence.End, d.Object.End+reach); i++ {
			c := d.candidateAt(i, wanted)
			if c.End <= i || i >= d.Object.Start && i < d.Object.End {
				continue
			}
			if !yield(c) {
				return
			}
			i = c.End - 1
		}
	}
}

// candidateAt returns the one that starts at word i, or else one that ends there.
func (d *describer) candidateAt(i int32, wanted []kind) candidate {
	p := d.Text
	if p.Words[i].Mention != mention.None {
		m := &p.Mentions[p.Words[i].Mention]
		switch r := &p.Referents[m.Referent]; {
		case r.Type == mention.Date && r.Approximate:
			return candidate{}
		case r.Type == mention.Date:
			return candidate{Run: m.Run(), kinds: dateKinds, date: r.Date}
		case slices.Contains(wanted, of) && r.Type.IsNamed() && r.Type != mention.Person && p.Form(m.Referent) == mention.Name && m.Referent != d.Subject.Referent:
			return candidate{Run: m.Run(), kinds: ofKinds, referent: m.Referent}
		}
	}
	if slices.Contains(wanted, share) {
		a, last := p.ReadAmount(i)
		if a.Unit == amount.Percent && a.Value <= 100 {
			return candidate{Run: mention.Run{Start: i, End: last}, kinds: shareKinds, share: a.Share()}
		}
	}
	day, last := p.RelativeDate(i, d.Today)
	return candidate{Run: mention.Run{Start: i, End: last}, kinds: dateKinds, date: day}
}
