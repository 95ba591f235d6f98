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

/// The records and the last change of an index that passes its check, or `None` where there is no index.
fn content(folder: &Path) -> Option<(Vec<Record>, u64)> {
    match Index::check(folder.join(INDEX)) {
        Err(error) if error.kind() == ErrorKind::NotAnIndex => return None,
        report => assert_eq!(report.unwrap().faults(), [""; 0]),
    }
    let commit = Commit::open(&folder.join(INDEX), None).unwrap();
    let records = commit.records(0).map(|record| record.unwrap().1).collect();
    Some((records, commit.history().last_change().unwrap()))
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
    assert!(crashes.borrow().len() > 30 && new.is_some());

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
fn the_first_change_to_an_index_of_format_1() {
    let frozen = |folder: &Path| {
        let index = Path::new(env!("CARGO_MANIFEST_DIR")).join("index/format-1-commented");
        copy(&index, &folder.join(INDEX));
    };
    let edit = |folder: &Path| {
        let mut writer = Writer::open(folder.join(INDEX)).unwrap();
        writer.edit("2", [super::Edit::Definition("It catches the wind.".into())]).unwrap();
        writer
    };
    survives(frozen, edit, Writer::commit);
}

#[test]
fn a_compaction() {
    survives(two_segments, open, Writer::compact);
}

/// Calls `look` before each change to the disk that `work` makes, and collects what it sees.
fn watch<T: Send + 'static>(
    look: impl Fn() -> Option<T> + Send + 'static,
    work: impl FnOnce() + Send,
) -> Vec<T> {
    let pool = rayon::ThreadPoolBuilder::new().num_threads(1).build().unwrap();
    pool.install(|| {
        let sights = Rc::new(RefCell::new(Vec::new()));
        let noted = sights.clone();
        let note = move || {
            noted.borrow_mut().extend(look());
            Ok(())
        };
        fail_points::intercept(note, work);
        sights.take()
    })
}

/// The files in a folder that this process has open or mapped, or `None` if it has no segment.
#[cfg(target_os = "linux")]
fn in_use(folder: &Path) -> Option<Vec<String>> {
    let mut names = fs::read_dir(folder).ok()?.map(|entry| entry.unwrap().path());
    names.find(|name| name.extension().is_some_and(|kind| kind == "records"))?;
    let maps = fs::read_to_string("/proc/self/maps").unwrap();
    let open = fs::read_dir("/proc/self/fd").unwrap().flatten();
    let open = open.filter_map(|link| Some(fs::read_link(link.path()).ok()?.display().to_string()));
    let inside = format!("{}/", folder.canonicalize().unwrap().display());
    Some(maps.lines().map(str::to_owned).chain(open).filter(|at| at.contains(&inside)).collect())
}

/// Windows would refuse the rename.
#[test]
#[cfg(target_os = "linux")]
fn nothing_in_a_new_index_is_open_or_mapped_as_it_is_renamed() {
    let root = tempfile::tempdir().unwrap();
    let (staging, mut writer) = (root.path().join(".terms.tb.partial"), create(root.path(), 260));
    writer.set_passages("", "fr", [("1", "titre", "texte")]).unwrap();
    let mut sights = watch(move || in_use(&staging), || drop(writer.commit().unwrap()));
    assert_eq!(sights.pop().unwrap(), [""; 0]);
    assert!(!sights.pop().unwrap().is_empty(), "the test sees no map at all");
}

#[test]
#[cfg(target_os = "linux")]
fn nothing_in_a_workshop_is_open_or_mapped_as_it_is_adopted() {
    let root = tempfile::tempdir().unwrap();
    two_segments(root.path());
    let index = Index::options().model(Model::custom(Letters)).open(root.path().join(INDEX));
    let (index, workshop) = (index.unwrap(), root.path().join(INDEX).join(".compacting.partial"));
    let compact = || assert!(Writer::options().compact_concurrently(&index).unwrap());
    let sights = watch(move || in_use(&workshop), compact);
    assert_eq!(sights.last().unwrap(), &[""; 0]);
    assert!(sights.iter().any(|files| !files.is_empty()), "the test sees no map at all");
}

#[test]
fn a_second_writer_is_kept_out_all_through_a_first_commit() {
    let root = tempfile::tempdir().unwrap();
    let (path, mut writer) = (root.path().join(INDEX), create(root.path(), 30));
    let intrude = move || {
        let second = Writer::options().replace(true).create(&path, Model::none());
        assert_eq!(second.unwrap_err().kind(), ErrorKind::Locked);
        Writer::open(&path).map(drop).map_err(|error| error.kind()).err()
    };
    let mut refusals = watch(intrude.clone(), || drop(writer.commit().unwrap()));
    refusals.dedup();
    assert_eq!(refusals, [ErrorKind::NotAnIndex, ErrorKind::Locked]);
    assert_eq!(intrude(), Some(ErrorKind::Locked));
    assert_eq!(fs::read_dir(root.path()).unwrap().count(), 1);
}

#[test]
fn a_lock_that_a_crash_left_beside_an_index_is_cleared() {
    let root = tempfile::tempdir().unwrap();
    two_segments(root.path());
    fs::write(root.path().join(".terms.tb.partial.lock"), "").unwrap();
    drop(open(root.path()));
    assert_eq!(fs::read_dir(root.path()).unwrap().count(), 1);
}
