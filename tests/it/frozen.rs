//! Indexes that releases wrote. They must open, whole, in every later release.
//!
//! Never write one again. A release that stores something new gets a new folder.

use std::fs;
use std::path::Path;

use termbridge::{Concept, Edit, Encoder, Field, Index, Lang, Model, Result, Status, Writer};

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

/// The concept that the undated acceptance of `format-1` is given.
const HUB: &str = "rd7368b0a5137: en hub!preferred, fr moyeu!preferred";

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
fn format_1_opens_whole_and_can_be_updated() {
    let scratch = frozen("format-1");
    for is_compacted in [false, true] {
        scratch.assert_sound();
        let snapshot = Index::options()
            .model(Model::custom(Letters))
            .open(scratch.index())
            .unwrap()
            .snapshot();
        assert_eq!(concepts(&snapshot)[..2], entries());
        assert_eq!(outline(&concepts(&snapshot)[2..]), [HUB]);
        assert_eq!((snapshot.concept_count(), snapshot.decision_count()), (3, 2));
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

/// Requires that every way of reading `format-1` gives the accepted pair's concept, just once.
#[track_caller]
fn assert_has_hub(scratch: &Scratch) {
    let snapshot = scratch.snapshot();
    let all = snapshot.list_concepts(0..9).unwrap();
    assert_eq!((&all, all.len()), (&concepts(&snapshot), snapshot.concept_count()));
    assert_eq!(outline(&all).iter().filter(|concept| concept.contains("moyeu")).count(), 1);
    let hub = snapshot.concepts_with_term("fr", "moyeu").unwrap();
    assert_eq!(outline(&hub), [HUB]);
    let id = snapshot.id_of(&hub[0]).unwrap();
    assert_eq!(snapshot.concepts_with_id(&id).unwrap(), hub);
    assert_eq!(scratch.french("hub"), ["moyeu"]);
    for line in [
        "show terms.tb --lang en hub",
        "lookup terms.tb --from fr --to en moyeu --format jsonl",
        "export terms.tb - --format csv",
    ] {
        assert_mentions(scratch.run(line), &[&id, "hub", "moyeu"]);
    }
    scratch.assert_sound();
}

#[test]
fn a_reader_sees_an_undated_acceptance_as_a_concept_and_writes_nothing() {
    let scratch = frozen("format-1");
    let state = || {
        let read = |name: &String| fs::read(scratch.index().join(name)).unwrap();
        let modified = scratch.index().metadata().unwrap().modified().unwrap();
        (modified, Vec::from_iter(scratch.list("terms.tb").iter().map(read)))
    };
    let before = state();
    assert_has_hub(&scratch);
    assert!(!Index::open(scratch.index()).unwrap().reload().unwrap());
    assert!(state() == before);
}

#[test]
fn every_kind_of_commit_stores_the_upgrade() {
    fn open(scratch: &Scratch) -> Writer {
        Writer::options().model(Model::custom(Letters)).open(scratch.index()).unwrap()
    }
    let commits: [fn(&Scratch); 6] = [
        |scratch| _ = open(scratch).commit().unwrap(),
        |scratch| _ = open(scratch).compact().unwrap(),
        |scratch| {
            let mut writer = open(scratch);
            writer.accept(term("en", "yaw"), term("fr", "lacet")).unwrap();
            writer.commit_without_learning().unwrap();
        },
        |scratch| {
            let mut writer = open(scratch);
            writer.set_passages("", "fr", [("1", "titre", "texte")]).unwrap();
            writer.commit().unwrap();
        },
        |scratch| {
            let index = Index::open(scratch.index()).unwrap();
            assert!(Writer::options().compact_concurrently(&index).unwrap());
        },
        |scratch| _ = scratch.run("build terms.tb --model none --force"),
    ];
    for commit in commits {
        let scratch = frozen("format-1");
        let index = Index::open(scratch.index()).unwrap();
        commit(&scratch);
        assert!(index.reload().unwrap());
        let manifest = fs::read_to_string(scratch.path("terms.tb/manifest")).unwrap();
        assert_mentions(manifest, &["\"upgraded\": true"]);
        assert_has_hub(&scratch);
    }
}

#[test]
fn a_repair_keeps_the_concept_of_an_undated_acceptance() {
    let scratch = frozen("format-1");
    fs::remove_file(scratch.path("terms.tb/manifest")).unwrap();
    scratch.run("check terms.tb --repair");
    assert_has_hub(&scratch);
    // Each repair sends the records through the migration again.
    Writer::open(scratch.index()).unwrap().commit().unwrap();
    fs::remove_file(scratch.path("terms.tb/manifest")).unwrap();
    scratch.run("check terms.tb --repair");
    assert_has_hub(&scratch);
}

#[test]
fn the_concept_of_an_undated_acceptance_can_be_changed_at_once() {
    let id = HUB.split_once(':').unwrap().0;
    let after = |change: &dyn Fn(&mut Writer) -> Result<()>| {
        let scratch = frozen("format-1");
        scratch.update(Model::custom(Letters), |writer| change(writer).unwrap());
        scratch.assert_sound();
        let snapshot = scratch.snapshot();
        (scratch.french("hub").join(" "), snapshot.concept_count(), snapshot.decision_count())
    };
    let (hub, moyeu, pivot) =
        (|| term("en", "hub"), || term("fr", "moyeu"), || term("fr", "pivot"));
    let added = after(&|writer| writer.edit(id, [Edit::Add(pivot())]).map(drop));
    assert_eq!(added, ("moyeu pivot".into(), 3, 2));
    assert_eq!(after(&|writer| writer.accept(hub(), pivot())), ("moyeu pivot".into(), 3, 3));
    assert_eq!(after(&|writer| writer.reject(hub(), moyeu())), ("".into(), 2, 2));
    assert_eq!(after(&|writer| writer.withdraw(hub(), moyeu()).map(drop)), ("".into(), 2, 1));
    assert_eq!(after(&|writer| writer.remove_by_id(id).map(drop)), ("".into(), 2, 1));
    assert_eq!(after(&|writer| writer.remove_terms("fr", ["moyeu"]).map(drop)), ("".into(), 2, 1));
}

/// The index has the first nine concepts of `sample.csv`, `sample-fr.txt`, the titles of three
/// products of the shop example, four decisions, an edit, a merge and a removal.
#[test]
fn a_reviewed_index_opens_whole_and_can_be_updated() {
    let scratch = frozen("format-1-reviewed");
    let table = fs::read_to_string(concat!(env!("CARGO_MANIFEST_DIR"), "/index/sample.csv"));
    let rows = table.as_ref().unwrap().lines().take(12).filter(|row| !row.starts_with("W003"));
    scratch.write("sample.csv", Vec::from_iter(rows).join("\n"));
    let exported = scratch.run("export terms.tb - --format jsonl");
    for line in [
        "check terms.tb",
        "add terms.tb sample.csv",
        "withdraw terms.tb --from en --to fr rotor rotor",
        "compact terms.tb",
    ] {
        scratch.run(line);
        if line.starts_with("withdraw") {
            assert_eq!(scratch.french("rotor"), ["rotor"]);
            scratch.run("reject terms.tb --from en --to fr rotor rotor");
        } else if !line.starts_with("compact") {
            assert_eq!(scratch.run("export terms.tb - --format jsonl"), exported);
        }
        scratch.assert_sound();
        let snapshot = scratch.snapshot();
        let mut ids =
            Vec::from_iter(concepts(&snapshot).iter().map(|one| snapshot.id_of(one).unwrap()));
        ids.sort();
        assert_eq!(ids.join(" "), "W001 W002 W004 W006 W007 W008 W009 r3b741cb01382");
        assert_eq!((snapshot.concept_count(), snapshot.decision_count()), (8, 4));
        let counts = Vec::from_iter(snapshot.term_counts().map(|(lang, n)| (lang.as_str(), n)));
        assert_eq!(counts, [("de", 17), ("en", 11), ("es", 9), ("fr", 36)]);

        for (query, french) in [
            ("bolted joint", "assemblage boulonné"),
            ("rotor blade", "pale de rotor, pale"),
            ("hub", "moyeu"),
            ("rotor", ""),
            ("root", "pied de pale"),
            ("small wind turbine", "éolienne flottante, petite éolienne"),
        ] {
            assert_eq!(scratch.french(query).join(", "), french);
        }
        let shown = |id| outline(&snapshot.concepts_with_id(id).unwrap()).concat();
        assert_mentions(shown("W008"), &["fr noyau!forbidden [reviewed by=reviewer-1"]);
        assert_mentions(shown("W009"), &["definition=The end of a blade at the hub."]);
        assert_mentions(shown("W005"), &["W004: "]);
        assert_mentions(scratch.run("find terms.tb --lang de wanderstifel"), &["tiefel"]);
    }
    assert_eq!(exported.matches("reviewer-1").count(), 7);
}

/// The index has three concepts, the decisions of `exports/f803265-sheet.csv` with its comments, and
/// an edit. `exports/f803265-commented.tbx` is from before the edit.
#[test]
fn an_index_of_format_1_leaks_no_comment_and_has_a_history_from_its_first_change() {
    let scratch = frozen("format-1-commented");
    let data = Path::new(env!("CARGO_MANIFEST_DIR")).join("tests/data/exports");
    for name in ["f803265-sheet.csv", "f803265-commented.tbx"] {
        fs::copy(data.join(name), scratch.path(name)).unwrap();
    }
    let first = contents(&scratch.snapshot());
    assert_eq!(scratch.spellings(), ["blade pale", "hub moyeu pivot", "tower pylône", "yaw lacet"]);
    assert!(history(&scratch.snapshot()).is_empty());
    assert_restores(&scratch.snapshot());
    scratch.run("build other.tb f803265-commented.tbx --model none");
    assert!(!scratch.run("export other.tb - --format csv").contains("Aside"));
    for line in ["check terms.tb", "edit terms.tb --id 1 --rename fr=pivot axe", "compact terms.tb"]
    {
        scratch.run(line);
        scratch.changes_nothing(
            "add terms.tb f803265-sheet.csv f803265-commented.tbx --languages en,fr",
        );
        let clean = scratch.run("export terms.tb - --format tbx");
        assert!(
            clean.contains("lacet") && !clean.contains("Aside") && !clean.contains("reviewer-1")
        );
    }
    assert_mentions(scratch.read("terms.tb/manifest"), &["index format 2"]);
    scratch.run("undo terms.tb");
    assert_eq!(contents(&scratch.snapshot()), first);
    assert_mentions(
        scratch.run("export terms.tb - --format csv --reviews"),
        &["Aside", "reviewer-1"],
    );
}

/// The index has the same glossary and sheet, and then an edit, a removal and its undo.
#[test]
fn format_2_opens_with_its_history() {
    let scratch = frozen("format-2");
    let listed = history(&scratch.snapshot());
    let actions = Vec::from_iter(listed.iter().map(|entry| entry.action.to_string()));
    assert_eq!(actions, ["undo", "remove", "edit", "import", "import"]);
    assert_eq!((listed[3].who.as_deref(), listed[3].size), (Some("reviewer-1"), 5));
    assert_eq!(scratch.spellings(), ["blade pale", "hub moyeu pivot", "tower pylône", "yaw lacet"]);
    scratch.run("undo terms.tb");
    scratch.run("undo terms.tb");
    assert_eq!(scratch.spellings(), ["blade pale", "hub moyeu", "tower mât"]);
    scratch.assert_sound();
}

#[test]
fn a_damaged_decision_does_not_keep_an_older_index_from_opening() {
    let scratch = frozen("format-1-reviewed");
    scratch.replace_in("terms.tb/000006.records", "\"rejected\"", "\"rejacted\"");
    assert_eq!(scratch.french("bolted joint"), ["assemblage boulonné"]);
    assert!(!Index::check(scratch.index()).unwrap().is_sound());
}
