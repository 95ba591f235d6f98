//! A user's text to a tantivy query.

use tantivy::query::{BooleanQuery, DisjunctionMaxQuery, Occur, Query};
use tantivy::schema::Field;
use tantivy::tokenizer::TextAnalyzer;
use tantivy::{Index, Term};

use super::pattern::Pattern;
use super::pool::{Bar, Conditions, Pool, PoolRole};
use super::query::ExpandedQuery;
use super::{host_error, require_indexed_text};
use crate::error::Result;
use crate::index::Pair;
use crate::search::expander::Expander;
use crate::search::expansion::{Alternative, Basis, Expansion};
use crate::search::options::ExpandOptions;
use crate::search::scoring::{DEMOTION, FALLBACK};

/// Parses queries in one language for documents in others.
///
/// A parser knows `"phrases"`, `+required`, `-excluded` and a sign before `(a group)`. All else is
/// searched as text, so no query is a syntax error. [`Parser::new`] has an example.
#[derive(Clone, Debug)]
pub struct Parser {
    index: Index,
    targets: Vec<(Vec<Field>, Expander)>,
    boosts: Vec<(Field, f32)>,
    options: ExpandOptions,
}

impl Parser {
    /// Makes a parser for these text fields of a tantivy index. The fields are in the pair's target
    /// language, and queries are in its source language.
    ///
    /// ```no_run
    /// use termbridge::{Index, tantivy_0_27::Parser};
    ///
    /// # fn parser(host: tantivy::Index) -> Result<Parser, Box<dyn std::error::Error>> {
    /// let [title, body] = [host.schema().get_field("title")?, host.schema().get_field("body")?];
    /// let en_fr = Index::open("wind.tb")?.snapshot().pair("en", "fr")?;
    /// let parser = Parser::new(&host, vec![title, body], en_fr).boost(title, 2.0);
    /// # Ok(parser) }
    /// ```
    pub fn new(index: &Index, fields: Vec<Field>, pair: Pair) -> Parser {
        Parser {
            index: index.clone(),
            targets: Vec::new(),
            boosts: Vec::new(),
            options: ExpandOptions::default(),
        }
        .also(fields, pair)
    }

    /// Searches one more target language, in the same fields or in others.
    #[must_use]
    pub fn also(mut self, fields: Vec<Field>, pair: Pair) -> Parser {
        self.targets.push((fields, Expander::new(pair).options(self.options.clone())));
        self
    }

    /// Multiplies a field's scores.
    #[must_use]
    pub fn boost(mut self, field: Field, boost: f32) -> Parser {
        self.boosts.push((field, boost));
        self
    }

    /// Sets how far queries are expanded, for every target language.
    #[must_use]
    pub fn options(mut self, options: ExpandOptions) -> Parser {
        for (_, expander) in &mut self.targets {
            *expander = expander.clone().options(options.clone());
        }
        Parser { options, ..self }
    }

    /// Turns a user's text into a tantivy query. The call fails only where [`Expander::expand`]
    /// does, or for a field that is not indexed text.
    ///
    /// With one target language, a search for the best few documents skips those that cannot be
    /// among them. As with tantivy's own queries, nothing is skipped once the query is put inside
    /// another.
    ///
    /// ```no_run
    /// use tantivy::collector::TopDocs;
    ///
    /// # fn search(searcher: tantivy::Searcher, parser: termbridge::tantivy_0_27::Parser)
    /// # -> Result<(), Box<dyn std::error::Error>> {
    /// let query = parser.parse(r#""rotor blade" -offshore"#)?;
    /// let best = searcher.search(&query, &TopDocs::with_limit(10).order_by_score())?;
    /// # Ok(()) }
    /// ```
    pub fn parse(&self, text: &str) -> Result<Box<dyn Query>> {
        let mut languages = Vec::new();
        for (fields, expander) in &self.targets {
            let fields = fields.iter().map(|&field| self.searched(field)).collect::<Result<_>>()?;
            languages.push(query(&expander.expand(text)?, fields));
        }
        if languages.len() == 1 {
            return Ok(Box::new(languages.remove(0)));
        }
        // What is excluded in one language is excluded in all.
        let boxed = |query: ExpandedQuery| Box::new(query) as Box<dyn Query>;
        let excluded =
            languages.iter().flat_map(excluded_by).map(|query| (Occur::MustNot, boxed(query)));
        let mut clauses: Vec<_> = excluded.collect();
        let best = DisjunctionMaxQuery::new(languages.into_iter().map(boxed).collect());
        clauses.push((Occur::Must, Box::new(best)));
        Ok(Box::new(BooleanQuery::new(clauses)))
    }

    fn searched(&self, field: Field) -> Result<Searched> {
        let boost = self.boosts.iter().rfind(|&&(held, _)| held == field);
        Searched::new(&self.index, field, boost.map_or(1.0, |&(_, boost)| boost))
    }
}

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
    for (at, _) in expansion.spans.iter().enumerate().filter(|(_, span)| !span.excluded) {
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

/// For each of a query's exclusions, a query for the documents that it leaves out.
fn excluded_by(query: &ExpandedQuery) -> impl Iterator<Item = ExpandedQuery> {
    query.conditions.bars.iter().filter(|bar| bar.factor == 0.0).map(
        |Bar { all, unless, .. }| {
            let mut pools = Vec::new();
            let mut copy = |places: &Vec<usize>| {
                pools.extend(
                    places
                        .iter()
                        .map(|&at| Pool { role: PoolRole::Wanted, ..query.pools[at].clone() }),
                );
                Vec::from_iter(pools.len() - places.len()..pools.len())
            };
            let required = all.iter().map(&mut copy).collect();
            let bars = vec![Bar { all: vec![copy(unless)], unless: Vec::new(), factor: 0.0 }];
            ExpandedQuery { pools, conditions: Conditions { required, bars } }
        },
    )
}

/// A field to search, with its analyser.
pub(super) struct Searched {
    field: Field,
    pub analyser: TextAnalyzer,
    has_positions: bool,
    is_stored: bool,
    boost: f32,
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
            let analysed = self.pattern(&alternative.text, alternative.basis == Basis::WordByWord);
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
