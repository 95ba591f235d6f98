//! What ranking has learned about a pair of languages.
//!
//! A lesson is a pair of terms that is taken to be right: approved, or confidently matched. A term
//! is in one lesson at most.

use std::sync::Arc;

use bytemuck::{Pod, Zeroable};

use super::metric::Metric;
use super::vocabulary::Vocabulary;
use crate::error::Result;
use crate::store::{Array, BlockFile, BlockWriter, Commit, Overlay, TermId};
use crate::term::Lang;

/// What is learned, as seen from the source language.
#[derive(Clone, Debug)]
pub(super) struct Lessons {
    pub metric: Metric,
    pub source: Side,
    pub target: Side,
}

/// One language's half.
#[derive(Clone, Debug)]
pub(super) struct Side {
    pub centre: Array<f32>,
    pub vocabulary: Vocabulary,
    pub habits: Habits,
    pub notes: Overlay<Note>,
    pub claims: Overlay<Claims>,
}

/// What the lessons have in common, with this language as the source.
#[derive(Clone, Copy, Debug, Default, Pod, Zeroable)]
#[repr(C)]
pub(super) struct Habits {
    pub lessons: f32,
    /// The mean log of the target's letters over the source's.
    pub stretch: f32,
    /// The same for words.
    pub wordiness: f32,
    /// From 1 if words keep their order to -1 if they reverse it.
    pub order: f32,
    /// The mean similarity of spelling.
    pub kinship: f32,
    /// The mean cosine, which shows how well the encoder knows the field.
    pub similarity: f32,
    /// How far the other lessons account for the words of one.
    pub taught: f32,
    /// The share of this language's terms that have a partner.
    pub matched: f32,
}

#[derive(Clone, Copy, Debug, Pod, Zeroable)]
#[repr(C)]
pub(super) struct Note {
    /// One more than the id of the other term of the lesson, or zero.
    partner: u32,
    /// Under the metric.
    pub squared_length: f32,
    /// Above zero if the term is spelt more like the other language than like its own, as the
    /// untranslated phrases in a harvested list are.
    pub foreign: f32,
}

impl Note {
    pub fn new(partner: Option<TermId>, squared_length: f32, foreign: f32) -> Note {
        Note { partner: partner.map_or(0, |id| id + 1), squared_length, foreign }
    }

    pub fn partner(self) -> Option<TermId> {
        self.partner.checked_sub(1)
    }
}

/// How hard the terms of the other language bid for a term, as odds.
#[derive(Clone, Copy, Debug, Default, Pod, Zeroable)]
#[repr(C)]
pub(super) struct Claims {
    /// The highest bids are kept apart, so that a query's own can be left out.
    bidders: [TermId; 3],
    bids: [f32; 3],
    rest: f32,
}

impl Claims {
    /// Replaces any earlier bid of the same term.
    pub fn bid(&mut self, mut bidder: TermId, mut bid: f32) {
        if let Some(at) = (0..3).find(|&at| self.bidders[at] == bidder && self.bids[at] > 0.0) {
            self.bidders[at..].rotate_left(1);
            self.bids[at..].rotate_left(1);
            self.bids[2] = 0.0;
        }
        for (held, amount) in self.bidders.iter_mut().zip(&mut self.bids) {
            if bid > *amount {
                std::mem::swap(held, &mut bidder);
                std::mem::swap(amount, &mut bid);
            }
        }
        self.rest += bid;
    }

    /// The sum of the bids that count, and the highest bidder among them.
    pub fn of(&self, counts: impl Fn(TermId) -> Result<bool>) -> Result<(f32, Option<TermId>)> {
        let (mut total, mut highest) = (self.rest, None);
        for (&bidder, &bid) in self.bidders.iter().zip(&self.bids) {
            if bid > 0.0 && counts(bidder)? {
                total += bid;
                highest.get_or_insert(bidder);
            }
        }
        Ok((total, highest))
    }
}

/// A pair's sections have one name, whichever way it is read.
fn pair_name(a: &Lang, b: &Lang) -> String {
    format!("{}+{}", a.min(b), a.max(b))
}

impl Lessons {
    /// `None` if the pair was not learned.
    pub fn open(commit: &Commit, from: &Lang, to: &Lang) -> Result<Option<Lessons>> {
        let pair = pair_name(from, to);
        let habits = format!("{pair}/{from}/habits");
        let Some(at) = commit.rankings.iter().rposition(|file| file.has(&habits)) else {
            return Ok(None);
        };
        let files = &commit.rankings[at..];
        Ok(Some(Lessons {
            metric: Metric::open(&files[0], &format!("{pair}/metric"))?,
            source: Side::open(files, &format!("{pair}/{from}"))?,
            target: Side::open(files, &format!("{pair}/{to}"))?,
        }))
    }

    pub fn save(&self, out: &mut BlockWriter, from: &Lang, to: &Lang) -> Result<()> {
        let pair = pair_name(from, to);
        self.metric.save(out, &format!("{pair}/metric"))?;
        for (side, lang) in [(&self.source, from), (&self.target, to)] {
            let name = |part| format!("{pair}/{lang}/{part}");
            side.centre.save(out, &name("centre"))?;
            side.vocabulary.save(out, &name("vocabulary"))?;
            out.section(name("habits"), &[side.habits])?;
        }
        self.save_revisions(out, from, to)
    }

    /// Writes the newest layer of what is kept for each term.
    pub fn save_revisions(&self, out: &mut BlockWriter, from: &Lang, to: &Lang) -> Result<()> {
        for (side, lang) in [(&self.source, from), (&self.target, to)] {
            let name = |part| format!("{}/{lang}/{part}", pair_name(from, to));
            side.notes.save(out, &name("notes"))?;
            side.claims.save(out, &name("claims"))?;
        }
        Ok(())
    }

    pub fn reversed(self) -> Lessons {
        Lessons { source: self.target, target: self.source, ..self }
    }

    pub fn centres(&self) -> Result<[&[f32]; 2]> {
        Ok([self.source.centre.all()?, self.target.centre.all()?])
    }
}

impl Side {
    /// The first file has it all, and later ones revise it.
    fn open(files: &[Arc<BlockFile>], prefix: &str) -> Result<Side> {
        let name = |part| format!("{prefix}/{part}");
        Ok(Side {
            centre: Array::open(&files[0], &name("centre"))?,
            vocabulary: Vocabulary::open(&files[0], &name("vocabulary"))?,
            habits: Array::open(&files[0], &name("habits"))?.get(0)?,
            notes: Overlay::open(files, &name("notes"))?,
            claims: Overlay::open(files, &name("claims"))?,
        })
    }

    pub fn partner(&self, id: Option<TermId>) -> Result<Option<TermId>> {
        Ok(id.map(|id| self.notes.get(id)).transpose()?.flatten().and_then(Note::partner))
    }
}
