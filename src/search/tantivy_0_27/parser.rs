//! A user's text to a tantivy query.

use std::ops::Range;

use tantivy::Index;
use tantivy::query::{BooleanQuery, DisjunctionMaxQuery, Occur, Query};
use tantivy::schema::Field;

use super::fields::{Searched, query};
use super::pool::{Bar, Conditions, Pool, PoolRole};
use super::query::ExpandedQuery;
use super::texts::highlight;
use crate::error::{Error, Result};
use crate::index::Pair;
use crate::search::expander::Expander;
use crate::search::expansion::Expansion;
use crate::search::options::ExpandOptions;
use crate::term::Lang;

/// Parses queries in one language for documents in others.
///
/// A parser knows `"phrases"`, `+required`, `-excluded` and a sign before `(a group)`. All else is
/// searched as text, so no query is a syntax error. [`Parser::new`] has an example.
#[derive(Clone, Debug)]
pub struct Parser {
    index: Index,
    /// Each language of the documents, with its fields.
    targets: Vec<(Lang, Vec<Field>, Expander)>,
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
        let lang = pair.target().clone();
        self.targets.push((lang, fields, Expander::new(pair).options(self.options.clone())));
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
        for (.., expander) in &mut self.targets {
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
        for (_, fields, expander) in &self.targets {
            languages.push(self.in_fields(&expander.expand(text)?, fields)?);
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

    /// The query for an expansion that you have made yourself, over the fields in its language.
    ///
    /// A results page does that, since it also wants a [count](Expander::expand_counted),
    /// [highlights](Self::highlight), and to know [if the model failed](Expansion::degraded).
    ///
    /// ```no_run
    /// use tantivy::collector::{Count, TopDocs};
    ///
    /// # fn page(searcher: tantivy::Searcher, parser: termbridge::tantivy_0_27::Parser,
    /// # expander: termbridge::Expander) -> Result<(), Box<dyn std::error::Error>> {
    /// let counted = expander.expand_counted("rotor blade", 10, |expansion| {
    ///     Ok::<_, Box<dyn std::error::Error>>(searcher.search(&parser.query(expansion)?, &Count)?)
    /// })?;
    /// let query = parser.query(&counted.expansion)?;
    /// let best = searcher.search(&query, &TopDocs::with_limit(10).order_by_score())?;
    /// # Ok(()) }
    /// ```
    pub fn query(&self, expansion: &Expansion) -> Result<Box<dyn Query>> {
        let own = self.targets.iter().find(|(lang, ..)| Some(lang) == expansion.target());
        let (_, fields, _) = own.ok_or_else(|| {
            Error::invalid(
                "the parser has no fields in the expansion's language; use the same pair for both",
            )
        })?;
        Ok(Box::new(self.in_fields(expansion, fields)?))
    }

    /// The bytes to mark in a document's `text`, as the field's analyser finds them. The ranges are in
    /// order, and leave out the words that add next to nothing to the match.
    pub fn highlight(
        &self,
        expansion: &Expansion,
        field: Field,
        text: &str,
    ) -> Result<Vec<Range<usize>>> {
        Ok(highlight::in_field(expansion, self.searched(field)?, text))
    }

    fn in_fields(&self, expansion: &Expansion, fields: &[Field]) -> Result<ExpandedQuery> {
        let fields = fields.iter().map(|&field| self.searched(field));
        Ok(query(expansion, fields.collect::<Result<_>>()?))
    }

    fn searched(&self, field: Field) -> Result<Searched> {
        let boost = self.boosts.iter().rfind(|&&(held, _)| held == field);
        Searched::new(&self.index, field, boost.map_or(1.0, |&(_, boost)| boost))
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
