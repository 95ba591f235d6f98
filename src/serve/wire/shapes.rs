//! The shapes in which the library's own types serialise, for the specification.
//!
//! They are described apart, which keeps utoipa out of the public API. None allows another key,
//! so a test that checks answers against the specification finds any drift.

#![expect(dead_code, reason = "only their schemas are used")]

use serde::Serialize;
use utoipa::ToSchema;

/// Declares a type for its schema alone.
macro_rules! shapes {
    ($($(#[$about:meta])* $kind:ident $name:ident as $shown:ident $body:tt)*) => {$(
        $(#[$about])*
        #[derive(Serialize, ToSchema)]
        #[serde(deny_unknown_fields, rename_all = "snake_case")]
        #[schema(as = $shown)]
        pub $kind $name $body
    )*};
}

shapes! {
    /// What `lookup` prints as a line of JSON.
    struct AnswerShape as Answer {
        query: String,
        /// Approved translations, then suggestions, each best first.
        hits: Vec<HitShape>,
        /// A notice for each concept that forbids the query.
        forbidden: Option<Vec<ForbiddenShape>>,
    }

    struct HitShape as Hit {
        term: String,
        lang: String,
        /// The ranking's own measure.
        score: f32,
        /// The probability that the hit is right.
        confidence: f32,
        origin: OriginShape,
        status: Option<StatusShape>,
        /// For an approved hit, the stored term that the query was taken for.
        matched: Option<String>,
        closeness: Option<ClosenessShape>,
        inexact: Option<bool>,
        /// The id that the termbase gives its concept.
        concept: Option<String>,
        definition: Option<String>,
        explanation: Option<ExplanationShape>,
    }

    struct ForbiddenShape as Forbidden {
        term: String,
        /// The term to use instead.
        preferred: Option<String>,
    }

    /// Why a term was suggested. It is for people, and may differ from release to release.
    struct ExplanationShape as Explanation {
        evidence: Vec<ReasonShape>,
        words: Vec<WordMatchShape>,
        /// Another source term that the suggestion probably translates.
        claimed_by: Option<String>,
    }

    struct ReasonShape as Reason {
        name: String,
        value: f32,
        /// What it adds to the log of the odds.
        effect: f32,
    }

    struct WordMatchShape as WordMatch {
        source: String,
        target: String,
        strength: f32,
        /// Pairs of stored terms that show the two words together.
        taught_by: Vec<Vec<String>>,
    }

    /// What `expand` prints as a line of JSON.
    struct ExpansionShape as Expansion {
        query: String,
        spans: Vec<SpanShape>,
        /// For each word that a document must have, the positions of the spans that would do.
        required: Vec<Vec<usize>>,
        /// The words of a query that is in the documents' language already.
        untranslated: Option<Vec<String>>,
    }

    struct SpanShape as Span {
        text: String,
        range: RangeShape,
        boost: f32,
        excluded: bool,
        /// Heaviest first. They should score as one term.
        alternatives: Vec<AlternativeShape>,
    }

    struct AlternativeShape as Alternative {
        text: String,
        lang: String,
        weight: f32,
        basis: BasisShape,
    }

    /// The body of a search request to OpenSearch or Elasticsearch.
    struct SearchRequestShape as SearchRequest {
        #[schema(value_type = Object)]
        query: (),
    }

    /// In bytes of UTF-8.
    struct RangeShape as Range {
        start: usize,
        end: usize,
    }

    struct SpotShape as Spot {
        range: RangeShape,
        term: String,
        closeness: ClosenessShape,
    }

    struct VerificationShape as Verification {
        segments: usize,
        /// The segments that were skipped, as their target is empty or a copy of the source.
        untranslated: usize,
        /// The source terms that were checked.
        terms: usize,
        findings: Vec<FindingShape>,
    }

    /// What `verify` prints as a line of JSON. Only a file gives `file`, `line` and `id`.
    struct FindingShape as Finding {
        file: Option<String>,
        /// Counted from 1.
        segment: usize,
        line: Option<u64>,
        id: Option<String>,
        kind: FindingKindShape,
        term: String,
        /// What the target should have. Any one will do.
        expected: Vec<String>,
        /// What it has instead.
        found: Option<String>,
        source: String,
        target: String,
    }

    struct TermShape as Term {
        lang: String,
        text: String,
        status: Option<StatusShape>,
        fields: Option<Vec<FieldShape>>,
        /// Whether a review put the term into its concept.
        reviewed: Option<bool>,
    }

    struct FieldShape as Field {
        name: String,
        value: String,
        lang: Option<String>,
        /// Such as `definition`, `subject`, `note` or `context`.
        role: Option<String>,
        target: Option<String>,
        element: Option<String>,
        #[schema(no_recursion)]
        details: Option<Vec<FieldShape>>,
    }

    enum StatusShape as Status { Preferred, Admitted, Deprecated, Forbidden }
    enum FindingKindShape as FindingKind { Missing, Forbidden, Deprecated, Translated, Inconsistent }
    enum OriginShape as Origin { Approved, Suggested }
    enum VerdictShape as Verdict { Accepted, Rejected }
    enum ClosenessShape as Closeness { Exact, Case, Spelling, Inflection, Typo }
    enum BasisShape as Basis { Approved, Suggested, Compound, WordByWord, Original, Corrected }
}
