//! One language's HNSW graph beside that of hnsw_rs, on the same vectors and with the same kernel.
//!
//! `cargo bench --features bench --bench graph -- INDEX FROM TO`

use std::error::Error;
use std::path::Path;
use std::time::Instant;

use hnsw_rs::prelude::{Distance, Hnsw};
use termbridge::eval::bench::{BareGraph, SETTINGS, StoredVector};

const QUERIES: usize = 1000;

struct Cosine;

impl Distance<StoredVector<'_>> for Cosine {
    fn eval(&self, a: &[StoredVector<'_>], b: &[StoredVector<'_>]) -> f32 {
        (1.0 - a[0].cosine(b[0])).max(0.0)
    }
}

fn timed<T>(work: impl FnOnce() -> T) -> (f64, T) {
    let start = Instant::now();
    let result = work();
    (start.elapsed().as_secs_f64(), result)
}

fn main() -> Result<(), Box<dyn Error>> {
    let arguments: Vec<String> =
        std::env::args().skip(1).filter(|word| word != "--bench").collect();
    let [index, from, to] = &arguments[..] else {
        eprintln!("give a compacted index and two of its languages");
        return Ok(());
    };
    let (source, graph) =
        (BareGraph::open(Path::new(index), from)?, BareGraph::open(Path::new(index), to)?);
    let (mut queries, terms) = (source.rows()?, graph.rows()?);
    queries.truncate(QUERIES);

    let reference = Hnsw::new(SETTINGS.0, terms.len(), 16, SETTINGS.1, Cosine);
    let items = terms.iter().map(|row| (std::slice::from_ref(row), row.id as usize)).collect();
    let (own, built) = timed(|| graph.build());
    built?;
    println!("build: {own:.2} s ({:.2} s)", timed(|| reference.parallel_insert_slice(&items)).0);

    // At this `ef` every vector is scanned.
    let exact = queries.iter().map(|query| graph.search(query.values(), terms.len()));
    let exact = exact.collect::<Result<Vec<_>, _>>()?;
    let measure = |search: &dyn Fn(usize) -> Vec<u32>| {
        let (seconds, found) = timed(|| Vec::from_iter((0..queries.len()).map(search)));
        let right = found.iter().zip(&exact);
        let right =
            right.map(|(found, exact)| found.iter().filter(|id| exact.contains(id)).count());
        let (right, count) = (right.sum::<usize>() as f64, queries.len() as f64);
        format!("recall@10 {:.3} at {:.0} a second", right / count / 10.0, count / seconds)
    };
    for ef in [16, 32, 64, 128] {
        let own = measure(&|at| graph.search(queries[at].values(), ef).unwrap_or_default());
        let theirs = measure(&|at| {
            reference.search(&[queries[at]], 10, ef).iter().map(|found| found.d_id as u32).collect()
        });
        println!("ef {ef}: {own} ({theirs})");
    }
    Ok(())
}
