//! The HNSW graph (Malkov and Yashunin 2018) of one language in one segment, as a flat file.

mod build;
mod ground;
mod link;
#[cfg(test)]
mod tests;
mod walk;

use std::sync::Arc;

use rustc_hash::FxHashSet;

pub(crate) use build::Links;
#[cfg(feature = "bench")]
pub(crate) use link::{EF, LINKS};

use self::build::NO_TWIN;
use self::walk::Walk;
use super::vectors::VectorTable;
use crate::error::Result;
use crate::math::{Scored, VectorRef};
use crate::store::{Array, BlockFile, Lists};

#[derive(Debug)]
pub(crate) struct Graph {
    entry: u32,
    /// Highest first: the sorted rows of each layer above the ground, and their links.
    upper: Vec<(Array<u32>, Lists<u32>)>,
    ground: Lists<u32>,
    /// The next row with the very same vector. Only the first of a chain is linked.
    twins: Array<u32>,
}

impl Graph {
    /// Returns `None` for a language too small to have a graph.
    pub fn open(file: &Arc<BlockFile>, table: &str) -> Result<Option<Graph>> {
        let name = |part: &str| format!("{table}/{part}");
        if !file.has(&name("entry")) {
            return Ok(None);
        }
        let mut upper = Vec::new();
        for layer in (1..).map(|level| format!("{table}/{level}")).take_while(|own| file.has(own)) {
            let rows = Array::open(file, &format!("{layer}.rows"))?;
            upper.insert(0, (rows, Lists::open(file, &layer)?));
        }
        Ok(Some(Graph {
            entry: Array::open(file, &name("entry"))?.get(0)?,
            upper,
            ground: Lists::open(file, &name("0"))?,
            twins: Array::open(file, &name("twins"))?,
        }))
    }

    /// At least the `limit` nearest accepted rows that a walk finds, with their twins, in no order. The
    /// walk keeps `ef` rows in view, and passes through those that are not accepted.
    pub fn search(
        &self,
        vectors: &VectorTable,
        query: VectorRef<'_>,
        [limit, ef]: [usize; 2],
        accept: &impl Fn(u32) -> Result<bool>,
    ) -> Result<Vec<Scored>> {
        let walk = Walk { vectors, query };
        let mut start = walk.score(self.entry)?;
        for (rows, links) in &self.upper {
            let rows = rows.all()?;
            let links = |row| rows.binary_search(&row).map_or(Ok(&[][..]), |at| links.get(at));
            start = walk.greedily(start, links)?;
        }
        // Every row can be reached from the entry, but not from wherever the descent ends.
        let (starts, ground) = ([start.id, self.entry], &self.ground);
        let accepted = |rows: Vec<Scored>| -> Result<Vec<Scored>> {
            let mut found = Vec::with_capacity(limit.min(256));
            for first in rows {
                if found.len() >= limit {
                    break;
                }
                found.extend(accept(first.id)?.then_some(first));
                let twins = self.accepted_twins(first.id, accept)?;
                found.extend(twins.into_iter().map(|id| Scored { id, ..first }));
            }
            Ok(found)
        };
        // Asking of each row whether it is accepted costs as much as its vector, and nearly all are.
        let found =
            accepted(walk.broadly(&starts, ef.max(limit + limit / 8), ground, |_| Ok(true))?)?;
        if found.len() >= limit {
            return Ok(found);
        }
        let counts = |row| Ok(accept(row)? || !self.accepted_twins(row, accept)?.is_empty());
        accepted(walk.broadly(&starts, ef, ground, counts)?)
    }

    /// The rows that a walk can reach, in an order that keeps near ones together.
    pub fn tour(&self) -> Result<Vec<u32>> {
        let (mut reached, mut open) = (vec![false; self.ground.len()], vec![self.entry]);
        let mut tour = Vec::with_capacity(reached.len());
        while let Some(row) = open.pop() {
            let seen = reached.get_mut(row as usize);
            let seen = seen.ok_or_else(|| self.twins.damaged("a link leads to no term"))?;
            if !std::mem::replace(seen, true) {
                tour.push(row);
                let is_new = |&&row: &&u32| reached.get(row as usize) != Some(&true);
                open.extend(self.ground.get(row as usize)?.iter().rev().filter(is_new));
                open.extend(self.next_twin(row)?);
            }
        }
        Ok(tour)
    }

    /// The first row with a vector that no walk can reach.
    pub fn unreachable(&self, vectors: &VectorTable) -> Result<Option<u32>> {
        for (rows, links) in &self.upper {
            for &row in rows.all()?.iter().chain(links.items()?) {
                vectors.get(row)?;
            }
        }
        let reached = FxHashSet::from_iter(self.tour()?);
        let mut rows = (0..).zip(vectors.all()?).filter_map(|(row, vector)| vector.and(Some(row)));
        Ok(rows.find(|row| !reached.contains(row)))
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
