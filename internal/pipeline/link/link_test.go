package link

import (
	"strings"
	"testing"

	"github.com/factmill/factmill/corpus"
	"github.com/factmill/factmill/internal/pipeline"
	"github.com/factmill/factmill/internal/pipeline/fold"
	"github.com/factmill/factmill/internal/testenv/kbtest"
	"github.com/factmill/factmill/nlp"
)

const (
	statements = `subject,property,object
helen,born_in,portland_me
helen,employer,apex
robert,born_in,portland_or
peter,born_in,portland_or
portland_me,located_in,maine
portland_or,located_in,oregon
salem_ma,located_in,massachusetts
apex,based_in,salem_ma
`
	names = `id,label,aliases,title
helen,Helen Carter,,Helen Carter
robert,Robert Hill,,Robert Hill
peter,Peter Grant,,Peter Grant
apex,Apex Motors,Apex Trucks,Apex Motors
portland_me,Portland,,"Portland, Maine"
portland_or,Portland,,"Portland, Oregon"
salem_ma,Salem,,"Salem, Massachusetts"
maine,Maine,,Maine
oregon,Oregon,,Oregon
massachusetts,Massachusetts,,Massachusetts
`
)

// hyperlinked returns a document with a hyperlink over some of its words.
func hyperlinked(text, words, target string) corpus.Document {
	start := strings.Index(text, words)
	return corpus.Document{Text: text, Links: []corpus.Link{{Start: start, End: start + len(words), Target: target}}}
}

// linked returns the id of the entity that a mention is linked to, or "".
func linked(t *testing.T, l *Linker, doc corpus.Document, spelling string) string {
	t.Helper()
	p := l.NewReader().Read(&doc, nlp.English().NewParser().Parse(doc.Text))
	for i := range p.Mentions {
		if at := p.Bytes(&p.Mentions[i]); p.Text[at.Start:at.End] != spelling {
			continue
		}
		if best := p.Best(p.Mentions[i].Referent); best != nil {
			return l.View.KB.ID(best.Entity)
		}
		return ""
	}
	t.Fatalf("%q is not a mention", spelling)
	return ""
}

func TestLinking(t *testing.T) {
	view := &fold.View{KB: kbtest.Open(t, statements, names)}
	tally := NewUsage()
	tally.AddRedirect(view.KB, "Forest City", "Portland, Maine")
	linker := New(view, tally.Lexicon(view, pipeline.Profile{}), pipeline.Profile{})
	const moved = "In 1990 the family moved to Portland."
	for name, c := range map[string]struct {
		doc           corpus.Document
		mention, want string
	}{
		"label":                        {corpus.Document{Text: "We wrote to Robert Hill."}, "Robert Hill", "robert"},
		"alias":                        {corpus.Document{Text: "We wrote to Apex Trucks."}, "Apex Trucks", "apex"},
		"middle name":                  {corpus.Document{Text: "We wrote to Robert James Hill."}, "Robert James Hill", "robert"},
		"page's title":                 {corpus.Document{Title: "Helen Carter", Text: "She is a painter."}, "She", "helen"},
		"page's entity":                {corpus.Document{Entity: "helen", Text: "She is a painter."}, "She", "helen"},
		"neighbour of the page":        {corpus.Document{Title: "Helen Carter", Text: "Helen Carter grew up in Portland."}, "Portland", "portland_me"},
		"qualified name":               {corpus.Document{Text: "In 1990 the family moved to Portland, Maine."}, "Portland", "portland_me"},
		"hyperlink":                    {hyperlinked(moved, "Portland", "Portland, Maine"), "Portland", "portland_me"},
		"hyperlink to the namesake":    {hyperlinked(moved, "Portland", "Portland,_Oregon"), "Portland", "portland_or"},
		"hyperlink through a redirect": {hyperlinked(moved, "Portland", "Forest City"), "Portland", "portland_me"},
		"redirect as a name":           {corpus.Document{Text: "In 1990 the family moved to Forest City."}, "Forest City", "portland_me"},
		"name that the KB lacks":       {corpus.Document{Text: "We wrote to Susan Hill."}, "Susan Hill", ""},
		"only namesake, but elsewhere": {corpus.Document{Text: "In 1990 the family moved to Salem, Oregon."}, "Salem", ""},
		"hyperlink to a namesake that the KB lacks": {hyperlinked("In 1990 the family moved to Salem.", "Salem", "Salem, Tamil Nadu"), "Salem", ""},
		"page's entity that is unknown":             {corpus.Document{Title: "Robert Hill", Entity: "other_robert", Text: "Robert Hill is a poet."}, "Robert Hill", ""},
	} {
		t.Run(name, func(t *testing.T) {
			if got := linked(t, linker, c.doc, c.mention); got != c.want {
				t.Errorf("%q is linked to %q, want %q", c.mention, got, c.want)
			}
		})
	}
}

func TestAHiddenStatementMakesNoNeighbour(t *testing.T) {
	k := kbtest.Open(t, statements, names)
	helen, _ := k.Lookup("helen")
	blank := &fold.View{KB: k, Fold: fold.Fold{Parts: 1}}
	for !blank.Blank(helen) {
		blank.Seed++
	}
	doc := corpus.Document{Entity: "helen", Text: "Helen Carter grew up in Portland and works for Apex Motors."}
	for view, want := range map[*fold.View]int{{KB: k}: 2, blank: 0} {
		neighbours, p := 0, New(view, &Lexicon{}, pipeline.Profile{}).NewReader().Read(&doc, nlp.English().NewParser().Parse(doc.Text))
		for r := range int32(len(p.Referents)) {
			for _, c := range p.Candidates(r) {
				if c.Neighbour {
					neighbours++
				}
			}
		}
		if neighbours != want {
			t.Errorf("fold %+v: %d neighbours, want %d", view.Fold, neighbours, want)
		}
	}
}

func TestNamesakesShareOneProbability(t *testing.T) {
	k := kbtest.Open(t, "subject,property,object\nold,born,1802\nyoung,born,1961\nbrenner,based in,Basel\nmoor,based in,Leeds\n",
		"id,label\nold,John Smith\nyoung,John Smith\nbrenner,Brenner Optics Ltd\nmoor,Moor Paints Inc.\n")
	linker := New(&fold.View{KB: k}, &Lexicon{}, pipeline.Profile{})
	for _, c := range []struct{ text, mention, want string }{
		{"The mill was sold to John Smith in 1840.", "John Smith", "old"},
		{"The mill was sold to John Smith in 1995.", "John Smith", "young"},
		{"The mill was sold to Brenner Optics Limited.", "Brenner Optics Limited", "brenner"},
		{"The mill was sold to Moor Paints Limited.", "Moor Paints Limited", ""},
	} {
		doc := corpus.Document{Text: c.text}
		if got := linked(t, linker, doc, c.mention); got != c.want {
			t.Errorf("%s: linked to %q, want %q", c.text, got, c.want)
		}
	}
	const text = "The mill was sold to John Smith."
	p := linker.NewReader().Read(&corpus.Document{Text: text}, nlp.English().NewParser().Parse(text))
	if both := p.Candidates(p.Mentions[0].Referent); len(both) != 2 || both[0].Probability+both[1].Probability > 1 {
		t.Errorf("the candidates are %+v", both)
	}
}
