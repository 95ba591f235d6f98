//! Builds a graph in which every row can be reached, and writes it.

use rustc_hash::FxHashMap;

use super::ground::Ground;
use super::link::{LINKS, Layer, Linker};
use crate::error::Result;
use crate::progress::{Reporter, Stage};
use crate::store::segment::vectors::VectorTable;
use crate::store::{BlockWriter, Budget, Lists};

/// Ends a chain of twins.
pub(super) const NO_TWIN: u32 = u32::MAX;

/// Below this many vectors a scan is as fast as a walk, and exact.
const FEWEST_LINKED: usize = 1024;

/// A [`Graph`](super::Graph) that is not written yet.
pub(crate) struct Links {
    entry: u32,
    upper: Vec<Layer>,
    ground: Ground,
    twins: Vec<u32>,
}

impl Links {
    /// Returns `None` for a language too small to have a graph.
    pub fn build(
        vectors: &VectorTable,
        name: &str,
        budget: &Budget,
        progress: &Reporter,
    ) -> Result<Option<Links>> {
        if vectors.all()?.flatten().count() < FEWEST_LINKED {
            return Ok(None);
        }
        let (rows, twins) = distinct(vectors)?;
        let tally = progress.start(Stage::Link, name, Some(rows.len() as u64))?;
        let Linker { entry, upper, mut ground, .. } = Linker::link(vectors, &rows, budget, &tally)?;
        add_return_links(&mut ground);
        connect(&mut ground, entry, rows.into_iter());
        Ok(Some(Links { entry, upper, ground, twins }))
    }

    pub fn write(&self, out: &mut BlockWriter, name: &str) -> Result<()> {
        out.section(format!("{name}/entry"), &[self.entry])?;
        out.section(format!("{name}/twins"), &self.twins)?;
        let ground = (0..self.ground.len()).map(|row| self.ground.links(row));
        Lists::write(out, &format!("{name}/0"), ground)?;
        for (level, layer) in (1..).zip(self.upper.iter().rev()) {
            let rows: Vec<u32> = layer.iter().map(|&(row, _)| row).collect();
            out.section(format!("{name}/{level}.rows"), &rows)?;
            let links = layer.iter().map(|(_, links)| &links[..]);
            Lists::write(out, &format!("{name}/{level}"), links)?;
        }
        Ok(())
    }
}

/// The first row of each distinct vector, and the chains of the others. Equal vectors would fill
/// each other's links and cut themselves off.
fn distinct(vectors: &VectorTable) -> Result<(Vec<u32>, Vec<u32>)> {
    let (mut rows, mut twins) = (Vec::new(), vec![NO_TWIN; vectors.len() as usize]);
    let mut last_row = FxHashMap::default();
    for (row, vector) in (0u32..).zip(vectors.all()?) {
        let Some(vector) = vector else { continue };
        match last_row.insert(vector.values, row) {
            Some(last) => twins[last as usize] = row,
            None => rows.push(row),
        }
    }
    // Sorted lists insert one region after another, which makes a worse graph.
    rows.sort_by_key(|row| row.reverse_bits());
    Ok((rows, twins))
}

/// A full row drops its farthest links, which are often the only way to an outlier. This
/// links each row back from its nearest neighbours.
fn add_return_links(ground: &mut Ground) {
    for row in 0..ground.len() {
        for near in ground.links(row).iter().take(2).copied().collect::<Vec<_>>() {
            let links = ground.links(near);
            if links.len() < 4 * LINKS && !links.contains(&row) {
                ground.add(near, row);
            }
        }
    }
}

/// Adds links until every one of `rows` can be reached from the entry.
fn connect(ground: &mut Ground, entry: u32, rows: impl Iterator<Item = u32>) {
    let mut reached = vec![false; ground.len() as usize];
    let mut last_joined = entry;
    for row in std::iter::once(entry).chain(rows) {
        if reached[row as usize] {
            continue;
        }
        if row != entry {
            let near = ground.links(row).iter().copied().find(|&near| reached[near as usize]);
            ground.add(near.unwrap_or(last_joined), row);
            last_joined = row;
        }
        let mut open = vec![row];
        while let Some(next) = open.pop() {
            if !std::mem::replace(&mut reached[next as usize], true) {
                open.extend(ground.links(next).iter().filter(|&&link| !reached[link as usize]));
            }
        }
    }
}
