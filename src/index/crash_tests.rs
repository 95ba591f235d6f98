//! Fails, and crashes at, each write, sync and rename of each kind of commit.

use std::cell::{Cell, RefCell};
use std::path::{Path, PathBuf};
use std::rc::Rc;
use std::{fs, io};

use super::read::reader::Index;
use super::write::report::CommitReport;
use super::write::writer::Writer;
use crate::encode::{Encoder, Model};
use crate::error::{ErrorKind, Result};
use crate::store::Commit;
use crate::store::file::fail_points;
use crate::term::{Lang, Record};

struct Letters;

impl Encoder for Letters {
    fn name(&self) -> &str {
        "letters"
    }

    fn fingerprint(&self) -> &str {
        "letters"
    }

    fn dimensions(&self) -> usize {
        3
    }

    fn encode(&self, _: &Lang, phrases: &[&str]) -> Result<Vec<Option<Vec<f32>>>> {
        let vector =
            |phrase: &&str| Some(phrase.bytes().rev().cycle().take(3).map(f32::from).collect());
        Ok(phrases.iter().map(vector).collect())
    }
}

const INDEX: &str = "terms.tb";

fn create(folder: &Path, size: usize) -> Writer {
    let options = Writer::options().replace(true);
    let mut writer = options.create(folder.join(INDEX), Model::custom(Letters)).unwrap();
    writer.add_terms("en", (0..size).map(|n| format!("en{n}"))).unwrap();
    writer.add_terms("fr", (0..12).map(|n| format!("fr{n}"))).unwrap();
    writer
}

fn open(folder: &Path) -> Writer {
    Writer::options().model(Model::custom(Letters)).open(folder.join(INDEX)).unwrap()
}

fn two_segments(folder: &Path) {
    let mut writer = create(folder, 30);
    writer.commit().unwrap();
    writer.add_terms("en", ["late"]).unwrap();
    writer.commit().unwrap();
    assert_eq!(writer.commit.segment_sizes().len(), 2);
}

/// The records of an index that passes its check, or `None` where there is no index.
fn content(folder: &Path) -> Option<Vec<Record>> {
    match Index::check(folder.join(INDEX)) {
        Err(error) if error.kind() == ErrorKind::NotAnIndex => return None,
        report => assert_eq!(report.unwrap().faults(), [""; 0]),
    }
    let commit = Commit::open(&folder.join(INDEX), None).unwrap();
    Some(commit.records(0).map(|record| record.unwrap().1).collect())
}

fn copy(from: &Path, to: &Path) {
    fs::create_dir(to).unwrap();
    for entry in fs::read_dir(from).unwrap().map(|entry| entry.unwrap()) {
        match entry.path().is_dir() {
            true => copy(&entry.path(), &to.join(entry.file_name())),
            false => _ = fs::copy(entry.path(), to.join(entry.file_name())).unwrap(),
        }
    }
}

type CommitCall = fn(&mut Writer) -> Result<CommitReport>;

/// A commit works on a pool's thread, which must be the one that has the hook.
fn survives(set_up: fn(&Path), change: fn(&Path) -> Writer, commit: CommitCall) {
    let pool = rayon::ThreadPoolBuilder::new().num_threads(1).build().unwrap();
    pool.install(|| fail_at_each_point(set_up, change, commit));
}

fn fail_at_each_point(set_up: fn(&Path), change: fn(&Path) -> Writer, commit: CommitCall) {
    let root = tempfile::tempdir().unwrap();
    let (original, live) = (root.path().join("original"), root.path().join("live"));
    fs::create_dir(&original).unwrap();
    set_up(&original);

    // A copy of the folder before each change is what a crash there would leave.
    copy(&original, &live);
    let crashes = Rc::new(RefCell::new(Vec::<PathBuf>::new()));
    let (seen, watched, mut writer) = (crashes.clone(), live.clone(), change(&live));
    let photograph = move || {
        let crash = watched.with_extension(seen.borrow().len().to_string());
        copy(&watched, &crash);
        seen.borrow_mut().push(crash);
        Ok(())
    };
    fail_points::intercept(photograph, || commit(&mut writer)).unwrap();
    drop(writer);
    let (old, new) = (content(&original), content(&live));
    assert!(crashes.borrow().len() > 30);

    for (point, crash) in crashes.borrow().iter().enumerate() {
        assert!([&old, &new].contains(&&content(crash)), "after a crash at {point}");
        // The next writer starts from the remains, and meets a full disk at the same point.
        let (mut writer, count) = (change(crash), Cell::new(0));
        let fill_up = move || match count.replace(count.get() + 1) >= point {
            true => Err(io::ErrorKind::StorageFull.into()),
            false => Ok(()),
        };
        let had_committed = content(crash) == new;
        match fail_points::intercept(fill_up, || commit(&mut writer)) {
            Ok(_) => assert!(had_committed || content(crash) == new),
            Err(error) => assert_eq!(error.kind(), ErrorKind::Io, "{error}"),
        }
        assert!([&old, &new].contains(&&content(crash)), "after a failure at {point}");
        commit(&mut writer).unwrap();
        assert_eq!(content(crash), new, "after a second try at {point}");
    }
}

#[test]
fn a_first_build() {
    // Enough terms for a checkpoint.
    survives(
        |_| {},
        |folder| {
            let mut writer = create(folder, 260);
            writer.remove_terms("fr", (0..12).map(|n| format!("fr{n}"))).unwrap();
            writer
        },
        Writer::commit,
    );
}

#[test]
fn a_build_over_an_index() {
    survives(two_segments, |folder| create(folder, 5), Writer::commit);
}

#[test]
fn an_addition() {
    let add = |folder: &Path| {
        let mut writer = open(folder);
        writer.add_terms("fr", ["tard"]).unwrap();
        writer
    };
    survives(two_segments, add, Writer::commit);
}

#[test]
fn an_addition_with_passages() {
    let add = |folder: &Path| {
        let mut writer = open(folder);
        writer.add_terms("fr", ["tard"]).unwrap();
        writer.set_passages("", "fr", [("1", "titre", "texte")]).unwrap();
        writer
    };
    survives(two_segments, add, Writer::commit);
}

#[test]
fn a_removal() {
    let remove = |folder: &Path| {
        let mut writer = open(folder);
        writer.remove_terms("en", ["en3"]).unwrap();
        writer
    };
    survives(two_segments, remove, Writer::commit);
}

#[test]
fn a_compaction() {
    survives(two_segments, open, Writer::compact);
}
