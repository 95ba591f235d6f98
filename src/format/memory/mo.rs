//! The bytes of gettext's compiled catalogues.

use encoding_rs::{Encoding, UTF_8};

use crate::error::{Error, Result};
use crate::format::io::bytes::Bytes;
use crate::remedy::Remedy;
use crate::term::limits;

/// In both byte orders.
const MAGIC: [[u8; 4]; 2] = [[0xde, 0x12, 0x04, 0x95], [0x95, 0x04, 0x12, 0xde]];

pub(super) fn is_compiled(bytes: &Bytes) -> bool {
    MAGIC.iter().any(|magic| bytes.starts_with(magic))
}

/// Calls `visit` with each message's number, original and translation.
pub(super) fn read(
    bytes: &[u8],
    label: Option<&str>,
    mut visit: impl FnMut(u64, &str, &str) -> Result<()>,
) -> Result<()> {
    let damaged = || Error::invalid("the catalogue is cut short or damaged; compile it again");
    let word = |at: usize| {
        let four = *bytes.get(at..)?.first_chunk()?;
        Some(if bytes.starts_with(&MAGIC[0]) {
            u32::from_le_bytes(four)
        } else {
            u32::from_be_bytes(four)
        } as usize)
    };
    let string = |table: usize, number: usize| {
        let entry = word(table)? + 8 * number;
        bytes.get(word(entry + 4)?..)?.get(..word(entry)?)
    };
    let header = string(12, 0).filter(|original| original.is_empty()).and_then(|_| string(16, 0));
    let header = String::from_utf8_lossy(header.unwrap_or_default());
    let stated = header.split_once("charset=").and_then(|(_, rest)| rest.lines().next());
    let encoding =
        label.or(stated).and_then(|label| Encoding::for_label(label.as_bytes())).unwrap_or(UTF_8);

    // Every entry may point at one long string.
    let mut size = 0;
    for number in 0..word(8).ok_or_else(damaged)? {
        let mut text = |table| {
            let raw = string(table, number).ok_or_else(damaged)?;
            size += raw.len();
            limits::UNPACKED.check(size)?;
            encoding.decode_without_bom_handling_and_without_replacement(raw).ok_or_else(|| {
                let message = format!(
                    "message {} is not {}; name the file's encoding",
                    number + 1,
                    encoding.name()
                );
                Error::invalid(message).with_remedy(Remedy::Encoding)
            })
        };
        visit(number as u64 + 1, &text(12)?, &text(16)?)?;
    }
    Ok(())
}
