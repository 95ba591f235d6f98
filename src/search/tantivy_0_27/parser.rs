//! A user's text to a tantivy query.

use tantivy::query::{BooleanQuery, ConstScoreQuery, Occur, Query};
use tantivy::schema::{Field, FieldType};
use tantivy::tokenizer::TextAnalyzer;
use tantivy::{Index, Term};

use super::host_error;
use super::pattern::Pattern;
use super::pooled::PooledQuery;
use crate::error::Result;
use crate::index::Pair;
use crate::search::{Alternative, Basis, Expander, Span};

/// Parses queries in one language for documents in others.
///
/// It knows `"phrases"`, `+required` and `-excluded`. All else is searched as text, so no query is
/// a syntax error.
#[derive(Clone, Debug)]
pub struct Parser {
    index: Index,
    targets: Vec<(Vec<Field>, Expander)>,
    boosts: Vec<(Field, f32)>,
    all_words: bool,
}

type Clauses = Vec<(Occur, Box<dyn Query>)>;

impl Parser {
    /// Searches these text fields, which are in the pair's target language.
    pub fn new(index: &Index, fields: Vec<Field>, pair: Pair) -> Parser {
        Parser { index: index.clone(), targets: Vec::new(), boosts: Vec::new(), all_words: false }
            .also(fields, pair)
    }

    /// Searches one more target language, in the same fields or in others.
    #[must_use]
    pub fn also(mut self, fields: Vec<Field>, pair: Pair) -> Parser {
        self.targets.push((fields, Expander::new(pair)));
        self
    }

    /// Multiplies a field's scores.
    #[must_use]
    pub fn boost(mut self, field: Field, boost: f32) -> Parser {
        self.boosts.push((field, boost));
        self
    }

    /// Whether a document must match every word but the stop words. The default is any word.
    #[must_use]
    pub fn all_words(mut self, all: bool) -> Parser {
        self.all_words = all;
        self
    }

    /// Makes the query. It fails only for a text over 64 KiB, a field that is not indexed text,
    /// or a fault of the index or the model.
    pub fn parse(&self, text: &str) -> Result<Box<dyn Query>> {
        let (mut languages, mut excluded) = (Vec::new(), Clauses::new());
        for (fields, expander) in &self.targets {
            let expansion = expander.clone().all_words(self.all_words).expand(text)?;
            let mut fields =
                fields.iter().map(|&field| self.searched(field)).collect::<Result<Vec<_>>>()?;
            let pooled =
                |span| fields.iter_mut().filter_map(|field| field.pool(span)).collect::<Vec<_>>();
            let pools: Vec<Vec<PooledQuery>> = expansion.spans.iter().map(pooled).collect();

            let mut wanted = Clauses::new();
            for (span, pools) in expansion.spans.iter().zip(&pools) {
                match span.excluded {
                    true => excluded.extend(clauses(Occur::MustNot, pools)),
                    false => wanted.extend(clauses(Occur::Should, pools)),
                }
            }
            // As in tantivy, a word that the analyser drops is not required.
            let groups = expansion
                .required
                .iter()
                .map(|group| clauses(Occur::Should, group.iter().flat_map(|&at| &pools[at])));
            for any in groups.filter(|any| !any.is_empty()) {
                wanted.push((
                    Occur::Must,
                    Box::new(ConstScoreQuery::new(Box::new(BooleanQuery::new(any)), 0.0)),
                ));
            }
            languages.push(Box::new(BooleanQuery::new(wanted)) as Box<dyn Query>);
        }
        let best = match languages.len() {
            1 => languages.remove(0),
            _ => Box::new(tantivy::query::DisjunctionMaxQuery::new(languages)),
        };
        if excluded.is_empty() {
            return Ok(best);
        }
        excluded.push((Occur::Must, best));
        Ok(Box::new(BooleanQuery::new(excluded)))
    }

    fn searched(&self, field: Field) -> Result<Searched> {
        let schema = self.index.schema();
        let entry = schema.fields().find(|&(held, _)| held == field).map(|(_, entry)| entry);
        let entry = entry.ok_or_else(|| host_error("a field is of another schema"))?;
        let indexing = entry
            .field_type()
            .get_index_record_option()
            .filter(|_| matches!(entry.field_type(), FieldType::Str(_)));
        let indexing = indexing.ok_or_else(|| {
            host_error(format_args!("{} is not an indexed text field", entry.name()))
        })?;
        Ok(Searched {
            field,
            analyser: self.index.tokenizer_for_field(field).map_err(host_error)?,
            has_positions: indexing.has_positions(),
            boost: self
                .boosts
                .iter()
                .rfind(|&&(held, _)| held == field)
                .map_or(1.0, |&(_, boost)| boost),
        })
    }
}

fn clauses<'a>(occur: Occur, pools: impl IntoIterator<Item = &'a PooledQuery>) -> Clauses {
    pools.into_iter().map(|pool| (occur, Box::new(pool.clone()) as Box<dyn Query>)).collect()
}

struct Searched {
    field: Field,
    analyser: TextAnalyzer,
    has_positions: bool,
    boost: f32,
}

impl Searched {
    /// `None` if the analyser leaves nothing of any alternative.
    fn pool(&mut self, span: &Span) -> Option<PooledQuery> {
        let mut patterns: Vec<(Pattern, f32)> = Vec::new();
        for alternative in &span.alternatives {
            let analysed = self.pattern(alternative);
            // From a field that stores no text, stems were harvested, and stemming one again may change it.
            let is_stem = alternative.basis != Basis::Original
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
        let Searched { field, has_positions, boost, .. } = *self;
        (!patterns.is_empty()).then_some(PooledQuery {
            field,
            has_positions,
            boost: boost * span.boost,
            patterns,
        })
    }

    /// The gaps that dropped stop words leave are kept.
    fn pattern(&mut self, alternative: &Alternative) -> Option<Pattern> {
        let mut terms = Vec::new();
        self.analyser.token_stream(&alternative.text).process(&mut |token| {
            terms.push((token.position as u32, Term::from_field_text(self.field, &token.text)));
        });
        let first = terms.iter().map(|&(position, _)| position).min()?;
        terms.iter_mut().for_each(|(position, _)| *position -= first);
        Some(Pattern { is_loose: alternative.basis == Basis::WordByWord && terms.len() > 1, terms })
    }
}
