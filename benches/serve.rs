//! Eight threads query for a minute through 100 commits, and the process is watched for growth.
//!
//! `cargo bench --bench serve -- ENGLISH.txt FRENCH.txt`. It reads `/proc`, so it needs Linux.

use std::error::Error;
use std::fs;
use std::sync::atomic::{AtomicBool, AtomicU64, Ordering::Relaxed};
use std::time::{Duration, Instant};

use termbridge::{Concept, Index, Model, Term, Writer};

const COMMITS: u32 = 100;
const DURATION: Duration = Duration::from_secs(60);

fn main() -> Result<(), Box<dyn Error>> {
    let files = std::env::args().skip(1).filter(|argument| argument != "--bench");
    let lists = files.map(fs::read_to_string).collect::<Result<Vec<_>, _>>()?;
    let [english, french] = &lists[..] else {
        return Err("give an English and a French term list".into());
    };
    let queries: Vec<&str> = english.lines().collect();
    let folder = tempfile::tempdir()?;
    let mut writer = Writer::create(folder.path(), Model::minilm().fetch()?)?;
    writer.add_terms("en", &queries)?;
    writer.add_terms("fr", french.lines())?;
    stamp(&mut writer, 0)?;

    let (index, done, count) =
        (Index::open(folder.path())?, AtomicBool::new(false), AtomicU64::new(0));
    let read = || {
        while !done.load(Relaxed) {
            let pair = index.snapshot().pair("en", "fr")?;
            let [left, right] = [pair.lookup("left stamp")?, pair.lookup("right stamp")?];
            assert_eq!(left[0].term(), right[0].term(), "a torn answer");
            pair.lookup(queries[count.fetch_add(3, Relaxed) as usize % queries.len()])?;
        }
        Ok::<_, termbridge::Error>(())
    };
    let mut write = || {
        let start = Instant::now();
        println!("commit\tseconds\tlookups\theap MB\tmaps\topen files");
        for version in 1..=COMMITS {
            stamp(&mut writer, version)?;
            index.reload()?;
            std::thread::sleep((DURATION * version / COMMITS).saturating_sub(start.elapsed()));
            if version % 10 == 0 {
                println!(
                    "{version}\t{}\t{}\t{}",
                    start.elapsed().as_secs(),
                    count.load(Relaxed),
                    usage()?
                );
            }
        }
        Ok(())
    };
    std::thread::scope(|scope| {
        let readers: Vec<_> = (0..8).map(|_| scope.spawn(read)).collect();
        let written = write();
        done.store(true, Relaxed);
        readers.into_iter().try_for_each(|reader| reader.join().expect("a reader failed"))?;
        written
    })
}

/// Commits two concepts that a reader must see change together.
fn stamp(writer: &mut Writer, version: u32) -> termbridge::Result<()> {
    for name in ["left stamp", "right stamp"] {
        let terms = [Term::new("en", name)?, Term::new("fr", format!("version {version}"))?];
        writer.add_concept(
            terms.into_iter().fold(Concept::new().with_id(name), Concept::with_term),
        )?;
    }
    writer.commit().map(drop)
}

fn usage() -> Result<String, Box<dyn Error>> {
    let status = fs::read_to_string("/proc/self/status")?;
    let heap = status.split("RssAnon:").nth(1).and_then(|rest| rest.split_whitespace().next());
    let heap = heap.ok_or("no RssAnon")?.parse::<u64>()? / 1024;
    let maps = fs::read_to_string("/proc/self/maps")?.lines().count();
    Ok(format!("{heap}\t{maps}\t{}", fs::read_dir("/proc/self/fd")?.count()))
}
