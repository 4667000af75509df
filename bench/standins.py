"""Stand-ins for neural extractors: models of their size, which cost about as much and find no facts.

    standins.py DOCS    print the CPU seconds of each on one thread, as JSON

Each choice favours the peer. The text is packed into even passages, so little is padding. GLiNER2's stand-in reads no list
of relations and scores no spans. REBEL's keeps one beam, and writes about one fact for each sentence.
"""

import json
import sys
import time
from collections.abc import Callable, Iterator
from functools import partial
from pathlib import Path
from typing import Any

import texts
import torch
from transformers import AutoModel, AutoModelForSeq2SeqLM, AutoTokenizer

ENCODER, GENERATOR = "google-bert/bert-base-cased", "facebook/bart-large-cnn"
PASSAGE_WORDS, BATCH = 100, 8
WRITTEN_TOKENS = 48  # For a passage: four sentences, and a fact as "<triplet> Marie Curie <subj> Warsaw <obj> place of birth".


def pieces(items: list[str], size: int) -> Iterator[list[str]]:
    return (items[i : i + size] for i in range(0, len(items), size))


def seconds(name: str, run: Callable[..., Any], passages: list[str]) -> float:
    tokenize = partial(AutoTokenizer.from_pretrained(name), padding=True, truncation=True, return_tensors="pt")
    with torch.inference_mode():
        run(**tokenize(passages[:1]))  # The weights are read on first use.
        start = time.process_time()
        for batch in pieces(sorted(passages, key=len), BATCH):
            run(**tokenize(batch))
        return time.process_time() - start


def main(docs: str) -> None:
    torch.set_num_threads(1)
    words = [word for page in texts.read([Path(docs)]) for word in page["text"].split()]
    passages = [" ".join(piece) for piece in pieces(words, PASSAGE_WORDS)]
    encoder, generator = AutoModel.from_pretrained(ENCODER), AutoModelForSeq2SeqLM.from_pretrained(GENERATOR)
    length = {"min_length": WRITTEN_TOKENS, "max_length": WRITTEN_TOKENS}
    models = {
        "Stand-in for GLiNER2": (ENCODER, encoder),
        "Stand-in for GLiNER2, 8-bit": (ENCODER, torch.ao.quantization.quantize_dynamic(encoder, {torch.nn.Linear})),
        "Stand-in for REBEL": (GENERATOR, partial(generator.generate, num_beams=1, no_repeat_ngram_size=0, **length)),
    }
    print(json.dumps({peer: seconds(name, run, passages) for peer, (name, run) in models.items()}))


if __name__ == "__main__":
    main(*sys.argv[1:])
