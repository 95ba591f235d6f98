//! The Rust side of rates.py: `rust_rates INDEX FROM TO QUERIES`.
//!
//! For each line of input, `batch` or a number of threads, it prints the seconds that the queries take.

use std::time::Instant;

fn main() -> Result<(), Box<dyn std::error::Error>> {
    let arguments = Vec::from_iter(std::env::args().skip(1).filter(|word| word != "--bench"));
    let [index, from, to, queries] = &arguments[..] else {
        return Err("give an index, two languages and a file of queries".into());
    };
    let pair = termbridge::Index::open(index)?.snapshot().pair(from, to)?;
    let queries = termbridge::Input::new(queries).queries()?;
    let look_up = |own: &[String]| own.iter().try_for_each(|query| pair.lookup(query).map(drop));
    for job in std::io::stdin().lines() {
        let (threads, start) = (job?.parse::<usize>(), Instant::now());
        match threads {
            Ok(threads) => std::thread::scope(|scope| {
                for own in queries.chunks(queries.len().div_ceil(threads)) {
                    scope.spawn(move || look_up(own).expect("the lookup works"));
                }
            }),
            Err(_) => drop(pair.lookup_batch(&queries)?),
        }
        println!("{}", start.elapsed().as_secs_f64());
    }
    Ok(())
}
