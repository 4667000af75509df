package server

import (
	"cmp"
	"context"
	"math"
	"net/http"
	"slices"

	"github.com/factmill/factmill/fact"
	"github.com/factmill/factmill/internal/lang/date"
	"github.com/factmill/factmill/internal/pipeline/node"
	"github.com/factmill/factmill/internal/review"
)

type nodesRequest struct {
	Text  string `query:"text" maxLength:"200" doc:"Each word must begin a word of a name. Case and accents are ignored."`
	Limit int    `query:"limit" default:"50" minimum:"1" maximum:"200"`
}

type nodeRequest struct {
	Node  string `path:"node" doc:"A KB id, or a subject_node or object_node."`
	Limit int    `query:"limit" default:"500" minimum:"1" maximum:"10000" doc:"Use only this many of its facts, the surest."`
}

// NodeSummary is an entity of the queue's facts. huma reads only exported types.
type NodeSummary struct {
	Node  string    `json:"node"`
	Label string    `json:"label"`
	Type  fact.Type `json:"type"`
	Class string    `json:"class,omitempty"`
	Total int       `json:"total" doc:"Its facts. For a neighbour, those that it shares; in a search, those that hold the words."`
}

type nodeList struct {
	Nodes []NodeSummary `json:"nodes" doc:"Those with most facts first."`
}

type nodePage struct {
	NodeSummary
	Names      []string      `json:"names"`
	Facts      []datedFact   `json:"facts" doc:"Those with a date first, from the earliest; then the rest, from the surest."`
	Neighbours []NodeSummary `json:"neighbours" doc:"Those that share most facts first."`
}

type datedFact struct {
	ID     string       `json:"id"`
	Review review.State `json:"review"`
	When   string       `json:"when,omitempty" doc:"The date that places it in time."`
	fact.Fact
}

func (s *Server) addNodes(a api) {
	queue := s.config.Queue
	handle(a, operation(http.MethodGet, "/v1/nodes", "find-nodes", "The entities of the facts that are not rejected"), refreshed(queue, s.findNodes))
	handle(a, operation(http.MethodGet, "/v1/nodes/{node}", "get-node", "An entity's names, facts in order of time, and neighbours"), refreshed(queue, s.getNode))
}

func (s *Server) findNodes(_ context.Context, in *nodesRequest) (nodeList, error) {
	found, err := s.config.Queue.Entities(in.Text, in.Limit)
	list := nodeList{[]NodeSummary{}}
	for _, uses := range found {
		list.Nodes = append(list.Nodes, summariseNode(uses.Sides, uses.Facts))
	}
	return list, err
}

func summariseNode(uses []fact.Side, total int) NodeSummary {
	best := slices.MaxFunc(uses, func(a, b fact.Side) int { return node.Preference(a) - node.Preference(b) })
	return NodeSummary{node.Of(best), cmp.Or(best.Label, string(best.ID)), best.Type, best.Class, total}
}

func (s *Server) getNode(_ context.Context, in *nodeRequest) (page nodePage, err error) {
	listing, err := s.config.Queue.About(in.Node, in.Limit)
	if err != nil {
		return page, err
	}
	uses := map[string][]fact.Side{}
	for _, item := range listing.Items {
		page.Facts = append(page.Facts, datedFact{item.ID.String(), item.State, when(&item.Fact), item.Fact})
		for _, side := range item.Fact.Sides() {
			entity := review.EntityOf(side)
			uses[entity] = append(uses[entity], side)
		}
	}
	slices.SortStableFunc(page.Facts, func(a, b datedFact) int { return cmp.Compare(dayNumber(a.When), dayNumber(b.When)) })
	page.NodeSummary, page.Neighbours = summariseNode(uses[in.Node], listing.Total), []NodeSummary{}
	for _, side := range uses[in.Node] {
		page.Names = append(page.Names, cmp.Or(side.Label, string(side.ID)))
	}
	slices.Sort(page.Names)
	page.Names = slices.Compact(page.Names)
	for entity, sides := range uses {
		if entity != "" && entity != in.Node {
			page.Neighbours = append(page.Neighbours, summariseNode(sides, len(sides)))
		}
	}
	slices.SortFunc(page.Neighbours, func(a, b NodeSummary) int {
		return cmp.Or(b.Total-a.Total, cmp.Compare(a.Label, b.Label), cmp.Compare(a.Node, b.Node))
	})
	return page, nil
}

// when returns the date that places a fact in time, or "".
func when(f *fact.Fact) string {
	if f.ObjectType == fact.Date {
		return string(f.Object)
	}
	return cmp.Or(f.Qualifiers.Start, f.Qualifiers.Time, f.Qualifiers.End)
}

// dayNumber orders dates, which as text would run backwards before the common era. No date comes last.
func dayNumber(iso string) int64 {
	d, ok := date.ISO(iso)
	if !ok {
		return math.MaxInt64
	}
	return int64(d.Year)*10000 + int64(d.Month)*100 + int64(d.Day)
}
