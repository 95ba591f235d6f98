//! How far two lists overlap, and what that does to the odds of each match.
//!
//! The networks give a candidate's odds at the usual overlap. Another overlap multiplies them all
//! by one factor, as a change of class priors does (Saerens, Latinne and Decaestecker 2002).

/// The shares of the source terms and of the target terms that have a partner.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) struct Overlap {
    pub source: f32,
    pub target: f32,
}

/// No overlap is taken as certain, since no evidence could then outweigh it.
const LEAST: f32 = 0.002;
const MOST: f32 = 0.95;
/// Imagined terms of the usual overlap, which steady the estimate for a short list.
const IMAGINED_TERMS: f32 = 3.0;
/// The share of partners that are never among their term's candidates.
const MISSED: f32 = 0.06;
const BISECTIONS: usize = 8;

impl Overlap {
    /// What is assumed of lists that were not learned.
    pub const USUAL: Overlap = Overlap { source: 0.8, target: 0.6 };

    /// The overlap of lists of these sizes, if this share of the shorter list has a partner.
    pub fn of_shorter(share: f32, sizes: [usize; 2]) -> Overlap {
        let [source, target] = sizes.map(|size| size.max(1) as f32);
        let pairs = share * source.min(target);
        Overlap { source: pairs / source, target: pairs / target }
    }

    /// The overlap that bears itself out: `pairs` gives the number of pairs that are found under an
    /// overlap. It is the point that EM converges to, and bisection finds it in fewer steps.
    pub fn estimate(sizes: [usize; 2], pairs: impl Fn(Overlap) -> f32) -> Overlap {
        let shorter = sizes[0].min(sizes[1]) as f32;
        let share = |log_odds: f32| 1.0 / (1.0 + (-log_odds).exp());
        let (mut low, mut high) = (logit(LEAST), logit(1.0 - LEAST));
        for _ in 0..BISECTIONS {
            let middle = low.midpoint(high);
            let found = pairs(Overlap::of_shorter(share(middle), sizes));
            let unseen = share(middle) * MISSED;
            let missed = (shorter - found).max(0.0) * unseen / (unseen + 1.0 - share(middle));
            let steadied = found + missed + IMAGINED_TERMS * Overlap::USUAL.source;
            if steadied > share(middle) * (shorter + IMAGINED_TERMS) {
                low = middle;
            } else {
                high = middle;
            }
        }
        Overlap::of_shorter(share(low.midpoint(high)), sizes)
    }

    pub fn reversed(self) -> Overlap {
        Overlap { source: self.target, target: self.source }
    }

    /// What this overlap adds to the log-odds of each of a source term's candidates.
    pub fn log_prior(self) -> f32 {
        logit(self.source.clamp(LEAST, MOST)) - logit(Overlap::USUAL.source)
    }
}

fn logit(share: f32) -> f32 {
    (share / (1.0 - share)).ln()
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::rank::tests::assert_near;

    #[test]
    fn the_prior_is_the_odds_of_a_partner_against_the_usual_four_to_one() {
        let prior = |source| Overlap { source, target: 0.1 }.log_prior().exp();
        assert_near([0.8, 0.5, 1.0].map(prior), [1.0, 1.0 / 4.0, 19.0 / 4.0]);
        assert_eq!(Overlap::of_shorter(0.5, [40, 10]), Overlap { source: 0.125, target: 0.5 });
    }

    #[test]
    fn the_estimate_is_the_share_that_made_the_evidence() {
        // A partner that is not missed shows a likelihood ratio of 9 nine times in ten, and else
        // one of a ninth. Any other candidate does the reverse.
        for truth in [0.05, 0.3, 0.9] {
            let seen = truth * (1.0 - MISSED);
            let high = 0.9 * seen + 0.1 * (1.0 - seen);
            let pairs = |Overlap { source, .. }| {
                let seen = source * (1.0 - MISSED);
                let posterior = |ratio: f32| ratio * seen / (ratio * seen + 1.0 - seen);
                1e4 * (high * posterior(9.0) + (1.0 - high) * posterior(1.0 / 9.0))
            };
            let Overlap { source, target } = Overlap::estimate([10_000, 20_000], pairs);
            assert!(
                (source - truth).abs() < 0.01 && target == source / 2.0,
                "{source} for {truth}"
            );
        }
    }
}
