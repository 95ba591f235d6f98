//! What large indexes rely on: a memory budget, the learning of long lists, and streams of additions.

use termbridge::{Answer, Ranking, Writer, WriterOptions};

use crate::support::*;

fn answers(scratch: &Scratch) -> Vec<Answer> {
    let queries = Vec::from_iter(phrases().into_iter().map(|[en, _]| en).step_by(5).take(120));
    scratch.snapshot().pair("en", "el").unwrap().lookup_batch(&queries).unwrap()
}

fn add(writer: &mut Writer, pairs: &[[String; 2]]) {
    writer.add_terms("en", pairs.iter().map(|pair| &pair[0])).unwrap();
    writer.add_terms("el", pairs.iter().map(|pair| &pair[1])).unwrap();
}

#[test]
fn with_no_memory_to_spare_the_answers_are_the_same_and_no_file_is_left() {
    let built = |options: WriterOptions| {
        let (scratch, all) = (Scratch::new(), phrases());
        let mut writer = options.create(scratch.index(), Toy::new().model()).unwrap();
        add(&mut writer, &all[..600]);
        writer.add_concept(concept([("en", &*all[0][0]), ("el", &all[1][1])])).unwrap();
        writer.commit().unwrap();
        add(&mut writer, &all[600..]);
        writer.remove_terms("el", [&all[5][1]]).unwrap();
        writer.compact().unwrap();
        scratch
    };
    let (usual, spilled) = (built(Writer::options()), built(Writer::options().memory(0)));
    spilled.assert_sound();
    assert!(answers(&spilled) == answers(&usual));
    assert_eq!(answers(&usual).iter().filter(|answer| !answer.is_empty()).count(), 120);
    assert_eq!(
        [spilled.list(""), spilled.list("terms.tb")],
        [usual.list(""), usual.list("terms.tb")]
    );
}

#[test]
fn the_command_takes_a_memory_budget_with_its_unit() {
    let scratch = Scratch::new();
    scratch.write("en.txt", numbered('e', 0..2000).join("\n"));
    scratch.run("build terms.tb --terms en=en.txt --model none --fast --memory 1kB");
    scratch.run("compact terms.tb --memory 0.5GiB");
    assert!(!scratch.run("info terms.tb").contains("fast"));
    let refused = scratch.command("compact terms.tb --memory 500").output().unwrap();
    assert_mentions(String::from_utf8(refused.stderr).unwrap(), &["unit", "500MB"]);
}

#[test]
fn merged_segments_keep_what_each_addition_revised() {
    let (scratch, toy, all) = (Scratch::new(), Toy::new(), phrases());
    scratch.build(toy.model(), |writer| add(writer, &all[60..]));
    for pairs in all[..60].chunks(3) {
        scratch.update(toy.model(), |writer| add(writer, pairs));
        scratch.assert_sound();
    }
    let files = scratch.list("terms.tb");
    assert!(files[0].starts_with("000001") && files.len() < 5 * 7, "{files:?}");
    let pair = scratch.snapshot().pair("en", "el").unwrap();
    for [en, el] in &all[..60] {
        let hit = pair.lookup(en).unwrap()[0].clone();
        assert!(hit.term() == el && hit.confidence() > 0.5, "{hit:?}");
    }
}

#[test]
fn a_merge_keeps_the_assignment_of_a_concept_that_an_absorbed_segment_changed() {
    let (scratch, toy, all) = (Scratch::new(), Toy::new(), phrases());
    // The concept takes a term from the phrase that it would translate.
    let taken = concept([("en", "hub"), ("el", &*all[0][1])]).with_id("7");
    scratch.build(toy.model(), |writer| {
        add(writer, &all[..500]);
        writer.add_concept(taken.clone()).unwrap();
    });
    let competitor = || {
        let pair = scratch.snapshot().pair("en", "el").unwrap().explain(true);
        let hits = pair.lookup(&all[0][0]).unwrap();
        let hit = hits.iter().find(|hit| hit.term() == all[0][1]).unwrap();
        hit.explanation().unwrap().competing_term.clone()
    };
    let renamed = taken.with_term(term("fr", "moyeu"));
    scratch.update(toy.model(), |writer| writer.add_concept(renamed).unwrap());
    assert_eq!(competitor().as_deref(), Some("hub"));
    scratch.update(toy.model(), |writer| add(writer, &all[500..503]));
    assert_eq!((competitor().as_deref(), scratch.list("terms.tb").len()), (Some("hub"), 2 * 5 + 2));
}

