//! Android's `strings.xml`.

use super::text::{KeyedFile, KeyedText, waives};
use crate::error::Result;
use crate::format::exchange::language;
use crate::format::io::bytes::Bytes;
use crate::format::io::xml::{self, Element};

pub(super) fn read(bytes: Bytes) -> Result<KeyedFile> {
    let mut file = KeyedFile::default();
    xml::read(
        xml::lines(bytes)?,
        &["string", "plurals", "string-array"],
        |ancestors, resource| {
            // `tools:locale` names the language of the folder that has none in its name.
            if let (true, Some(root)) = (file.texts.is_empty(), ancestors.first()) {
                file.lang = root.attribute("locale").and_then(|tag| language::stated(tag).ok());
            }
            if resource.attribute("translatable") == Some("false") {
                return Ok(());
            }
            let name = resource.attribute("name").unwrap_or_default();
            let is_waived = resource.attributes.iter().any(|(_, value)| waives(value));
            let mut add = |key, element: &Element| {
                file.texts.push(KeyedText {
                    key,
                    text: text(element),
                    line: element.line,
                    is_waived,
                });
            };
            if resource.name == "string" {
                add(name.to_owned(), &resource);
            }
            for (at, item) in resource.all("item").enumerate() {
                let form = item.attribute("quantity").map_or(at.to_string(), str::to_owned);
                add(format!("{name:.200}.{form}"), item);
            }
            Ok(())
        },
    )?;
    Ok(file)
}

/// The text without Android's own quotes and escapes. An `<xliff:g>` holds what is not translated.
fn text(element: &Element) -> String {
    let raw = xml::collapsed(&element.text_with(|child| (child.name == "g").then_some("…")));
    let (mut units, mut characters) = (Vec::<u16>::new(), raw.chars());
    while let Some(character) = characters.next() {
        let meant = match character {
            '"' => continue,
            '\\' => match characters.next() {
                Some('n') => '\n',
                Some('t') => '\t',
                Some('u') => {
                    let digits = String::from_iter(characters.by_ref().take(4));
                    units.extend(u16::from_str_radix(&digits, 16));
                    continue;
                }
                other => other.unwrap_or('\\'),
            },
            other => other,
        };
        units.extend(&*meant.encode_utf16(&mut [0; 2]));
    }
    String::from_utf16_lossy(&units)
}
