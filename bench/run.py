#!/usr/bin/env python3
"""Time factmill beside its peers, and print the ratios as Markdown.

    bench/run.py DATA
    bench/run.py DATA --limit 2000 --only 'leads (parse|extract) command'
    bench/run.py DATA --only peers --plot docs/peers.svg

DATA/wiki holds leads-*.jsonl.gz, articles-*.jsonl.gz, triples.tsv.gz and entities.tsv.gz.
It needs Go, and micromamba the first time to install the peers from conda-forge. Run it on an idle machine.
The rows named peers also need the labelled sets in DATA/gold and DATA/news, Java 17 and Maven, and download 3 GB of models.
"""

import argparse
import json
import os
import re
import subprocess
import tempfile
from collections.abc import Callable, Iterator
from functools import cached_property, partial
from pathlib import Path

import measure
import peers
import texts
from measure import ONE_THREAD, Command, Cost
from table import header, row
from texts import SENTENCE, Text

ROOT = Path(__file__).resolve().parent.parent
PEERS = ["python=3.11", "spacy", "click", "spacy-model-en_core_web_sm", "fasttext", "numpy<2"]
NEURAL = ["pytorch-cpu=2.10", "transformers", "matplotlib-base"]  # PyTorch means to drop quantize_dynamic.
CALLS = 200  # For the median time of a call on one sentence.

# The peer's stages that each job is set against, and those that cost the same for any amount of text.
STAGES = {
    "parse": ["start", "parse"],
    "extract": ["start", "parse", "load", "extract"],
    "enrich": ["start", "parse", "load", "matrix", "train", "extract"],
}
FIXED = {"start", "load", "matrix"}


def python_with(packages: list[str], folder: Path) -> Path:
    if not (folder / "bin/python").exists():
        measure.run(["micromamba", "create", "-y", "-p", folder, "-c", "conda-forge", "--override-channels", *packages])
    return folder / "bin/python"