#[test]
fn a_term_of_new_words_is_not_marked_down() {
    let (scratch, toy) = (Scratch::new(), Toy::new());
    scratch.build(toy.model(), |writer| add(writer, &phrases()));
    let new = ["enacelle eyawing", "fnacelle fyawing"].map(str::to_owned);
    scratch.update(toy.model(), |writer| add(writer, std::slice::from_ref(&new)));
    let pair = scratch.snapshot().pair("en", "el").unwrap().explain(true);
    let hit = pair.lookup(&new[0]).unwrap()[0].clone();
    assert!(hit.term() == new[1] && hit.confidence() > 0.9, "{hit:?}");
}

#[test]
fn long_lists_are_learned_and_revised_in_both_directions() {
    let (mut rng, mut words) = (fastrand::Rng::with_seed(2), Vec::new());
    for (a, b) in (0..40).flat_map(|a| (0..a).map(move |b| (a, b))) {
        words.extend((0..b).map(|c| vec![a, b, c]).chain([vec![a, b]]));
    }
    rng.shuffle(&mut words);
    let spell = |words: &Vec<usize>| ["en", "el"].map(|lang| Toy::phrase(lang, words));
    let all = Vec::from_iter(words.iter().map(spell));
    let (added, built) = all.split_at(200);
    assert!(built.len() > 10_000);
    let (scratch, noisy) = (Scratch::new(), Toy { noise: 0.7, ..Toy::new() }.model());
    let before = scratch.build(noisy.clone(), |writer| add(writer, built));
    scratch.update(noisy, |writer| add(writer, added));
    scratch.assert_sound();
    let snapshot = scratch.snapshot();
    for (from, to, side) in [("en", "el", 0), ("el", "en", 1)] {
        let pair = snapshot.pair(from, to).unwrap();
        for asked in [&built[..200], added] {
            let right = |ranking| {
                let pair = pair.clone().ranking(ranking);
                let is_right = |own: &&[String; 2]| {
                    pair.lookup(&own[side]).unwrap()[0].term() == own[1 - side]
                };
                asked.iter().filter(is_right).count()
            };
            let (learned, plain) = (right(Ranking::Auto), right(Ranking::Isf));
            assert!(learned >= 198 && plain < 190, "{learned} against {plain}");
        }

        // A new term is a runner-up of old ones, and its partner competes with them for it.
        let (explaining, mut seen, mut assigned) = (pair.clone().explain(true), 0, 0);
        for hit in built[..400].iter().flat_map(|own| explaining.lookup(&own[side]).unwrap()) {
            if let Some(new) = added.iter().find(|new| new[1 - side] == hit.term()) {
                seen += 1;
                assigned += usize::from(
                    hit.explanation().unwrap().competing_term.as_ref() == Some(&new[side]),
                );
            }
        }
        assert!(seen > 100 && assigned == seen, "{assigned} of {seen}");

        // New terms are also among the neighbours of old ones, which changes those terms' hubness.
        let [old, new] =
            [before.pair(from, to).unwrap(), pair].map(|pair| pair.ranking(Ranking::Isf));
        let has_moved = |own: &&[String; 2]| {
            let [old, new] = [&old, &new].map(|pair| pair.lookup(&own[side]).unwrap()[0].clone());
            old.term() == new.term() && old.score() != new.score()
        };
        let moved = built[..400].iter().filter(has_moved).count();
        assert!(moved > 10, "{moved}");
    }
}
