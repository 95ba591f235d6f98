//! How far two lists overlap: its estimate, a user's word on it, and the confidence that follows.

use std::ops::Range;

use serde_json::{Value, json};
use termbridge::{ErrorKind, Model, Snapshot, Writer};

use crate::support::*;

/// Two lists of 200 phrases, of which the last `shared` of the first have a partner.
fn lists(writer: &mut Writer, shared: usize) {
    let all = phrases();
    writer.add_terms("en", all[..200].iter().map(|pair| &pair[0])).unwrap();
    writer.add_terms("el", all[200 - shared..][..200].iter().map(|pair| &pair[1])).unwrap();
}

fn approve(writer: &mut Writer, pairs: Range<usize>) {
    for [en, el] in &phrases()[pairs] {
        writer.add_concept(concept([("en", &**en), ("el", el)])).unwrap();
    }
}

fn overlap(snapshot: &Snapshot) -> f32 {
    snapshot.overlap("en", "el").unwrap().unwrap()
}

/// The sum of the first hits' confidences.
fn expected_right(snapshot: &Snapshot, asked: Range<usize>) -> f32 {
    let pair = snapshot.pair("en", "el").unwrap();
    phrases()[asked].iter().map(|[query, _]| pair.lookup(query).unwrap()[0].confidence()).sum()
}

#[test]
fn the_estimate_follows_the_lists_and_confidence_follows_the_estimate() {
    for shared in [10, 80, 200] {
        let snapshot = Scratch::new().build(Toy::large().model(), |writer| lists(writer, shared));
        let (found, truth) = (overlap(&snapshot), shared as f32 / 200.0);
        assert!((found - truth).abs() < 0.1, "{found} for {truth}");

        let sure = snapshot.pair("en", "el").unwrap().min_confidence(0.9).align().unwrap();
        let right = &phrases()[200 - shared..200];
        for row in &sure {
            assert!(right.contains(&[&*row.source, row.hits[0].term()].map(String::from)));
        }
        // Where hardly a term has a partner, even a good match is not sure.
        assert!(shared < 20 || 2 * sure.len() >= shared, "{} of {shared}", sure.len());
    }
}

#[test]
fn long_lists_have_an_estimate_too() {
    // The toy takes `e17` for `f17`. A seventh of each list has a partner.
    let snapshot = Scratch::new().build(Toy::new().model(), |writer| {
        writer.add_terms("en", numbered('e', 0..10_500)).unwrap();
        writer.add_terms("el", numbered('f', 9000..19_500)).unwrap();
    });
    assert!((0.1..0.25).contains(&overlap(&snapshot)), "{}", overlap(&snapshot));
}

#[test]
fn a_glossary_beside_the_lists_is_no_part_of_their_overlap() {
    let (scratch, model) = (Scratch::new(), Toy::new().model());
    let glossary = scratch.build(model.clone(), |writer| approve(writer, 400..780));
    assert_eq!(glossary.overlap("en", "el").unwrap(), None);
    scratch.update(model, |writer| lists(writer, 30));
    assert!(overlap(&scratch.snapshot()) < 0.25);
}

#[test]
fn pairs_that_were_accepted_from_the_lists_still_count() {
    let (scratch, model) = (Scratch::new(), Toy::new().model());
    let before = overlap(&scratch.build(model, |writer| lists(writer, 80)));
    let mut writer = Writer::open(scratch.index()).unwrap();
    for [en, el] in &phrases()[120..190] {
        writer.accept(term("en", en), term("el", el)).unwrap();
    }
    writer.compact().unwrap();
    assert!((overlap(&writer.snapshot()) - before).abs() < 0.07);
}

#[test]
fn a_stated_overlap_moves_confidence_and_stays_until_it_is_withdrawn() {
    let (scratch, model) = (Scratch::new(), Toy { noise: 1.0, ..Toy::large() }.model());
    let estimated = overlap(&scratch.build(model.clone(), |writer| lists(writer, 100)));
    let state = |share| {
        let options = Writer::options().pair_overlap("el", "en", share);
        options.open(scratch.index()).unwrap().commit().unwrap();
        scratch.snapshot()
    };
    let (high, low) = (state(Some(0.95)), state(Some(0.05)));
    let [high, low] = [high, low].map(|snapshot| expected_right(&snapshot, 0..200));
    assert!(high > 1.2 * low, "{high} against {low}");
    assert_eq!(overlap(&state(None)), estimated);

    state(Some(0.25));
    scratch.update(model, |writer| writer.add_terms("en", ["one more"]).unwrap());
    Writer::open(scratch.index()).unwrap().compact().unwrap();
    assert_eq!(scratch.snapshot().overlap("el", "en").unwrap(), Some(0.25));
}

#[test]
fn a_share_out_of_range_is_refused() {
    for share in [-0.1, 15.0, f32::NAN] {
        let scratch = Scratch::new();
        let created = Writer::options().overlap(Some(share)).create(scratch.index(), Model::none());
        assert_eq!(created.unwrap_err().kind(), ErrorKind::InvalidInput);
    }
}

#[test]
fn the_command_takes_an_overlap_as_people_write_it_and_shows_it() {
    let scratch = Scratch::new();
    scratch.write("en.txt", "anemometer\ngenerator\n");
    scratch.write("fr.txt", "anémomètre\ngénérateur\nmoyeu\npale\n");
    scratch.run("build w.tb --terms en=en.txt --terms fr=fr.txt --model none --overlap 0,5");
    assert_mentions(scratch.run("info w.tb"), &["overlap", "50% of en with 25% of fr"]);
    let shown =
        || scratch.run("info w.tb --format json").parse::<Value>().unwrap()["overlap"].take();

    scratch.run("compact w.tb --overlap FR-EN=20%");
    assert_eq!(shown(), json!({"en-fr": 0.2, "fr-en": 0.1}));
    scratch.run("compact w.tb --overlap en-fr=auto");
    assert!(shown()["en-fr"].as_f64().unwrap() > 0.5, "both terms have a partner");

    assert_mentions(scratch.refuse("compact w.tb --overlap en-de=0.2"), &["de", "en, fr"]);
    let unclear = scratch.command("compact w.tb --overlap 15").output().unwrap();
    assert_eq!(unclear.status.code(), Some(2));
    assert_mentions(String::from_utf8_lossy(&unclear.stderr), &["15%"]);
}
