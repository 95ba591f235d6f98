"""What the calls return. The names are the keys that the command prints as JSON."""

import json
from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import dataclass, field, fields, is_dataclass
from functools import cache
from typing import Any, Literal, get_args, get_type_hints, overload

from ._errors import Error

Status = Literal["preferred", "admitted", "deprecated", "forbidden"]
Origin = Literal["approved", "suggested"]
Closeness = Literal["exact", "case", "spelling", "inflection", "typo"]
FindingKind = Literal["missing", "forbidden", "deprecated", "translated", "inconsistent"]


@dataclass(slots=True)
class Reason:
    """One piece of evidence. `effect` is what it adds to the log of the odds."""

    name: str
    value: float
    effect: float


@dataclass(slots=True)
class WordMatch:
    """A word of the query, the word that answers it, and pairs of terms that show the two."""

    source: str
    target: str
    strength: float
    taught_by: list[list[str]]


@dataclass(slots=True)
class Explanation:
    """Why a term was suggested. `claimed_by` is another term that it probably translates."""

    evidence: list[Reason]
    words: list[WordMatch]
    claimed_by: str | None = None


@dataclass(slots=True)
class Hit:
    """One translation. `confidence` is the probability that it is right.

    For an approved hit, `matched` is the stored term that the query was taken for.
    """

    query: str
    term: str
    confidence: float
    origin: Origin
    lang: str
    score: float
    status: Status | None
    matched: str | None
    closeness: Closeness | None
    concept: str | None
    definition: str | None
    explanation: Explanation | None


@dataclass(slots=True)
class Forbidden:
    """A notice that the termbase forbids the query, with the term to use instead."""

    term: str
    preferred: str | None


@dataclass(slots=True)
class Answer(Sequence[Hit]):
    """The hits for one query, as a sequence: approved translations, then suggestions."""

    query: str
    hits: list[Hit]
    forbidden: list[Forbidden]

    @overload
    def __getitem__(self, at: int) -> Hit: ...
    @overload
    def __getitem__(self, at: slice) -> list[Hit]: ...
    def __getitem__(self, at: int | slice) -> Hit | list[Hit]:
        return self.hits[at]

    def __iter__(self) -> Iterator[Hit]:
        return iter(self.hits)

    def __len__(self) -> int:
        return len(self.hits)


class Answers(list[Answer]):
    """An answer for each query, in order."""

    @property
    def hits(self) -> list[Hit]:
        """The hits of all answers, each with its query: the rows of one table."""
        return [hit for answer in self for hit in answer]


@dataclass(slots=True)
class Alignment:
    """A stored term and its best translation. `id` is that of a concept that lacks a term."""

    source: str
    target: str | None
    confidence: float
    origin: Origin | None
    runners_up: list[str]
    id: str | None
    definition: str | None


@dataclass(slots=True)
class Field:
    """A named text on a concept or a term. `role` is what it means, such as `definition`."""

    name: str
    value: str
    lang: str | None = None
    role: str | None = None
    target: str | None = None
    details: "list[Field]" = field(default_factory=list)


@dataclass(slots=True)
class Term:
    """A word or phrase in one language."""

    lang: str
    text: str
    status: Status | None = None
    fields: list[Field] = field(default_factory=list)


@dataclass(slots=True)
class Concept:
    """Terms that mean the same. `source` is the termbase that it came from."""

    id: str
    source: str | None
    terms: list[Term]
    fields: list[Field]


@dataclass(slots=True)
class Decision:
    """A person's ruling on a pair. Its fields say who made it and when."""

    source: str
    target: str
    verdict: Literal["accepted", "rejected"]
    languages: list[str]
    fields: list[Field]


@dataclass(slots=True)
class Spot:
    """A stored term that `text[start:end]` is a form of."""

    term: str
    start: int
    end: int
    closeness: Closeness


@dataclass(slots=True)
class Alternative:
    """One way in which a document may say what a span says. `basis` is where it comes from."""

    text: str
    lang: str
    weight: float
    basis: str


@dataclass(slots=True)
class Span:
    """`query[start:end]`, with its alternatives, heaviest first."""

    text: str
    start: int
    end: int
    boost: float
    excluded: bool
    alternatives: list[Alternative]


