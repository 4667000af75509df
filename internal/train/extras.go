package train

import (
	"slices"

	"github.com/factmill/factmill/internal/pipeline/link"
	"github.com/factmill/factmill/internal/pipeline/mention"
	"github.com/factmill/factmill/internal/pipeline/pair"
)

// chooseExtras has the model read job titles and amounts if people labelled a property whose objects are mostly such,
// and amounts also if the KB has some.
// It notes which texts they were labelled in, as elsewhere an unlabelled one says nothing.
func (j *Job) chooseExtras() {
	if j.Profile.Terms {
		return
	}
	var finder mention.Finder
	titles, amounts := map[int32]int{}, map[int32]int{} // How far such objects outnumber the others, for each property.
	for _, g := range j.Gold {
		parse, err := g.Parsed()
		if err != nil || !g.judges() {
			continue
		}
		p := finder.FindExtras(parse, g.Title, nil, mention.Extras{Amounts: true, News: true})
		for _, f := range g.Facts {
			objects := referentsAt(p, f.Object)
			only := func(form mention.Form) bool {
				return objects != nil && !slices.ContainsFunc(objects, func(r int32) bool { return p.Form(r) != form })
			}
			titles[f.label] += 2*flag(only(mention.Title)) - 1
			amounts[f.label] += 2*flag(only(mention.Figure)) - 1
		}
	}
	titled, counted := leading(titles), leading(amounts)
	j.Profile.News, j.Profile.Amounts = titled != nil, j.labels.amounts || counted != nil
	for _, g := range j.Gold {
		g.titles = !slices.ContainsFunc(titled, func(label int32) bool { return !slices.Contains(g.checked, label) })
		g.amounts = slices.ContainsFunc(counted, func(label int32) bool { return slices.Contains(g.checked, label) })
	}
}

// clearLead keeps a rare property from deciding how a model reads.
const clearLead = 10

func leading(leads map[int32]int) (labels []int32) {
	for label, lead := range leads {
		if lead >= clearLead {
			labels = append(labels, label)
		}
	}
	return labels
}

// kbCanJudge rules out an office, which a KB names in full ("President of Peru"), and an amount if the KB has none.
func (j *Job) kbCanJudge(p *link.Page, x *pair.Pair) bool {
	object := &p.Referents[x.Object]
	return !object.Office && (object.Type != mention.Quantity || j.labels.amounts)
}
