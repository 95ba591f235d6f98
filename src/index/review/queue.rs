//! The review queue: the stored terms whose first translation no person has ruled on.
//!
//! Ranking every term takes too long to repeat after each decision. So each request ranks a few
//! stretches of terms again, the stalest first, and checks only the rows that it hands out.

use std::cmp::Reverse;
use std::num::NonZeroUsize;
use std::ops::Range;
use std::sync::{Arc, Mutex, MutexGuard, PoisonError, Weak};
use std::time::{Duration, Instant};

use lru::LruCache;
use rustc_hash::{FxHashMap, FxHashSet};
use serde::{Deserialize, Serialize};

use super::change::reviewer_name;
use super::nesting::Nesting;
use super::notes::Usage;
use crate::error::{Error, Result};
use crate::index::{Alignment, Hit, Origin, Pair};
use crate::store::Commit;
use crate::term::{Lang, Term};

const MOST_PAIRS: NonZeroUsize = NonZeroUsize::new(8).unwrap();
/// The terms that are ranked at a time.
const STRETCH: usize = 128;
/// How long a request goes on ranking when it has its rows, and when it lacks some.
const UPKEEP: Duration = Duration::from_millis(30);
const CATCHING_UP: Duration = Duration::from_millis(700);
/// How long the rows that one reviewer was given are kept from the others.
const LEASE: Duration = Duration::from_secs(120);
/// A term whose suggestion is less likely waits behind the others, however much it matters.
const PLAUSIBLE: f32 = 0.2;
/// The suggestion and its runners-up.
const HITS: usize = 5;

/// Which rows of the review queue come first.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Deserialize)]
#[cfg_attr(feature = "schema", derive(utoipa::ToSchema))]
#[serde(rename_all = "snake_case")]
#[non_exhaustive]
pub enum QueueOrder {
    /// Those that can be accepted at a glance.
    #[default]
    Surest,
    /// Those nearest to even odds, of which a decision tells the most (uncertainty sampling).
    Instructive,
    /// Those that matter most: the commonest in the texts or documents that they came from, and
    /// then those that are part of the most other terms.
    Important,
}

/// Some rows of the review queue, and how far the review has come.
#[derive(Clone, Debug, Default, Serialize)]
#[cfg_attr(feature = "schema", derive(utoipa::ToSchema))]
#[non_exhaustive]
pub struct QueuePage {
    /// The rows, in the order that was asked for.
    pub rows: Vec<QueueRow>,
    /// About how many terms have a suggestion that waits.
    pub open: usize,
    /// About how many terms have an approved translation.
    pub approved: usize,
    /// About how many terms are not yet ranked. Each request ranks more, so ask again.
    pub unranked: usize,
    /// The latest change that the rows reflect, for a decision's [`as_of`](crate::NewDecision::as_of).
    pub as_of: u64,
}

/// A term whose best suggestion waits for a decision.
#[derive(Clone, Debug, Serialize)]
#[cfg_attr(feature = "schema", derive(utoipa::ToSchema))]
#[non_exhaustive]
pub struct QueueRow {
    /// The term, spelt as it was stored.
    pub source: String,
    /// The tag that the term was stored under.
    pub lang: Lang,
    /// The suggestion, and its runners-up.
    pub hits: Vec<Hit>,
    /// The definition of the term.
    pub definition: Option<String>,
    /// A sentence that has the term.
    pub example: Option<String>,
    /// A sentence that has the suggestion.
    pub target_example: Option<String>,
}

/// Deals out the suggestions that nobody has ruled on. Keep one for each index, and share it
/// between threads.
///
/// ```
/// # use termbridge::{Model, QueueOrder, ReviewQueue, Writer};
/// # let folder = tempfile::tempdir()?;
/// # let mut writer = Writer::create(folder.path(), Model::none())?;
/// writer.add_terms("en", ["generator"])?;
/// writer.add_terms("fr", ["générateur"])?;
/// writer.commit()?;
///
/// let (queue, en_fr) = (ReviewQueue::default(), writer.snapshot().pair("en", "fr")?);
/// let page = queue.page(&en_fr, QueueOrder::Surest, 0..10, None)?;
/// assert_eq!(page.rows[0].hits[0].term(), "générateur");
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
#[derive(Debug)]
pub struct ReviewQueue(Mutex<LruCache<[Lang; 2], Arc<Mutex<PairQueue>>>>);

/// The queue of one pair of languages.
#[derive(Default)]
struct PairQueue {
    /// The commit of the last request, and how many commits the requests have had.
    commit: Weak<Commit>,
    generation: u64,
    stretches: Vec<RankedStretch>,
    /// For a source term, the reviewer who was given it, and when.
    leases: FxHashMap<String, (String, Instant)>,
    nesting: Nesting,
}

