"""Sets extract beside other extractors on labelled text: cost on one thread without loading, and quality by factmill eval."""

import json
import statistics
from collections.abc import Iterable
from dataclasses import dataclass
from itertools import islice
from pathlib import Path

import kbp
import measure
import texts
from measure import ONE_THREAD, Command
from table import header, row
from texts import Text

HERE = Path(__file__).resolve().parent
# Each labelled set, and how many of its first documents are read.
SETS = {"Re-DocRED": ("gold/redocred-dev.jsonl.gz", 100), "Wikinews": ("news/wikinews-dev.jsonl.gz", 75)}
MODELS: dict[str, Command] = {"factmill": [], "factmill --model fast": ["--model", "fast"]}
SPACY, CORENLP = "spaCy's parse alone", "CoreNLP KBP"
STAND_IN_WORDS = 3000
RUNS = 3


@dataclass(frozen=True)
class Programs:
    factmill: Path
    pipeline: Command  # pipeline.py, in spaCy's environment.
    neural: Path  # A Python with PyTorch, Transformers and Matplotlib.


def our_rate(factmill: Path, flags: Command, text: Text, simd: str | None) -> float:
    """Return words a CPU-second. A run on one sentence tells the cost of starting."""

    def seconds(path: Path) -> float:
        command: Command = [factmill, "extract", "-q", "--threads", "1", *flags, path]
        return statistics.median(measure.run(command, {"FACTMILL_SIMD": simd} if simd else None).cpu for _ in range(RUNS))

    one = texts.write(text.path.with_name("one.jsonl"), [{"text": texts.SENTENCE}])
    return text.words / (seconds(text.path) - seconds(one.path))


def quick_rates(programs: Programs, text: Text) -> dict[str, float]:
    rates = {
        name + note: our_rate(programs.factmill, flags, text, simd)
        for name, flags in MODELS.items()
        for note, simd in [("", None), (", only AVX2", "avx2")]
    }
    parse = measure.run([*programs.pipeline, "parse", text.path], ONE_THREAD, keep_output=True)
    return rates | {SPACY: text.words / float(parse.output)}


def stand_in_rates(programs: Programs, text: Text) -> dict[str, float]:
    part = texts.thinned(text, STAND_IN_WORDS)
    cost = measure.run([programs.neural, HERE / "standins.py", part.path], ONE_THREAD, keep_output=True)
    return {name: part.words / seconds for name, seconds in json.loads(cost.output).items()}


def our_facts(factmill: Path, flags: Command, text: Text) -> Iterable[kbp.Fact]:
    output = measure.run([factmill, "extract", "-q", *flags, text.path], keep_output=True).output
    return (kbp.merged(json.loads(line)) for line in output.split("\n") if line)


def score(factmill: Path, gold: Text, facts: Iterable[kbp.Fact]) -> dict[str, dict[str, float]]:
    """Return the reports on all properties, and on those that KBP has."""
    path = gold.path.with_suffix(".facts")
    path.write_text("".join(json.dumps(fact) + "\n" for fact in facts), encoding="utf-8")
    command: Command = [factmill, "eval", "-q", "--json", "--gold", gold.path, path]
    scopes = {"all": [], "KBP's": [f"--property={p}" for p in kbp.PROPERTIES]}
    return {scope: json.loads(measure.run([*command, *flags], keep_output=True).output) for scope, flags in scopes.items()}


def print_speeds(samples: dict[str, tuple[Text, dict[str, float]]]) -> None:
    header("System", *(cell for name, (text, _) in samples.items() for cell in (f"Words a CPU-s, {text.words:,} words of {name}", "× spaCy")))
    for system in next(iter(samples.values()))[1]:
        cells = [(f"{r[system]:,.0f}", f"{r[system] / r[SPACY]:.3g}") if system in r else ("", "") for _, r in samples.values()]
        row(system, *(cell for pair in cells for cell in pair))


def print_quality(factmill: Path, golds: list[Text], corenlp: list[kbp.Fact]) -> dict[str, dict[str, float]]:
    """Return each system's mean F1 in each scope."""
    reports = {name: [score(factmill, gold, our_facts(factmill, flags, gold)) for gold in golds] for name, flags in MODELS.items()}
    reports[CORENLP] = []
    for gold in golds:
        ids = {page["id"] for page in texts.read([gold.path])}
        reports[CORENLP].append(score(factmill, gold, (f for f in corenlp if f["evidence"][0]["document"] in ids)))
    print("\nF1 (precision, recall):\n")
    header("Properties", "System", *SETS, "Mean F1")
    means: dict[str, dict[str, float]] = {system: {} for system in reports}
    for scope in reports[CORENLP][0]:
        for system, of_sets in reports.items():
            scores = [report[scope] for report in of_sets]
            means[system][scope] = statistics.mean(s["f1"] for s in scores)
            row(scope, system, *(f"{s['f1']:.2f} ({s['precision']:.2f}, {s['recall']:.2f})" for s in scores), f"{means[system][scope]:.2f}")
    return means


def compare(programs: Programs, data: Path, leads: Text, work: Path, plot: Path | None) -> None:
    golds = [
        texts.write(work / f"{name}.jsonl", map(kbp.merged_gold, islice(texts.read([data / file]), first)))
        for name, (file, first) in SETS.items()
    ]
    pages = texts.read(gold.path for gold in golds)
    text = texts.write(work / "labelled.jsonl", ({k: v for k, v in page.items() if k in ("id", "title", "date", "text")} for page in pages))
    seconds, corenlp = kbp.extract(text)
    rates = quick_rates(programs, text) | {CORENLP: text.words / seconds} | stand_in_rates(programs, text)
    print("\n### Peers\n")
    print_speeds({"the labelled sets": (text, rates), "leads": (leads, quick_rates(programs, leads))})
    quality = print_quality(programs.factmill, golds, corenlp)
    if plot:
        shown = {name: rate for name, rate in rates.items() if "AVX2" not in name}
        measure.run([programs.neural, HERE / "plot.py", json.dumps(shown), json.dumps(quality), plot])
