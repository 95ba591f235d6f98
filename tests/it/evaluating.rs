//! Evaluation with queries that have no answer.

use std::fs;

use serde_json::{Value, json};
use termbridge::eval::{Group, Reference};

use crate::support::*;

const EVAL: &str = "eval terms.tb --from en --to fr gold.tsv";

/// Every hit is approved, so its confidence is 1 whatever the ranking's weights are.
fn with_lists() -> Scratch {
    let scratch =
        Scratch::with_table("en,fr\nhub,moyeu\ntower,mât\nblade,pale\nyaw,lacet\npitch,calage\n");
    scratch.write("gold.tsv", "hub\tmoyeu\ntower\tmât\nblade\tpale\nyaw\tcalage\n");
    scratch.write("absent.txt", "pitch\r\n\r\npitch\r\n");
    scratch
}

#[test]
fn a_hit_of_a_query_with_no_answer_is_wrong_in_the_curves_alone() {
    let scratch = with_lists();
    let pair = scratch.snapshot().pair("en", "fr").unwrap();
    let reference = Reference::from_iter([("hub", "moyeu")]);
    let plain = reference.evaluate(&pair).unwrap();
    assert_eq!(plain.calibration(), [(1.0, 1.0)]);

    let mixed = reference.read_absent(scratch.path("absent.txt")).unwrap().evaluate(&pair).unwrap();
    assert_eq!(mixed.calibration(), [(1.0, 0.5)]);
    assert_eq!(mixed.precision_by_recall(), [(1.0, 0.5)]);
    let (metrics, trust) = (mixed.metrics(Group::All), mixed.trust());
    assert_eq!((metrics.queries(), metrics.precision_at(1)), (1, 1.0));
    assert_eq!(
        [trust.calibration_error, trust.precision_when_sure, trust.recall_when_sure],
        [0.5, 0.5, 1.0]
    );
}

#[test]
fn eval_adds_the_figures_of_confidence_after_the_others() {
    let scratch = with_lists();
    let run = |flags: &str| scratch.run(&format!("{EVAL} {flags}"));
    assert_eq!(
        run("--absent absent.txt --format tsv"),
        run("--format tsv")
            + "absent\t1\ncalibration-error\t0.4000\n"
            + "precision-when-sure\t0.6000\nrecall-when-sure\t0.7500\n"
    );
    let table = run("--absent absent.txt --plot plot.svg");
    assert_mentions(table.strip_prefix(&run("")).unwrap(), &["calibration-error", "0.4000"]);
    assert_mentions(fs::read_to_string(scratch.path("plot.svg")).unwrap(), &["20% unanswerable"]);

    let mut report: Value = run("--absent absent.txt --format json").parse().unwrap();
    assert_eq!(
        report.as_object_mut().unwrap().remove("trust").unwrap(),
        json!({"absent": 1, "calibration_error": 0.4, "precision_when_sure": 0.6, "recall_when_sure": 0.75})
    );
    assert_eq!(report, run("--format json").parse::<Value>().unwrap());
}

#[test]
fn a_faulty_list_of_absent_queries_is_refused_and_never_overwritten() {
    let scratch = with_lists();
    scratch.write("both.txt", "pitch\n\"tower\" \n");
    scratch.write("empty.txt", "\n");
    for (flags, expected) in [
        ("both.txt", ["both.txt", "\"tower\""]),
        ("empty.txt", ["empty.txt", "is empty"]),
        ("absent.txt --plot ./absent.txt", ["absent.txt", "inputs"]),
    ] {
        assert_mentions(scratch.refuse(&format!("{EVAL} --absent {flags}")), &expected);
    }
    assert!(fs::read_to_string(scratch.path("absent.txt")).unwrap().starts_with("pitch"));
}
