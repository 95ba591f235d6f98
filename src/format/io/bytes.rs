//! An open file, unpacked if it is gzipped, whose start can be looked at before it is read.

use std::io::{self, Cursor, Read, Seek};

use encoding_rs::{Encoding, UTF_8};

use super::input::{Input, read_within_limit};
use super::text::Lines;
use crate::error::{Error, IoContext, Result};
use crate::term::limits;

const HEAD: u64 = 64 << 10;
const UNPACKED_IN_MEMORY: usize = 16 << 20;

pub(crate) struct Bytes {
    head: Vec<u8>,
    rest: Box<dyn Read>,
    input: Input,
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

    /// The first lines, good enough to tell the format by.
    pub fn start(&self) -> String {
        let named =
            self.input.encoding.as_ref().and_then(|label| Encoding::for_label(label.as_bytes()));
        named.unwrap_or(UTF_8).decode(&self.head).0.into_owned()
    }

    fn into_reader(self) -> impl Read {
        Cursor::new(self.head).chain(self.rest)
    }

    pub fn into_vec(self) -> Result<Vec<u8>> {
        let path = self.input.path().to_owned();
        read_within_limit(self.into_reader(), &path)
    }

    pub fn lines(self) -> Result<Lines> {
        self.lines_declared(None)
    }

    /// For a format that states its own encoding. A flag or a byte-order mark comes first.
    pub fn lines_declared(self, label: Option<&str>) -> Result<Lines> {
        // A label that could be read without a byte-order mark is not in UTF-16, whatever it says.
        let declared = label.and_then(|label| Encoding::for_label(label.as_bytes()));
        let declared =
            declared.map(Encoding::output_encoding).filter(|&encoding| encoding != UTF_8);
        let input = self.input.clone();
        let label = input.encoding.as_deref().or(declared.map(Encoding::name));
        Lines::new(Box::new(self.into_reader()), label, input.path())
    }
}
