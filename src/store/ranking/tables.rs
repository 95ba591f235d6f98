//! The tables of a pair's ranking, as they lie in a file. `rank` works them out and computes with them.
//!
//! A training pair is two terms that are taken to translate each other: approved by a person, or a
//! pseudo-label of self-training. A term is in one training pair at most.

use bytemuck::{Pod, Zeroable};

use crate::store::{Array, Lists, Overlay, TermId};

/// What is stored for ranking one language's terms for queries of another.
pub(crate) struct RankingTables {
    /// The hubness of each target term. The table is empty for a pair that is not ranked.
    pub hubness: Overlay<Hubness>,
    /// `None` for a pair that is not learned.
    pub adaptation: Option<Adaptation>,
}

/// What a new segment adds to the ranking of two languages.
pub(crate) struct PairRanking {
    /// The hubness of the second language's terms, and then of the first's.
    pub hubness: [Overlay<Hubness>; 2],
    /// What is learned, with the first language as the source.
    pub adaptation: Option<Adaptation>,
    /// Whether only the newest layers of the overlays are new.
    pub is_revision: bool,
}

/// How crowded a term's neighbourhood in the other language is.
#[derive(Clone, Copy, Debug, Default, PartialEq, Pod, Zeroable)]
#[repr(C)]
pub(crate) struct Hubness {
    /// The mean similarity of the nearest neighbours.
    pub mean: f32,
    /// The log of the sum of `exp(β × similarity)`.
    pub log_mass: f32,
}

/// What is learned, as seen from the source language.
#[derive(Clone, Debug)]
pub(crate) struct Adaptation {
    pub metric: Metric,
    pub source: AdaptedLanguage,
    pub target: AdaptedLanguage,
}

/// One language's half of an [`Adaptation`].
#[derive(Clone, Debug)]
pub(crate) struct AdaptedLanguage {
    pub centre: Array<f32>,
    pub units: UnitTable,
    pub statistics: PairStatistics,
    /// The share of the listed terms that have a partner. `None` if it was neither estimated nor stated.
    pub overlap: Option<f32>,
    /// A state for each row of the language's table of words. `None` unless both languages have one.
    pub words: Option<Array<WordState>>,
    pub synonyms: Synonyms,
    pub states: Overlay<TermState>,
    pub competition: Overlay<Competition>,
    /// `None` if the pair's answers were not worked out ahead.
    pub answers: Option<StoredAnswers>,
}

/// Each term's best suggestions in the other language, as a lookup would rank them.
#[derive(Clone, Debug)]
pub(crate) struct StoredAnswers {
    /// The checksum of the weights that ranked them.
    pub weights: u32,
    pub rows: Overlay<StoredAnswer>,
}

/// A term's suggestions, best first. A row of zeros stands for an answer that must be ranked anew.
#[derive(Clone, Copy, Debug, Default, Pod, Zeroable)]
#[repr(C)]
pub(crate) struct StoredAnswer {
    /// One more than each suggestion's id, or zero where the suggestions have ended.
    pub terms: [u32; 10],
    pub confidences: [f32; 10],
}

/// The concepts that had several terms of a language when the pair was learned.
#[derive(Clone, Debug, Default)]
pub(crate) struct Synonyms {
    /// The terms of each concept.
    pub sets: Lists<TermId>,
    /// For each term, one more than the row of its first set, or zero.
    pub rows: Array<u32>,
    /// The squared length of each set's mean vector, under the metric.
    pub squared_lengths: Array<f32>,
}

/// How well a word is matched in the other language.
#[derive(Clone, Copy, Debug, Default, Pod, Zeroable)]
#[repr(C)]
pub(crate) struct WordState {
    /// The highest cosine with any word of the other language.
    pub best: f32,
    /// The mean cosine with the nearest few.
    pub hubness: f32,
}

/// What the training pairs have in common, with this language as the source.
#[derive(Clone, Copy, Debug, Default, Pod, Zeroable)]
#[repr(C)]
pub(crate) struct PairStatistics {
    pub pairs: f32,
    /// The mean log of the target's letters over the source's.
    pub length_ratio: f32,
    /// The mean log of the target's words over the source's.
    pub word_count_ratio: f32,
    /// From 1 if words keep their order to -1 if they reverse it.
    pub order: f32,
    /// The mean similarity of spelling.
    pub spelling_similarity: f32,
    /// The mean cosine, which shows how well the encoder knows the field.
    pub similarity: f32,
    /// How far the other training pairs account for the words of one.
    pub associated: f32,
    /// The share of this language's terms that have a partner.
    pub matched: f32,
}

/// What is kept for each term.
#[derive(Clone, Copy, Debug, Pod, Zeroable)]
#[repr(C)]
pub(crate) struct TermState {
    /// One more than the id of the other term of the training pair, or zero.
    pub partner: u32,
    /// The squared length of the term's vector, under the metric.
    pub squared_length: f32,
    /// Above zero if the term is spelt more like the other language than like its own, as the
    /// untranslated phrases in a harvested list are.
    pub foreign: f32,
}

/// The terms of the other language that compete for a term, with their odds in the assignment.
#[derive(Clone, Copy, Debug, Default, Pod, Zeroable)]
#[repr(C)]
pub(crate) struct Competition {
    /// The strongest are kept apart, so that a query can be left out of its own competition.
    pub terms: [TermId; 3],
    pub odds: [f32; 3],
    /// The sum of the other terms' odds.
    pub rest: f32,
}

/// The matrix `M` of the adapted cosine.
#[derive(Clone, Debug)]
pub(crate) struct Metric {
    /// `M` without its diagonal, which would use up the range of int8.
    pub rows: Array<i8>,
    pub scales: Array<f32>,
    pub diagonal: Array<f32>,
    pub ridge: Array<f32>,
}

/// An n-gram or a word piece.
#[derive(Clone, Copy, Debug, Pod, Zeroable)]
#[repr(C)]
pub(crate) struct UnitEntry {
    pub key: u32,
    /// From 0 for a unit of every term to 1 for one of none.
    pub rarity: f32,
    /// The number of training pairs that have the piece.
    pub pairs: u32,
    /// The piece's association with the piece that most often translates it.
    pub strongest: f32,
    pub first_example: u32,
}

/// One language's n-grams and word pieces.
#[derive(Clone, Debug)]
pub(crate) struct UnitTable {
    /// A hash table: a list for each bucket.
    pub entries: Lists<UnitEntry>,
    /// For each piece, the terms of the other language that stand opposite it in training pairs.
    pub examples: Array<TermId>,
    /// The pieces of each term that is in a training pair.
    pub pieces: Lists<u32>,
}
