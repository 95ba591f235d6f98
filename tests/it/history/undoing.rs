//! Listing, undoing and purging changes.

use std::fs;

use serde_json::{Value, json};
use termbridge::{Action, Edit, ErrorKind, Model, Writer};

use super::*;

/// One command for each kind of change, which each build on those before.
fn work(scratch: &Scratch) -> Vec<(String, Action)> {
    scratch.write("more.csv", "en,fr\nyaw,lacet\ngust,rafale\n");
    let sheet =
        "source,target,decision,comment\ngenerator,générateur,accept,Sure\nhub,pale,reject,\n";
    scratch.write("sheet.csv", sheet);
    vec![
        ("add terms.tb more.csv".into(), Action::Import),
        ("add terms.tb sheet.csv --languages en,fr".into(), Action::Import),
        ("edit terms.tb --id 1 --rename fr=moyeu noyau".into(), Action::Edit),
        (format!("accept {EN_FR} yaw azimut"), Action::Accept),
        (format!("forbid {EN_FR} yaw lacet"), Action::Forbid),
        (format!("reject {EN_FR} yaw azimut"), Action::Reject),
        (format!("withdraw {EN_FR} yaw lacet"), Action::Withdraw),
        ("merge terms.tb 1 2".into(), Action::Merge),
        ("replace terms.tb --lang fr générateur génératrice".into(), Action::Replace),
        (format!("approve {EN_FR} --min-confidence 0.1"), Action::Accept),
        ("remove terms.tb --lang fr rafale anémomètre".into(), Action::Remove),
        ("remove terms.tb --id 1 3".into(), Action::Remove),
    ]
}

#[test]
fn every_kind_of_change_is_listed_and_undone_and_outlasts_upkeep() {
    let (scratch, mut states) = (wind(), Vec::new());
    let state = || (contents(&scratch.snapshot()), scratch.snapshot().term_counts().count());
    for (line, action) in work(&scratch) {
        states.push(state());
        scratch.run(&format!("{line} --reviewer A"));
        let all = history(&scratch.snapshot());
        assert_eq!(
            (all.len(), all[0].action, all[0].who.as_deref()),
            (states.len() + 1, action, Some("A"))
        );
    }
    let listed = history(&scratch.snapshot());
    scratch.run("compact terms.tb");
    Writer::options().rebuild(scratch.index(), Toy::new().model()).unwrap().commit().unwrap();
    scratch.run("build terms.tb --model none");
    fs::remove_file(scratch.path("terms.tb/manifest")).unwrap();
    scratch.run("check terms.tb --repair");
    assert_eq!(history(&scratch.snapshot()), listed);
    assert_restores(&scratch.snapshot()).run("undo terms.tb");

    while let Some(before) = states.pop() {
        scratch.run("undo terms.tb");
        assert_eq!(state(), before);
    }
    assert_eq!(scratch.snapshot().list_terms("fr", 0..9).unwrap().len(), 6);
    scratch.run("undo terms.tb");
    assert_eq!(scratch.spellings(), [""; 0]);
    assert_mentions(scratch.refuse("undo terms.tb"), &["no change to undo"]);
    scratch.assert_sound();
}

#[test]
fn a_change_is_printed_with_who_when_before_and_after() {
    let scratch = wind();
    succeeds(
        scratch
            .command("edit terms.tb --id 2 --rename fr=pale aile")
            .env("USER", "login")
            .env("LOGNAME", "login"),
    );
    scratch.run("remove terms.tb --id 2 3 --reviewer B");
    let printed = scratch.run("history terms.tb --id 2 --format jsonl");
    let lines = Vec::from_iter(printed.lines().map(|line| line.parse::<Value>().unwrap()));
    let french = |state: &Value| state["concepts"][0]["terms"][1]["text"].clone();
    let outline = |line: &Value| {
        json!([line["change"], line["who"], french(&line["before"]), french(&line["after"])])
    };
    let expected =
        json!([[3, "B", "aile", null], [2, null, "pale", "aile"], [1, null, null, "pale"]]);
    assert_eq!(Value::from_iter(lines.iter().map(outline)), expected);
    assert!(lines[0]["when"].as_str().unwrap().ends_with('Z') && !printed.contains("tower"));
    assert_mentions(
        scratch.run("history terms.tb"),
        &["remove  by B", "-fr pale; +fr aile", "import glossary.csv"],
    );
    assert_mentions(scratch.refuse("history terms.tb --id 9"), &["no concept has or had"]);
}

