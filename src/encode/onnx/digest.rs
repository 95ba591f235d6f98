//! SHA-256 of files, for downloads and fingerprints.

use std::fs::File;
use std::io::{BufRead, BufReader};
use std::path::{Path, PathBuf};

use sha2::{Digest, Sha256};

use crate::error::{IoContext, Result};
use crate::term::hexadecimal;

/// The file's hash in hexadecimal.
pub(super) fn sha256(path: &Path) -> Result<String> {
    let mut reader = BufReader::with_capacity(1 << 18, File::open(path).cannot("read", path)?);
    let mut hasher = Sha256::new();
    loop {
        let block = reader.fill_buf().cannot("read", path)?;
        if block.is_empty() {
            return Ok(hexadecimal(&hasher.finalize()));
        }
        hasher.update(block);
        let length = block.len();
        reader.consume(length);
    }
}

/// Identifies a vector space by the files and the settings that decide it.
pub(crate) fn fingerprint(files: &[PathBuf], settings: &serde_json::Value) -> Result<String> {
    let mut hasher = Sha256::new();
    for file in files {
        hasher.update(sha256(file)?);
    }
    hasher.update(settings.to_string());
    Ok(hexadecimal(&hasher.finalize()[..16]))
}
