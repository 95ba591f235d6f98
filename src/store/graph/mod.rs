//! The HNSW graph of one language in one segment: built by hnsw_rs, searched from a flat file.

mod build;

use std::collections::BinaryHeap;
use std::sync::Arc;

pub(super) use build::write;

use super::blocks::BlockFile;
use super::tables::{Array, Lists};
use super::vectors::VectorTable;
use crate::error::Result;
use crate::math::{Scored, Top, VectorRef};
use crate::term::Lang;

/// Ends a chain of twins.
const NO_TWIN: u32 = u32::MAX;

#[derive(Debug)]
pub(super) struct Graph {
    entry: u32,
    /// Highest first: the sorted rows of each layer above the ground, and their links.
    upper: Vec<(Array<u32>, Lists<u32>)>,
    ground: Lists<u32>,
    /// The next row with the very same vector. Only the first of a chain is linked.
    twins: Array<u32>,
}

impl Graph {
    /// Returns `None` for a language too small to have a graph.
    pub fn open(file: &Arc<BlockFile>, lang: &Lang) -> Result<Option<Graph>> {
        let name = |part: &str| format!("{lang}/{part}");
        if !file.has(&name("entry")) {
            return Ok(None);
        }
        let mut upper = Vec::new();
        for layer in (1..).map(|level| name(&level.to_string())).take_while(|layer| file.has(layer))
        {
            upper.insert(
                0,
                (Array::open(file, &format!("{layer}.rows"))?, Lists::open(file, &layer)?),
            );
        }
        Ok(Some(Graph {
            entry: Array::open(file, &name("entry"))?.get(0)?,
            upper,
            ground: Lists::open(file, &name("0"))?,
            twins: Array::open(file, &name("twins"))?,
        }))
    }

    /// The `breadth` nearest accepted rows that a walk finds, with their twins, in no order.
    /// The walk passes through rows that are not accepted.
    pub fn search(
        &self,
        vectors: &VectorTable,
        query: VectorRef<'_>,
        breadth: usize,
        accept: &impl Fn(u32) -> Result<bool>,
    ) -> Result<Vec<Scored>> {
        let score = |id| {
            Ok(Scored { id, score: vectors.get(id)?.map_or(-1.0, |vector| query.dot(vector)) })
        };
        let mut visited = vec![0u64; (vectors.len() as usize).div_ceil(64)];
        let mut first_visit = |row: u32| {
            // A row out of range passes here, and is reported when its vector is read.
            visited.get_mut(row as usize / 64).is_none_or(|bits| {
                let bit = 1 << (row % 64);
                std::mem::replace(bits, *bits | bit) & bit == 0
            })
        };
        let (mut frontier, mut best) = (BinaryHeap::with_capacity(256), Top::new(breadth));
        // Every row can be reached from the entry, but not from wherever the descent ends.
        let mut fresh = vec![self.descend(score)?, self.entry];
        fresh.retain(|&row| first_visit(row));
        loop {
            for row in fresh.drain(..) {
                let scored = score(row)?;
                if best.admits(scored) {
                    frontier.push(scored);
                    if accept(row)? || !self.accepted_twins(row, accept)?.is_empty() {
                        best.offer(scored);
                    }
                }
            }
            let Some(next) = frontier.pop().filter(|&next| best.admits(next)) else {
                break;
            };
            fresh
                .extend(self.ground.get(next.id as usize)?.iter().filter(|&&row| first_visit(row)));
            fresh.iter().for_each(|&row| vectors.prefetch(row));
        }
        let mut found = Vec::with_capacity(breadth.min(256));
        for first in best.best_first() {
            let twins = self.accepted_twins(first.id, accept)?;
            if twins.is_empty() || accept(first.id)? {
                found.push(first);
            }
            found.extend(twins.into_iter().map(|id| Scored { id, ..first }));
        }
        Ok(found)
    }

    /// The first row with a vector that no walk can reach.
    pub fn unreachable(&self, vectors: &VectorTable) -> Result<Option<u32>> {
        for (rows, links) in &self.upper {
            rows.all()?
                .iter()
                .chain(links.items()?)
                .try_for_each(|&row| vectors.get(row).map(drop))?;
        }
        let (mut reached, mut open) = (vec![false; vectors.len() as usize], vec![self.entry]);
        while let Some(row) = open.pop() {
            let seen = reached.get_mut(row as usize);
            let seen = seen.ok_or_else(|| self.twins.damaged("a link leads to no term"))?;
            if !std::mem::replace(seen, true) {
                open.extend(self.ground.get(row as usize)?);
                open.extend(self.next_twin(row)?);
            }
        }
        let mut rows = vectors.all()?.zip(reached);
        Ok(rows.position(|(vector, reached)| vector.is_some() && !reached).map(|row| row as u32))
    }

    /// Walks greedily down the upper layers.
    fn descend(&self, score: impl Fn(u32) -> Result<Scored>) -> Result<u32> {
        let mut nearest = score(self.entry)?;
        for (rows, links) in &self.upper {
            while let Ok(at) = rows.all()?.binary_search(&nearest.id) {
                let from = nearest;
                for &row in links.get(at)? {
                    nearest = nearest.max(score(row)?);
                }
                if nearest == from {
                    break;
                }
            }
        }
        Ok(nearest.id)
    }

    fn accepted_twins(
        &self,
        mut row: u32,
        accept: &impl Fn(u32) -> Result<bool>,
    ) -> Result<Vec<u32>> {
        let mut twins = Vec::new();
        while let Some(twin) = self.next_twin(row)? {
            if accept(twin)? {
                twins.push(twin);
            }
            row = twin;
        }
        Ok(twins)
    }

    fn next_twin(&self, row: u32) -> Result<Option<u32>> {
        match self.twins.get(row as usize)? {
            NO_TWIN => Ok(None),
            twin if twin > row => Ok(Some(twin)),
            _ => Err(self.twins.damaged("a chain of equal vectors runs backwards")),
        }
    }
}
