//! One language's terms across the segments of a commit.

use std::collections::BTreeSet;
use std::path::PathBuf;
use std::sync::Arc;

use rustc_hash::FxHashSet;

use super::file::disk;
use super::segment::LanguageSlice;
use super::segment::term_index::{Probe, TermIndex};
use crate::error::Result;
use crate::math::VectorRef;
use crate::store::{RecordId, TermId, Use, WordTable};
use crate::term::key::Keys;
use crate::term::{Lang, Term};

/// The terms of one language. Each spelling has one id, however many records use that spelling. A
/// term is live while one of those records is live.
#[derive(Clone)]
pub(crate) struct Lexicon {
    lang: Lang,
    /// Each slice, with the id of its first row.
    pub(super) slices: Vec<(TermId, Arc<LanguageSlice>)>,
    len: u32,
    deleted: Arc<FxHashSet<RecordId>>,
    manifest: PathBuf,
}

impl Lexicon {
    pub(super) fn new(
        lang: Lang,
        slices: Vec<Arc<LanguageSlice>>,
        deleted: Arc<FxHashSet<RecordId>>,
        manifest: PathBuf,
    ) -> Lexicon {
        let mut len = 0;
        let placed = |slice: Arc<LanguageSlice>| {
            len += slice.terms.len();
            (len - slice.terms.len(), slice)
        };
        let slices = slices.into_iter().map(placed).collect();
        Lexicon { lang, slices, len, deleted, manifest }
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
        self.slices.last().map_or(&[], |(_, slice)| &slice.terms.variants)
    }

    /// Whether any term may be forbidden. The answer stays true after the record that forbade one
    /// is removed.
    pub fn may_forbid(&self) -> bool {
        self.slices.iter().any(|(_, slice)| slice.terms.forbids)
    }

    /// The position of the term's slice, and its row there.
    fn place(&self, id: TermId) -> Result<(usize, u32)> {
        if id < self.len
            && let Some(at) = self.slices.iter().rposition(|&(first, _)| first <= id)
        {
            return Ok((at, id - self.slices[at].0));
        }
        Err(disk::damaged(&self.manifest, format_args!("no segment has {} term {id}", self.lang)))
    }

    pub fn text(&self, id: TermId) -> Result<&str> {
        let (at, row) = self.place(id)?;
        self.slices[at].1.terms.text(row)
    }

    pub fn vector(&self, id: TermId) -> Result<Option<VectorRef<'_>>> {
        let (at, row) = self.place(id)?;
        self.slices[at].1.vectors.get(row)
    }

    /// The vectors of the language's words, which are optional on disk.
    pub fn words(&self) -> Option<&WordTable> {
        self.slices.first()?.1.words.as_ref()
    }

    /// The uses by live records, oldest first.
    pub fn uses(&self, id: TermId) -> Result<Vec<Use>> {
        let (at, row) = self.place(id)?;
        let mut uses = self.slices[at].1.terms.uses(row)?.to_vec();
        for (_, later) in &self.slices[at + 1..] {
            uses.extend(later.terms.late_uses(id)?);
        }
        uses.retain(|used| !self.deleted.contains(&used.record));
        Ok(uses)
    }

    /// Whether some live record uses the term in this way. Unlike `uses`, this call does not
    /// allocate.
    pub fn is_used(&self, id: TermId, way: impl Fn(Use) -> bool) -> Result<bool> {
        let counts = |&used: &Use| way(used) && !self.deleted.contains(&used.record);
        let (at, row) = self.place(id)?;
        let mut found = self.slices[at].1.terms.uses(row)?.iter().any(counts);
        for (_, later) in &self.slices[at + 1..] {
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

    /// The uses by the live records from `first` on.
    pub fn uses_since(&self, first: RecordId) -> Result<Vec<Use>> {
        let mut uses = Vec::new();
        for (_, slice) in self.slices.iter().filter(|(_, slice)| slice.records.end > first) {
            let counts = |used: &Use| used.record >= first && !self.deleted.contains(&used.record);
            uses.extend(slice.terms.all_uses()?.filter(counts));
        }
        Ok(uses)
    }

    /// Each segment's term index, with the id of its first row.
    pub(super) fn indexes(&self) -> impl Iterator<Item = (TermId, &TermIndex)> {
        self.slices.iter().filter_map(|(first, slice)| Some((*first, slice.index.as_ref()?)))
    }

    /// The terms that a probe finds, live or not, in the order of their ids.
    pub fn find(&self, probe: Probe<'_>) -> Result<Vec<TermId>> {
        let mut ids = Vec::new();
        for (first, index) in self.indexes() {
            index.find(probe, |row| ids.push(first + row))?;
        }
        Ok(ids)
    }

    /// The live records that use, in this way, a term with the plain key of the text.
    pub fn records_with(&self, text: &str, way: fn(Use) -> bool) -> Result<BTreeSet<RecordId>> {
        let mut records = BTreeSet::new();
        for id in self.find(Probe::Plain(&Keys::new(text, &self.lang).plain))? {
            let uses = self.uses(id)?.into_iter();
            records.extend(uses.filter(|&used| way(used)).map(|used| used.record));
        }
        Ok(records)
    }

    /// Whether the key of any term, live or not, starts with the probe's.
    pub fn continues(&self, probe: Probe<'_>) -> Result<bool> {
        for (_, index) in self.indexes() {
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
        for (first, index) in self.indexes() {
            let rows = index.starting_with(prefix, limit, |row| accept(first + row))?;
            found.extend(rows.into_iter().map(|(key, row)| (key, first + row)));
        }
        found.sort_unstable();
        Ok(found.into_iter().take(limit).map(|(_, id)| id).collect())
    }

    /// The id of a term's spelling, and the position of its tag among the variants.
    pub(super) fn locate(&self, term: &Term) -> Result<Option<(TermId, u16)>> {
        let variant = self.variants().iter().position(|variant| variant == term.lang());
        Ok(self.id_of(term.text())?.zip(variant.map(|at| at as u16)))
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
