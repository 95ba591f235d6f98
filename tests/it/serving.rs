//! The calls that a server makes: streams, pages, quick commits and cancellation.

use std::ops::ControlFlow;
use std::process::Command;
use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering};
use std::{env, fs};

use serde_json::Value;
use termbridge::{
    ErrorKind, Expander, Index, Input, Model, Remedy, Snapshot, Stage, Verdict, Writer,
};

use crate::support::*;

fn two_lists(scratch: &Scratch, toy: &Toy) -> Snapshot {
    scratch.build(toy.model(), |writer| {
        writer.add_terms("en", numbered('e', 0..60)).unwrap();
        writer.add_terms("fr", numbered('f', 0..60)).unwrap();
    })
}

#[test]
fn an_upload_is_read_and_a_download_written_without_a_file() {
    let scratch = Scratch::new();
    let upload = Input::from_reader("wind.csv", &b"id,en,fr\n7,hub,moyeu\n"[..]).unwrap();
    let snapshot = scratch.build(Model::none(), |writer| drop(writer.import(upload).unwrap()));
    assert_eq!(outline(&concepts(&snapshot)), ["7: en hub, fr moyeu"]);

    for name in ["terms.tbx", "terms.csv", "terms.jsonl"] {
        let mut download = Vec::new();
        snapshot.export_to(&mut download, scratch.path(name)).unwrap();
        assert!(!scratch.path(name).exists());
        snapshot.export(scratch.path(name)).unwrap();
        assert_eq!(download, fs::read(scratch.path(name)).unwrap());
    }
}

#[test]
fn an_error_gives_its_cause_and_the_command_adds_the_flag() {
    let (scratch, latin1) = (Scratch::new(), b"en,fr\nsummer,\xe9t\xe9\n");
    let error = read("terms.csv", latin1, |input| input).unwrap_err();
    assert_eq!(error.remedies(), [Remedy::Encoding]);
    assert!(!error.to_string().contains("--"), "{error}");
    scratch.write("terms.csv", latin1);
    assert_mentions(scratch.refuse("build terms.tb terms.csv --model none"), &["--encoding"]);
}

#[test]
fn pages_add_up_to_the_whole() {
    let scratch = Scratch::new();
    let entry = |n: usize| {
        concept([("en", &*format!("e{n}")), ("fr", &*format!("f{n}"))]).with_id(n.to_string())
    };
    scratch.glossary((0..90).map(entry));
    scratch.update(Model::none(), |writer| {
        writer.remove_by_id("3").unwrap();
        writer.add_concept(entry(5).with_term(term("de", "d5"))).unwrap();
        writer.reject(term("en", "e1"), term("fr", "f2")).unwrap();
    });
    let snapshot = scratch.snapshot();
    let pages = || (0..100).step_by(7).map(|start| start..start + 7);

    let paged = pages().flat_map(|page| snapshot.list_concepts(page).unwrap());
    assert_eq!(Vec::from_iter(paged), concepts(&snapshot));
    assert_eq!(outline(&snapshot.concepts_with_id("5").unwrap()), ["5: en e5, fr f5, de d5"]);
    assert_eq!(snapshot.concepts_with_id("3").unwrap(), []);
    assert_eq!(pages().flat_map(|page| snapshot.list_terms("en", page).unwrap()).count(), 89);
    assert_eq!(snapshot.list_decisions(0..9).unwrap()[0].verdict, Verdict::Rejected);
    assert_eq!(snapshot.list_decisions(1..9).unwrap(), []);

    let pair = snapshot.pair("en", "fr").unwrap();
    let sources = |rows: Vec<termbridge::Alignment>| {
        std::collections::BTreeSet::from_iter(rows.into_iter().map(|row| row.source))
    };
    let paged = pages().flat_map(|page| pair.align_page(page).unwrap()).collect();
    assert_eq!(sources(paged), sources(pair.align().unwrap()));
}

#[test]
fn an_alignment_reports_its_progress_and_can_be_stopped() {
    let scratch = Scratch::new();
    let pair = two_lists(&scratch, &Toy::new()).pair("en", "fr").unwrap();
    let stopping = pair.progress(|progress| {
        assert_eq!((progress.stage, progress.total), (Stage::Align, Some(60)));
        if progress.done > 0 { ControlFlow::Break(()) } else { ControlFlow::Continue(()) }
    });
    assert_eq!(stopping.align().unwrap_err().kind(), ErrorKind::Cancelled);
}