class Bench:
    """Makes each input when a row first needs it, so that --only is quick."""

    def __init__(self, args: argparse.Namespace, work: Path) -> None:
        self.args, self.work, self.wiki = args, work, args.data / "wiki"
        self.sources = [args.triples or self.wiki / "triples.tsv.gz", self.wiki / "entities.tsv.gz"]
        self.factmill, self.library = args.factmill or work / "factmill", work / "library"
        self.peer: Command = [python_with(PEERS, args.peers), ROOT / "bench/pipeline.py"]
        subprocess.run(["go", "build", "-o", work, "./cmd/factmill", "./bench/library"], cwd=ROOT, check=True)

    def gather(self, name: str) -> Text:
        if not (files := sorted(self.wiki.glob(f"{name}-*.jsonl*"))):
            raise SystemExit(f"no {name}-*.jsonl.gz in {self.wiki}")
        return texts.write(self.work / f"{name}.jsonl", texts.read(files))

    @cached_property
    def leads(self) -> Text:
        whole = self.gather("leads")
        return texts.thinned(whole, whole.words * self.args.limit // whole.pages)

    @cached_property
    def articles(self) -> Text:
        return texts.thinned(self.gather("articles"), self.leads.words if self.args.limit else 0)

    @cached_property
    def kb(self) -> Path:
        measure.run([self.factmill, "kb", "build", "-q", "-o", self.work / "wiki.kb", *self.sources])
        return self.work / "wiki.kb"

    @cached_property
    def model(self) -> Path:
        model: Path = self.args.model or self.work / "leads.model"
        if not self.args.model and not model.exists():  # An enrich row may have saved it.
            measure.run([self.factmill, "train", "-q", "--kb", self.kb, "-o", model, self.leads.path])
        return model

    def flags(self, job: str) -> Command:
        if job == "parse":
            return []
        return ["--kb", self.kb, "--model", self.model] if job == "extract" else ["--kb", self.kb]

    def command(self, job: str, text: Text, threads: int = 1, simd: str | None = None) -> Cost:
        save: Command = ["--save-model", self.work / "leads.model"] if job == "enrich" and text == self.leads else []
        command: Command = [self.factmill, job, "-q", "--threads", str(threads), *self.flags(job), *save, text.path]
        return measure.run(command, {"FACTMILL_SIMD": simd} if simd else None)

    def fast(self, job: str, text: Text) -> Cost:
        return measure.run([self.factmill, job, "-q", "--threads", "1", "--model", "fast", text.path])

    def call(self, job: str, text: Text) -> Cost:
        return measure.run([self.library, *self.flags(job), job, text.path])

    def server(self, job: str) -> Command:
        return [self.factmill, "serve", "-q", "--threads", "1", "--reviews", self.work / "reviews.db", *self.flags(job)]

    def post(self, job: str, text: Text) -> Cost:
        with text.path.open("rb") as pages:
            return measure.serve(self.server(job), f"/v1/{job}", pages)[0]

    def ways(self) -> Iterator[tuple[str, str, Callable[[str, Text], Cost]]]:
        for job in ("parse", "enrich", "extract"):
            yield job, "command", self.command
            if job == "parse":
                yield job, "command, AVX2", partial(self.command, simd="avx2")
            if job == "extract":
                yield job, "command, fast model and no KB", self.fast
            yield job, "command, 2 cores", partial(self.command, threads=2)
            yield job, "library", self.call
            if job != "enrich":
                yield job, "HTTP", self.post

    def time_peer(self, text: Text) -> dict[str, float]:
        """Print how the peer was run, and return its CPU seconds for each job on the whole text."""
        part = texts.thinned(text, self.args.peer_words)
        cost = measure.run([*self.peer, "enrich", part.path, *self.sources, self.work], ONE_THREAD, keep_output=True)
        scale = text.words / part.words
        stages = {name: cpu * (1 if name in FIXED else scale) for name, cpu in json.loads(cost.output).items()}
        totals = {job: sum(stages[name] for name in names) for job, names in STAGES.items()}
        how = f"**scaled by words** from a run on {part.words:,} words" if scale > 1 else "on the whole text"
        listed = ", ".join(f"{job} {cpu:,.1f}" for job, cpu in totals.items())
        print(f"The peer's CPU seconds, {how}: {listed}. That run peaked at {cost.peak_mb:,.0f} MB.\n")
        return totals

    def throughput(self, name: str, make: Callable[[], Text]) -> None:
        if not (ways := [w for w in self.ways() if re.search(self.args.only, f"{name} {w[0]} {w[1]}")]):
            return
        text = make()
        print(f"\n### {name.capitalize()}: {text.pages:,} pages, {text.words:,} words\n")
        peer = self.time_peer(text)
        header("Job", "Through", "CPU s", "Wall s", "Words a CPU-s", "Peak MB", "× peer's job", "× spaCy's parse", "Two cores")
        walls = {}
        for job, through, run in ways:
            cost = run(job, text)
            walls[job, through] = cost.wall
            one_core = walls.get((job, "command")) if "2 cores" in through else None
            row(
                f"`{job}`",
                through,
                f"{cost.cpu:,.1f}",
                f"{cost.wall:,.1f}",
                f"{text.words / cost.cpu:,.0f}",
                f"{cost.peak_mb:,.0f}",
                f"{peer[job] / cost.cpu:.1f}",
                f"{peer['parse'] / cost.cpu:.1f}",
                f"{one_core / cost.wall:.2f}×" if one_core else "",
            )

    def sentence(self) -> None:
        if not re.search(self.args.only, "sentence"):
            return
        one = texts.write(self.work / "sentence.jsonl", [{"text": SENTENCE}]).path
        cold = measure.median_run([*self.peer, "sentence", SENTENCE, "1"], 3, ONE_THREAD)
        warm = float(measure.run([*self.peer, "sentence", SENTENCE, str(CALLS)], ONE_THREAD, keep_output=True).output)
        print(f"\n### One sentence\n\nMedian wall time. spaCy parses it in {cold.wall * 1e3:,.0f} ms and", end=" ")
        print(f"{cold.peak_mb:,.0f} MB from process start, and in {warm * 1e3:.2f} ms once loaded.\n")
        header("Job", "Through", "ms", "Peak MB", "× spaCy's parse")
        jobs = [("parse", "", "parse"), ("extract", ", built-in model", "parse"), ("extract", ", KB and model", "extract")]
        for job, note, flags_of in jobs:
            flags = self.flags(flags_of)
            start = measure.median_run([self.factmill, job, "-q", *flags, one], 11)
            call = measure.run([self.library, *flags, "--repeat", str(CALLS), job, one], keep_output=True)
            server, request = measure.serve(self.server(flags_of), f"/v1/{job}", [one.read_bytes()] * CALLS)
            for through, seconds, cost, peer in [
                ("command, from start", start.wall, start, cold.wall),
                ("library", float(call.output), call, warm),
                ("HTTP", request, server, warm),
            ]:
                row(f"`{job}`{note}", through, f"{seconds * 1e3:.3g}", f"{cost.peak_mb:,.0f}", f"{peer / seconds:.1f}")

    def extractors(self) -> None:
        if not re.search(self.args.only, "peers"):
            return
        neural = python_with(NEURAL, Path(f"{self.args.peers}-neural"))
        leads = texts.thinned(self.leads, self.args.peer_words)
        peers.compare(peers.Programs(self.factmill, self.peer, neural), self.args.data, leads, self.work, self.args.plot)


def arguments() -> argparse.Namespace:
    cache = Path(os.environ.get("XDG_CACHE_HOME") or Path.home() / ".cache")
    p = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    p.add_argument("data", type=Path)
    p.add_argument("--peers", type=Path, default=cache / "factmill/peers", help="the peers' environment; made if absent")
    p.add_argument("--only", default="", metavar="REGEX", help="rows to run, named 'TEXT JOB THROUGH', 'sentence' or 'peers'")
    p.add_argument("--limit", type=int, default=0, metavar="N", help="about N leads, and as many words of articles")
    p.add_argument("--peer-words", type=int, default=300_000, metavar="N", help="the peer reads about N words; 0 is all")
    p.add_argument("--copies", type=int, metavar="N", help="add the text 'copies': the leads N times under new ids")
    p.add_argument("--triples", type=Path, help="other statements for the KB")
    p.add_argument("--model", type=Path, help="a model for extract (default: one trained on the leads)")
    p.add_argument("--factmill", type=Path, help="the command to time (default: one built from this checkout)")
    p.add_argument("--plot", type=Path, metavar="FILE.svg", help="draw the peers' quality against their cost")
    p.add_argument("--work", type=Path, help="keep the texts, KB and model in this new folder")
    args = p.parse_args()
    if args.work and args.work.exists() and any(args.work.iterdir()):
        p.error(f"{args.work} is not empty")
    return args


def main() -> None:
    args = arguments()
    with tempfile.TemporaryDirectory() as temporary:
        work = (args.work or Path(temporary)).resolve()
        work.mkdir(parents=True, exist_ok=True)
        bench = Bench(args, work)
        print(f"Processor: {measure.processor()}. Ratios are of CPU time on one core unless a row says otherwise.")
        print('"Two cores" is the wall time on one core over that on two. HTTP posts one page a request.')
        bench.throughput("leads", lambda: bench.leads)
        bench.throughput("articles", lambda: bench.articles)
        if args.copies:
            bench.throughput("copies", lambda: texts.copied(bench.leads, args.copies))
        bench.sentence()
        bench.extractors()


if __name__ == "__main__":
    main()
