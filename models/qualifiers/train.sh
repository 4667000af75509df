#!/bin/sh
# Rebuilds the head that qualifies facts. Usage: models/qualifiers/train.sh DATA
# docs/model.md describes the data folder.
set -eu
data=${1:?usage: models/qualifiers/train.sh DATA}
here=$(dirname "$0")
work=$(mktemp -d)
trap 'rm -rf "$work"' EXIT

go build -C "$here/.." -o "$work" ./sentences ./qualifiers
"$work/sentences" "$here/../labels/news.txt" >"$work/news.jsonl"
"$work/sentences" "$here/../labels/passages.txt" "$data"/news/plain-*.jsonl.gz >"$work/passages.jsonl"
"$work/sentences" "$here/../labels/sentences.txt" >"$work/plain.jsonl"
"$work/sentences" "$here/encyclopedia.txt" >"$work/encyclopedia.jsonl"
"$work/sentences" "$here/careers.txt" >"$work/careers.jsonl"
"$work/sentences" "$here/passages.txt" "$data"/news/plain-*.jsonl.gz >"$work/reports.jsonl"
"$work/sentences" "$here/positions.txt" >"$work/positions.jsonl"
articles=$data/news/wikinews-train.jsonl.gz

# The plain sentences label no qualifiers. They only show which properties take none.
"$work/qualifiers" "$work/news.jsonl" "$work/passages.jsonl" "$articles" "$work/careers.jsonl" "$work/reports.jsonl" \
	"$work/positions.jsonl" "$work/encyclopedia.jsonl" "$work/plain.jsonl" "$data/gold/hyperred-train.jsonl.gz" >"$work/head"
mv "$work/head" "$here/../qualifiers.head"
