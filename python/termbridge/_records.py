"""What the calls return. The names are the keys that the command prints as JSON.

generate.py writes this file from the library's own types, so change those and not this.
"""

from __future__ import annotations

from collections.abc import Iterable
from dataclasses import dataclass, field
from typing import Literal, TypedDict

from . import _bases

Action = Literal[
    "import",
    "add",
    "edit",
    "merge",
    "remove",
    "replace",
    "accept",
    "reject",
    "forbid",
    "withdraw",
    "undo",
    "purge",
]

Basis = Literal[
    "approved", "suggested", "compound", "word_by_word", "original", "corrected", "variant"
]

Closeness = Literal["exact", "case", "spelling", "inflection", "typo"]

FindingKind = Literal["missing", "forbidden", "deprecated", "translated", "inconsistent", "varies"]

Origin = Literal["approved", "suggested"]

Role = Literal["definition", "subject", "note", "context", "part_of_speech"]

Status = Literal["preferred", "admitted", "deprecated", "forbidden"]

Verdict = Literal["accepted", "rejected"]


@dataclass(slots=True)
class Alignment:
    """A stored term with its likely translations."""

    source: str
    """The source term, spelt as it was stored."""
    target: str | None = field(default=None, kw_only=True)
    """The term of the first hit."""
    confidence: float
    """The confidence of the first hit, or 0."""
    origin: Origin | None = field(default=None, kw_only=True)
    """The origin of the first hit."""
    runners_up: list[str]
    """The terms that came after the first hit, however unlikely."""
    id: str | None = field(default=None)
    """The id of the concept that lacks a term, if the row is for one."""
    definition: str | None = field(default=None)
    """The definition of that concept."""


@dataclass(slots=True)
class Alternative:
    """One way in which a document may say what a `Span` says."""

    text: str
    """A word, or a phrase to match as one."""
    lang: str
    """The language of the text."""
    weight: float
    """The probability that the text is a right translation of the span."""
    basis: Basis
    """Why the text is searched for."""


@dataclass(slots=True)
class Answer(_bases.AnswerBase):
    """The hits for one query: approved translations, then suggestions, each best first."""

    query: str
    hits: list[Hit]
    forbidden: list[Forbidden] = field(default_factory=list)


@dataclass(slots=True)
class CommitReport:
    """What a commit did."""

    added: int
    replaced: int
    removed: int
    encoded: int
    encoded_passages: int
    losses: list[str]
    truncated: list[Term]
    unknown: list[Term]


@dataclass(slots=True)
class Concept:
    """One meaning, with its terms in each language: an entry of a glossary."""

    id: str
    """The concept's id in its source. The command, the server and Python always show one."""
    source: str | None = field(default=None, kw_only=True)
    """The termbase that the concept came from."""
    terms: list[Term]
    fields: list[Field] = field(default_factory=list)


@dataclass(slots=True)
class Decision(_bases.DecisionBase):
    """A person's ruling on a pair of terms. It holds in both directions."""

    verdict: Verdict
    """What the person said."""
    terms: list[Term]
    """The two terms, in different languages: the one that was asked for, and its translation."""
    fields: list[Field] = field(default_factory=list)
    """Who decided and when, and their comments."""


@dataclass(slots=True)
class Degradation:
    """Tells that a query was expanded without the model, which was absent or failed."""

    unknown: list[str]
    """The words that the index does not know. Each is searched for as it is written, and as far as
    its spelling suggests a meaning."""


@dataclass(slots=True)
class Excerpt:
    """A part of what an index held at one time."""

    concepts: list[Concept]
    """Concepts, each with an id."""
    decisions: list[Decision]
    """Decisions."""
    terms: list[Term]
    """Unpaired terms."""


class ExpandOptions(TypedDict, total=False):
    """How an `Expander` translates a query. The default leaves nothing out."""

    all_words: bool
    """Require every word but the stop words"""
    context: bool
    """Run the model on the whole query, even if all of its words are stored"""
    min_weight: float
    """Leave out the alternatives that weigh less"""
    max_alternatives: int | None
    """Keep only so many alternatives for each span"""
    prefix: bool
    """Take the last word as perhaps unfinished, as while a visitor types"""
    approved_only: bool
    """Use only approved translations and the query's own words"""
    keep: Iterable[str]
    """A word or a name that is not to be translated. Give it once for each"""


