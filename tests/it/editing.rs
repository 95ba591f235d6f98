//! `show`, `edit`, `merge` and `remove --id`.

use serde_json::Value;

use crate::support::*;

fn id(scratch: &Scratch, term: &str) -> String {
    let line = scratch.run(&format!("show terms.tb --lang en {term} --format jsonl"));
    line.parse::<Value>().unwrap()["id"].as_str().unwrap().to_owned()
}

#[test]
fn an_edit_keeps_its_id_and_outlasts_the_file_that_it_came_from() {
    for table in [
        "en,fr,note\nhub,moyeux,Old\nyaw,lacet,\n",
        "id,en,fr,note\n1,hub,moyeux,Old\n2,yaw,lacet,\n",
    ] {
        let scratch = Scratch::with_table(table);
        let hub = id(&scratch, "hub");
        scratch.run(&format!(
            "edit terms.tb --id {hub} --rename fr=moyeux moyeu --add en=boss --status en=boss forbidden \
             --definition Centre --field note= --term-field fr=moyeu gender=m"
        ));
        let edited =
            format!("{hub}: en hub, en boss!forbidden, fr moyeu [gender=m] / definition=Centre");
        for _ in ["edited", "imported again"] {
            assert_eq!(outline(&scratch.snapshot().concepts_with_id(&hub).unwrap()), [&*edited]);
            assert_eq!(scratch.snapshot().concept_count(), 2);
            scratch.run("add terms.tb glossary.csv");
        }
        scratch.replace_in("glossary.csv", "Old", "New");
        scratch.run("add terms.tb glossary.csv --prefer file");
        assert_mentions(
            scratch.run(&format!("show terms.tb --id {hub}")),
            &["boss (forbidden)", "New", "Centre"],
        );
        scratch.run("add terms.tb glossary.csv --sync");
        assert_eq!(scratch.spellings(), ["hub moyeux", "yaw lacet"]);
    }
}

#[test]
fn an_edit_with_a_fault_changes_nothing() {
    let scratch = Scratch::with_table("id,en,fr\n1,hub,moyeu\n");
    for (flags, cause) in [
        ("--id 2 --add en=boss", "no concept"),
        ("--id 1 --add en=boss --status fr=Moyeu admitted", "letter case"),
        ("--id 1 --add fr=moyeu", "already has"),
        ("--id 1 --remove en=hub --remove fr=moyeu", "no term"),
        ("--id 1 --add boss", "fr=moyeu"),
    ] {
        assert_mentions(scratch.refuse(&format!("edit terms.tb {flags}")), &[cause]);
    }
    assert_eq!(scratch.spellings(), ["hub moyeu"]);
}

#[test]
fn merged_concepts_stay_one_when_their_rows_come_again() {
    let scratch = Scratch::with_table("id,en,fr,note\n1,hub,moyeu,A\n2,boss,moyeu,B\n");
    scratch.run("export terms.tb old.tbx");
    scratch.run("merge terms.tb 1 2");
    scratch.run("add terms.tb glossary.csv old.tbx");
    assert_eq!(
        outline(&concepts(&scratch.snapshot())),
        ["1: en hub, en boss, fr moyeu / note=A / note=B"]
    );
    scratch.replace_in("glossary.csv", "2,boss,moyeu,B", "2,nave,moyeu,C");
    scratch.run("add terms.tb glossary.csv");
    assert_eq!(
        outline(&concepts(&scratch.snapshot())),
        ["1: en hub, en nave, fr moyeu / note=A / note=C"]
    );
    assert_mentions(scratch.run("show terms.tb --id 2"), &["hub"]);
    assert_mentions(scratch.refuse("merge terms.tb 1 2"), &["two different"]);
}

#[test]
fn an_id_that_two_sources_use_is_shown_with_its_source() {
    let scratch = Scratch::with_table("id,en,fr\n1,hub,moyeu\n");
    scratch.write("other.csv", "id,en,fr\n1,tower,mât\n");
    scratch.run("add terms.tb other.csv");
    scratch.review("tower,tour,accept,");
    assert_eq!(id(&scratch, "tower"), "other.csv:1");
    assert_mentions(scratch.refuse("remove terms.tb --id 1"), &["glossary.csv:1 or other.csv:1"]);
    scratch.run("remove terms.tb --id other.csv:1");
    assert_eq!(
        (scratch.spellings(), scratch.french("tower")),
        (vec!["hub moyeu".to_owned()], vec![])
    );
}
