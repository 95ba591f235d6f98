//! Terms that are translated in several ways, found with no termbase.

use serde_json::{Value, json};
use termbridge::Verifier;

use super::command;
use crate::support::*;

const SEGMENTS: [(&str, &str); 19] = [
    ("Open the folder", "Ordner öffnen"),
    ("Delete the folder", "Ordner löschen"),
    ("Rename the folder", "Ordner umbenennen"),
    ("Create two folders", "Zwei Ordner erstellen"),
    ("The folder is empty", "Der Ordner ist leer"),
    ("Name of the folder", "Ordnername"),
    ("Choose a folder", "Verzeichnis wählen"),
    ("Move the folder", "Verzeichnis verschieben"),
    ("The folder was not found", "Das Verzeichnis wurde nicht gefunden"),
    ("Share this folder", "Diese Mappe teilen"),
    ("Copy the folder", "Mappe kopieren"),
    ("Open the file", "Datei öffnen"),
    ("Delete the files", "Dateien löschen"),
    ("Copy the file", "Datei kopieren"),
    ("Share this file", "Diese Datei teilen"),
    ("Choose a template", "Vorlage wählen"),
    ("Create a template", "Vorlage erstellen"),
    ("Rename the template", "Vorlage umbenennen"),
    ("Move the template", "Schablone verschieben"),
];

fn table<'a>(segments: impl Iterator<Item = &'a (&'a str, &'a str)>) -> String {
    segments
        .fold("en\tde\n".to_owned(), |all, (source, target)| format!("{all}{source}\t{target}\n"))
}

#[test]
fn the_term_that_departs_most_comes_first_with_its_counts_and_an_example() {
    let report = Verifier::without_termbase().verify("en", "de", SEGMENTS).unwrap();
    assert_eq!(
        Vec::from_iter(report.findings.iter().map(ToString::to_string)),
        [
            "“folder” is translated as Ordner (6) | Verzeichnis (3) | Mappe (2).",
            "“template” is translated as Vorlage (3) | Schablone (1)."
        ]
    );
    let finding = json!(report.findings[1]);
    let counts = json!([{"translation": "Vorlage", "segments": 3}, {"translation": "Schablone", "segments": 1}]);
    assert_eq!(
        (&finding["kind"], &finding["segment"], &finding["counts"]),
        (&json!("varies"), &json!(19), &counts)
    );
}

#[test]
fn a_termbase_rules_on_its_own_terms_and_need_not_have_the_languages() {
    let scratch = Scratch::with_table("en,de\ntemplate,Vorlage\n");
    scratch.write("a.tsv", table(SEGMENTS.iter()));
    scratch.write("b.tsv", table(SEGMENTS.iter()).replacen("de", "lb", 1));
    let found = |line: &str| {
        let outline = |line: &str| {
            let finding: Value = line.parse().unwrap();
            format!("{} {}", finding["kind"], finding["term"]).replace('"', "")
        };
        Vec::from_iter(
            command(&scratch, &format!("verify {line} --format jsonl")).1.lines().map(outline),
        )
    };
    assert_eq!(found("terms.tb a.tsv"), ["missing template"]);
    assert_eq!(found("terms.tb a.tsv --consistency"), ["missing template", "varies folder"]);
    assert_eq!(found("a.tsv --consistency"), ["varies folder", "varies template"]);
    assert!(found("terms.tb b.tsv --consistency").contains(&"varies template".to_owned()));
}

#[test]
fn accepted_variation_is_reported_again_only_for_a_new_translation() {
    let scratch = Scratch::new();
    let check = "verify --consistency a.tsv --baseline accepted.jsonl";
    let others = || SEGMENTS.iter().filter(|(_, target)| !target.contains("Mappe"));
    scratch.write("a.tsv", table(others()));
    scratch.run(&format!("{check} --update-baseline"));
    scratch
        .write("a.tsv", table(others().rev().chain(&[("Copy a folder", "Verzeichnis kopieren")])));
    assert_eq!(scratch.run(check), "");
    scratch.write("a.tsv", table(SEGMENTS.iter()));
    let (code, out, _) = command(&scratch, check);
    assert_eq!((code, out.lines().count()), (3, 2));
    assert_mentions(out, &["Ordner (6)", "Verzeichnis (3) | Mappe (2)"]);
}
