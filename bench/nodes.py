"""Score the nodes of a run against name-pairs.tsv, whose pairs are model-labelled.

    python bench/nodes.py FACTS [--mistakes HALF]

A pair counts as joined when most uses of each name have the same node.
"""

import argparse
import csv
import json
from collections import Counter, defaultdict
from pathlib import Path


def usual_nodes(facts: Path) -> dict[tuple[str, str], str]:
    uses: dict[tuple[str, str], Counter[str]] = defaultdict(Counter)
    with facts.open(encoding="utf-8") as lines:
        for fact in map(json.loads, lines):
            for side in ("subject", "object"):
                if node := fact.get(f"{side}_node") or fact.get(f"{side}_key"):
                    uses[fact[f"{side}_label"], fact[f"{side}_type"]][node] += 1
    return {name: nodes.most_common(1)[0][0] for name, nodes in uses.items()}


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("facts", type=Path)
    parser.add_argument("--mistakes", choices=["tuning", "held-out"], help="list the mistakes on one half")
    args = parser.parse_args()
    nodes = usual_nodes(args.facts)
    counts: dict[str, Counter[tuple[bool, bool]]] = defaultdict(Counter)
    with Path(__file__).with_name("name-pairs.tsv").open(encoding="utf-8") as table:
        for pair in csv.DictReader(table, delimiter="\t", quoting=csv.QUOTE_NONE):
            a, b = nodes.get((pair["name"], pair["type"])), nodes.get((pair["other_name"], pair["other_type"]))
            if a and b:  # Another model may not find both names.
                same = pair["same"] == "1"
                counts[pair["half"]][same, a == b] += 1
                if same != (a == b) and pair["half"] == args.mistakes:
                    print("missed" if same else "wrong", pair["name"], pair["other_name"], sep="\t")
    for half, n in counts.items():
        right, wrong, missed = n[True, True], n[False, True], n[True, False]
        print(f"{half}: {n.total()} pairs; precision {right}/{right + wrong}, recall {right}/{right + missed}")


if __name__ == "__main__":
    main()
