//! One alternative as a field's analyser sees it, and the documents that have it.

use tantivy::postings::{Postings, SegmentPostings};
use tantivy::schema::IndexRecordOption;
use tantivy::{DocId, DocSet, InvertedIndexReader, TERMINATED, Term};

use crate::search::expansion::SLOP;

#[derive(Clone, Debug, PartialEq)]
pub(super) struct Pattern {
    /// Each with its distance from the first. There is at least one.
    pub terms: Vec<(u32, Term)>,
    /// Whether the terms need only stand close.
    pub is_loose: bool,
}

impl Pattern {
    /// `None` if the segment lacks one of the terms.
    pub fn matches(
        &self,
        index: &InvertedIndexReader,
        has_positions: bool,
    ) -> tantivy::Result<Option<Matches>> {
        let by_position = has_positions && self.terms.len() > 1;
        let detail = if by_position {
            IndexRecordOption::WithFreqsAndPositions
        } else {
            IndexRecordOption::WithFreqs
        };
        let mut lists = Vec::new();
        for (offset, term) in &self.terms {
            let Some(postings) = index.read_postings(term, detail)? else { return Ok(None) };
            lists.push(List { offset: *offset, postings, positions: Vec::new() });
        }
        lists.sort_by_key(|list| list.postings.size_hint());
        let mut matches = Matches { lists, by_position, is_loose: self.is_loose, doc: 0, count: 0 };
        matches.settle(0);
        Ok(Some(matches))
    }
}

struct List {
    offset: u32,
    postings: SegmentPostings,
    positions: Vec<u32>,
}

/// A cursor over documents. On a field without positions, a phrase is all of its words.
pub(super) struct Matches {
    /// Shortest first.
    lists: Vec<List>,
    by_position: bool,
    is_loose: bool,
    pub doc: DocId,
    /// How often the document has the pattern.
    pub count: u32,
}

impl Matches {
    pub fn size_hint(&self) -> u32 {
        self.lists[0].postings.size_hint()
    }

    /// Moves to the first match at or after a document.
    pub fn seek(&mut self, target: DocId) {
        if self.doc < target {
            self.settle(target);
        }
    }

    fn settle(&mut self, mut target: DocId) {
        while target < TERMINATED {
            let ahead = self.lists.iter_mut().find_map(|List { postings, .. }| {
                let doc =
                    if postings.doc() < target { postings.seek(target) } else { postings.doc() };
                (doc > target).then_some(doc)
            });
            self.count = if ahead.is_none() { self.occurrences() } else { 0 };
            if self.count > 0 {
                break;
            }
            target = ahead.unwrap_or(target + 1);
        }
        self.doc = target.min(TERMINATED);
    }

    fn occurrences(&mut self) -> u32 {
        if !self.by_position {
            return self
                .lists
                .iter()
                .map(|list| list.postings.term_freq().max(1))
                .min()
                .unwrap_or(0);
        }
        self.lists.iter_mut().for_each(|list| list.postings.positions(&mut list.positions));
        let (anchor, others) = (&self.lists[0], &self.lists[1..]);
        let reach = self.lists.iter().map(|list| list.offset).max().unwrap_or(0) + SLOP;
        let fits = |&&position: &&u32| {
            others.iter().all(|other| match self.is_loose {
                true => {
                    let next = other.positions.partition_point(|&at| at + reach < position);
                    other.positions.get(next).is_some_and(|&at| at <= position + reach)
                }
                false => (position + other.offset)
                    .checked_sub(anchor.offset)
                    .is_some_and(|at| other.positions.binary_search(&at).is_ok()),
            })
        };
        anchor.positions.iter().filter(fits).count() as u32
    }
}
