package server

import (
	"cmp"
	"context"
	"fmt"
	"math"
	"net/http"

	"github.com/danielgtaylor/huma/v2"

	"github.com/factmill/factmill/fact"
	"github.com/factmill/factmill/internal/review"
)

// QueueFilter holds the query parameters that choose facts of the queue.
type QueueFilter struct {
	FactFilter
	MinConfidence float64 `query:"min_confidence" minimum:"0" maximum:"1"`
	Below         float64 `query:"below_confidence" exclusiveMinimum:"0" maximum:"1"`
	Text          string  `query:"text" maxLength:"200" doc:"Each word must begin a word of the fact's ids, labels, documents or sentences. Case and accents are ignored."`
}

func (f QueueFilter) filter() review.Filter {
	return review.Filter{Filter: f.atLeast(f.MinConfidence), Below: f.Below, Text: f.Text}
}

// Dealing is the query parameter by which several reviewers keep out of each other's way.
type Dealing struct {
	Reviewer string `query:"reviewer" maxLength:"200" doc:"Any name that no other client uses. Pending facts that are listed for one reviewer are kept from the others, until 15 minutes after that one's last list or decision."`
}

// Retry is the header that makes a request safe to send again.
type Retry struct {
	RequestID string `header:"Idempotency-Key" maxLength:"200" doc:"Any random string. The same request with the same key is carried out once, and gives the same action."`
}

type pageRequest struct {
	QueueFilter
	Dealing
	Review []review.State `query:"review,explode" enum:"pending,accepted,rejected,skipped,bulk-accepted" doc:"Keep only facts in this state. Repeatable."`
	Order  review.Order   `query:"order" enum:"random,uncertain,confident" default:"random" doc:"Decisions made in random order measure precision."`
	After  string         `query:"after" doc:"The next of the page before."`
	Limit  int            `query:"limit" default:"20" minimum:"1" maximum:"200"`
}

type queuedFact struct {
	ID     string       `json:"id" doc:"The same in every run."`
	Review review.State `json:"review" enum:"pending,accepted,rejected,skipped,bulk-accepted"`
	fact.Fact
	KBValues []value `json:"kb_values,omitempty" doc:"For a conflict, what the KB now has for the subject and property."`
}

type factPage struct {
	Facts []queuedFact `json:"facts"`
	Total int          `json:"total" doc:"The facts that match, on all pages."`
	Held  int          `json:"held,omitempty" doc:"Those of them that other reviewers hold."`
	Next  string       `json:"next,omitempty"`
}

type factRequest struct {
	ID string `path:"id"`
}

type addedFacts struct {
	Added    int      `json:"added" doc:"The facts that were not queued already."`
	Extended int      `json:"extended" doc:"The facts that were, and gained a sentence."`
	IDs      []string `json:"ids"`
}

type reviewRequest struct {
	Dealing
	Retry
	Body verdicts
}

type verdicts struct {
	Reviews []verdict `json:"reviews" minItems:"1" nullable:"false"`
}

type verdict struct {
	ID     string       `json:"id" doc:"The fact's id."`
	Review review.State `json:"review" enum:"accepted,rejected,skipped,pending"`
	Was    review.State `json:"was,omitempty" enum:"pending,accepted,rejected,skipped,bulk-accepted" doc:"The state that the reviewer saw. If the fact has another, the request is refused with 409."`
}

type acceptAllRequest struct {
	QueueFilter
	Retry
	Expect int `query:"expect" required:"true" minimum:"1" doc:"The number of pending facts that the summary gave for this filter. Any other is refused with 409."`
}

type undoRequest struct {
	Action int64 `path:"action"`
}

type historyRequest struct {
	Before int64 `query:"before" minimum:"1" doc:"The last action of the page before."`
	Limit  int   `query:"limit" default:"50" minimum:"1" maximum:"200"`
}

type history struct {
	Actions []review.PastAction `json:"actions"`
}

type releaseRequest struct {
	Reviewer string `path:"reviewer"`
}

