//! Soft one-to-one matching, by belief propagation (Williams and Lau 2014).

use bytemuck::{Pod, Zeroable};

use super::prefetch;

/// Enough for a chain of displaced partners to settle.
const SWEEPS: usize = 24;
/// The columns of a long list outgrow the cache, so their totals are fetched so many rows early.
const ROWS_AHEAD: usize = 4;

/// A possible partner, and the odds of that against having none.
#[derive(Clone, Copy, Debug, Pod, Zeroable)]
#[repr(C)]
pub(crate) struct Edge {
    pub to: u32,
    pub odds: f32,
}

/// The odds of each edge in the assignment, given that a row takes at most one column and that the
/// rows compete for the columns. The odds are the rows' messages, in the order of the edges.
/// `standing` has the odds that each column gets from rows that are not given.
///
/// A row's probability of taking a column is `odds / (1 + all odds for the column)`.
pub(crate) fn assignment_odds(rows: &[impl AsRef<[Edge]>], standing: &[f32]) -> Vec<f32> {
    let mut messages = vec![0.0f32; rows.iter().map(|edges| edges.as_ref().len()).sum()];
    // In double precision, since a row's own odds are taken out of a total that they may dwarf.
    let mut totals: Vec<f64> = standing.iter().map(|&odds| odds.into()).collect();
    let mut open = Vec::new();
    for _ in 0..SWEEPS {
        let mut start = 0;
        for (row, edges) in rows.iter().map(AsRef::as_ref).enumerate() {
            for later in rows.get(row + ROWS_AHEAD).map_or(&[][..], AsRef::as_ref) {
                prefetch(&totals[later.to as usize..][..1]);
            }
            let messages = &mut messages[start..start + edges.len()];
            start += edges.len();
            open.clear();
            open.extend(edges.iter().zip(&*messages).map(|(edge, &own)| {
                f64::from(edge.odds) / (1.0 + (totals[edge.to as usize] - f64::from(own)).max(0.0))
            }));
            let choices = 1.0 + open.iter().sum::<f64>();
            for ((edge, message), this) in edges.iter().zip(messages).zip(&open) {
                let new = (f64::from(edge.odds) / (choices - this)) as f32;
                totals[edge.to as usize] += f64::from(new) - f64::from(*message);
                *message = new;
            }
        }
    }
    messages
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn it_is_exact_where_there_is_no_cycle() {
        let edge = |to, odds| Edge { to, odds };
        let odds =
            assignment_odds(&[vec![edge(0, 8.0), edge(1, 4.0)], vec![edge(0, 6.0)]], &[0.0; 2]);
        // The matchings weigh 1, 8, 4, 6 and 4 × 6. The second row has column 0 in two of them.
        let probability = odds[2] / (1.0 + odds[0] + odds[2]);
        assert!((probability - 30.0 / 43.0).abs() < 1e-5);
    }
}
