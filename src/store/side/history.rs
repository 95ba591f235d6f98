//! The history of the concepts and decisions: lines that only grow, and a table to find them by.
//!
//! Opening reads none of the lines, and a commit rewrites only the newest and smallest layers.

use std::collections::BTreeSet;
use std::ops::Range;
use std::path::Path;
use std::sync::Arc;

use crate::error::{Error, ErrorKind, Result};
use crate::store::file::blocks::BlockFile;
use crate::store::file::framing::{frame, unframe};
use crate::store::file::kind::FileKind;
use crate::store::file::scratch::{Budget, ScratchLists};
use crate::store::file::tables::{Array, Lists};
use crate::store::side_files::SideFile;
use crate::term::{Heading, HistoryLine, Step, digest};

/// A layer stays only if it has more bytes than these, and than so many times the next one.
const SMALLEST_LAYER: usize = 64 << 10;
const LAYER_RATIO: usize = 4;

/// The hash of a key, and the position in its layer of a line that has the key.
type Posting = [u64; 2];

fn hash(key: &str) -> u64 {
    let identity = digest(key);
    u64::from_le_bytes(std::array::from_fn(|n| identity[n]))
}

/// The lines that the next commit adds to the history.
pub(crate) struct HistoryRows {
    lines: ScratchLists<u8>,
    postings: BTreeSet<Posting>,
    /// The number of the last heading, which labels the lines after it.
    change: u64,
    /// Whether the lines take the place of the stored ones.
    is_whole: bool,
}

impl Default for HistoryRows {
    fn default() -> HistoryRows {
        HistoryRows::new(&Budget::default())
    }
}

impl HistoryRows {
    pub fn new(budget: &Budget) -> HistoryRows {
        let (lines, postings) = (ScratchLists::new(budget), BTreeSet::new());
        HistoryRows { lines, postings, change: 0, is_whole: false }
    }

    /// Starts a history that takes the place of the stored one.
    pub fn whole(budget: &Budget) -> HistoryRows {
        HistoryRows { is_whole: true, ..HistoryRows::new(budget) }
    }

    pub fn is_empty(&self) -> bool {
        self.lines.len() == 0
    }

    pub fn push(&mut self, line: &HistoryLine) {
        if let HistoryLine::Heading(heading) = line {
            self.change = heading.change;
        }
        let at = self.lines.len() as u64;
        self.postings.extend(line.keys().iter().map(|key| [hash(key), at]));
        self.lines.push(frame(&self.change.to_string(), line).as_bytes());
    }

    /// Writes the lines with the small layers before them, and returns the files of the history.
    pub fn write(
        &self,
        index: &Path,
        number: u64,
        stored: &[HistoryLayer],
    ) -> Result<Vec<SideFile>> {
        let stored = if self.is_whole { &[] } else { stored };
        let (mut kept, mut size) =
            (stored.len(), self.lines.iter().map(<[u8]>::len).sum::<usize>());
        while kept > 0 && stored[kept - 1].size() <= SMALLEST_LAYER.max(LAYER_RATIO * size) {
            kept -= 1;
            size += stored[kept].size();
        }
        let (mut lines, mut postings) = (Vec::new(), Vec::new());
        let moved = |by: usize| move |&[key, at]: &Posting| [key, at + by as u64];
        for layer in &stored[kept..] {
            postings.extend(layer.postings.all()?.iter().map(moved(lines.len())));
            for at in 0..layer.lines.len() {
                lines.push(layer.lines.get(at)?);
            }
        }
        postings.extend(self.postings.iter().map(moved(lines.len())));
        postings.sort();
        let file = SideFile::write(index, FileKind::History, number, |out| {
            // The lines come first, so that a repair can read them without the list of sections.
            Lists::write(out, "lines", lines.into_iter().chain(self.lines.iter()))?;
            out.section("keys", &postings)
        })?;
        Ok(stored[..kept].iter().map(|layer| layer.entry).chain([file]).collect())
    }
}

/// One file of a history.
#[derive(Clone)]
pub(crate) struct HistoryLayer {
    entry: SideFile,
    file: Arc<BlockFile>,
    lines: Lists<u8>,
    /// Sorted.
    postings: Array<Posting>,
}

