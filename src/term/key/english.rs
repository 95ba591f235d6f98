//! The inflections of English, which its stemmer both misses and confuses with derivations.

/// Each ending, with what it may have replaced.
const ENDINGS: [(&str, &[&str]); 9] = [
    ("s", &[""]),
    ("'s", &[""]),
    ("s'", &[""]),
    ("es", &["", "is"]),
    ("ies", &["y"]),
    ("ed", &["", "e"]),
    ("ied", &["y"]),
    ("ing", &["", "e"]),
    ("ying", &["ie"]),
];

/// Model-written: plurals and their singulars. `data` and `media` are terms of their own.
const IRREGULAR: [(&str, &str); 36] = [
    ("analyses", "analysis"),
    ("appendices", "appendix"),
    ("axes", "axis"),
    ("bacteria", "bacterium"),
    ("calves", "calf"),
    ("children", "child"),
    ("corpora", "corpus"),
    ("crises", "crisis"),
    ("criteria", "criterion"),
    ("curricula", "curriculum"),
    ("feet", "foot"),
    ("formulae", "formula"),
    ("fungi", "fungus"),
    ("geese", "goose"),
    ("gnoses", "gnosis"),
    ("halves", "half"),
    ("indices", "index"),
    ("knives", "knife"),
    ("larvae", "larva"),
    ("leaves", "leaf"),
    ("lives", "life"),
    ("loaves", "loaf"),
    ("matrices", "matrix"),
    ("men", "man"),
    ("mice", "mouse"),
    ("nuclei", "nucleus"),
    ("phenomena", "phenomenon"),
    ("radii", "radius"),
    ("shelves", "shelf"),
    ("spectra", "spectrum"),
    ("stimuli", "stimulus"),
    ("teeth", "tooth"),
    ("theses", "thesis"),
    ("vertices", "vertex"),
    ("wives", "wife"),
    ("wolves", "wolf"),
];

/// The singular of an irregular plural, or of a compound that ends in one.
pub(super) fn irregular_singular(word: &str) -> Option<String> {
    IRREGULAR.iter().find_map(|(plural, singular)| {
        // `omen`, `taxes` and `olives` are no compounds.
        let is_word = |start: &&str| start.is_empty() || start.len() > 2 || *start == "wo";
        Some(format!("{}{singular}", word.strip_suffix(plural).filter(is_word)?))
    })
}

/// Whether two words with one stem are forms of one word, as `customers` and `custom` are not.
pub(super) fn are_inflections(a: &str, b: &str) -> bool {
    let others = uninflected(b);
    uninflected(a).iter().any(|own| others.contains(own))
}

/// The word, and each that it may be a regular inflection of.
fn uninflected(word: &str) -> Vec<String> {
    let mut forms = vec![word.to_owned()];
    for (ending, replaced) in ENDINGS {
        let Some(stem) = word.strip_suffix(ending) else { continue };
        forms.extend(replaced.iter().map(|own| format!("{stem}{own}")));
        // `scanned` and `quizzes` double a letter.
        if let [.., a, b] = stem.as_bytes()
            && a == b
            && a.is_ascii()
        {
            forms.push(stem[..stem.len() - 1].to_owned());
        }
    }
    forms
}
