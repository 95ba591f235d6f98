//! Inserts rows into a graph, a batch at a time.
//!
//! A batch searches the graph as it stood before, and then each row that it linked to is updated by
//! one thread. So nothing is locked, and the graph is the same on any number of threads.

use rayon::prelude::*;

use super::ground::Ground;
use super::walk::Walk;
use crate::error::Result;
use crate::math::{Scored, VectorRef};
use crate::progress::Tally;
use crate::store::Budget;
use crate::store::segment::vectors::VectorTable;

/// The number of links that a new row takes. Links back from later rows may double that number.
pub(crate) const LINKS: usize = 24;
pub(crate) const EF: usize = 100;
/// A link is redundant if a kept one is this many times nearer to its end. HNSW's own rule, 1,
/// leaves terms too few links, since they cluster tightly.
const REDUNDANT: f32 = 1.3;
/// Each layer has this many times the rows of the one above.
const GROWTH: usize = 16;
/// The rows of a batch cannot find each other, so they must be few beside those before them.
const BATCHES_TO_DOUBLE: usize = 64;
const LARGEST_BATCH: usize = 65_536;

/// A layer above the ground: its rows, sorted, each with its links.
pub(super) type Layer = Vec<(u32, Vec<u32>)>;

pub(super) struct Linker<'a> {
    vectors: &'a VectorTable,
    pub entry: u32,
    /// Highest first. Each is the ground as it stood when it had fewer rows.
    pub upper: Vec<Layer>,
    pub ground: Ground,
}

impl<'a> Linker<'a> {
    /// `rows` are shuffled, not empty, and have distinct vectors.
    pub fn link(
        vectors: &'a VectorTable,
        rows: &[u32],
        budget: &Budget,
        tally: &Tally<'_>,
    ) -> Result<Linker<'a>> {
        let ground = Ground::new(vectors.len(), 2 * LINKS, budget);
        let mut linker = Linker { vectors, entry: rows[0], upper: Vec::new(), ground };
        let mut done = 1;
        tally.advance(1)?;
        for level in (0..=rows.len().ilog(GROWTH)).rev() {
            let size = rows.len() / GROWTH.pow(level);
            while done < size {
                let end = size.min(done + (done / BATCHES_TO_DOUBLE).clamp(1, LARGEST_BATCH));
                linker.insert(&rows[done..end])?;
                tally.advance((end - done) as u64)?;
                done = end;
            }
            if level > 0 {
                let links = |&row: &u32| (row, linker.ground.links(row).to_vec());
                let mut layer: Layer = rows[..size].iter().map(links).collect();
                layer.sort_unstable();
                linker.upper.push(layer);
            }
        }
        Ok(linker)
    }

    fn insert(&mut self, batch: &[u32]) -> Result<()> {
        // Rows that descend alike are near each other, so in this order most of what a walk reads is in the cache.
        let descents = batch.par_iter().map(|&row| Ok((self.descent(row)?, row)));
        let mut descents = descents.collect::<Result<Vec<_>>>()?;
        descents.par_sort_unstable();
        let link = |(path, row): &(Vec<u32>, u32)| Ok((*row, self.neighbours(*row, path)?));
        let found = descents.par_iter().map(link).collect::<Result<Vec<_>>>()?;
        let mut back = Vec::with_capacity(batch.len() * LINKS);
        for (row, links) in found {
            back.extend(links.iter().map(|&near| (near, row)));
            self.ground.set(row, &links);
        }
        back.par_sort_unstable();
        let extend = |same: &[(u32, u32)]| {
            Ok((same[0].0, self.extended(same[0].0, same.iter().map(|link| link.1))?))
        };
        let extended =
            back.par_chunk_by(|a, b| a.0 == b.0).map(extend).collect::<Result<Vec<_>>>()?;
        extended.into_iter().for_each(|(row, links)| self.ground.set(row, &links));
        Ok(())
    }

    /// The row at which a walk toward this one ends in each upper layer.
    fn descent(&self, row: u32) -> Result<Vec<u32>> {
        let (walk, mut path) = (self.toward(row)?, Vec::with_capacity(self.upper.len()));
        let mut nearest = walk.score(self.entry)?;
        for layer in &self.upper {
            let position = |row| layer.binary_search_by_key(&row, |(row, _)| *row);
            let links = |row| Ok(position(row).map_or(&[][..], |at| &layer[at].1));
            nearest = walk.greedily(nearest, links)?;
            path.push(nearest.id);
        }
        Ok(path)
    }

    fn neighbours(&self, row: u32, descent: &[u32]) -> Result<Vec<u32>> {
        let start = *descent.last().unwrap_or(&self.entry);
        self.diverse(&self.toward(row)?.broadly(&[start], EF, &self.ground, |_| Ok(true))?, LINKS)
    }

    /// A row's links with some more, thinned out if they have become too many.
    fn extended(&self, row: u32, more: impl Iterator<Item = u32>) -> Result<Vec<u32>> {
        let links: Vec<u32> = self.ground.links(row).iter().copied().chain(more).collect();
        if links.len() <= 2 * LINKS {
            return Ok(links);
        }
        let walk = self.toward(row)?;
        links.iter().for_each(|&link| self.vectors.prefetch(link));
        let mut scored =
            links.into_iter().map(|link| walk.score(link)).collect::<Result<Vec<_>>>()?;
        scored.sort_unstable_by(|a, b| b.cmp(a));
        // Some room is left, or the next link would start this again.
        self.diverse(&scored, 2 * LINKS - LINKS / 4)
    }

    /// The nearest candidates that no nearer one leads to. They come best first.
    fn diverse(&self, candidates: &[Scored], most: usize) -> Result<Vec<u32>> {
        let (mut links, mut kept) = (Vec::with_capacity(most), Vec::with_capacity(most));
        for &Scored { id, score } in candidates {
            let vector = self.toward(id)?.query;
            let covers =
                |other: &VectorRef<'_>| REDUNDANT * (1.0 - other.dot(vector)) <= 1.0 - score;
            if !kept.iter().any(covers) {
                links.push(id);
                kept.push(vector);
            }
            if links.len() == most {
                break;
            }
        }
        Ok(links)
    }

    fn toward(&self, row: u32) -> Result<Walk<'a>> {
        let query = self.vectors.get(row)?.expect("only rows with a vector are linked");
        Ok(Walk { vectors: self.vectors, query })
    }
}
