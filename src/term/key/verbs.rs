//! The endings that tell verbs, and the nouns that are made from them. The table is model-written.

use super::fold::unaccented;
use crate::term::lang::Lang;

/// Languages, the endings of their infinitives, and those of their nouns for an action.
const ENDINGS: [(&str, &str, &str); 10] = [
    (
        "ca es gl pt",
        "ar er ir arse erse irse",
        "ación ción encia ancia amiento imiento ació ação ção amento imento",
    ),
    ("cs", "at it et ět ít out ýt", "ání ení ění"),
    ("de", "en ln rn", "ieren ierung ung ungen ation ing"),
    ("fr", "er ir dre tre ire ure", "ation tion ement age"),
    ("it", "are ere ire rre rsi", "azione zione amento imento aggio"),
    ("nl", "en", "ering ing atie"),
    ("pl", "ać ić yć eć ąć uć", "anie enie acja"),
    ("ru", "ать ять еть ить уть ыть ться ти чь", "ание ение ация"),
    ("tr", "mak mek", "ma me"),
    ("uk", "ти тися", "ання ення ація"),
];

fn endings(lang: &Lang) -> Option<[&'static str; 2]> {
    let mut all = ENDINGS.iter();
    let (_, infinitives, nouns) =
        all.find(|own| own.0.split(' ').any(|code| code == lang.language()))?;
    Some([infinitives, nouns])
}

/// Whether a term may be a verb, by its ending. In a language with no such rule, any may.
pub(crate) fn may_be_infinitive(term: &str, lang: &Lang) -> bool {
    let Some([endings, _]) = endings(lang) else { return true };
    // A German verb comes last in its phrase, and has no capital.
    let word = match lang.language() {
        "de" => term.rsplit(' ').next().filter(|word| word.starts_with(char::is_lowercase)),
        "nl" | "tr" => term.rsplit(' ').next(),
        _ => term.split(' ').next(),
    };
    word.is_some_and(|word| endings.split(' ').any(|ending| word.ends_with(ending)))
}

/// What a verb and the noun for its action share, if a plain word is one of the two: `codific` of
/// `codificación` and `codificar`. The root has at least `shortest` letters.
pub(crate) fn verbal_root<'a>(plain: &'a str, lang: &Lang, shortest: usize) -> Option<&'a str> {
    let endings = endings(lang)?.into_iter().flat_map(|own| own.split(' '));
    let roots = endings.filter_map(|ending| plain.strip_suffix(&unaccented(ending)));
    roots.filter(|root| root.chars().count() >= shortest).min_by_key(|root| root.len())
}
