//! The vectors that an unfinished commit has encoded, kept so that its next try need not.

use std::fs::File;
use std::io::{BufReader, Read, Write};
use std::path::PathBuf;

use crate::error::Result;
use crate::math::{Vector, VectorRef, padded};
use crate::store::contents::CHECKPOINT;
use crate::store::file::disk;
use crate::store::{Folder, KnownVectors, ModelInfo, VectorKey};

/// A file of equal-sized entries: a checksum, a key, a scale and the values. The file is never synced.
/// An entry that is torn, or of another model, fails its checksum and is encoded again.
pub(crate) struct Checkpoint {
    path: PathBuf,
    model: crc32fast::Hasher,
    stride: usize,
}

const HEAD: usize = 4 + size_of::<VectorKey>() + 4;

impl Checkpoint {
    pub fn new(folder: &Folder, model: &ModelInfo, is_fast: bool) -> Checkpoint {
        let mut seed = crc32fast::Hasher::new();
        seed.update(model.fingerprint.as_bytes());
        // A full build must not take up the approximate vectors of a fast one.
        seed.update(if is_fast { b"fast" } else { b"" });
        let path = folder.path().join(CHECKPOINT);
        Checkpoint { path, model: seed, stride: padded(model.dimensions) }
    }

    fn checksum(&self, bytes: &[u8]) -> [u8; 4] {
        let mut hasher = self.model.clone();
        hasher.update(bytes);
        hasher.finalize().to_le_bytes()
    }

    pub fn recall(&self, known: &mut KnownVectors) {
        let Ok(mut file) = File::open(&self.path).map(BufReader::new) else { return };
        let mut entry = vec![0; HEAD + self.stride];
        while file.read_exact(&mut entry).is_ok() {
            if entry[..4] == self.checksum(&entry[4..]) {
                let scale = bytemuck::pod_read_unaligned(&entry[HEAD - 4..HEAD]);
                let vector = VectorRef { values: bytemuck::cast_slice(&entry[HEAD..]), scale };
                known.insert(bytemuck::pod_read_unaligned(&entry[4..HEAD - 4]), Some(vector));
            }
        }
    }

    pub fn append<'a>(&self, vectors: impl Iterator<Item = (VectorKey, &'a Vector)>) -> Result<()> {
        let mut bytes = Vec::new();
        for (key, vector) in vectors {
            let VectorRef { values, scale } = vector.view();
            let content = [&key[..], &scale.to_le_bytes(), bytemuck::cast_slice(values)].concat();
            bytes.extend(self.checksum(&content));
            bytes.extend(content);
        }
        disk::attempt("write", &self.path, || {
            let mut file = File::options().create(true).append(true).open(&self.path)?;
            // Fills up a torn entry, so that the next starts in its place.
            let (size, entry) = (file.metadata()?.len(), (HEAD + self.stride) as u64);
            file.write_all(&vec![0; (size.next_multiple_of(entry) - size) as usize])?;
            file.write_all(&bytes)
        })
    }
}
