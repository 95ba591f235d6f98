//! How many training pairs have each target piece opposite each of a query's pieces.

use rustc_hash::FxHashMap;

use crate::math::vectorised;
use crate::term::spelling::MOST_PIECES;

/// A set of the query's pieces, by position.
pub(super) type PieceSet = u128;
const _: () = assert!(MOST_PIECES <= PieceSet::BITS as usize);

/// The counts are kept in blocks of this many, which one instruction adds up.
const LANES: usize = 16;
type Block = [u8; LANES];

pub(super) fn positions(mut set: PieceSet) -> impl Iterator<Item = usize> {
    std::iter::from_fn(move || {
        let lowest = (set != 0).then(|| set.trailing_zeros() as usize)?;
        set &= set - 1;
        Some(lowest)
    })
}

/// A row for each target piece, and a column for each piece of the query.
pub(super) struct Cooccurrences {
    rows: FxHashMap<u32, u32>,
    /// The target piece of each row.
    keys: Vec<u32>,
    blocks: Vec<Block>,
    /// The blocks of one row.
    width: usize,
}

impl Cooccurrences {
    pub fn new(query_pieces: usize, expected_rows: usize) -> Cooccurrences {
        let width = query_pieces.div_ceil(LANES).max(1);
        Cooccurrences {
            rows: FxHashMap::with_capacity_and_hasher(expected_rows, Default::default()),
            keys: Vec::with_capacity(expected_rows),
            blocks: Vec::with_capacity(expected_rows * width),
            width,
        }
    }

    /// Counts a training pair that has the `shared` pieces of the query opposite these.
    pub fn add(&mut self, shared: PieceSet, opposite: &[u32]) {
        let mut ones = [[0; LANES]; PieceSet::BITS as usize / LANES];
        positions(shared).for_each(|at| ones.as_flattened_mut()[at] = 1);
        let room = self.blocks.len().max((self.keys.len() + opposite.len()) * self.width);
        self.blocks.resize(room, [0; LANES]);
        for &key in opposite {
            let row = *self.rows.entry(key).or_insert_with(|| {
                self.keys.push(key);
                self.keys.len() as u32 - 1
            });
            let blocks = &mut self.blocks[row as usize * self.width..][..self.width];
            for (block, ones) in blocks.iter_mut().zip(&ones) {
                *block = std::array::from_fn(|lane| block[lane].saturating_add(ones[lane]));
            }
        }
    }

    /// A target piece's count beside each of the query's pieces. Zeros may follow, or be left out.
    pub fn beside(&self, key: u32) -> &[u8] {
        let blocks = |&row: &u32| &self.blocks[row as usize * self.width..][..self.width];
        self.rows.get(&key).map_or(&[][..], blocks).as_flattened()
    }

    /// Each target piece with the greatest of its counts times their weights, if that is over `least`.
    pub fn heaviest(&self, weights: &[f32], least: f32) -> Vec<(u32, f32)> {
        let mut padded = vec![[0.0; LANES]; self.width];
        padded.as_flattened_mut()[..weights.len()].copy_from_slice(weights);
        let mut found = Vec::new();
        vectorised(
            #[inline(always)]
            || {
                for (&key, row) in self.keys.iter().zip(self.blocks.chunks_exact(self.width)) {
                    // Numbers that are not negative compare as their bits do, which vectorises.
                    let mut most = 0;
                    for (block, weights) in row.iter().zip(&padded) {
                        let product = |lane: usize| f32::from(block[lane]) * weights[lane];
                        let products: [f32; LANES] = std::array::from_fn(product);
                        most = products.map(f32::to_bits).into_iter().fold(most, u32::max);
                    }
                    if f32::from_bits(most) > least {
                        found.push((key, f32::from_bits(most)));
                    }
                }
            },
        );
        found
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn counts_are_kept_apart_for_a_query_of_several_blocks() {
        let mut together = Cooccurrences::new(20, 0);
        together.add(1 << 2 | 1 << 19, &[7, 8]);
        together.add(1 << 19, &[8, 9]);
        let counts = |key| [2, 19].map(|at| together.beside(key)[at]);
        assert_eq!([7, 8, 9].map(counts), [[1, 1], [1, 2], [0, 1]]);
        assert!(together.beside(10).is_empty());
        let mut weights = [0.0; 20];
        (weights[2], weights[19]) = (0.75, 0.5);
        assert_eq!(together.heaviest(&weights, 0.5), [(7, 0.75), (8, 1.0)]);
    }
}
