#!/usr/bin/env python3
"""Train and score a model for each field, and print the table of docs/fields.md.

    bench/fields.py FIELDS [--factmill PATH]

FIELDS holds a folder for each field, with the gold files train.jsonl.gz and dev.jsonl.gz. A field that also has
names.tsv.gz, types.tsv.gz and triples.tsv is learned from that KB too, and scored by the ids of its gold facts.
"""

import argparse
import gzip
import json
import resource
import subprocess
import tempfile
from pathlib import Path
from typing import Any

KB = ("names.tsv.gz", "types.tsv.gz", "triples.tsv")
Facts = set[tuple[str, ...]]


def run(*command: str | Path) -> tuple[str, float]:
    """Return a command's output, and its CPU seconds."""
    before = resource.getrusage(resource.RUSAGE_CHILDREN)
    output = subprocess.run([*command, "--quiet", "--threads=1"], check=True, stdout=subprocess.PIPE, encoding="utf-8").stdout
    after = resource.getrusage(resource.RUSAGE_CHILDREN)
    return output, after.ru_utime + after.ru_stime - before.ru_utime - before.ru_stime


def row(name: str, precision: float, recall: float, best: str, seconds: float) -> None:
    f1 = 2 * precision * recall / max(precision + recall, 1e-9)
    print(f"| {name} | {precision:.2f} | {recall:.2f} | {f1:.3f} | {best} | {seconds:.0f} |", flush=True)


def from_gold(factmill: str, field: Path, work: Path, *encoder: str) -> None:
    model, facts, dev = work / "model", work / "facts.jsonl", field / "dev.jsonl.gz"
    _, seconds = run(factmill, "train", *encoder, "--gold", field / "train.jsonl.gz", "-o", model)

    def score(*flags: str) -> Any:
        run(factmill, "extract", "--model", model, *flags, "-o", facts, dev)
        return json.loads(run(factmill, "eval", "--json", "--gold", dev, facts)[0])

    default, whole = score(), score("--min-confidence=0.1")
    name = " ".join(("train --gold", *encoder))
    row(f"{field.name}, `{name}`", default["precision"], default["recall"], f"{whole['best_f1']:.3f} at {whole['confidence_at_best_f1']:.2f}", seconds)


def from_kb(factmill: str, field: Path) -> None:
    sources = [f"--kb={field / name}" for name in KB]
    output, seconds = run(factmill, "enrich", "--status=new,known,conflict", *sources, field / "train.jsonl.gz", field / "dev.jsonl.gz")
    with gzip.open(field / "dev.jsonl.gz", "rt", encoding="utf-8") as lines:
        docs = {d["id"]: d["facts"] for d in map(json.loads, lines)}
    want: Facts = {(name, f["subject_id"], f["property"], f["object_id"]) for name, facts in docs.items() for f in facts}
    found = map(json.loads, output.splitlines())
    got: Facts = {(e["document"], f["subject"], f["property"], f["object"]) for f in found for e in f["evidence"] if e["document"] in docs}
    known = {tuple(line.split("\t")) for line in (field / "triples.tsv").read_text(encoding="utf-8").splitlines()}
    for name, left_out in ("`enrich`", set()), ("`enrich`, facts that the KB lacks", known):
        wanted, given = ({f for f in facts if f[1:] not in left_out} for facts in (want, got))
        row(f"{field.name}, {name}", len(wanted & given) / max(len(given), 1), len(wanted & given) / len(wanted), "", seconds)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("fields", type=Path)
    parser.add_argument("--factmill", default="factmill")
    args = parser.parse_args()
    print("| Field | Precision | Recall | F1 | Best F1, at confidence | CPU seconds |\n|---|---|---|---|---|---|")
    with tempfile.TemporaryDirectory() as work:
        for field in sorted(path.parent for path in args.fields.glob("*/dev.jsonl.gz")):
            if all((field / name).exists() for name in KB):
                from_kb(args.factmill, field)
            from_gold(args.factmill, field, Path(work))
            from_gold(args.factmill, field, Path(work), "--encoder", "fast")


if __name__ == "__main__":
    main()
