//! The review sheet, and filling the gaps of concepts.

use std::fs;

use termbridge::{Field, Model, Status, Writer};

use crate::support::*;

fn listed() -> Scratch {
    let scratch = Scratch::new();
    scratch.build(Toy::new().model(), |writer| {
        writer.add_terms("en", numbered('e', 0..6)).unwrap();
        writer.add_terms("fr", numbered('f', 0..6)).unwrap();
    });
    scratch
}

/// Fills in the decision and the correction of the rows that start so.
fn answer(scratch: &Scratch, answers: &[(&str, &str)]) {
    let fill = |line: &str| match answers.iter().find(|(start, _)| line.starts_with(start)) {
        Some((_, cells)) => line.replacen(",,,", &format!(",{cells},"), 1) + "\n",
        None => format!("{line}\n"),
    };
    let sheet = fs::read_to_string(scratch.path("review.csv")).unwrap();
    scratch.write("review.csv", sheet.lines().map(fill).collect::<String>());
}

fn take_back(scratch: &Scratch, name: &str) -> usize {
    let mut decisions = 0;
    scratch.update(Toy::new().model(), |writer| {
        decisions = writer.import(scratch.path(name)).unwrap().decisions()
    });
    decisions
}

const ALIGN: &str = "align terms.tb --from en --to fr --output";

#[test]
fn a_sheet_comes_back_as_decisions() {
    let scratch = listed();
    scratch.run(&format!("{ALIGN} review.xlsx"));
    assert_eq!(take_back(&scratch, "review.xlsx"), 0);

    scratch.run(&format!("{ALIGN} review.csv"));
    answer(
        &scratch,
        &[
            ("e0,f0,", " Accept,"),
            ("e1,f1,", "REJECT,"),
            ("e2,f2,", ",deux"),
            ("e3,f3,", "yes,trois"),
        ],
    );
    assert_mentions(
        scratch.refuse(&format!("{ALIGN} review.csv")),
        &["decisions that are not in the index"],
    );
    assert_eq!(take_back(&scratch, "review.csv"), 6);
    Writer::open(scratch.index()).unwrap().compact().unwrap();

    let pair = scratch.snapshot().pair("en", "fr").unwrap();
    let all = ["e0", "e1", "e2", "e3", "e4"].map(|query| approved(&pair, query).join(" "));
    assert_eq!(all, ["f0", "", "deux", "f3 trois", ""]);
    scratch.run(&format!("{ALIGN} review.csv"));
    let next = fs::read_to_string(scratch.path("review.csv")).unwrap();
    assert!(
        next.contains("e4,f4") && !["e0,", "e1,f1", "e2,"].iter().any(|done| next.contains(done)),
        "{next}"
    );
}

#[test]
fn an_unclear_decision_is_never_taken_for_a_term() {
    for unclear in ["acept,", "x,", "?,", "2,", "accept?? ask,"] {
        let scratch = listed();
        scratch.run(&format!("{ALIGN} review.csv"));
        answer(&scratch, &[("e0,", unclear)]);
        assert_mentions(
            scratch.refuse("add terms.tb review.csv"),
            &["review.csv", "line ", "correction"],
        );
    }
}

#[test]
fn an_accepted_term_that_is_later_forbidden_is_not_recommended() {
    let snapshot = Scratch::new().build(Model::none(), |writer| {
        writer.accept(term("en", "mill"), term("fr", "moulin")).unwrap();
        writer
            .add_concept(
                concept([("fr", "éolienne")])
                    .with_term(term("fr", "moulin").with_status(Status::Forbidden)),
            )
            .unwrap();
    });
    assert!(
        !texts(&snapshot.pair("en", "fr").unwrap().lookup("mill").unwrap()).contains(&"moulin")
    );
}

#[test]
fn a_gap_is_filled_from_all_languages_and_stays_filled() {
    let scratch = Scratch::new();
    // Only the German term of the second concept means what its French one does.
    let table = scratch
        .write("t.csv", "id,en,de,fr,definition\n1,e1,d1,f1,One\n2,?,d2,,Two\n,e3,d3,,Three\n");
    scratch.build(Toy::new().model(), |writer| {
        writer.import(&table).unwrap();
        writer.add_terms("fr", numbered('f', 2..9)).unwrap();
    });
    let before = concepts(&scratch.snapshot());
    let rows = scratch.run("align terms.tb --to fr --missing --format tsv");
    assert!(
        rows.lines().count() == 2 && rows.contains("?\tf2\t") && rows.contains("\t2\tTwo\n"),
        "{rows}"
    );

    scratch.run(&format!("{ALIGN} review.csv --missing"));
    answer(&scratch, &[("?,f2,", "accept,"), ("e3,f3,", ",trois")]);
    take_back(&scratch, "review.csv");
    for _ in ["reviewed", "imported again"] {
        assert_eq!(scratch.spellings(), ["? d2 f2", "e1 d1 f1", "e3 d3 trois"]);
        assert_eq!(
            concepts(&scratch.snapshot()).iter().filter(|own| before.contains(own)).count(),
            1
        );
        assert_eq!(
            scratch
                .update(Toy::new().model(), |writer| _ = writer.import(&table).unwrap())
                .replaced(),
            0
        );
    }
    assert_eq!(scratch.run("align terms.tb --to fr --missing --format tsv"), "");
}

#[test]
fn a_subject_field_parts_homonyms() {
    let bank = |fr, subject| {
        concept([("en", "bank"), ("fr", fr)]).with_field(Field::new("Domain", subject))
    };
    let pair = Scratch::new()
        .glossary([bank("banque", "Finance; Law"), bank("berge", "Rivers")])
        .pair("en", "fr")
        .unwrap();
    assert_eq!(texts(&pair.clone().subject("law").unwrap().lookup("bank").unwrap()), ["banque"]);
    assert_eq!(texts(&pair.clone().subject("RIVERS").unwrap().lookup("bank").unwrap()), ["berge"]);
    assert_mentions(pair.subject("wind").unwrap_err(), &["Finance", "Rivers"]);
}
