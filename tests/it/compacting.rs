//! Compaction beside other writers.

use std::ops::ControlFlow;
use std::sync::Mutex;
use std::time::Duration;

use termbridge::{Edit, ErrorKind, Index, Result, Snapshot, Stage, Writer};

use crate::support::*;

/// Two lists and a concept, with a decision in a later segment.
fn reviewed(scratch: &Scratch, toy: &Toy) -> Index {
    scratch.build(toy.model(), |writer| {
        writer.add_terms("en", numbered('e', 0..60)).unwrap();
        writer.add_terms("fr", numbered('f', 0..60)).unwrap();
        writer.add_concept(concept([("en", "hub"), ("fr", "moyeux")]).with_id("7")).unwrap();
    });
    let index = Index::options().model(toy.model()).open(scratch.index()).unwrap();
    change(&index, |writer| {
        writer.accept(term("en", "e1"), term("fr", "f1"))?;
        writer.accept(term("en", "e2"), term("fr", "f2"))
    });
    index
}

fn change(index: &Index, steps: impl FnOnce(&mut Writer) -> Result<()>) {
    let mut writer = Writer::options().attach(index).unwrap();
    steps(&mut writer).unwrap();
    writer.commit_without_learning().unwrap();
}

/// Calls `meanwhile` in the middle of learning.
fn compact(index: &Index, meanwhile: impl FnOnce() + Send) -> bool {
    let (reached, is_reached) = std::sync::mpsc::channel();
    let (resume, resumed) = std::sync::mpsc::channel::<()>();
    let resumed = Mutex::new(resumed);
    let pool = rayon::ThreadPoolBuilder::new().num_threads(1).build().unwrap();
    let options = Writer::options().thread_pool(pool.into()).progress(move |progress| {
        if progress.stage == Stage::Learn && reached.send(()).is_ok() {
            _ = resumed.lock().unwrap().recv();
        }
        ControlFlow::Continue(())
    });
    std::thread::scope(|scope| {
        scope.spawn(move || {
            let _resume = resume;
            is_reached.recv().unwrap();
            meanwhile();
        });
        options.compact_concurrently(index).unwrap()
    })
}

/// All that people put in.
fn contents(snapshot: &Snapshot) -> String {
    let mut concepts = outline(&concepts(snapshot));
    concepts.sort();
    let counts = Vec::from_iter(snapshot.term_counts());
    format!("{concepts:?} {:?} {counts:?}", snapshot.list_decisions(0..100).unwrap())
}

#[test]
fn what_is_committed_meanwhile_is_kept_and_not_encoded_again() {
    let (scratch, toy, mut expected) = (Scratch::new(), Toy::new(), String::new());
    let index = reviewed(&scratch, &toy);
    assert!(compact(&index, || {
        change(&index, |writer| writer.withdraw(term("en", "e1"), term("fr", "f1")).map(drop));
        change(&index, |writer| writer.accept(term("en", "e3"), term("fr", "fnew")));
        let rename = Edit::Rename(term("fr", "moyeux"), "moyeu".into());
        change(&index, |writer| writer.edit("7", [rename]).map(drop));
        expected = contents(&scratch.snapshot());
        toy.take_count();
    }));
    assert_eq!((contents(&scratch.snapshot()), toy.take_count()), (expected, 0));
    scratch.assert_sound();
    let pair = scratch.snapshot().pair("en", "fr").unwrap();
    let found = ["e1", "e2", "e3", "hub"].map(|query| approved(&pair, query).concat());
    assert_eq!(found, ["", "f2", "fnew", "moyeu"]);
    assert_eq!(scratch.list("terms.tb").len(), 2 * 5 + 2, "{:?}", scratch.list("terms.tb"));
}

#[test]
fn undisturbed_it_ranks_as_a_usual_compaction_does() {
    let (scratch, usual, toy) = (Scratch::new(), Scratch::new(), Toy::new());
    assert!(compact(&reviewed(&scratch, &toy), || {}));
    Writer::options().attach(&reviewed(&usual, &toy)).unwrap().compact().unwrap();
    let answers = |scratch: &Scratch| {
        scratch.snapshot().pair("en", "fr").unwrap().lookup_batch(&numbered('e', 0..60)).unwrap()
    };
    assert_eq!(answers(&scratch)[7][0].term(), "f7");
    assert!(answers(&scratch) == answers(&usual));
}

#[test]
fn it_gives_way_to_a_writer_that_compacted_first() {
    let (scratch, toy) = (Scratch::new(), Toy::new());
    let index = reviewed(&scratch, &toy);
    assert!(!compact(&index, || {
        let mut writer = Writer::options().attach(&index).unwrap();
        writer.accept(term("en", "e3"), term("fr", "f3")).unwrap();
        writer.compact().unwrap();
    }));
    assert_eq!((scratch.snapshot().decision_count(), scratch.list("terms.tb").len()), (3, 5 + 2));
}

#[test]
fn a_writer_waits_for_its_turn_only_as_long_as_it_is_told() {
    let (scratch, toy) = (Scratch::new(), Toy::new());
    let index = reviewed(&scratch, &toy);
    let attach = |millis| Writer::options().wait(Duration::from_millis(millis)).attach(&index);
    let mut first = attach(0).unwrap();
    assert_eq!(attach(20).unwrap_err().kind(), ErrorKind::Locked);
    std::thread::scope(|scope| {
        let second = scope.spawn(|| attach(120_000).unwrap().snapshot().decision_count());
        first.accept(term("en", "e3"), term("fr", "f3")).unwrap();
        first.commit_without_learning().unwrap();
        drop(first);
        assert_eq!(second.join().unwrap(), 3);
    });
}
