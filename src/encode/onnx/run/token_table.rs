//! The token embeddings, as rows of little-endian half-precision floats.
//!
//! They are four fifths of a multilingual model and a phrase reads a handful, so they stay out of
//! the graph, in a mapped file.

use std::path::Path;

use half::f16;
use half::slice::HalfFloatSliceExt;
use memmap2::Mmap;

use crate::encode::onnx::{graph_file, unusable};
use crate::error::Result;

pub(super) struct TokenTable {
    bytes: Mmap,
    pub width: usize,
}

impl TokenTable {
    pub fn open(path: &Path, width: usize) -> Result<TokenTable> {
        let bytes = graph_file::map(path)?;
        if width == 0 || !bytes.len().is_multiple_of(width.saturating_mul(size_of::<f16>())) {
            let message = format!("it does not hold rows of {width}; export the model again");
            return Err(unusable(message).within(path.display()));
        }
        // Reading ahead would pull in megabytes for each rare token. It is only a hint.
        #[cfg(unix)]
        let _ = bytes.advise(memmap2::Advice::Random);
        Ok(TokenTable { bytes, width })
    }

    /// The tokens' rows, one after another.
    pub fn gather(&self, tokens: &[u32]) -> Result<Vec<f32>> {
        // A mapping starts on a page, and `open` checked its length.
        let rows = bytemuck::cast_slice::<u8, f16>(&self.bytes).chunks_exact(self.width);
        let mut vectors = vec![0.0; tokens.len() * self.width];
        for (&token, vector) in tokens.iter().zip(vectors.chunks_exact_mut(self.width)) {
            let row = rows.clone().nth(token as usize).ok_or_else(|| {
                unusable(format!("token {token} has no embedding; use the model's own tokenizer"))
            })?;
            row.convert_to_f32_slice(vector);
        }
        Ok(vectors)
    }
}
