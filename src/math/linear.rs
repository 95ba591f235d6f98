//! Linear maps from one space of vectors to another. A vector is a row.

use nalgebra::{DMatrix, Dyn, SVD};

use crate::error::{Error, Result};

pub(crate) type Matrix = DMatrix<f32>;

/// Added to each eigenvalue, as a share of their mean, so that few seeds still give an inverse.
const RIDGE: f32 = 1e-4;
/// The steps of a factorisation, for each dimension, after which it has surely failed.
const MOST_STEPS: usize = 100;

fn failed() -> Error {
    Error::invalid("the vectors cannot be factorised; check that they are not all alike")
}

/// The factors `U`, `S` and `V` of `XᵀZ`. Doubles keep the small singular values' directions apart.
fn factors(x: &Matrix, z: &Matrix) -> Result<(Matrix, Vec<f32>, Matrix)> {
    let product = (x.transpose() * z).cast::<f64>();
    let steps = MOST_STEPS * product.ncols();
    let is_finite = product.iter().all(|x| x.is_finite());
    let svd = is_finite.then(|| {
        SVD::<_, Dyn, Dyn>::try_new_unordered(product, true, true, 5.0 * f64::EPSILON, steps)
    });
    let Some(SVD { u: Some(u), v_t: Some(v), singular_values }) = svd.flatten() else {
        return Err(failed());
    };
    Ok((
        u.cast(),
        singular_values.iter().map(|&value| value as f32).collect(),
        v.cast().transpose(),
    ))
}

fn with_scaled_columns(matrix: &Matrix, scale: impl Fn(usize) -> f32) -> Matrix {
    matrix.map_with_location(|_, column, value| value * scale(column))
}

/// Scales each row to unit length. A row of zeros stays so.
fn to_unit_length(matrix: &mut Matrix) {
    let mut squares = vec![0.0; matrix.nrows()];
    for column in matrix.column_iter() {
        squares.iter_mut().zip(column.iter()).for_each(|(sum, x)| *sum += x * x);
    }
    let lengths: Vec<f32> =
        squares.iter().map(|square| square.sqrt().max(f32::MIN_POSITIVE)).collect();
    for mut column in matrix.column_iter_mut() {
        column.iter_mut().zip(&lengths).for_each(|(x, length)| *x /= length);
    }
}

/// Gives the rows unit length, then a mean of zero, then unit length again.
pub(crate) fn normalise(matrix: &mut Matrix) {
    to_unit_length(matrix);
    for mut column in matrix.column_iter_mut() {
        let mean = column.sum() / column.nrows() as f32;
        column.iter_mut().for_each(|x| *x -= mean);
    }
    to_unit_length(matrix);
}

/// `(XᵀX)^exponent`.
pub(crate) fn scatter_power(x: &Matrix, exponent: f32) -> Result<Matrix> {
    // The matrix is symmetric and has no negative eigenvalue, so its factors are its eigenvectors.
    let (vectors, values, _) = factors(x, x)?;
    let ridge = (RIDGE * values.iter().sum::<f32>() / values.len() as f32).max(1e-12);
    Ok(with_scaled_columns(&vectors, |at| (values[at] + ridge).powf(exponent))
        * vectors.transpose())
}

/// The `W` that minimises `|XW − Z|` (Mikolov, Le and Sutskever 2013).
pub(crate) fn least_squares(x: &Matrix, z: &Matrix) -> Result<Matrix> {
    Ok(scatter_power(x, -1.0)? * (x.transpose() * z))
}

/// The rotation or reflection `W` that minimises `|XW − Z|`.
pub(crate) fn orthogonal(x: &Matrix, z: &Matrix) -> Result<Matrix> {
    let (u, _, v) = factors(x, z)?;
    Ok(u * v.transpose())
}

/// A map for each side (Artetxe, Labaka and Agirre 2018): whiten, rotate, re-weight by the square
/// roots of the canonical correlations, and de-whiten.
pub(crate) fn multi_step(x: &Matrix, z: &Matrix) -> Result<[Matrix; 2]> {
    let whitening = [scatter_power(x, -0.5)?, scatter_power(z, -0.5)?];
    let (u, correlations, v) = factors(&(x * &whitening[0]), &(z * &whitening[1]))?;
    let side = |seeds: &Matrix, whiten: &Matrix, rotation: Matrix| {
        let weighted = with_scaled_columns(&rotation, |at| correlations[at].sqrt());
        let dewhiten = rotation.transpose() * scatter_power(seeds, 0.5)? * rotation;
        Ok(whiten * weighted * dewhiten)
    };
    Ok([side(x, &whitening[0], u)?, side(z, &whitening[1], v)?])
}
