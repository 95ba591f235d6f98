//! Match keys: ever looser spellings under which two texts count as one term.
//!
//! `languages.rs` has each language's own rules.

mod affixes;
mod english;
mod fold;
mod keys;
mod languages;
mod verbs;

pub(crate) use fold::{
    bare, canonical, common_prefix, folded, in_usual_case, is_attached, is_blank, is_camel_case,
    is_dash, is_ideograph, is_letter, is_one_spelling, tick, unaccented,
};
pub use keys::Closeness;
#[cfg(feature = "corpus")]
pub(crate) use keys::dictionary_form;
pub(crate) use keys::{Keys, differ_in_ending};
pub(crate) use languages::{is_highly_inflected, joins_words, unstemmed_bases};
pub(crate) use verbs::{may_be_infinitive, verbal_root};
