//! A fast index, whose vectors come through a readout.

use std::fs;

use termbridge::{Index, Ranking, Writer};

use super::MINILM;
use crate::support::*;

const WORDS: &str = "air apple arm baby bag ball bank bath beach bed bird blood boat book box bread \
    bridge bus cake car card cat chair child church city clock cloud coffee corn country dance day \
    desk doctor dog door dream earth egg engine eye face family farm field fire fish floor flower \
    food foot forest fruit game garden glass gold hair hand head heart hill horse hotel house ice \
    iron island key king lake land law leaf letter light machine map market milk money moon music \
    night oil paper park plant queen rain river road rock room salt school sea ship shop sky snow \
    song star stone sugar sun table train tree wall water wind window wood";

/// The French terms are too few for the readout, and are encoded in full.
const FRENCH: [[&str; 2]; 4] = [
    ["porte de l'église", "church door"],
    ["lait de cheval", "horse milk"],
    ["huile de poisson", "fish oil"],
    ["mur du jardin", "garden wall"],
];
const LATER: [[&str; 2]; 2] = [["vieux château", "old castle"], ["chemise bleue", "blue shirt"]];

/// Each pair's cosine. Only a phrase with all the nouns of the English term may come before it.
fn cosines(scratch: &Scratch, pairs: &[[&str; 2]]) -> Vec<f32> {
    let pair = scratch.snapshot().pair("fr", "en").unwrap().ranking(Ranking::Cosine);
    let cosine = |[french, english]: &[&str; 2]| {
        let hits = pair.lookup(french).unwrap();
        let is_reordered =
            |term: &str| english.split(' ').all(|word| word == "of" || term.contains(word));
        let first =
            hits.iter().find(|hit| hit.term() == *english || !is_reordered(hit.term())).unwrap();
        assert_eq!(first.term(), *english, "{french}: {:?}", texts(&hits));
        first.score()
    };
    pairs.iter().map(cosine).collect()
}

fn add(writer: &mut Writer, pairs: &[[&str; 2]]) {
    writer.add_terms("fr", pairs.iter().map(|pair| pair[0])).unwrap();
    writer.add_terms("en", pairs.iter().map(|pair| pair[1])).unwrap();
}

#[test]
fn the_readout_serves_later_terms_until_it_is_turned_off() {
    let (scratch, small, all) = (Scratch::new(), Scratch::new(), [&FRENCH[..], &LATER].concat());
    let fast = || Writer::options().fast(true).adapt(false);
    let mut writer = fast().create(small.index(), MINILM.clone()).unwrap();
    add(&mut writer, &all);
    writer.commit().unwrap();
    drop(writer);
    assert!(!small.snapshot().is_fast().unwrap());
    let full = cosines(&small, &all);

    let words = || WORDS.split(' ');
    let mut phrases =
        Vec::from_iter(words().flat_map(|a| words().map(move |b| format!("{a} {b}"))));
    phrases.retain(|phrase| FRENCH.iter().all(|pair| pair[1] != phrase));
    let mut writer = fast().create(scratch.index(), MINILM.clone()).unwrap();
    writer.add_terms("en", &phrases).unwrap();
    add(&mut writer, &FRENCH);
    writer.commit().unwrap();
    drop(writer);
    assert_mentions(scratch.run("info terms.tb"), &["fast"]);

    // The words of this one were in the sample, and its vector is nearly the full one.
    let later = [["mur de pierre", "wall of stone"]];
    for index in [&scratch, &small] {
        index.update(MINILM.clone(), |writer| add(writer, &later));
    }
    let [own, theirs] = [&scratch, &small].map(|index| cosines(index, &later)[0]);
    assert!(own != theirs && (own - theirs).abs() < 0.12, "{own} against {theirs}");
    let read_out = cosines(&scratch, &FRENCH);
    for (own, full) in read_out.iter().zip(&full) {
        assert!(own != full && (own - full).abs() < 0.03, "{own} against {full}");
    }

    let mut writer = Writer::options().model(MINILM.clone()).open(scratch.index()).unwrap();
    writer.remove_terms("en", &phrases).unwrap();
    assert_eq!(writer.compact().unwrap().encoded(), 0);
    drop(writer);
    let graph = scratch.list("terms.tb").into_iter().find(|name| name.ends_with(".graph")).unwrap();
    fs::remove_file(scratch.index().join(graph)).unwrap();
    Writer::options().model(MINILM.clone()).repair(scratch.index()).unwrap();
    assert!(Index::open(scratch.index()).unwrap().snapshot().is_fast().unwrap());
    assert_eq!(cosines(&scratch, &FRENCH), read_out);

    let mut writer =
        Writer::options().fast(false).rebuild(scratch.index(), MINILM.clone()).unwrap();
    add(&mut writer, &LATER);
    writer.commit().unwrap();
    assert!(!scratch.snapshot().is_fast().unwrap());
    assert_eq!(cosines(&scratch, &all), full);
    scratch.assert_sound();
}
