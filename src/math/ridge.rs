//! Ridge regression.

use nalgebra::DMatrix;
use rayon::prelude::*;

use super::scatter::Scatter;
use super::vector::inner;

/// The outputs are solved so many at a time, which fits the cache and gives each thread its own.
const BLOCK: usize = 32;
const ITERATIONS: usize = 10;

type Block = [f32; BLOCK];

/// The weights of each output, whose product with an input is near that output. `inputs` has a
/// row for each of `outputs`, and is not empty.
pub(crate) fn dense_ridge(inputs: &[Vec<f32>], outputs: &[Vec<f32>], ridge: f32) -> Vec<Vec<f32>> {
    let matrix = |rows: &[Vec<f32>]| DMatrix::from_fn(rows[0].len(), rows.len(), |i, j| rows[j][i]);
    let width = inputs[0].len();
    let invert = || {
        let mut scatter = Scatter::new(width);
        inputs.iter().for_each(|input| scatter.add(input.iter().copied()));
        scatter.damped_inverse(ridge).unwrap_or_else(|| vec![vec![0.0; width]; width])
    };
    let (inverse, cross) = rayon::join(invert, || matrix(inputs) * matrix(outputs).transpose());
    let weights = matrix(&inverse) * cross;
    weights.column_iter().map(|own| own.iter().map(|weight| weight / ridge).collect()).collect()
}

/// The vector of each of `unknowns`, such that each row's weighted sum of them is near that row's
/// output. A row lists unknowns with their weights, and `output(row, dimension)` gives its output.
/// It is solved by preconditioned conjugate gradients.
pub(crate) fn sparse_ridge(
    rows: &[Vec<(u32, f32)>],
    output: impl Fn(usize, usize) -> f32 + Sync,
    [unknowns, dimensions]: [usize; 2],
    ridge: f32,
) -> Vec<Vec<f32>> {
    let mut diagonal = vec![ridge; unknowns];
    rows.iter().flatten().for_each(|&(at, weight)| diagonal[at as usize] += weight * weight);
    // Aᵀ v, for the rows of v that `of` gives.
    let spread = |mut sums: Vec<Block>, of: &dyn Fn(usize) -> Block| {
        for (number, row) in rows.iter().enumerate() {
            let value = of(number);
            row.iter().for_each(|&(at, weight)| add(&mut sums[at as usize], weight, &value));
        }
        sums
    };
    let solve = |block: usize| {
        let dimension = |lane| Some(block * BLOCK + lane).filter(|&at| at < dimensions);
        let outputs =
            |row| std::array::from_fn(|lane| dimension(lane).map_or(0.0, |at| output(row, at)));
        let zeros = || vec![[0.0; BLOCK]; unknowns];
        let (mut solution, mut residual, mut direction) =
            (zeros(), spread(zeros(), &outputs), zeros());
        let mut last_size = 1.0;
        for _ in 0..ITERATIONS {
            let scaled = residual.iter().zip(&diagonal).map(|(row, by)| row.map(|x| x / by));
            let mut next: Vec<Block> = scaled.collect();
            let size = inner(residual.as_flattened(), next.as_flattened());
            if size < 1e-12 {
                break;
            }
            next.iter_mut().zip(&direction).for_each(|(new, old)| add(new, size / last_size, old));
            (direction, last_size) = (next, size);
            let sum = |row: usize| {
                let mut sum = [0.0; BLOCK];
                rows[row].iter().for_each(|&(at, by)| add(&mut sum, by, &direction[at as usize]));
                sum
            };
            let image = spread(direction.iter().map(|row| row.map(|x| ridge * x)).collect(), &sum);
            let step = size / inner(direction.as_flattened(), image.as_flattened());
            solution.iter_mut().zip(&direction).for_each(|(row, along)| add(row, step, along));
            residual.iter_mut().zip(&image).for_each(|(row, along)| add(row, -step, along));
        }
        solution
    };
    let blocks: Vec<_> = (0..dimensions.div_ceil(BLOCK)).into_par_iter().map(solve).collect();
    let joined = |at: usize| blocks.iter().flat_map(|block| block[at]).take(dimensions).collect();
    (0..unknowns).map(joined).collect()
}

fn add(sum: &mut Block, factor: f32, values: &Block) {
    sum.iter_mut().zip(values).for_each(|(sum, value)| *sum += factor * value);
}

#[cfg(test)]
mod tests {
    #[test]
    fn the_parts_are_found_from_their_sums() {
        let parts = [[1.0, -2.0], [0.5, 0.0], [-3.0, 4.0]];
        let rows = [[0, 1], [1, 2], [0, 2]].map(|row| row.map(|at| (at, 1.0)).to_vec());
        let sum =
            |row: usize, n: usize| rows[row].iter().map(|&(at, _)| parts[at as usize][n]).sum();
        let found = super::sparse_ridge(&rows, sum, [3, 2], 1e-5);
        for (found, part) in found.concat().iter().zip(parts.concat()) {
            assert!((found - part).abs() < 1e-3, "{found} for {part}");
        }
    }
}
