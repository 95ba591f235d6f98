//! The sum of `v vᵀ` over many vectors, and its inverse.

use nalgebra::DMatrix;

/// Vectors are added in blocks, which is where a matrix product gets its speed.
const BLOCK: usize = 512;
/// A larger matrix is inverted by halves, for the same reason.
const LARGEST_FACTORED: usize = 48;

/// A scatter matrix. One thread sums and inverts the matrix, so that the result does not depend on
/// the number of threads.
pub(crate) struct Scatter {
    sum: DMatrix<f32>,
    pending: Vec<f32>,
}

impl Scatter {
    pub fn new(dimensions: usize) -> Scatter {
        Scatter { sum: DMatrix::zeros(dimensions, dimensions), pending: Vec::new() }
    }

    pub fn add(&mut self, vector: impl IntoIterator<Item = f32>) {
        self.pending.extend(vector);
        if self.pending.len() >= BLOCK * self.sum.nrows() {
            self.flush();
        }
    }

    fn flush(&mut self) {
        let size = self.sum.nrows();
        let block = DMatrix::from_column_slice(size, self.pending.len() / size, &self.pending);
        self.sum.gemm(1.0, &block, &block.transpose(), 1.0);
        self.pending.clear();
    }

    /// The rows of `(I + sum / ridge)⁻¹`, or `None` if rounding has left it without an inverse.
    pub fn damped_inverse(mut self, ridge: f32) -> Option<Vec<Vec<f32>>> {
        self.flush();
        let size = self.sum.nrows();
        let inverse = inverse(DMatrix::identity(size, size) + self.sum / ridge)?;
        Some(
            (0..size).map(|i| (0..size).map(|j| inverse[(i.max(j), i.min(j))]).collect()).collect(),
        )
    }
}

/// The inverse of a symmetric positive-definite matrix, by the Schur complement of its first half.
fn inverse(mut matrix: DMatrix<f32>) -> Option<DMatrix<f32>> {
    if matrix.nrows() <= LARGEST_FACTORED {
        return Some(matrix.cholesky()?.inverse());
    }
    let half = matrix.nrows() / 2;
    let first = inverse(matrix.view_range(..half, ..half).into_owned())?;
    let below = matrix.view_range(half.., ..half) * &first;
    let last =
        inverse(matrix.view_range(half.., half..) - &below * matrix.view_range(..half, half..))?;
    let corner = -(&last * &below);
    matrix.view_range_mut(..half, ..half).copy_from(&(first - below.transpose() * &corner));
    matrix.view_range_mut(..half, half..).copy_from(&corner.transpose());
    matrix.view_range_mut(half.., ..half).copy_from(&corner);
    matrix.view_range_mut(half.., half..).copy_from(&last);
    Some(matrix)
}

#[cfg(test)]
mod tests {
    #[test]
    fn a_large_matrix_times_its_inverse_is_the_identity() {
        let mut rng = fastrand::Rng::with_seed(1);
        let vectors = super::DMatrix::from_fn(201, 300, |_, _| rng.f32() - 0.4);
        let identity = super::DMatrix::identity(201, 201);
        let matrix = &identity + &vectors * vectors.transpose();
        assert!((super::inverse(matrix.clone()).unwrap() * matrix - identity).amax() < 1e-3);
    }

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
