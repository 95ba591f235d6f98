//! What is done to each token's row by itself: normalising it, and quantising it for a product.

use super::register::{Register, registers};

const LEVELS: f32 = 127.0;
/// The instructions take unsigned activations.
pub(super) const ZERO_POINT: u8 = 128;

/// Rows of bytes, each with a scale of its own.
#[derive(Default)]
pub(super) struct QuantisedRows {
    /// Four bytes to a word.
    pub levels: Vec<u32>,
    pub scales: Vec<f32>,
}

impl QuantisedRows {
    pub fn clear(&mut self) {
        self.levels.clear();
        self.scales.clear();
    }

    #[inline(always)]
    pub fn push<R: Register>(&mut self, row: &[R]) {
        let (mut least, mut greatest) = (R::zeroed(), R::zeroed());
        for &values in row {
            (least, greatest) = (least.min(values), greatest.max(values));
        }
        let peaks = greatest.max(R::zeroed() - least);
        let step = peaks.lanes().iter().fold(1e-12, |peak, &own| own.max(peak)) / LEVELS;
        let (start, factor) = (self.levels.len(), R::splat(step.recip()));
        self.levels.resize(start + row.len() * R::LANES / 4, 0);
        let levels: &mut [R::Bytes] = bytemuck::cast_slice_mut(&mut self.levels[start..]);
        for (levels, values) in levels.iter_mut().zip(row) {
            *levels = values.mul_add(factor, R::splat(ZERO_POINT.into())).to_bytes();
        }
        self.scales.push(step);
    }
}

/// The weights of a layer normalisation.
pub(super) struct Norm<T> {
    pub gain: Vec<T>,
    pub shift: Vec<T>,
    pub epsilon: f32,
}

impl<R: Register> Norm<R> {
    pub fn new(Norm { gain, shift, epsilon }: &Norm<f32>) -> Norm<R> {
        Norm { gain: registers(gain), shift: registers(shift), epsilon: *epsilon }
    }

    /// Adds an update to a row, and normalises the sum.
    #[inline(always)]
    pub fn apply(&self, row: &mut [R], update: &[R]) {
        let (width, mut sums, mut squares) =
            ((row.len() * R::LANES) as f32, R::zeroed(), R::zeroed());
        for (values, &update) in row.iter_mut().zip(update) {
            *values = *values + update;
            sums = sums + *values;
        }
        let mean = R::splat(sums.lanes().iter().sum::<f32>() / width);
        for values in &mut *row {
            *values = *values - mean;
            squares = values.mul_add(*values, squares);
        }
        let variance = squares.lanes().iter().sum::<f32>() / width;
        let factor = R::splat((variance + self.epsilon).sqrt().recip());
        for ((values, &gain), &shift) in row.iter_mut().zip(&self.gain).zip(&self.shift) {
            *values = (*values * factor).mul_add(gain, shift);
        }
    }
}
