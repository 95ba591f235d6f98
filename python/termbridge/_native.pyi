from collections.abc import Callable, Iterable, Mapping, Sequence
from os import PathLike
from pathlib import Path
from types import TracebackType
from typing import Literal, TypeAlias, final

from typing_extensions import Unpack

from ._bases import Answers, ImportReport, Info, Matches, Relevance
from ._encoder import Encoder
from ._progress import Progress
from ._records import (
    Alignment,
    Answer,
    CommitReport,
    Concept,
    Decision,
    ExpandOptions,
    Expansion,
    ExportReport,
    ExtractedTerm,
    FindingKind,
    HistoryEntry,
    MinedPair,
    Reranked,
    Spot,
    Status,
    Term,
    Verification,
)

__all__ = [
    "CrossEncoder", "Host", "Index", "Miner", "Pair", "Searcher", "Server", "Writer", "check",
    "export_model", "fetch_model", "prefer_runtime", "repair", "schemas", "write_shard",
]  # fmt: skip

_Path: TypeAlias = str | PathLike[str]
_Paths: TypeAlias = _Path | Iterable[_Path]
_Model: TypeAlias = _Path | Encoder
_Term: TypeAlias = tuple[str, str]
_Device: TypeAlias = Literal["auto", "cpu", "cuda"]
_Progress: TypeAlias = bool | Callable[[Progress], object] | None

def prefer_runtime(library: _Path) -> None: ...
def schemas() -> str: ...
def check(path: _Path) -> list[str]: ...
def repair(
    path: _Path,
    model: _Model | None = None,
    *,
    device: _Device = "auto",
    download: bool = True,
    progress: _Progress = None,
) -> list[str]: ...
def write_shard(
    path: _Path,
    lang: str,
    terms: Iterable[str],
    model: _Model = ...,
    *,
    device: _Device = "auto",
    download: bool = True,
    progress: _Progress = None,
) -> CommitReport: ...
def fetch_model(
    name: str = "labse",
    *,
    to: _Path | None = None,
    device: _Device = "cpu",
    progress: _Progress = None,
) -> Path: ...
def export_model(source: _Path, folder: _Path) -> None: ...

@final
class Host:
    def __new__(
        cls,
        location: _Path,
        *,
        analysers: Iterable[str] | None = None,
        authorization: str | None = None,
        ca_file: _Path | None = None,
        encoding: str | None = None,
    ) -> Host: ...

@final
class Searcher:
    def search(self, query: str, k: int = 10, *, enough: int | None = None) -> Matches: ...
    def evaluate(self, judgements: _Path) -> Relevance: ...

@final
class Server:
    def __new__(
        cls,
        path: _Path,
        model: _Model | None = None,
        *,
        listen: str = "127.0.0.1:7700",
        writable: bool = False,
        token: str | None = None,
        allow_hosts: Iterable[str] | None = None,
        reranker: CrossEncoder | None = None,
        device: _Device = "auto",
        download: bool = True,
    ) -> Server: ...
    @property
    def url(self) -> str: ...
    def close(self) -> None: ...
    def __enter__(self) -> Server: ...
    def __exit__(
        self,
        kind: type[BaseException] | None,
        exception: BaseException | None,
        traceback: TracebackType | None,
        /,
    ) -> None: ...

@final
class Index:
    def __new__(
        cls,
        path: _Path,
        model: _Model | None = None,
        *,
        device: _Device = "auto",
        download: bool = True,
        progress: _Progress = None,
    ) -> Index: ...
    def pair(
        self,
        source: str,
        target: str,
        *,
        ranking: Literal["auto", "cosine", "csls", "isf"] = "auto",
        exact: bool = False,
        subject: str | None = None,
    ) -> Pair: ...
    def reload(self) -> bool: ...
    def warm_up(self) -> None: ...
    def info(self) -> Info: ...
    def concepts(self, term: _Term | None = None) -> list[Concept]: ...
    def concept(self, id: str) -> Concept | None: ...
    def decisions(self) -> list[Decision]: ...
    def history(self, id: str | None = None, *, limit: int | None = None) -> list[HistoryEntry]: ...
    def terms(self, lang: str) -> list[Term]: ...
    def complete(self, lang: str, prefix: str, k: int = 10) -> list[Term]: ...
    def find(self, lang: str, text: str, k: int = 10) -> list[Term]: ...
    def spot(self, lang: str, text: str) -> list[Spot]: ...
    def verify(
        self,
        files: _Paths,
        *,
        source_file: _Path | None = None,
        languages: Iterable[str] | None = None,
        encoding: str | None = None,
        consistency: bool = False,
        baseline: _Path | None = None,
        update_baseline: bool = False,
        ignore: Iterable[FindingKind] | None = None,
        use_model: bool = True,
        output: _Path | None = None,
    ) -> Verification: ...
    def verify_segments(
        self,
        source: str,
        target: str,
        segments: Iterable[Sequence[str]],
        *,
        consistency: bool = False,
        ignore: Iterable[FindingKind] | None = None,
        use_model: bool = True,
    ) -> Verification: ...
    def export(
        self,
        path: _Path,
        *,
        format: str | None = None,
        languages: Iterable[str] | None = None,
        candidates: bool = False,
        reviews: bool = False,
    ) -> ExportReport: ...

