//! The answers that are ranked when a pair is learned, beside those that are ranked on the spot.

use std::iter::repeat;

use termbridge::{Model, Pair, Snapshot, Writer};

use crate::support::*;

/// Made-up words, and the same words as another language would misspell them.
fn lists(count: usize) -> [Vec<String>; 2] {
    let mut rng = fastrand::Rng::with_seed(1);
    let syllables = ["ka", "lo", "mir", "tu", "ben", "sa", "dor", "vi", "ne", "pul", "gra", "fe"];
    let mut word = || String::from_iter((0..4).map(|_| syllables[rng.usize(..syllables.len())]));
    let words = Vec::from_iter((0..count).map(|_| format!("{} {}", word(), word())));
    let translations =
        words.iter().map(|word| word.replace('o', "au").replace("ir", "er")).collect();
    [words, translations]
}

fn pair(snapshot: &Snapshot) -> Pair {
    snapshot.pair("en", "fr").unwrap()
}

fn hits(pair: &Pair, query: &str) -> Vec<(String, f32)> {
    pair.lookup(query)
        .unwrap()
        .iter()
        .map(|hit| (hit.term().to_owned(), hit.confidence()))
        .collect()
}

/// An explanation needs the candidates' features, so it is never a stored answer.
fn on_the_spot(pair: &Pair, query: &str) -> Vec<(String, f32)> {
    hits(&pair.clone().explain(true), query)
}

fn learned(scratch: &Scratch, [en, fr]: [&[String]; 2]) -> Writer {
    let mut writer = Writer::create(scratch.index(), Model::none()).unwrap();
    writer.add_terms("en", en).unwrap();
    writer.add_terms("fr", fr).unwrap();
    // A host's word has no stored answer, but competes with the terms that have.
    writer.set_vocabulary("shop", "en", [(&fr[50], 0.5)]).unwrap();
    writer.commit().unwrap();
    writer
}

#[test]
fn a_stored_answer_is_the_ranked_one_in_any_letter_case_and_for_any_number_of_hits() {
    let (scratch, [en, fr]) = (Scratch::new(), lists(150));
    let usual = pair(&learned(&scratch, [&en, &fr[..120]]).snapshot());
    for pair in
        [usual.clone().limit(1), usual.clone().limit(25), usual.clone().min_confidence(0.3), usual]
    {
        for query in en.iter().step_by(3) {
            assert_eq!(hits(&pair, query), on_the_spot(&pair, query), "{query}");
            assert_eq!(hits(&pair, &query.to_uppercase()), hits(&pair, query), "{query}");
        }
    }
}

#[test]
fn every_kind_of_change_shows_at_once_and_leaves_other_answers_stored() {
    let (scratch, [en, fr]) = (Scratch::new(), lists(300));
    let twin = |n: usize| format!("{}n", en[n]);
    let sources = Vec::from_iter(en.iter().cloned().chain((10..20).map(twin)));
    let mut writer = learned(&scratch, [&sources, &fr[5..]]);
    let before = pair(&writer.snapshot());
    let changes: [&dyn Fn(&mut Writer); 10] = [
        &|writer| writer.accept(term("en", &format!("{}s", en[0])), term("fr", &fr[0])).unwrap(),
        &|writer| writer.add_terms("fr", &fr[1..5]).unwrap(),
        &|writer| writer.set_vocabulary("shop", "en", [("other", 0.5)]).unwrap(),
        &|writer| writer.accept(term("en", &twin(10)), term("fr", &fr[10])).unwrap(),
        &|writer| writer.reject(term("en", &en[11]), term("fr", &fr[11])).unwrap(),
        &|writer| _ = writer.remove_terms("en", [&en[12]]).unwrap(),
        &|writer| _ = writer.remove_terms("fr", [&fr[13]]).unwrap(),
        &|writer| writer.accept(term("en", &en[14]), term("fr", &fr[30])).unwrap(),
        &|writer| writer.add_terms("en", [&fr[40]]).unwrap(),
        &|writer| _ = writer.remove_terms("en", [&fr[40]]).unwrap(),
    ];
    for (step, change) in changes.iter().enumerate() {
        change(&mut writer);
        writer.commit_without_learning().unwrap();
        let [onward, back] = [("en", "fr"), ("fr", "en")]
            .map(|(from, to)| writer.snapshot().pair(from, to).unwrap().limit(1));
        for (pair, query) in repeat(&onward).zip(&sources).chain(repeat(&back).zip(&fr[..60])) {
            let (stored, ranked) = (&hits(pair, query)[0], &on_the_spot(pair, query)[0]);
            let is_alike =
                (stored.0 == ranked.0 || ranked.1 < 0.05) && (stored.1 - ranked.1).abs() < 0.1;
            assert!(is_alike, "{query} after change {step}: {stored:?}, not {ranked:?}");
        }
    }
    // The lists' lengths are features, so an answer that is ranked again has other confidences.
    let after = pair(&writer.snapshot());
    let is_kept = |query: &&String| hits(&after, query) == hits(&before, query);
    assert!(en.iter().filter(is_kept).count() > 150);
    assert_ne!(on_the_spot(&after, &en[200]), hits(&before, &en[200]));
}
