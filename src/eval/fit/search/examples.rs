//! A query with its measured candidates and its best matches, which is what the fit learns from.

use super::labels::Truth;
use super::queries::{FitQuery, QueryKind};
use crate::error::Result;
use crate::search::features::SearchFeatures;
use crate::search::lookups::SearchPair;
use crate::search::query::pieces::{Cutter, PieceKind};
use crate::search::query::syntax;
use crate::search::tantivy_0_27::counts::{CountedHost, PatternCounts};
use crate::search::weigh::measure::measure;
use crate::search::{Basis, ExpandOptions, Expander, Expansion};

/// How many of the best matches the relevant ones are to be told from.
const RIVALS: usize = 40;

pub(super) struct SearchExample {
    pub kind: QueryKind,
    pub spans: Vec<SpanExample>,
    /// Whether each of the query's best matches is relevant. Only a judged query has any.
    pub relevant: Vec<bool>,
    /// For each field, its boost and its relative length in each of those matches.
    pub fields: Vec<(f32, Vec<f32>)>,
    /// The number of the host's documents.
    pub documents: f32,
}

pub(super) struct SpanExample {
    pub features: SearchFeatures,
    pub tells_language: bool,
    pub candidates: Vec<CandidateExample>,
    /// For each field, where the matches have the candidates.
    pub patterns: Vec<Vec<PatternCounts>>,
}

pub(super) struct CandidateExample {
    pub features: SearchFeatures,
    pub is_right: Option<bool>,
    /// The weight, if a rule gives it.
    pub settled: Option<f32>,
}

/// A host, as one model and one set of options search it.
pub(super) struct Searching<'a> {
    pub host: &'a CountedHost,
    pub search: &'a SearchPair,
    /// Finds the best matches, with the weights in use.
    pub expander: &'a Expander,
    pub options: &'a ExpandOptions,
    pub truth: &'a Truth<'a>,
}

impl Searching<'_> {
    pub fn example(&self, query: &FitQuery) -> Result<SearchExample> {
        let Searching { host, search, truth, .. } = *self;
        let options = &self.options.clone().prefix(query.kind == QueryKind::Unfinished);
        let (mut matches, mut expansion) = (query.relevant.clone(), Expansion::default());
        if query.kind == QueryKind::Judged {
            expansion = self.expander.expand(&query.text)?;
            matches.extend(host.best(&expansion, RIVALS)?);
        }
        matches.sort_unstable();
        matches.dedup();

        let (pieces, _) =
            Cutter { query: &query.text, search, options }.cut(&syntax::clauses(&query.text))?;
        let mut spans = Vec::new();
        for (piece, measured) in pieces.iter().zip(measure(&pieces, search, options, true)?) {
            let (right, mut candidates, mut texts) =
                (truth.of(query, piece)?, Vec::new(), Vec::new());
            let is_native = query.kind == QueryKind::Native;
            for proposal in measured
                .proposals
                .iter()
                .filter(|one| !is_native && (one.is_in_host || one.confidence.is_some()))
            {
                let is_right = if proposal.is_in_host { right.is_right(proposal)? } else { None };
                candidates.push(CandidateExample {
                    features: proposal.features.clone(),
                    is_right,
                    settled: proposal.confidence,
                });
                texts.push(&*proposal.text);
            }
            // What is composed word by word has the weights in use, and only its boost is fitted.
            let same = expansion
                .spans
                .iter()
                .filter(|span| piece.is_adjacent() && span.range == piece.range);
            for phrase in same
                .flat_map(|span| &span.alternatives)
                .filter(|one| one.basis == Basis::WordByWord)
            {
                candidates.push(CandidateExample {
                    features: SearchFeatures::default(),
                    is_right: None,
                    settled: Some(phrase.weight),
                });
                texts.push(&phrase.text);
            }
            for guess in measured.guesses.iter().filter(|_| !is_native) {
                let is_right = Some(right.is_meant(guess));
                candidates.push(CandidateExample {
                    features: guess.features.clone(),
                    is_right,
                    settled: None,
                });
            }
            let has_own_boost =
                piece.is_unit() || piece.is_adjacent() || piece.kind == PieceKind::Whole;
            let is_scored = piece.is_span && !piece.sign.is_minus() && has_own_boost;
            let patterns = if is_scored && !matches.is_empty() {
                host.count(&texts, piece.is_adjacent(), &matches)?
            } else {
                Vec::new()
            };
            spans.push(SpanExample {
                features: measured.features,
                tells_language: piece.tells_language(),
                candidates,
                patterns,
            });
        }
        Ok(SearchExample {
            kind: query.kind,
            spans,
            relevant: matches.iter().map(|doc| query.relevant.contains(doc)).collect(),
            fields: host
                .fields
                .iter()
                .map(|&(_, boost)| boost)
                .zip(host.lengths(&matches)?)
                .collect(),
            documents: host.searcher.num_docs() as f32,
        })
    }
}
