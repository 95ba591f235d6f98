//! One language's terms across the segments of a commit.

use std::path::PathBuf;
use std::sync::Arc;

use rayon::prelude::*;
use rustc_hash::{FxHashMap, FxHashSet};

use super::disk;
use super::graph::Graph;
use super::segment::Shard;
use super::term_index::Probe;
use super::terms::Use;
use super::{RecordId, TermId};
use crate::error::Result;
use crate::math::{Scored, Top, VectorRef};
use crate::term::Lang;
use crate::term::key::Keys;

/// The most postings that one search by n-grams reads in a segment. Common n-grams say little,
/// and reading them all would make a build quadratic.
const POSTINGS_BUDGET: usize = 2048;

/// How to look for the nearest terms.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Search {
    pub limit: usize,
    /// The rows that a walk of the graph keeps in view. `None` scans every vector.
    pub breadth: Option<usize>,
}

/// Each spelling has one id, however many records use it. It is live while one of them is.
#[derive(Clone)]
pub(crate) struct Lexicon {
    lang: Lang,
    /// Each shard, with the id of its first row.
    pub(super) shards: Vec<(TermId, Arc<Shard>)>,
    len: u32,
    deleted: Arc<FxHashSet<RecordId>>,
    manifest: PathBuf,
}

impl Lexicon {
    pub(super) fn new(
        lang: Lang,
        shards: Vec<Arc<Shard>>,
        deleted: Arc<FxHashSet<RecordId>>,
        manifest: PathBuf,
    ) -> Lexicon {
        let mut len = 0;
        let placed = |shard: Arc<Shard>| {
            len += shard.terms.len();
            (len - shard.terms.len(), shard)
        };
        let shards = shards.into_iter().map(placed).collect();
        Lexicon { lang, shards, len, deleted, manifest }
    }

    pub fn lang(&self) -> &Lang {
        &self.lang
    }

    /// The number of ids, live or not.
    pub fn len(&self) -> u32 {
        self.len
    }

    /// The full tags, in the order of [`Use::variant`].
    pub fn variants(&self) -> &[Lang] {
        self.shards.last().map_or(&[], |(_, shard)| &shard.terms.variants)
    }

    /// False if no term is forbidden.
    pub fn may_forbid(&self) -> bool {
        self.shards.iter().any(|(_, shard)| shard.terms.forbids)
    }

    /// The position of the term's shard, and its row there.
    fn place(&self, id: TermId) -> Result<(usize, u32)> {
        match self.shards.iter().rposition(|&(first, _)| first <= id) {
            Some(at) if id < self.len => Ok((at, id - self.shards[at].0)),
            _ => Err(disk::damaged(
                &self.manifest,
                format_args!("no segment has {} term {id}", self.lang),
            )),
        }
    }

    pub fn text(&self, id: TermId) -> Result<&str> {
        let (at, row) = self.place(id)?;
        self.shards[at].1.terms.text(row)
    }

