"""Facts from text, with evidence and a confidence. Each call runs the factmill binary once, so give it many texts at a time."""

from __future__ import annotations

import contextlib
import csv
import io
import itertools
import json
import math
import os
import tempfile
import zipfile
from collections.abc import Iterable, Iterator, Mapping, Sequence
from pathlib import Path
from typing import TYPE_CHECKING, Any

from .command import Error, output_of
from .records import Document, Evidence, Fact

if TYPE_CHECKING:
    import networkx
    import pandas

__all__ = ["Document", "Error", "Evidence", "Fact", "extract", "extract_files", "merge", "to_networkx", "to_pandas"]

StrPath = str | os.PathLike[str]
Flag = bool | float | StrPath | Iterable[StrPath] | None
Schema = StrPath | Mapping[str, Any] | Sequence[Mapping[str, Any]] | None


def extract(texts: str | Document | Iterable[str | Document], *, schema: Schema = None, **flags: Flag) -> list[Fact]:
    """Return the facts of some texts, the surest first. A keyword is a flag of `factmill extract`: min_confidence=0.8.

    schema gives relations of your own: the path of a YAML file, or the same as a dict.
    """
    if hasattr(texts, "columns"):  # Iterating would give the names of the columns.
        raise TypeError('give frame["text"] or frame.to_dict("records"), not a whole table')
    given: Iterable[Any] = [texts] if isinstance(texts, str | Mapping) else texts
    documents = map(_document, given)
    first = list(itertools.islice(documents, 1))
    if not first:
        return []
    with _schema_flag(schema) as own, output_of(["extract", *_arguments(flags | own), "-"], itertools.chain(first, documents)) as lines:
        return [json.loads(line) for line in lines]


def extract_files(*paths: StrPath, schema: Schema = None, **flags: Flag) -> list[Fact]:
    """Return the facts of files and folders, in any format that `factmill extract` reads."""
    with _schema_flag(schema) as own, output_of(["extract", *_arguments(flags | own), "--", *(os.fspath(path) for path in paths)]) as lines:
        return [json.loads(line) for line in lines]


def merge(*runs: Iterable[Fact], **flags: Flag) -> list[Fact]:
    """Join the facts of several calls, and give them nodes anew. A keyword is a flag of `factmill merge`."""
    with output_of(["merge", *_arguments(flags), "-"], itertools.chain(*runs)) as lines:
        return [json.loads(line) for line in lines]


def to_pandas(facts: Iterable[Fact]) -> pandas.DataFrame:
    """Return a row for each fact, with the columns of the record and the `document` and `sentence` of its best evidence."""
    import pandas

    rows = [{**fact, **{key: e.get(key) for e in fact["evidence"][:1] for key in ("document", "sentence")}} for fact in facts]
    columns = dict.fromkeys(itertools.chain(Fact.__annotations__, ["document", "sentence"], *rows))
    return pandas.DataFrame([{"inferred": False, "approximate": False} | row for row in rows], columns=list(columns))


def to_networkx(facts: Iterable[Fact]) -> networkx.MultiDiGraph[str]:
    """Return the graph of `factmill export --format neo4j`: a node for each entity and date, and an edge for each fact."""
    import networkx

    graph: networkx.MultiDiGraph[str] = networkx.MultiDiGraph()
    with output_of(["export", "--format=neo4j", "--min-confidence=0", "-"], facts) as file, zipfile.ZipFile(file) as tables:
        for node in _rows(tables, "nodes.csv"):
            graph.add_node(node.pop("id"), labels=node.pop("LABEL").split(";"), **node)
        for edge in _rows(tables, "edges.csv"):
            graph.add_edge(edge.pop("START_ID"), edge.pop("END_ID"), type=edge.pop("TYPE"), **edge)
    return graph


@contextlib.contextmanager
def _schema_flag(schema: Schema) -> Iterator[dict[str, Flag]]:
    """Give the flag for a schema, which the command takes only as a file."""
    if schema is None or isinstance(schema, str | os.PathLike):
        yield {"schema": schema}
        return
    with tempfile.TemporaryDirectory() as folder:
        path = Path(folder, "schema.json")
        path.write_text(json.dumps(schema, indent=1), encoding="utf-8")
        yield {"schema": path}


def _document(text: object) -> object:
    if isinstance(text, Mapping):
        return {key: None if _is_nan(value) else value for key, value in text.items()}
    return {"text": None if _is_nan(text) else text}


def _is_nan(value: object) -> bool:
    """pandas writes an empty cell so, and JSON cannot."""
    return isinstance(value, float) and math.isnan(value)


def _arguments(flags: Mapping[str, Flag]) -> Iterator[str]:
    for name, value in flags.items():
        flag = "--" + name.replace("_", "-")
        if isinstance(value, bool):
            yield f"{flag}={str(value).lower()}"
        elif value is not None:
            for each in value if isinstance(value, Iterable) and not isinstance(value, str) else [value]:
                yield f"{flag}={os.fspath(each) if isinstance(each, os.PathLike) else each}"


def _rows(tables: zipfile.ZipFile, name: str) -> Iterator[dict[str, Any]]:
    """Read a table whose header is Neo4j's `name:type`, leaving out empty cells."""
    with io.TextIOWrapper(tables.open(name), encoding="utf-8", newline="") as table:
        rows = csv.reader(table)
        header = [column.partition(":")[::2] for column in next(rows)]
        for row in rows:
            yield {
                column or kind: json.loads(cell) if kind in ("double", "int", "boolean") else cell
                for (column, kind), cell in zip(header, row, strict=True)
                if cell
            }
