//! Stretches of a text, found by where they are.

use std::ops::Range;

/// Short stretches of a text, each with a value. Those at one place are found without a look at
/// all the others.
pub(super) struct Places<'a, T> {
    by_start: Vec<(&'a Range<usize>, T)>,
    longest: usize,
}

impl<'a, T> Places<'a, T> {
    pub fn new(places: impl Iterator<Item = (&'a Range<usize>, T)>) -> Places<'a, T> {
        let mut by_start = Vec::from_iter(places);
        by_start.sort_by_key(|(range, _)| range.start);
        let longest = by_start.iter().map(|(range, _)| range.len()).max().unwrap_or(0);
        Places { by_start, longest }
    }

    pub fn overlapping(&self, range: &Range<usize>) -> impl Iterator<Item = (&Range<usize>, &T)> {
        let first =
            self.by_start.partition_point(|(own, _)| own.start + self.longest <= range.start);
        let near = self.by_start[first..].iter().take_while(|(own, _)| own.start < range.end);
        near.filter(|(own, _)| overlap(own, range)).map(|(own, value)| (*own, value))
    }

    pub fn enclosing(&self, part: &Range<usize>) -> impl Iterator<Item = (&Range<usize>, &T)> {
        self.overlapping(part).filter(|(own, _)| own.start <= part.start && part.end <= own.end)
    }
}

pub(super) fn overlap(a: &Range<usize>, b: &Range<usize>) -> bool {
    a.start < b.end && b.start < a.end
}
