//! The bytes of gettext's compiled catalogues.

use crate::error::{Error, Result};
use crate::format::io::bytes::Bytes;
use crate::format::io::charset;
use crate::format::io::text::misencoded;
use crate::term::limits;

/// The signature of a catalogue, in both byte orders.
const MAGIC: [[u8; 4]; 2] = [[0xde, 0x12, 0x04, 0x95], [0x95, 0x04, 0x12, 0xde]];

pub(super) fn is_compiled(bytes: &Bytes) -> bool {
    MAGIC.iter().any(|magic| bytes.starts_with(magic))
}

/// Calls `visit` with each message's number, original and translation.
pub(super) fn read(
    file: Bytes,
    mut visit: impl FnMut(u64, &str, &str) -> Result<()>,
) -> Result<()> {
    let (input, bytes) = (file.input.clone(), file.into_vec()?);
    let damaged = || Error::invalid("the catalogue is cut short or damaged; compile it again");
    let parse = if bytes.starts_with(&MAGIC[0]) { u32::from_le_bytes } else { u32::from_be_bytes };
    let word = |at: usize| Some(parse(*bytes.get(at..)?.first_chunk()?) as usize);
    let string = |table: usize, number: usize| {
        let entry = word(table)? + 8 * number;
        bytes.get(word(entry + 4)?..)?.get(..word(entry)?)
    };
    let header = string(12, 0).filter(|original| original.is_empty()).and_then(|_| string(16, 0));
    let header = String::from_utf8_lossy(header.unwrap_or_default());
    let encoding = input.text_encoding(charset::declared(&header))?;

    // Every entry may point at one long string.
    let mut size = 0;
    for number in 0..word(8).ok_or_else(damaged)? {
        let mut text = |table| {
            let raw = string(table, number).ok_or_else(damaged)?;
            size += raw.len();
            limits::UNPACKED.check(size)?;
            let text = encoding.decode_without_bom_handling_and_without_replacement(raw);
            text.ok_or_else(|| misencoded(&format!("message {}", number + 1), encoding))
        };
        visit(number as u64 + 1, &text(12)?, &text(16)?)?;
    }
    Ok(())
}
