//! Builds a graph with hnsw_rs and flattens it.
//!
//! hnsw_rs's own dump is slow to load and panics on damage, so only its links are kept.

use std::collections::BTreeMap;

use hnsw_rs::prelude::{Distance, Hnsw};
use rayon::prelude::*;
use rustc_hash::FxHashMap;

use super::NO_TWIN;
use crate::error::Result;
use crate::math::{Vector, VectorRef};
use crate::progress::{Reporter, Stage};
use crate::store::blocks::BlockWriter;
use crate::store::tables::Lists;
use crate::term::Lang;

/// Below this many vectors a scan is as fast as a walk, and exact.
const FEWEST_LINKED: usize = 1024;
const LINKS: usize = 16;
const BUILD_BREADTH: usize = 64;
const MOST_LAYERS: usize = 16;
/// hnsw_rs can lose the first points if they race for the entry.
const INSERTED_IN_ORDER: usize = 64;
const REPORT_EVERY: usize = 2048;

/// hnsw_rs copies each point. Giving it one reference as the point spares copying the vectors.
struct Cosine;

impl<'a> Distance<VectorRef<'a>> for Cosine {
    fn eval(&self, a: &[VectorRef<'a>], b: &[VectorRef<'a>]) -> f32 {
        // hnsw_rs asserts that no distance is negative, which rounding could break.
        (1.0 - a[0].dot(b[0])).max(0.0)
    }
}

pub(in crate::store) fn write(
    out: &mut BlockWriter,
    lang: &Lang,
    vectors: &[Option<Vector>],
    progress: &Reporter,
) -> Result<()> {
    let (points, twins) = distinct(vectors);
    if vectors.iter().flatten().count() < FEWEST_LINKED {
        return Ok(());
    }
    let layers = link(&points, lang, progress)?;
    let (entry, _) =
        layers.iter().rev().find_map(BTreeMap::first_key_value).expect("there are points");
    let mut ground = vec![Vec::new(); vectors.len()];
    for (&row, links) in &layers[0] {
        ground[row as usize].clone_from(links);
    }
    add_return_links(&mut ground);
    connect(&mut ground, *entry, points.iter().map(|&(row, _)| row));

    out.section(format!("{lang}/entry"), &[*entry])?;
    out.section(format!("{lang}/twins"), &twins)?;
    Lists::write(out, &format!("{lang}/0"), ground.iter().map(Vec::as_slice))?;
    for (level, layer) in layers.iter().enumerate().skip(1).filter(|(_, layer)| !layer.is_empty()) {
        out.section(format!("{lang}/{level}.rows"), &layer.keys().copied().collect::<Vec<_>>())?;
        Lists::write(out, &format!("{lang}/{level}"), layer.values().map(Vec::as_slice))?;
    }
    Ok(())
}

/// The first row of each distinct vector, and the chains of the others. Equal vectors would fill
/// each other's links and cut themselves off.
fn distinct(vectors: &[Option<Vector>]) -> (Vec<(u32, VectorRef<'_>)>, Vec<u32>) {
    let (mut points, mut twins) = (Vec::new(), vec![NO_TWIN; vectors.len()]);
    let mut last_row = FxHashMap::default();
    for (row, vector) in (0u32..).zip(vectors) {
        let Some(vector) = vector.as_ref().map(Vector::view) else { continue };
        match last_row.insert(vector.values, row) {
            Some(last) => twins[last as usize] = row,
            None => points.push((row, vector)),
        }
    }
    // Sorted lists insert one region after another, which makes a worse graph.
    points.sort_by_key(|&(row, _)| row.reverse_bits());
    (points, twins)
}

/// Each layer's links, from the ground up.
fn link(
    points: &[(u32, VectorRef<'_>)],
    lang: &Lang,
    progress: &Reporter,
) -> Result<Vec<BTreeMap<u32, Vec<u32>>>> {
    let tally = progress.start(Stage::Link, lang.as_str(), Some(points.len() as u64))?;
    let hnsw = Hnsw::new(LINKS, points.len(), MOST_LAYERS, BUILD_BREADTH, Cosine);
    let insert = |&(row, vector)| hnsw.insert_slice((&[vector], row as usize));
    let (first, rest) = points.split_at(INSERTED_IN_ORDER.min(points.len()));
    first.iter().for_each(insert);
    tally.advance(first.len() as u64)?;
    for chunk in rest.chunks(REPORT_EVERY) {
        chunk.par_iter().for_each(insert);
        tally.advance(chunk.len() as u64)?;
    }
    let mut layers = vec![BTreeMap::new(); MOST_LAYERS];
    for level in 0..MOST_LAYERS {
        for point in hnsw.get_point_indexation().get_layer_iterator(level) {
            for (layer, links) in layers.iter_mut().zip(point.get_neighborhood_id()).take(level + 1)
            {
                layer.insert(
                    point.get_origin_id() as u32,
                    links.iter().map(|link| link.d_id as u32).collect(),
                );
            }
        }
    }
    Ok(layers)
}

/// hnsw_rs drops a full row's farthest link, which is often the only way to an outlier. This
/// links each row back from its nearest neighbours.
fn add_return_links(ground: &mut [Vec<u32>]) {
    for row in 0..ground.len() as u32 {
        for near in ground[row as usize].iter().take(2).copied().collect::<Vec<_>>() {
            let links = &mut ground[near as usize];
            if links.len() < 4 * LINKS && !links.contains(&row) {
                links.push(row);
            }
        }
    }
}

/// Adds links until every one of `rows` can be reached from the entry.
fn connect(ground: &mut [Vec<u32>], entry: u32, rows: impl Iterator<Item = u32>) {
    let mut reached = vec![false; ground.len()];
    let mut last_joined = entry;
    for row in std::iter::once(entry).chain(rows) {
        if reached[row as usize] {
            continue;
        }
        if row != entry {
            let near = ground[row as usize].iter().copied().find(|&near| reached[near as usize]);
            ground[near.unwrap_or(last_joined) as usize].push(row);
            last_joined = row;
        }
        let mut open = vec![row];
        while let Some(next) = open.pop() {
            if !std::mem::replace(&mut reached[next as usize], true) {
                open.extend(&ground[next as usize]);
            }
        }
    }
}
