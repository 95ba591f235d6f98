//! A language's terms by their similarity to a query, in vectors or in n-grams.

use bytemuck::Pod;
use rayon::prelude::*;
use rustc_hash::FxHashMap;

use super::segment::LanguageSlice;
use crate::error::Result;
use crate::math::{Scored, Top, Vector, VectorRef};
use crate::store::{Budget, Lexicon, Scratch, TermId};

/// The most postings that one search by n-grams reads in a segment. Common n-grams say little,
/// and reading them all would make a build quadratic.
const POSTINGS_BUDGET: usize = 2048;

/// So many lists beside the rarest leave few terms that lack another of the n-grams.
const INTERSECTED: usize = 2;

/// The mean of so many vectors is within a few hundredths of that of all.
const CENTRE_SAMPLE: u32 = 2048;

const MAPPED_AT_ONCE: usize = 32_768;

/// How to look for the nearest terms.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Search {
    pub limit: usize,
    /// HNSW's name for the rows that a walk of the graph keeps in view. `None` scans every vector.
    pub ef: Option<usize>,
}

impl Lexicon {
    /// The accepted terms with the highest cosine to the query, best first.
    pub fn nearest(
        &self,
        query: VectorRef<'_>,
        search: Search,
        accept: &impl Fn(TermId) -> Result<bool>,
    ) -> Result<Vec<Scored>> {
        let mut top = Top::new(search.limit);
        for (first, slice) in &self.slices {
            let ef = search.ef.map(|ef| ef.max(search.limit));
            // A walk that must keep a good part of the rows in view is slower than a scan.
            if let (Some(graph), Some(ef)) = (&slice.graph, ef)
                && ef < slice.terms.len() as usize / 8
            {
                for row in graph
                    .search(&slice.vectors, query, [search.limit, ef], &|row| accept(first + row))?
                {
                    top.offer(Scored { id: first + row.id, ..row });
                }
                continue;
            }
            for (id, vector) in (*first..).zip(slice.vectors.all()?) {
                let Some(vector) = vector else { continue };
                let scored = Scored { id, score: query.dot(vector) };
                if top.admits(scored) && accept(id)? {
                    top.offer(scored);
                }
            }
        }
        Ok(top.best_first())
    }

    /// The accepted terms that hold the most weight of these n-grams or pieces for their length,
    /// best first. A rare unit weighs more, and the rarest are read first.
    pub fn sharing(
        &self,
        units: &[(u32, f32)],
        limit: usize,
        accept: &impl Fn(TermId) -> Result<bool>,
    ) -> Result<Vec<Scored>> {
        let mut top = Top::new(limit);
        for (first, index) in self.indexes() {
            let (postings, lengths) = (index.units()?, index.lengths()?);
            let mut lists = Vec::with_capacity(units.len());
            for &(key, weight) in units {
                lists.extend(postings.list_of(key)?.map(|list| (list, weight)));
            }
            lists.sort_by_key(|(list, _)| list.doc_freq);
            let mut budget = POSTINGS_BUDGET.max(limit);
            let mut shared = FxHashMap::<u32, f32>::with_capacity_and_hasher(
                POSTINGS_BUDGET,
                Default::default(),
            );
            for (list, weight) in lists {
                if list.doc_freq as usize > budget && !shared.is_empty() {
                    break;
                }
                let weight = weight * ((self.len() + 1) as f32 / (list.doc_freq as f32 + 0.5)).ln();
                postings.read(&list, budget, |row| *shared.entry(row).or_default() += weight)?;
                budget = budget.saturating_sub(list.doc_freq as usize);
            }
            for (row, weight) in shared {
                let length = lengths.fieldnorm(row).max(1) as f32;
                let scored = Scored { id: first + row, score: weight / length.sqrt() };
                if top.admits(scored) && accept(scored.id)? {
                    top.offer(scored);
                }
            }
        }
        Ok(top.best_first())
    }

