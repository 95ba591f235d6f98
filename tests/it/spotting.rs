//! Stored terms in running text.

use termbridge::Model;

use crate::support::*;

#[track_caller]
fn spotted(lang: &str, stored: &[&str], text: &str) -> Vec<String> {
    let snapshot =
        Scratch::new().build(Model::none(), |writer| writer.add_terms(lang, stored).unwrap());
    let spots = snapshot.spot(lang, text).unwrap();
    spots.iter().map(|spot| format!("{}={}", &text[spot.range.clone()], spot.term)).collect()
}

#[test]
fn terms_are_found_in_scripts_without_spaces() {
    for (lang, term, text) in [
        ("zh", "风力发电机", "海上风力发电机维护"),
        ("ja", "風力タービン", "洋上風力タービンの保守"),
        ("th", "กังหันลม", "การบำรุงรักษากังหันลมนอกชายฝั่ง"),
    ] {
        assert_eq!(spotted(lang, &[term], text), [format!("{term}={term}")]);
    }
}

#[test]
fn longer_terms_win_and_neither_hides_the_other() {
    let found =
        spotted("en", &["wind", "wind turbine", "turbine blade"], "wind turbine blade, wind");
    assert_eq!(found, ["wind turbine=wind turbine", "turbine blade=turbine blade", "wind=wind"]);
}

#[test]
fn a_part_of_a_word_is_no_term() {
    assert_eq!(spotted("en", &["art", "C"], "start artful C++ C# ab\u{ad}art"), [""; 0]);
    assert_eq!(
        spotted("en", &["C", "C++", ".NET"], "(C++) or C on .NET."),
        ["C++=C++", "C=C", ".NET=.NET"]
    );
}

#[test]
fn a_term_may_be_inflected_hyphenated_or_elided_to() {
    assert_eq!(
        spotted("en", &["wind turbine"], "Two Wind-Turbines."),
        ["Wind-Turbines=wind turbine"]
    );
    assert_eq!(
        spotted(
            "fr",
            &["qualité de l'eau", "énergie"],
            "l’e\u{301}nergie et les qualités de l’eau"
        ),
        ["e\u{301}nergie=énergie", "qualités de l’eau=qualité de l'eau"]
    );
}
