//! Compacts an index while others go on writing to it.

use super::merge_policy::Plan;
use super::options::WriterOptions;
use super::pending::Replacement;
use super::writer::Writer;
use crate::error::Result;
use crate::index::Index;
use crate::store::{Commit, Folder, Manifest};

impl WriterOptions {
    /// [Compacts](Writer::compact) the latest commit, but takes the lock only at the end, to carry
    /// over whatever was committed meanwhile. Set a time to [`wait`](Self::wait) for that lock.
    ///
    /// The index keeps all its settings. The call returns `false`, and changes nothing, if another
    /// writer has compacted or replaced the index first.
    ///
    /// ```
    /// # use std::time::Duration;
    /// # use termbridge::{Index, Model, Writer};
    /// # let folder = tempfile::tempdir()?;
    /// # Writer::create(folder.path(), Model::none())?.commit()?;
    /// let index = Index::open(folder.path())?;
    /// if Writer::options().wait(Duration::from_secs(60)).compact_concurrently(&index)? {
    ///     index.reload()?;
    /// }
    /// # Ok::<(), Box<dyn std::error::Error>>(())
    /// ```
    pub fn compact_concurrently(self, index: &Index) -> Result<bool> {
        let (before, model) = index.latest()?;
        let (folder, settings) = (Folder::workshop(index.path())?, before.settings().clone());
        let workshop = Writer::new(folder, before, settings, model, self.clone());
        let write = || workshop.write_segment(Plan::COMPACTION, 1);
        let compacted = self.threads.run(write)?.0.manifest;
        self.attach(index)?.rebase(&workshop.commit, &workshop.folder, compacted)
    }
}

impl Writer {
    /// Publishes the compaction of an earlier commit, with the changes since then on top of it.
    fn rebase(mut self, before: &Commit, workshop: &Folder, compacted: Manifest) -> Result<bool> {
        let latest = self.commit.clone();
        let segments = before.manifest.segments.iter().zip(&latest.manifest.segments);
        let shared = segments.take_while(|(was, is)| was == is).count();
        if shared == 0 || latest.settings() != before.settings() {
            return Ok(false);
        }
        let side_files = latest.manifest.side_files.clone();
        self.commit = self.folder.adopt(workshop, Manifest { side_files, ..compacted })?;
        self.settings = latest.settings().clone();

        // Ids agree only in the shared segments. Past them, a record that both commits have is
        // removed and put back, which cancels out.
        let end = before.prefix(shared).end();
        for id in latest.deleted().filter(|&id| id < end && before.is_live(id)) {
            self.pending.remove(Replacement::new(&self.commit, before.record(id)?)?);
        }
        for record in before.records(end) {
            self.pending.remove(Replacement::new(&self.commit, record?.1)?);
        }
        for record in latest.records(end) {
            self.pending.put(Replacement::new(&self.commit, record?.1)?);
        }
        self.known.recall(&latest, shared);
        self.carried_readout = latest.readout()?;
        let plan = (!self.pending.is_empty()).then(|| Plan::quick(&self.commit, &self.pending));
        self.publish(plan).map(|_| true)
    }
}
