//! One language's terms across the segments of a commit.

use std::path::PathBuf;
use std::sync::Arc;

use rustc_hash::FxHashSet;

use super::disk;
use super::segment::Shard;
use super::term_index::Probe;
use super::terms::Use;
use super::{RecordId, TermId};
use crate::error::Result;
use crate::math::VectorRef;
use crate::term::Lang;
use crate::term::key::Keys;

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
}
