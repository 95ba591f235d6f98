"""Gives a search application a second language.

A `Writer` builds an index from glossaries and term lists. An `Index` opens it, and a `Pair` answers
"what is this term in French, and how sure are you?". Results are dataclasses, and
`pandas.DataFrame` takes a list of them as it is.
"""

from . import _runtime
from ._bases import Answers, ImportReport, Info, Matches, Relevance
from ._encoder import Encoder
from ._errors import Error
from ._native import (
    CrossEncoder,
    Host,
    Index,
    Miner,
    Pair,
    Searcher,
    Server,
    Writer,
    check,
    export_model,
    fetch_model,
    repair,
    write_shard,
)
from ._progress import Progress
from ._records import (
    Alignment,
    Alternative,
    Answer,
    CommitReport,
    Concept,
    Decision,
    Degradation,
    Excerpt,
    ExpandOptions,
    Expansion,
    Explanation,
    ExportReport,
    ExtractedTerm,
    Field,
    Finding,
    Forbidden,
    HistoryEntry,
    Hit,
    MinedPair,
    Reason,
    Reranked,
    Span,
    Spot,
    Term,
    TranslationCount,
    Variant,
    Verification,
    WordMatch,
)

__all__ = [
    "Alignment", "Alternative", "Answer", "Answers", "CommitReport", "Concept", "CrossEncoder",
    "Decision", "Degradation", "Encoder", "Error", "Excerpt", "ExpandOptions", "Expansion",
    "Explanation", "ExportReport", "ExtractedTerm", "Field", "Finding", "Forbidden", "HistoryEntry",
    "Hit", "Host", "ImportReport", "Index", "Info", "Matches", "MinedPair", "Miner", "Pair",
    "Progress", "Reason", "Relevance", "Reranked", "Searcher", "Server", "Span", "Spot", "Term",
    "TranslationCount", "Variant", "Verification", "WordMatch", "Writer", "check", "export_model",
    "fetch_model", "repair", "write_shard",
]  # fmt: skip

_runtime.prepare()
