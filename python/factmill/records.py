"""The records that the binary reads and writes. They are plain dicts, and may have further keys."""

from typing import Literal, NotRequired, Required, TypedDict


class Document(TypedDict, total=False):
    text: Required[str]
    id: str
    title: str
    url: str
    date: str
    entity: str


class Passage(TypedDict):
    sentence: str
    sentence_span: list[int]


class Evidence(Passage):
    """A sentence that states a fact. A span is [start, end), and slices the document's text."""

    document: str
    subject_span: list[int]
    object_span: list[int]
    title: NotRequired[str]
    page: NotRequired[int]
    url: NotRequired[str]
    context: NotRequired[list[Passage]]


class Qualifiers(TypedDict, total=False):
    start: str
    end: str
    time: str
    ended: bool
    share: float
    of: str


class Fact(TypedDict):
    subject: str | None
    subject_label: str
    subject_type: str
    subject_class: NotRequired[str]
    subject_key: NotRequired[str]
    subject_node: NotRequired[str]
    property: str
    property_label: str
    object: str | None
    object_label: str
    object_type: str
    object_class: NotRequired[str]
    object_key: NotRequired[str]
    object_node: NotRequired[str]
    unit: NotRequired[str]
    qualifiers: NotRequired[Qualifiers]
    approximate: NotRequired[bool]
    inferred: NotRequired[bool]
    confidence: float
    status: Literal["new", "known", "conflict", "unlinked"]
    evidence: list[Evidence]
