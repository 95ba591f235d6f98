//! What a build may touch, and what it leaves when it fails.

use std::ops::ControlFlow;

use termbridge::{ErrorKind, Index, Model, Stage, Writer};

use crate::support::*;

#[test]
fn only_an_index_is_ever_replaced() {
    let scratch = Scratch::new();
    scratch.write("papers/manifest", "mine");
    scratch.write("file", "mine");
    for taken in ["papers", "file"] {
        let writer = Writer::options().replace(true).create(scratch.path(taken), Model::none());
        assert_eq!(writer.unwrap_err().kind(), ErrorKind::AlreadyExists);
    }
    assert_eq!(scratch.list("papers"), ["manifest"]);

    scratch.glossary([concept([("en", "hub")])]);
    assert_mentions(
        advice(Writer::create(scratch.index(), Model::none()).unwrap_err()),
        &["Replace"],
    );
    assert_eq!(concepts(&scratch.glossary([concept([("en", "yaw")])])), [concept([("en", "yaw")])]);
}

#[test]
fn a_cancelled_build_leaves_no_index_or_the_old_one() {
    let scratch = Scratch::new();
    let cancelled_at = |stage| {
        let options = Writer::options().replace(true).progress(move |progress| {
            if progress.stage == stage { ControlFlow::Break(()) } else { ControlFlow::Continue(()) }
        });
        let mut writer = options.create(scratch.index(), Toy::new().model()).unwrap();
        writer.add_terms("en", numbered('e', 0..1100)).unwrap();
        writer.add_terms("fr", ["f1"]).unwrap();
        assert_eq!(writer.commit().unwrap_err().kind(), ErrorKind::Cancelled);
    };
    let stages = [Stage::Encode, Stage::Link, Stage::Learn];
    for stage in stages {
        cancelled_at(stage);
        assert!(!scratch.index().exists());
    }
    scratch.glossary([concept([("en", "hub")])]);
    for stage in stages {
        cancelled_at(stage);
        assert_eq!(Index::open(scratch.index()).unwrap().snapshot().concept_count(), 1);
    }
}

#[test]
fn a_bad_file_leaves_nothing() {
    let scratch = Scratch::new();
    scratch.write("bad.csv", "en,fr\nhub,moyeu\n\"yaw,lacet\n");
    assert_mentions(scratch.refuse("build new.tb bad.csv --model none"), &["bad.csv", "line 3"]);
    assert_eq!(scratch.list(""), ["bad.csv"]);
}

#[test]
fn a_stored_term_needs_no_model() {
    let (scratch, toy) = (Scratch::new(), Toy::new());
    scratch.build(toy.model(), |writer| {
        writer.add_terms("en", ["e1", "e2"]).unwrap();
        writer.add_terms("fr", ["f1", "f2", "f3"]).unwrap();
    });
    // The index cannot find a host's own encoder by itself.
    let pair = Index::open(scratch.index()).unwrap().snapshot().pair("en", "fr").unwrap();
    assert_eq!(pair.lookup("E2").unwrap()[0].term(), "f2");
    assert_eq!(pair.lookup("e3").unwrap_err().kind(), ErrorKind::ModelMissing);
}

#[test]
fn another_model_is_refused_with_both_names() {
    let scratch = Scratch::new();
    scratch.build(Toy::new().model(), |writer| writer.add_terms("fr", ["f1"]).unwrap());
    let retrained = Toy { fingerprint: "toy-2", ..Toy::new() }.model();
    let error = Index::options().model(retrained).open(scratch.index()).unwrap_err();
    assert_eq!(error.kind(), ErrorKind::ModelMismatch);
    assert_mentions(error, &["toy-1", "toy-2"]);
}

#[test]
fn pairs_are_all_of_a_few_languages_or_those_with_the_first() {
    let scratch = Scratch::new();
    let ranked = |languages: &[&'static str]| {
        let snapshot = scratch.glossary([concept(languages.iter().map(|&lang| (lang, "rotor")))]);
        snapshot.ranked_pairs().map(|(a, b)| format!("{a}-{b}")).collect::<Vec<_>>()
    };
    assert_eq!(ranked(&["fr", "en", "de"]), ["fr-en", "fr-de", "en-de"]);
    assert_eq!(ranked(&["fr", "en", "de", "es", "it"]), ["fr-en", "fr-de", "fr-es", "fr-it"]);
}
