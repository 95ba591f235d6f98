//! The token embeddings. They are four fifths of a multilingual model and a phrase reads a handful, so
//! they stay out of the graph, in a mapped file.

use std::path::Path;

use half::f16;
use half::slice::HalfFloatSliceExt;
use memmap2::Mmap;

use crate::encode::onnx::manifest::TokenRows;
use crate::encode::onnx::{graph_file, unusable};
use crate::error::Result;

pub(super) struct TokenTable {
    bytes: Mmap,
    pub width: usize,
    is_int8: bool,
    row_bytes: usize,
}

impl TokenTable {
    pub fn open(folder: &Path, rows: &TokenRows) -> Result<TokenTable> {
        let (path, &TokenRows { width, int8, .. }) = (folder.join(&rows.file), rows);
        let bytes = graph_file::map(&path)?;
        let row_bytes = width.saturating_add(if int8 { size_of::<f32>() } else { width });
        if width == 0 || !bytes.len().is_multiple_of(row_bytes) {
            let message = format!("it does not hold rows of {width}; export the model again");
            return Err(unusable(message).within(path.display()));
        }
        // Reading ahead would pull in megabytes for each rare token. It is only a hint.
        #[cfg(unix)]
        let _ = bytes.advise(memmap2::Advice::Random);
        Ok(TokenTable { bytes, width, is_int8: int8, row_bytes })
    }

    /// The tokens' rows, one after another.
    pub fn gather(&self, tokens: &[u32]) -> Result<Vec<f32>> {
        let mut vectors = vec![0.0; tokens.len() * self.width];
        for (&token, vector) in tokens.iter().zip(vectors.chunks_exact_mut(self.width)) {
            let row =
                self.bytes.chunks_exact(self.row_bytes).nth(token as usize).ok_or_else(|| {
                    unusable(format!(
                        "token {token} has no embedding; use the model's own tokenizer"
                    ))
                })?;
            match row.split_first_chunk().filter(|_| self.is_int8) {
                Some((&step, levels)) => {
                    let step = f32::from_le_bytes(step);
                    vector
                        .iter_mut()
                        .zip(levels)
                        .for_each(|(x, &level)| *x = step * f32::from(level as i8));
                }
                // A mapping starts on a page, so a row of halves is aligned.
                None => bytemuck::cast_slice::<u8, f16>(row).convert_to_f32_slice(vector),
            }
        }
        Ok(vectors)
    }
}