func (s *Server) addReviews(a api) {
	queue := s.config.Queue
	handle(a, operation(http.MethodGet, "/v1/facts", "list-facts", "A page of the review queue"), refreshed(queue, s.listFacts))
	handle(a, operation(http.MethodGet, "/v1/facts/{id}", "get-fact", "One fact of the queue"), refreshed(queue, s.getFact))
	handle(a, operation(http.MethodPost, "/v1/facts", "add-facts", "Add extracted facts to the queue"), s.addFacts)
	handle(a, operation(http.MethodPost, "/v1/reviews", "review", "Accept, reject or skip facts, or put them back; the reply comes once that is on disk"), s.decide)
	handle(a, operation(http.MethodPost, "/v1/reviews/accept-all", "accept-all", "Accept every pending fact that matches"),
		func(_ context.Context, in *acceptAllRequest) (review.Action, error) {
			return queue.AcceptAll(in.RequestID, in.filter(), in.Expect)
		})
	handle(a, operation(http.MethodGet, "/v1/reviews", "history", "The actions that stand, the latest first"),
		refreshed(queue, func(ctx context.Context, in *historyRequest) (history, error) {
			actions, err := queue.History(ctx, cmp.Or(in.Before, math.MaxInt64), in.Limit)
			return history{orEmpty(actions)}, err
		}))
	handle(a, operation(http.MethodDelete, "/v1/reviewers/{reviewer}", "release", "Give up the facts that a reviewer holds"),
		func(_ context.Context, in *releaseRequest) (struct{}, error) {
			queue.Release(in.Reviewer)
			return struct{}{}, nil
		})
	handle(a, operation(http.MethodDelete, "/v1/reviews/{action}", "undo", "Undo an action"),
		func(ctx context.Context, in *undoRequest) (review.Action, error) { return queue.Undo(ctx, in.Action) })
	handle(a, operation(http.MethodGet, "/v1/summary", "summary", "Counts, and expected and measured precision, by property"),
		refreshed(queue, func(_ context.Context, in *QueueFilter) (review.Summary, error) {
			return queue.Summary(in.filter()), nil
		}))
}

// refreshed makes an operation see what other servers have decided.
func refreshed[In, Out any](queue *review.Queue, do func(context.Context, *In) (Out, error)) func(context.Context, *In) (Out, error) {
	return func(ctx context.Context, in *In) (out Out, err error) {
		if err := queue.Refresh(); err != nil {
			return out, err
		}
		return do(ctx, in)
	}
}

func (s *Server) listFacts(_ context.Context, in *pageRequest) (_ factPage, err error) {
	filter := in.filter()
	filter.States = in.Review
	var page review.Listing
	if in.Reviewer == "" {
		page, err = s.config.Queue.List(filter, in.Order, in.After, in.Limit)
	} else {
		page, err = s.config.Queue.Deal(in.Reviewer, filter, in.Order, in.After, in.Limit)
	}
	facts := make([]queuedFact, len(page.Items))
	for i, item := range page.Items {
		facts[i] = s.describeItem(item)
	}
	return factPage{facts, page.Total, page.Held, page.Next}, err
}

func (s *Server) getFact(_ context.Context, in *factRequest) (queuedFact, error) {
	id, err := review.ParseID(in.ID)
	if err != nil {
		return queuedFact{}, err
	}
	item, err := s.config.Queue.Get(id)
	return s.describeItem(item), err
}

func (s *Server) describeItem(item review.Item) queuedFact {
	return queuedFact{item.ID.String(), item.State, item.Fact, s.rivalValues(&item.Fact)}
}

func (s *Server) addFacts(_ context.Context, in *struct{ Body factList }) (addedFacts, error) {
	ids := make([]string, len(in.Body.Facts))
	for i, f := range in.Body.Facts {
		if err := f.Check(); err != nil {
			return addedFacts{}, huma.Error422UnprocessableEntity(fmt.Sprintf("facts[%d]: %v", i, err))
		}
		ids[i] = review.IDOf(&f).String()
	}
	added, extended, err := s.config.Queue.Add(in.Body.Facts)
	return addedFacts{added, extended, ids}, err
}

func (s *Server) decide(_ context.Context, in *reviewRequest) (review.Action, error) {
	decided := make([]review.Verdict, len(in.Body.Reviews))
	for i, v := range in.Body.Reviews {
		id, err := review.ParseID(v.ID)
		if err != nil {
			return review.Action{}, err
		}
		decided[i] = review.Verdict{ID: id, State: v.Review, Was: v.Was}
	}
	s.config.Queue.Hold(in.Reviewer)
	return s.config.Queue.Decide(in.RequestID, decided...)
}
