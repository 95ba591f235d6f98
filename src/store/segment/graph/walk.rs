//! The two ways through a layer, for searching a graph and for building one.

use std::collections::BinaryHeap;

use crate::error::Result;
use crate::math::{Packed, Scored, Top, VectorRef};
use crate::store::segment::vectors::VectorTable;

/// A walk toward a vector. A layer is given as a function from a row to its links.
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

    /// Takes the best link for as long as that leads nearer.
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

    /// The `ef` nearest accepted rows, best first. It passes through those that are not.
    pub fn broadly<'l>(
        self,
        starts: &[u32],
        ef: usize,
        links: impl Fn(u32) -> Result<&'l [u32]>,
        accept: impl Fn(u32) -> Result<bool>,
    ) -> Result<Vec<Scored>> {
        let mut visited = vec![0u64; (self.vectors.len() as usize).div_ceil(64)];
        let mut first_visit = |row: u32| {
            // A row out of range passes here, and is reported when its vector is read.
            visited.get_mut(row as usize / 64).is_none_or(|bits| {
                let bit = 1 << (row % 64);
                std::mem::replace(bits, *bits | bit) & bit == 0
            })
        };
        let (mut frontier, mut best) = (BinaryHeap::with_capacity(256), Top::new(ef));
        let (mut next, mut fresh) = (starts, Vec::with_capacity(64));
        loop {
            // Without a branch, since whether a row is new cannot be predicted.
            let mut count = 0;
            fresh.resize(next.len(), 0);
            for &row in next {
                fresh[count] = row;
                count += usize::from(first_visit(row));
            }
            fresh[..count].iter().for_each(|&row| self.vectors.prefetch(row));
            for &row in &fresh[..count] {
                let scored = self.score(row)?;
                if best.admits(scored) {
                    frontier.push(scored.pack());
                    if accept(row)? {
                        best.offer(scored);
                    }
                }
            }
            match frontier.pop().map(Packed::unpack).filter(|&nearest| best.admits(nearest)) {
                Some(nearest) => next = links(nearest.id)?,
                None => return Ok(best.best_first()),
            }
        }
    }
}
