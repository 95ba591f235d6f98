//! gettext's PO files. The crates that parse them panic on damaged input, and name no line.

use super::{mo, segment};
use crate::error::{Error, Result};
use crate::format::Imported;
use crate::format::exchange::status;
use crate::format::io::bytes::Bytes;
use crate::format::io::text::at_line;
use crate::remedy::Remedy;
use crate::term::{Concept, Field, Lang, Role};

/// No language has nearly so many plural forms.
const MOST_STRINGS: usize = 32;

#[derive(Default)]
pub(super) struct Message {
    pub line: u64,
    /// Only its line is read.
    pub is_obsolete: bool,
    /// Such as `msgid` or `msgstr[1]`, each with its text.
    pub strings: Vec<(String, String)>,
    /// The character after the `#`, and the rest.
    comments: Vec<(char, String)>,
}

pub(super) fn entries(
    bytes: Bytes,
    imported: &mut Imported,
    emit: segment::Emit<'_>,
) -> Result<()> {
    let label = imported.input.encoding.clone();
    let mut catalog = Catalog { header: String::new(), imported, emit };
    messages(bytes, label.as_deref(), |message| catalog.take(message))
}

/// Calls `take` with each message of a catalogue, compiled or not. The header is one.
pub(super) fn messages(
    bytes: Bytes,
    encoding: Option<&str>,
    mut take: impl FnMut(Message) -> Result<()>,
) -> Result<()> {
    if mo::is_compiled(&bytes) {
        return compiled_messages(&bytes.into_vec()?, encoding, take);
    }
    let start = bytes.start();
    let charset = start.split_once("charset=").and_then(|(_, rest)| rest.split(['\\', '"']).next());
    let mut lines = bytes.lines_declared(charset)?;
    let mut entry = Message::default();
    while let Some((number, line)) = lines.next_line()? {
        let line = line.trim();
        if entry.is_complete() && !line.starts_with('"') && !line.starts_with("msgstr") {
            take(std::mem::take(&mut entry))?;
        }
        if line.starts_with("#~") {
            if line.contains("msgid ") && !line.starts_with("#~|") {
                take(Message { line: number, is_obsolete: true, ..Message::default() })?;
            }
            entry = Message::default();
        } else if !line.is_empty() {
            entry.add(number, line).map_err(|error| at_line(error, number))?;
        }
    }
    match entry.is_complete() {
        true => take(entry),
        false if entry.strings.is_empty() => Ok(()),
        false => Err(at_line(
            Error::invalid("the last entry has no msgstr; the file may be cut short"),
            entry.line,
        )),
    }
}

fn compiled_messages(
    bytes: &[u8],
    encoding: Option<&str>,
    mut take: impl FnMut(Message) -> Result<()>,
) -> Result<()> {
    mo::read(bytes, encoding, |number, original, translation| {
        let (context, original) =
            original.split_once('\u{4}').map_or((None, original), |(a, b)| (Some(a), b));
        let sources =
            ["msgid", "msgid_plural"].map(String::from).into_iter().zip(original.split('\0'));
        let targets = translation
            .split('\0')
            .take(MOST_STRINGS)
            .enumerate()
            .map(|(at, text)| (format!("msgstr[{at}]"), text));
        let strings = context
            .map(|text| ("msgctxt".to_owned(), text))
            .into_iter()
            .chain(sources)
            .chain(targets);
        let strings = strings.map(|(keyword, text)| (keyword, text.to_owned())).collect();
        take(Message { line: number, strings, ..Message::default() })
    })
}

impl Message {
    fn is_complete(&self) -> bool {
        self.strings.last().is_some_and(|(keyword, _)| keyword.starts_with("msgstr"))
    }

    fn add(&mut self, number: u64, line: &str) -> Result<()> {
        if let Some(comment) = line.strip_prefix('#') {
            let mut characters = comment.chars();
            self.comments
                .push((characters.next().unwrap_or(' '), characters.as_str().trim().to_owned()));
            return Ok(());
        }
        let malformed = || {
            Error::invalid(
                "this is not PO; start the line with msgid, msgstr, # or a quoted string",
            )
        };
        let (keyword, quoted) = line.split_once('"').ok_or_else(malformed)?;
        let text = quoted.strip_suffix('"').and_then(unescaped).ok_or_else(malformed)?;
        let is_new = self.get(keyword.trim()).is_none() && self.strings.len() < MOST_STRINGS;
        match (keyword.trim(), self.strings.last_mut()) {
            ("", Some((_, earlier))) => earlier.push_str(&text),
            (keyword, _) if keyword.starts_with("msg") && is_new => {
                self.line = if self.strings.is_empty() { number } else { self.line };
                self.strings.push((keyword.to_owned(), text));
            }
            _ => return Err(malformed()),
        }
        Ok(())
    }

