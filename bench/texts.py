"""Writes the benchmark's texts as plain JSON Lines. It streams, since Linux counts a parent's memory in its child's peak."""

import gzip
import json
import math
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from itertools import islice
from pathlib import Path
from typing import Any

Page = dict[str, Any]
SENTENCE = "Marie Curie was born in Warsaw and studied at the University of Paris."


@dataclass(frozen=True)
class Text:
    path: Path
    pages: int
    words: int  # Split at white space.


def read(files: Iterable[Path]) -> Iterator[Page]:
    for file in files:
        with (gzip.open if file.suffix == ".gz" else open)(file, "rb") as lines:
            yield from map(json.loads, lines)


def write(path: Path, pages: Iterable[Page]) -> Text:
    count = words = 0
    with path.open("w", encoding="utf-8", newline="\n") as out:
        for page in pages:
            print(json.dumps(page, ensure_ascii=False), file=out)
            count, words = count + 1, words + len(page["text"].split())
    return Text(path, count, words)


def thinned(text: Text, words: int) -> Text:
    """Return evenly spaced pages with about so many words; 0 means all."""
    if not 0 < words < text.words:
        return text
    step = math.ceil(text.words / words)
    return write(text.path.with_suffix(f".{step}.jsonl"), islice(read([text.path]), 0, None, step))


def copied(text: Text, times: int) -> Text:
    """Return the pages several times over. Each copy has its own id and last line, so it is not taken for a duplicate."""
    pages = (
        page | {"id": f"{copy}-{number}", "text": f"{page['text']}\n{copy}"}
        for copy in range(times)
        for number, page in enumerate(read([text.path]))
    )
    return write(text.path.with_suffix(f".x{times}.jsonl"), pages)
