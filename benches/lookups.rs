//! Times single lookups in the library, and compares their first hits with a fuller ranking's.
//!
//! `cargo bench --bench lookups -- INDEX FROM TO QUERIES.txt [exact]`
//!
//! The fuller ranking is the one made on the spot, or with `exact` a scan of every vector.

use std::error::Error;
use std::time::Instant;
use std::{env, fs};

use termbridge::{Answer, Index};

fn main() -> Result<(), Box<dyn Error>> {
    let arguments = Vec::from_iter(env::args().skip(1).filter(|word| word != "--bench"));
    let [index, from, to, queries, rest @ ..] = &arguments[..] else {
        eprintln!("usage: cargo bench --bench lookups -- INDEX FROM TO QUERIES.txt [exact]");
        return Ok(());
    };
    let index = Index::options().phrase_cache(0).open(index)?;
    let (pair, text) = (index.snapshot().pair(from, to)?, fs::read_to_string(queries)?);
    let queries = Vec::from_iter(text.lines());

    // An explanation needs the candidates' features, so no stored answer serves it.
    let fuller =
        if rest.is_empty() { pair.clone().explain(true) } else { pair.clone().exact(true) };
    let expected = fuller.limit(1).lookup_batch(&queries)?;
    let found = pair.lookup_batch(&queries)?;
    let mut times = Vec::new();
    for query in &queries {
        let start = Instant::now();
        pair.lookup(query)?;
        times.push(1e6 * start.elapsed().as_secs_f64());
    }
    times.sort_by(f64::total_cmp);
    let at = |percent: usize| times[times.len() * percent / 100];
    println!("median {:.1} µs, 99th percentile {:.1} µs", at(50), at(99));

    let first = |answer: &Answer| answer.first().map(|hit| hit.term().to_owned());
    for least in [0.0, 0.2] {
        let is_counted =
            |answer: &Answer| answer.first().is_some_and(|hit| hit.confidence() >= least);
        let counted = expected.iter().zip(&found).filter(|(expected, _)| is_counted(expected));
        let same =
            counted.clone().filter(|(expected, found)| first(expected) == first(found)).count();
        println!(
            "the same first hit for {same} of the {} with a confidence of {least} or more",
            counted.count()
        );
    }
    Ok(())
}
