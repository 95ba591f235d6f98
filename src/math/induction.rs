//! Induces a dictionary from two spaces of vectors, by the self-learning of Artetxe, Labaka and
//! Agirre (2018): map, match by CSLS, and repeat. Rows have unit length, and common words come first.

use rayon::prelude::*;

use super::linear::{self, Matrix};
use super::top::{Scored, Top};
use crate::error::Result;
use crate::progress::Tally;

/// A row of each space.
pub(crate) type Link = [usize; 2];

/// Rarer words have poor vectors, and the cost is quadratic.
const MOST_WORDS: usize = 10_000;
/// Two languages' commonest words have much the same meanings.
const MOST_WORDS_AT_FIRST: usize = 4_000;
const QUANTILES: usize = 256;
const NEIGHBOURS: usize = 10;
const BLOCK: usize = 256;
/// The rounds without a gain after which more matches are let in.
const PATIENCE: usize = 5;
const MOST_ROUNDS: u64 = 400;

/// Calls `visit` with each row of `x` and its products with every row of `z`.
fn each_row<T: Send>(
    x: &Matrix,
    z: &Matrix,
    visit: impl Fn(usize, &mut [f32]) -> T + Sync,
) -> Vec<T> {
    let block = |start: usize| {
        let mut products = z * x.rows(start, BLOCK.min(x.nrows() - start)).transpose();
        (start..)
            .zip(products.as_mut_slice().chunks_mut(z.nrows()))
            .map(|(row, products)| visit(row, products))
            .collect::<Vec<T>>()
    };
    (0..x.nrows()).into_par_iter().step_by(BLOCK).flat_map_iter(block).collect()
}

fn commonest(space: &Matrix, most: usize) -> Matrix {
    space.rows(0, space.nrows().min(most)).into_owned()
}

fn crowding(products: &[f32]) -> f32 {
    let mut nearest = Top::new(NEIGHBOURS);
    products.iter().for_each(|&score| nearest.offer(Scored { id: 0, score }));
    nearest.best_first().iter().map(|near| near.score).sum::<f32>()
        / NEIGHBOURS.min(products.len()) as f32
}

/// Each row's match in the other space, in both directions, and the mean of the best cosines. A
/// match is open to a row with the probability `keep`, which lets learning leave a poor start.
fn induce(spaces: [&Matrix; 2], keep: f32, seed: u64) -> (Vec<Link>, f32) {
    let (mut links, mut total) = (Vec::new(), 0.0);
    let mut crowds = each_row(spaces[1], spaces[0], |_, products| crowding(products));
    for side in [0, 1] {
        let found = each_row(spaces[side], spaces[1 - side], |row, products| {
            let mut rng = fastrand::Rng::with_seed(seed << 32 | (2 * row + side) as u64);
            let mut best = (f32::MIN, 0);
            for (other, (product, crowd)) in products.iter().zip(&crowds).enumerate() {
                if 2.0 * product - crowd > best.0 && rng.f32() < keep {
                    best = (2.0 * product - crowd, other);
                }
            }
            let link = if side == 0 { [row, best.1] } else { [best.1, row] };
            let crowd = if side == 0 { crowding(products) } else { 0.0 };
            (link, products.iter().copied().fold(f32::MIN, f32::max), crowd)
        });
        links.extend(found.iter().map(|&(link, ..)| link));
        total += found.iter().map(|&(_, cosine, _)| cosine).sum::<f32>();
        crowds = found.into_iter().map(|(.., crowd)| crowd).collect();
    }
    let mean = total / links.len() as f32;
    (links, mean)
}

/// A first dictionary from no seeds: a word and its translation are spread alike among the other
/// words of their own language.
pub(crate) fn guess(spaces: [&Matrix; 2]) -> Result<Vec<Link>> {
    let [a, b] = spaces.map(Matrix::nrows);
    let most = if a.max(b) <= MOST_WORDS { MOST_WORDS } else { MOST_WORDS_AT_FIRST.min(a).min(b) };
    let profile = |space: &Matrix| {
        let space = &commonest(space, most);
        // Its products with the rows are the square root of the matrix of cosines.
        let softened = space * linear::scatter_power(space, -0.5)?;
        let sorted = each_row(&softened, space, |_, products| {
            products.sort_unstable_by(f32::total_cmp);
            (0..QUANTILES)
                .map(|at| products[at * (products.len() - 1) / (QUANTILES - 1)])
                .collect::<Vec<f32>>()
        });
        let mut profiles = Matrix::from_fn(sorted.len(), QUANTILES, |i, j| sorted[i][j]);
        linear::normalise(&mut profiles);
        Ok::<_, crate::Error>(profiles)
    };
    Ok(induce([&profile(spaces[0])?, &profile(spaces[1])?], 1.0, 0).0)
}

/// The linked rows of each space, in the order of the links.
pub(crate) fn seeds(spaces: [&Matrix; 2], links: &[Link]) -> [Matrix; 2] {
    [0, 1].map(|side| {
        Matrix::from_fn(links.len(), spaces[side].ncols(), |i, j| spaces[side][(links[i][side], j)])
    })
}

/// Improves a dictionary until the spaces fit no better.
pub(crate) fn self_learn(
    spaces: [&Matrix; 2],
    mut links: Vec<Link>,
    tally: &Tally<'_>,
) -> Result<Vec<Link>> {
    let [source, target] = &spaces.map(|space| commonest(space, MOST_WORDS));
    let (mut keep, mut best, mut idle) = (0.1f32, f32::MIN, 0);
    for round in 1..=MOST_ROUNDS {
        let [x, z] = seeds(spaces, &links);
        let mapped = source * linear::orthogonal(&x, &z)?;
        let fit;
        (links, fit) =
            induce([&mapped, target], if round == MOST_ROUNDS { 1.0 } else { keep }, round);
        tally.advance(1)?;
        idle = if fit > best + 1e-4 { 0 } else { idle + 1 };
        best = best.max(fit);
        if idle == PATIENCE && keep == 1.0 {
            break;
        } else if idle == PATIENCE {
            (keep, idle) = ((2.0 * keep).min(1.0), 0);
        }
    }
    Ok(links)
}
