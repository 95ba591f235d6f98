//! The two ways through a layer, for searching a graph and for building one.

use std::cell::Cell;
use std::collections::BinaryHeap;

use crate::error::Result;
use crate::math::{Packed, Scored, Top, VectorRef, prefetch};
use crate::store::Lists;
use crate::store::segment::vectors::VectorTable;

/// The vectors that are on their way to the cache at a time.
const PREFETCHED: usize = 16;

/// The lowest layer, whether it is stored or being built.
pub(super) trait GroundLayer {
    fn links(&self, row: u32) -> Result<&[u32]>;

    /// Fetches what [`links`](Self::links) reads first, without waiting for it.
    fn prefetch(&self, row: u32);
}

impl GroundLayer for Lists<u32> {
    #[inline]
    fn links(&self, row: u32) -> Result<&[u32]> {
        self.get(row as usize)
    }

    #[inline]
    fn prefetch(&self, row: u32) {
        self.prefetch_start(row as usize);
    }
}

/// A walk toward a vector.
#[derive(Clone, Copy)]
pub(super) struct Walk<'a> {
    pub vectors: &'a VectorTable,
    pub query: VectorRef<'a>,
}

impl Walk<'_> {
    #[inline(always)]
    pub fn score(self, id: u32) -> Result<Scored> {
        let score = self.vectors.get(id)?.map_or(-1.0, |vector| self.query.dot(vector));
        Ok(Scored { id, score })
    }

    /// Takes the best link of an upper layer for as long as that leads nearer.
    pub fn greedily<'l>(
        self,
        mut nearest: Scored,
        links: impl Fn(u32) -> Result<&'l [u32]>,
    ) -> Result<Scored> {
        loop {
            let (from, rows) = (nearest, links(nearest.id)?);
            rows.iter().for_each(|&row| self.vectors.prefetch(row));
            for &row in rows {
                nearest = nearest.max(self.score(row)?);
            }
            if nearest == from {
                return Ok(nearest);
            }
        }
    }

    /// The `ef` nearest accepted rows, best first. The walk passes through the other rows too.
    pub fn broadly(
        self,
        starts: &[u32],
        ef: usize,
        ground: &impl GroundLayer,
        accept: impl Fn(u32) -> Result<bool>,
    ) -> Result<Vec<Scored>> {
        let mut visited = Visited::among(self.vectors.len());
        let (mut frontier, mut best) = (BinaryHeap::with_capacity(256), Top::new(ef));
        let mut next = starts;
        loop {
            let fresh = visited.first_visits(next);
            fresh.iter().take(PREFETCHED).for_each(|&row| self.vectors.prefetch(row));
            // The best open row is likely the next, unless one of these overtakes it.
            if let Some(likely) = frontier.peek().copied().map(Packed::unpack) {
                prefetch(ground.links(likely.id)?);
            }
            for (at, &row) in fresh.iter().enumerate() {
                if let Some(&ahead) = fresh.get(at + PREFETCHED) {
                    self.vectors.prefetch(ahead);
                }
                let scored = self.score(row)?;
                if best.admits(scored) {
                    frontier.push(scored.pack());
                    ground.prefetch(row);
                    if accept(row)? {
                        best.offer(scored);
                    }
                }
            }
            match frontier.pop().map(Packed::unpack).filter(|&nearest| best.admits(nearest)) {
                Some(nearest) => next = ground.links(nearest.id)?,
                None => return Ok(best.best_first()),
            }
        }
    }
}

thread_local! {
    /// A bit for each row of the largest graph that the thread has walked. All are clear.
    static CLEAR_BITS: Cell<Vec<u64>> = const { Cell::new(Vec::new()) };
}

/// The rows that a walk has seen. Only their bits are cleared afterwards, so a walk costs the same in any graph.
struct Visited {
    bits: Vec<u64>,
    rows: Vec<u32>,
}

impl Visited {
    fn among(rows: u32) -> Visited {
        let mut bits = CLEAR_BITS.try_with(Cell::take).unwrap_or_default();
        bits.resize(bits.len().max((rows as usize).div_ceil(64)), 0);
        Visited { bits, rows: Vec::with_capacity(2048) }
    }

    /// Marks the rows, and returns those that were not marked.
    #[inline]
    fn first_visits(&mut self, rows: &[u32]) -> &[u32] {
        let (start, mut end) = (self.rows.len(), self.rows.len());
        self.rows.resize(start + rows.len(), 0);
        // Without a branch, since whether a row is new cannot be predicted.
        for &row in rows {
            // A row out of range passes here, and is reported when its vector is read.
            let is_new = self.bits.get_mut(row as usize / 64).is_none_or(|bits| {
                let bit = 1 << (row % 64);
                std::mem::replace(bits, *bits | bit) & bit == 0
            });
            self.rows[end] = row;
            end += usize::from(is_new);
        }
        self.rows.truncate(end);
        &self.rows[start..]
    }
}

impl Drop for Visited {
    fn drop(&mut self) {
        for &row in &self.rows {
            if let Some(bits) = self.bits.get_mut(row as usize / 64) {
                *bits = 0;
            }
        }
        _ = CLEAR_BITS.try_with(|kept| kept.set(std::mem::take(&mut self.bits)));
    }
}
