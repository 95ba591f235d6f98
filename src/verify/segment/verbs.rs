//! Tells where an English word is used as a verb. So many nouns are verbs too, as `file` and `type`
//! are, that a termbase of nouns would otherwise raise an alarm at every one.

/// Model-written lists. An object starts with one of the first, and a verb follows one of the second.
const OBJECTS: &str =
    "the a an this these those all each every any its their your it them you whether";
const SUBJECTS: &str = "will can cannot could should must may might would please not t you we they \
    automatically also always never then";
/// After these words `to` starts an infinitive, where it mostly leads to a noun.
const GOVERNORS: &str = "failed unable able want wants wish like how used need needs needed try trying \
    tried attempt attempting attempted order possible allowed you going about click here drag time \
    is not enough nothing whether way";
const ARTICLES: &str = "the a an this each every its their your per";
/// The bytes on each side of a word that hold its neighbours.
pub(super) const NEAR: usize = 64;

fn is_among(word: &str, list: &str) -> bool {
    list.split_ascii_whitespace().any(|listed| listed.eq_ignore_ascii_case(word))
}

/// Whether the word between these two stretches of a text is surely a verb.
pub(crate) fn is_verb(before: &str, after: &str) -> bool {
    let before = &before[before.floor_char_boundary(before.len().saturating_sub(NEAR))..];
    let after = &after[..after.floor_char_boundary(NEAR)];
    let mut earlier = before.trim_end().rsplit([' ', '\n', '\'', '’']);
    let (last, second_last) =
        (earlier.next().unwrap_or_default(), earlier.next().unwrap_or_default());
    let next = after.strip_prefix(' ').and_then(|rest| rest.split([' ', '.', ',']).next());
    let has_object = next.is_some_and(|next| is_among(next, OBJECTS));
    !after.starts_with('-')
        && (has_object && !is_among(last, ARTICLES)
            || is_among(last, SUBJECTS)
            || last.eq_ignore_ascii_case("to") && is_among(second_last, GOVERNORS))
}
