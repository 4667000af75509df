package main

import (
	"cmp"
	"encoding/json"
	"fmt"
	"io"

	"github.com/factmill/factmill/kb"
)

type kbShowCmd struct {
	KB string `arg:"" name:"kb" help:"A built KB, or a source file."`
	ID string `arg:"" name:"id" help:"An entity's id, page title or name, or a property's id or label."`
	sourceFlags
}

func (*kbShowCmd) Help() string {
	return `Example:

	factmill kb show wikidata.kb Q42`
}

type shownProperty struct {
	ID             string   `json:"id"`
	Label          string   `json:"label"`
	Count          int      `json:"count"`
	Dated          bool     `json:"dated"`
	SingleValued   bool     `json:"single_valued"`
	Inverse        string   `json:"inverse,omitempty"`
	SubjectClasses []string `json:"subject_classes,omitempty"`
	ObjectClasses  []string `json:"object_classes,omitempty"`
}

func (c *kbShowCmd) Run(s *session) error {
	k, err := c.openPaths(s, c.KB)
	if err != nil {
		return err
	}
	shown, err := c.find(k)
	if err = cmp.Or(k.Err(), err); err == nil {
		err = printIndentedJSON(s.stdout, shown)
	}
	return cmp.Or(err, k.Close())
}

func printIndentedJSON(w io.Writer, v any) error {
	out := json.NewEncoder(w)
	out.SetEscapeHTML(false)
	out.SetIndent("", "  ")
	return out.Encode(v)
}

func (c *kbShowCmd) find(k *kb.KB) (any, error) {
	if e, ok := k.Lookup(c.ID); ok {
		return k.Describe(e), nil
	}
	if p, ok := k.LookupProperty(c.ID); ok {
		return showProperty(k, p), nil
	}
	if e, ok := k.ByTitle(c.ID); ok {
		return k.Describe(e), nil
	}
	named := k.Named(kb.NameKey(c.ID))
	switch len(named) {
	case 0:
		return nil, fmt.Errorf("%s has no entity or property with the id or name %q", c.KB, c.ID)
	case 1:
		return k.Describe(named[0].Entity), nil
	}
	var ids []string
	for _, n := range named[:min(len(named), 10)] {
		ids = append(ids, k.ID(n.Entity))
	}
	return nil, fmt.Errorf("%d entities are called %q; give an id, such as one of %q", len(named), c.ID, ids)
}

func showProperty(k *kb.KB, p kb.Property) shownProperty {
	schema := k.Schema(p)
	shown := shownProperty{ID: k.PropertyID(p), Label: k.PropertyLabel(p), Count: schema.Count, Dated: schema.Dated, SingleValued: schema.SingleValued}
	if schema.HasInverse {
		shown.Inverse = k.PropertyID(schema.Inverse)
	}
	for _, class := range schema.SubjectClasses {
		shown.SubjectClasses = append(shown.SubjectClasses, k.ID(class))
	}
	for _, class := range schema.ObjectClasses {
		shown.ObjectClasses = append(shown.ObjectClasses, k.ID(class))
	}
	return shown
}
