"""The peer: a plain relation extractor made of spaCy and fastText. run.py runs it in the peers' environment.

    pipeline.py enrich DOCS TRIPLES ENTITIES WORK    print the CPU seconds of each stage, as JSON
    pipeline.py parse DOCS                           print the CPU seconds of parsing alone
    pipeline.py sentence TEXT REPEAT                 print the median seconds of parsing TEXT

It links by the longest name, learns from the pairs one hop from each page's entity, and classifies the
dependency path from that entity to each other one. It finds no names outside the KB, resolves no pronouns
and calibrates nothing, so it does less work than factmill.
"""

import gc
import gzip
import importlib
import json
import random
import statistics
import sys
import time
from collections import defaultdict
from collections.abc import Callable, Container, Iterator
from contextlib import contextmanager
from itertools import permutations
from pathlib import Path
from typing import Any, NamedTuple

LONGEST_NAME = 8  # In tokens.
NEGATIVES = 4  # For each positive, as in the paper.
# With fewer than ten threads fastText 0.9.2 leaves part of its matrix uninitialised.
FASTTEXT = {"wordNgrams": 4, "lr": 0.5, "epoch": 5, "thread": 12, "verbose": 0}

Pair = tuple[str, str]


class Token(NamedTuple):
    text: str
    node: str  # Its lemma, tag and relation.
    head: int


class Page(NamedTuple):
    entity: str
    sentences: list[list[Token]]


def rows(path: str) -> Iterator[list[str]]:
    with (gzip.open if path.endswith(".gz") else open)(path, "rt", encoding="utf-8", newline="\n") as lines:
        next(lines)
        yield from (line.rstrip("\n").split("\t") for line in lines)


class KB:
    def __init__(self, triples: str, entities: str) -> None:
        self.properties: defaultdict[Pair, list[str]] = defaultdict(list)
        self.near: defaultdict[str, set[str]] = defaultdict(set)
        for subject, prop, obj in rows(triples):
            self.properties[subject, obj].append(prop)
            self.near[subject].add(obj)
            self.near[obj].add(subject)
        self.named: defaultdict[str, list[str]] = defaultdict(list)  # The best connected first.
        for entity, label, aliases, title in sorted(rows(entities), key=lambda row: -len(self.near[row[0]])):
            for name in {label, title, *aliases.split("|")} - {""}:
                self.named[name].append(entity)

    def link(self, tokens: list[Token], own: str, allowed: Container[str] | None) -> Iterator[tuple[str, int]]:
        """Yield each entity that a sentence names, with the last token of the name."""
        words, start = [token.text for token in tokens], 0
        while start < len(words):
            for end in range(min(start + LONGEST_NAME, len(words)), start, -1):
                if not (found := self.named.get(" ".join(words[start:end]))):
                    continue
                if entity := own if own in found else next((e for e in found if allowed is None or e in allowed), None):
                    yield entity, end - 1
                    break
            start = end


def path(tokens: list[Token], x: int, y: int) -> str:
    up, down = [x], [y]
    for chain in (up, down):
        while tokens[chain[-1]].head != chain[-1]:
            chain.append(tokens[chain[-1]].head)
    while len(up) > 1 and len(down) > 1 and up[-2] == down[-2]:
        del up[-1], down[-1]
    return " ".join([tokens[i].node + ">" for i in up] + [tokens[i].node + "<" for i in down[-2::-1]])


def examples(kb: KB, pages: list[Page], training: bool) -> dict[Pair, str]:
    """Return each pair's text for fastText: its two entities and up to five paths."""
    paths: defaultdict[Pair, list[str]] = defaultdict(list)
    for own, sentences in pages:
        for tokens in sentences:
            for (x, i), (y, j) in permutations(kb.link(tokens, own, kb.near[own] if training else None), 2):
                if x != y and (training or x == own):
                    paths[x, y].append(path(tokens, i, j))
    return {(x, y): " ".join([x, *found[:5], y]) for (x, y), found in paths.items()}


def load_spacy() -> Any:
    return importlib.import_module("spacy").load("en_core_web_sm", exclude=["ner"])


def parse(nlp: Any, docs: str) -> list[Page]:
    with open(docs, "rb") as lines:
        records = [json.loads(line) for line in lines]
    pages = [Page(record.get("entity", ""), []) for record in records]
    paragraphs = ((p, page) for record, page in zip(records, pages) for p in record["text"].split("\n") if p.strip())
    for doc, page in nlp.pipe(paragraphs, as_tuples=True, batch_size=64):
        for s in doc.sents:
            page.sentences.append([Token(t.text, f"{t.lemma_}/{t.pos_}/{t.dep_}", t.head.i - s.start) for t in s])
    return pages


def label(kb: KB, pages: list[Page]) -> list[str]:
    positives, negatives = list[str](), list[str]()
    for pair, text in examples(kb, pages, training=True).items():
        labels = " ".join(f"__label__{p}" for p in kb.properties.get(pair, ["none"]))
        (positives if pair in kb.properties else negatives).append(f"{labels} {text}\n")
    shuffler = random.Random(0)
    lines = positives + shuffler.sample(negatives, min(len(negatives), NEGATIVES * len(positives)))
    shuffler.shuffle(lines)
    return lines


def enrich(docs: str, triples: str, entities: str, work: str) -> dict[str, float]:
    """Time the stages. Those that do not grow with the text (start, load, matrix) are kept apart."""
    seconds: dict[str, float] = {}

    @contextmanager
    def stage(name: str) -> Iterator[None]:
        start = time.process_time()
        yield
        seconds[name] = time.process_time() - start

    with stage("start"):
        nlp, fasttext = load_spacy(), importlib.import_module("fasttext")
    with stage("parse"):
        pages = parse(nlp, docs)
    gc.disable()  # Its passes over the KB would be charged to the text.
    with stage("load"):
        kb = KB(triples, entities)
    training = Path(work, "peer.train")
    training.write_text("__label__none a b\n")
    with stage("matrix"):
        fasttext.train_supervised(str(training), **FASTTEXT)
    with stage("train"):
        training.write_text("".join(label(kb, pages)), encoding="utf-8")
        model = fasttext.train_supervised(str(training), **FASTTEXT)
    seconds["train"] = max(0, seconds["train"] - seconds["matrix"])
    with stage("extract"), Path(work, "peer.facts").open("w") as out:
        for pair, text in examples(kb, pages, training=False).items():
            for name, score in zip(*model.predict(text.replace("\n", " "), k=3, threshold=0.5)):
                if name != "__label__none":
                    print(json.dumps([*pair, name.removeprefix("__label__"), float(score)]), file=out)
    return seconds


def parse_alone(docs: str) -> float:
    nlp = load_spacy()
    start = time.process_time()
    parse(nlp, docs)
    return time.process_time() - start


def sentence(text: str, repeat: str) -> float:
    nlp, times = load_spacy(), []
    for _ in range(int(repeat)):
        start = time.perf_counter()
        nlp(text)
        times.append(time.perf_counter() - start)
    return statistics.median(times)


if __name__ == "__main__":
    jobs: dict[str, Callable[..., object]] = {"enrich": enrich, "parse": parse_alone, "sentence": sentence}
    print(json.dumps(jobs[sys.argv[1]](*sys.argv[2:])))