#[derive(Default)]
struct RankedStretch {
    /// The generation that the stretch was ranked in, or 0.
    generation: u64,
    approved: usize,
    open: Vec<OpenPair>,
}

struct OpenPair {
    source: String,
    lang: Lang,
    target: Option<String>,
    confidence: f32,
    usage: Usage,
}

fn lock<T>(mutex: &Mutex<T>) -> MutexGuard<'_, T> {
    mutex.lock().unwrap_or_else(PoisonError::into_inner)
}

impl Default for ReviewQueue {
    fn default() -> ReviewQueue {
        ReviewQueue(Mutex::new(LruCache::new(MOST_PAIRS)))
    }
}

impl ReviewQueue {
    /// The open rows at these positions, as the pair's snapshot has them. A call ranks terms for
    /// about a second at most, so a large index is in the order of the terms ranked so far.
    ///
    /// For two minutes, or until a `reviewer` asks again, no other name is given the same rows.
    pub fn page(
        &self,
        pair: &Pair,
        order: QueueOrder,
        positions: Range<usize>,
        reviewer: Option<&str>,
    ) -> Result<QueuePage> {
        let (snapshot, reviewer) = (&pair.shared.snapshot, reviewer_name(reviewer)?);
        snapshot.require(pair.source())?;
        if pair.source() == pair.target() {
            return Err(Error::invalid("a review needs two different languages"));
        }
        let languages = [pair.source().clone(), pair.target().clone()];
        let queue = lock(&self.0).get_or_insert(languages, Arc::default).clone();
        let mut queue = lock(&queue);
        let commit = Arc::downgrade(&snapshot.commit);
        queue.generation += u64::from(!queue.commit.ptr_eq(&commit));
        queue.commit = commit;
        let counts = snapshot.term_counts().filter(|(held, _)| pair.source().accepts(held));
        let terms: usize = counts.map(|(_, count)| count).sum();
        queue.stretches.resize_with(terms.div_ceil(STRETCH), RankedStretch::default);
        queue
            .leases
            .retain(|_, (name, since)| since.elapsed() < LEASE && Some(&**name) != reviewer);

        if order == QueueOrder::Important {
            queue.nesting.update(pair, terms)?;
        }
        let is_new = queue.ranked_before(1) > 0;
        queue.rank(pair, if is_new { CATCHING_UP } else { UPKEEP })?;
        let mut page = queue.choose(pair, order, &positions, reviewer)?;
        let mut unranked = queue.ranked_before(1);
        if page.rows.len() < positions.len() && !is_new && queue.ranked_before(queue.generation) > 0
        {
            queue.rank(pair, CATCHING_UP)?;
            page = queue.choose(pair, order, &positions, reviewer)?;
            unranked = queue.ranked_before(queue.generation);
        }
        if let Some(name) = reviewer {
            for row in &page.rows {
                queue.leases.insert(row.source.clone(), (name.to_owned(), Instant::now()));
            }
        }
        let (unranked, as_of) = (terms.min(unranked * STRETCH), snapshot.last_change()?);
        Ok(QueuePage { unranked, as_of, ..page })
    }
}

impl PairQueue {
    /// The number of stretches that were last ranked before a generation, or never.
    fn ranked_before(&self, generation: u64) -> usize {
        self.stretches.iter().filter(|stretch| stretch.generation < generation).count()
    }

    fn rank(&mut self, pair: &Pair, time: Duration) -> Result<()> {
        let (start, pair, generation) = (Instant::now(), pair.clone().limit(1), self.generation);
        let mut stalest = Vec::from_iter(self.stretches.iter_mut().enumerate());
        stalest.retain(|(_, stretch)| stretch.generation < generation);
        stalest.sort_by_key(|(_, stretch)| stretch.generation);
        for (at, stretch) in stalest.into_iter().take_while(|_| start.elapsed() < time) {
            let (mut approved, mut open) = (0, Vec::new());
            for row in pair.align_page(at * STRETCH..(at + 1) * STRETCH)? {
                let Alignment { source, lang, target, confidence, origin, .. } = row;
                if origin == Some(Origin::Approved) {
                    approved += 1;
                } else {
                    let usage = pair.shared.snapshot.usage_of(&Term::new(&lang, &source)?)?;
                    open.push(OpenPair { source, lang, target, confidence, usage });
                }
            }
            *stretch = RankedStretch { generation, approved, open };
        }
        Ok(())
    }

