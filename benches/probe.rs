//! The measurements that `scale.py` needs from inside a process. Prints one JSON object.
//!
//! `probe INDEX FROM TO STORED.txt UNSEEN.txt FOLDER`. The graph's vectors are left in the folder.

use std::error::Error;
use std::fs;
use std::path::Path;
use std::time::Instant;

use serde_json::{Value, json};
use termbridge::eval::bench::BareGraph;
use termbridge::{Answer, Index, Pair};

type Outcome<T> = Result<T, Box<dyn Error>>;

const OPENINGS: usize = 201;
const GRAPH_QUERIES: usize = 2000;
const EFS: [usize; 9] = [10, 16, 24, 32, 48, 64, 96, 128, 256];
/// The fastest of so many passes counts, for the peer too.
const PASSES: usize = 3;

fn main() -> Outcome<()> {
    let arguments: Vec<String> =
        std::env::args().skip(1).filter(|word| word != "--bench").collect();
    let [index, from, to, stored, unseen, folder] = &arguments[..] else {
        eprintln!("benches/scale.py runs this");
        return Ok(());
    };
    let mut figures = json!({"open": opening(Path::new(index), from, to)?});
    let opened = Index::options().phrase_cache(0).open(index)?;
    opened.warm_up()?;
    let pair = opened.snapshot().pair(from, to)?;
    for (kind, file) in [("stored", stored), ("unseen", unseen)] {
        figures[kind] = lookups(&pair, &fs::read_to_string(file)?.lines().collect::<Vec<_>>())?;
    }
    figures["graph"] = graph(Path::new(index), from, to, Path::new(folder))?;
    println!("{figures}");
    Ok(())
}

fn timed<T>(work: impl FnOnce() -> termbridge::Result<T>) -> Outcome<(f64, T)> {
    let start = Instant::now();
    let result = work()?;
    Ok((start.elapsed().as_secs_f64(), result))
}

fn opening(index: &Path, from: &str, to: &str) -> Outcome<Value> {
    let open = || Index::open(index)?.snapshot().pair(from, to);
    let seconds = (0..OPENINGS).map(|_| Ok(timed(open)?.0)).collect::<Outcome<Vec<_>>>()?;
    // Many at once, since the system counts whole pages.
    let before = heap()?;
    let held = (0..OPENINGS).map(|_| open()).collect::<Result<Vec<_>, _>>()?;
    Ok(json!({"seconds": seconds, "heap": (heap()? - before) / held.len()}))
}

/// The bytes of the process that no file backs.
fn heap() -> Outcome<usize> {
    let status = fs::read_to_string("/proc/self/status")?;
    let size = status.split("RssAnon:").nth(1).and_then(|rest| rest.split_whitespace().next());
    Ok(size.ok_or("no RssAnon")?.parse::<usize>()? * 1024)
}

fn lookups(pair: &Pair, queries: &[&str]) -> Outcome<Value> {
    let exact = pair.clone().exact(true).lookup_batch(queries)?;
    let walked = pair.lookup_batch(queries)?;
    let latencies = queries.iter().map(|query| Ok(timed(|| pair.lookup(query))?.0));
    let terms = |answers: Vec<Answer>| -> Vec<Vec<String>> {
        answers.iter().map(|hits| hits.iter().map(|hit| hit.term().to_owned()).collect()).collect()
    };
    Ok(json!({
        "latencies": latencies.collect::<Outcome<Vec<_>>>()?,
        "batch": timed(|| pair.lookup_batch(queries))?.0,
        "hits": terms(walked),
        "exact": terms(exact),
    }))
}

fn values(graph: &BareGraph) -> Outcome<Vec<&[i8]>> {
    Ok(graph.rows()?.iter().map(|row| row.values()).collect())
}

fn graph(index: &Path, from: &str, to: &str, folder: &Path) -> Outcome<Value> {
    let (source, target) = (BareGraph::open(index, from)?, BareGraph::open(index, to)?);
    let mut queries = values(&source)?;
    queries.truncate(GRAPH_QUERIES);
    fs::write(folder.join("queries.i8"), bytemuck::cast_slice(&queries.concat()))?;
    fs::write(folder.join("targets.i8"), bytemuck::cast_slice(&values(&target)?.concat()))?;
    let mut sweep = Vec::new();
    for ef in EFS {
        let pass =
            || queries.iter().map(|query| target.search(query, ef)).collect::<Result<Vec<_>, _>>();
        let passes = (0..PASSES).map(|_| timed(pass)).collect::<Outcome<Vec<_>>>()?;
        let seconds = passes.iter().map(|pass| pass.0).fold(f64::MAX, f64::min);
        sweep.push(json!({"ef": ef, "seconds": seconds, "rows": passes[0].1}));
    }
    Ok(json!({"width": queries[0].len(), "build": timed(|| target.build())?.0, "sweep": sweep}))
}
