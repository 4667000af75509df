package main

import (
	"cmp"
	"io"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/factmill/factmill/internal/pipeline/mention"
	"github.com/factmill/factmill/internal/pipeline/score"
	"github.com/factmill/factmill/internal/stream/input"
	"github.com/factmill/factmill/internal/train/finetune"
)

// knowledgeNet gives its properties as Wikidata's. EMPLOYEE_OR_MEMBER_OF is two of those, so it is left out.
var knowledgeNet = map[string]string{
	"CEO": "P169", "CHILD_OF": "^P40", "DATE_FOUNDED": "P571", "DATE_OF_BIRTH": "P569", "DATE_OF_DEATH": "P570", "EDUCATED_AT": "P69",
	"EMPLOYEE_OR_MEMBER_OF": "", "FOUNDED_BY": "P112", "HEADQUARTERS": "P159", "NATIONALITY": "P27", "PLACE_OF_BIRTH": "P19",
	"PLACE_OF_RESIDENCE": "P551", "POLITICAL_AFFILIATION": "P102", "SPOUSE": "P26", "SUBSIDIARY_OF": "P749",
}

var (
	// leftOut are properties that Wikidata has deleted, and those that a page mostly implies without stating.
	leftOut = strings.Fields("P7 P9 P134 P738 P21 P103 P1877 P6886 P530 P1889 P2936 P1532 P734 P735")
	// heldOut are ten of FewRel's that no training sees, so that bench/schema.py can measure new relations.
	heldOut = strings.Fields("P59 P177 P2094 P921 P412 P105 P3450 P1435 P1408 P931")
)

// renamed returns a set's property as Wikidata's, or "" for one that is not learned.
func renamed(name string) (id string, swapped bool) {
	id, known := knowledgeNet[name]
	if !known && !slices.Contains(leftOut, name) && !slices.Contains(heldOut, name) {
		id = name
	}
	return strings.CutPrefix(id, "^")
}

// table returns the rows of a file of tab-separated values, by their first cell.
func table(file io.Reader) map[string][]string {
	rows := map[string][]string{}
	for line := range strings.Lines(string(must(io.ReadAll(file)))) {
		cells := strings.Split(strings.TrimSuffix(line, "\n"), "\t")
		rows[cells[0]] = cells[1:]
	}
	return rows
}

// wikidata has the label, description, aliases and datatype of each property.
func wikidata() map[string][]string {
	return table(must(input.Open(filepath.Join(*data, "wiki/property-descriptions.tsv.gz"))))
}

// number gives the first numbers to the properties that the model is to find, and returns them.
// Those are Wikidata's that some set was checked for, or that have enough labels.
func (s *sets) number(sources []finetune.Source) (properties []score.Property) {
	const enough, enoughIfChecked = 60, 8
	counts, needs, about := make([]int, len(s.ids)), map[int32]int{}, wikidata()
	each := func(visit func(t *finetune.Text)) {
		for _, source := range sources {
			for _, t := range source.Texts {
				visit(t)
			}
		}
	}
	each(func(t *finetune.Text) {
		for _, f := range t.Facts {
			if !f.False && f.Property != finetune.Same {
				counts[f.Property]++
			}
		}
		for _, property := range t.Checked {
			needs[property] = enoughIfChecked
		}
	})
	old := slices.Clone(s.ids)
	rank := func(id string) int {
		i := slices.Index(old, id)
		if about[id] == nil || counts[i] < cmp.Or(needs[int32(i)], enough) {
			return 0
		}
		return counts[i]
	}
	slices.SortStableFunc(s.ids, func(a, b string) int { return rank(b) - rank(a) })
	numbers := map[int32]int32{finetune.Same: finetune.Same}
	for i, id := range s.ids {
		numbers[int32(slices.Index(old, id))] = int32(i)
		if rank(id) > 0 {
			properties = append(properties, typed(score.Property{ID: id, Label: about[id][0], Examples: rank(id)}, about[id][3]))
		}
	}
	sources = append(slices.Clip(sources), finetune.Source{Texts: s.held})
	each(func(t *finetune.Text) {
		for i := range t.Facts {
			t.Facts[i].Property = numbers[t.Facts[i].Property]
		}
		for i := range t.Checked {
			t.Checked[i] = numbers[t.Checked[i]]
		}
	})
	return properties
}

// typed holds a property's objects to its datatype.
func typed(p score.Property, datatype string) score.Property {
	p.Dated, p.Counted = datatype == "time", datatype == "quantity"
	for kind := range mention.Types {
		p.Never[1][kind] = p.Dated != (kind == mention.Date) || p.Counted != (kind == mention.Quantity)
	}
	return p
}

// descriptions returns ours for each property, and Wikidata's.
func (s *sets) descriptions() map[int32][]finetune.Description {
	all, ours, about := map[int32][]finetune.Description{}, table(must(os.Open(filepath.Join(*models, "labels/descriptions.tsv")))), wikidata()
	for i, id := range s.ids {
		add := func(turned bool, texts ...string) {
			for _, text := range texts {
				all[int32(i)] = append(all[int32(i)], finetune.Description{Text: text, Turned: turned})
			}
		}
		add(false, ours[id]...)
		add(true, ours["^"+id]...)
		if about[id] != nil {
			add(false, about[id][0]+": "+about[id][1])
		}
	}
	return all
}
