"""What Python's classes have beyond the library's values. `_records.py` builds on these."""

from __future__ import annotations

import json
from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import dataclass, field, fields
from typing import TYPE_CHECKING, Any, overload

from ._errors import Error

if TYPE_CHECKING:
    from ._records import Answer, Finding, Hit, Term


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

    __slots__ = ("_search",)
    _search: Callable[[Iterable[str], int | None], str]

    def __reduce__(self: Any) -> tuple[Any, ...]:
        return type(self), tuple(getattr(self, part.name) for part in fields(self))

    def to_opensearch(
        self, fields: Iterable[str] = (), max_clauses: int | None = None
    ) -> dict[str, Any]:
        """The body of a request to OpenSearch or Elasticsearch, over fields like `title^2`."""
        if not hasattr(self, "_search"):
            raise Error("a copy of an expansion cannot make a request; make it before copying")
        body: dict[str, Any] = json.loads(self._search(fields, max_clauses))
        return body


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
