//! Files that are cut short, deleted or changed.

use std::fs;

use termbridge::{Answer, ErrorKind, Index, Result, Writer};

use crate::support::*;

/// Two segments with a graph, a replaced concept, a removed term and a decision.
fn updated(toy: &Toy) -> Scratch {
    let scratch = Scratch::new();
    scratch.build(toy.model(), |writer| {
        writer.add_terms("en", numbered('e', 0..20)).unwrap();
        writer.add_terms("fr", numbered('f', 0..1030)).unwrap();
        writer.add_concept(concept([("en", "hub"), ("fr", "noyau")]).with_id("1")).unwrap();
    });
    scratch.update(toy.model(), |writer| {
        writer.add_concept(concept([("en", "hub"), ("fr", "moyeu")]).with_id("1")).unwrap();
        writer.remove_terms("fr", ["f2"]).unwrap();
        writer.reject(term("en", "e3"), term("fr", "f3")).unwrap();
    });
    scratch
}

fn answers(scratch: &Scratch) -> Result<Vec<Answer>> {
    Index::open(scratch.index())?
        .snapshot()
        .pair("en", "fr")?
        .lookup_batch(&["hub", "e1", "e2", "e3"])
}

fn assert_whole(scratch: &Scratch) {
    let found = answers(scratch).unwrap();
    assert_eq!([found[0][0].term(), found[1][0].term()], ["moyeu", "f1"]);
    assert!(!texts(&found[2]).contains(&"f2") && !texts(&found[3]).contains(&"f3"));
    assert_eq!(
        scratch.snapshot().term_counts().map(|(_, count)| count).collect::<Vec<_>>(),
        [21, 1030]
    );
}

#[test]
fn any_damage_is_caught_never_misleads_and_is_repaired() {
    let (toy, scratch) = (Toy::new(), Scratch::new());
    let original = updated(&toy);
    let right = answers(&original).unwrap();
    let mut rng = fastrand::Rng::with_seed(1);
    for name in original.list("terms.tb") {
        let (path, bytes) =
            (scratch.index().join(&name), fs::read(original.index().join(&name)).unwrap());
        let flip = |at: usize| {
            let mut flipped = bytes.clone();
            flipped[at] ^= 1 << (at % 8);
            Some(flipped)
        };
        let mut damages =
            vec![None, Some(bytes[..bytes.len() / 2].to_vec()), flip(bytes.len() / 2)];
        damages.extend([Some(Vec::new()), flip(0), flip(bytes.len() - 1)]);
        damages.extend((0..20).map(|_| flip(rng.usize(..bytes.len()))));

        for (round, damage) in damages.into_iter().enumerate() {
            scratch.copy_index(&original.index());
            damage.map_or_else(|| fs::remove_file(&path), |bytes| fs::write(&path, bytes)).unwrap();
            assert_mentions(Index::check(scratch.index()).unwrap().faults().concat(), &[&name]);
            match answers(&scratch) {
                Ok(found) => assert_eq!(found, right),
                Err(error) => assert_eq!(error.kind(), ErrorKind::Corrupt, "{error}"),
            }
            if round < 3 {
                toy.take_count();
                let report = Writer::options().model(toy.model()).repair(scratch.index()).unwrap();
                scratch.assert_sound();
                assert!(toy.take_count() == 0 || name.ends_with("vectors"));
                if name.ends_with("history") {
                    assert!(round == 2 || report.losses().concat().contains(&name));
                    assert_whole(&scratch);
                } else if !name.ends_with("records") {
                    assert_eq!(report.losses(), [""; 0]);
                    assert_whole(&scratch);
                } else if round < 2 {
                    assert_mentions(report.losses().concat(), &[&name, "lost"]);
                }
            }
        }
    }
}

#[test]
fn the_records_alone_are_enough() {
    let toy = Toy::new();
    let scratch = updated(&toy);
    for name in scratch.list("terms.tb").iter().filter(|name| !name.ends_with("records")) {
        fs::remove_file(scratch.index().join(name)).unwrap();
    }
    let refused = Writer::options().repair(scratch.index()).unwrap_err();
    assert_eq!(refused.kind(), ErrorKind::ModelMissing);
    assert!(
        Writer::options().model(toy.model()).repair(scratch.index()).unwrap().losses().is_empty()
    );
    assert_whole(&scratch);
}

#[test]
fn a_damaged_record_costs_only_itself_and_is_kept_aside() {
    let scratch = Scratch::new();
    scratch.glossary(["hub", "yaw", "blade"].map(|text| concept([("en", text)])));
    let damaged =
        fs::read_to_string(scratch.path("terms.tb/000001.records")).unwrap().replace("yaw", "yew");
    scratch.write("terms.tb/000001.records", &damaged);

    let output = scratch.command("check terms.tb").output().unwrap();
    assert_eq!(output.status.code(), Some(1));
    assert_mentions(String::from_utf8_lossy(&output.stdout), &["000001.records", "line 3"]);
    assert_mentions(scratch.refuse("check terms.tb --repair"), &["not all of it could be saved"]);
    assert_mentions(scratch.run("check terms.tb"), &["sound"]);
    assert_eq!(concepts(&scratch.snapshot()), ["hub", "blade"].map(|text| concept([("en", text)])));
    assert_eq!(
        fs::read_to_string(scratch.path("terms.tb/damaged/000001.records")).unwrap(),
        damaged
    );
}

#[test]
fn a_newer_format_is_refused_by_name_and_left_alone() {
    let scratch = Scratch::new();
    scratch.glossary([concept([("en", "hub")])]);
    let body = "termbridge index format 99\n{}\n";
    scratch.write("terms.tb/manifest", format!("{body}{:08x}\n", crc32fast::hash(body.as_bytes())));
    assert_eq!(Index::open(scratch.index()).unwrap_err().kind(), ErrorKind::NewerFormat);
    for line in ["check terms.tb --repair", "compact terms.tb", "build terms.tb --model none"] {
        assert_mentions(scratch.refuse(line), &["format 99", "upgrade"]);
    }
}
