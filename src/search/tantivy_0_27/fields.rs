//! An expansion as pools of patterns, through the analysers of the fields that are searched.

use tantivy::schema::Field;
use tantivy::tokenizer::TextAnalyzer;
use tantivy::{Index, Term};

use super::pattern::Pattern;
use super::pool::{Bar, Conditions, Pool, PoolRole};
use super::query::ExpandedQuery;
use super::{host_error, require_indexed_text};
use crate::error::Result;
use crate::search::expansion::{Alternative, Basis, Expansion};
use crate::search::scoring::{DEMOTION, FALLBACK};

pub(super) fn query(expansion: &Expansion, mut fields: Vec<Searched>) -> ExpandedQuery {
    let scale = if expansion.untranslated.is_empty() { 1.0 } else { FALLBACK };
    let mut pools = Vec::new();
    let (mut of_span, mut of_opposites) = (Vec::new(), Vec::new());
    for span in &expansion.spans {
        let role = if span.excluded { PoolRole::Unwanted } else { PoolRole::Wanted };
        let (mut own, mut opposite) = (Vec::new(), Vec::new());
        for field in &mut fields {
            let mut both = [
                field.pool(expansion, &span.alternatives, role, scale * span.boost),
                field.pool(expansion, &span.opposites, PoolRole::Unwanted, 1.0),
            ];
            // An analyser that drops `ohne` leaves of `ohne Kapuze` the very thing that is unwanted.
            if let [Some(alternatives), Some(opposites)] = &mut both {
                let (thing, absence) = if span.excluded {
                    (alternatives, opposites)
                } else {
                    (opposites, alternatives)
                };
                absence
                    .patterns
                    .retain(|(pattern, _)| thing.patterns.iter().all(|(own, _)| own != pattern));
            }
            for (pool, places) in both.into_iter().zip([&mut own, &mut opposite]) {
                if let Some(pool) = pool {
                    places.push(pools.len());
                    pools.push(pool);
                }
            }
        }
        of_span.push(own);
        of_opposites.push(opposite);
    }
    for text in &expansion.untranslated {
        pools.extend(fields.iter_mut().filter_map(|field| field.untranslated(expansion, text)));
    }

    // As in tantivy, a word that the analyser drops is not required.
    let requirements = |groups: &[Vec<usize>]| -> Vec<Vec<usize>> {
        let any = |group: &Vec<usize>| {
            Vec::from_iter(group.iter().flat_map(|&span| of_span[span].clone()))
        };
        let all = groups.iter().map(|group| (group, any(group)));
        all.filter(|(group, any)| group.is_empty() || !any.is_empty()).map(|(_, any)| any).collect()
    };
    let mut bars = Vec::new();
    for groups in &expansion.exclusions {
        let unless = groups.iter().flatten().flat_map(|&span| of_opposites[span].clone()).collect();
        bars.push(Bar { all: requirements(groups), unless, factor: 0.0 });
    }
    for (at, _) in expansion.wanted_spans() {
        bars.push(Bar {
            all: vec![of_opposites[at].clone()],
            unless: of_span[at].clone(),
            factor: DEMOTION,
        });
    }
    bars.retain(|bar| bar.all.iter().any(|any| !any.is_empty()));
    ExpandedQuery {
        pools,
        conditions: Conditions { required: requirements(&expansion.required), bars },
    }
}

/// A field to search, with its analyser.
pub(super) struct Searched {
    field: Field,
    pub analyser: TextAnalyzer,
    has_positions: bool,
    is_stored: bool,
    pub boost: f32,
}

impl Searched {
    pub fn new(index: &Index, field: Field, boost: f32) -> Result<Searched> {
        let schema = index.schema();
        require_indexed_text(&schema, field)?;
        let entry = schema.get_field_entry(field);
        let indexing = entry.field_type().get_index_record_option();
        let has_positions = indexing.is_some_and(|indexing| indexing.has_positions());
        let analyser = index.tokenizer_for_field(field).map_err(host_error)?;
        Ok(Searched { field, analyser, has_positions, is_stored: entry.is_stored(), boost })
    }

    /// A field of no index, for texts that are given as they are.
    #[cfg(feature = "hosts")]
    pub fn of_text(field: Field, analyser: TextAnalyzer) -> Searched {
        Searched { field, analyser, has_positions: true, is_stored: true, boost: 1.0 }
    }

    pub fn pattern_of(&mut self, alternative: &Alternative) -> Option<Pattern> {
        self.pattern(&alternative.text, alternative.basis == Basis::WordByWord)
    }

    /// `None` if the analyser leaves nothing of any alternative.
    fn pool(
        &mut self,
        expansion: &Expansion,
        alternatives: &[Alternative],
        role: PoolRole,
        scale: f32,
    ) -> Option<Pool> {
        let mut patterns: Vec<(Pattern, f32)> = Vec::new();
        for alternative in alternatives {
            let analysed = self.pattern_of(alternative);
            // From a field that stores no text, stems were harvested, and stemming one again may change it.
            let is_stem = !self.is_stored
                && alternative.basis != Basis::Original
                && analysed.as_ref().is_some_and(|pattern| pattern.terms.len() == 1);
            let literal = is_stem.then(|| Pattern {
                terms: vec![(0, Term::from_field_text(self.field, &alternative.text))],
                is_loose: false,
            });
            for pattern in analysed.into_iter().chain(literal) {
                // The heaviest comes first, and its inflections add nothing to it.
                if patterns.iter().all(|(held, _)| *held != pattern) {
                    patterns.push((pattern, alternative.weight));
                }
            }
        }
        if patterns.is_empty() {
            return None;
        }
        let is_expected = |one: &&Alternative| one.rarity.is_some() || one.basis == Basis::Approved;
        let expected = alternatives.iter().find(is_expected).map_or(0.0, |one| one.weight);
        Some(Pool {
            boost: self.boost * scale,
            expected,
            ..self.plain_pool(expansion, role, patterns)
        })
    }

    fn untranslated(&mut self, expansion: &Expansion, text: &str) -> Option<Pool> {
        let patterns = vec![(self.pattern(text, false)?, 1.0)];
        Some(self.plain_pool(expansion, PoolRole::Untranslated, patterns))
    }

    fn plain_pool(
        &self,
        expansion: &Expansion,
        role: PoolRole,
        patterns: Vec<(Pattern, f32)>,
    ) -> Pool {
        let Searched { field, has_positions, boost, .. } = *self;
        let Expansion { scoring, words: query_words, .. } = *expansion;
        Pool { field, has_positions, boost, role, expected: 1.0, scoring, query_words, patterns }
    }

    /// Analyses a text. The pattern keeps the gaps that dropped stop words leave.
    pub fn pattern(&mut self, text: &str, is_loose: bool) -> Option<Pattern> {
        let mut terms = Vec::new();
        self.analyser.token_stream(text).process(&mut |token| {
            terms.push((token.position as u32, Term::from_field_text(self.field, &token.text)));
        });
        let first = terms.iter().map(|&(position, _)| position).min()?;
        terms.iter_mut().for_each(|(position, _)| *position -= first);
        Some(Pattern { is_loose: is_loose && terms.len() > 1, terms })
    }
}
