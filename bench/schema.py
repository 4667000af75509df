#!/usr/bin/env python3
"""Tell apart ten FewRel properties that no training saw, given a schema with their descriptions and a few examples of each.

A sentence counts as right if, of the facts that `extract` gives for its labelled pair, the surest has its property. With no such fact it is wrong.
"""

import argparse
import gzip
import json
import random
import subprocess
import tempfile
from pathlib import Path
from typing import Any

HELD_OUT = "P59 P177 P2094 P921 P412 P105 P3450 P1435 P1408 P931"  # As in models/reader.
TESTS = 100

Record = dict[str, Any]


def marked(doc: Record) -> str:
    text: str = doc["text"]
    for (start, end), side in sorted(((doc["facts"][0][side][0], side) for side in ("subject", "object")), reverse=True):
        text = f"{text[:start]}[{text[start:end]}]({side}){text[end:]}"
    return text


def is_about(evidence: Record, truth: Record) -> bool:
    return all(any(evidence[f"{side}_span"][0] < end and start < evidence[f"{side}_span"][1] for start, end in truth[side]) for side in ("subject", "object"))


def trial(args: argparse.Namespace, docs: dict[str, list[Record]], descriptions: dict[str, str], seed: int) -> tuple[int, int]:
    relations = []
    tests: dict[str, Record] = {}
    for name, all_docs in docs.items():
        drawn = random.Random(seed).sample(all_docs, args.examples + TESTS)
        relations.append({"id": f"new {name}", "description": descriptions[name], "examples": [marked(d) for d in drawn[TESTS:]]})
        tests |= {d["id"]: d for d in drawn[:TESTS]}
    with tempfile.TemporaryDirectory() as work:
        schema = Path(work, "schema.yaml")
        schema.write_text(json.dumps({"relations": relations}, ensure_ascii=False), encoding="utf-8")
        command = [args.factmill, "extract", "--model", args.model, "--schema", str(schema), "--min-confidence", "0", "--quiet", "-"]
        texts = "".join(json.dumps({"id": d["id"], "text": d["text"]}) + "\n" for d in tests.values())
        lines = subprocess.run(command, input=texts, capture_output=True, text=True, check=True).stdout
    chosen: dict[str, str] = {}
    for fact in map(json.loads, lines.splitlines()):  # From the surest down.
        for evidence in fact["evidence"]:
            if fact["property"].startswith("new ") and is_about(evidence, tests[evidence["document"]]["facts"][0]):
                chosen.setdefault(evidence["document"], fact["property"])
    return sum(chosen.get(name) == f"new {d['facts'][0]['property']}" for name, d in tests.items()), len(chosen)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("data", type=Path, help="the data folder")
    parser.add_argument("--factmill", default="factmill")
    parser.add_argument("--model", default="builtin")
    parser.add_argument("--examples", type=int, default=5)
    parser.add_argument("--seeds", type=int, nargs="+", default=[1, 2, 3])
    args = parser.parse_args()
    docs: dict[str, list[Record]] = {name: [] for name in HELD_OUT.split()}
    with gzip.open(args.data / "gold/fewrel-train.jsonl.gz", "rt", encoding="utf-8") as f:
        for doc in map(json.loads, f):
            if len(doc["facts"]) == 1 and doc["facts"][0]["property"] in docs and "[" not in doc["text"]:
                docs[doc["facts"][0]["property"]].append(doc)
    with gzip.open(args.data / "wiki/property-descriptions.tsv.gz", "rt", encoding="utf-8") as f:
        descriptions = {cells[0]: f"{cells[1]}: {cells[2]}" for cells in (line.split("\t") for line in f)}
    right, answered = map(sum, zip(*(trial(args, docs, descriptions, seed) for seed in args.seeds), strict=True))
    total = len(args.seeds) * len(docs) * TESTS
    print(f"accuracy {right / total:.3f} of {total}; {answered / total:.3f} got an answer")


if __name__ == "__main__":
    main()
