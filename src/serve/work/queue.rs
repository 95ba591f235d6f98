//! The review queue: the stored terms whose first translation no person has ruled on.
//!
//! Ranking every term takes too long to repeat after each decision. So each request ranks a few
//! stretches of terms again, the stalest first, and checks only the rows that it hands out.

use std::num::NonZeroUsize;
use std::sync::{Arc, Mutex, MutexGuard, PoisonError};
use std::time::{Duration, Instant};

use lru::LruCache;
use rustc_hash::{FxHashMap, FxHashSet};
use serde::Deserialize;
use utoipa::ToSchema;

use super::live::CommitView;
use crate::error::Result;
use crate::index::{Answer, Hit, Origin, Pair};
use crate::term::Lang;

const MOST_QUEUES: NonZeroUsize = NonZeroUsize::new(8).unwrap();
/// The terms that are ranked at a time.
const STRETCH: usize = 128;
/// How long a request goes on ranking when it has its rows, and when it lacks some.
const UPKEEP: Duration = Duration::from_millis(30);
const CATCHING_UP: Duration = Duration::from_millis(700);
/// How long the rows that one reviewer was given are kept from the others.
const LEASE: Duration = Duration::from_secs(120);
/// The suggestion and its runners-up.
const HITS: usize = 5;

/// Which rows come first.
#[derive(Clone, Copy, Default, Deserialize, ToSchema)]
#[serde(rename_all = "snake_case")]
pub enum QueueOrder {
    /// Those that can be accepted at a glance.
    #[default]
    Surest,
    /// Those nearest to even odds, of which a decision tells the most (uncertainty sampling).
    Instructive,
}

pub struct RowsWanted<'a> {
    pub order: QueueOrder,
    pub offset: usize,
    pub count: usize,
    pub reviewer: Option<&'a str>,
}

#[derive(Default)]
pub struct RowsGiven {
    /// Each source term's language, and its answer.
    pub rows: Vec<(Lang, Answer)>,
    pub open: usize,
    pub approved: usize,
    pub unranked: usize,
}

type SharedQueue = Arc<Mutex<ReviewQueue>>;

pub struct ReviewQueues(Mutex<LruCache<[Lang; 2], SharedQueue>>);

#[derive(Default)]
struct ReviewQueue {
    stretches: Vec<RankedStretch>,
    /// By source term.
    leases: FxHashMap<String, (String, Instant)>,
}

#[derive(Default)]
struct RankedStretch {
    /// That of the view that it was ranked in, or 0.
    generation: u64,
    approved: usize,
    open: Vec<OpenPair>,
}

struct OpenPair {
    source: String,
    lang: Lang,
    target: String,
    confidence: f32,
}

fn lock<T>(mutex: &Mutex<T>) -> MutexGuard<'_, T> {
    mutex.lock().unwrap_or_else(PoisonError::into_inner)
}

impl ReviewQueues {
    pub fn new() -> ReviewQueues {
        ReviewQueues(Mutex::new(LruCache::new(MOST_QUEUES)))
    }

    pub fn rows(
        &self,
        view: &CommitView,
        pair: &Pair,
        wanted: &RowsWanted<'_>,
    ) -> Result<RowsGiven> {
        let languages = [pair.source().clone(), pair.target().clone()];
        let queue = lock(&self.0).get_or_insert(languages, SharedQueue::default).clone();
        let mut queue = lock(&queue);
        let counts = view.snapshot.term_counts().filter(|(held, _)| pair.source().accepts(held));
        let terms: usize = counts.map(|(_, count)| count).sum();
        queue.stretches.resize_with(terms.div_ceil(STRETCH), RankedStretch::default);
        queue.leases.retain(|_, (reviewer, since)| {
            since.elapsed() < LEASE && Some(&**reviewer) != wanted.reviewer
        });

        let is_new = queue.older_than(1) > 0;
        queue.rank(view, pair, if is_new { CATCHING_UP } else { UPKEEP })?;
        let (mut given, mut unranked) = (queue.choose(pair, wanted)?, queue.older_than(1));
        if given.rows.len() < wanted.count && !is_new && queue.older_than(view.generation) > 0 {
            queue.rank(view, pair, CATCHING_UP)?;
            given = queue.choose(pair, wanted)?;
            unranked = queue.older_than(view.generation);
        }
        if let Some(reviewer) = wanted.reviewer {
            let lease = |(_, row): &(Lang, Answer)| {
                (row.query().to_owned(), (reviewer.to_owned(), Instant::now()))
            };
            queue.leases.extend(given.rows.iter().map(lease));
        }
        Ok(RowsGiven { unranked: terms.min(unranked * STRETCH), ..given })
    }
}

