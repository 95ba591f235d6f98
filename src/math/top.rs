//! Keeping the best few of many scores.

use std::cmp::{Ordering, Reverse};
use std::collections::BinaryHeap;

/// An id and its score. Of two equal scores the lower id is the greater, so ties never depend on
/// the order of arrival.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Scored {
    pub id: u32,
    pub score: f32,
}

/// A [`Scored`] as one number in the same order, which a heap compares without branching.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) struct Packed(u64);

const SIGN: u32 = 1 << 31;

impl Scored {
    #[inline]
    pub fn pack(self) -> Packed {
        let bits = self.score.to_bits();
        let ordered = if bits & SIGN == 0 { bits | SIGN } else { !bits };
        Packed(u64::from(ordered) << 32 | u64::from(!self.id))
    }
}

impl Packed {
    #[inline]
    pub fn unpack(self) -> Scored {
        let ordered = (self.0 >> 32) as u32;
        let bits = if ordered & SIGN == 0 { !ordered } else { ordered ^ SIGN };
        Scored { id: !(self.0 as u32), score: f32::from_bits(bits) }
    }
}

impl Ord for Scored {
    #[inline]
    fn cmp(&self, other: &Scored) -> Ordering {
        self.pack().cmp(&other.pack())
    }
}

impl PartialOrd for Scored {
    #[inline]
    fn partial_cmp(&self, other: &Scored) -> Option<Ordering> {
        Some(self.cmp(other))
    }
}

impl PartialEq for Scored {
    fn eq(&self, other: &Scored) -> bool {
        self.cmp(other).is_eq()
    }
}

impl Eq for Scored {}

/// Keeps the best `limit` of the scores that are offered.
pub(crate) struct Top {
    limit: usize,
    worst_first: BinaryHeap<Reverse<Packed>>,
}

impl Top {
    pub fn new(limit: usize) -> Top {
        Top { limit, worst_first: BinaryHeap::with_capacity(limit.min(256)) }
    }

    /// Whether `offer` would keep this score.
    #[inline]
    pub fn admits(&self, scored: Scored) -> bool {
        self.worst_first.len() < self.limit
            || self.worst_first.peek().is_some_and(|worst| scored.pack() >= worst.0)
    }

    #[inline]
    pub fn offer(&mut self, scored: Scored) {
        let scored = scored.pack();
        if self.worst_first.len() < self.limit {
            self.worst_first.push(Reverse(scored));
        } else if let Some(mut worst) = self.worst_first.peek_mut()
            && scored > worst.0
        {
            worst.0 = scored;
        }
    }

    pub fn best_first(self) -> Vec<Scored> {
        let mut all = self.worst_first.into_vec();
        all.sort_unstable();
        all.into_iter().map(|scored| scored.0.unpack()).collect()
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_best_are_kept_in_order_and_a_tie_goes_to_the_lower_id() {
        let scores = [-2.0, 0.5, f32::NEG_INFINITY, 0.0, -0.25, 0.5, f32::MAX, -1e-30];
        let mut top = Top::new(7);
        (0..8).rev().for_each(|id| top.offer(Scored { id, score: scores[id as usize] }));
        let kept: Vec<_> = top.best_first().iter().map(|kept| (kept.id, kept.score)).collect();
        assert_eq!(kept, [6, 1, 5, 3, 7, 4, 0].map(|id| (id, scores[id as usize])));
    }
}
