package node

import (
	"cmp"
	"iter"
	"strings"

	"github.com/factmill/factmill/fact"
	"github.com/factmill/factmill/internal/lang/names"
)

type spelling struct {
	label string
	kind  fact.Type
}

type spelled struct {
	form    form
	compact string
	marks   marks
}

// maxForms bounds the spellings whose forms are remembered.
const maxForms = 1 << 15

func (j *job) formOf(label string, kind fact.Type) spelled {
	s, ok := j.forms[spelling{label, kind}]
	if !ok {
		if len(j.forms) == maxForms {
			clear(j.forms)
		}
		s.form = formOf(label, kind)
		s.compact, s.marks = s.form.compact(), marksOf(label, kind)
		j.forms[spelling{strings.Clone(label), kind}] = s
	}
	return s
}

func (j *job) gather(facts iter.Seq2[fact.Fact, error]) {
	var number uint64
	for f, err := range facts {
		j.err = cmp.Or(j.err, err)
		if j.err != nil {
			return
		}
		for which, side := range f.Sides() {
			if side.ID == "" && !names.IsPronoun(side.Label) {
				j.gatherSide(&f, side, number, byte(which))
			}
		}
		number++
	}
}

func (j *job) gatherSide(f *fact.Fact, side fact.Side, number uint64, which byte) {
	s, evidence := j.formOf(side.Label, side.Type), f.Evidence
	if len(evidence) == 0 {
		evidence = make([]fact.Evidence, 1)
	}
	key := hash(strings.TrimPrefix(side.Stable(), string(side.Type)+":"))
	for i := range evidence {
		e := &evidence[i]
		var room [placeSize]byte
		place := order.AppendUint32(append(order.AppendUint64(room[:0], number), which), uint32(i))
		document := mix(mix(hash(e.Document), hash(e.URL)), hash(e.Title))
		switch s.form.class() {
		case described:
			j.setNode(place, key)
			continue
		case generic:
			j.setNode(place, mix(hash(s.compact), document))
			continue
		}
		var clue profile
		if which == 0 && s.form.class() != wellKnown { // A country is founded many times.
			clue = datesOf(f)
		}
		if about, title := titleOf(e, side.Type); about == side.Label || j.formOf(about, side.Type).compact == s.compact {
			clue.title = title
		}
		start := order.AppendUint64(appendText(j.out, s.compact), document)
		if clue != (profile{}) {
			j.add(j.uses, clue.append(append(start, useClue)))
		}
		use := order.AppendUint64(append(append(start, useItself), place...), key)
		j.add(j.uses, append(append(use, kindCode(side.Type), byte(s.marks)), s.form...))
	}
}

func (j *job) setNode(place []byte, node uint64) {
	j.add(j.nodes, order.AppendUint64(append(j.out, place...), node))
}
