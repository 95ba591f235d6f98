//! Soft one-to-one matching, by belief propagation (Williams and Lau 2014).

use bytemuck::{Pod, Zeroable};

/// Enough for a chain of displaced partners to settle.
const SWEEPS: usize = 24;

/// A possible partner, and the odds of that against having none.
#[derive(Clone, Copy, Debug, Pod, Zeroable)]
#[repr(C)]
pub(crate) struct Edge {
    pub to: u32,
    pub odds: f32,
}

/// How hard each row bids for each of its partners, given that it takes at most one and that the
/// other rows bid too. `standing` is what is bid for each column from elsewhere. The bids are in
/// the order of the edges.
///
/// A row's probability of taking a column is `bid / (1 + all bids for the column)`.
pub(crate) fn bids(rows: &[impl AsRef<[Edge]>], standing: &[f32]) -> Vec<f32> {
    let mut bids = vec![0.0f32; rows.iter().map(|edges| edges.as_ref().len()).sum()];
    // In double precision, since a row's own bid is taken out of a total that it may dwarf.
    let mut totals: Vec<f64> = standing.iter().map(|&bid| bid.into()).collect();
    let mut open = Vec::new();
    for _ in 0..SWEEPS {
        let mut start = 0;
        for edges in rows.iter().map(AsRef::as_ref) {
            let bids = &mut bids[start..start + edges.len()];
            start += edges.len();
            open.clear();
            open.extend(edges.iter().zip(&*bids).map(|(edge, &own)| {
                f64::from(edge.odds) / (1.0 + (totals[edge.to as usize] - f64::from(own)).max(0.0))
            }));
            let choices = 1.0 + open.iter().sum::<f64>();
            for ((edge, bid), this) in edges.iter().zip(bids).zip(&open) {
                let new = (f64::from(edge.odds) / (choices - this)) as f32;
                totals[edge.to as usize] += f64::from(new) - f64::from(*bid);
                *bid = new;
            }
        }
    }
    bids
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn it_is_exact_where_there_is_no_cycle() {
        let edge = |to, odds| Edge { to, odds };
        let bids = bids(&[vec![edge(0, 8.0), edge(1, 4.0)], vec![edge(0, 6.0)]], &[0.0; 2]);
        // The matchings weigh 1, 8, 4, 6 and 4 × 6. The second row has column 0 in two of them.
        let probability = bids[2] / (1.0 + bids[0] + bids[2]);
        assert!((probability - 30.0 / 43.0).abs() < 1e-5);
    }
}
