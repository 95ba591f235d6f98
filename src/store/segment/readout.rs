//! The tables of a fast index's readout, which `index/model/readout.rs` fits and applies.

use std::sync::Arc;

use crate::error::Result;
use crate::store::{Array, BlockFile, BlockWriter, Lists};

/// Maps a phrase's state after a model's first layers to about its full vector.
#[derive(Clone, Debug)]
pub(crate) struct Readout {
    /// How many layers the states have been through.
    pub layers: u32,
    /// The languages that the readout was fitted on, without their variants.
    pub languages: Lists<u8>,
    /// The mean state.
    pub centre: Array<f32>,
    /// The mean full vector.
    pub bias: Array<f32>,
    /// A row for each dimension of the vector.
    pub weights: ScaledRows,
    /// The sorted ids of the tokens that have a correction.
    pub tokens: Array<u32>,
    pub corrections: ScaledRows,
}

/// An int8 matrix, with a scale for each row.
#[derive(Clone, Debug)]
pub(crate) struct ScaledRows {
    pub values: Array<i8>,
    pub scales: Array<f32>,
}

impl Readout {
    /// Returns `None` if the file has no readout.
    pub(in crate::store) fn open(file: &Arc<BlockFile>) -> Result<Option<Readout>> {
        if !file.has("readout/layers") {
            return Ok(None);
        }
        let rows = |name: &str| -> Result<ScaledRows> {
            let scales = Array::open(file, &format!("{name}.scales"))?;
            Ok(ScaledRows { values: Array::open(file, name)?, scales })
        };
        Ok(Some(Readout {
            layers: Array::open(file, "readout/layers")?.get(0)?,
            languages: Lists::open(file, "readout/languages")?,
            centre: Array::open(file, "readout/centre")?,
            bias: Array::open(file, "readout/bias")?,
            weights: rows("readout/weights")?,
            tokens: Array::open(file, "readout/tokens")?,
            corrections: rows("readout/corrections")?,
        }))
    }

    pub(in crate::store) fn save(&self, out: &mut BlockWriter) -> Result<()> {
        out.section("readout/layers", &[self.layers])?;
        self.languages.save(out, "readout/languages")?;
        self.centre.save(out, "readout/centre")?;
        self.bias.save(out, "readout/bias")?;
        self.tokens.save(out, "readout/tokens")?;
        for (name, rows) in [("weights", &self.weights), ("corrections", &self.corrections)] {
            rows.values.save(out, &format!("readout/{name}"))?;
            rows.scales.save(out, &format!("readout/{name}.scales"))?;
        }
        Ok(())
    }

    /// Whether every table passes its checksums.
    pub(in crate::store) fn is_whole(&self) -> bool {
        let matrices = [&self.weights, &self.corrections];
        let floats = [&self.centre, &self.bias, &matrices[0].scales, &matrices[1].scales];
        floats.iter().all(|table| table.all().is_ok())
            && matrices.iter().all(|rows| rows.values.all().is_ok())
            && self.tokens.all().is_ok()
            && (0..self.languages.len()).all(|row| self.languages.text(row).is_ok())
    }
}
