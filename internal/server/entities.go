package server

import (
	"cmp"
	"context"
	"fmt"
	"net/http"
	"slices"

	"github.com/danielgtaylor/huma/v2"

	"github.com/factmill/factmill/fact"
	"github.com/factmill/factmill/kb"
)

const noKB = "this server has no KB; start it with --kb"

type entityRequest struct {
	ID string `path:"id"`
}

type searchRequest struct {
	Name  string `query:"name" required:"true" example:"London" doc:"A whole label, alias or page title. Case, accents and punctuation are ignored."`
	Limit int    `query:"limit" default:"10" minimum:"1" maximum:"100"`
}

type entityList struct {
	Entities []kb.Description `json:"entities" doc:"The entity with that page title first, then the most linked."`
}

// value is what a KB has for a subject and a property.
type value struct {
	ID         string `json:"id"`
	Label      string `json:"label"`
	Deprecated bool   `json:"deprecated,omitempty" doc:"The KB holds this value to be wrong."`
}

func (s *Server) addEntities(a api) {
	handle(a, operation(http.MethodGet, "/v1/entities", "find-entities", "The KB's entities with a name"), s.findEntities)
	handle(a, operation(http.MethodGet, "/v1/entities/{id}", "get-entity", "One entity of the KB"), s.getEntity)
}

func (s *Server) getEntity(_ context.Context, in *entityRequest) (kb.Description, error) {
	k := s.config.KB
	if k == nil {
		return kb.Description{}, huma.Error404NotFound(noKB)
	}
	e, ok := k.Lookup(in.ID)
	if !ok {
		return kb.Description{}, cmp.Or[error](k.Err(), huma.Error404NotFound(fmt.Sprintf("the KB has no entity with the id %.100q", in.ID)))
	}
	return k.Describe(e), k.Err()
}

func (s *Server) findEntities(_ context.Context, in *searchRequest) (entityList, error) {
	k := s.config.KB
	if k == nil {
		return entityList{}, huma.Error404NotFound(noKB)
	}
	found := []kb.Description{}
	titled, ok := k.ByTitle(in.Name)
	if ok {
		found = append(found, k.Describe(titled))
	}
	for _, named := range k.Named(kb.NameKey(in.Name)) {
		if named.Entity != titled && len(found) < in.Limit {
			found = append(found, k.Describe(named.Entity))
		}
	}
	return entityList{found}, k.Err()
}

// rivalValues returns the statements that a conflicting fact contradicts.
func (s *Server) rivalValues(f *fact.Fact) (values []value) {
	k := s.config.KB
	if k == nil || f.Status != fact.Conflict {
		return nil
	}
	subject, _ := k.Lookup(string(f.Subject))
	for _, held := range k.Describe(subject).Statements {
		if held.Property == f.Property {
			values = append(values, value{ID: held.Object, Label: cmp.Or(held.ObjectLabel, held.Object)})
		}
	}
	property, _ := k.LookupProperty(f.Property)
	object, _ := k.Lookup(string(f.Object))
	if k.Deprecated(subject, property, object) || slices.ContainsFunc(k.Dates(subject), func(d kb.DateStatement) bool {
		return d.Deprecated && d.Property == property && d.Date.String() == string(f.Object)
	}) {
		values = append(values, value{string(f.Object), cmp.Or(f.ObjectLabel, string(f.Object)), true})
	}
	return values
}
