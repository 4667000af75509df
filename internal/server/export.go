package server

import (
	"bufio"
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"io"
	"math"
	"net/http"
	"strconv"

	"github.com/danielgtaylor/huma/v2"

	"github.com/factmill/factmill/internal/export"
	"github.com/factmill/factmill/internal/review"
	"github.com/factmill/factmill/internal/stream/spill"
)

type exportRequest struct {
	FactFilter
	Format        string  `query:"format" required:"true" enum:"quickstatements,ntriples,nquads,neo4j,tsv,csv,parquet,jsonl"`
	MinConfidence float64 `query:"min_confidence" minimum:"0" maximum:"1"`
	Unreviewed    bool    `query:"unreviewed" doc:"Also export the facts that nobody has accepted or rejected."`
	MinUnreviewed float64 `query:"min_unreviewed_confidence" minimum:"0" maximum:"1" doc:"The least confidence of those facts. It does not apply to accepted ones."`
	BaseIRI       string  `query:"base_iri" doc:"Starts the IRIs of the KB's ids. Q and P ids are then not Wikidata's."`
	WikidataIDs   bool    `query:"wikidata_ids" doc:"With base_iri, still take Q and P ids for Wikidata's."`
}

func (s *Server) addExport(a api) {
	op := operation(http.MethodGet, "/v1/export", "export", "Download the accepted facts")
	op.Responses = map[string]*huma.Response{"200": {
		Description: "The file.",
		Headers: map[string]*huma.Param{"Factmill-Report": {
			Description: "JSON: how many facts were written, and how many were left out for each reason.",
			Schema:      &huma.Schema{Type: huma.TypeString},
		}},
	}}
	huma.Register(a.API, op, func(ctx context.Context, in *exportRequest) (*huma.StreamResponse, error) {
		reply, err := refreshed(s.config.Queue, s.export)(ctx, in)
		if err != nil {
			return nil, a.explain(ctx, op.OperationID, err)
		}
		return reply, nil
	})
}

// export writes the whole file before it sends any, so that a failure is an error and not a short
// download, and so that the counts can go in a header.
func (s *Server) export(ctx context.Context, in *exportRequest) (*huma.StreamResponse, error) {
	format, err := export.Lookup(in.Format)
	if err = cmp.Or(err, export.CheckBaseIRI(cmp.Or(in.BaseIRI, export.DefaultBaseIRI))); err != nil {
		return nil, huma.Error400BadRequest(err.Error())
	}
	if err := s.working.Acquire(ctx, 1); err != nil {
		return nil, err
	}
	defer s.working.Release(1)
	file, err := spill.Temp("")
	if err != nil {
		return nil, err
	}
	report, err := s.writeExport(ctx, file, format, in)
	size, seekErr := file.Seek(0, io.SeekCurrent)
	counts, jsonErr := json.Marshal(report)
	if err = cmp.Or(err, seekErr, jsonErr); err != nil {
		return nil, errors.Join(err, file.Close())
	}
	return &huma.StreamResponse{Body: func(reply huma.Context) {
		defer file.Close() //nolint:errcheck // Nothing in it is needed again.
		reply.SetHeader("Content-Type", format.MediaType)
		reply.SetHeader("Content-Length", strconv.FormatInt(size, 10))
		reply.SetHeader("Content-Disposition", `attachment; filename="facts`+format.Extension+`"`)
		reply.SetHeader("Factmill-Report", string(counts))
		_, _ = io.Copy(reply.BodyWriter(), io.NewSectionReader(file, 0, size)) // The client sees that it is short.
	}}, nil
}

func (s *Server) writeExport(ctx context.Context, w io.Writer, format export.Format, in *exportRequest) (export.Report, error) {
	queue, buffer := s.config.Queue, bufio.NewWriter(w)
	opts := export.Options{Filter: in.atLeast(in.MinConfidence), BaseIRI: in.BaseIRI, WikidataIDs: in.WikidataIDs, Reviews: queue.State, Unreviewed: in.Unreviewed}
	// Most of a large queue is pending. Those facts need only be counted, not read.
	read := review.Filter{MinUnreviewed: in.MinUnreviewed}
	if !in.Unreviewed {
		read.MinUnreviewed = math.Inf(1)
	}
	if read.MinUnreviewed > 0 {
		unread := queue.Summary(review.Filter{Below: read.MinUnreviewed})
		opts.Unread = unread.Pending + unread.Skipped
	}
	report, err := format.Write(ctx, buffer, queue.Facts(read), opts)
	return report, cmp.Or(err, buffer.Flush())
}
