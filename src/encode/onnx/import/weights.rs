//! The tensors of a safetensors file, checked against the shapes that the configuration implies.

use std::fs::File;
use std::io::{BufWriter, Write};
use std::path::{Path, PathBuf};

use half::{bf16, f16};
use memmap2::Mmap;
use ndarray::Array2;
use safetensors::tensor::Metadata;
use safetensors::{Dtype, SafeTensors};

use crate::encode::onnx::{graph_file, unusable};
use crate::error::{Error, IoContext, Result};

/// What a checkpoint puts before its tensors' names when it was saved with a task's head.
const PREFIXES: [&str; 3] = ["", "bert.", "roberta."];
/// The usual ends of tensors' names, each with the end that older checkpoints such as mBERT's have
/// instead.
const OLD_NAMES: [(&str, &str); 2] =
    [("LayerNorm.weight", "LayerNorm.gamma"), ("LayerNorm.bias", "LayerNorm.beta")];

pub(super) struct Weights {
    path: PathBuf,
    bytes: Mmap,
    data_start: usize,
    tensors: Metadata,
}

impl Weights {
    pub fn open(path: &Path) -> Result<Weights> {
        let bytes = graph_file::map(path)?;
        let (header, tensors) =
            SafeTensors::read_metadata(&bytes).map_err(|cause| damaged(path, cause.to_string()))?;
        Ok(Weights { path: path.to_owned(), bytes, data_start: size_of::<u64>() + header, tensors })
    }

    pub fn read(&self, name: &str, shape: &[usize]) -> Result<Vec<f32>> {
        let (kind, bytes) = self.raw(name, shape)?;
        self.floats(name, kind, bytes)
    }

    pub fn matrix(&self, name: &str, shape: [usize; 2]) -> Result<Array2<f32>> {
        let values = self.read(name, &shape)?;
        Array2::from_shape_vec(shape, values)
            .map_err(|cause| damaged(&self.path, format!("{name}: {cause}")))
    }

    /// Writes each row of a matrix as a step and int8 multiples of it. A matrix may take gigabytes, so
    /// this goes a row at a time.
    pub fn write_int8_rows(&self, name: &str, shape: [usize; 2], target: &Path) -> Result<()> {
        let (kind, bytes) = self.raw(name, &shape)?;
        let mut file = BufWriter::new(File::create(target).cannot("write", target)?);
        for row in bytes.chunks((bytes.len() / shape[0].max(1)).max(1)) {
            let row = self.floats(name, kind, row)?;
            let step = row.iter().fold(1e-12, |peak, x| x.abs().max(peak)) / 127.0;
            let levels = row.iter().map(|x| (x / step + 0.5f32.copysign(*x)) as i8 as u8);
            let row = Vec::from_iter(step.to_le_bytes().into_iter().chain(levels));
            file.write_all(&row).cannot("write", target)?;
        }
        file.flush().cannot("write", target)
    }

    fn raw(&self, name: &str, shape: &[usize]) -> Result<(Dtype, &[u8])> {
        let find = |name: &str| {
            PREFIXES.iter().find_map(|prefix| self.tensors.info(&format!("{prefix}{name}")))
        };
        let find_old =
            |(new, old): &(&str, &str)| find(&format!("{}{old}", name.strip_suffix(*new)?));
        let tensor = find(name)
            .or_else(|| OLD_NAMES.iter().find_map(find_old))
            .ok_or_else(|| damaged(&self.path, format!("there is no tensor {name}")))?;
        if tensor.shape != shape {
            let found = &tensor.shape;
            return Err(damaged(&self.path, format!("{name} is {found:?}, not {shape:?}")));
        }
        // `read_metadata` checked every tensor's place against the file's length.
        let (start, end) = tensor.data_offsets;
        Ok((tensor.dtype, &self.bytes[self.data_start..][start..end]))
    }

    fn floats(&self, name: &str, kind: Dtype, bytes: &[u8]) -> Result<Vec<f32>> {
        let pairs = || bytes.as_chunks().0.iter().copied();
        match kind {
            Dtype::F32 => Ok(bytes.as_chunks().0.iter().copied().map(f32::from_le_bytes).collect()),
            Dtype::F16 => Ok(pairs().map(|pair| f16::from_le_bytes(pair).into()).collect()),
            Dtype::BF16 => Ok(pairs().map(|pair| bf16::from_le_bytes(pair).into()).collect()),
            _ => Err(damaged(&self.path, format!("{name} holds {kind:?}, not floats"))),
        }
    }
}

fn damaged(path: &Path, problem: String) -> Error {
    unusable(format!("{}: {problem}; download or save the model again", path.display()))
}

#[cfg(test)]
mod tests {
    use safetensors::tensor::TensorView;

    use super::*;

    #[test]
    fn a_norm_may_be_named_gamma_and_beta() {
        let (gain, shift) = (2f32.to_le_bytes(), 3f32.to_le_bytes());
        let tensors = [("gamma", &gain), ("beta", &shift)].map(|(name, bytes)| {
            let tensor = TensorView::new(Dtype::F32, vec![1], bytes).unwrap();
            (format!("bert.embeddings.LayerNorm.{name}"), tensor)
        });
        let file = tempfile::NamedTempFile::new().unwrap();
        std::fs::write(&file, safetensors::serialize(tensors, None).unwrap()).unwrap();
        let weights = Weights::open(file.path()).unwrap();
        assert_eq!(weights.read("embeddings.LayerNorm.weight", &[1]).unwrap(), [2.0]);
        assert_eq!(weights.read("embeddings.LayerNorm.bias", &[1]).unwrap(), [3.0]);
        let error = weights.read("output.LayerNorm.bias", &[1]).unwrap_err();
        assert!(error.to_string().contains("no tensor output.LayerNorm.bias"), "{error}");
    }
}
