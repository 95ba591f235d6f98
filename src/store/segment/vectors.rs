//! One segment's int8 vectors of one language.

use std::sync::Arc;

use sha2::{Digest, Sha256};

use crate::error::Result;
use crate::math::{Vector, VectorRef, padded};
use crate::store::{Array, BlockFile, BlockWriter};
use crate::term::Lang;

/// Names the phrase that a vector is of, so that it can be reused without the term table.
pub(crate) type VectorKey = [u8; 12];

pub(crate) fn vector_key(lang: &Lang, text: &str) -> VectorKey {
    let hash = Sha256::new()
        .chain_update(lang.language())
        .chain_update("\t")
        .chain_update(text)
        .finalize();
    std::array::from_fn(|n| hash[n])
}

#[derive(Debug, Default)]
pub(crate) struct VectorTable {
    stride: usize,
    values: Array<i8>,
    /// Zero for a term without a vector.
    scales: Array<f32>,
    keys: Array<VectorKey>,
}

impl VectorTable {
    pub fn write(
        out: &mut BlockWriter,
        name: &str,
        keys: &[VectorKey],
        vectors: &[Option<Vector>],
        dimensions: usize,
    ) -> Result<()> {
        let mut table = VectorWriter::new(out, dimensions);
        vectors.iter().try_for_each(|vector| table.push(vector.as_ref().map(Vector::view)))?;
        table.finish(name, keys)
    }

    pub fn open(file: &Arc<BlockFile>, name: &str, dimensions: usize) -> Result<VectorTable> {
        Ok(VectorTable {
            stride: padded(dimensions),
            values: Array::open(file, &format!("{name}/values"))?,
            scales: Array::open(file, &format!("{name}/scales"))?,
            keys: Array::open(file, &format!("{name}/keys"))?,
        })
    }

    pub fn len(&self) -> u32 {
        self.scales.len() as u32
    }

    #[inline(always)]
    pub fn get(&self, row: u32) -> Result<Option<VectorRef<'_>>> {
        let (row, scale) = (row as usize, self.scales.get(row as usize)?);
        let values = self.values.slice(row * self.stride..(row + 1) * self.stride)?;
        Ok((scale != 0.0).then_some(VectorRef { values, scale }))
    }

    #[inline]
    pub fn prefetch(&self, row: u32) {
        let row = row as usize;
        self.values.prefetch(row * self.stride..(row + 1) * self.stride);
        self.scales.prefetch(row..row + 1);
    }

    pub fn key(&self, row: u32) -> Result<VectorKey> {
        self.keys.get(row as usize)
    }

    /// The row with this key, in a table that is sorted by them.
    pub fn sorted_row(&self, key: VectorKey) -> Result<Option<u32>> {
        Ok(self.keys.equal_range(key, |key| key)?.next().map(|row| row as u32))
    }

    /// Every row in order, verified in one go.
    pub fn all(&self) -> Result<impl Iterator<Item = Option<VectorRef<'_>>>> {
        let rows = self.values.all()?.chunks_exact(self.stride.max(1)).zip(self.scales.all()?);
        Ok(rows.map(|(values, &scale)| (scale != 0.0).then_some(VectorRef { values, scale })))
    }
}

/// Writes a [`VectorTable`] a row at a time.
pub(crate) struct VectorWriter<'a> {
    out: &'a mut BlockWriter,
    zeros: Vec<i8>,
    scales: Vec<f32>,
}

impl<'a> VectorWriter<'a> {
    pub fn new(out: &'a mut BlockWriter, dimensions: usize) -> VectorWriter<'a> {
        VectorWriter { out, zeros: vec![0; padded(dimensions)], scales: Vec::new() }
    }

    pub fn push(&mut self, vector: Option<VectorRef<'_>>) -> Result<()> {
        self.scales.push(vector.map_or(0.0, |vector| vector.scale));
        self.out.extend_section(vector.map_or(&self.zeros[..], |vector| vector.values))
    }

    pub fn finish(self, name: &str, keys: &[VectorKey]) -> Result<()> {
        self.out.end_section(format!("{name}/values"))?;
        self.out.section(format!("{name}/scales"), &self.scales)?;
        self.out.section(format!("{name}/keys"), keys)
    }
}
