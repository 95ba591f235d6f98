//! Readers beside a writer, and a writer beside another.

use std::sync::atomic::{AtomicBool, Ordering};

use termbridge::{ErrorKind, Index, Model, Writer};

use crate::support::*;

#[test]
fn threads_see_whole_commits_and_old_files_are_let_go() {
    let (scratch, model) = (Scratch::new(), Toy::new().model());
    let stamp = |writer: &mut Writer, version: usize| {
        for name in ["left", "right"] {
            let stamped = concept([("en", name), ("fr", &format!("v{version}"))]);
            writer.add_concept(stamped.with_id(name)).unwrap();
        }
    };
    scratch.build(model.clone(), |writer| {
        writer.add_terms("fr", numbered('f', 0..300)).unwrap();
        stamp(writer, 0);
    });
    let index = Index::options().model(model.clone()).open(scratch.index()).unwrap();
    let done = AtomicBool::new(false);
    let read = || {
        let mut seen = 0;
        while seen < 100 {
            let is_last = done.load(Ordering::Acquire);
            index.reload().unwrap();
            let pair = index.snapshot().pair("en", "fr").unwrap();
            let [left, right] = ["left", "right"].map(|query| approved(&pair, query).concat());
            let version: usize = left[1..].parse().unwrap();
            assert!(left == right && version >= seen && (version == 100 || !is_last));
            assert_eq!(pair.lookup("e7").unwrap()[0].term(), "f7");
            seen = version;
            std::thread::sleep(std::time::Duration::from_millis(5));
        }
    };
    std::thread::scope(|scope| {
        (0..8).for_each(|_| _ = scope.spawn(read));
        let written = scope.spawn(|| {
            (1..=100).for_each(|version| {
                _ = scratch.update(model.clone(), |writer| stamp(writer, version))
            });
        });
        let written = written.join();
        done.store(true, Ordering::Release);
        written.unwrap();
    });

    index.reload().unwrap();
    assert!(!index.reload().unwrap());
    assert_eq!(approved(&index.snapshot().pair("en", "fr").unwrap(), "left"), ["v100"]);
    #[cfg(target_os = "linux")]
    {
        let maps = std::fs::read_to_string("/proc/self/maps").unwrap();
        let mapped = maps.lines().filter(|line| line.contains(scratch.index().to_str().unwrap()));
        assert_eq!(mapped.count() + 1, scratch.list("terms.tb").len());
    }
}

#[test]
fn a_reload_with_nothing_new_opens_no_other_file_than_the_manifest() {
    let scratch = Scratch::new();
    scratch.build(Toy::new().model(), |writer| {
        writer.set_passages("", "fr", [("1", "f1", "f2")]).unwrap();
    });
    let index = Index::open(scratch.index()).unwrap();
    // Windows removes no file that is mapped.
    if cfg!(unix) {
        std::fs::remove_file(scratch.path("terms.tb/000002.passages")).unwrap();
    }
    assert!(!index.reload().unwrap());
}

#[test]
fn a_second_writer_is_refused_until_the_first_has_gone() {
    let scratch = Scratch::new();
    scratch.glossary([concept([("en", "hub")])]);
    let first = Writer::open(scratch.index()).unwrap();
    assert_eq!(Writer::open(scratch.index()).unwrap_err().kind(), ErrorKind::Locked);
    let replacing = Writer::options().replace(true).create(scratch.index(), Model::none());
    assert_eq!(replacing.unwrap_err().kind(), ErrorKind::Locked);
    assert_mentions(scratch.refuse("remove terms.tb --lang en hub"), &["another writer"]);
    scratch.run("check terms.tb");
    drop(first);
    scratch.run("remove terms.tb --lang en hub");
    assert_eq!(scratch.snapshot().concept_count(), 0);
}

#[test]
fn reading_a_copy_writes_nothing() {
    let (scratch, copy) = (Scratch::new(), Scratch::new());
    scratch.glossary([concept([("en", "hub"), ("fr", "moyeu")])]);
    copy.copy_index(&scratch.index());
    drop(scratch);
    let modified = || copy.index().metadata().unwrap().modified().unwrap();
    let before = modified();
    assert_mentions(copy.run("lookup terms.tb --from en --to fr hub"), &["moyeu"]);
    copy.assert_sound();
    assert_eq!(modified(), before);
}
