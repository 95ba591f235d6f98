//! Suggestions from vectors, at sizes with and without a graph.

use std::fs;
use std::sync::Arc;

use termbridge::{Index, Ranking, Snapshot, Writer};

use crate::support::*;

fn two_lists(scratch: &Scratch, toy: &Toy, size: usize) -> Snapshot {
    scratch.build(toy.model(), |writer| {
        writer.add_terms("en", numbered('e', 0..size)).unwrap();
        writer.add_terms("fr", numbered('f', 0..size)).unwrap();
    })
}

#[test]
fn every_ranking_finds_the_translation_by_graph_and_by_scan() {
    let scratch = Scratch::new();
    let pair = two_lists(&scratch, &Toy::new(), 1500).pair("en", "fr").unwrap();
    let numbers = (0..1500).step_by(7);
    for &ranking in Ranking::ALL {
        for exact in [false, true] {
            let pair = pair.clone().ranking(ranking).exact(exact);
            let answers = pair.lookup_batch(&numbered('e', numbers.clone())).unwrap();
            let firsts: Vec<&str> = answers.iter().map(|answer| answer[0].term()).collect();
            assert_eq!(firsts, numbered('f', numbers.clone()), "{ranking}");
        }
    }
}

#[test]
fn an_answer_does_not_depend_on_its_company_or_the_threads() {
    let (scratch, toy) = (Scratch::new(), Toy::new());
    let pair = two_lists(&scratch, &toy, 1200).pair("en", "fr").unwrap();
    let queries = numbered('e', 1170..1230);
    let alone: Vec<_> = queries.iter().map(|query| pair.lookup(query).unwrap()).collect();
    for threads in [1, 3] {
        let pool = Arc::new(rayon::ThreadPoolBuilder::new().num_threads(threads).build().unwrap());
        let index = Index::options().model(toy.model()).thread_pool(pool).open(scratch.index());
        let pair = index.unwrap().snapshot().pair("en", "fr").unwrap();
        assert_eq!(pair.lookup_batch(&queries).unwrap(), alone);
    }
}

#[test]
fn terms_with_one_vector_can_all_be_found() {
    // The toy encoder ignores a word's first letter.
    let twins: Vec<String> = ('一'..).take(1000).map(|first| format!("{first}same")).collect();
    let scratch = Scratch::new();
    let snapshot = scratch.build(Toy { noise: 0.0, ..Toy::new() }.model(), |writer| {
        writer.add_terms("en", ["esame"]).unwrap();
        writer.add_terms("fr", twins.iter().chain(&numbered('f', 0..9000))).unwrap();
    });
    let pair = snapshot.pair("en", "fr").unwrap().ranking(Ranking::Cosine);
    let answer = pair.clone().limit(1000).lookup("esame").unwrap();
    assert_eq!(texts(&answer), twins);
    for number in (0..9000).step_by(45) {
        assert_eq!(pair.lookup(&format!("e{number}")).unwrap()[0].term(), format!("f{number}"));
    }
}

#[test]
fn tiny_indexes_answer_with_what_they_have() {
    for size in [0, 1, 5] {
        let scratch = Scratch::new();
        let pair = two_lists(&scratch, &Toy::new(), size).pair("en", "fr").unwrap();
        for &ranking in Ranking::ALL {
            let answer = pair.clone().ranking(ranking).limit(usize::MAX).lookup("e0").unwrap();
            assert_eq!(answer.len(), size);
            assert!(answer.iter().all(|hit| hit.score().is_finite()));
            assert_eq!(answer.first().map(|hit| hit.term()), (size > 0).then_some("f0"));
        }
    }
}

#[test]
fn one_language_is_looked_up_from_any_other_by_cosine() {
    let scratch = Scratch::new();
    let snapshot = scratch
        .build(Toy::new().model(), |writer| writer.add_terms("fr", numbered('f', 0..50)).unwrap());
    let pair = snapshot.pair("de", "fr").unwrap();
    let answer = pair.lookup("d7").unwrap();
    assert_eq!(answer[0].term(), "f7");
    assert_eq!(texts(&answer), texts(&pair.ranking(Ranking::Cosine).lookup("d7").unwrap()));
}

#[test]
fn a_term_that_the_encoder_does_not_know_is_found_by_its_spelling() {
    let scratch = Scratch::new();
    let snapshot = scratch.build(Toy::new().model(), |writer| {
        writer.add_terms("en", ["e1"]).unwrap();
        writer.add_terms("fr", ["?anémomètre", "f1"]).unwrap();
    });
    let answer = snapshot.pair("en", "fr").unwrap().lookup("?anemometer").unwrap();
    assert_eq!(answer[0].term(), "?anémomètre");
}

#[test]
fn a_build_is_the_same_on_any_number_of_threads() {
    let build = |threads| {
        let scratch = Scratch::new();
        let pool = Arc::new(rayon::ThreadPoolBuilder::new().num_threads(threads).build().unwrap());
        let mut writer = Writer::options()
            .thread_pool(pool)
            .create(scratch.index(), Toy::new().model())
            .unwrap();
        writer.add_terms("en", numbered('e', 0..100)).unwrap();
        writer.add_terms("fr", numbered('f', 0..2000)).unwrap();
        writer.commit().unwrap();
        ["graph", "ranking"]
            .map(|part| fs::read(scratch.index().join(format!("000001.{part}"))).unwrap())
    };
    assert!(build(1) == build(3));
}

#[test]
fn unseen_phrases_are_remembered_up_to_a_bound() {
    let (scratch, toy) = (Scratch::new(), Toy::new());
    two_lists(&scratch, &toy, 5);
    for (capacity, encoded) in [(0, 6), (2, 4), (3, 3)] {
        let index =
            Index::options().model(toy.model()).phrase_cache(capacity).open(scratch.index());
        let pair = index.unwrap().snapshot().pair("en", "fr").unwrap();
        toy.take_count();
        let answers = ["xa", "?b", "xa", "xc", "xa", "?b"].map(|query| pair.lookup(query).unwrap());
        assert_eq!(toy.take_count(), encoded);
        assert_eq!((&answers[0], &answers[1]), (&answers[4], &answers[5]));
    }
}

#[test]
fn a_phrase_is_remembered_for_its_own_variant_of_a_language() {
    let (scratch, toy) = (Scratch::new(), Toy::new());
    let snapshot = two_lists(&scratch, &toy, 5);
    toy.take_count();
    for from in ["en-GB", "en-US", "en-GB"] {
        snapshot.pair(from, "fr").unwrap().lookup("xa").unwrap();
    }
    assert_eq!(toy.take_count(), 2);
}
