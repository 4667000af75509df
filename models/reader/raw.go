package main

import (
	"context"
	"os"

	"github.com/factmill/factmill/internal/pipeline/modelfile"
	"github.com/factmill/factmill/internal/pipeline/neural"
	"github.com/factmill/factmill/internal/train/finetune"
)

func raw(job *finetune.Job, ctx context.Context) *neural.Model {
	if p := os.Getenv("RAW"); p != "" {
		return must(modelfile.Decode(must(os.ReadFile(p)), nil)).Neural
	}
	return must(job.Run(ctx))
}
