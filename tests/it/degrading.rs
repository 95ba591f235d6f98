//! Queries where the model is absent or fails.

use std::sync::Arc;
use std::sync::atomic::{AtomicBool, AtomicUsize, Ordering};

use serde_json::{Value, json};
use termbridge::{Basis, Error, ErrorKind, Expander, Index, Model, Passages, Writer};

use crate::support::*;

/// An index whose model is nowhere to be found. It has a stored English word, and a passage.
pub fn harvested() -> Scratch {
    let scratch = Scratch::new();
    let documents = (0..30).map(|n| json!({"id": n, "body": Toy::phrase("fr", &[n])}).to_string());
    let documents = scratch.write("shop.jsonl", Vec::from_iter(documents).join("\n"));
    scratch.build(Toy::new().model(), |writer| {
        writer.add_terms("en", [Toy::phrase("en", &[1])]).unwrap();
        let host = termbridge::Host::open(documents, "fr").unwrap();
        host.id("id").passages(true).harvest(writer).unwrap();
    });
    scratch
}

#[test]
fn with_no_model_stored_words_are_translated_and_an_unseen_one_is_searched_as_written() {
    let scratch = harvested();
    let ([stored, unseen], right) =
        ([1, 2].map(|n| Toy::phrase("en", &[n])), Toy::phrase("fr", &[1]));
    for options in [Index::options(), Index::options().stored_terms_only()] {
        let pair = options.open(scratch.index()).unwrap().snapshot().pair("en", "fr").unwrap();
        let expansion = Expander::new(pair).expand(&format!("{stored} {unseen}")).unwrap();
        let best = |word: &str| {
            &expansion.spans.iter().find(|span| span.text == word).unwrap().alternatives[0]
        };
        assert_eq!(best(&stored).text, right);
        assert_eq!((&best(&unseen).text, best(&unseen).basis), (&unseen, Basis::Original));
        assert_eq!(expansion.degraded.as_ref().unwrap().unknown, [&*unseen]);
    }

    let line = "search terms.tb shop.jsonl --from en --to fr --field body --id id --format jsonl";
    let output = scratch.command(line).arg(format!("{stored} {unseen}")).output().unwrap();
    assert_mentions(
        String::from_utf8_lossy(&output.stderr),
        &["without the model", "toy", &unseen],
    );
    let found: Value = serde_json::from_slice(&output.stdout).unwrap();
    assert_eq!(
        (&found["hits"][0]["id"], &found["degraded"]),
        (&json!("1"), &json!({"unknown": [unseen]}))
    );
}

#[test]
fn a_model_that_is_absent_is_looked_for_once_and_only_where_it_is_needed() {
    let (scratch, looks) = (harvested(), Arc::new(AtomicUsize::new(0)));
    let counted = looks.clone();
    let index = Index::options().find_model(move |_| {
        counted.fetch_add(1, Ordering::Relaxed);
        Err(Error::new(ErrorKind::Model, "it is damaged"))
    });
    let pair = index.open(scratch.index()).unwrap().snapshot().pair("en", "fr").unwrap();
    let is_degraded = |word: usize| {
        Expander::new(pair.clone()).expand(&Toy::phrase("en", &[word])).unwrap().degraded.is_some()
    };
    assert_eq!([2, 1, 3].map(is_degraded), [true, false, true]);
    assert_eq!(looks.load(Ordering::Relaxed), 1);
}

#[test]
fn a_model_that_fails_degrades_only_the_queries_that_meet_it() {
    let (scratch, is_failing) = (harvested(), Arc::new(AtomicBool::new(true)));
    let fails = is_failing.clone();
    let model = Model::custom(Intercepted(Toy::new(), move |encode: Encode<'_>| {
        match fails.load(Ordering::Relaxed) {
            true => Err(Error::new(ErrorKind::Io, "out of memory")),
            false => encode(),
        }
    }));
    let pair = Index::options()
        .model(model)
        .open(scratch.index())
        .unwrap()
        .snapshot()
        .pair("en", "fr")
        .unwrap();
    let (expander, query) = (Expander::new(pair.clone()), Toy::phrase("en", &[2]));
    assert_eq!(expander.expand(&query).unwrap().degraded.unwrap().cause, "out of memory");
    let order = Passages::of(pair, "").unwrap().rerank(&query, [("1", 2.0), ("2", 1.0)]).unwrap();
    assert_eq!(order[0].0, "1");
    assert_eq!(expander.expand(&"+a ".repeat(300)).unwrap_err().kind(), ErrorKind::LimitExceeded);

    is_failing.store(false, Ordering::Relaxed);
    let whole = expander.expand(&query).unwrap();
    assert!(whole.degraded.is_none());
    assert!(whole.spans[0].alternatives.iter().any(|one| one.text == Toy::phrase("fr", &[2])));
}

#[test]
fn an_encoder_with_no_vocabulary_cannot_prepare_queries() {
    let scratch = harvested();
    let mut writer = Writer::options().model(Toy::new().model()).open(scratch.index()).unwrap();
    assert_mentions(
        writer.prepare_queries("en").unwrap_err(),
        &["no list of words", "unpaired terms"],
    );
}

#[test]
fn a_change_of_model_says_that_the_passages_are_gone() {
    let scratch = harvested();
    let output = scratch.command("build terms.tb --model none").output().unwrap();
    assert_mentions(
        String::from_utf8_lossy(&output.stderr),
        &["passages", "gone", "harvest with passages"],
    );
}
