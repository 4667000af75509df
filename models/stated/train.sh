#!/bin/sh
# Rebuilds the head that says whether a sentence states a fact. Usage: models/stated/train.sh DATA [FLAG...]
# docs/model.md describes the data folder.
set -eu
data=${1:?usage: models/stated/train.sh DATA [FLAG...]}
shift
here=$(dirname "$0")
factmill=${FACTMILL:-factmill}
work=$(mktemp -d)
trap 'rm -rf "$work"' EXIT

# The head weighs the numbers of other models, so it is shown those of many pages, of long ones, of a few, and the built-in one.
# Some entities are blank, as new ones would be.
"$factmill" hide --salt tune --kb "$data/wiki/triples.tsv.gz" --kb "$data/wiki/entities.tsv.gz" -o "$work" "$data"/wiki/leads-*.jsonl.gz
"$factmill" kb build -o "$work/kb" "$work/visible.tsv" "$data/wiki/entities.tsv.gz" "$data/wiki/properties.tsv"
"$factmill" train --kb "$work/kb" -o "$work/large" "$data"/wiki/leads-*.jsonl.gz
"$factmill" train --kb "$work/kb" -o "$work/long" "$data"/wiki/articles-*.jsonl.gz
"$factmill" train --kb "$work/kb" --sample 2 -o "$work/small" "$data"/wiki/leads-*.jsonl.gz

go build -C "$here" -o "$work/stated" .
"$work/stated" --kb "$work/kb" --model "$work/large" --model "$work/long" --model "$here/../fast.model" --model "$work/small" \
	--readings "$here/readings.tsv.gz" --quoted "$data/stated/train.jsonl.gz" -o "$here/../stated.head" \
	"$@" "$data"/wiki/leads-*.jsonl.gz "$data"/wiki/articles-*.jsonl.gz "$data"/news/plain-*.jsonl.gz
