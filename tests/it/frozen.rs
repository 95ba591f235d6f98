//! An index that format 1 wrote. It must open, whole, in every later release.
//!
//! Never write it again once a release has its format. A new format gets a new folder.

use std::path::{Path, PathBuf};

use termbridge::{Concept, Encoder, Field, Index, Lang, Model, Result, Status, Writer};

use crate::support::*;

/// Counts letters. Unlike [`Toy`] it rests on no hash that a compiler may change.
struct Letters;

impl Encoder for Letters {
    fn name(&self) -> &str {
        "letters"
    }

    fn fingerprint(&self) -> &str {
        "letters-1"
    }

    fn dimensions(&self) -> usize {
        26
    }

    fn encode(&self, _: &Lang, phrases: &[&str]) -> Result<Vec<Option<Vec<f32>>>> {
        let count =
            |phrase: &&str| Some(('a'..='z').map(|c| phrase.matches(c).count() as f32).collect());
        Ok(phrases.iter().map(count).collect())
    }
}

fn frozen() -> PathBuf {
    Path::new(env!("CARGO_MANIFEST_DIR")).join("index/format-1")
}

fn entries() -> [Concept; 2] {
    let turbine = Concept::new()
        .with_term(term("en-GB", "wind turbine").with_status(Status::Preferred))
        .with_term(term("en-GB", "windmill").with_status(Status::Forbidden))
        .with_term(term("fr", "éolienne").with_field(Field::new("gender", "feminine")))
        .with_field(
            Field::new("definition", "Makes power\tfrom wind.").with_lang("en".parse().unwrap()),
        );
    [concept([("en", "blade"), ("fr", "pale")]), turbine.with_source("wind.csv").with_id("W1")]
}

/// Enough for a graph, and for the second commit to be a delta.
fn filler() -> Vec<String> {
    let letter = |n: usize| char::from(b'q' + (n % 10) as u8);
    (0..1030).map(|n| [n / 1000, n / 100, n / 10, n].map(letter).iter().collect()).collect()
}

#[test]
#[ignore = "writes index/format-1"]
fn freeze() {
    let mut writer =
        Writer::options().replace(true).create(frozen(), Model::custom(Letters)).unwrap();
    writer.add_concept(entries()[0].clone()).unwrap();
    writer.add_concept(concept([("en", "old")]).with_source("wind.csv").with_id("W1")).unwrap();
    writer.add_terms("en", "anemometer nacelle generator hub yaw gear mast pitch shaft brake cable grid gust tip wake stall blade vane noise load".split(' ')).unwrap();
    writer.add_terms("fr", ["anémomètre", "nacelle", "générateur", "moulin"]).unwrap();
    writer.add_terms("fr", filler()).unwrap();
    writer.commit().unwrap();
    writer.add_concept(entries()[1].clone()).unwrap();
    writer.remove_terms("fr", ["moulin"]).unwrap();
    writer.accept(term("en", "hub"), term("fr", "moyeu")).unwrap();
    writer.reject(term("en", "nacelle"), term("fr", "nacelle")).unwrap();
    writer.commit().unwrap();
}

#[test]
fn format_1_opens_whole_and_can_be_updated() {
    let scratch = Scratch::new();
    scratch.copy_index(&frozen());
    for is_compacted in [false, true] {
        scratch.assert_sound();
        let snapshot = Index::options()
            .model(Model::custom(Letters))
            .open(scratch.index())
            .unwrap()
            .snapshot();
        assert_eq!(concepts(&snapshot), entries());
        assert_eq!(snapshot.decision_count(), 2);
        let counts: Vec<_> =
            snapshot.term_counts().map(|(lang, count)| (lang.as_str(), count)).collect();
        assert_eq!(counts, [("en", 20), ("en-GB", 2), ("fr", 1036)]);

        let pair = snapshot.pair("en", "fr").unwrap();
        let approved = ["Blades", "windmill", "hub"].map(|query| approved(&pair, query).concat());
        assert_eq!(approved, ["pale", "éolienne", "moyeu"]);
        assert_eq!(pair.lookup("anemometer").unwrap()[0].term(), "anémomètre");
        assert_eq!(pair.lookup("generators").unwrap()[0].term(), "générateur");

        // Compaction gives it an overlap and the vectors of words, and needs no model for that.
        assert_eq!(snapshot.overlap("en", "fr").unwrap().is_some(), is_compacted);
        let explained = pair.clone().explain(true).lookup("anemometer").unwrap();
        let evidence = &explained[0].explanation().unwrap().evidence;
        let compares_words = evidence.iter().any(|one| one.name == "words matched on both sides");
        assert_eq!(compares_words, is_compacted);

        let all = pair.limit(2000).exact(true).lookup("nacelle").unwrap();
        let mut expected = filler();
        expected
            .extend(["anémomètre", "générateur", "moyeu", "pale", "éolienne"].map(String::from));
        expected.sort();
        let mut found = texts(&all);
        found.sort();
        assert_eq!(found, expected);
        Writer::open(scratch.index()).unwrap().compact().unwrap();
    }
}
