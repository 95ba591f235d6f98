"""What Python's classes have beyond the library's values. `_records.py` builds on these."""

from __future__ import annotations

import json
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, field, fields
from typing import TYPE_CHECKING, Any, overload

from ._errors import Error

if TYPE_CHECKING:
    from ._records import Answer, Finding, Hit, Reranked, Term


@dataclass(slots=True)
class HitBase:
    """A hit has its query, so that the hits of many answers are the rows of one table."""

    query: str


class AnswerBase(Sequence["Hit"]):
    """An answer is a sequence of its hits."""

    __slots__ = ()
    if TYPE_CHECKING:
        hits: list[Hit]

    @overload
    def __getitem__(self, at: int) -> Hit: ...
    @overload
    def __getitem__(self, at: slice) -> list[Hit]: ...
    def __getitem__(self, at: int | slice) -> Hit | list[Hit]:
        return self.hits[at]

    def __len__(self) -> int:
        return len(self.hits)


class Answers(list["Answer"]):
    """An answer for each query, in order."""

    @property
    def hits(self) -> list[Hit]:
        """The hits of all answers, each with its query: the rows of one table."""
        return [hit for answer in self for hit in answer]


@dataclass(slots=True)
class DecisionBase:
    """A decision also has its terms as plain columns."""

    source: str = field(init=False)
    target: str = field(init=False)
    languages: list[str] = field(init=False)

    def __post_init__(self: Any) -> None:
        terms: list[Term] = self.terms
        self.source, self.target = (term.text for term in terms)
        self.languages = [term.lang for term in terms]


class ExpansionBase:
    """Keeps the library's own expansion out of the dataclass's fields."""

    __slots__ = ("_native",)
    _native: Any

    def __reduce__(self: Any) -> tuple[Any, ...]:
        return type(self), tuple(getattr(self, part.name) for part in fields(self))

    def to_opensearch(
        self, fields: Iterable[str] = (), max_clauses: int | None = None
    ) -> dict[str, Any]:
        """The body of a request to OpenSearch or Elasticsearch, over fields like `title^2`."""
        body: dict[str, Any] = json.loads(self._own().to_opensearch(fields, max_clauses))
        return body

    def to_lucene(self) -> str:
        """A query string for Solr, for Elasticsearch's `query_string`, or for tantivy-py."""
        return str(self._own().to_lucene())

    def to_tsquery(self) -> str:
        """The parameter for PostgreSQL's `to_tsquery`. Order the matches with `rerank`."""
        return str(self._own().to_tsquery())

    def to_fts5(self) -> str:
        """The parameter for `MATCH` in SQLite's FTS5. Order the matches with `rerank`."""
        return str(self._own().to_fts5())

    def rerank(self, documents: Iterable[str], top_n: int | None = None) -> list[Reranked]:
        """Orders the texts that an engine has fetched, best first. A first line is a title."""
        return list(self._own().rerank(documents, top_n))

    def highlight(self, text: str) -> list[tuple[int, int]]:
        """The start and the end of each slice of a document's text to mark, in order."""
        return list(self._own().highlight(text))

    def _own(self) -> Any:
        if not hasattr(self, "_native"):
            raise Error("a copy of an expansion cannot make a request; make it before copying")
        return self._native


class VerificationBase:
    """A verification is a collection of its findings."""

    __slots__ = ()
    if TYPE_CHECKING:
        findings: list[Finding]

    def __iter__(self) -> Iterator[Finding]:
        return iter(self.findings)

    def __len__(self) -> int:
        return len(self.findings)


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
class Info:
    """An index's counts. `overlap` is the share of each direction's terms that have a partner."""

    terms: dict[str, int]
    concepts: int
    decisions: int
    model: str | None
    pairs: list[str]
    overlap: dict[str, float]
    bytes: int
    background: list[str] = field(default_factory=list)
    prepared: list[str] = field(default_factory=list)


@dataclass(slots=True)
class Matches:
    """A query's best documents, best first. `count` and `relaxed` are those of a counted search.

    `degraded` says why the model did not serve, if it did not.
    """

    ids: list[str]
    scores: list[float]
    count: int | None
    relaxed: bool
    degraded: str | None


@dataclass(slots=True)
class Relevance:
    """How well the first ten matches of some judged queries answer them."""

    queries: int
    mrr: float
    recall: float
    ndcg: float
