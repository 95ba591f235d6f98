//! gettext's PO files. The crates that parse them panic on damaged input, and name no line.

use super::mo;
use super::po_tokens::{self, PoToken, not_po};
use super::segment::{self, Emit};
use crate::error::{Error, Result};
use crate::format::Imported;
use crate::format::exchange::{language, status};
use crate::format::io::bytes::Bytes;
use crate::format::io::charset;
use crate::format::io::text::{AtLine, at_line};
use crate::remedy::Remedy;
use crate::term::{Concept, Field, Lang, Role};

/// No language has nearly so many plural forms.
const MOST_STRINGS: usize = 32;

#[derive(Default)]
pub(super) struct Message {
    pub line: u64,
    /// Of an obsolete message only the line is read.
    pub is_obsolete: bool,
    /// Each keyword, such as `msgid` or `msgstr[1]`, with its text.
    pub strings: Vec<(String, String)>,
    /// The character after the `#`, and the rest.
    comments: Vec<(char, String)>,
}

pub(super) fn entries(bytes: Bytes, imported: &mut Imported, emit: Emit<'_>) -> Result<()> {
    messages(bytes, |message, header| {
        if message.is_obsolete {
            imported.remark(message.line, "skipped, as it is obsolete");
            return Ok(());
        }
        let concept = concept(&message, header, imported)?;
        emit(imported, message.line, concept)
    })
}

/// Calls `visit` with each message of a catalogue, compiled or not, and with the header's text.
pub(super) fn messages(
    bytes: Bytes,
    mut visit: impl FnMut(Message, &str) -> Result<()>,
) -> Result<()> {
    let mut header = String::new();
    let mut take = |message: Message| {
        if !message.is_header() {
            return visit(message, &header);
        }
        header = message.translation().to_owned();
        Ok(())
    };
    if mo::is_compiled(&bytes) {
        return mo::read(bytes, |number, source, target| {
            take(Message::compiled(number, source, target))
        });
    }
    let start = bytes.start();
    let charset = start.lines().filter(|line| !line.starts_with('#')).find_map(charset::declared);
    let mut entry = Message::default();
    po_tokens::read(bytes.lines_declared(charset)?, |line, token| {
        let is_translation =
            matches!(&token, PoToken::Text { keyword, .. } if keyword.starts_with("msgstr"));
        if entry.is_complete() && !is_translation {
            take(std::mem::take(&mut entry))?;
        }
        match token {
            PoToken::Comment(text) if text.starts_with('~') => {
                if text.contains("msgid ") && !text.starts_with("~|") {
                    take(Message { line, is_obsolete: true, ..Message::default() })?;
                }
                entry = Message::default();
                Ok(())
            }
            token => entry.add(line, token).at_line(line),
        }
    })?;
    if entry.is_complete() {
        take(entry)?;
    } else if !entry.strings.is_empty() {
        let message = "the last entry has no msgstr; the file may be cut short";
        return Err(at_line(Error::invalid(message), entry.line));
    }
    Ok(())
}

impl Message {
    fn compiled(line: u64, original: &str, translation: &str) -> Message {
        let (context, rest) = original.split_once('\u{4}').unzip();
        let mut strings =
            Vec::from_iter(context.map(|text| ("msgctxt".to_owned(), text.to_owned())));
        let keywords = ["msgid", "msgid_plural"].map(String::from).into_iter();
        strings.extend(keywords.zip(rest.unwrap_or(original).split('\0').map(String::from)));
        let keywords = (0..MOST_STRINGS).map(|at| format!("msgstr[{at}]"));
        strings.extend(keywords.zip(translation.split('\0').map(String::from)));
        Message { line, strings, ..Message::default() }
    }

    fn is_complete(&self) -> bool {
        self.strings.last().is_some_and(|(keyword, _)| keyword.starts_with("msgstr"))
    }

