//! The sum of `v vᵀ` over many vectors, and its inverse.

use faer::dyn_stack::{MemBuffer, MemStack};
use faer::linalg::cholesky::llt::factor::{cholesky_in_place, cholesky_in_place_scratch};
use faer::linalg::cholesky::llt::inverse::{inverse, inverse_scratch};
use faer::linalg::matmul::matmul;
use faer::{Accum, Mat, MatRef, Par};

/// Vectors are added in blocks, which is where a matrix product gets its speed.
const BLOCK: usize = 512;

/// A scatter matrix. One thread sums and inverts the matrix, so that the result does not depend on
/// the number of threads.
pub(crate) struct Scatter {
    sum: Mat<f32>,
    pending: Vec<f32>,
}

impl Scatter {
    pub fn new(dimensions: usize) -> Scatter {
        Scatter { sum: Mat::zeros(dimensions, dimensions), pending: Vec::new() }
    }

    pub fn add(&mut self, vector: impl IntoIterator<Item = f32>) {
        self.pending.extend(vector);
        if self.pending.len() >= BLOCK * self.sum.nrows() {
            self.flush();
        }
    }

    fn flush(&mut self) {
        let size = self.sum.nrows();
        let block = MatRef::from_column_major_slice(&self.pending, size, self.pending.len() / size);
        matmul(&mut self.sum, Accum::Add, block, block.transpose(), 1.0, Par::Seq);
        self.pending.clear();
    }

    /// The rows of `(I + sum / ridge)⁻¹`, or `None` if rounding has left it without an inverse.
    pub fn damped_inverse(mut self, ridge: f32) -> Option<Vec<Vec<f32>>> {
        self.flush();
        let size = self.sum.nrows();
        let mut factor =
            Mat::from_fn(size, size, |i, j| f32::from(i == j) + self.sum[(i, j)] / ridge);
        let (regularisation, tuning) = Default::default();
        let needed = cholesky_in_place_scratch::<f32>(size, Par::Seq, tuning);
        let mut scratch = MemBuffer::new(needed.or(inverse_scratch::<f32>(size, Par::Seq)));
        let stack = MemStack::new(&mut scratch);
        cholesky_in_place(factor.as_mut(), regularisation, Par::Seq, stack, tuning).ok()?;
        let mut lower = self.sum;
        inverse(lower.as_mut(), factor.as_ref(), Par::Seq, stack);
        Some((0..size).map(|i| (0..size).map(|j| lower[(i.max(j), i.min(j))]).collect()).collect())
    }
}

#[cfg(test)]
mod tests {
    #[test]
    fn the_inverse_shrinks_the_directions_that_were_added() {
        let mut scatter = super::Scatter::new(2);
        (0..600).for_each(|_| scatter.add([1.0, 1.0]));
        let rows = scatter.damped_inverse(600.0).unwrap().concat();
        for (found, thirds) in rows.iter().zip([2.0, -1.0, -1.0, 2.0]) {
            assert!((found - thirds / 3.0).abs() < 1e-5, "{rows:?}");
        }
    }
}
