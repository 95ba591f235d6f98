//! Sums the scores of pools a window of documents at a time, and skips what cannot reach the top.
//!
//! This is MaxScore (Turtle and Flood 1995), applied to each pool's members. The lightest ones
//! cannot lift a document past the threshold by themselves, so their postings are not scanned, but
//! only asked about the documents that the others bring up and that may still get there.

use std::ops::Range;

use tantivy::{DocId, Score, TERMINATED};

use super::pool::{Conditions, Member, Occurrences, PoolRole, PoolScorer};

/// The first windows are short, so that a threshold is known soon.
const FIRST_WINDOW: u32 = 128;
const LONGEST_WINDOW: u32 = 16_384;
/// Bounds are sums of floats in another order than the scores are.
const ROUNDING: f32 = 1.0001;

/// Stops scanning some of a pool's members.
struct PruningStep {
    pool: usize,
    /// The members that are still scanned afterwards.
    essential: usize,
    /// The postings that the step saves for each point of score that it leaves unseen.
    worth: f32,
}

/// A pool's occurrences in each document of the window.
struct WindowRow {
    cells: Vec<Occurrences>,
    /// The cells that are not empty. They are few, so wiping just these is quicker than wiping all.
    filled: Vec<u16>,
}

impl WindowRow {
    /// Returns whether the cell was empty.
    #[inline]
    fn add(&mut self, slot: usize, share: f32, ceiling: f32, count: u32) -> bool {
        let is_first = self.cells[slot].ceiling == 0.0;
        if is_first {
            self.filled.push(slot as u16);
        }
        self.cells[slot].add(share, ceiling, count);
        is_first
    }
}

pub(super) struct MaxScore {
    pools: Vec<PoolScorer>,
    conditions: Conditions,
    /// The steps that a threshold may allow, most worthwhile first.
    steps: Vec<PruningStep>,
    /// How many of each pool's members are scanned, for `threshold`.
    essential: Vec<usize>,
    threshold: Score,
    /// The pools in the order that they are completed: the greatest bound first.
    order: Vec<usize>,
    /// The first document that no window has covered.
    next: DocId,
    width: u32,
    /// A row for each pool.
    rows: Vec<WindowRow>,
    /// For each document of the window, how far its bound is above that of one with no member.
    gains: Vec<Score>,
    touched: Vec<u64>,
    /// The documents that may pass the threshold, each with its bound, and at last with its score.
    pub found: Vec<(DocId, Score)>,
}

impl MaxScore {
    pub fn new(pools: Vec<PoolScorer>, conditions: Conditions, documents: DocId) -> MaxScore {
        let mut steps: Vec<PruningStep> = pools.iter().enumerate().flat_map(steps_of).collect();
        steps.sort_by(|a, b| b.worth.total_cmp(&a.worth));
        let mut order: Vec<usize> = (0..pools.len()).collect();
        order.sort_by(|&a, &b| bound(&pools[b], 0).total_cmp(&bound(&pools[a], 0)));
        // Each window visits every member, and each query clears a row of this length for every pool.
        let longest =
            (documents / 64).clamp(FIRST_WINDOW, LONGEST_WINDOW).next_multiple_of(64) as usize;
        let row = |pool: &PoolScorer| WindowRow {
            cells: vec![Occurrences::default(); if pool.members.is_empty() { 0 } else { longest }],
            filled: Vec::new(),
        };
        let mut scorer = MaxScore {
            rows: pools.iter().map(row).collect(),
            gains: vec![0.0; longest],
            touched: vec![0; longest / 64],
            essential: Vec::new(),
            threshold: Score::MIN,
            next: 0,
            width: FIRST_WINDOW,
            found: Vec::new(),
            pools,
            conditions,
            steps,
            order,
        };
        scorer.partition();
        scorer
    }

    /// The most documents that can match.
    pub fn size_hint(&self) -> u32 {
        let wanted = self.pools.iter().filter(|pool| pool.role != PoolRole::Unwanted);
        let sizes = wanted.flat_map(|pool| &pool.members).map(|member| member.matches.size_hint());
        sizes.max().unwrap_or(0)
    }

    /// Passes over the documents before `doc`. A jump makes the windows short again.
    pub fn skip_to(&mut self, doc: DocId) {
        if doc > self.next {
            self.width = if doc - self.next > self.width / 8 { 1 } else { self.width };
            self.next = doc;
        }
    }

    /// Scores the next window into `found`, which has every match that is above the threshold and
    /// perhaps others. Returns false at the end of the segment.
    pub fn advance(&mut self, threshold: Score) -> bool {
        if threshold > self.threshold {
            self.threshold = threshold;
            self.partition();
        }
        self.found.clear();
        let pools = self.pools.iter().zip(&self.essential);
        let scanned = pools.flat_map(|(pool, &count)| &pool.members[..count]);
        let start = scanned.map(|member| member.matches.doc()).min();
        let start = start.unwrap_or(TERMINATED).max(self.next);
        if start >= TERMINATED {
            return false;
        }
        self.next = start.saturating_add(self.width).min(TERMINATED);
        self.width = (2 * self.width).min(self.gains.len() as u32);
        self.scan(start..self.next);
        self.gather(start);
        for at in 0..self.order.len() {
            self.complete(self.order[at], start);
        }
        self.score(start);
        self.clear();
        true
    }

    /// Chooses the members to scan, so that all the others together stay under the threshold.
    fn partition(&mut self) {
        let scanned = |pool: &PoolScorer| {
            if pool.role == PoolRole::Unwanted { 0 } else { pool.members.len() }
        };
        self.essential = self.pools.iter().map(scanned).collect();
        let mut room = self.threshold / ROUNDING;
        for &PruningStep { pool, essential, .. } in &self.steps {
            let cost = bound(&self.pools[pool], essential)
                - bound(&self.pools[pool], self.essential[pool]);
            if essential < self.essential[pool] && cost <= room {
                (self.essential[pool], room) = (essential, room - cost);
            }
        }
    }

