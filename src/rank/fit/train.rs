//! Trains a network to give the right candidate, or none, the highest probability.

use crate::math::descent::Descent;
use crate::rank::features::catalogue::Features;
use crate::rank::reranker::{self, RankingNetwork};

const BATCH: usize = 128;
/// A candidate whose log-odds are this far behind the best one's has next to no probability.
const HOPELESSLY_BEHIND: f32 = 6.0;
const FEWEST_CONTENDERS: usize = 10;
const STRAGGLERS: usize = 4;

/// One query's candidates. If none is right, the right answer is "none".
#[derive(Clone)]
pub(crate) struct Example {
    pub shortlist: Vec<Features>,
    pub right: Vec<bool>,
    /// The log-odds that the network's output is added to.
    pub offsets: Vec<f32>,
    /// Whether a candidate that another term holds is thereby wrong, as the assignment supposes.
    pub is_one_to_one: bool,
}

impl Example {
    pub fn shift(&mut self, by: impl Fn(&Features) -> f32) {
        for (offset, features) in self.offsets.iter_mut().zip(&self.shortlist) {
            *offset += by(features);
        }
    }

    pub fn keeping(&self, keep: impl Fn(usize) -> bool) -> Example {
        let kept = || (0..self.right.len()).filter(|&at| keep(at));
        Example {
            shortlist: kept().map(|at| self.shortlist[at].clone()).collect(),
            right: kept().map(|at| self.right[at]).collect(),
            offsets: kept().map(|at| self.offsets[at]).collect(),
            is_one_to_one: self.is_one_to_one,
        }
    }

    /// Keeps the candidates that have a chance by these log-odds, and a few of the others.
    pub fn thinned(&self, odds: impl Fn(&Features) -> f32) -> Example {
        let odds: Vec<f32> = self.shortlist.iter().map(odds).collect();
        let mut order: Vec<usize> = (0..odds.len()).collect();
        order.sort_by(|&a, &b| odds[b].total_cmp(&odds[a]));
        let least = order.first().map_or(0.0, |&best| odds[best]).max(0.0) - HOPELESSLY_BEHIND;
        let best = order.partition_point(|&at| odds[at] > least).max(FEWEST_CONTENDERS);
        let rest = order.split_off(best.min(odds.len()));
        order.extend(rest.iter().step_by(rest.len() / STRAGGLERS + 1));
        // A right answer that was far down shows what the odds have missed.
        self.keeping(|at| order.contains(&at) || self.right[at])
    }
}

/// Trains a network that reads the first `inputs` features.
pub(super) fn train(examples: &[Example], inputs: usize, epochs: usize) -> RankingNetwork {
    let rows = examples.iter().flat_map(|example| &example.shortlist).step_by(7);
    let sample: Vec<&[f32]> = rows.map(|features| &features.0[..]).collect();
    let (mut rng, steps) = (fastrand::Rng::with_seed(1), epochs * examples.len().div_ceil(BATCH));
    let mut descent = Descent::new(&sample, inputs, steps, &mut rng);
    let mut order = Vec::from_iter(examples);
    for _ in 0..epochs {
        rng.shuffle(&mut order);
        for batch in order.chunks(BATCH) {
            for Example { shortlist, right, offsets, .. } in batch {
                let network = &descent.network;
                let units = Vec::from_iter(shortlist.iter().map(|one| network.activations(&one.0)));
                let scored = units.iter().zip(offsets);
                let mut shares: Vec<f32> =
                    scored.map(|(units, offset)| network.output(units) + offset).collect();
                reranker::softmax_with_none(&mut shares);
                let of_right = shares.iter().zip(right).filter(|&(_, &is_right)| is_right);
                let total: f32 = of_right.map(|(share, _)| share + 1e-20).sum();
                for (at, share) in shares.iter().enumerate() {
                    let error = share - if right[at] { (share + 1e-20) / total } else { 0.0 };
                    if error.abs() > 1e-3 {
                        descent.backpropagate(&shortlist[at].0, &units[at], error);
                    }
                }
            }
            descent.step();
        }
    }
    descent.network
}