@final
class Pair:
    @property
    def source(self) -> str: ...
    @property
    def target(self) -> str: ...
    def lookup(
        self, query: str, k: int = 10, *, min_confidence: float | None = None, explain: bool = False
    ) -> Answer: ...
    def lookup_many(
        self,
        queries: Iterable[str],
        k: int = 10,
        *,
        min_confidence: float | None = None,
        explain: bool = False,
    ) -> Answers: ...
    def align(
        self, *, min_confidence: float | None = None, missing: bool = False
    ) -> list[Alignment]: ...
    def write_review(
        self, path: _Path, *, min_confidence: float | None = None, missing: bool = False
    ) -> int: ...
    def expand(self, query: str, **options: Unpack[ExpandOptions]) -> Expansion: ...
    def searcher(
        self,
        host: Host,
        fields: Iterable[str],
        id: str,
        *,
        collection: str = "",
        passages: bool = True,
        reranker: CrossEncoder | None = None,
        **options: Unpack[ExpandOptions],
    ) -> Searcher: ...

@final
class CrossEncoder:
    def __new__(
        cls,
        model: _Path = ...,
        *,
        device: _Device = "auto",
        download: bool = True,
        progress: _Progress = None,
    ) -> CrossEncoder: ...
    def rerank(
        self, query: str, documents: Iterable[str], top_n: int | None = None
    ) -> list[Reranked]: ...

@final
class Writer:
    @staticmethod
    def create(
        path: _Path,
        model: _Model = ...,
        *,
        replace: bool = False,
        pairs: Iterable[tuple[str, str]] | None = None,
        adapt: bool = True,
        fast: bool = False,
        memory: int | None = None,
        overlap: float | None = None,
        reviewer: str | None = None,
        device: _Device = "auto",
        download: bool = True,
        progress: _Progress = None,
    ) -> Writer: ...
    @staticmethod
    def open(
        path: _Path,
        model: _Model | None = None,
        *,
        reviewer: str | None = None,
        wait: float = 3.0,
        memory: int | None = None,
        device: _Device = "auto",
        download: bool = True,
        progress: _Progress = None,
    ) -> Writer: ...
    def import_file(
        self,
        path: _Path,
        *,
        encoding: str | None = None,
        languages: Iterable[str] | None = None,
        source: str | None = None,
        columns: Mapping[str, str] | None = None,
        statuses: Mapping[str, Status] | None = None,
        header: bool | None = None,
        split_cells: bool = True,
        sync: bool = False,
        prefer: Literal["stored", "file"] | None = None,
    ) -> ImportReport: ...
    def import_terms(
        self, lang: str, path: _Path, *, encoding: str | None = None
    ) -> ImportReport: ...
    def import_shard(self, path: _Path) -> None: ...
    def add_background(
        self, path: _Path, *, encoding: str | None = None, languages: Iterable[str] | None = None
    ) -> int: ...
    def remove_background(self, name: str) -> None: ...
    def harvest(
        self,
        lang: str,
        documents: Host | Iterable[Mapping[str, object]],
        *,
        id: str | None = None,
        fields: Iterable[str] | None = None,
        titles: Iterable[str] | None = None,
        update: bool = False,
        delete: Iterable[object] | None = None,
        replace: bool = False,
        passages: bool = False,
        collection: str = "",
        min_documents: int = 1,
        max_terms: int | None = None,
    ) -> int: ...
    def prepare_queries(self, lang: str) -> None: ...
    def add_terms(self, lang: str, terms: Iterable[str]) -> None: ...
    def remove_terms(self, lang: str, terms: Iterable[str]) -> list[str]: ...
    def add_concept(
        self,
        terms: Mapping[str, str | Iterable[str]],
        *,
        id: str | None = None,
        source: str | None = None,
        fields: Mapping[str, str] | None = None,
    ) -> Concept: ...
    def edit(
        self,
        id: str,
        *,
        add: Iterable[_Term] | None = None,
        remove: Iterable[_Term] | None = None,
        rename: Mapping[_Term, str] | None = None,
        status: Mapping[_Term, Status | None] | None = None,
        definition: str | None = None,
        fields: Mapping[str, str] | None = None,
    ) -> Concept: ...
    def merge(self, ids: Iterable[str]) -> Concept: ...
    def replace_term(self, old: _Term, new: str) -> list[Concept]: ...
    def remove_concept(self, id: str) -> Concept: ...
    def accept(self, source: _Term, target: _Term) -> None: ...
    def accept_all(self, pairs: Iterable[tuple[_Term, _Term]]) -> None: ...
    def reject(self, source: _Term, target: _Term) -> None: ...
    def forbid(self, source: _Term, target: _Term) -> None: ...
    def withdraw(self, source: _Term, target: _Term) -> bool: ...
    def undo(self, change: int | None = None) -> int: ...
    def purge_history(self) -> None: ...
    def purge_reviewer(self, name: str) -> int: ...
    def commit(self, *, learn: bool = True) -> CommitReport: ...
    def compact(self) -> CommitReport: ...
    def close(self) -> None: ...
    def __enter__(self) -> Writer: ...
    def __exit__(
        self,
        kind: type[BaseException] | None,
        exception: BaseException | None,
        traceback: TracebackType | None,
        /,
    ) -> None: ...

@final
class Miner:
    def __new__(
        cls,
        model: _Model | None = None,
        *,
        termbase: Index | None = None,
        multi_word: bool = False,
        names: bool = False,
        min_frequency: int = 1,
        limit: int | None = None,
        device: _Device = "auto",
        download: bool = True,
        progress: _Progress = None,
    ) -> Miner: ...
    def extract(
        self, lang: str, paths: _Paths, *, encoding: str | None = None
    ) -> list[ExtractedTerm]: ...
    def mine(
        self,
        source: str,
        target: str,
        paths: _Paths,
        *,
        terms: Iterable[str] | None = None,
        order: Literal["importance", "confidence"] = "importance",
        encoding: str | None = None,
        languages: Iterable[str] | None = None,
        review: _Path | None = None,
    ) -> list[MinedPair]: ...
    def glossary(
        self, writer: Writer, source: tuple[str, _Path], target: tuple[str, _Path]
    ) -> list[Alignment]: ...
