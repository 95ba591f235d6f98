//! What the streams of a PDF unpack to, measured without holding it.

use std::io::{self, Read};

use flate2::read::DeflateDecoder;
use pdf_extract::{Dictionary, Object, Stream};

use crate::term::limits;

/// LZW packs up to about 2,000 to one.
const MOST_LZW: usize = 128 << 10;

/// The error is the reason for which the file is skipped.
pub(super) type Checked<T> = Result<T, Box<dyn std::error::Error>>;

/// Unpacks a zlib stream as far as it is sound, and up to the limit.
pub(super) fn inflate(packed: &[u8], sink: &mut impl io::Write) -> usize {
    let mut unpacked = DeflateDecoder::new(packed.get(2..).unwrap_or_default());
    _ = io::copy(&mut unpacked.by_ref().take(limits::UNPACKED.most as u64 + 1), sink);
    unpacked.total_out() as usize
}

pub(super) fn unpacked_size(stream: &Stream) -> Checked<usize> {
    let parameters = stream.dict.get(b"DecodeParms").and_then(Object::as_dict);
    let number = |key: &[u8]| parameters.as_ref().ok()?.get(key).and_then(Object::as_i64).ok();
    let row = [&b"Columns"[..], b"Colors", b"BitsPerComponent"]
        .map(|key| number(key).unwrap_or(1).max(1) as usize);
    limits::UNPACKED.check(row.into_iter().fold(1, usize::saturating_mul))?;

    let (filters, mut content) = (stream.filters().unwrap_or_default(), stream.content.clone());
    for (at, &filter) in filters.iter().enumerate() {
        let packed = std::mem::take(&mut content);
        match filter {
            b"FlateDecode" if at + 1 == filters.len() => {
                return Ok(inflate(&packed, &mut io::sink()));
            }
            b"FlateDecode" => limits::UNPACKED.check(inflate(&packed, &mut content))?,
            b"LZWDecode" if packed.len() > MOST_LZW => {
                return Err(limits::UNPACKED.exceeded().into());
            }
            _ => {
                let step = Dictionary::from_iter([("Filter", Object::Name(filter.to_vec()))]);
                content = Stream::new(step, packed).decompressed_content().unwrap_or_default();
            }
        }
    }
    Ok(content.len())
}