    fn scan(&mut self, window: Range<DocId>) {
        for ((pool, row), &essential) in
            self.pools.iter_mut().zip(&mut self.rows).zip(&self.essential)
        {
            let (factor, unseen) = (pool.curve.factor, bound(pool, essential));
            for Member { matches, share, ceiling, .. } in &mut pool.members[..essential] {
                let gain = factor * *ceiling - unseen;
                matches.scan(window.clone(), |doc, count| {
                    let slot = (doc - window.start) as usize;
                    if row.add(slot, *share, *ceiling, count) {
                        self.gains[slot] += gain;
                        self.touched[slot / 64] |= 1 << (slot % 64);
                    }
                });
            }
        }
    }

    /// Lists the documents of the window whose bound passes the threshold.
    fn gather(&mut self, start: DocId) {
        let unseen: Score =
            self.pools.iter().zip(&self.essential).map(|(pool, &from)| bound(pool, from)).sum();
        let bounded = |slot: usize| (start + slot as DocId, unseen + self.gains[slot]);
        let least = self.least();
        self.found.extend(slots(&self.touched).map(bounded).filter(|&(_, bound)| bound > least));
    }

    /// Asks a pool's other members about the documents that are left, and tightens their bounds.
    fn complete(&mut self, at: usize, start: DocId) {
        let (essential, least) = (self.essential[at], self.least());
        let (pool, row) = (&mut self.pools[at], &mut self.rows[at]);
        if pool.members.is_empty() || self.found.is_empty() {
            return;
        }
        let unseen = bound(pool, essential);
        let assumed = |cell: Occurrences| (pool.curve.factor * cell.ceiling).max(unseen);
        if pool.role != PoolRole::Unwanted {
            self.found
                .iter_mut()
                .for_each(|(doc, bound)| *bound -= assumed(row.cells[(*doc - start) as usize]));
        }
        for Member { matches, share, ceiling, .. } in &mut pool.members[essential..] {
            let mut rest = &self.found[..];
            while rest.last().is_some_and(|&(last, _)| last >= matches.doc()) {
                let next = rest.iter().take_while(|&&(doc, _)| doc < matches.doc()).count();
                let doc = rest[next].0;
                let count = matches.count(doc);
                if count > 0 {
                    row.add((doc - start) as usize, *share, *ceiling, count);
                }
                rest = &rest[next + 1..];
            }
        }
        if pool.role != PoolRole::Unwanted {
            self.found.retain_mut(|(doc, bound)| {
                *bound += pool.score(*doc, row.cells[(*doc - start) as usize]);
                *bound > least
            });
        }
    }

    /// Sums in one order whatever was skipped, so that a score is the same with any threshold.
    fn score(&mut self, start: DocId) {
        self.found.retain_mut(|(doc, score)| {
            let cell = |pool: usize| {
                self.rows[pool].cells.get((*doc - start) as usize).copied().unwrap_or_default()
            };
            let sum = |role: PoolRole| -> Score {
                let pools = self.pools.iter().enumerate().filter(|(_, pool)| pool.role == role);
                pools.map(|(at, pool)| pool.score(*doc, cell(at))).sum()
            };
            let total = self.conditions.score(|pool| cell(pool).ceiling > 0.0, sum);
            total.map(|total| *score = total).is_some()
        });
    }

    fn clear(&mut self) {
        for WindowRow { cells, filled } in &mut self.rows {
            filled.drain(..).for_each(|slot| cells[usize::from(slot)] = Occurrences::default());
        }
        slots(&self.touched).for_each(|slot| self.gains[slot] = 0.0);
        self.touched.fill(0);
    }

    /// The bound under which a document surely stays below the threshold.
    fn least(&self) -> Score {
        if self.threshold > 0.0 { self.threshold / ROUNDING - 1e-5 } else { Score::MIN }
    }
}

/// The most that a pool scores with its members from the position `from` on.
fn bound(pool: &PoolScorer, from: usize) -> Score {
    match pool.members.get(from) {
        Some(member) if pool.role != PoolRole::Unwanted => pool.curve.factor * member.ceiling,
        _ => 0.0,
    }
}

/// A step for each member. A step that pays only together with later steps takes on their worth.
fn steps_of((at, pool): (usize, &PoolScorer)) -> Vec<PruningStep> {
    let (mut steps, mut end) = (Vec::new(), pool.members.len());
    while end > 0 && pool.role != PoolRole::Unwanted {
        let mut saved = 0.0;
        let step = |essential: usize| {
            saved += pool.members[essential].matches.size_hint() as f32;
            let cost = (bound(pool, essential) - bound(pool, end)).max(1e-9);
            PruningStep { pool: at, essential, worth: saved / cost }
        };
        let Some(best) = (0..end).rev().map(step).max_by(|a, b| a.worth.total_cmp(&b.worth)) else {
            break;
        };
        steps
            .extend((best.essential..end).rev().map(|essential| PruningStep { essential, ..best }));
        end = best.essential;
    }
    steps
}

/// The positions of the bits that are set.
fn slots(bits: &[u64]) -> impl Iterator<Item = usize> {
    bits.iter().enumerate().flat_map(|(at, &word)| {
        let rest = std::iter::successors((word != 0).then_some(word), |word| {
            Some(word & (word - 1)).filter(|&rest| rest != 0)
        });
        rest.map(move |word| 64 * at + word.trailing_zeros() as usize)
    })
}
