//! The terms that share a concept. They are evidence for each other: their mean says what the concept
//! is about, and their differences show what may differ without changing the meaning.

use std::collections::BTreeMap;

use rayon::prelude::*;

use super::metric::View;
use crate::error::Result;
use crate::math::VectorRef;
use crate::store::ranking::{Metric, Synonyms};
use crate::store::{Lexicon, TermId};

/// A concept with more terms is known by its first ones.
const MOST_SYNONYMS: usize = 32;
/// More pairs of synonyms would not change the metric.
const MOST_PAIRS: usize = 4000;

impl Synonyms {
    /// The sets of a language, which have yet to be [measured](Self::measured).
    pub fn gather(lexicon: &Lexicon) -> Result<Synonyms> {
        let mut concepts = BTreeMap::<_, Vec<TermId>>::new();
        for used in lexicon.uses_since(0)?.into_iter().filter(|used| used.is_in_concept()) {
            concepts.entry(used.record).or_default().push(used.term);
        }
        let (mut sets, mut rows) = (Vec::new(), Vec::new());
        for mut terms in concepts.into_values() {
            // A term is there once for each of its tags.
            terms.sort_unstable();
            terms.dedup();
            if terms.len() > 1 {
                rows.resize(lexicon.len() as usize, 0);
                for &id in &terms {
                    if rows[id as usize] == 0 {
                        rows[id as usize] = sets.len() as u32 + 1;
                    }
                }
                terms.truncate(MOST_SYNONYMS);
                sets.push(terms);
            }
        }
        let (sets, rows) = (sets.into_iter().collect(), rows.into_iter().collect());
        Ok(Synonyms { sets, rows, ..Synonyms::default() })
    }

    /// The vectors of a sample of the pairs of synonyms.
    pub fn pairs<'a>(&self, lexicon: &'a Lexicon) -> Result<Vec<[VectorRef<'a>; 2]>> {
        let mut pairs = Vec::new();
        for row in (0..self.sets.len()).step_by(self.sets.item_count() / MOST_PAIRS + 1) {
            let all = self.vectors(row, lexicon)?;
            // Neighbours in a set are often spelt much the same, so each term gets a distant one.
            let others = all.iter().cycle().skip(all.len() / 2);
            pairs.extend(all.iter().zip(others).skip(1).map(|(&a, &b)| [a, b]));
        }
        Ok(pairs)
    }

    pub fn measured(&self, lexicon: &Lexicon, metric: &Metric, centre: &[f32]) -> Result<Synonyms> {
        let length = |row| metric.squared_length(&self.vectors(row, lexicon)?, centre);
        let lengths: Vec<f32> =
            (0..self.sets.len()).into_par_iter().map(length).collect::<Result<_>>()?;
        Ok(Synonyms { squared_lengths: lengths.into_iter().collect(), ..self.clone() })
    }

    /// The mean number of a concept's terms, where a term with no synonym counts as a concept.
    pub fn terms_per_concept(&self) -> f32 {
        let (terms, surplus) =
            (self.rows.len(), self.sets.item_count().saturating_sub(self.sets.len()));
        terms.max(1) as f32 / terms.saturating_sub(surplus).max(1) as f32
    }

    /// The row of a term's set, if it has synonyms.
    pub fn row(&self, id: TermId) -> Result<Option<usize>> {
        let row = if (id as usize) < self.rows.len() { self.rows.get(id as usize)? } else { 0 };
        Ok((row as usize).checked_sub(1))
    }

    /// The adapted cosine of a query with a set's mean.
    pub fn cosine(&self, row: usize, lexicon: &Lexicon, query: &View) -> Result<f32> {
        Ok(query.cosine(&self.vectors(row, lexicon)?, self.squared_lengths.get(row)?))
    }

    fn vectors<'a>(&self, row: usize, lexicon: &'a Lexicon) -> Result<Vec<VectorRef<'a>>> {
        self.sets.get(row)?.iter().filter_map(|&id| lexicon.vector(id).transpose()).collect()
    }
}
