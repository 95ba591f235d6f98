//! Evidence to odds, by small networks whose weights `termbridge-fit` makes.

use std::sync::{Arc, LazyLock};

use serde::{Deserialize, Serialize};

use super::evidence::{Clue, Evidence};

pub(crate) const HIDDEN: usize = 24;

/// One hidden layer beside a linear term. It reads as many clues as it has rows.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub(crate) struct Network {
    pub rows: Vec<[f32; HIDDEN]>,
    pub biases: [f32; HIDDEN],
    pub outputs: [f32; HIDDEN],
}

impl Network {
    /// The hidden layer. Its first unit is the linear one.
    pub fn activations(&self, clues: &[f32]) -> [f32; HIDDEN] {
        let mut sums = self.biases;
        for (row, clue) in self.rows.iter().zip(clues) {
            sums.iter_mut().zip(row).for_each(|(sum, weight)| *sum += weight * clue);
        }
        sums[1..].iter_mut().for_each(|sum| *sum = sum.max(0.0));
        sums
    }

    pub fn output(&self, activations: &[f32; HIDDEN]) -> f32 {
        activations.iter().zip(&self.outputs).map(|(unit, weight)| unit * weight).sum()
    }

    pub fn log_odds(&self, evidence: &Evidence) -> f32 {
        self.output(&self.activations(&evidence.0))
    }
}

/// Each network gives the log of a candidate's odds against there being no translation.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub(crate) struct Judge {
    /// Reads the clues that any pair has.
    pub plain: Network,
    /// Reads the learned clues too, and gives the odds that would hold if no other term bid.
    pub learned: Network,
    /// Reads every clue, and corrects the odds that are left after claims.
    pub contest: Network,
}

impl Judge {
    pub fn final_log_odds(&self, evidence: &Evidence) -> f32 {
        evidence[Clue::Odds] + self.contest.log_odds(evidence)
    }
}

/// A judge for phrases that have a vector, and one for those that have only their spelling.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub(crate) struct Judges {
    pub vectors: Judge,
    pub spelling: Judge,
}

impl Judges {
    pub fn fitted() -> Arc<Judges> {
        static FITTED: LazyLock<Arc<Judges>> = LazyLock::new(|| {
            Arc::new(
                serde_json::from_str(include_str!("weights.json")).expect("every test reads it"),
            )
        });
        FITTED.clone()
    }
}

/// Turns log-odds into probabilities, which leave a share for "none of these".
pub(crate) fn share_out(log_odds: &mut [f32]) {
    let highest = log_odds.iter().copied().fold(0.0, f32::max);
    log_odds.iter_mut().for_each(|odds| *odds = (*odds - highest).exp());
    let total = (-highest).exp() + log_odds.iter().sum::<f32>();
    log_odds.iter_mut().for_each(|odds| *odds /= total);
}