#[test]
fn an_undo_leaves_later_changes_alone_or_names_those_in_its_way() {
    let scratch = wind();
    for edit in ["--rename fr=moyeu noyau", "--definition Centre", "--definition Middle"] {
        scratch.run(&format!("edit terms.tb --id 1 {edit}"));
    }
    scratch.run("undo terms.tb 2");
    assert_eq!(shown(&scratch, "1"), "1: en hub, fr moyeu / definition=Middle");
    assert_mentions(scratch.refuse("undo terms.tb 2"), &["undone already"]);
    assert_mentions(scratch.refuse("undo terms.tb 3"), &["the concept 1", "undo change 4 first"]);
    assert_mentions(scratch.refuse("undo terms.tb 1"), &["undo changes 4, 3 first"]);
    assert_mentions(scratch.refuse("undo terms.tb 99"), &["no change 99"]);
    scratch.run("undo terms.tb 5");
    assert_eq!(scratch.french("hub"), ["noyau"]);

    scratch.run("edit terms.tb --id 2 --add fr=aile");
    scratch.run(&format!("accept {EN_FR} blade aile"));
    assert_mentions(scratch.refuse("undo terms.tb 7"), &["\"aile\"", "undo change 8 first"]);
    scratch.run(&format!("withdraw {EN_FR} blade aile"));
    assert_mentions(scratch.refuse("undo terms.tb 8"), &["undo change 9 first"]);
}

#[test]
fn an_import_that_was_undone_can_be_made_again() {
    let (scratch, other) = (wind(), Scratch::with_table("id,en,fr\n8,yaw,lacet\n"));
    other.review("yaw,azimut,reject,");
    other.snapshot().export(scratch.path("theirs.jsonl")).unwrap();
    scratch.write("edition.csv", WIND.replace("pale", "aile"));
    scratch.write("sheet.csv", "source,target,decision\nhub,pivot,accept\n");
    for name in ["theirs.jsonl", "edition.csv", "sheet.csv --languages en,fr"] {
        let before = contents(&scratch.snapshot());
        scratch.run(&format!("add terms.tb {name}"));
        let after = contents(&scratch.snapshot());
        scratch.run("edit terms.tb --id 2 --field note=Later");
        let import = history(&scratch.snapshot())[1].change;
        scratch.run(&format!("undo terms.tb {import}"));
        scratch.run("undo terms.tb");
        assert_eq!(contents(&scratch.snapshot()), before, "{name}");
        scratch.run(&format!("add terms.tb {name}"));
        assert!(contents(&scratch.snapshot()) == after && after != before, "{name}");
    }
}

#[test]
fn calls_that_are_one_change_fail_as_one() {
    let scratch = wind();
    scratch.update(Model::none(), |writer| {
        let failed = writer.as_one_change(|writer| {
            writer.remove_by_id("1")?;
            writer.commit()
        });
        assert_eq!(
            (failed.unwrap_err().kind(), writer.changes()),
            (ErrorKind::InvalidInput, Vec::new())
        );
        let steps = |writer: &mut Writer| {
            writer.edit("2", [Edit::Add(term("fr", "aile"))])?;
            writer
                .edit("2", [Edit::Add(term("fr", "lame")), Edit::Remove(term("fr", "absent"))])
                .unwrap_err();
            writer.remove_by_id("3")
        };
        writer.as_one_change(steps).unwrap();
    });
    assert_eq!(scratch.spellings(), ["blade pale aile", "hub moyeu"]);
    assert_eq!(Vec::from_iter(history(&scratch.snapshot()).iter().map(|own| own.size)), [2, 3]);
}

