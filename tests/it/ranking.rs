//! The learned ranking, its confidence, its explanations and `align`.

use serde_json::Value;
use termbridge::{Hit, Index, Model, Origin, Pair, Ranking, Snapshot, Writer};

use crate::support::*;

/// Lists of the first 400 phrases. The next 100 are on the target side alone.
fn lists(writer: &mut Writer) {
    writer.add_terms("en", phrases()[..400].iter().map(|pair| &pair[0])).unwrap();
    writer.add_terms("el", phrases()[..500].iter().map(|pair| &pair[1])).unwrap();
}

fn noisy(noise: f32) -> Model {
    Toy { noise, ..Toy::new() }.model()
}

fn right(pair: &Pair, phrases: &[[String; 2]]) -> usize {
    let is_right = |[query, answer]: &&[String; 2]| {
        pair.lookup(query).unwrap().first().is_some_and(|hit| hit.term() == answer)
    };
    phrases.iter().filter(is_right).count()
}

fn en_el(snapshot: &Snapshot) -> Pair {
    snapshot.pair("en", "el").unwrap()
}

#[test]
fn learning_beats_every_plain_ranking_on_stored_and_unseen_terms() {
    let pair = en_el(&Scratch::new().build(noisy(1.0), lists));
    for asked in [&phrases()[..100], &phrases()[400..500]] {
        let learned = right(&pair, asked);
        for plain in [Ranking::Cosine, Ranking::Csls, Ranking::Isf] {
            let plain = right(&pair.clone().ranking(plain), asked);
            assert!(learned > plain + 5, "{learned} against {plain}");
        }
    }
}

#[test]
fn approved_pairs_teach_the_ranking_of_other_terms() {
    let (scratch, all) = (Scratch::new(), phrases());
    let alone = right(&en_el(&scratch.build(noisy(4.0), lists)), &all[..200]);
    let taught = scratch.build(noisy(4.0), |writer| {
        lists(writer);
        for [en, el] in &all[200..400] {
            writer.add_concept(concept([("en", &**en), ("el", el)])).unwrap();
        }
    });
    let taught = right(&en_el(&taught), &all[..200]);
    assert!(taught > alone + 50, "{taught} against {alone}");
}

#[test]
fn a_term_whose_translation_is_absent_gets_no_sure_hit() {
    let pair = en_el(&Scratch::new().build(noisy(0.6), lists)).min_confidence(0.5);
    let answered = |asked: &[[String; 2]]| {
        asked.iter().filter(|[query, _]| !pair.lookup(query).unwrap().is_empty()).count()
    };
    let (present, absent) = (answered(&phrases()[400..500]), answered(&phrases()[500..600]));
    assert!(present >= 90 && absent <= 10, "{present} and {absent}");
}

#[test]
fn a_near_miss_shows_its_wrong_word_and_no_word_is_encoded() {
    // Each phrase has four words, and the nearest target of the last hundred differs in one.
    let (toy, mut rng) = (Toy::large(), fastrand::Rng::with_seed(5));
    let mut sources: Vec<Vec<usize>> = (0..400).map(|_| rng.choose_multiple(0..39, 4)).collect();
    let targets = Vec::from_iter(sources.iter().map(|words| Toy::phrase("el", words)));
    sources[300..].iter_mut().for_each(|words| words[0] = 39);
    let sources = Vec::from_iter(sources.iter().map(|words| Toy::phrase("en", words)));
    let snapshot = Scratch::new().build(toy.model(), |writer| {
        writer.add_terms("en", &sources).unwrap();
        writer.add_terms("el", &targets).unwrap();
    });
    let pair = en_el(&snapshot).explain(true);
    let firsts: Vec<_> = sources.iter().map(|term| pair.lookup(term).unwrap()[0].clone()).collect();
    assert!(toy.take_count() <= 800);

    let (matches, misses) = firsts.split_at(300);
    let doubt = |hits: &[Hit]| {
        hits.iter().map(|hit| 1.0 - hit.confidence()).sum::<f32>() / hits.len() as f32
    };
    assert!(matches.iter().all(|hit| hit.confidence() >= 0.99));
    assert!(doubt(misses) > 10.0 * doubt(matches), "{} and {}", doubt(misses), doubt(matches));
    let has_wrong_word = |hit: &&Hit| {
        let evidence = &hit.explanation().unwrap().evidence;
        let name = "the candidate word that most prefers another word";
        evidence.iter().any(|reason| reason.name == name && reason.value > 0.1)
    };
    assert_eq!([matches, misses].map(|hits| hits.iter().filter(has_wrong_word).count()), [0, 100]);
}

#[test]
fn near_duplicates_share_their_probability() {
    let confidences = |terms: &[&str]| {
        let snapshot = Scratch::new().build(Model::none(), |writer| {
            writer.add_terms("fr", terms.iter().chain(&["moyeu", "pale"])).unwrap();
        });
        let hits = snapshot.pair("en", "fr").unwrap().lookup("anemometer").unwrap();
        hits.iter().map(|hit| hit.confidence()).collect::<Vec<_>>()
    };
    let (alone, shared) =
        (confidences(&["anémomètre"]), confidences(&["anémomètre", "anemomètre"]));
    assert!(shared[0] < alone[0] && shared[1] > 0.8 * shared[0], "{alone:?} {shared:?}");
    assert!(shared.iter().sum::<f32>() <= 1.0);
}

