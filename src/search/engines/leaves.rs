//! Which of an expansion's alternatives fit into a request.

use crate::search::expansion::{Alternative, Basis, Expansion, Span};
use crate::term::key::Keys;
use crate::term::words::is_unspaced;

/// An alternative, which also stands for the other alternatives that have the same stem.
pub(super) struct Leaf<'a> {
    pub span: usize,
    pub alternative: &'a Alternative,
    /// The share of the documents that have any of those alternatives, if a harvest counted them.
    pub share: Option<f32>,
    /// The other alternatives of the same stem, for an engine that may not stem.
    pub forms: Vec<&'a Alternative>,
    /// Whether the leaf has a clause of its own. Other leaves are only listed in a tier.
    pub is_scored: bool,
    stem: String,
    /// The leaf's position among its span's leaves.
    rank: usize,
}

/// What a request has room for, in each field.
pub(super) struct Room {
    pub clauses: usize,
    /// The leaves with a clause of their own, which take most of the bytes.
    pub scored: usize,
    pub has_tiers: bool,
}

/// Whether an analyser surely makes one token of the text.
pub(super) fn is_one_word(text: &str) -> bool {
    text.chars().all(|c| c.is_alphabetic() && !is_unspaced(c))
}

impl Leaf<'_> {
    pub fn fits_a_tier(&self) -> bool {
        self.share.is_some() && is_one_word(&self.alternative.text)
    }

    /// Orders the leaves, so that the first few of every span come before the later ones of any.
    fn worth(&self, span: &Span) -> f32 {
        let Alternative { weight, basis, .. } = *self.alternative;
        // A word that a harvest did not find is most likely not there.
        let is_absent = basis == Basis::Original && self.share.is_none() && self.rank > 0;
        span.boost.min(1.0) * weight * if is_absent { 0.3 } else { 1.0 }
            / (1.0 + self.rank as f32).sqrt()
    }
}

/// The leaves that matter most, in the order of their spans. Exclusions, the best for each
/// requirement and the best of all stay whatever the room.
pub(super) fn choose(expansion: &Expansion, mut room: Room) -> Vec<Leaf<'_>> {
    let Expansion { spans, required, .. } = expansion;
    let mut leaves: Vec<Leaf<'_>> = spans.iter().enumerate().flat_map(leaves_of).collect();
    let filters = |leaf: &Leaf<'_>| required.iter().filter(|any| any.contains(&leaf.span)).count();
    let is_needed =
        |leaf: &Leaf<'_>| spans[leaf.span].excluded || leaf.rank == 0 && filters(leaf) > 0;
    let worth = |leaf: &Leaf<'_>| leaf.worth(&spans[leaf.span]);
    leaves.sort_by(|a, b| is_needed(b).cmp(&is_needed(a)).then(worth(b).total_cmp(&worth(a))));
    let mut has_wanted = false;
    leaves.retain_mut(|leaf| {
        let (is_wanted, is_needed) = (!spans[leaf.span].excluded, is_needed(leaf) || !has_wanted);
        let is_in_tier = room.has_tiers && is_wanted && leaf.fits_a_tier();
        // A requirement repeats each leaf in a clause of its own.
        leaf.is_scored = is_needed || room.scored > filters(leaf);
        let own = usize::from(leaf.is_scored) + filters(leaf);
        let clauses = own + usize::from(is_in_tier);
        let is_kept =
            is_needed || clauses <= room.clauses && (leaf.is_scored || is_in_tier && own == 0);
        if is_kept {
            has_wanted |= is_wanted;
            room.clauses = room.clauses.saturating_sub(clauses);
            room.scored = room.scored.saturating_sub(own);
        }
        is_kept
    });
    leaves.sort_by_key(|leaf| (leaf.span, leaf.rank));
    leaves
}

pub(super) fn leaves_of((at, span): (usize, &Span)) -> Vec<Leaf<'_>> {
    let mut leaves: Vec<Leaf<'_>> = Vec::new();
    for alternative in &span.alternatives {
        let stem = Keys::new(&alternative.text, &alternative.lang).stemmed;
        let share = alternative.share();
        let may_merge = alternative.basis == Basis::Suggested && !span.excluded;
        match leaves.iter_mut().find(|leaf| may_merge && leaf.stem == stem) {
            Some(leaf) => {
                leaf.share = leaf.share.into_iter().chain(share).reduce(|a, b| a + b);
                leaf.forms.push(alternative);
            }
            None => leaves.push(Leaf {
                span: at,
                alternative,
                share,
                forms: Vec::new(),
                is_scored: false,
                stem,
                rank: leaves.len(),
            }),
        }
    }
    leaves
}
