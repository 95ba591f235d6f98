//! Loads the objects of a PDF, within bounds.
//!
//! lopdf decrypts and unpacks as it loads, with no bound and no way to step in. So it gets a copy of
//! the file in which the names that ask for that are disguised, and both are then done here.

use std::io;
use std::ops::Range;

use pdf_extract::encryption::decrypt_object;
use pdf_extract::xref::XrefEntry;
use pdf_extract::{Dictionary, Document, EncryptionState, Object, ObjectId, ObjectStream, Stream};

use super::pdf_streams::{Checked, inflate, unpacked_size};
use crate::term::limits;

/// A name, and its disguise. The two differ only in case, since a page's text may quote the name.
type Disguise = [&'static [u8]; 2];

const FILTER: Disguise = [b"Filter", b"filter"];
const ENCRYPT: Disguise = [b"Encrypt", b"encrypt"];
const OBJECT_STREAM: Disguise = [b"ObjStm", b"objStm"];

const MOST_OBJECTS: usize = 2_000_000;
/// Of one packed object, or the list of a stream's objects. Parsing may take 200 times as much.
const LONGEST_OBJECT: usize = 4 << 20;
/// The memory that the packed objects may take, once they are parsed.
const MOST_HELD: usize = 512 << 20;

pub(super) fn load(bytes: &[u8]) -> Checked<Document> {
    // Offsets count from the signature.
    let bytes = &bytes[bytes.windows(5).position(|own| own == b"%PDF-").unwrap_or(0)..];
    let mut document = Document::load_mem(&disguised(bytes)?)?;
    for object in document.objects.values_mut() {
        if let Object::Dictionary(own) | Object::Stream(Stream { dict: own, .. }) = object {
            reveal(own, FILTER);
        }
    }
    reveal(&mut document.trailer, ENCRYPT);
    let key = key(&document)?;
    let decrypt = |id, object: &mut Object| {
        // One damaged object need not cost the whole text.
        _ = key.as_ref().map(|key| decrypt_object(key, id, object));
    };

    // The length of such a stream is in an object that is still packed.
    let unread = document.objects.iter().filter_map(|(&id, object)| {
        let stream = object.as_stream().ok().filter(|stream| stream.content.is_empty())?;
        Some((id, stream.start_position?, stream.dict.get(b"Length").ok()?.clone()))
    });
    let unread = Vec::from_iter(unread);
    document.objects.iter_mut().for_each(|(&id, object)| decrypt(id, object));
    unpack_objects(&mut document)?;
    let mut size = 0;
    for (id, start, length) in unread {
        let length = document.dereference(&length).and_then(|(_, length)| length.as_i64());
        let content = length.ok().and_then(|length| bytes.get(start..)?.get(..length as usize));
        let (content, object) = (content.unwrap_or_default(), document.get_object_mut(id)?);
        size += content.len();
        limits::UNPACKED.check(size)?;
        object.as_stream_mut()?.set_content(content.to_vec());
        decrypt(id, object);
    }
    document.trailer.remove(ENCRYPT[0]);
    Ok(document)
}

/// The key of a file that is encrypted.
fn key(document: &Document) -> Checked<Option<EncryptionState>> {
    if !document.trailer.has(ENCRYPT[0]) {
        return Ok(None);
    }
    document.authenticate_password("").map_err(|_| "it needs a password")?;
    Ok(Some(EncryptionState::decode(document, "")?))
}

/// The file with its names disguised. Only the streams that give the objects' places keep their
/// filter, since loading needs those. They are never encrypted, and so can be measured here.
fn disguised(bytes: &[u8]) -> Checked<Vec<u8>> {
    let (mut copy, mut start, mut rows) = (bytes.to_vec(), 0, 0);
    let keywords = (0..bytes.len()).filter(|&at| bytes[at..].starts_with(b"stream"));
    for end in keywords.chain([bytes.len()]) {
        let (header, packed) = (&bytes[start..end], bytes.get(end + 6..).unwrap_or_default());
        let own = &header[header.windows(6).rposition(|own| own == b"endobj").unwrap_or(0)..];
        // lopdf takes any stream with these two names for a table, whatever its type.
        let is_table = !own.ends_with(b"end") && count(own, b"W") > 0 && count(own, b"Size") > 0;
        if is_table {
            let width = row_width(header, own).ok_or("its table of objects has an unusual form")?;
            let size = inflate(packed.trim_ascii_start(), &mut io::sink());
            limits::UNPACKED.check(size)?;
            rows += size.div_ceil(width);
            if rows > MOST_OBJECTS {
                return Err("it has over two million objects".into());
            }
        }
        let disguises = &[FILTER, ENCRYPT, OBJECT_STREAM][usize::from(is_table)..];
        for (name, range) in names(header) {
            if let Some([_, disguise]) = disguises.iter().find(|[own, _]| *own == name) {
                let spelling = &mut copy[start..][range];
                spelling.fill(b' ');
                spelling[..disguise.len()].copy_from_slice(disguise);
            }
        }
        start = end;
    }
    Ok(copy)
}

/// The bytes in a row of a table of objects, if it is packed and laid out as writers do it.
/// `header` is all that keeps its filters, and `own` the table's dictionary.
fn row_width(header: &[u8], own: &[u8]) -> Option<usize> {
    let [flate, lzw, ascii] =
        [&b"FlateDecode"[..], b"LZWDecode", b"ASCII85Decode"].map(|name| count(header, name));
    let widths = numbers_after(own, &[b"W"])?;
    let predictor = numbers_after(header, &[b"Columns", b"Colors", b"BitsPerComponent"])?;
    let width = widths.iter().map(|&width| usize::from(width)).sum();
    (flate <= 1 && lzw + ascii == 0 && widths.len() == 3 && predictor.len() <= 3 && width > 0)
        .then_some(width)
}

/// The numbers that follow some names, if each fits a byte.
fn numbers_after(bytes: &[u8], wanted: &[&[u8]]) -> Option<Vec<u8>> {
    names(bytes)
        .filter(|(name, _)| wanted.contains(&&name[..]))
        .filter_map(|(_, name)| bytes[name.end..].split(|byte| b"/>".contains(byte)).next())
        .flat_map(|value| value.split(|byte| !byte.is_ascii_digit()))
        .filter(|digits| !digits.is_empty())
        .map(|digits| str::from_utf8(digits).ok()?.parse().ok())
        .collect()
}

fn count(bytes: &[u8], wanted: &[u8]) -> usize {
    names(bytes).filter(|(name, _)| name == wanted).count()
}

/// Each name of letters and digits, and where it is spelt. `#46` is a way to spell `F`.
fn names(bytes: &[u8]) -> impl Iterator<Item = (Vec<u8>, Range<usize>)> {
    let letter = |at: usize| match bytes.get(at..)? {
        [b'#', high, low, ..] => {
            let digit = |byte: &u8| char::from(*byte).to_digit(16);
            Some(((digit(high)? * 16 + digit(low)?) as u8, 3))
        }
        [byte, ..] if byte.is_ascii_alphanumeric() => Some((*byte, 1)),
        _ => None,
    };
    (1..bytes.len()).filter(|&start| bytes[start - 1] == b'/').map(move |start| {
        let (mut name, mut end) = (Vec::new(), start);
        while let Some((byte, length)) = letter(end) {
            name.push(byte);
            end += length;
        }
        (name, start..end)
    })
}

fn reveal(dictionary: &mut Dictionary, [name, disguise]: Disguise) {
    if let Some(value) = dictionary.remove(disguise) {
        dictionary.set(name, value);
    }
}

/// Puts the objects that streams hold in the place of those streams.
fn unpack_objects(document: &mut Document) -> Checked<()> {
    let is_container = |_: &ObjectId, object: &mut Object| {
        object.as_stream().is_ok_and(|stream| stream.dict.has_type(OBJECT_STREAM[1]))
    };
    let (mut unpacked, mut held) = (0, 0);
    for ((own, _), object) in Vec::from_iter(document.objects.extract_if(.., is_container)) {
        let stream = object.as_stream()?;
        unpacked += unpacked_size(stream)?;
        limits::UNPACKED.check(unpacked)?;
        let content = stream.decompressed_content().unwrap_or_default();
        let first = stream.dict.get(b"First").and_then(Object::as_i64).unwrap_or(0) as usize;
        let Some((list, body)) = content.split_at_checked(first) else { continue };
        for (number, text) in packed_objects(within_object_limit(list)?, body) {
            // A later revision of the file may have the object in another stream.
            let is_current = match document.reference_table.get(number) {
                Some(XrefEntry::Compressed { container, .. }) => *container == own,
                _ => true,
            };
            if is_current && let Some(object) = parse(within_object_limit(text)?) {
                held += 2 * size_of::<Object>() + footprint(&object);
                if held > MOST_HELD {
                    return Err("its objects unpack past the limit of 512 MiB".into());
                }
                document.objects.entry((number, 0)).or_insert(object);
            }
        }
    }
    Ok(())
}

fn within_object_limit(text: &[u8]) -> Checked<&[u8]> {
    let is_within = text.len() <= LONGEST_OBJECT;
    is_within.then_some(text).ok_or_else(|| "an object is past the limit of 4 MiB".into())
}

/// The number and the text of each object in a stream. No two share a byte, whatever the list says.
fn packed_objects<'a>(list: &[u8], mut body: &'a [u8]) -> Vec<(u32, &'a [u8])> {
    let list = String::from_utf8_lossy(list);
    let numbers: Vec<u32> = list.split_whitespace().map_while(|own| own.parse().ok()).collect();
    let mut places = Vec::from_iter(numbers.chunks_exact(2).map(|pair| (pair[1], pair[0])));
    places.sort_unstable();
    let cut = |(offset, number): (u32, u32)| {
        let text;
        (body, text) = body.split_at_checked(offset as usize)?;
        Some((number, text.trim_ascii()))
    };
    places.into_iter().rev().filter_map(cut).collect()
}

/// lopdf offers its parser only for a whole stream of objects.
fn parse(text: &[u8]) -> Option<Object> {
    let entries = Dictionary::from_iter([("N", Object::Integer(1)), ("First", Object::Integer(4))]);
    let mut stream = Stream::new(entries, [b"0 0 ", text, b" "].concat());
    ObjectStream::new(&mut stream).ok()?.objects.into_values().next()
}

/// About how much memory an object owns.
fn footprint(object: &Object) -> usize {
    let slot = size_of::<Object>();
    match object {
        Object::Array(items) => {
            items.capacity() * slot + items.iter().map(footprint).sum::<usize>()
        }
        Object::Dictionary(entries) => {
            entries.iter().map(|(key, value)| 2 * slot + key.len() + footprint(value)).sum()
        }
        Object::Name(text) | Object::String(text, _) => text.len(),
        _ => 0,
    }
}