    pub fn vector(&self, id: TermId) -> Result<Option<VectorRef<'_>>> {
        let (at, row) = self.place(id)?;
        self.shards[at].1.vectors.get(row)
    }

    /// The uses by live records, oldest first.
    pub fn uses(&self, id: TermId) -> Result<Vec<Use>> {
        let (at, row) = self.place(id)?;
        let mut uses = self.shards[at].1.terms.uses(row)?.to_vec();
        for (_, later) in &self.shards[at + 1..] {
            uses.extend(later.terms.late_uses(id)?);
        }
        uses.retain(|used| !self.deleted.contains(&used.record));
        Ok(uses)
    }

    /// Whether some live record uses the term in this way. Unlike `uses`, it does not allocate.
    pub fn is_used(&self, id: TermId, way: impl Fn(Use) -> bool) -> Result<bool> {
        let counts = |&used: &Use| way(used) && !self.deleted.contains(&used.record);
        let (at, row) = self.place(id)?;
        let mut found = self.shards[at].1.terms.uses(row)?.iter().any(counts);
        for (_, later) in &self.shards[at + 1..] {
            found = found || later.terms.late_uses(id)?.iter().any(counts);
        }
        Ok(found)
    }

    pub fn is_live(&self, id: TermId) -> Result<bool> {
        self.is_used(id, Use::is_listing)
    }

    pub fn live(&self) -> Result<Vec<TermId>> {
        let live = |id| self.is_live(id).map(|is_live| is_live.then_some(id)).transpose();
        (0..self.len).filter_map(live).collect()
    }

    /// `work`'s result for each id, live or not. It runs in parallel, and takes like terms one
    /// after another, so that what each reads is mostly in the cache.
    pub fn map_terms<T: Send>(&self, work: impl Fn(TermId) -> Result<T> + Sync) -> Result<Vec<T>> {
        let mut turns = vec![u32::MAX; self.len as usize];
        for (first, shard) in &self.shards {
            let tour = shard.graph.as_ref().map(Graph::tour).transpose()?.unwrap_or_default();
            for (turn, row) in (*first..).zip(tour) {
                turns.get_mut((first + row) as usize).into_iter().for_each(|own| *own = turn);
            }
        }
        let mut ids: Vec<TermId> = (0..self.len).collect();
        ids.sort_by_key(|&id| turns[id as usize]);
        let mut results =
            ids.into_par_iter().map(|id| Ok((id, work(id)?))).collect::<Result<Vec<_>>>()?;
        results.sort_unstable_by_key(|&(id, _)| id);
        Ok(results.into_iter().map(|(_, result)| result).collect())
    }

    /// Builds the graphs again, and drops them.
    #[cfg(feature = "bench")]
    pub fn relink(&self) -> Result<()> {
        let link = |shard: &Shard| {
            super::graph::Links::build(&shard.vectors, &self.lang, &Default::default())
        };
        self.shards.iter().try_for_each(|(_, shard)| link(shard).map(drop))
    }

    /// The uses by live records of the segments from the one that starts at `first`.
    pub fn uses_since(&self, first: RecordId) -> Result<Vec<Use>> {
        let mut uses = Vec::new();
        for (_, shard) in self.shards.iter().filter(|(_, shard)| shard.records.start >= first) {
            uses.extend(
                shard.terms.all_uses()?.filter(|used| !self.deleted.contains(&used.record)),
            );
        }
        Ok(uses)
    }

    /// The terms that a probe finds, live or not, in the order of their ids.
    pub fn find(&self, probe: Probe<'_>) -> Result<Vec<TermId>> {
        let mut ids = Vec::new();
        for (first, shard) in &self.shards {
            if let Some(index) = &shard.index {
                index.find(probe, |row| ids.push(first + row))?;
            }
        }
        Ok(ids)
    }

    /// Whether the key of any term, live or not, starts with the probe's.
    pub fn continues(&self, probe: Probe<'_>) -> Result<bool> {
        for index in self.shards.iter().filter_map(|(_, shard)| shard.index.as_ref()) {
            if index.continues(probe)? {
                return Ok(true);
            }
        }
        Ok(false)
    }

    /// The first accepted terms whose plain key starts so, in the order of those keys.
    pub fn starting_with(
        &self,
        prefix: &str,
        limit: usize,
        accept: &impl Fn(TermId) -> Result<bool>,
    ) -> Result<Vec<TermId>> {
        let mut found = Vec::new();
        for (first, shard) in &self.shards {
            let Some(index) = &shard.index else { continue };
            let rows = index.starting_with(prefix, limit, |row| accept(first + row))?;
            found.extend(rows.into_iter().map(|(key, row)| (key, first + row)));
        }
        found.sort_unstable();
        Ok(found.into_iter().take(limit).map(|(_, id)| id).collect())
    }

    /// The id of this very spelling, live or not.
    pub fn id_of(&self, text: &str) -> Result<Option<TermId>> {
        if self.len > 0 {
            for id in self.find(Probe::Plain(&Keys::new(text, &self.lang).plain))? {
                if self.text(id)? == text {
                    return Ok(Some(id));
                }
            }
        }
        Ok(None)
    }

    /// The accepted terms with the highest cosine to the query, best first.
    pub fn nearest(
        &self,
        query: VectorRef<'_>,
        search: Search,
        accept: &impl Fn(TermId) -> Result<bool>,
    ) -> Result<Vec<Scored>> {
        let mut top = Top::new(search.limit);
        for (first, shard) in &self.shards {
            let breadth = search.breadth.map(|breadth| breadth.max(search.limit));
            // A walk that must keep a good part of the rows in view is slower than a scan.
            match shard
                .graph
                .as_ref()
                .zip(breadth.filter(|&breadth| breadth < shard.terms.len() as usize / 8))
            {
                Some((graph, breadth)) => {
                    for row in
                        graph.search(&shard.vectors, query, breadth, &|row| accept(first + row))?
                    {
                        top.offer(Scored { id: first + row.id, ..row });
                    }
                }
                None => {
                    for (id, vector) in (*first..).zip(shard.vectors.all()?) {
                        let Some(vector) = vector else { continue };
                        let scored = Scored { id, score: query.dot(vector) };
                        if top.admits(scored) && accept(id)? {
                            top.offer(scored);
                        }
                    }
                }
            }
        }
        Ok(top.best_first())
    }

    /// The accepted terms that hold the most weight of these n-grams or pieces for their length,
    /// best first. A rare unit weighs more, and the rarest are read first.
    pub fn sharing(
        &self,
        units: &[(u32, f32)],
        limit: usize,
        accept: &impl Fn(TermId) -> Result<bool>,
    ) -> Result<Vec<Scored>> {
        let mut top = Top::new(limit);
        for (first, shard) in &self.shards {
            let Some(index) = &shard.index else { continue };
            let (postings, lengths) = (index.units()?, index.lengths()?);
            let mut lists = Vec::with_capacity(units.len());
            for &(key, weight) in units {
                lists.extend(postings.list_of(key)?.map(|list| (list, weight)));
            }
            lists.sort_by_key(|(list, _)| list.doc_freq);
            let mut budget = POSTINGS_BUDGET.max(limit);
            let mut shared =
                FxHashMap::<u32, f32>::with_capacity_and_hasher(1024, Default::default());
            for (list, weight) in lists {
                if list.doc_freq as usize > budget && !shared.is_empty() {
                    break;
                }
                let weight = weight * ((self.len + 1) as f32 / (list.doc_freq as f32 + 0.5)).ln();
                postings.read(&list, budget, |row| *shared.entry(row).or_default() += weight)?;
                budget = budget.saturating_sub(list.doc_freq as usize);
            }
            for (row, weight) in shared {
                let scored = Scored {
                    id: first + row,
                    score: weight / (lengths.fieldnorm(row).max(1) as f32).sqrt(),
                };
                if top.admits(scored) && accept(scored.id)? {
                    top.offer(scored);
                }
            }
        }
        Ok(top.best_first())
    }
}
