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

impl Ord for Scored {
    #[inline]
    fn cmp(&self, other: &Scored) -> Ordering {
        self.score.total_cmp(&other.score).then(other.id.cmp(&self.id))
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

/// The best `limit` of all that it is offered.
pub(crate) struct Top {
    limit: usize,
    worst_first: BinaryHeap<Reverse<Scored>>,
}

impl Top {
    pub fn new(limit: usize) -> Top {
        Top { limit, worst_first: BinaryHeap::with_capacity(limit.min(256)) }
    }

    /// Whether `offer` would keep this one.
    #[inline]
    pub fn admits(&self, scored: Scored) -> bool {
        self.worst_first.len() < self.limit
            || self.worst_first.peek().is_some_and(|worst| scored >= worst.0)
    }

    #[inline]
    pub fn offer(&mut self, scored: Scored) {
        if self.worst_first.len() < self.limit {
            self.worst_first.push(Reverse(scored));
        } else if let Some(mut worst) = self.worst_first.peek_mut()
            && scored > worst.0
        {
            worst.0 = scored;
        }
    }

    pub fn best_first(self) -> Vec<Scored> {
        self.worst_first.into_sorted_vec().into_iter().map(|scored| scored.0).collect()
    }
}
