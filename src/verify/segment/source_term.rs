//! A term that one segment's source has.

use std::ops::Range;
use std::sync::Arc;

use super::places::Places;
use super::requirements::{Rendering, Requirement};

/// A term of the source, with the translations of that term that the target has.
pub(super) struct SourceTerm {
    pub requirement: Arc<Requirement>,
    /// Where the source has the term, in order.
    pub ranges: Vec<Range<usize>>,
    /// How many of those ask for a translation.
    pub asked: usize,
    /// The position of each rendering that the target has, and where.
    pub rendered: Vec<(usize, Range<usize>)>,
    /// A word of the target that only looks like a rendering.
    pub lookalike: Option<Range<usize>>,
}

impl SourceTerm {
    pub fn rendered(&self) -> impl Iterator<Item = (&Rendering, &Range<usize>)> {
        self.rendered.iter().map(|(at, range)| (&self.requirement.renderings[*at], range))
    }

    pub fn is_met(&self) -> bool {
        self.rendered().any(|(rendering, _)| rendering.is_approved())
    }

    pub fn is_synonym_of(&self, other: &SourceTerm) -> bool {
        self.requirement.records.iter().any(|id| other.requirement.records.contains(id))
    }
}

/// Each translation that a target has, with the source term that it translates.
pub(super) type Translations<'a> = Places<'a, (&'a SourceTerm, &'a Rendering)>;

/// Counts the places at which each term asks for a translation. `new page style` has `new page` or
/// `page style`, and the translation tells which.
pub(super) fn count_asked(terms: &mut [SourceTerm]) {
    let met = terms.iter().filter(|term| term.is_met()).flat_map(|term| &term.ranges);
    let met = Places::new(met.map(|range| (range, ())));
    let asks = |range: &&Range<usize>| met.overlapping(range).all(|(other, ())| other == *range);
    let counts = Vec::from_iter(terms.iter().map(|term| term.ranges.iter().filter(asks).count()));
    terms.iter_mut().zip(counts).for_each(|(term, count)| term.asked = count);
}