    /// A term whose suggestion was rejected is passed over, until its next has been ranked.
    fn choose(
        &self,
        pair: &Pair,
        order: QueueOrder,
        positions: &Range<usize>,
        reviewer: Option<&str>,
    ) -> Result<QueuePage> {
        let mut open = Vec::from_iter(self.stretches.iter().flat_map(|stretch| &stretch.open));
        let distance = |row: &OpenPair| match order {
            QueueOrder::Surest | QueueOrder::Important => 1.0 - row.confidence,
            QueueOrder::Instructive => (row.confidence - 0.5).abs(),
        };
        open.sort_by(|a, b| distance(a).total_cmp(&distance(b)));
        if order == QueueOrder::Important {
            open.sort_by_cached_key(|row| {
                Reverse((row.confidence >= PLAUSIBLE, row.usage, self.nesting.of(&row.source)))
            });
        }
        let approved = self.stretches.iter().map(|stretch| stretch.approved).sum();
        let mut page = QueuePage { open: open.len(), approved, ..QueuePage::default() };

        // Compaction moves terms, so two stretches may hold the same one for a while.
        let mut seen = FxHashSet::default();
        let is_free =
            |row: &&OpenPair| reviewer.is_none() || !self.leases.contains_key(&row.source);
        let free = open.into_iter().filter(is_free).filter(|row| seen.insert(&row.source));
        for row in free.skip(positions.start) {
            if page.rows.len() == positions.len() {
                break;
            }
            // One approved hit is found with no walk of the graph.
            let best = pair.clone().limit(1).lookup_without_model(&row.source)?.unwrap_or_default();
            let is_settled = best.first().is_some_and(|hit| hit.origin() == Origin::Approved);
            if is_settled || best.first().map(Hit::term) != row.target.as_deref() {
                page.open -= 1;
                page.approved += usize::from(is_settled);
                continue;
            }
            let notes_on =
                |lang, text| pair.shared.snapshot.notes_on(&Term::new(lang, text)?, None);
            let hits = pair.clone().limit(HITS).lookup(&row.source)?.hits;
            let of_target = hits.first().map(|hit| notes_on(hit.lang(), hit.term())).transpose()?;
            let notes = notes_on(&row.lang, &row.source)?;
            page.rows.push(QueueRow {
                source: row.source.clone(),
                lang: row.lang.clone(),
                target_example: of_target.and_then(|notes| notes.example()),
                hits,
                example: notes.example(),
                definition: notes.definition,
            });
        }
        Ok(page)
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::index::Writer;
    use crate::index::tests::*;

    fn listed() -> (tempfile::TempDir, Writer) {
        let (folder, mut writer) = committed([concept("1", "en:hub fr:moyeu")]);
        writer.add_terms("en", ["anemometer", "generator", "rotor", "turbine blade"]).unwrap();
        writer
            .add_terms("fr", ["anémomètre", "générateur", "rotor", "turbines", "rotors"])
            .unwrap();
        (folder, writer)
    }

    /// Commits, and asks for some rows.
    fn page(
        queue: &ReviewQueue,
        writer: &mut Writer,
        order: QueueOrder,
        at: Range<usize>,
        name: Option<&str>,
    ) -> QueuePage {
        writer.commit().unwrap();
        queue.page(&writer.snapshot().pair("en", "fr").unwrap(), order, at, name).unwrap()
    }

    fn sources(page: &QueuePage) -> Vec<String> {
        page.rows.iter().map(|row| row.source.clone()).collect()
    }

    #[test]
    fn the_open_rows_come_in_the_order_asked_for() {
        let (queue, (_folder, mut writer)) = (ReviewQueue::default(), listed());
        let surest = page(&queue, &mut writer, QueueOrder::Surest, 0..9, None);
        assert_eq!(
            (surest.rows.len(), surest.open, surest.approved, surest.unranked),
            (4, 4, 1, 0)
        );
        assert!(surest.rows.is_sorted_by_key(|row| -row.hits[0].confidence()));
        let instructive = page(&queue, &mut writer, QueueOrder::Instructive, 0..9, None);
        assert!(instructive.rows.is_sorted_by_key(|row| (row.hits[0].confidence() - 0.5).abs()));
        assert_ne!(sources(&instructive), sources(&surest));
        let middle = page(&queue, &mut writer, QueueOrder::Surest, 1..3, None);
        assert_eq!(sources(&middle), sources(&surest)[1..3]);
    }

    #[test]
    fn the_commonest_terms_matter_most_and_then_those_that_others_are_made_of() {
        let (queue, (_folder, mut writer)) = (ReviewQueue::default(), listed());
        writer.add_terms("en", ["rotor brake", "Rotor-lock", "spare generator"]).unwrap();
        let counted = term("en:anemometer").with_field(crate::Field::new("frequency", "12"));
        writer.add_concept(crate::Concept::new().with_term(counted)).unwrap();
        let important = page(&queue, &mut writer, QueueOrder::Important, 0..3, None);
        assert_eq!(sources(&important), ["anemometer", "rotor", "generator"]);
    }

    #[test]
    fn a_decision_takes_its_row_out_or_gives_it_the_next_suggestion() {
        let (queue, (_folder, mut writer)) = (ReviewQueue::default(), listed());
        page(&queue, &mut writer, QueueOrder::Surest, 0..9, None);
        writer.accept(term("en:generator"), term("fr:générateur")).unwrap();
        writer.reject(term("en:rotor"), term("fr:rotor")).unwrap();
        let after = page(&queue, &mut writer, QueueOrder::Surest, 0..9, None);
        assert_eq!((after.rows.len(), after.open, after.approved), (3, 3, 2));
        let rotor = after.rows.iter().find(|row| row.source == "rotor").unwrap();
        assert_eq!(rotor.hits[0].term(), "rotors");
    }

    #[test]
    fn rows_are_kept_from_other_names_until_their_reviewer_asks_again() {
        let (queue, (_folder, mut writer)) = (ReviewQueue::default(), listed());
        let mut ask =
            |count, name| sources(&page(&queue, &mut writer, QueueOrder::Surest, 0..count, name));
        let all = ask(9, None);
        assert_eq!([ask(2, Some("A")), ask(9, Some("B"))], [&all[..2], &all[2..]]);
        assert_eq!(
            [ask(9, None), ask(1, Some("A")), ask(9, Some("C"))],
            [&all[..], &all[..1], &all[1..2]]
        );
    }

    /// A queue that has ranked so many stretches of the writer's terms, and their pair.
    fn ranked(writer: &mut Writer, stretches: usize) -> (PairQueue, Pair) {
        writer.commit().unwrap();
        let pair = writer.snapshot().pair("en", "fr").unwrap();
        let mut queue = PairQueue { generation: 1, ..PairQueue::default() };
        queue.stretches.resize_with(stretches, RankedStretch::default);
        queue.rank(&pair, Duration::MAX).unwrap();
        (queue, pair)
    }

    #[test]
    fn each_term_is_in_one_stretch_and_only_stale_stretches_are_ranked_again() {
        let (_folder, mut writer) = committed([concept("1", "fr:rotor")]);
        for lang in ["en", "fr"] {
            writer.add_terms(lang, (0..STRETCH + 2).map(|n| format!("rotor {n}"))).unwrap();
        }
        let (mut queue, pair) = ranked(&mut writer, 2);
        let sizes = |queue: &PairQueue| [0, 1].map(|at| queue.stretches[at].open.len());
        assert_eq!(sizes(&queue), [STRETCH, 2]);
        assert_eq!([queue.ranked_before(1), queue.ranked_before(2)], [0, 2]);
        queue.stretches =
            [1, 0].map(|generation| RankedStretch { generation, ..Default::default() }).into();
        queue.rank(&pair, Duration::MAX).unwrap();
        assert_eq!(sizes(&queue), [0, 2]);
    }

    #[test]
    fn the_most_instructive_row_is_the_nearest_to_even_odds_on_either_side() {
        let (_folder, mut writer) = listed();
        let (mut queue, pair) = ranked(&mut writer, 1);
        let open = &mut queue.stretches[0].open;
        open.sort_by_key(|row| row.source.clone());
        open.iter_mut().zip([0.1, 0.45, 0.7, 0.95]).for_each(|(row, own)| row.confidence = own);
        let page = queue.choose(&pair, QueueOrder::Instructive, &(0..9), None).unwrap();
        assert_eq!(sources(&page), ["generator", "rotor", "anemometer", "turbine blade"]);
    }

    #[test]
    fn a_row_that_was_decided_since_it_was_ranked_is_passed_over() {
        let (_folder, mut writer) = listed();
        let (queue, _) = ranked(&mut writer, 1);
        writer.accept(term("en:generator"), term("fr:générateur")).unwrap();
        writer.reject(term("en:rotor"), term("fr:rotor")).unwrap();
        let (_, pair) = ranked(&mut writer, 0);
        let page = queue.choose(&pair, QueueOrder::Surest, &(0..9), None).unwrap();
        assert_eq!((page.rows.len(), page.open, page.approved), (2, 2, 2));
    }
}
