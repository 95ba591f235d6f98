//! What an export for others holds, and what other tools make of it.

use std::io::{Cursor, Read};

use termbridge::Model;

use super::*;

/// A file's text, or that of a workbook's cells.
fn text(scratch: &Scratch, name: &str) -> String {
    let mut text = scratch.read(name);
    if let Ok(mut workbook) =
        zip::ZipArchive::new(Cursor::new(fs::read(scratch.path(name)).unwrap()))
    {
        workbook.by_name("xl/sharedStrings.xml").unwrap().read_to_string(&mut text).unwrap();
    }
    text
}

#[test]
fn no_export_for_others_has_a_reviewers_name_comment_or_rejection() {
    let scratch = wind();
    let rows = "hub,pivot,accept,Aside-1,Reviewer-A\nhub,noyau,reject,Aside-2,\nhub,axe,forbid,Aside-3,\n\
        blade,pale,reject,Aside-4,\nyaw,lacet,accept,Aside-5,\ntower,tour,accept,Aside-6,\n";
    scratch.write("sheet.csv", format!("source,target,decision,note,reviewer\n{rows}"));
    scratch.run("add terms.tb sheet.csv --languages en,fr --reviewer Reviewer-B");
    scratch.run(
        "edit terms.tb --id 3 --rename fr=tour pylône --term-field fr=pylône gender=masculine",
    );
    scratch.run("merge terms.tb 1 3");
    let formats =
        EXPORTS.into_iter().chain(["b.tbx --format tbx2"]).filter(|name| *name != "a.jsonl");
    for format in formats {
        let name = format.split(' ').next().unwrap();
        assert_mentions(scratch.report(&format!("export terms.tb {format}")), &["--reviews"]);
        let clean = text(&scratch, name);
        assert_mentions(&clean, &["pivot", "lacet", "masculine"]);
        for internal in ["Reviewer", "Aside", "reviewed", "noyau", "pale"] {
            assert!(!clean.contains(internal), "{internal} is in {name}: {clean}");
        }
        scratch.changes_nothing(&format!("add terms.tb {name}"));
        scratch.run(&format!("export terms.tb {format} --reviews"));
        assert_mentions(text(&scratch, name), &["Reviewer-A", "Reviewer-B", "Aside-1"]);
        let other = Scratch::new();
        other.build(Model::none(), |writer| _ = writer.import(scratch.path(name)).unwrap());
        let passed_on = other.run("export terms.tb - --format tbx");
        assert!(
            !passed_on.contains("Aside") && !passed_on.contains("Reviewer"),
            "{name}: {passed_on}"
        );
        scratch.changes_nothing(&format!("add terms.tb {name}"));
    }
    assert_mentions(
        scratch.run("export terms.tb - --format jsonl"),
        &["Reviewer-A", "Aside-2", "noyau"],
    );
}

#[test]
fn no_export_replaces_a_marked_sheet_of_findings() {
    let scratch = wind();
    scratch.write("ui.tsv", "Oil the hub.\tHuilez l'axe.\n");
    let verify =
        || scratch.command("verify terms.tb ui.tsv --from en --to fr --output a.csv").output();
    verify().unwrap();
    fill(&scratch, "a.csv", "hub", &[("verdict", "Fine here")]);
    assert_eq!(verify().unwrap().status.code(), Some(3));
    for line in ["export terms.tb a.csv", &format!("align {EN_FR} --output a.csv")] {
        assert_mentions(scratch.refuse(line), &["findings that has marks"]);
    }
    assert_mentions(scratch.read("a.csv"), &["Fine here"]);
}

#[test]
fn a_login_name_is_never_recorded() {
    let scratch = wind();
    let sheet = scratch.write("login/sheet.csv", "source,target,decision\nhub,pivot,accept\n");
    let mut command = scratch.command("add terms.tb --languages en,fr");
    succeeds(command.arg(sheet).envs(["USER", "USERNAME", "LOGNAME"].map(|name| (name, "login"))));
    let backup = scratch.run("export terms.tb - --format jsonl");
    assert!(
        backup.contains("pivot") && !backup.contains("login") && !backup.contains("reviewed by")
    );
}

const STATUSES: &str = "id,en,fr,status\n1,hub,noyau,forbidden\n1,hub,pivot,admitted\n1,hub,moyeu,preferred\n2,mill,moulin,forbidden\n";

#[test]
fn in_tbx_2_each_languages_first_term_is_its_best_and_never_a_forbidden_one() {
    let scratch = Scratch::with_table(STATUSES);
    scratch.run("export terms.tb a.tbx --format tbx2");
    let written = scratch.read("a.tbx");
    let terms = written.split("<term>").skip(1).map(|rest| rest.split('<').next().unwrap());
    assert_eq!(Vec::from_iter(terms), ["hub", "moyeu", "pivot", "noyau", "mill"]);
    assert_eq!(
        outline(&read("a.tbx", written, |input| input).unwrap()),
        outline(&concepts(&scratch.snapshot()))
    );
}