    fn add(&mut self, line: u64, token: PoToken) -> Result<()> {
        match token {
            PoToken::Comment(comment) => {
                let mut characters = comment.chars();
                let kind = characters.next().unwrap_or(' ');
                self.comments.push((kind, characters.as_str().trim().to_owned()));
            }
            PoToken::Text { keyword, .. } if keyword == "domain" => {}
            PoToken::Text { keyword, text } => {
                if self.get(&keyword).is_some() || self.strings.len() == MOST_STRINGS {
                    return Err(not_po());
                }
                self.line = if self.strings.is_empty() { line } else { self.line };
                self.strings.push((keyword, text));
            }
        }
        Ok(())
    }

    fn is_header(&self) -> bool {
        !self.is_obsolete
            && self.get("msgid").is_none_or(str::is_empty)
            && self.get("msgctxt").is_none()
    }

    fn translation(&self) -> &str {
        self.get("msgstr").or(self.get("msgstr[0]")).unwrap_or_default()
    }

    pub fn get(&self, keyword: &str) -> Option<&str> {
        self.strings.iter().find(|(held, _)| held == keyword).map(|(_, text)| text.as_str())
    }

    fn comments(&self, kind: char) -> Vec<&str> {
        let own = self.comments.iter().filter(|(held, text)| *held == kind && !text.is_empty());
        own.map(|(_, text)| text.as_str()).collect()
    }

    /// The lines of flags. gettext once started them with `#!`, and now also with `#=`.
    fn flags(&self) -> impl Iterator<Item = &str> {
        [',', '=', '!'].into_iter().flat_map(|kind| self.comments(kind))
    }

    /// The flags and the comments, of every kind.
    pub fn remarks(&self) -> impl Iterator<Item = &str> {
        self.comments.iter().map(|(_, text)| text.as_str())
    }

    pub fn is_fuzzy(&self) -> bool {
        self.flags().flat_map(|line| line.split([',', ' ', '\t'])).any(|flag| flag == "fuzzy")
    }
}

/// The source's and the translation's language, as far as a header states them.
pub(super) fn stated_languages(header: &str) -> [Option<&str>; 2] {
    ["X-Source-Language:", "Language:"].map(|key| {
        let value = header.lines().find_map(|line| line.strip_prefix(key))?.trim();
        (!value.is_empty()).then_some(value)
    })
}

fn concept(message: &Message, header: &str, imported: &mut Imported) -> Result<Concept> {
    let (line, [source, target]) = (message.line, stated_languages(header));
    let (original, translation) = (message.get("msgid").unwrap_or_default(), message.translation());
    let mut concept = Concept::new();
    let source = source_language(source, line, imported)?;
    concept.terms.extend(segment::term(&source, original, line, imported));
    if !translation.is_empty() {
        // The header's language is often free text, and then a flag stands in for it.
        let target = match imported.languages.last() {
            Some(given) if target.is_none_or(|tag| language::stated(tag).is_err()) => given.clone(),
            _ => imported.lang_or_given(target, 1, line)?,
        };
        let is_draft = message.is_fuzzy();
        segment::add_translation(&mut concept, (&target, translation), is_draft, line, imported);
    }
    status::apply_weblate_flags(&mut concept, message.flags());
    for (keyword, text) in &message.strings {
        if !["msgid", "msgstr", "msgstr[0]"].contains(&&**keyword) && !text.is_empty() {
            concept.fields.push(Field::new(keyword, text));
        }
    }
    for (kind, name) in [('.', "extracted comment"), (' ', "note"), (':', "reference")] {
        let field = Field::new(name, message.comments(kind).join("\n"));
        if !field.value().is_empty() {
            concept.fields.push(if kind == '.' { field.with_role(Role::Note) } else { field });
        }
    }
    Ok(concept)
}

fn source_language(stated: Option<&str>, line: u64, imported: &mut Imported) -> Result<Lang> {
    if stated.is_none() && imported.languages.len() < 2 {
        let remark = "the msgids are taken to be English; if not, give both languages";
        imported.advise_once(line, remark, Remedy::Languages);
        return imported.lang("en");
    }
    imported.lang_or_given(stated, 0, line)
}