    /// The text of the catalogue's header, if this is it.
    pub fn header(&self) -> Option<&str> {
        (self.get("msgid").is_none_or(str::is_empty) && self.get("msgctxt").is_none())
            .then(|| self.translation())
    }

    fn translation(&self) -> &str {
        self.get("msgstr").or(self.get("msgstr[0]")).unwrap_or_default()
    }

    pub fn get(&self, keyword: &str) -> Option<&str> {
        self.strings.iter().find(|(held, _)| held == keyword).map(|(_, text)| text.as_str())
    }

    fn comments(&self, kind: char) -> Vec<&str> {
        self.comments
            .iter()
            .filter(|(held, text)| *held == kind && !text.is_empty())
            .map(|(_, text)| text.as_str())
            .collect()
    }

    pub fn has_flag(&self, flag: &str) -> bool {
        self.comments(',').iter().flat_map(|flags| flags.split(',')).any(|held| held.trim() == flag)
    }
}

fn unescaped(quoted: &str) -> Option<String> {
    let (mut text, mut characters) = (String::new(), quoted.chars());
    while let Some(c) = characters.next() {
        text.push(match c {
            '\\' => match characters.next()? {
                'n' => '\n',
                't' => '\t',
                'r' => '\r',
                'a' | 'b' | 'f' | 'v' => ' ',
                own @ ('\\' | '"' | '\'' | '?') => own,
                _ => return None,
            },
            _ => c,
        });
    }
    Some(text)
}

/// The value after a key of the header, such as `Language:`.
pub(super) fn stated<'a>(header: &'a str, key: &str) -> Option<&'a str> {
    Some(header.lines().find_map(|line| line.strip_prefix(key))?.trim())
        .filter(|value| !value.is_empty())
}

struct Catalog<'a> {
    header: String,
    imported: &'a mut Imported,
    emit: segment::Emit<'a>,
}

impl Catalog<'_> {
    fn take(&mut self, entry: Message) -> Result<()> {
        let (line, original) = (entry.line, entry.get("msgid").unwrap_or_default());
        if entry.is_obsolete {
            self.imported.remark(line, "skipped, as it is obsolete");
            return Ok(());
        }
        if let Some(header) = entry.header() {
            self.header = header.to_owned();
            return Ok(());
        }

        let translation = entry.translation();
        let mut concept = Concept::new();
        let source = self.source_language(line)?;
        concept.terms.extend(segment::term(&source, original, line, self.imported));
        if !translation.is_empty() {
            let target = self.target_language(line)?;
            if entry.has_flag("fuzzy") {
                segment::keep_draft(&mut concept, &target, translation, line, self.imported);
            } else {
                concept.terms.extend(segment::term(&target, translation, line, self.imported));
            }
        }
        status::apply_weblate_flags(&mut concept, entry.comments(','));
        for (keyword, text) in &entry.strings {
            if !["msgid", "msgstr", "msgstr[0]"].contains(&&**keyword) && !text.is_empty() {
                concept.fields.push(Field::new(keyword, text));
            }
        }
        for (kind, name) in [('.', "extracted comment"), (' ', "note"), (':', "reference")] {
            let text = entry.comments(kind).join("\n");
            let field = Some(Field::new(name, text)).filter(|field| !field.value().is_empty());
            concept.fields.extend(
                field.map(|field| if kind == '.' { field.with_role(Role::Note) } else { field }),
            );
        }
        (self.emit)(self.imported, line, concept)
    }

    fn stated(&self, key: &str) -> Option<String> {
        stated(&self.header, key).map(str::to_owned)
    }

    fn source_language(&mut self, line: u64) -> Result<Lang> {
        let stated = self.stated("X-Source-Language:");
        if stated.is_none() && self.imported.languages.len() < 2 {
            let remark = "the msgids are taken to be English; if not, give both languages";
            self.imported.advise_once(line, remark.to_owned(), Remedy::Languages);
            return self.imported.lang("en");
        }
        self.imported.lang_or_given(stated.as_deref(), 0, line)
    }

    /// This header is often free text, and then a flag stands in for it.
    fn target_language(&mut self, line: u64) -> Result<Lang> {
        match self.imported.languages.last() {
            Some(given)
                if self
                    .stated("Language:")
                    .is_none_or(|tag| crate::format::exchange::language::stated(&tag).is_err()) =>
            {
                Ok(given.clone())
            }
            _ => self.imported.lang_or_given(self.stated("Language:").as_deref(), 1, line),
        }
    }
}
