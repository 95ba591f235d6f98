//! Old exports, copies of one export, and glossaries that meet an edit.

use super::*;

fn add(scratch: &Scratch, name: &str) -> String {
    scratch.report(&format!("add terms.tb {name}"))
}

#[test]
fn an_old_export_brings_nothing_back() {
    let scratch = wind();
    scratch.write("plain.csv", "en,fr\nyaw,lacet\ngust,rafale\n");
    add(&scratch, "plain.csv");
    scratch.review("hub,pivot,accept,\nhub,noyau,reject,\nhub,axe,forbid,\nfin,dérive,accept,");
    for (name, reviews) in EXPORTS.iter().flat_map(|name| [(name, ""), (name, "--reviews")]) {
        scratch.run(&format!("export terms.tb old{reviews}{name} {reviews}"));
    }
    scratch
        .review("hub,pivot,withdraw,\nhub,noyau,withdraw,\nhub,axe,withdraw,\nfin,dérive,reject,");
    scratch.run("remove terms.tb --id 2");
    scratch.run("remove terms.tb --lang fr mât rafale");
    scratch.write("plain.csv", "en,fr\ngust,rafale\n");
    add(&scratch, "plain.csv --sync");
    scratch.run("edit terms.tb --id 1 --definition Centre");
    for name in scratch.list("").iter().filter(|name| name.starts_with("old")) {
        assert_mentions(
            scratch.changes_nothing(&format!("add terms.tb {name}")),
            &["the concept 2 stays removed"],
        );
    }
    scratch.changes_nothing("add terms.tb glossary.csv");
    add(&scratch, "glossary.csv --sync");
    assert_eq!(scratch.french("blade"), ["pale"]);
}

#[test]
fn two_copies_that_change_one_field_conflict_in_every_format() {
    for name in &EXPORTS[..7] {
        let scratch = wind();
        let [first, second] = ["one", "two"].map(|folder| format!("{folder}/{name}"));
        for (copy, term, definition) in
            [(&first, "noyau", "It is cast."), (&second, "pivot", "It turns.")]
        {
            scratch.write(copy, "");
            scratch.run(&format!("export terms.tb {copy}"));
            scratch.replace_in(copy, "moyeu", term);
            scratch.replace_in(copy, "It holds the blades.", definition);
        }
        scratch.replace_in(&second, "pale", "aile");
        add(&scratch, &first);
        let before = contents(&scratch.snapshot());
        let refusal = scratch.refuse(&format!("add terms.tb {second}"));
        assert_mentions(refusal, &["noyau", "pivot", "It is cast.", "It turns.", "--prefer"]);
        assert_eq!(contents(&scratch.snapshot()), before);

        assert_mentions(add(&scratch, &format!("{second} --prefer stored")), &["noyau", "pivot"]);
        assert_eq!(scratch.spellings(), ["blade aile", "hub noyau", "tower mât"], "{name}");
        scratch.changes_nothing(&format!("add terms.tb {first} {second}"));
        scratch.run("undo terms.tb");
        add(&scratch, &format!("{second} --prefer file"));
        assert_eq!(shown(&scratch, "1"), "1: en hub, fr pivot / definition=It turns.", "{name}");
        scratch.changes_nothing(&format!("add terms.tb {first}"));
    }
}

#[test]
fn two_copies_never_leave_two_preferred_terms() {
    let table =
        "id,en,fr,status\n1,hub,moyeu,preferred\n1,hub,noyau,admitted\n1,hub,pivot,admitted\n";
    for old_status in ["admitted", "preferred"] {
        let scratch = Scratch::with_table(table);
        for (name, column) in [("a.csv", "fr status 1"), ("b.csv", "fr status 2")] {
            scratch.run(&format!("export terms.tb {name}"));
            fill(&scratch, name, "hub", &[("fr status", old_status), (column, "preferred")]);
        }
        add(&scratch, "a.csv");
        assert_mentions(
            scratch.refuse("add terms.tb b.csv"),
            &["preferred fr term", "noyau", "pivot"],
        );
        add(&scratch, "b.csv --prefer file");
        assert_eq!(
            shown(&scratch, "1"),
            "1: en hub, fr moyeu!admitted, fr noyau!admitted, fr pivot!preferred"
        );
    }
}

#[test]
fn an_edited_export_that_comes_again_undoes_no_later_edit() {
    let scratch = wind();
    scratch.run("export terms.tb a.csv");
    scratch.replace_in("a.csv", "moyeu", "noyau");
    add(&scratch, "a.csv");
    scratch.run("edit terms.tb --id 1 --rename fr=noyau pivot");
    scratch.write("renamed.csv", scratch.read("a.csv"));
    assert_mentions(
        scratch.changes_nothing("add terms.tb a.csv renamed.csv"),
        &["read in change 2"],
    );
    scratch.replace_in("a.csv", "It holds", "It bears");
    add(&scratch, "a.csv");
    assert_eq!(shown(&scratch, "1"), "1: en hub, fr pivot / definition=It bears the blades.");
}

#[test]
fn a_new_edition_conflicts_with_an_edit_of_the_same_thing_alone() {
    let scratch = wind();
    scratch.run("edit terms.tb --id 1 --rename fr=moyeu noyau");
    scratch.replace_in("glossary.csv", "It holds", "It bears");
    add(&scratch, "glossary.csv");
    assert_eq!(shown(&scratch, "1"), "1: en hub, fr noyau / definition=It bears the blades.");
    scratch.replace_in("glossary.csv", "moyeu", "pivot");
    assert_mentions(scratch.refuse("add terms.tb glossary.csv"), &["line 2", "noyau", "pivot"]);
    add(&scratch, "glossary.csv --prefer stored");
    scratch.changes_nothing("add terms.tb glossary.csv");
    add(&scratch, "glossary.csv --sync");
    assert_eq!(scratch.french("hub"), ["pivot"]);
}