#[test]
fn a_table_has_forbidden_terms_under_a_header_that_says_so() {
    let scratch = Scratch::with_table(STATUSES);
    scratch.run("edit terms.tb --id 1 --add fr=axe --status fr=axe forbidden");
    let table = scratch.run("export terms.tb - --format csv");
    assert_mentions(
        &table,
        &[
            "id,en,fr,fr status,fr synonym 1,fr status 1,lang:fr forbidden,lang:fr forbidden 1,",
            "2,mill,,,,,moulin,,",
        ],
    );
    let read = outline(&read("a.csv", table, |input| input).unwrap());
    assert_eq!(
        read[1],
        "1: en hub, fr moyeu!preferred, fr pivot!admitted, fr noyau!forbidden, fr axe!forbidden"
    );
}

#[test]
fn multiterm_entries_keep_their_numbers() {
    let scratch = Scratch::with_table(
        "concept id,en,fr\nA,hub,moyeu\n,blade,pale\n2,tower,mât\nB,yaw,lacet\n",
    );
    let numbers = || {
        let written = scratch.run("export terms.tb - --format multiterm");
        let numbers = written
            .split("<concept>")
            .skip(1)
            .map(|rest| rest.split('<').next().unwrap().parse().unwrap());
        std::collections::BTreeSet::<i32>::from_iter(numbers)
    };
    let before = numbers();
    scratch.run("remove terms.tb --id A");
    let blade = scratch.snapshot().concepts_with_term("en", "blade").unwrap().remove(0);
    scratch.run(&format!(
        "edit terms.tb --id {} --add de=Blatt",
        scratch.snapshot().id_of(&blade).unwrap()
    ));
    assert!(numbers().is_subset(&before) && numbers().len() == 3 && numbers().contains(&2));
}

#[test]
fn weblates_mark_of_a_term_that_is_not_translated_is_read_and_written() {
    let mark = r#"<descrip type="Translation needed">No</descrip>"#;
    let entry = r#"<langSet xml:lang="en"><tig><term>WindCare</term></tig></langSet>"#;
    let scratch = wind();
    scratch.write(
        "a.tbx",
        format!("<martif><text><body><termEntry>{mark}{entry}</termEntry></body></text></martif>"),
    );
    scratch.write("brands.csv", "en,fr,DNT\nRotorPlus,,yes\n");
    scratch.run("add terms.tb a.tbx brands.csv");
    assert_eq!(
        [scratch.french("WindCare"), scratch.french("RotorPlus")],
        [["WindCare"], ["RotorPlus"]]
    );
    scratch.run("export terms.tb b.tbx --format tbx2");
    assert_eq!(scratch.read("b.tbx").matches(mark).count(), 2);
    scratch.changes_nothing("add terms.tb b.tbx");
}

#[test]
fn the_csv_for_machine_translation_has_amazons_header() {
    let scratch = Scratch::with_table("en,fr-CA\nhub,moyeu\n");
    scratch.run("export terms.tb a.csv --format mt --languages en,fr-CA");
    assert_eq!(scratch.read("a.csv"), "en,fr-CA\nhub,moyeu\n");
}

#[test]
fn a_backup_whose_history_lacks_a_line_is_refused() {
    let scratch = Scratch::with_table("id,en,fr\n1,hub,moyeu\n2,blade,pale\n");
    scratch.run("accept terms.tb --from en --to fr tower mât");
    scratch.run("export terms.tb whole.jsonl");
    let whole = scratch.read("whole.jsonl");
    let restore = |name: &str, keep: &dyn Fn(usize, &str) -> bool| {
        let lines = whole.split_inclusive('\n').enumerate().filter(|&(at, line)| keep(at, line));
        scratch.write(name, String::from_iter(lines.map(|(_, line)| line)));
        format!("build restored.tb {name} --model none")
    };
    let steps = whole.lines().enumerate().filter(|(_, line)| line.contains(r#"{"step""#));
    let steps = Vec::from_iter(steps.map(|(at, _)| at));
    assert_eq!(steps.len(), 4);
    for step in steps {
        for line in
            [restore("gap.jsonl", &|at, _| at != step), restore("cut.jsonl", &|at, _| at < step)]
        {
            assert_mentions(scratch.refuse(&line), &["history is damaged or cut off"]);
        }
    }
    scratch.run(&restore("rest.jsonl", &|_, line| !line.starts_with(r#"{"history""#)));
    let restored = termbridge::Index::open(scratch.path("restored.tb")).unwrap();
    assert_eq!(contents(&restored.snapshot()), contents(&scratch.snapshot()));
}
