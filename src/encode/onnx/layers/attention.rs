//! Self-attention within one phrase. Each lane of a register serves one asking token, so no sum runs
//! across lanes, and a token's result cannot depend on its place in a batch.

use std::ops::Range;

use super::register::Register;

/// The sums that are kept in registers at a time. A head's width must be a multiple of it.
pub(super) const BLOCK: usize = 8;

/// The keys and the values of all of a batch's tokens, with room to work in.
pub(super) struct Attention<'a, R> {
    keys: &'a [f32],
    values: &'a [f32],
    width: usize,
    /// One head of the asking tokens' queries, a dimension to a register.
    queries: Vec<R>,
    /// Their weights, a key to a register.
    weights: Vec<R>,
}

impl<'a, R: Register> Attention<'a, R> {
    pub fn new(keys: &'a [R], values: &'a [R], width: usize, heads: usize) -> Self {
        let [keys, values] = [keys, values].map(bytemuck::cast_slice);
        Attention {
            keys,
            values,
            width,
            queries: vec![R::zeroed(); width / heads],
            weights: Vec::new(),
        }
    }

    /// Replaces each row of queries with its mixture of the values of the `seen` tokens.
    #[inline(always)]
    pub fn mix(&mut self, rows: &mut [R], seen: &[usize]) {
        let (width, size) = (self.width, self.queries.len());
        for rows in bytemuck::cast_slice_mut::<R, f32>(rows).chunks_mut(R::LANES * width) {
            for start in (0..width).step_by(size) {
                let lanes: &mut [f32] = bytemuck::cast_slice_mut(&mut self.queries);
                for (lane, row) in rows.chunks_exact(width).enumerate() {
                    for (all, &value) in lanes.chunks_exact_mut(R::LANES).zip(&row[start..]) {
                        all[lane] = value;
                    }
                }
                self.weigh(start..start + size, seen);
                self.gather(start, seen);
                let lanes: &[f32] = bytemuck::cast_slice(&self.queries);
                for (lane, row) in rows.chunks_exact_mut(width).enumerate() {
                    for (all, value) in lanes.chunks_exact(R::LANES).zip(&mut row[start..]) {
                        *value = all[lane];
                    }
                }
            }
        }
    }

    /// The softmax of the queries' scaled products with one head of each key.
    #[inline(always)]
    fn weigh(&mut self, head: Range<usize>, seen: &[usize]) {
        self.weights.clear();
        for tokens in seen.chunks(BLOCK) {
            let keys: [&[f32]; BLOCK] = std::array::from_fn(|at| {
                let token = tokens[at.min(tokens.len() - 1)];
                &self.keys[token * self.width + head.start..][..self.queries.len()]
            });
            let mut sums = [R::zeroed(); BLOCK];
            for (dimension, &queries) in self.queries.iter().enumerate() {
                for at in 0..BLOCK {
                    sums[at] = R::splat(keys[at][dimension]).mul_add(queries, sums[at]);
                }
            }
            self.weights.extend_from_slice(&{ sums }[..tokens.len()]);
        }
        let (mut greatest, mut total) = (R::splat(f32::MIN), R::zeroed());
        for &weights in &self.weights {
            greatest = greatest.max(weights);
        }
        let scale = R::splat((head.len() as f32).sqrt().recip());
        for weights in &mut self.weights {
            *weights = ((*weights - greatest) * scale).exp();
            total = total + *weights;
        }
        let share = R::splat(1.0) / total;
        for weights in &mut self.weights {
            *weights = *weights * share;
        }
    }

    /// Puts the weighted sums of one head of the values in the queries' place.
    #[inline(always)]
    fn gather(&mut self, start: usize, seen: &[usize]) {
        for (block, start) in
            self.queries.as_chunks_mut().0.iter_mut().zip((start..).step_by(BLOCK))
        {
            let mut sums = [R::zeroed(); BLOCK];
            for (&token, &weights) in seen.iter().zip(&self.weights) {
                let values = &self.values[token * self.width + start..][..BLOCK];
                for at in 0..BLOCK {
                    sums[at] = R::splat(values[at]).mul_add(weights, sums[at]);
                }
            }
            *block = sums;
        }
    }
}
