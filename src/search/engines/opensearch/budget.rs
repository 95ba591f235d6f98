//! How a request's clauses are shared out.

use super::scoring::Fields;
use crate::search::engines::leaves::{Room, is_one_word};
use crate::search::expansion::{Expansion, Span};

/// The engine repeats each clause for each field, and cannot be asked here how many it has.
const ASSUMED_FIELDS: usize = 32;
/// More clauses for each field would only cost time.
const MOST_PER_FIELD: usize = 128;
/// Tiers pay only with this much room, in a query of few spans.
const ROOM_FOR_TIERS: usize = 64;
const MOST_TIERED_SPANS: usize = 8;
/// These three keep a body to about ten kilobytes: the leaves with a clause of their own, in a request
/// with no tiers and in one with tiers, and the clauses of all tiers together.
const SCORED: usize = 60;
const SCORED_BESIDE_TIERS: usize = 16;
const TIERED: usize = 72;

pub(super) struct ClauseBudget {
    /// How many of the query's untranslated words are sent.
    pub typed: usize,
    /// How many of a negation's texts are sent, on each side. Each takes two clauses.
    pub opposites: usize,
    /// What is left for the alternatives.
    pub room: Room,
}

impl ClauseBudget {
    pub fn new(expansion: &Expansion, fields: &Fields<'_>, most: usize) -> ClauseBudget {
        let (names, spans) = (fields.names, &expansion.spans);
        let is_counted = !names.is_empty() && names.iter().all(|field| !field.contains('*'));
        let width = if is_counted { names.len() } else { names.len().max(ASSUMED_FIELDS) };
        let per_field = (most / width).min(MOST_PER_FIELD);

        let mut alternatives = spans.iter().flat_map(|span| &span.alternatives);
        let has_harvest = alternatives.any(|one| one.rarity.is_some() && is_one_word(&one.text));
        let has_tiers =
            has_harvest && per_field > ROOM_FOR_TIERS && spans.len() <= MOST_TIERED_SPANS;
        let (scored, all) = match has_tiers {
            true => {
                (SCORED_BESIDE_TIERS, per_field.min(SCORED_BESIDE_TIERS + TIERED / fields.boosts()))
            }
            false => (SCORED, per_field),
        };

        let typed = expansion.untranslated.len().min(all.div_ceil(2));
        let negations = Vec::from_iter(spans.iter().filter(|span| !span.opposites.is_empty()));
        let opposites = (all / 6 / negations.len().max(1)).max(1);
        let texts = |span: &&Span| {
            let absences = if span.excluded { 0 } else { span.alternatives.len() };
            span.opposites.len().min(opposites) + absences.min(opposites)
        };
        let clauses = all.saturating_sub(typed + 2 * negations.iter().map(texts).sum::<usize>());
        ClauseBudget { typed, opposites, room: Room { clauses, scored, has_tiers } }
    }
}
