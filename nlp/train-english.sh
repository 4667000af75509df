#!/bin/sh
# Rebuilds english.parser: a large teacher learns from the labelled data, and the
# small parser learns from that data and from the teacher's parses of Wikipedia.
# docs/parser.md says what the data folder holds.
set -eu
data=$(cd "${1:?usage: train-english.sh DATA}" && pwd)
cd "$(dirname "$0")"
work=$(mktemp -d)
trap 'rm -rf "$work"' EXIT
go build -o "$work/factmill" ../cmd/factmill

# These documents are from the Santa Barbara Corpus, which is reported to allow no derivatives.
gzip -dc "$data/ud/en_gum_nonc-train.conllu.gz" |
	awk '/^# newdoc/ { skip = /GUM_conversation_|GUM_court_carpet/ } !skip' >"$work/gum.conllu"

train() {
	"$work/factmill" parser train "$@" \
		--vectors "$data/words/glove.50d.txt.gz" --clusters english \
		--names "$data/gold/redocred-train.jsonl.gz" --names "$data/gold/docred-train.jsonl.gz" \
		--names "$data/gold/wikigold-train.jsonl.gz" --names "$data/gold/crossner-train.jsonl.gz" \
		"$data/ud/en_ewt-train.conllu.gz" "$work/gum.conllu"
}

train --size large --epochs 25 -o "$work/teacher.parser"
train --epochs 25 --teacher "$work/teacher.parser" -o english.parser \
	--text "$data/wiki/leads-enwiki.jsonl.gz" --text "$data/wiki/leads-simplewiki.jsonl.gz"
