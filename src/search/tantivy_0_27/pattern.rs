//! One alternative as a field's analyser sees it, and the documents that have it.

use std::ops::Range;

use tantivy::postings::{Postings, SegmentPostings};
use tantivy::schema::IndexRecordOption;
use tantivy::{DocId, DocSet, InvertedIndexReader, Term};

use crate::search::scoring::SLOP;

#[derive(Clone, Debug, PartialEq)]
pub(super) struct Pattern {
    /// At least one term, each with its distance from the first.
    pub terms: Vec<(u32, Term)>,
    /// Whether the terms need only stand close.
    pub is_loose: bool,
}

impl Pattern {
    /// How far apart the terms of a loose pattern may stand.
    pub fn reach(&self) -> u32 {
        self.terms.iter().map(|&(offset, _)| offset).max().unwrap_or(0) + SLOP
    }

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
            lists.push(PostingList { offset: *offset, postings, positions: Vec::new() });
        }
        lists.sort_by_key(|list| list.postings.size_hint());
        let doc = lists[0].postings.doc();
        Ok(Some(Matches { doc, lists, by_position, is_loose: self.is_loose, reach: self.reach() }))
    }
}

struct PostingList {
    offset: u32,
    postings: SegmentPostings,
    positions: Vec<u32>,
}

impl PostingList {
    #[inline]
    fn seek(&mut self, target: DocId) -> DocId {
        if self.postings.doc() < target { self.postings.seek(target) } else { self.postings.doc() }
    }
}

/// A cursor over documents. On a field without positions, a phrase is all of its words.
pub(super) struct Matches {
    /// The postings of the pattern's terms, shortest first.
    lists: Vec<PostingList>,
    /// Where the first list stands. Most cursors have nothing in a window, and are not read further.
    doc: DocId,
    by_position: bool,
    is_loose: bool,
    /// How far apart the terms of a loose pattern may stand.
    reach: u32,
}

impl Matches {
    /// The most documents that can match.
    pub fn size_hint(&self) -> u32 {
        self.lists[0].postings.size_hint()
    }

    /// The first document that may still match.
    #[inline]
    pub fn doc(&self) -> DocId {
        self.doc
    }

    /// Calls `found` with each match in the range, and how often it has the pattern.
    #[inline]
    pub fn scan(&mut self, docs: Range<DocId>, mut found: impl FnMut(DocId, u32)) {
        if self.doc >= docs.end {
            return;
        }
        let mut doc = self.lists[0].seek(docs.start);
        if let [PostingList { postings, .. }] = &mut self.lists[..] {
            while doc < docs.end {
                found(doc, postings.term_freq().max(1));
                doc = postings.advance();
            }
        }
        while doc < docs.end {
            let count = self.count(doc);
            if count > 0 {
                found(doc, count);
            }
            doc = self.lists[0].postings.advance();
        }
        self.doc = doc;
    }

    /// How often a document has the pattern. Documents must be asked for in order.
    #[inline]
    pub fn count(&mut self, doc: DocId) -> u32 {
        self.doc = self.lists[0].seek(doc);
        let has_all =
            self.doc == doc && self.lists[1..].iter_mut().all(|list| list.seek(doc) == doc);
        if has_all { self.occurrences() } else { 0 }
    }

    fn occurrences(&mut self) -> u32 {
        if !self.by_position {
            let counts = self.lists.iter().map(|list| list.postings.term_freq().max(1));
            return counts.min().unwrap_or(0);
        }
        self.lists.iter_mut().for_each(|list| list.postings.positions(&mut list.positions));
        let (anchor, others) = (&self.lists[0], &self.lists[1..]);
        let fits = |&&at: &&u32| others.iter().all(|other| self.partner(at, other).is_some());
        anchor.positions.iter().filter(fits).count() as u32
    }

    /// Where another term stands in the occurrence that has the first list's term at `position`.
    #[inline]
    fn partner(&self, position: u32, other: &PostingList) -> Option<u32> {
        if self.is_loose {
            let next = other.positions.partition_point(|&at| at + self.reach < position);
            return other.positions.get(next).copied().filter(|&at| at <= position + self.reach);
        }
        let at = (position + other.offset).checked_sub(self.lists[0].offset)?;
        other.positions.binary_search(&at).is_ok().then_some(at)
    }
}
