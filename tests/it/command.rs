//! The command line's contract: formats and exit codes.

use serde_json::{Value, json};

use crate::support::*;

fn built() -> Scratch {
    let scratch = Scratch::new();
    scratch.write("wind.csv", "en,fr\nhub,moyeu\n\"a\tb\",\"c\nd\"\n");
    scratch.write("fr.txt", "anémomètre\ngénérateur\n");
    scratch.run("build wind.tb wind.csv --terms fr=fr.txt --model none");
    scratch
}

#[test]
fn jsonl_has_a_line_for_each_query_as_it_was_given() {
    let scratch = built();
    scratch.write("queries.txt", "HUB\nanemometer\nzzz\n");
    let output = scratch.run("lookup wind.tb --from en --to fr --input queries.txt --format jsonl");
    let lines: Vec<Value> = output.lines().map(|line| line.parse().unwrap()).collect();
    let first =
        |line: &Value| json!([line["query"], line["hits"][0]["term"], line["hits"][0]["origin"]]);
    assert_eq!(
        lines.iter().map(first).collect::<Value>(),
        json!([
            ["HUB", "moyeu", "approved"],
            ["anemometer", "anémomètre", "suggested"],
            ["zzz", null, null]
        ])
    );
}

#[test]
fn a_term_with_a_tab_or_a_line_break_stays_one_cell() {
    let scratch = built();
    let mut lookup = scratch.command("lookup wind.tb --from en --to fr -k 1 --format tsv");
    let output = succeeds(lookup.arg("a\tb"));
    assert!(output.starts_with("a\\tb\tc\\nd\t"), "{output}");
    assert_eq!(output.lines().count(), 1);
}

#[test]
fn info_counts_concepts_and_terms() {
    let info: Value = built().run("info wind.tb --format json").parse().unwrap();
    assert_eq!((&info["concepts"], &info["terms"]), (&json!(2), &json!({"en": 2, "fr": 4})));
}

#[test]
fn eval_counts_a_query_without_a_right_hit_as_wrong() {
    let scratch = built();
    scratch.write("gold.tsv", "hub\tmoyeu\nanemometer\tanémomètre\nzzz\tgénérateur\nz z\tmoyeu\n");
    let report: Value =
        scratch.run("eval wind.tb --from en --to fr gold.tsv --format json").parse().unwrap();
    assert_eq!((&report["all"]["p@1"], &report["all"]["map"]), (&json!(0.5), &json!(0.5)));
    assert_eq!(report["single-word"]["queries"], 3);
    assert_eq!(report["different-length"]["p@10"], 0.0);
}

#[test]
fn a_pair_is_accepted_rejected_and_forbidden_by_a_command() {
    let scratch = built();
    let decide = |verb, terms| format!("{verb} wind.tb --from en --to fr {terms}");
    let hits = |query| scratch.run(&decide("lookup", query));
    scratch.run(&decide("accept", "generator générateur --reviewer B"));
    assert_mentions(hits("generator"), &["générateur", "approved"]);
    assert_mentions(scratch.run("show wind.tb --lang fr générateur"), &["reviewed by", " B"]);
    assert_mentions(hits("anemometer"), &["anémomètre"]);
    scratch.run(&decide("reject", "anemometer anémomètre"));
    assert!(!hits("anemometer").contains("anémomètre"));
    scratch.run(&decide("forbid", "hub noyau"));
    assert_mentions(scratch.run("show wind.tb --lang en hub"), &["noyau (forbidden)"]);
    assert_mentions(scratch.refuse("accept wind.tb --from en --to fe hub axe"), &["fe", "en, fr"]);
}

#[test]
fn wrong_usage_exits_with_2_and_a_failure_with_1() {
    let scratch = built();
    for line in ["lookup wind.tb --from en hub", "build x.tb --terms fr", "frobnicate"] {
        assert_eq!(scratch.command(line).output().unwrap().status.code(), Some(2), "{line}");
    }
    assert_mentions(scratch.refuse("info nowhere.tb"), &["nowhere.tb", "termbridge build"]);
    assert_mentions(scratch.refuse("build x.tb lost.csv --model none"), &["lost.csv"]);
    assert_mentions(scratch.refuse("lookup wind.tb --from en --to de hub"), &["de", "en, fr"]);
}

#[test]
fn completions_know_the_commands_and_their_flags() {
    for shell in ["bash", "zsh", "fish", "powershell"] {
        let script = Scratch::new().run(&format!("completions {shell}"));
        assert_mentions(script, &["lookup", "min-confidence"]);
    }
}