    /// The shortest accepted terms that have all of these n-grams, or at least the rarest few.
    pub fn having(
        &self,
        grams: &[u32],
        limit: usize,
        accept: &impl Fn(TermId) -> Result<bool>,
    ) -> Result<Vec<Scored>> {
        let mut top = Top::new(limit);
        for (first, index) in self.indexes() {
            let (postings, lengths) = (index.units()?, index.lengths()?);
            let lists = grams.iter().map(|&key| postings.list_of(key));
            let Some(mut lists) = lists.collect::<Result<Option<Vec<_>>>>()? else { continue };
            lists.sort_by_key(|list| list.doc_freq);
            let Some((rarest, others)) = lists.split_first() else { continue };
            let mut rows = Vec::new();
            postings.read(rarest, POSTINGS_BUDGET, |row| rows.push(row))?;
            for list in others.iter().take(INTERSECTED) {
                postings.retain(list, &mut rows)?;
            }
            for row in rows {
                let scored = Scored { id: first + row, score: -(lengths.fieldnorm(row) as f32) };
                if top.admits(scored) && accept(scored.id)? {
                    top.offer(scored);
                }
            }
        }
        Ok(top.best_first())
    }

    /// The sum of the vectors of the terms that are one word, and the number of those. Both are
    /// estimated from a sample, once for each segment. The sum of no vectors is empty.
    pub fn word_sum(&self) -> Result<(Vec<f32>, f32)> {
        let (mut sum, mut count) = (Vec::new(), 0.0);
        for (_, slice) in &self.slices {
            let (part, words) = slice.word_sum.get_or_try_init(|| slice.estimate_word_sum())?;
            sum.resize(sum.len().max(part.len()), 0.0);
            sum.iter_mut().zip(part).for_each(|(sum, x)| *sum += x);
            count += words;
        }
        Ok((sum, count))
    }

    /// The result of `work` for each id, live or not. The work runs in parallel, and similar terms
    /// follow each other, so that most of what it reads is in the cache.
    pub fn map_terms<T: Pod + Send>(
        &self,
        budget: &Budget,
        work: impl Fn(TermId) -> Result<T> + Sync,
    ) -> Result<Scratch<T>> {
        let (mut results, order) = (Scratch::zeroed(budget, self.len() as usize), self.tour()?);
        for ids in order.chunks(MAPPED_AT_ONCE) {
            let found = ids.par_iter().map(|&id| work(id)).collect::<Result<Vec<T>>>()?;
            ids.iter().zip(found).for_each(|(&id, result)| results[id as usize] = result);
        }
        Ok(results)
    }

    /// Every id, in an order that keeps like terms together.
    fn tour(&self) -> Result<Vec<TermId>> {
        let mut turns = vec![u32::MAX; self.len() as usize];
        for (first, slice) in &self.slices {
            let Some(graph) = &slice.graph else { continue };
            for (turn, row) in (*first..).zip(graph.tour()?) {
                if let Some(own) = turns.get_mut((first + row) as usize) {
                    *own = turn;
                }
            }
        }
        let mut ids: Vec<TermId> = (0..self.len()).collect();
        ids.sort_by_key(|&id| turns[id as usize]);
        Ok(ids)
    }

    /// Builds the graphs again, and drops them.
    #[cfg(feature = "bench")]
    pub fn relink(&self) -> Result<()> {
        let (budget, progress) = Default::default();
        for (_, slice) in &self.slices {
            super::segment::graph::Links::build(&slice.vectors, "", &budget, &progress)?;
        }
        Ok(())
    }
}

impl LanguageSlice {
    fn estimate_word_sum(&self) -> Result<(Vec<f32>, f32)> {
        let step = self.terms.len().div_ceil(CENTRE_SAMPLE).max(1);
        let mut sample = Vec::new();
        for row in (0..self.terms.len()).step_by(step as usize) {
            if !self.terms.text(row)?.contains(' ') {
                sample.extend(self.vectors.get(row)?);
            }
        }
        let (step, total) = (step as f32, Vector::total(sample.iter().copied()));
        Ok((total.iter().map(|x| x * step).collect(), sample.len() as f32 * step))
    }
}
