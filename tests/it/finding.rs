//! Completion, and search in spite of typos.

use termbridge::{Model, Result, Status, Term};

use crate::support::*;

fn built() -> Scratch {
    let scratch = Scratch::new();
    scratch.build(Model::none(), |writer| {
        writer
            .add_terms(
                "fr",
                ["éolienne en mer", "Éolien", "éolienne", "éolipile", "anémomètre", "parc éolien"],
            )
            .unwrap();
        writer.add_terms("fr", numbered('f', 0..60)).unwrap();
        writer
            .add_concept(
                concept([("fr", "moyeu")])
                    .with_term(term("fr", "éoliène").with_status(Status::Forbidden)),
            )
            .unwrap();
    });
    scratch.update(Model::none(), |writer| {
        writer.add_terms("fr", ["éole"]).unwrap();
        writer.remove_terms("fr", ["éolipile"]).unwrap();
    });
    scratch
}

fn spelt(terms: Result<Vec<Term>>) -> Vec<String> {
    terms.unwrap().iter().map(|term| term.text().to_owned()).collect()
}

#[test]
fn completion_ignores_case_and_accents_and_offers_no_forbidden_term() {
    let (scratch, all) = (built(), ["éole", "Éolien", "éolienne", "éolienne en mer"]);
    let snapshot = scratch.snapshot();
    assert_eq!(spelt(snapshot.complete("fr", "EOL", 10)), all);
    assert_eq!(spelt(snapshot.complete("fr", "eol", 2)), all[..2]);
    assert_eq!(spelt(snapshot.complete("fr", "éolienne ", 10)), all[3..]);
    assert!(spelt(snapshot.complete("fr", ".*", 10)).is_empty());
    assert_eq!(scratch.run("find terms.tb --lang fr --prefix moy --format tsv"), "moyeu\tfr\t\n");
}

#[test]
fn search_tolerates_typos_and_marks_a_forbidden_term() {
    let snapshot = built().snapshot();
    assert_eq!(spelt(snapshot.search_terms("fr", "anenometr", 10)), ["anémomètre"]);
    assert!(spelt(snapshot.search_terms("fr", "parc", 10)).contains(&"parc éolien".to_owned()));
    assert_eq!(
        snapshot.search_terms("fr", "eoliene", 1).unwrap()[0].status(),
        Some(Status::Forbidden)
    );
    assert!(spelt(snapshot.search_terms("fr", "zzzzzz", 10)).is_empty());
}
