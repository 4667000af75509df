#!/bin/sh
# Rebuilds the fast built-in model, which also learns from the default one's readings. Usage: models/fast.sh DATA [FLAG...]
# docs/model.md describes the data folder.
set -eu
data=${1:?usage: models/fast.sh DATA [FLAG...]}
shift
data=$(cd "$data" && pwd)
here=$(dirname "$0")

# KnowledgeNet's properties as Wikidata's. EMPLOYEE_OR_MEMBER_OF is two of those, so it is left out.
rename='CEO=P169,CHILD_OF=^P40,DATE_FOUNDED=P571,DATE_OF_BIRTH=P569,DATE_OF_DEATH=P570,EDUCATED_AT=P69'
rename="$rename,EMPLOYEE_OR_MEMBER_OF=,FOUNDED_BY=P112,HEADQUARTERS=P159,NATIONALITY=P27,PLACE_OF_BIRTH=P19"
rename="$rename,PLACE_OF_RESIDENCE=P551,POLITICAL_AFFILIATION=P102,SPOUSE=P26,SUBSIDIARY_OF=P749"
# Left out: properties that Wikidata has deleted, and those that a page mostly implies without stating.
rename="$rename,P7=,P9=,P134=,P738=,P21=,P103=,P1412=,P1877=,P6886=,P530=,P1411=,P1889=,P2936=,P1532="

# Our own sentences and the real news are few, and are repeated so that Wikipedia's do not drown them.
work=$(mktemp -d)
trap 'rm -rf "$work"' EXIT
go build -C "$here" -o "$work/mark" ./sentences
"$work/mark" "$here/labels/sentences.txt" >"$work/sentences.jsonl"
"$work/mark" "$here/labels/news.txt" >"$work/news.jsonl"
"$work/mark" "$here/labels/passages.txt" "$data"/news/plain-*.jsonl.gz >"$work/real.jsonl"
gzip -dc "$data/news/wikinews-train.jsonl.gz" >>"$work/real.jsonl"
go run -C "$here" ./teach -inferred -like "$data/gold/redocred-train.jsonl.gz" "$data/wiki/leads-enwiki.jsonl.gz" >"$work/taught.jsonl"

"${FACTMILL:-factmill}" train --portable --encoder fast --folds 2 --sample 16 -o "$here/fast.model" \
	--kb "$data/wiki/triples.tsv.gz" --kb "$data/wiki/entities.tsv.gz" --kb "$data/wiki/properties.tsv" --kb "$here/properties.tsv" \
	--gold "$data/gold/redocred-train.jsonl.gz" --gold "$data/gold/knowledgenet-train.jsonl.gz" --gold "$data/gold/fewrel-train.jsonl.gz" \
	--gold "$work/sentences.jsonl" --gold "$work/sentences.jsonl" --gold "$work/news.jsonl" \
	--gold "$work/real.jsonl" --gold "$work/real.jsonl" --gold "$work/real.jsonl" \
	--gold "$work/taught.jsonl" \
	--weak-gold "$data/gold/docred-train.jsonl.gz" --rename "$rename" \
	"$@" "$data"/wiki/leads-*.jsonl.gz
