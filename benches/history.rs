//! Opening an index and recording one decision, with 100,000 changes in the history and with none.
//!
//! `cargo bench --bench history`. The two indexes hold the same concepts, and take turns.

use std::error::Error;
use std::path::Path;
use std::time::{Duration, Instant};

use termbridge::{Concept, Edit, Index, Model, Term, Writer};

const CONCEPTS: usize = 2_000;
const CHANGES: usize = 100_000;
const ROUNDS: usize = 200;

fn build(path: &Path, keeps_history: bool) -> termbridge::Result<()> {
    let mut writer = Writer::create(path, Model::none())?;
    for n in 0..CONCEPTS {
        let [en, fr] =
            [Term::new("en", format!("hub {n}"))?, Term::new("fr", format!("moyeu {n}"))?];
        writer.add_concept(Concept::new().with_id(n.to_string()).with_term(en).with_term(fr))?;
    }
    // Commits of many sizes leave the history in as many layers as years of work would.
    let mut next_commit = CHANGES / 2;
    for n in CONCEPTS..CHANGES {
        writer.edit(&(n % CONCEPTS).to_string(), [Edit::Definition(format!("Definition {n}."))])?;
        if n == next_commit {
            next_commit += ((CHANGES - n) * 5 / 6).max(1);
            writer.commit_without_learning()?;
        }
    }
    if keeps_history { writer.compact().map(drop) } else { writer.purge_history() }
}

fn main() -> Result<(), Box<dyn Error>> {
    let folder = tempfile::tempdir()?;
    let paths = ["none", "long"].map(|name| folder.path().join(name));
    build(&paths[0], false)?;
    build(&paths[1], true)?;
    let mut times: [[Vec<Duration>; 2]; 2] = Default::default();
    for round in 0..ROUNDS {
        for (side, path) in paths.iter().enumerate() {
            let start = Instant::now();
            Index::open(path)?.snapshot().pair("en", "fr")?;
            times[0][side].push(start.elapsed());

            let (start, mut writer) = (Instant::now(), Writer::open(path)?);
            writer.accept(
                Term::new("en", format!("hub {round}"))?,
                Term::new("fr", format!("axe {round}"))?,
            )?;
            writer.commit_without_learning()?;
            times[1][side].push(start.elapsed());
        }
    }
    println!("job\tms with none\tms with {CHANGES}\tratio of medians\tratio of means");
    for (job, mut sides) in ["open", "open and decide"].into_iter().zip(times) {
        sides.iter_mut().for_each(|side| side.sort());
        let [none, long] = sides.each_ref().map(|side| side[ROUNDS / 2].as_secs_f64() * 1e3);
        let [all_none, all_long] = sides.map(|side| side.iter().sum::<Duration>().as_secs_f64());
        println!("{job}\t{none:.2}\t{long:.2}\t{:.2}\t{:.2}", long / none, all_long / all_none);
    }
    Ok(())
}
