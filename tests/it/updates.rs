//! Adding, replacing, removing, compacting and rebuilding.

use std::collections::{BTreeMap, BTreeSet};
use std::ops::ControlFlow;

use termbridge::{Concept, ErrorKind, Index, Model, Snapshot, Stage, Writer};

use crate::support::*;

fn lists(writer: &mut Writer) {
    writer.add_terms("en", numbered('e', 0..200)).unwrap();
    writer.add_terms("fr", numbered('f', 0..200)).unwrap();
}

#[test]
fn an_addition_encodes_and_writes_only_what_is_new() {
    let (scratch, toy) = (Scratch::new(), Toy::new());
    let size = scratch.build(toy.model(), lists).size_on_disk();
    let files = scratch.list("terms.tb");
    toy.take_count();

    scratch.update(toy.model(), |writer| {
        writer.add_terms("en", ["e5", "e500"]).unwrap();
        writer.add_terms("fr", ["f500"]).unwrap();
    });
    assert_eq!(toy.take_count(), 2);
    assert!(files.iter().all(|file| scratch.list("terms.tb").contains(file)));
    assert!(scratch.snapshot().size_on_disk() < size + size / 5);
    let hit = scratch.snapshot().pair("en", "fr").unwrap().lookup("e500").unwrap()[0].clone();
    assert!(hit.term() == "f500" && hit.confidence() > 0.5, "{hit:?}");
    scratch.assert_sound();

    Writer::open(scratch.index()).unwrap().compact().unwrap();
    assert_eq!(scratch.list("terms.tb").len(), files.len());
}

#[test]
fn a_file_added_twice_changes_nothing_and_an_edited_one_replaces_its_concepts() {
    let scratch = Scratch::new();
    scratch.write("wind.csv", "id,en,fr\n1,hub,moyeu\n2,yaw,lacet\n,blade,pale\n");
    scratch.write("other.csv", "id,en,fr\n1,tower,mât\n");
    scratch.run("build terms.tb wind.csv --model none");
    scratch.run("add terms.tb other.csv");
    scratch.update(Model::none(), |writer| {
        writer.reject(term("en", "yaw"), term("fr", "lacet")).unwrap()
    });
    let files = scratch.list("terms.tb");
    scratch.run("add terms.tb wind.csv other.csv");
    assert_eq!(scratch.list("terms.tb"), files);

    scratch.write("wind.csv", "id,en,fr\n1,hub,noyau\n2,yaw,lacet\n");
    let output = scratch.command("add terms.tb wind.csv").output().unwrap();
    assert_mentions(String::from_utf8_lossy(&output.stderr), &["replaced 1 concept"]);
    let pair = scratch.snapshot().pair("en", "fr").unwrap();
    let all = ["hub", "yaw", "blade", "tower"].map(|query| approved(&pair, query).concat());
    assert_eq!(all, ["noyau", "", "pale", "mât"]);
}

#[test]
fn a_removed_term_leaves_its_concept_and_letter_case_counts() {
    let scratch = Scratch::new();
    scratch.write("wind.csv", "en,fr,de\nhub,moyeu,Nabe\nUS,États-Unis,USA\n");
    scratch.run("build terms.tb wind.csv --model none");
    scratch.run("remove terms.tb --lang fr moyeu");
    let output = scratch.command("remove terms.tb --lang en us").output().unwrap();
    assert_mentions(String::from_utf8_lossy(&output.stderr), &["Removed 0", "Not found"]);

    let snapshot = scratch.snapshot();
    assert!(snapshot.pair("en", "fr").unwrap().lookup("hub").unwrap().is_empty());
    assert_eq!(approved(&snapshot.pair("en", "de").unwrap(), "hub"), ["Nabe"]);
    assert_eq!(approved(&snapshot.pair("en", "de").unwrap(), "US"), ["USA"]);
}

#[test]
fn another_model_needs_no_source_file_and_keeps_decisions() {
    let (scratch, toy) = (Scratch::new(), Toy { fingerprint: "toy-2", ..Toy::new() });
    scratch.build(Toy::new().model(), |writer| {
        lists(writer);
        writer.add_concept(concept([("en", "hub"), ("fr", "moyeu")])).unwrap();
        writer.reject(term("en", "e1"), term("fr", "f1")).unwrap();
    });
    let index = Index::open(scratch.index()).unwrap();
    Writer::options().rebuild(scratch.index(), toy.model()).unwrap().commit().unwrap();
    assert_eq!(toy.take_count(), 402);
    assert!(index.reload().unwrap());
    assert_eq!(index.snapshot().model().unwrap().fingerprint(), "toy-2");

    scratch.run("build terms.tb --model none --force");
    let pair = scratch.snapshot().pair("en", "fr").unwrap();
    assert!(scratch.snapshot().model().is_none());
    assert_eq!(approved(&pair, "hub"), ["moyeu"]);
    assert!(!texts(&pair.lookup("e1").unwrap()).contains(&"f1"));
}

#[test]
fn a_stopped_build_resumes_with_the_vectors_that_it_had() {
    let (scratch, toy) = (Scratch::new(), Toy::new());
    let stopped = |toy: &Toy| {
        let options = Writer::options().progress(|progress| match progress.stage {
            Stage::Encode if progress.done > 0 => ControlFlow::Break(()),
            _ => ControlFlow::Continue(()),
        });
        let mut writer = options.create(scratch.index(), toy.model()).unwrap();
        writer.add_terms("en", numbered('e', 0..1500)).unwrap();
        assert_eq!(writer.commit().unwrap_err().kind(), ErrorKind::Cancelled);
        toy.take_count()
    };
    let done = stopped(&toy);
    assert_eq!(stopped(&Toy { fingerprint: "toy-2", ..Toy::new() }), done);
    scratch.build(toy.model(), |writer| writer.add_terms("en", numbered('e', 0..1500)).unwrap());
    assert!(done > 0 && done + toy.take_count() == 1500);
    assert_eq!(scratch.list(""), ["terms.tb"]);
}

