//! The notes that hold what TBX has no place for: the word `termbridge`, and a JSON object.

use serde::de::DeserializeOwned;
use serde::{Deserialize, Serialize};

use crate::format::io::xml::{self, Element};
use crate::term::{Status, Term};

pub(super) const MARK: &str = "termbridge {";

fn is_default<T: Default + PartialEq>(value: &T) -> bool {
    *value == T::default()
}

#[derive(Default, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub(super) struct EntryExtras {
    #[serde(skip_serializing_if = "is_default")]
    pub source: Option<String>,
    /// An id that is no XML id, or that another entry has.
    #[serde(skip_serializing_if = "is_default")]
    pub id: Option<String>,
    #[serde(skip_serializing_if = "is_default")]
    pub key: Option<String>,
    #[serde(skip_serializing_if = "is_default")]
    pub unpaired: bool,
    /// Terms that other tools must not offer, each with its position.
    #[serde(skip_serializing_if = "is_default")]
    pub withheld: Vec<(usize, Term)>,
    /// The stored position of each term that is shown, where the best terms were put first.
    #[serde(skip_serializing_if = "is_default")]
    pub order: Vec<usize>,
    /// Weblate's mark of a term that is not translated only repeats another field.
    #[serde(skip_serializing_if = "is_default")]
    pub marked: bool,
}

#[derive(Default, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub(super) struct TermExtras {
    /// A text with spacing or characters that XML would change.
    #[serde(skip_serializing_if = "is_default")]
    pub text: Option<String>,
    #[serde(skip_serializing_if = "is_default")]
    pub status: Option<Status>,
    #[serde(skip_serializing_if = "is_default")]
    pub reviewed: bool,
    /// The position of each field, where the schema's order is another.
    #[serde(skip_serializing_if = "is_default")]
    pub order: Vec<usize>,
}

pub(super) fn write(element: &str, extras: &impl Serialize) -> Element {
    let json = serde_json::to_string(extras).expect("strings always serialise");
    let json = json.replace('\u{fffe}', "\\ufffe").replace('\u{ffff}', "\\uffff");
    Element::new(element).saying(&format!("{MARK}{}", &json[1..]))
}

pub(super) fn is_note(element: &Element) -> bool {
    ["note", "item"].contains(&&*element.name) && element.text().starts_with(MARK)
}

/// The extras of an element, if one of its children holds them.
pub(super) fn read<T: DeserializeOwned>(parent: &Element) -> Option<T> {
    let text = parent.children().find(|child| is_note(child))?.text();
    serde_json::from_str(&text[MARK.len() - 1..]).ok()
}

/// Puts items back in their stored order, unless a person has added or deleted one.
pub(super) fn reorder<T>(items: &mut Vec<T>, order: Vec<usize>) {
    if order.len() == items.len() {
        let mut placed: Vec<_> = order.into_iter().zip(items.drain(..)).collect();
        placed.sort_by_key(|&(at, _)| at);
        items.extend(placed.into_iter().map(|(_, item)| item));
    }
}

/// A text without the characters that XML forbids.
pub(super) fn legible(text: &str) -> String {
    text.replace(xml::is_illegal, " ")
}