impl HistoryLayer {
    pub(super) fn open(index: &Path, entry: SideFile) -> Result<HistoryLayer> {
        let file = entry.open(index, FileKind::History)?;
        let (lines, postings) = (Lists::open(&file, "lines")?, Array::open(&file, "keys")?);
        Ok(HistoryLayer { entry, file, lines, postings })
    }

    fn size(&self) -> usize {
        self.entry.seal.size as usize
    }
}

/// A line's change and its JSON, if the line is whole.
pub(crate) fn labelled(line: &[u8]) -> Option<(u64, &str)> {
    unframe(line).and_then(|(label, json)| Some((label.parse().ok()?, json)))
}

/// A commit's history, with any lines that a writer has yet to commit.
#[derive(Clone, Copy)]
pub(crate) struct HistoryView<'a> {
    layers: &'a [HistoryLayer],
    pending: Option<&'a HistoryRows>,
}

impl<'a> HistoryView<'a> {
    pub fn new(layers: &'a [HistoryLayer], pending: Option<&'a HistoryRows>) -> HistoryView<'a> {
        let is_replaced = pending.is_some_and(|rows| rows.is_whole);
        HistoryView { layers: if is_replaced { &[] } else { layers }, pending }
    }

    /// The number of lines.
    fn len(self) -> usize {
        let stored: usize = self.layers.iter().map(|layer| layer.lines.len()).sum();
        stored + self.pending.map_or(0, |rows| rows.lines.len())
    }

    /// Reads a part of the line at a position.
    fn read<T>(self, mut at: usize, parse: impl FnOnce(&'a [u8]) -> Option<T>) -> Result<T> {
        const UNREADABLE: &str = "a line of the history cannot be read";
        for layer in self.layers {
            if at < layer.lines.len() {
                return parse(layer.lines.get(at)?).ok_or_else(|| layer.file.damaged(UNREADABLE));
            }
            at -= layer.lines.len();
        }
        let line = self.pending.and_then(|rows| parse(rows.lines.get(at)));
        line.ok_or_else(|| Error::new(ErrorKind::Corrupt, UNREADABLE))
    }

    fn change_at(self, at: usize) -> Result<u64> {
        self.read(at, |line| {
            str::from_utf8(line.split(|&byte| byte == b'\t').nth(1)?).ok()?.parse().ok()
        })
    }

    fn line_at(self, at: usize) -> Result<(u64, HistoryLine)> {
        let parse = |(change, json)| Some((change, serde_json::from_str(json).ok()?));
        self.read(at, |line| labelled(line).and_then(parse))
    }

    /// Every line, oldest first.
    pub fn lines(self) -> impl Iterator<Item = Result<HistoryLine>> + 'a {
        (0..self.len()).map(move |at| Ok(self.line_at(at)?.1))
    }

    /// The number of the latest change, or 0.
    pub fn last_change(self) -> Result<u64> {
        self.len().checked_sub(1).map_or(Ok(0), |at| self.change_at(at))
    }

    /// The position of the first line of the changes from this one on.
    fn start_of(self, change: u64) -> Result<usize> {
        let Range { mut start, mut end } = 0..self.len();
        while start < end {
            let middle = start.midpoint(end);
            if self.change_at(middle)? < change { start = middle + 1 } else { end = middle }
        }
        Ok(start)
    }

    pub fn heading(self, change: u64) -> Result<Option<Heading>> {
        let at = self.start_of(change)?;
        Ok(match (at < self.len()).then(|| self.line_at(at)).transpose()? {
            Some((found, HistoryLine::Heading(heading))) if found == change => Some(heading),
            _ => None,
        })
    }

    /// The heading of the latest change before this one that is listed.
    pub fn heading_before(self, mut change: u64) -> Result<Option<Heading>> {
        while let Some(at) = self.start_of(change)?.checked_sub(1) {
            change = self.change_at(at)?;
            if let Some(heading) = self.heading(change)?.filter(Heading::is_listed) {
                return Ok(Some(heading));
            }
        }
        Ok(None)
    }

    /// The first steps of a change.
    pub fn steps(self, heading: &Heading, most: usize) -> Result<Vec<Step>> {
        let (first, mut steps) = (self.start_of(heading.change)? + 1, Vec::new());
        for at in (first..self.len()).take(heading.steps.min(most)) {
            if let (_, HistoryLine::Step(step)) = self.line_at(at)? {
                steps.push(*step);
            }
        }
        Ok(steps)
    }

    /// The lines that have a key, each with its change, newest first.
    pub fn find(
        self,
        key: &str,
    ) -> Result<impl Iterator<Item = Result<(u64, HistoryLine)>> + use<'a>> {
        Ok(self.positions(key)?.into_iter().rev().map(move |at| self.line_at(at)))
    }

    fn positions(self, key: &str) -> Result<Vec<usize>> {
        let (key, mut first, mut found) = (hash(key), 0, Vec::new());
        for HistoryLayer { lines, postings, .. } in self.layers {
            let own = postings.slice(postings.equal_range(key, |[key, _]| key)?)?;
            found.extend(own.iter().map(|&[_, at]| first + at as usize));
            first += lines.len();
        }
        let own =
            self.pending.iter().flat_map(|rows| rows.postings.range([key, 0]..=[key, u64::MAX]));
        found.extend(own.map(|&[_, at]| first + at as usize));
        Ok(found)
    }

    /// The steps that touched the record of this id or handle, each with its change, newest first.
    pub fn steps_of(
        self,
        name: &str,
    ) -> Result<impl Iterator<Item = Result<(u64, Step)>> + use<'a>> {
        Ok(self.find(name)?.filter_map(|line| match line {
            Ok((change, HistoryLine::Step(step))) => Some(Ok((change, *step))),
            other => other.err().map(Err),
        }))
    }

    /// The latest change to the record of this id or handle. No line is parsed.
    #[cfg(feature = "serve")]
    pub fn last_change_to(self, name: &str) -> Result<Option<u64>> {
        self.positions(name)?.pop().map(|at| self.change_at(at)).transpose()
    }

    /// Whether a change has been undone, and that undo has not been undone in its turn.
    pub fn is_undone(self, mut change: u64) -> Result<bool> {
        let mut is_undone = false;
        while let Some((undo, _)) = self.find(&Heading::undo_key(change))?.next().transpose()?
            && undo > change
        {
            (change, is_undone) = (undo, !is_undone);
        }
        Ok(is_undone)
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::term::{Action, Concept, Record};

    #[test]
    fn many_small_commits_make_few_layers_in_which_every_change_is_found() {
        let (folder, mut layers) = (tempfile::tempdir().unwrap(), Vec::new());
        let id = |change: u64| format!("{}{}", change % 7, "x".repeat(9000));
        for change in 1..=200 {
            let mut rows = HistoryRows::default();
            let (when, files) = (String::new(), Vec::new());
            let heading = Heading {
                change,
                when,
                who: None,
                action: Action::Add,
                files,
                undoes: None,
                conflicts: 0,
                steps: 1,
            };
            let after = Some(Record::Concept(Concept::new().with_id(id(change))));
            rows.push(&HistoryLine::Heading(heading));
            rows.push(&HistoryLine::Step(Box::new(Step { before: None, after })));
            let view = HistoryView::new(&layers, Some(&rows));
            let found = view.steps_of(&id(change)).unwrap().map(|step| step.unwrap().0);
            assert!(found.eq((1..=change).rev().step_by(7)));
            let files = rows.write(folder.path(), change, &layers).unwrap();
            let open = |&file| HistoryLayer::open(folder.path(), file).unwrap();
            layers = files.iter().map(open).collect();
            assert!(layers.len() <= 4);
        }
        let view = HistoryView::new(&layers, None);
        let earlier = |change| view.heading_before(change).unwrap().map(|heading| heading.change);
        assert_eq!([1, 2, 117, 999].map(earlier), [None, Some(1), Some(116), Some(200)]);
        assert!(layers.len() > 1 && view.heading(201).unwrap().is_none());
    }
}