/// The termbase as plain collections. Terms are numbers, spelt by [`spelt`].
#[derive(Clone, Default)]
struct Expected {
    lists: [BTreeSet<usize>; 2],
    concepts: BTreeMap<usize, [Option<usize>; 2]>,
    rejected: BTreeSet<[usize; 2]>,
}

const LANGUAGES: [&str; 2] = ["en", "fr"];
const NUMBERS: usize = 120;

fn spelt(side: usize, number: usize) -> String {
    format!("{}{number}", ["e", "f"][side])
}

fn entry(id: usize, terms: [Option<usize>; 2]) -> Concept {
    let terms = (0..2).filter_map(|side| Some(term(LANGUAGES[side], &spelt(side, terms[side]?))));
    terms.fold(Concept::new().with_id(id.to_string()), Concept::with_term)
}

impl Expected {
    fn change(&mut self, writer: &mut Writer, rng: &mut fastrand::Rng) {
        // Most changes fall on a few terms, so that they meet.
        let mut number = || if rng.u8(..4) == 0 { rng.usize(..NUMBERS) } else { rng.usize(..6) };
        let (pair, id, side) = ([number(), number()], number(), rng.usize(..2));
        let (lang, text) = (LANGUAGES[side], spelt(side, pair[side]));
        match rng.u8(..6) {
            0 => {
                writer.add_terms(lang, [text]).unwrap();
                self.lists[side].insert(pair[side]);
            }
            1 | 2 => {
                writer.add_concept(entry(id, pair.map(Some))).unwrap();
                self.concepts.insert(id, pair.map(Some));
            }
            3 => {
                let absent = writer.remove_terms(lang, [text]).unwrap();
                assert_eq!(absent.is_empty(), self.terms(side).contains(&pair[side]));
                self.lists[side].remove(&pair[side]);
                self.concepts.retain(|_, terms| {
                    terms[side].take_if(|number| *number == pair[side]);
                    *terms != [None; 2]
                });
            }
            4 => {
                let removed = writer.remove_by_id(&id.to_string()).is_ok();
                assert_eq!(removed, self.concepts.remove(&id).is_some());
            }
            _ => {
                let [a, b] = [0, 1].map(|at| term(LANGUAGES[at], &spelt(at, pair[at])));
                writer.reject(b, a).unwrap();
                self.rejected.insert(pair);
            }
        }
    }

    fn pairs(&self) -> impl Iterator<Item = [Option<usize>; 2]> {
        self.concepts.values().copied()
    }

    fn terms(&self, side: usize) -> BTreeSet<usize> {
        self.pairs().filter_map(|pair| pair[side]).chain(self.lists[side].clone()).collect()
    }

    fn compare(&self, snapshot: &Snapshot) {
        let mut stored = concepts(snapshot);
        stored.sort_by_key(|concept| concept.id().unwrap().parse::<usize>().unwrap());
        assert_eq!(
            stored,
            self.concepts.iter().map(|(&id, &terms)| entry(id, terms)).collect::<Vec<_>>()
        );
        let counts: Vec<usize> = snapshot.term_counts().map(|(_, count)| count).collect();
        assert_eq!(counts, [0, 1].map(|side| self.terms(side).len()));
        assert_eq!(snapshot.decision_count(), self.rejected.len());

        let pair = snapshot.pair("en", "fr").unwrap().limit(2 * NUMBERS);
        for query in 0..8 {
            let allowed = |&to: &usize| !self.rejected.contains(&[query, to]);
            let spell = |all: BTreeSet<usize>| -> BTreeSet<String> {
                all.into_iter().filter(allowed).map(|to| spelt(1, to)).collect()
            };
            let right =
                self.pairs().filter(|pair| pair[0] == Some(query)).filter_map(|pair| pair[1]);
            let query = spelt(0, query);
            assert_eq!(BTreeSet::from_iter(approved(&pair, &query)), spell(right.collect()));
            let hits = pair.lookup(&query).unwrap();
            assert_eq!(
                BTreeSet::from_iter(texts(&hits).into_iter().map(String::from)),
                spell(self.terms(1))
            );
        }
    }
}

#[test]
fn random_changes_agree_with_a_plain_model() {
    for seed in 0..3 {
        let (scratch, model) = (Scratch::new(), Toy::new().model());
        let (mut rng, mut expected) = (fastrand::Rng::with_seed(seed), Expected::default());
        scratch.build(model.clone(), |writer| {
            for (side, lang) in LANGUAGES.iter().enumerate() {
                expected.lists[side].extend(0..NUMBERS);
                writer.add_terms(lang, (0..NUMBERS).map(|n| spelt(side, n))).unwrap();
            }
        });
        let index = Index::options().model(model.clone()).open(scratch.index()).unwrap();
        let open = || Writer::options().model(model.clone()).open(scratch.index()).unwrap();
        let mut writer = open();
        for _ in 0..50 {
            let (before, old) = (expected.clone(), index.snapshot());
            (0..rng.u8(1..5)).for_each(|_| expected.change(&mut writer, &mut rng));
            match rng.u8(..12) {
                0 => _ = writer.compact().unwrap(),
                1 | 2 => {
                    drop(writer);
                    (writer, expected) = (open(), before.clone());
                }
                _ => _ = writer.commit().unwrap(),
            }
            index.reload().unwrap();
            expected.compare(&index.snapshot());
            before.compare(&old);
            scratch.assert_sound();
        }
    }
}
