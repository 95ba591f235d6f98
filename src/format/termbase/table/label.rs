//! What a header cell says by itself.

use crate::error::{Error, Result};
use crate::format::Input;
use crate::format::exchange::language;
use crate::term::{Field, Lang, Role, Status, key};

/// Which of a row's terms a column is about.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(super) enum Direction {
    Only,
    Source,
    Target,
}

#[derive(Clone, Debug, PartialEq)]
pub(super) enum Label {
    Term(Lang),
    /// It names a language among other words, and holds its terms if no other column does.
    Mention(Lang),
    /// Terms whose language is said elsewhere.
    Slot(Direction),
    Synonym,
    Language(Direction),
    Id,
    Termbase,
    Status(Option<Lang>),
    Field(Option<Lang>, Option<Role>),
    Skip,
}

/// The meaning that the caller gives to a header.
pub(super) fn told<'a>(name: &str, input: &'a Input) -> Option<&'a str> {
    let matches = |header: &str| header.trim().to_lowercase() == name.trim().to_lowercase();
    input.columns.iter().find(|(header, _)| matches(header)).map(|(_, meaning)| meaning.as_str())
}

impl Label {
    pub const UNKNOWN: Label = Label::Field(None, None);

    pub fn of(name: &str, input: &Input) -> Result<Label> {
        let Some(meaning) = told(name, input) else { return Ok(Label::parse(name)) };
        match (meaning, meaning.strip_prefix("lang:")) {
            (_, Some(tag)) => Ok(Label::Term(tag.parse()?)),
            ("skip", _) => Ok(Label::Skip),
            ("field", _) => Ok(Label::UNKNOWN),
            _ => Some(Label::parse(meaning)).filter(|label| *label != Label::UNKNOWN).ok_or_else(|| {
                Error::invalid(format!(
                    "a column cannot hold {meaning:?}; write lang:TAG, term, language, id, status, definition, field or skip"
                ))
            }),
        }
    }

    pub fn holds_terms(&self) -> bool {
        matches!(self, Label::Term(_) | Label::Mention(_) | Label::Slot(_))
    }

    pub fn parse(name: &str) -> Label {
        let name = name.trim();
        // A sentence is no header, and trying each of its words as a language is slow.
        if name.len() > 100 {
            return Label::UNKNOWN;
        }
        if let Some(lang) =
            name.strip_prefix("lang:").and_then(|rest| rest.split(' ').next()?.parse().ok())
        {
            return Label::Term(lang);
        }
        if name.starts_with(FIELD_MARK) {
            let lang = name.rsplit_once('@').and_then(|(_, tag)| language::stated(tag).ok());
            return Label::Field(lang, Role::of_name(field_name(name)));
        }
        if let Some(label) = Label::of_word(name, None) {
            return label;
        }
        if let Some(lang) = language::parse(name) {
            return Label::Term(lang);
        }
        // `term_en`, `French definition`, `Status (de)`: the longest language at either end.
        let cuts = || {
            name.match_indices([' ', '_', '-', ':', '.', '@', '(', '['])
                .map(|(at, _)| (&name[..at], &name[at + 1..]))
        };
        let prefixed = cuts().collect::<Vec<_>>().into_iter().rev();
        let suffixed =
            cuts().flat_map(|(word, tag)| [(tag, word), (tag.trim_end_matches([')', ']']), word)]);
        let tied = prefixed
            .chain(suffixed)
            .find_map(|(tag, word)| Label::of_word(word, Some(language::parse(tag)?)));
        let mention = || {
            let mut named = words(name).filter_map(language::from_name);
            named
                .next()
                .filter(|_| {
                    named.next().is_none()
                        && words(name).count() <= 3
                        && !name.contains([',', ';', '\t', '|'])
                })
                .map(Label::Mention)
        };
        tied.or_else(mention).unwrap_or(Label::UNKNOWN)
    }

    fn of_word(word: &str, lang: Option<Lang>) -> Option<Label> {
        let bare = key::bare(word);
        let bare = bare.trim_end_matches(char::is_numeric);
        let sides = [
            ("source", Direction::Source),
            ("src", Direction::Source),
            ("target", Direction::Target),
            ("tgt", Direction::Target),
        ];
        let sided =
            sides.iter().find_map(|&(prefix, side)| Some((side, bare.strip_prefix(prefix)?)));
        let untied = match sided.unwrap_or((Direction::Only, bare)) {
            (Direction::Only, "") => return lang.map(Label::Term),
            (
                side,
                "" | "term" | "terms" | "terme" | "benennung" | "preferredterm" | "preflabel",
            ) => Label::Slot(side),
            (side @ (Direction::Source | Direction::Target), "string" | "text") => {
                Label::Slot(side)
            }
            (_, "translation") => Label::Slot(Direction::Target),
            (Direction::Only, word) if lang.is_some() && is_word_for_terms(word) => {
                return lang.map(Label::Mention);
            }
            (_, "synonym" | "synonyms" | "abbreviation") => Label::Synonym,
            _ if bare.ends_with("altlabel") => Label::Synonym,
            _ if Field::names_status(word) => return Some(Label::Status(lang)),
            _ if lang.is_some() => {
                return Role::of_name(word).map(|role| Label::Field(lang, Some(role)));
            }
            (side, "language" | "lang" | "locale" | "languagecode" | "langue" | "sprache") => {
                Label::Language(side)
            }
            (
                Direction::Only,
                "id" | "conceptid" | "entryid" | "termid" | "stringid" | "identifier" | "concept"
                | "entry",
            ) => Label::Id,
            (Direction::Only, "termbase") => Label::Termbase,
            _ => return Role::of_name(word).map(|role| Label::Field(None, Some(role))),
        };
        Some(lang.map_or(untied, Label::Term))
    }
}

/// The status of all of a column's terms, as in `lang:en forbidden`.
pub(super) fn status_of_column(name: &str) -> Option<Status> {
    name.strip_prefix("lang:")?.split_once(' ')?.1.parse().ok()
}

/// The words of a header, which may be parted by capitals alone.
fn words(name: &str) -> impl Iterator<Item = &str> {
    name.split(|c: char| c.is_ascii_punctuation() || c.is_whitespace())
        .flat_map(|part| {
            let mut pairs = part.char_indices().skip(1).zip(part.chars());
            let hump = pairs.find(|&((_, c), before)| before.is_lowercase() && c.is_uppercase());
            <[&str; 2]>::from(part.split_at(hump.map_or(0, |((at, _), _)| at)))
        })
        .filter(|word| !word.is_empty())
}

/// Whether a bare word often stands above terms. Alone it is too common a term to make a header.
pub(super) fn is_word_for_terms(word: &str) -> bool {
    "word words phrase expression text name original meaning equivalent translated mot traduction wort begriff \
     ubersetzung termino palabra traduccion termine traduzione термин слово перевод 术语 原文 译文 訳文 用語 訳語 용어 번역"
        .split(' ')
        .any(|known| known == word)
}

/// Marks a field whose name could be misread, or that needs a language: `field:gender@fr`.
pub(super) const FIELD_MARK: &str = "field:";

/// The name of the field that a header stands for.
pub(super) fn field_name(header: &str) -> &str {
    let Some(marked) = header.strip_prefix(FIELD_MARK) else { return header };
    marked
        .rsplit_once('@')
        .filter(|(_, tag)| language::stated(tag).is_ok())
        .map_or(marked, |(name, _)| name)
}
