package mention

import (
	"slices"

	"github.com/factmill/factmill/nlp"
)

// Run is a run of words [Start, End) of one sentence.
type Run struct{ Start, End int32 }

// Spot is a run of words that spells a known name.
type Spot struct {
	Run
	Key uint64 // The name's. Terms with the same key share a referent.
}

// Known is what a gazetteer knows of a document's words.
type Known struct {
	Whole []Run  // In order: runs that are surely one name, such as hyperlinks. They overrule the parser's names.
	Terms []Spot // Each becomes a mention unless it is one already. They may overlap.
	// Nested also admits the terms that overlap a name.
	Nested bool
}

// Gazetteer looks names up. It is given a discourse that has only its words and sentences.
type Gazetteer func(*Discourse) Known

// Finder finds mentions on one goroutine. Its zero value is ready.
type Finder struct{ found Discourse }

// Find marks the mentions of a document and resolves them. title may be empty and gazetteer nil.
// The result is valid until the next call.
func (f *Finder) Find(doc *nlp.Doc, title string, gazetteer Gazetteer) *Discourse {
	return f.FindExtras(doc, title, gazetteer, Extras{})
}

// FindExtras is Find with further kinds of mention.
func (f *Finder) FindExtras(doc *nlp.Doc, title string, gazetteer Gazetteer, extras Extras) *Discourse {
	p := &f.found
	p.load(doc)
	p.extras = extras
	var known Known
	if gazetteer != nil {
		known = gazetteer(p)
	}
	titleKey, whole := p.readTitle(title), known.Whole
	for i := range p.Sentences {
		s := &p.Sentences[i]
		n := 0
		for n < len(whole) && whole[n].Start < s.End {
			n++
		}
		p.markModality(s)
		p.resolve(int32(i), p.findNames(int32(i), titleKey, whole[:n]), titleKey)
		whole = whole[n:]
	}
	if title == "" && p.Topic != None && len(p.Referents[p.Topic].Nouns) == 0 && p.Referents[p.Topic].Count < 3 {
		p.Topic = None // The text only happens to open with this name.
	}
	for i := 0; extras.News && i < len(p.Sentences); i++ {
		p.addTitles(&p.Sentences[i], known.Terms)
	}
	for _, s := range known.Terms {
		if form, ok := p.termForm(s.Run); ok && (form == Term || known.Nested) && p.MentionAt(s.Run) == None && p.TitleAt(s.End-1) == None {
			p.addTerm(s, form)
		}
	}
	return p
}

func (p *Discourse) load(doc *nlp.Doc) {
	p.Text, p.parse, p.Topic, p.extras, p.quoted = doc.Text, doc, None, Extras{}, false
	p.Words, p.Sentences, p.Mentions, p.Referents = p.Words[:0], p.Sentences[:0], p.Mentions[:0], p.Referents[:0]
	if p.byKey == nil || len(p.byKey) > 512 { // Clearing a map costs as much as its largest size.
		p.byKey = map[uint64]int32{}
	}
	clear(p.byKey)
	words := 0
	for i := range doc.Sentences {
		words += len(doc.Sentences[i].Tokens)
	}
	p.Words = slices.Grow(p.Words, words)
	for i := range doc.Sentences {
		p.addSentence(&doc.Sentences[i])
	}
}

// termForm says what kind of term a run would be, and whether it may be one.
func (p *Discourse) termForm(run Run) (Form, bool) {
	first, last := &p.Words[run.Start], &p.Words[run.End-1]
	nominal := last.Tag == nlp.NOUN || last.Tag == nlp.ADJ || last.Tag == nlp.PROPN
	if first.Mention == None && last.Mention == None {
		return Term, nominal || run.End-run.Start > 1 && last.Capital
	}
	if first.Mention == last.Mention && p.Mentions[first.Mention].Form != Name {
		return 0, false
	}
	return Nested, nominal || run.End-run.Start > 1
}

func (p *Discourse) addTerm(s Spot, form Form) {
	r, ok := p.byKey[s.Key]
	if !ok {
		kind := Concept
		if form == Nested {
			kind = Other
		}
		r = p.addReferent(kind, s.Key)
	}
	p.addMention(s.Run, form, r)
}

// MentionAt returns the mention that fills a run exactly, or None.
func (p *Discourse) MentionAt(run Run) int32 {
	for _, m := range p.Sentences[p.Words[run.Start].Sentence].Mentions {
		if p.Mentions[m].Start == run.Start && p.Mentions[m].End == run.End {
			return m
		}
	}
	return None
}
