//! Java's `.properties`.

use std::sync::LazyLock;

use java_properties::{LineContent, PropertiesIter};
use regex::Regex;

use super::text::{KeyedFile, KeyedText, waives};
use crate::error::{Error, Result};
use crate::format::io::bytes::Bytes;
use crate::format::io::text::at_line;
use crate::term::limits;

/// Java writes an emoji as two escapes, which the parser refuses. No term has one.
static SURROGATES: LazyLock<Regex> = LazyLock::new(|| {
    Regex::new(r"(\\u[dD][89a-fA-F][[:xdigit:]]{2})+")
        .expect("every test of the format compiles it")
});

pub(super) fn read(bytes: Bytes) -> Result<KeyedFile> {
    let text = bytes.lines()?.into_string()?;
    limits::KEYED_FILE.check(text.len())?;
    let text = SURROGATES.replace_all(&text, "\u{fffd}");
    let (mut file, mut is_waived) = (KeyedFile::default(), false);
    for entry in PropertiesIter::new_with_encoding(text.as_bytes(), encoding_rs::UTF_8) {
        let entry = entry.map_err(|error| {
            let message = "\\u must be followed by four hexadecimal digits; mend the line";
            at_line(Error::invalid(message), error.line_number().unwrap_or(1) as u64)
        })?;
        let line = entry.line_number() as u64;
        match entry.consume_content() {
            LineContent::Comment(comment) => is_waived |= waives(&comment),
            // MessageFormat doubles an apostrophe.
            LineContent::KVPair(key, text) => file.texts.push(KeyedText {
                key,
                text: text.replace("''", "'"),
                line,
                is_waived: std::mem::take(&mut is_waived),
            }),
        }
    }
    Ok(file)
}