@dataclass(slots=True)
class Expansion(_bases.ExpansionBase):
    """A query as weighted alternatives."""

    query: str
    """The query, as it was given."""
    spans: list[Span]
    """The spans, in the order in which they start in the query."""
    required: list[list[int]]
    """For each word that a document must have, the positions of the spans that would do. If a word
    has none, no document matches."""
    exclusions: list[list[list[int]]] = field(default_factory=list)
    """For each exclusion, what a document must have to be left out, in the form of `required`."""
    ignored: list[str] = field(default_factory=list)
    """The words past the first 64 that have no sign, which are not searched for."""
    untranslated: list[str] = field(default_factory=list)
    """The words and phrases of a query that is in the documents' language already, and else none.
    Documents that have any come first, ranked as the host itself ranks them."""
    degraded: Degradation | None = field(default=None)
    """Present if the model was needed, and was absent or failed."""


@dataclass(slots=True)
class Explanation:
    """Why a term was suggested. It is for people: the features may differ from release to
    release."""

    evidence: list[Reason]
    """Each piece of evidence, the weightiest first."""
    words: list[WordMatch]
    """The words of the query that have a counterpart in the term."""
    competing_term: str | None = field(default=None)
    """The competing term: another source term that the suggestion probably translates."""


@dataclass(slots=True)
class ExportReport:
    """What an export wrote."""

    concepts: int
    lines: int | None = field(default=None, kw_only=True)
    dropped: list[str]
    left_out: int


@dataclass(slots=True)
class ExtractedTerm:
    """A term of a corpus."""

    term: str
    """The term's commonest spelling. If the text defines an acronym, this is the long form."""
    score: float
    """How much the phrase looks like a term, from 0 to 1. The score orders terms, and is not a
    probability."""
    frequency: int
    """How often the term occurs, in all its variants."""
    variants: list[Variant]
    """Every spelling, with the commonest first."""
    example: str
    """A sentence that has the term."""
    approved: bool
    """Whether the termbase approves the term."""


@dataclass(slots=True)
class Field:
    """A named piece of text on a `Concept` or a `Term`."""

    name: str
    value: str
    lang: str | None = field(default=None)
    role: Role | None = field(default=None)
    target: str | None = field(default=None)
    element: str | None = field(default=None)
    """The TBX element that held the field, where the name does not imply one."""
    details: list[Field] = field(default_factory=list)
    """Fields about this field. They have no details of their own."""
    review: bool = field(default=False)
    """The field is a reviewer's comment, which exports for others leave out."""


@dataclass(slots=True)
class Finding:
    """One fault in one segment."""

    file: str | None = field(default=None, kw_only=True)
    """The file's path as it was given, or `None` for segments in memory."""
    segment: int
    """The segment's place in its file or list, counted from 1. Untranslated segments count too."""
    line: int | None = field(default=None, kw_only=True)
    """The line or row on which the segment starts."""
    id: str | None = field(default=None, kw_only=True)
    """What the file calls the segment: its key, its id in XLIFF or TMX, or its context in PO or
    Qt."""
    kind: FindingKind
    """The kind of fault."""
    term: str
    """The term, spelt as it was stored: the target's if that is forbidden or deprecated, and else
    the source's."""
    expected: list[str]
    """What the target should have, best first. Any one will do."""
    found: str | None = field(default=None, kw_only=True)
    """What the target has instead, as it is written there. For a term that is missing or was
    translated this is a guess, which mostly takes a model."""
    source: str
    """The segment's source, without a file's inline codes."""
    target: str
    """The segment's translation."""
    counts: list[TranslationCount] = field(default_factory=list)
    """For a term that varies, its translations with the commonest first. The segment is then an
    example of the second."""


@dataclass(slots=True)
class Forbidden:
    """A notice that the query is a term that the termbase forbids."""

    term: str
    preferred: str | None = field(default=None)


@dataclass(slots=True)
class HistoryEntry:
    """One change to concepts and decisions, such as an edit or a whole import."""

    change: int
    """The change's number, which `undo` takes. Later changes have higher numbers."""
    when: str
    """The time in UTC, as in `2026-03-01T09:30:00Z`."""
    who: str | None = field(default=None, kw_only=True)
    """The reviewer, if one was named."""
    action: Action
    """What was done."""
    files: list[str]
    """The names of the files that an import read."""
    undoes: int | None = field(default=None, kw_only=True)
    """The change that an undo took back."""
    conflicts: int
    """The number of conflicts that an import was told how to settle."""
    undone: bool
    """Whether a later change has taken this one back."""
    size: int
    """The number of concepts, decisions and terms of lists that changed."""
    before: Excerpt
    """Those of them that were there before, as they were."""
    after: Excerpt
    """Those of them that were there afterwards, as they became."""