#[test]
fn a_purge_leaves_no_copy_on_the_disk() {
    let scratch = wind();
    let on_disk = |text| {
        scratch
            .list("terms.tb")
            .iter()
            .any(|name| scratch.read(&format!("terms.tb/{name}")).contains(text))
    };
    scratch.run(&format!("accept {EN_FR} hub pivot --reviewer Reviewer-A"));
    scratch.run("export terms.tb old.csv");
    scratch.run("edit terms.tb --id 1 --definition Centre --reviewer Reviewer-A");
    scratch.run(&format!("accept {EN_FR} blade aile --reviewer Reviewer-B"));
    assert_mentions(scratch.refuse("purge terms.tb --name nobody"), &["nothing has the name"]);
    scratch.run("purge terms.tb --name reviewer-a");
    assert!(!on_disk("Reviewer-A") && on_disk("Reviewer-B"));
    scratch.changes_nothing("add terms.tb old.csv");
    scratch.run("undo terms.tb 2");
    assert_eq!(shown(&scratch, "1"), "1: en hub, fr moyeu / definition=Centre");

    let before = contents(&scratch.snapshot());
    scratch.run("purge terms.tb --history");
    assert!(contents(&scratch.snapshot()) == before && history(&scratch.snapshot()).is_empty());
    assert!(!on_disk("pivot"));
    scratch.changes_nothing("add terms.tb glossary.csv");
    scratch.run("remove terms.tb --id 3");
    assert_eq!(history(&scratch.snapshot())[0].change, 7);
}

#[test]
fn a_repair_keeps_the_changes_that_are_whole_and_names_the_loss() {
    let scratch = wind();
    for text in ["First", "Second"] {
        scratch.run(&format!("edit terms.tb --id 2 --definition {text} --reviewer Of{text}"));
    }
    let name =
        scratch.list("terms.tb").into_iter().find(|name| name.ends_with(".history")).unwrap();
    let mut bytes = fs::read(scratch.index().join(&name)).unwrap();
    let at = bytes.windows(7).position(|part| part == b"OfFirst").unwrap();
    bytes[at] = b'x';
    fs::write(scratch.index().join(&name), bytes).unwrap();
    assert_eq!(scratch.french("hub"), ["moyeu"]);
    assert_mentions(scratch.refuse("history terms.tb"), &["damaged", "--repair"]);
    let repaired = Writer::options().repair(scratch.index()).unwrap();
    assert_mentions(repaired.losses().concat(), &[&name, "missing from the history"]);
    assert_eq!(Vec::from_iter(history(&scratch.snapshot()).iter().map(|own| own.change)), [3, 1]);
}

#[test]
fn a_term_is_replaced_in_every_concept_and_then_forbidden() {
    let table = "id,en,fr,status,fr synonym\n1,email,mél,preferred,courriel\n2,mail,mél,,\n3,post,poste,,\n";
    let scratch = Scratch::with_table(table);
    scratch.review("message,mél,accept,\nmail,courriel,reject,");
    scratch.changes_nothing("replace terms.tb --lang fr mél courriel --dry-run");
    scratch.run("replace terms.tb --lang fr mél courriel");
    assert_eq!(shown(&scratch, "1"), "1: en email, fr courriel!preferred, fr mél!forbidden");
    assert_eq!(
        ["email", "mail", "message"].map(|query| scratch.french(query).concat()),
        ["courriel"; 3]
    );
    scratch.changes_nothing("add terms.tb glossary.csv sheet.csv --languages en,fr");
    assert_mentions(
        scratch.refuse("replace terms.tb --lang fr mél lettre"),
        &["no concept allows"],
    );
}

#[test]
fn suggestions_are_approved_by_a_threshold_or_a_filter() {
    let scratch = wind();
    let listed = scratch.run(&format!("approve {EN_FR} --min-confidence 0.1 --dry-run"));
    assert_eq!((listed.lines().count(), scratch.snapshot().decision_count()), (4, 0), "{listed}");
    scratch.changes_nothing(&format!("approve {EN_FR} --min-confidence 1"));
    scratch.run(&format!("approve {EN_FR} --min-confidence 0.1 --containing GÉN"));
    assert_eq!(
        [scratch.french("generator").concat(), scratch.french("transformer").concat()],
        ["générateur", ""]
    );

    scratch.write("gaps.csv", "id,en,subject\n8,transformer,Grid\n9,anemometer,Weather\n");
    scratch.run("add terms.tb gaps.csv");
    scratch.run("approve terms.tb --to fr --missing --subject grid --min-confidence 0.1");
    assert!(
        shown(&scratch, "8").contains("fr transformateur") && !shown(&scratch, "9").contains("fr ")
    );
}
