//! The product of quantised rows with a matrix of int8 weights, which is nearly all of the time.

use super::read::StoredMatrix;
use super::register::{Register, registers};
use super::rows::{QuantisedRows, ZERO_POINT};
use crate::math::prefetch;

/// The rows that go through a panel together.
pub(super) const PANEL_ROWS: usize = 6;

/// A matrix, cut into panels of `N` registers of outputs.
pub(super) struct PackedMatrix<R, const N: usize> {
    /// Each panel has an item for every four inputs, in which each lane has one output's four weights.
    panels: Vec<[R; N]>,
    /// The number of items in a panel.
    depth: usize,
    /// Each output's sum for a row of zeros, which is not zero since the levels are unsigned.
    offsets: Vec<R>,
    steps: Vec<R>,
    biases: Vec<R>,
}

impl<R: Register, const N: usize> PackedMatrix<R, N> {
    pub fn new(StoredMatrix { weights, steps, biases }: &StoredMatrix<'_>) -> Self {
        let (outputs, columns) = (steps.len(), N * R::LANES);
        let (depth, mut sums) = (weights.len() / outputs / 4, vec![0i32; outputs]);
        let mut panels = Vec::with_capacity(depth * outputs / columns);
        for (start, sums) in (0..outputs).step_by(columns).zip(sums.chunks_exact_mut(columns)) {
            for inputs in weights.chunks_exact(4 * outputs) {
                let [a, b, c, d] =
                    [0, 1, 2, 3].map(|at| &inputs[at * outputs + start..][..columns]);
                let mut item = [R::zeroed(); N];
                let lanes: &mut [[i8; 4]] = bytemuck::cast_slice_mut(&mut item);
                for at in 0..columns {
                    lanes[at] = [a[at], b[at], c[at], d[at]];
                    sums[at] +=
                        i32::from(a[at]) + i32::from(b[at]) + i32::from(c[at]) + i32::from(d[at]);
                }
                panels.push(item);
            }
        }
        let offsets = Vec::from_iter(sums.iter().map(|&sum| sum as f32 * f32::from(ZERO_POINT)));
        let [offsets, steps, biases] = [&offsets, steps, biases].map(|floats| registers(floats));
        PackedMatrix { panels, depth, offsets, steps, biases }
    }

    /// The number of registers in a row of the product.
    pub fn width(&self) -> usize {
        self.steps.len()
    }

    /// Leaves the rows of the product at the start of `room`, and returns them.
    #[inline(always)]
    pub fn times<'a>(&self, rows: &QuantisedRows, room: &'a mut Vec<R>) -> &'a mut [R] {
        let (count, width) = (rows.scales.len(), self.width());
        room.resize(room.len().max(count * width), R::zeroed());
        let tiles = count.div_ceil(PANEL_ROWS);
        for (panel, column) in self.panels.chunks_exact(self.depth).zip((0..width).step_by(N)) {
            // While this panel is in use, the next one comes from memory a part at a time.
            let next = &self.panels[(column / N + 1) * self.depth..];
            let mut coming = next[..next.len().min(self.depth)].chunks(self.depth.div_ceil(tiles));
            for first in (0..count).step_by(PANEL_ROWS) {
                if tiles > 1 {
                    prefetch(coming.next().unwrap_or_default());
                }
                // A last tile that is not full repeats its last row.
                let levels = std::array::from_fn(|at| {
                    &rows.levels[(first + at).min(count - 1) * self.depth..][..panel.len()]
                });
                for (row, sums) in (first..count).zip(&tile(panel, levels)) {
                    let scale = R::splat(rows.scales[row]);
                    for (at, sums) in (column..).zip(sums) {
                        let sums = (sums.integers_to_floats() - self.offsets[at]) * scale;
                        room[row * width + at] = sums.mul_add(self.steps[at], self.biases[at]);
                    }
                }
            }
        }
        &mut room[..count * width]
    }
}

/// The integer sums of a few rows for one panel. They stay in registers throughout.
#[inline(always)]
fn tile<R: Register, const N: usize>(
    panel: &[[R; N]],
    rows: [&[u32]; PANEL_ROWS],
) -> [[R; N]; PANEL_ROWS] {
    #[inline(always)]
    fn add<R: Register, const N: usize>(sums: &mut [R; N], levels: u32, weights: &[R; N]) {
        let mut at = 0;
        while at < N {
            sums[at] = sums[at].add_products(levels, weights[at]);
            at += 1;
        }
    }

    let [mut a, mut b, mut c, mut d, mut e, mut f] = [[R::zeroed(); N]; PANEL_ROWS];
    assert!(rows.iter().all(|row| row.len() == panel.len()));
    for (at, weights) in panel.iter().enumerate() {
        add(&mut a, rows[0][at], weights);
        add(&mut b, rows[1][at], weights);
        add(&mut c, rows[2][at], weights);
        add(&mut d, rows[3][at], weights);
        add(&mut e, rows[4][at], weights);
        add(&mut f, rows[5][at], weights);
    }
    [a, b, c, d, e, f]
}
