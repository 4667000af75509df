package score

import (
	"strings"

	"github.com/factmill/factmill/internal/lang"
	"github.com/factmill/factmill/internal/ml/classify"
	"github.com/factmill/factmill/internal/pipeline/fold"
	"github.com/factmill/factmill/internal/pipeline/link"
	"github.com/factmill/factmill/internal/pipeline/pair"
	"github.com/factmill/factmill/kb"
)

// Engine is a model bound to a view of a KB. It is safe to share.
type Engine struct {
	Model      *Model
	Linker     *link.Linker
	Properties []Binding // One for each of the model's.
	view       *fold.View
}

// Binding is one of a model's properties as the KB knows it.
type Binding struct {
	ID, Label string      // As facts give them.
	Property  kb.Property // Only if InKB.
	InKB      bool
	schema    kb.Schema
	read      Property // As the head knows it, if it does.
	hash      uint32   // Of its id in the model.
	stems     []uint32
}

// NewEngine binds a model to a KB. view may be nil.
func NewEngine(m *Model, view *fold.View) *Engine {
	e := &Engine{Model: m, Linker: link.New(view, m.Lexicon, m.Profile), view: view}
	e.Linker.Neural, e.Linker.NeedsVectors = m.Neural, m.Classifier != nil
	sameIDs := view == nil || !m.Profile.Portable || sharesIDs(m.Properties, view.KB)
	for _, p := range m.Properties {
		b := Binding{ID: p.ID, Label: p.Label, hash: classify.Hash(p.ID), stems: pair.Stems(p.Label)}
		if view != nil {
			b.bind(view.KB, sameIDs)
		}
		e.Properties = append(e.Properties, b)
	}
	if m.Head != nil {
		e.bindHead(m.Head)
	}
	return e
}

// bindHead finds each property among the head's: as the same one of the KB, or else by its label.
func (e *Engine) bindHead(h *Head) {
	byProperty, byLabel := map[kb.Property]Property{}, map[string]Property{}
	sameIDs := e.view != nil && sharesIDs(h.Properties, e.view.KB)
	for _, p := range h.Properties {
		b := Binding{ID: p.ID, Label: p.Label}
		if e.view != nil {
			b.bind(e.view.KB, sameIDs)
		}
		if b.InKB {
			byProperty[b.Property] = p
		}
		byLabel[strings.ToLower(p.Label)] = p
	}
	for i := range e.Properties {
		b := &e.Properties[i]
		b.read = byLabel[strings.ToLower(b.Label)]
		if p, ok := byProperty[b.Property]; ok && b.InKB {
			b.read = p
		}
	}
}

// sharesIDs reports whether a KB means the same by its ids of properties as a model does. Every Wikibase counts
// from P1, so the labels must bear it out. Most must agree, not all, as Wikidata renames a property now and then.
func sharesIDs(properties []Property, k *kb.KB) bool {
	balance := 0
	for _, p := range properties {
		id, ok := k.LookupProperty(p.ID)
		switch {
		case !ok || k.PropertyLabel(id) == k.PropertyID(id):
		case strings.EqualFold(k.PropertyLabel(id), p.Label):
			balance++
		default:
			balance--
		}
	}
	return balance >= 0 || k.Language() != lang.Code
}

func (b *Binding) bind(k *kb.KB, sameIDs bool) {
	byID, hasID := k.LookupProperty(b.ID)
	byLabel, hasLabel := k.LookupProperty(b.Label)
	switch {
	case hasID && sameIDs && (!hasLabel || byLabel == byID || k.PropertyLabel(byID) == k.PropertyID(byID) || strings.EqualFold(k.PropertyLabel(byID), b.Label)):
		b.Property = byID
	case hasLabel:
		b.Property = byLabel
	case !sameIDs:
		b.ID = b.Label // The KB uses the id for something else, or may come to.
		return
	default:
		return
	}
	b.ID, b.InKB, b.schema = strings.Clone(k.PropertyID(b.Property)), true, k.Schema(b.Property)
}

// Err returns any failure to read the KB.
func (e *Engine) Err() error {
	if e.view == nil {
		return nil
	}
	return e.view.KB.Err()
}