#[test]
fn many_terms_are_linked_to_one_concept_which_is_suggested_once() {
    // Concept `n` has four phrases that share the word `n`. No query is the translation of one.
    let phrase =
        |lang, n: usize, other: usize| Toy::phrase(lang, &[n, n, 10 + (3 * n + other) % 30]);
    let snapshot = Scratch::new().build(noisy(0.3), |writer| {
        for n in 0..10 {
            let terms = [0, 1, 2, 3].map(|other| phrase("el", n, other));
            writer.add_concept(concept(terms.iter().map(|own| ("el", &**own)))).unwrap();
            writer.add_terms("en", (4..10).map(|other| phrase("en", n, other))).unwrap();
        }
    });
    for n in 0..10 {
        for other in 4..10 {
            let answer = en_el(&snapshot).lookup(&phrase("en", n, other)).unwrap();
            let heads = Vec::from_iter(answer.iter().map(|hit| hit.term().split(' ').next()));
            assert_eq!(heads[0], Some(&*Toy::phrase("el", &[n])));
            assert!(!heads[1..].contains(&heads[0]));
        }
    }
}

#[test]
fn five_terms_are_enough() {
    let all = phrases();
    let snapshot = Scratch::new().build(noisy(0.3), |writer| {
        writer.add_terms("en", all[..5].iter().map(|pair| &pair[0])).unwrap();
        writer.add_terms("el", all[..5].iter().map(|pair| &pair[1])).unwrap();
    });
    assert_eq!(right(&en_el(&snapshot), &all[..5]), 5);
}

#[test]
fn hits_do_not_depend_on_threads_or_company() {
    let (scratch, model) = (Scratch::new(), noisy(1.0));
    let pair = en_el(&scratch.build(model.clone(), lists));
    let queries: Vec<String> = phrases()[350..450].iter().map(|pair| pair[0].clone()).collect();
    let alone: Vec<_> = queries.iter().map(|query| pair.lookup(query).unwrap()).collect();
    for threads in [1, 5] {
        let pool = rayon::ThreadPoolBuilder::new().num_threads(threads).build().unwrap();
        let options = Index::options().model(model.clone()).thread_pool(pool.into());
        let pair = en_el(&options.open(scratch.index()).unwrap().snapshot());
        assert_eq!(pair.lookup_batch(&queries).unwrap(), alone);
    }
    assert_eq!(pair.limit(1).lookup(&queries[0]).unwrap()[0], alone[0][0]);
}

#[test]
fn an_explanation_names_the_matched_words_and_the_pairs_that_taught_them() {
    let all = phrases();
    let pair = en_el(&Scratch::new().build(noisy(0.6), lists));
    assert!(pair.lookup(&all[0][0]).unwrap()[0].explanation().is_none());
    let answer = pair.explain(true).lookup(&all[0][0]).unwrap();
    let explanation = answer[0].explanation().unwrap();
    assert!(explanation.evidence.iter().any(|reason| reason.name == "cosine"));

    let matched: Vec<_> =
        explanation.words.iter().map(|word| (&*word.source, &*word.target)).collect();
    assert_eq!(matched, all[0][0].split(' ').zip(all[0][1].split(' ')).collect::<Vec<_>>());
    for word in &explanation.words {
        assert!(!word.taught_by.is_empty());
        for teacher in &word.taught_by {
            assert!(all[1..].contains(teacher) && teacher[0].contains(&word.source));
        }
    }
}

#[test]
fn align_pairs_the_lists_and_leaves_out_terms_with_no_partner() {
    let all = phrases();
    let snapshot = Scratch::new().build(noisy(0.6), |writer| {
        lists(writer);
        writer.add_terms("en", all[500..550].iter().map(|pair| &pair[0])).unwrap();
        writer.add_concept(concept([("en", "hub"), ("el", "πλήμνη")])).unwrap();
    });
    let aligned = en_el(&snapshot).min_confidence(0.5).align().unwrap();
    assert!(aligned.is_sorted_by(|a, b| a.hits[0].confidence() >= b.hits[0].confidence()));
    let approved = aligned.iter().find(|row| row.source == "hub").unwrap();
    assert_eq!(approved.hits[0].origin(), Origin::Approved);
    let right = aligned
        .iter()
        .filter(|row| all.contains(&[&*row.source, row.hits[0].term()].map(String::from)));
    assert!(right.count() >= 390 && aligned.len() <= 415, "{}", aligned.len());
}

#[test]
fn the_command_aligns_explains_declines_and_plots() {
    let scratch = Scratch::new();
    scratch.write("en.txt", "anemometer\ngenerator\nyaw\n");
    scratch.write("fr.txt", "anémomètre\ngénérateur\nmoyeu\n");
    scratch.write("gold.tsv", "anemometer\tanémomètre\ngenerator\tmoyeu\n");
    scratch.run("build w.tb --terms en=en.txt --terms fr=fr.txt --model none");
    let pair = "w.tb --from en --to fr";

    scratch.run(&format!("align {pair} --min-confidence 0.3 --output pairs.tsv"));
    let written = std::fs::read_to_string(scratch.path("pairs.tsv")).unwrap();
    let mut pairs: Vec<_> = written.lines().map(|line| line.rsplit_once('\t').unwrap().0).collect();
    pairs.sort();
    assert_eq!(pairs, ["anemometer\tanémomètre", "generator\tgénérateur"]);

    assert_mentions(
        scratch.run(&format!("lookup {pair} yaw --min-confidence 0.5")),
        &["no translation"],
    );
    let explained = scratch.run(&format!("lookup {pair} anemometer --explain --format jsonl"));
    let explained: Value = explained.parse().unwrap();
    assert_eq!(explained["hits"][0]["explanation"]["words"][0]["target"], "anémomètre");

    scratch.run(&format!("eval {pair} gold.tsv --plot plot.svg"));
    let svg = std::fs::read_to_string(scratch.path("plot.svg")).unwrap();
    assert_mentions(svg, &["<svg", "auto", "cosine", "csls", "isf", "Calibration"]);
}
