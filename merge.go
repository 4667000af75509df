package factmill

import (
	"context"
	"iter"

	"github.com/factmill/factmill/fact"
	"github.com/factmill/factmill/internal/pipeline/merge"
	"github.com/factmill/factmill/internal/pipeline/node"
)

// Merge joins the facts of several runs, from the surest down, and gives them nodes anew. A fact that several runs have comes
// once, with their evidence and the highest of their confidences. What does not fit in memory goes to workDir, which may be "".
func Merge(ctx context.Context, filter fact.Filter, workDir string, runs ...iter.Seq2[Fact, error]) iter.Seq2[Fact, error] {
	return merge.Runs(ctx, runs, filter, workDir, withNodes(ctx, workDir))
}

func withNodes(ctx context.Context, workDir string) merge.Finish {
	return func(facts iter.Seq2[Fact, error]) iter.Seq2[Fact, error] { return node.Assign(ctx, facts, workDir) }
}
