//! A check in CI: its baseline of accepted findings, and what it prints for the service.

use std::fs;

use serde_json::{Value, json};

use super::{command, wind};
use crate::support::*;

const CHECK: &str = "verify terms.tb po/fr.po --baseline accepted.jsonl --format tsv";
const MESSAGES: [[&str; 2]; 3] =
    [["The hub", "L'axe"], ["A hub", "Un moyeu"], ["The wind", "La brise"]];

fn write(scratch: &Scratch, name: &str, messages: &[[&str; 2]]) {
    let entries =
        messages.iter().map(|[id, text]| format!("\nmsgid \"{id}\"\nmsgstr \"{text}\"\n"));
    scratch.write(
        name,
        format!("msgid \"\"\nmsgstr \"Language: fr\\n\"\n{}", String::from_iter(entries)),
    );
}

fn accepted() -> Scratch {
    let scratch = wind();
    write(&scratch, "po/fr.po", &MESSAGES);
    assert_mentions(scratch.refuse(CHECK), &["no baseline", "--update-baseline"]);
    assert_eq!(scratch.run(&format!("{CHECK} --update-baseline")), "");
    scratch
}

fn baseline(scratch: &Scratch) -> String {
    fs::read_to_string(scratch.path("accepted.jsonl")).unwrap()
}

#[test]
fn a_finding_stays_accepted_wherever_it_moves_until_its_segment_changes() {
    let scratch = accepted();
    let written = baseline(&scratch);
    let first =
        r#"{"file":"po/fr.po","kind":"missing","term":"hub","source":"The hub","target":"L'axe"}"#;
    assert_eq!((written.lines().next(), written.lines().count()), (Some(first), 2));

    let [hub, right, wind] = MESSAGES;
    write(&scratch, "po/fr.po", &[wind, right, hub]);
    assert_eq!(scratch.run(CHECK), "");
    scratch.run(&format!("{} --update-baseline", CHECK.replace("po/fr", "./po/../po/fr")));
    assert_eq!(baseline(&scratch), written);

    for (messages, shown) in [
        (&[wind, hub, ["A hub", "Un axe"]][..], "A hub\tUn axe\n"),
        (&[wind, ["The hub", "Le pivot"]], "The hub\tLe pivot\n"),
        (&[hub, wind, hub], "The hub\tL'axe\n"),
    ] {
        write(&scratch, "po/fr.po", messages);
        let (code, out, _) = command(&scratch, CHECK);
        assert!(code == 3 && out.lines().count() == 1 && out.ends_with(shown), "{out}");
    }

    fs::remove_file(scratch.path("po/fr.po")).unwrap();
    write(&scratch, "moved.po", &[hub]);
    let (code, _, err) = command(&scratch, &CHECK.replace("po/fr.po", "moved.po"));
    assert_eq!(code, 0);
    assert_mentions(err, &["accepts 1 finding", "drop 1 line"]);
}

#[test]
fn an_update_keeps_notes_and_what_was_not_checked_and_harms_no_other_file() {
    let scratch = accepted();
    let noted = baseline(&scratch).replace("\"L'axe\"", "\"L'axe\",\"why\":\"A shaft\"");
    scratch.write("accepted.jsonl", noted.replace('\n', "\r\n"));
    write(&scratch, "other.po", &[["My hub", "Mon axe"]]);
    let update = format!("{CHECK} --update-baseline");
    scratch.run(&update.replace("po/fr.po", "other.po"));
    scratch.run(&format!("{update} --ignore missing"));
    scratch.run(&update);
    let written = baseline(&scratch);
    assert!(written.lines().count() == 3 && written.ends_with(&noted), "{written}");

    let refusal = scratch.refuse(&update.replace("accepted.jsonl", "other.po"));
    assert_mentions(refusal, &["other.po: line 1", "no line of a baseline"]);
    assert_mentions(scratch.refuse(&format!("{CHECK} --output accepted.jsonl")), &["inputs"]);
}

#[test]
fn a_service_is_told_each_finding_with_its_line() {
    let scratch = wind();
    write(&scratch, "a,é.po", &[["A hub", "Un moyeu"], ["The hub", "Le bossage"]]);
    let message = "“bossage” is forbidden. Write “moyeu”.";
    let (code, out, _) = command(&scratch, "verify terms.tb ./a,é.po --format github");
    let annotation = format!("::error file=a%2Cé.po,line=7,title=A forbidden term::{message}\n");
    assert_eq!((code, out), (3, annotation));

    assert_eq!(command(&scratch, "verify terms.tb a,é.po --output found.sarif").0, 3);
    let log: Value = fs::read_to_string(scratch.path("found.sarif")).unwrap().parse().unwrap();
    let [result] = &log["runs"][0]["results"].as_array().unwrap()[..] else { panic!("{log}") };
    let place = json!({"artifactLocation": {"uri": "a%2C%C3%A9.po"}, "region": {"startLine": 7}});
    assert_eq!(result["locations"][0]["physicalLocation"], place);
    assert_eq!(
        (&result["ruleId"], &result["message"]["text"]),
        (&json!("forbidden"), &json!(message))
    );

    // A service needs a log of no findings too, to close its old alerts.
    let empty: Value =
        scratch.run("verify terms.tb a,é.po --ignore forbidden --format sarif").parse().unwrap();
    assert_eq!(empty["runs"][0]["results"], json!([]));
}
