//! Linear maps from one space of vectors to another. A vector is a row.

use faer::{Mat, MatRef};

use crate::error::{Error, Result};

pub(crate) type Matrix = Mat<f32>;

/// Added to each eigenvalue, as a share of their mean, so that few seeds still give an inverse.
const RIDGE: f32 = 1e-4;

fn failed(_: impl std::fmt::Debug) -> Error {
    Error::invalid("the vectors cannot be factorised; check that they are not all alike")
}

/// Scales each row to unit length. A row of zeros stays so.
fn to_unit_length(matrix: &mut Matrix) {
    let mut squares = vec![0.0; matrix.nrows()];
    for column in matrix.col_iter() {
        squares.iter_mut().zip(column.iter()).for_each(|(sum, x)| *sum += x * x);
    }
    let lengths: Vec<f32> =
        squares.iter().map(|square| square.sqrt().max(f32::MIN_POSITIVE)).collect();
    for column in matrix.col_iter_mut() {
        column.iter_mut().zip(&lengths).for_each(|(x, length)| *x /= length);
    }
}

/// Gives the rows unit length, then a mean of zero, then unit length again.
pub(crate) fn normalise(matrix: &mut Matrix) {
    to_unit_length(matrix);
    for column in matrix.col_iter_mut() {
        let mean = column.sum() / column.nrows() as f32;
        column.iter_mut().for_each(|x| *x -= mean);
    }
    to_unit_length(matrix);
}

/// `(XᵀX)^exponent`.
pub(crate) fn scatter_power(x: MatRef<'_, f32>, exponent: f32) -> Result<Matrix> {
    let eigen = (x.transpose() * x).self_adjoint_eigen(faer::Side::Lower).map_err(failed)?;
    let (vectors, values) = (eigen.U(), eigen.S().column_vector());
    let ridge = (RIDGE * values.sum() / values.nrows() as f32).max(1e-12);
    let scaled = Mat::from_fn(x.ncols(), x.ncols(), |i, j| {
        vectors[(i, j)] * (values[j].max(0.0) + ridge).powf(exponent)
    });
    Ok(scaled * vectors.transpose())
}

/// The `W` that minimises `|XW − Z|` (Mikolov, Le and Sutskever 2013).
pub(crate) fn least_squares(x: &Matrix, z: &Matrix) -> Result<Matrix> {
    Ok(scatter_power(x.as_ref(), -1.0)? * (x.transpose() * z))
}

/// The rotation or reflection `W` that minimises `|XW − Z|`.
pub(crate) fn orthogonal(x: &Matrix, z: &Matrix) -> Result<Matrix> {
    let svd = (x.transpose() * z).svd().map_err(failed)?;
    Ok(svd.U() * svd.V().transpose())
}

/// A map for each side (Artetxe, Labaka and Agirre 2018): whiten, rotate, re-weight by the square
/// roots of the canonical correlations, and de-whiten.
pub(crate) fn multi_step(x: &Matrix, z: &Matrix) -> Result<[Matrix; 2]> {
    let whitening = [scatter_power(x.as_ref(), -0.5)?, scatter_power(z.as_ref(), -0.5)?];
    let svd = ((x * &whitening[0]).transpose() * (z * &whitening[1])).svd().map_err(failed)?;
    let correlations = svd.S().column_vector();
    let side = |seeds: &Matrix, whiten: &Matrix, rotation: MatRef<'_, f32>| {
        let weighted = Mat::from_fn(rotation.nrows(), rotation.ncols(), |i, j| {
            rotation[(i, j)] * correlations[j].sqrt()
        });
        let dewhiten = rotation.transpose() * scatter_power(seeds.as_ref(), 0.5)? * rotation;
        Ok(whiten * weighted * dewhiten)
    };
    Ok([side(x, &whitening[0], svd.U())?, side(z, &whitening[1], svd.V())?])
}