impl ReviewQueue {
    /// Counts stretches.
    fn older_than(&self, generation: u64) -> usize {
        self.stretches.iter().filter(|stretch| stretch.generation < generation).count()
    }

    fn rank(&mut self, view: &CommitView, pair: &Pair, time: Duration) -> Result<()> {
        let (start, pair) = (Instant::now(), pair.clone().limit(1));
        let mut stalest = Vec::from_iter(self.stretches.iter_mut().enumerate());
        stalest.retain(|(_, stretch)| stretch.generation < view.generation);
        stalest.sort_by_key(|(_, stretch)| stretch.generation);
        for (at, stretch) in stalest.into_iter().take_while(|_| start.elapsed() < time) {
            let mut rows = pair.align_page(at * STRETCH..(at + 1) * STRETCH)?;
            let ranked = rows.len();
            rows.retain(|row| !is_approved(&row.hits));
            let open = rows.into_iter().map(|row| OpenPair {
                target: row.hits[0].term().to_owned(),
                confidence: row.hits[0].confidence(),
                source: row.source,
                lang: row.lang,
            });
            let open = Vec::from_iter(open);
            *stretch =
                RankedStretch { generation: view.generation, approved: ranked - open.len(), open };
        }
        Ok(())
    }

    /// A term whose suggestion was rejected is passed over, until its next has been ranked.
    fn choose(&self, pair: &Pair, wanted: &RowsWanted<'_>) -> Result<RowsGiven> {
        let mut open = Vec::from_iter(self.stretches.iter().flat_map(|stretch| &stretch.open));
        let distance = |row: &OpenPair| match wanted.order {
            QueueOrder::Surest => 1.0 - row.confidence,
            QueueOrder::Instructive => (row.confidence - 0.5).abs(),
        };
        open.sort_by(|a, b| distance(a).total_cmp(&distance(b)));
        let approved = self.stretches.iter().map(|stretch| stretch.approved).sum();
        let mut given = RowsGiven { open: open.len(), approved, ..RowsGiven::default() };

        let (first, several) = (pair.clone().limit(1), pair.clone().limit(HITS));
        // Compaction moves terms, so two stretches may hold the same one for a while.
        let mut seen = FxHashSet::default();
        let is_free =
            |row: &&OpenPair| wanted.reviewer.is_none() || !self.leases.contains_key(&row.source);
        let free = open.into_iter().filter(is_free).filter(|row| seen.insert(&row.source));
        for row in free.skip(wanted.offset) {
            if given.rows.len() == wanted.count {
                break;
            }
            // One approved hit is found with no walk of the graph.
            let best = first.lookup_without_model(&row.source)?.unwrap_or_default();
            let is_settled = is_approved(&best);
            if is_settled || best.first().is_none_or(|hit| hit.term() != row.target) {
                given.open -= 1;
                given.approved += usize::from(is_settled);
                continue;
            }
            given.rows.push((row.lang.clone(), several.lookup(&row.source)?));
        }
        Ok(given)
    }
}

fn is_approved(hits: &[Hit]) -> bool {
    hits.first().is_some_and(|hit| hit.origin() == Origin::Approved)
}