#[test]
fn an_edit_of_a_concept_that_was_removed_meanwhile_is_a_conflict() {
    let scratch = wind();
    scratch.run("export terms.tb a.csv");
    scratch.replace_in("a.csv", "pale", "aile");
    scratch.replace_in("a.csv", "It holds", "It bears");
    scratch.run("remove terms.tb --id 1 2");
    assert_mentions(scratch.refuse("add terms.tb a.csv"), &["removed", "aile", "It bears"]);
    add(&scratch, "a.csv --prefer file");
    assert_eq!(scratch.french("blade"), ["aile"]);
}

#[test]
fn syncing_an_old_export_removes_only_what_its_author_deleted() {
    let scratch = wind();
    scratch.run("export terms.tb a.csv");
    let kept = Vec::from_iter(
        scratch.read("a.csv").lines().filter(|row| !row.contains("tower")).map(String::from),
    );
    scratch.write("a.csv", kept.join("\n"));
    scratch.write("glossary.csv", format!("{WIND}4,yaw,lacet,\n"));
    add(&scratch, "glossary.csv");
    assert_mentions(add(&scratch, "a.csv --sync"), &["the concept 4 is kept"]);
    assert_eq!(scratch.spellings(), ["blade pale", "hub moyeu", "yaw lacet"]);
}

#[test]
fn a_fresh_export_is_told_from_an_old_one_of_the_same_content() {
    for name in ["a.csv", "a.tbx", "a.jsonl"] {
        let scratch = wind();
        for term in ["noyau", "noyau", "pivot"] {
            scratch.run(&format!("export terms.tb {name}"));
            scratch.write(name, scratch.read(name).replacen("moyeu", term, 1));
            add(&scratch, name);
            assert_eq!(scratch.french("hub"), [term], "{name}");
            scratch.run(&format!("edit terms.tb --id 1 --rename fr={term} moyeu"));
        }
        scratch
            .write(&format!("copy-{name}"), scratch.read(name).replacen("It holds", "It bears", 1));
        add(&scratch, &format!("copy-{name}"));
        assert_eq!(shown(&scratch, "1"), "1: en hub, fr moyeu / definition=It bears the blades.");
    }
}

#[test]
fn rows_that_two_people_add_under_one_id_conflict_and_each_counts_once() {
    let scratch = wind();
    let table = scratch.run("export terms.tb - --format csv");
    scratch.write("a.csv", format!("{table}4,yaw,lacet,,\n"));
    scratch.write("b.csv", format!("{table}4,pitch,calage,,\n"));
    add(&scratch, "a.csv");
    assert_mentions(scratch.refuse("add terms.tb b.csv"), &["yaw", "pitch"]);
    scratch.replace_in("a.csv", "lacet", "azimut");
    add(&scratch, "a.csv");
    assert_eq!(scratch.french("yaw"), ["azimut"]);

    // The row of the latest change is deleted from an export that shows it.
    let later = scratch.run("export terms.tb - --format csv");
    scratch.write(
        "c.csv",
        Vec::from_iter(later.lines().filter(|row| !row.contains("yaw"))).join("\n"),
    );
    add(&scratch, "c.csv --sync");
    assert_eq!(scratch.french("yaw"), [""; 0]);
    scratch.changes_nothing("add terms.tb a.csv");

    add(&scratch, "b.csv");
    scratch.run("export terms.tb b.csv");
    scratch.run("undo terms.tb");
    scratch.changes_nothing("add terms.tb b.csv");
}

#[test]
fn a_conflict_that_the_index_won_is_listed_and_can_be_settled_the_other_way() {
    let scratch = wind();
    scratch.run("export terms.tb a.csv");
    scratch.replace_in("a.csv", "moyeu", "pivot");
    scratch.run("edit terms.tb --id 1 --rename fr=moyeu noyau");
    add(&scratch, "a.csv --prefer stored");
    assert_mentions(
        scratch.run("history terms.tb --limit 1"),
        &["import a.csv", "settled 1 conflict"],
    );
    add(&scratch, "a.csv --prefer file");
    assert_eq!(scratch.french("hub"), ["pivot"]);
}

#[test]
fn an_export_that_a_spreadsheet_has_respelt_changes_nothing() {
    let scratch = Scratch::with_table(
        "id,en,fr,status,note\n007,hub,noyau,forbidden,Cast\n007,hub,moyeu,,\n",
    );
    let table = scratch.run("export terms.tb - --format csv");
    let (header, row) = table.split_once('\n').unwrap();
    for id in ["7", "7.0"] {
        scratch
            .write("a.csv", format!("{}\n{}", header.to_uppercase(), row.replacen("007", id, 1)));
        scratch.changes_nothing("add terms.tb a.csv");
    }
}

#[test]
fn a_query_that_no_list_has_joins_no_concept() {
    let scratch = wind();
    scratch.run(&format!("accept {EN_FR} hubb moyeu"));
    scratch.run(&format!("accept {EN_FR} generator pale"));
    assert_eq!(
        scratch.spellings(),
        ["blade generator pale", "hub moyeu", "hubb moyeu", "tower mât"]
    );
}
