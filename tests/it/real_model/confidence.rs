//! What a user expects of confidence, with no flag.

use std::sync::LazyLock;

use termbridge::{Answer, Origin, Pair};

use super::MINILM;
use crate::support::*;

/// Model-written lists, of which only the first three terms have a partner.
const ENGLISH: &str = "fire engine, school bus, orange juice, tax return, night shift, bus stop, \
    heart rate, ice cream, piano lesson, rain coat, parking fine, wedding ring, tennis court, \
    dental floss, birth certificate, coffee grinder, sleeping bag, credit card, garden hose, \
    chess board, laundry basket";
const FRENCH: &str = "camion de pompiers, car scolaire, jus d'orange, salle de bains, pomme de terre, \
    carte postale, chemin de fer, lune de miel, sac à main, jeu vidéo, feu d'artifice, \
    machine à coudre, papier peint, tire-bouchon, permis de conduire, château fort, mal de tête, \
    boîte aux lettres, station de ski, pâte feuilletée, cour d'appel";

/// The sample glossary, beside the two lists.
static MIXED: LazyLock<(Scratch, Pair)> = LazyLock::new(|| {
    let scratch = Scratch::new();
    let snapshot = scratch.build(MINILM.clone(), |writer| {
        writer.import("index/sample.csv").unwrap();
        writer.add_terms("en", ENGLISH.split(", ")).unwrap();
        writer.add_terms("fr", FRENCH.split(", ")).unwrap();
    });
    let pair = snapshot.pair("en", "fr").unwrap();
    (scratch, pair)
});

fn ask(query: &str) -> Answer {
    MIXED.1.lookup(query).unwrap()
}

#[test]
fn a_glossarys_term_in_other_words_is_likely_beside_sparse_lists() {
    for (query, right) in
        [("blade of the rotor", "pale de rotor"), ("speed of the wind", "vitesse du vent")]
    {
        let answer = ask(query);
        assert!(answer[0].term() == right && answer[0].confidence() > 0.7, "{answer:?}");
    }
    assert!(ask("rotor brake").iter().all(|hit| hit.confidence() < 0.5));
}

#[test]
fn nonsense_has_no_translation_unless_every_hit_is_asked_for() {
    for query in ["asdfgh", "qwxz", "jkljkl"] {
        assert!(ask(query).is_empty(), "{:?}", ask(query));
    }
    assert_mentions(
        MIXED.0.run(&format!("lookup {} --from en --to fr asdfgh", MIXED.0.index().display())),
        &["no translation"],
    );
    assert!(!ask("protection against lightning strikes").is_empty());
    assert_eq!(MIXED.1.clone().min_confidence(0.0).lookup("asdfgh").unwrap().len(), 10);
}

#[test]
fn a_query_or_a_list_in_capitals_is_ranked_as_in_ordinary_case() {
    assert_eq!(ask("SPEED OF THE WIND"), ask("Speed of the wind"));
    let ranked = |terms: [&str; 3]| {
        let snapshot = Scratch::new().build(MINILM.clone(), |writer| {
            writer.add_terms("de", terms).unwrap();
        });
        let answer = snapshot.pair("en", "de").unwrap().lookup("head of audit").unwrap();
        Vec::from_iter(answer.iter().map(|hit| (hit.term().to_owned(), hit.confidence())))
    };
    let usual = ranked(["Leiter der revision", "Buchhalter", "Leiter der küche"]);
    let shouted = ranked(["LEITER DER REVISION", "BUCHHALTER", "LEITER DER KÜCHE"]);
    let expected = usual.iter().map(|(term, confidence)| (term.to_uppercase(), *confidence));
    assert_eq!(shouted, Vec::from_iter(expected));
    assert_eq!(shouted.len(), 3);
}

#[test]
fn a_typo_is_approved_only_when_it_is_sure_and_is_still_suggested_first() {
    let first = |query| ask(query).first().map(|hit| (hit.term().to_owned(), hit.origin()));
    assert_eq!(first("wind trubine"), Some(("éolienne".into(), Origin::Approved)));
    assert_eq!(first("gearbux"), Some(("multiplicateur".into(), Origin::Suggested)));
    assert_eq!(first("ornage juice"), Some(("jus d'orange".into(), Origin::Suggested)));
    for word in ["thrush", "weathering", "farthing"] {
        assert!(approved(&MIXED.1, word).is_empty(), "{word}");
    }
}

#[test]
fn an_explanation_names_only_words_that_translate_each_other() {
    let pair = MIXED.1.clone().explain(true).limit(3);
    let right = [["wind", "vent"], ["wind", "éolien"], ["wind", "éolienne"], ["speed", "vitesse"]];
    let answer = pair.lookup("speed of the wind").unwrap();
    let words = Vec::from_iter(answer.iter().flat_map(|hit| &hit.explanation().unwrap().words));
    assert!(!words.is_empty());
    for word in words.iter().filter(|word| word.source.len() > 3) {
        assert!(right.contains(&[&word.source, &word.target]), "{word:?}");
    }
}
