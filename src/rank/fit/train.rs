//! Trains a network to give the right candidate, or none, the highest probability.

use crate::math::descent::Descent;
use crate::rank::features::catalogue::Features;
use crate::rank::reranker::{self, RankingNetwork};

const BATCH: usize = 128;

/// One query's candidates. If none is right, the right answer is "none".
#[derive(Clone)]
pub(crate) struct Example {
    pub shortlist: Vec<Features>,
    pub right: Vec<bool>,
    /// The log-odds that the network's output is added to.
    pub offsets: Vec<f32>,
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
        }
    }

    /// Keeps the `best` by these odds, and about so many `others`.
    pub fn thinned(&self, odds: impl Fn(&Features) -> f32, best: usize, others: usize) -> Example {
        let odds: Vec<f32> = self.shortlist.iter().map(odds).collect();
        let mut order: Vec<usize> = (0..odds.len()).collect();
        order.sort_by(|&a, &b| odds[b].total_cmp(&odds[a]));
        let rest = order.split_off(best.min(odds.len()));
        let step = rest.len() / others.max(1) + 1;
        order.extend(rest.iter().step_by(step).take(others));
        // A right answer that was far down shows what the odds have missed.
        self.keeping(|at| order.contains(&at) || others > 0 && self.right[at])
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
            for Example { shortlist, right, offsets } in batch {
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
