//! The forward pass of BERT's layers, as `import/bert.rs` writes it into a graph.

use super::attention::Attention;
use super::product::PackedMatrix;
use super::read::{Layer, StoredLayers};
use super::register::{Register, registers};
use super::rows::{Norm, QuantisedRows};

/// A graph's layers, with their weights laid out for this processor.
pub(crate) trait Layers: Send + Sync {
    /// The last states of some phrases' tokens, given as `vectors`, one phrase after another. If the
    /// graph [reads only first tokens](Self::is_first_only), each phrase has one state.
    fn states(&self, vectors: &[f32], lengths: &[usize]) -> Vec<f32>;

    fn is_first_only(&self) -> bool;

    /// The most tokens that a phrase may have.
    fn positions(&self) -> usize;
}

pub(super) type Loader = fn(&StoredLayers<'_>) -> Box<dyn Layers>;

/// A model's layers for the register `R`, of which `N` make a panel.
pub(super) struct Transformer<R, const N: usize> {
    positions: Vec<R>,
    embedding_norm: Norm<R>,
    layers: Vec<Layer<PackedMatrix<R, N>, R>>,
    heads: usize,
    pub is_first_only: bool,
    /// The vectors of two markers that all phrases share, or nothing if each phrase has its own.
    markers: Vec<R>,
}

impl<R: Register, const N: usize> Transformer<R, N> {
    pub fn new(stored: &StoredLayers<'_>) -> Self {
        let pack = |Layer { matrices, norms }: &_| Layer {
            matrices: matrices.each_ref().map(PackedMatrix::new),
            norms: norms.each_ref().map(Norm::new),
        };
        Transformer {
            positions: registers(&stored.positions),
            embedding_norm: Norm::new(&stored.embedding_norm),
            layers: stored.layers.iter().map(pack).collect(),
            heads: stored.heads,
            is_first_only: stored.is_first_only,
            markers: registers(stored.markers),
        }
    }

    /// The number of registers in a token's state.
    fn width(&self) -> usize {
        self.embedding_norm.gain.len()
    }

    pub fn position_count(&self) -> usize {
        self.positions.len() / self.width() - usize::from(!self.markers.is_empty())
    }

    /// See [`Layers::states`].
    #[inline(always)]
    pub fn forward(&self, vectors: &[f32], lengths: &[usize]) -> Vec<f32> {
        let (width, shared) = (self.width(), self.markers.len() / self.width());
        let (mut states, mut quantised) =
            ([&self.markers[..], &registers(vectors)].concat(), QuantisedRows::default());
        // The opening marker has the first position, whether or not it is shared.
        let own = lengths.iter().flat_map(|&length| (shared.min(1)..).take(length));
        for (row, position) in states.chunks_exact_mut(width).zip((0..shared).chain(own)) {
            self.embedding_norm.apply(row, &self.positions[position * width..][..width]);
            quantised.push(row);
        }

        // The rows of each phrase, after those of the shared markers.
        let mut phrases = Vec::from_iter((shared > 0).then_some(0..shared));
        for length in lengths {
            let start = phrases.last().map_or(0, |last| last.end);
            phrases.push(start..start + length);
        }

        let ([mut first, mut second, mut third], mut seen) =
            ([const { Vec::new() }; 3], Vec::new());
        for (at, Layer { matrices, norms }) in self.layers.iter().enumerate() {
            let [query, key, value, output, widening, narrowing] = matrices;
            let (keys, values) =
                (key.times(&quantised, &mut first), value.times(&quantised, &mut second));
            let mut attention = Attention::new(keys, values, width * R::LANES, self.heads);
            let is_narrowed = self.is_first_only && at + 1 == self.layers.len();
            if is_narrowed {
                let firsts = phrases.iter().flat_map(|rows| &states[rows.start * width..][..width]);
                states = firsts.copied().collect();
                quantise(&states, width, &mut quantised);
            }
            let mixed = query.times(&quantised, &mut third);
            for (phrase, rows) in phrases.iter().enumerate() {
                let asking = if is_narrowed { phrase..phrase + 1 } else { rows.clone() };
                seen.clear();
                seen.extend((0..shared.min(rows.start)).chain(rows.clone()));
                attention.mix(&mut mixed[asking.start * width..asking.end * width], &seen);
            }
            quantise(mixed, width, &mut quantised);
            add_back(output.times(&quantised, &mut first), &norms[0], &mut states, &mut quantised);

            let wide = widening.times(&quantised, &mut first);
            quantised.clear();
            for row in wide.chunks_exact_mut(widening.width()) {
                for values in &mut *row {
                    *values = values.gelu();
                }
                quantised.push(row);
            }
            add_back(
                narrowing.times(&quantised, &mut second),
                &norms[1],
                &mut states,
                &mut quantised,
            );
        }
        bytemuck::cast_slice(&states[shared * width..]).to_vec()
    }
}

#[inline(always)]
fn quantise<R: Register>(rows: &[R], width: usize, quantised: &mut QuantisedRows) {
    quantised.clear();
    for row in rows.chunks_exact(width) {
        quantised.push(row);
    }
}

/// Adds a block's result to the states, normalises them, and quantises them for the next block.
#[inline(always)]
fn add_back<R: Register>(
    updates: &[R],
    norm: &Norm<R>,
    states: &mut [R],
    quantised: &mut QuantisedRows,
) {
    quantised.clear();
    let width = norm.gain.len();
    for (row, update) in states.chunks_exact_mut(width).zip(updates.chunks_exact(width)) {
        norm.apply(row, update);
        quantised.push(row);
    }
}
