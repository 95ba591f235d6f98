//! What a header cell says by itself.

use crate::error::{Error, Result};
use crate::format::Input;
use crate::format::exchange::language;
use crate::format::io::text::is_among;
use crate::term::{Field, Lang, Role, Status, key};

/// The headers of each kind of column, without spaces.
const TERM: &str = "term terms terme benennung preferredterm preflabel";
const LANGUAGE: &str = "language lang locale languagecode langue sprache";
const ID: &str = "id conceptid entryid termid stringid identifier concept entry";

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
    /// A language among other words. The column holds its terms if no other column does.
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
            _ if Label::parse(meaning) != Label::UNKNOWN => Ok(Label::parse(meaning)),
            _ => Err(Error::invalid(format!(
                "a column cannot hold {meaning:?}; write lang:TAG, term, language, id, status, definition, field or skip"
            ))),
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
            after_mark(name, LANG_MARK).and_then(|rest| rest.split(' ').next()?.parse().ok())
        {
            return Label::Term(lang);
        }
        if after_mark(name, FIELD_MARK).is_some() {
            let lang = name.rsplit_once('@').and_then(|(_, tag)| language::stated(tag).ok());
            return Label::Field(lang, Role::of_name(field_name(name)));
        }
        Label::of_word(name, None)
            .or_else(|| language::parse(name).map(Label::Term))
            .or_else(|| Label::of_word_with_language(name))
            .or_else(|| mentioned(name).map(Label::Mention))
            .unwrap_or(Label::UNKNOWN)
    }

    /// Reads `term_en`, `French definition` or `Status (de)`, with the longest language at either
    /// end.
    fn of_word_with_language(name: &str) -> Option<Label> {
        let cuts = name.match_indices([' ', '_', '-', ':', '.', '@', '(', '[']);
        let cuts = cuts.map(|(at, _)| (&name[..at], &name[at + 1..]));
        let suffixed = cuts
            .clone()
            .flat_map(|(word, tag)| [(tag, word), (tag.trim_end_matches([')', ']']), word)]);
        let mut readings = cuts.rev().chain(suffixed);
        readings.find_map(|(tag, word)| Label::of_word(word, Some(language::parse(tag)?)))
    }

    fn of_word(word: &str, lang: Option<Lang>) -> Option<Label> {
        let bare = key::bare(word);
        let bare = bare.trim_end_matches(char::is_numeric);
        let after = |long, short| bare.strip_prefix(long).or(bare.strip_prefix(short));
        let sided = match (after("source", "src"), after("target", "tgt")) {
            (Some(rest), _) => (Direction::Source, rest),
            (_, Some(rest)) => (Direction::Target, rest),
            _ => (Direction::Only, bare),
        };
        let untied = match sided {
            (Direction::Only, "") => return lang.map(Label::Term),
            (side, "") => Label::Slot(side),
            (side, word) if is_among(word, TERM) => Label::Slot(side),
            (side, "string" | "text") if side != Direction::Only => Label::Slot(side),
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
            (side, word) if is_among(word, LANGUAGE) => Label::Language(side),
            (Direction::Only, word) if is_among(word, ID) => Label::Id,
            (Direction::Only, "termbase") => Label::Termbase,
            _ => return Role::of_name(word).map(|role| Label::Field(None, Some(role))),
        };
        Some(lang.map_or(untied, Label::Term))
    }
}

/// The status of all of a column's terms, as in `lang:en forbidden`.
pub(super) fn status_of_column(name: &str) -> Option<Status> {
    after_mark(name, LANG_MARK)?.split(' ').nth(1)?.parse().ok()
}

/// The one language that a header of a few words names.
fn mentioned(name: &str) -> Option<Lang> {
    let is_short = words(name).count() <= 3 && !name.contains([',', ';', '\t', '|']);
    let mut named = words(name).filter_map(language::from_name);
    if is_short { named.next().xor(named.next()) } else { None }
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
    let known = "word words phrase expression text name original meaning equivalent translated mot traduction wort begriff \
        ubersetzung termino palabra traduccion termine traduzione термин слово перевод 术语 原文 译文 訳文 用語 訳語 용어 번역";
    is_among(word, known)
}

/// Marks a field whose name could be misread, or that needs a language: `field:gender@fr`.
pub(super) const FIELD_MARK: &str = "field:";
/// Marks the terms of a language, whatever else its tag could mean: `lang:id`.
const LANG_MARK: &str = "lang:";

/// The rest of a header that starts with a mark, in any letter case.
pub(super) fn after_mark<'a>(header: &'a str, mark: &str) -> Option<&'a str> {
    let (start, rest) = header.split_at_checked(mark.len())?;
    start.eq_ignore_ascii_case(mark).then_some(rest)
}

/// The name of the field that a header stands for.
pub(super) fn field_name(header: &str) -> &str {
    let Some(marked) = after_mark(header, FIELD_MARK) else { return header };
    let tagged = marked.rsplit_once('@').filter(|(_, tag)| language::stated(tag).is_ok());
    tagged.map_or(marked, |(name, _)| name)
}