#[test]
fn a_commit_without_learning_shows_at_once_and_leaves_compaction_to_the_host() {
    let (scratch, toy) = (Scratch::new(), Toy::new());
    two_lists(&scratch, &toy);
    let first_segment = fs::read(scratch.path("terms.tb/000001.ranking")).unwrap();
    let mut writer = Writer::options().model(toy.model()).open(scratch.index()).unwrap();
    assert!(!writer.snapshot().is_compaction_due());
    for n in 0..40 {
        let (source, target) = (format!("e{n}"), format!("g{n}"));
        writer.accept(term("en", &source), term("fr", &target)).unwrap();
        writer.commit_without_learning().unwrap();
        assert_eq!(approved(&writer.snapshot().pair("en", "fr").unwrap(), &source), [target]);
    }
    assert_eq!(fs::read(scratch.path("terms.tb/000001.ranking")).unwrap(), first_segment);
    scratch.assert_sound();
    assert!(writer.snapshot().is_compaction_due());
    writer.compact().unwrap();
    assert!(!writer.snapshot().is_compaction_due());
}

#[test]
fn a_first_commit_without_learning_is_sound() {
    let (scratch, learned) = (Scratch::new(), Arc::new(AtomicBool::new(false)));
    let seen = learned.clone();
    let options = Writer::options().progress(move |progress| {
        seen.fetch_or(progress.stage == Stage::Learn, Ordering::Relaxed);
        ControlFlow::Continue(())
    });
    let mut writer = options.create(scratch.index(), Toy::new().model()).unwrap();
    writer.add_terms("en", numbered('e', 0..60)).unwrap();
    writer.add_terms("fr", numbered('f', 0..60)).unwrap();
    writer.commit_without_learning().unwrap();
    assert_eq!(writer.snapshot().pair("en", "fr").unwrap().lookup("e7").unwrap()[0].term(), "f7");
    scratch.assert_sound();
    assert!(!learned.load(Ordering::Relaxed) && writer.snapshot().is_compaction_due());
    writer.compact().unwrap();
    assert!(learned.load(Ordering::Relaxed));
}

#[test]
fn answers_serialise_as_the_command_prints_them() {
    let scratch = Scratch::new();
    let pair = scratch.glossary([concept([("en", "hub"), ("fr", "moyeu")])]).pair("en", "fr");
    let pair = pair.unwrap();
    let printed = |command: &str| -> Value {
        let line = format!("{command} terms.tb --from en --to fr hubs --format jsonl");
        scratch.run(&line).parse().unwrap()
    };
    let json = |text: serde_json::Result<String>| text.unwrap().parse::<Value>().unwrap();
    assert_eq!(json(serde_json::to_string(&pair.lookup("hubs").unwrap())), printed("lookup"));
    let expansion = Expander::new(pair).expand("hubs").unwrap();
    assert_eq!(json(serde_json::to_string(&expansion)), printed("expand"));
}

/// The global pool is the process's, so the queries run in a process of their own.
#[test]
fn single_queries_leave_the_global_thread_pool_alone() {
    let Some(path) = env::var_os("INDEX_TO_QUERY") else {
        let scratch = Scratch::new();
        two_lists(&scratch, &Toy::new());
        let mut alone = Command::new(env::current_exe().unwrap());
        alone.arg("single_queries_leave").env("INDEX_TO_QUERY", scratch.index());
        return assert_mentions(succeeds(&mut alone), &["1 passed"]);
    };
    let snapshot = Index::options().model(Toy::new().model()).open(path).unwrap().snapshot();
    let pair = snapshot.pair("en", "fr").unwrap();
    for query in ["e7", "x7"] {
        assert_eq!(pair.lookup(query).unwrap()[0].term(), "f7");
        Expander::new(pair.clone()).expand(query).unwrap();
    }
    snapshot.complete("en", "e", 5).unwrap();
    rayon::ThreadPoolBuilder::new().build_global().unwrap();
}
