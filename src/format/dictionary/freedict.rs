//! FreeDict's dictionaries, in dictd's format: a `.dict.dz` of entries, and an `.index` of where each is.

use super::entry::{VisitEntry, synonyms};
use crate::error::{Error, Result};
use crate::format::Input;
use crate::format::io::bytes::Bytes;

/// The bytes of a first line that are read, since each of its senses repeats it.
const LONGEST_HEAD: usize = 200;
const DIGITS: &str = "ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz0123456789+/";

/// The path without its ending, if the input is either file of a dictionary.
fn stem(input: &Input) -> Option<&str> {
    let path = input.on_disk()?.to_str()?;
    [".dict.dz", ".dict", ".index"].iter().find_map(|ending| path.strip_suffix(ending))
}

/// The file of entries, if the input is either file of a dictionary.
pub(super) fn texts_of(input: &Input) -> Option<Input> {
    let packed = format!("{}.dict.dz", stem(input)?);
    Some(if input.extension() == "index" { input.at(packed.as_ref()) } else { input.clone() })
}

pub(super) fn read(bytes: Bytes, visit: VisitEntry<'_>) -> Result<()> {
    let index =
        bytes.input.at(format!("{}.index", stem(&bytes.input).unwrap_or_default()).as_ref());
    let (texts, mut places) = (bytes.into_vec()?, Vec::new());
    index.for_each_line(|_, line| {
        let mut cells = line.trim_end().split('\t');
        if cells.next().is_some_and(|word| {
            !word.is_empty() && !word.replace('-', "").starts_with("00database")
        }) {
            let place = cells.next().and_then(number).zip(cells.next().and_then(number));
            let place = place.map(|(start, length)| start..start.saturating_add(length));
            places.push(place.filter(|place| place.end <= texts.len()).ok_or_else(|| {
                Error::invalid("it names no entry of the dictionary; get both files again")
            })?);
        }
        Ok(())
    })?;
    // Several headwords may name one entry. Entries never overlap, so no byte is read twice.
    places.sort_by_key(|place| place.start);
    places.dedup_by(|next, last| next.start < last.end);
    places.into_iter().for_each(|place| read_entry(&String::from_utf8_lossy(&texts[place]), visit));
    Ok(())
}

fn number(digits: &str) -> Option<usize> {
    digits
        .chars()
        .try_fold(0usize, |sum, digit| sum.checked_mul(64)?.checked_add(DIGITS.find(digit)?))
}

/// The headword is on the first line. The translations are on the second, and on each later line
/// that is numbered. Other lines define, or give examples.
fn read_entry(entry: &str, visit: VisitEntry<'_>) {
    let mut lines = entry.lines();
    let head = lines.next().unwrap_or_default().split(" /").next().unwrap_or_default();
    let headwords = synonyms(&head[..head.floor_char_boundary(LONGEST_HEAD)], &[',']);
    for (at, line) in lines.enumerate() {
        let first = line.split_whitespace().next().and_then(|word| word.strip_suffix('.'));
        let is_numbered =
            first.is_some_and(|mark| mark.chars().all(|c| c.is_ascii_digit() || "IVX".contains(c)));
        if at == 0 || is_numbered {
            visit([headwords.clone(), synonyms(line, &[',', ';'])]);
        }
    }
}