@dataclass(slots=True)
class Hit(_bases.HitBase):
    """One translation."""

    term: str
    score: float
    """The ranking's own measure for a suggestion, and 1 for an approved hit."""
    confidence: float
    """The probability that the hit is right."""
    origin: Origin
    lang: str
    status: Status | None = field(default=None)
    matched: str | None = field(default=None)
    """For an approved hit, the stored term that the query was taken for."""
    closeness: Closeness | None = field(default=None)
    inexact: bool | None = field(default=None)
    concept: str | None = field(default=None)
    """The id that the termbase gives the hit's concept."""
    definition: str | None = field(default=None)
    explanation: Explanation | None = field(default=None)


@dataclass(slots=True)
class MinedPair:
    """A term and its translation."""

    source: str
    """The source term, as it was given or is usually spelt."""
    target: str
    """The translation of the source term."""
    languages: list[str]
    """The languages of the source term and of the translation."""
    confidence: float
    """The probability that the pair is right. With any ranking but the default, the number is not
    fitted and only orders the pairs."""
    origin: Origin
    """Whether the termbase approves the pair."""
    source_count: int
    """The segments that have the source term."""
    target_count: int
    """The segments that have the translation."""
    joint_count: int
    """The segments that have both. The count is an estimate if more than 32 have the source
    term."""
    example: list[str]
    """A segment and its translation."""
    runners_up: list[str]
    """The next best translations."""


@dataclass(slots=True)
class Reason:
    """One piece of evidence."""

    name: str
    """What was measured, in English."""
    value: float
    """The measurement."""
    effect: float
    """What it adds to the log of the odds, beside the mean value among the query's candidates."""


@dataclass(slots=True)
class Reranked:
    """A document's place among those that were ordered by their texts, and its score."""

    index: int
    """The document's position among those that were given."""
    relevance_score: float
    """From 0 to 1. It does not depend on the other documents."""


@dataclass(slots=True)
class Span:
    """A word of a query, or a run of words. Spans overlap."""

    text: str
    """The text, as it was typed."""
    start: int
    end: int
    "`text[start:end]` is this part of the text or the query."
    boost: float
    """What the span's score is multiplied by."""
    excluded: bool
    """Whether the span is unwanted. The expansion's `exclusions` say which documents are left
    out."""
    alternatives: list[Alternative]
    """The alternatives, heaviest first. An engine should score them together, as one term."""
    opposites: list[Alternative] = field(default_factory=list)
    """Texts that say the opposite of the span. If the span is excluded, a document that has one
    stays. Otherwise, a document that has one and no alternative ranks below the others."""


@dataclass(slots=True)
class Spot:
    """A stored term that a text has."""

    start: int
    end: int
    "`text[start:end]` is this part of the text or the query."
    term: str
    """The term, spelt as it was stored."""
    closeness: Closeness
    """How the text differs from the stored term."""


@dataclass(slots=True)
class Term:
    """A word or phrase in one language."""

    lang: str
    text: str
    status: Status | None = field(default=None)
    fields: list[Field] = field(default_factory=list)
    reviewed: bool = field(default=False)
    """A review put the term into its concept, so it stays when the concept is imported again."""


@dataclass(slots=True)
class TranslationCount:
    """One of the ways in which a term is translated."""

    translation: str
    """The translation, as it is most often written."""
    segments: int
    """The number of different segments that translate the term so."""


@dataclass(slots=True)
class Variant:
    """One spelling of an `ExtractedTerm`."""

    term: str
    """The spelling."""
    frequency: int
    """How often this spelling occurs."""


@dataclass(slots=True)
class Verification(_bases.VerificationBase):
    """The findings of a check, and how much was checked."""

    segments: int
    """All segments, translated or not."""
    untranslated: int
    """The segments that were skipped, as their target is empty or a copy of the source, or as their
    file marks them fuzzy or not for translation."""
    waived: int
    """The segments that were skipped, as their file waives the check for them."""
    terms: int
    """The source terms that were checked. Each counts once in a segment."""
    accepted: int
    """The findings that are left out, as a baseline accepts them."""
    lapsed: int
    """The findings that a baseline accepts, and that are no longer there."""
    findings: list[Finding]
    """The findings, in the order of their segments. Terms that vary come last, the worst first."""


@dataclass(slots=True)
class WordMatch:
    """A word of the query and the word of the term that answers it, both in lower case."""

    source: str
    """The query's word."""
    target: str
    """The term's word."""
    strength: float
    """From 0 to 1."""
    taught_by: list[list[str]]
    """Pairs of stored terms that show the two words together. Empty for a match by spelling."""
