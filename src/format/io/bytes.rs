//! An open file, unpacked if it is gzipped, whose start can be looked at before it is read.

use std::fmt::Display;
use std::io::{self, Cursor, Read, Seek};

use encoding_rs::UTF_8;
use zip::ZipArchive;

use super::input::{Input, read_within_limit};
use super::text::Lines;
use crate::error::{Error, IoContext, Result};
use crate::term::limits;

const HEAD: u64 = 64 << 10;
const UNPACKED_IN_MEMORY: usize = 16 << 20;

pub(crate) struct Bytes {
    head: Vec<u8>,
    rest: Box<dyn Read>,
    pub input: Input,
}

/// The bytes of an input. Unless they are packed, none is waited for before it is asked for.
pub(super) fn unpacked(input: &Input) -> Result<Box<dyn Read>> {
    let (bytes, is_gzip) = input.open()?;
    if !is_gzip {
        return Ok(bytes);
    }
    // Unpacking comes first, so that a file past the limit is refused before it fills memory.
    let mut unpacked = tempfile::spooled_tempfile(UNPACKED_IN_MEMORY);
    let mut packed = bytes.take(limits::UNPACKED.most as u64 + 1);
    let size = io::copy(&mut packed, &mut unpacked).map_err(|cause| {
        Error::invalid(format!("it cannot be unpacked: {cause}; copy or pack it again"))
    })?;
    limits::UNPACKED.check(size as usize)?;
    unpacked.rewind().cannot("unpack", input.path())?;
    Ok(Box::new(unpacked))
}

impl Bytes {
    pub fn open(input: &Input) -> Result<Bytes> {
        let mut rest = unpacked(input)?;
        let mut head = Vec::new();
        rest.by_ref().take(HEAD).read_to_end(&mut head).cannot("read", input.path())?;
        Ok(Bytes { head, rest, input: input.clone() })
    }

    #[cfg(feature = "corpus")]
    pub fn is_small(&self) -> bool {
        (self.head.len() as u64) < HEAD
    }

    pub fn starts_with(&self, signature: &[u8]) -> bool {
        self.head.starts_with(signature)
    }

    pub fn is_zip(&self) -> bool {
        self.starts_with(b"PK\x03\x04")
    }

    /// The first lines, good enough to tell the format by.
    pub fn start(&self) -> String {
        self.input.text_encoding(None).unwrap_or(UTF_8).decode(&self.head).0.into_owned()
    }

    pub fn into_vec(self) -> Result<Vec<u8>> {
        read_within_limit(self.head.chain(self.rest), self.input.path())
    }

    pub fn lines(self) -> Result<Lines> {
        self.lines_declared(None)
    }

    /// For a format that states its own encoding. A flag or a byte-order mark comes first.
    pub fn lines_declared(self, label: Option<&str>) -> Result<Lines> {
        let bytes = Box::new(Cursor::new(self.head).chain(self.rest));
        Ok(Lines::new(bytes, self.input.text_encoding(label)?, self.input.path()))
    }
}

/// The XML parts of these names that a zip archive has. `format` names the file's kind in errors.
///
/// The sizes that an archive states may be false, so all of its members are unpacked and counted.
pub(crate) fn zipped_xml<const N: usize>(
    bytes: &[u8],
    format: &str,
    names: [&str; N],
) -> Result<[Option<Lines>; N]> {
    let mut archive =
        ZipArchive::new(Cursor::new(bytes)).map_err(|cause| unreadable(format, cause))?;
    let stated = archive.decompressed_size().unwrap_or(0);
    limits::UNPACKED.check(stated.try_into().unwrap_or(usize::MAX))?;
    let wanted = names.map(|name| archive.index_for_name(name));
    let (mut parts, mut size) = ([const { Vec::new() }; N], 0);
    for at in 0..archive.len() {
        let member = archive.by_index(at).map_err(|cause| unreadable(format, cause))?;
        let mut member = member.take((limits::UNPACKED.most - size) as u64 + 1);
        let unpacked = match wanted.iter().position(|&place| place == Some(at)) {
            Some(part) => io::copy(&mut member, &mut parts[part]),
            None => io::copy(&mut member, &mut io::sink()),
        };
        size += unpacked.map_err(|cause| unreadable(format, cause))? as usize;
        limits::UNPACKED.check(size)?;
    }
    Ok(parts.map(|part| (!part.is_empty()).then(|| Lines::of(part).in_tags())))
}

pub(crate) fn unreadable(format: &str, cause: impl Display) -> Error {
    let cause = cause.to_string();
    Error::invalid(format!("it cannot be read as {format}: {cause:.200}; save it again"))
}
