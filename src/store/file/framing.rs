//! Lines of JSON that each carry a label and a checksum. People's data is stored so, since such a
//! file can be read without any other, and damage to it costs only the lines that were hit.

use serde::Serialize;

pub(crate) fn frame(label: &str, value: &impl Serialize) -> String {
    let json = serde_json::to_string(value).expect("strings and numbers always serialise");
    let content = format!("{label}\t{json}");
    format!("{:08x}\t{content}\n", crc32fast::hash(content.as_bytes()))
}

/// A line's label and JSON, if its checksum holds.
pub(crate) fn unframe(line: &[u8]) -> Option<(&str, &str)> {
    let (checksum, content) = str::from_utf8(line).ok()?.strip_suffix('\n')?.split_once('\t')?;
    let is_whole = checksum == format!("{:08x}", crc32fast::hash(content.as_bytes()));
    if is_whole { content.split_once('\t') } else { None }
}

pub(crate) fn lines(bytes: &[u8]) -> impl Iterator<Item = &[u8]> {
    bytes.split_inclusive(|&byte| byte == b'\n')
}