class Searchable:
    """Keeps the library's own expansion out of the dataclass's fields."""

    __slots__ = ("_search",)
    _search: Callable[[Iterable[str], int | None], str]

    def __reduce__(self: Any) -> tuple[Any, ...]:
        return type(self), tuple(getattr(self, part.name) for part in fields(self))


@dataclass(slots=True)
class Expansion(Searchable):
    """A query as weighted alternatives. A document scores the sum of the spans that it matches.

    `required` has, for each word that a document must have, the spans that would do.
    `untranslated` has the words of a query that is in the documents' language already.
    """

    query: str
    spans: list[Span]
    required: list[list[int]]
    untranslated: list[str] = field(default_factory=list)

    def to_opensearch(
        self, fields: Iterable[str] = (), max_clauses: int | None = None
    ) -> dict[str, Any]:
        """The body of a request to OpenSearch or Elasticsearch, over fields like `title^2`."""
        if not hasattr(self, "_search"):
            raise Error("a copy of an expansion cannot make a request; make it before copying")
        body: dict[str, Any] = json.loads(self._search(fields, max_clauses))
        return body


@dataclass(slots=True)
class Finding:
    """One fault in one segment, counted from 1. Any of `expected` would do.

    `found` is what the target has instead. For a missing term it is the model's guess.
    """

    file: str | None
    segment: int
    line: int | None
    id: str | None
    kind: FindingKind
    term: str
    expected: list[str]
    found: str | None
    source: str
    target: str


@dataclass(slots=True)
class Verification:
    """The findings of a check, with the segments read, those skipped, and the terms checked."""

    findings: list[Finding]
    segments: int
    untranslated: int
    terms: int

    def __iter__(self) -> Iterator[Finding]:
        return iter(self.findings)

    def __len__(self) -> int:
        return len(self.findings)


@dataclass(slots=True)
class Variant:
    """One spelling of an extracted term."""

    term: str
    frequency: int


@dataclass(slots=True)
class ExtractedTerm:
    """A term of some texts. `score` orders terms, and is no probability."""

    term: str
    score: float
    frequency: int
    variants: list[Variant]
    example: str
    approved: bool


@dataclass(slots=True)
class MinedPair:
    """A term and its translation, with the segments that have each and both."""

    source: str
    target: str
    confidence: float
    origin: Origin
    languages: list[str]
    source_count: int
    target_count: int
    joint_count: int
    example: list[str]
    runners_up: list[str]


@dataclass(slots=True)
class ImportReport:
    """What a file held. `remarks` name what was skipped, and `columns` how headers were read."""

    path: str
    concepts: int
    terms: int
    decisions: int
    remarks: list[str]
    columns: list[str]


@dataclass(slots=True)
class ExportReport:
    """What an export wrote. `dropped` counts what the format has no place for."""

    concepts: int
    lines: int | None
    dropped: list[str]


@dataclass(slots=True)
class CommitReport:
    """What a commit did. The model read only the start of `truncated`, and none of `unknown`."""

    added: int
    replaced: int
    removed: int
    encoded: int
    truncated: list[Term]
    unknown: list[Term]


@dataclass(slots=True)
class Info:
    """An index's counts. `overlap` is the share of each direction's terms that have a partner."""

    terms: dict[str, int]
    concepts: int
    decisions: int
    model: str | None
    pairs: list[str]
    overlap: dict[str, float]
    bytes: int


def build(name: str, text: str) -> Any:
    """Makes the class of this name from JSON, or a list of them from a list."""
    return convert(globals()[name], json.loads(text))


def convert(kind: Any, value: Any) -> Any:
    if kind is None or value is None:
        return value
    if isinstance(value, list):
        return [convert(kind, item) for item in value]
    return kind(**{name: convert(own, value[name]) for name, own in parts(kind) if name in value})


@cache
def parts(kind: Any) -> list[tuple[str, Any]]:
    """Each field's name, and the dataclass that it holds, if it holds one."""
    hints = get_type_hints(kind)
    return [
        (part.name, next(filter(is_dataclass, get_args(hints[part.name])), None))
        for part in fields(kind)
    ]
