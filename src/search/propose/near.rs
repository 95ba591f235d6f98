//! The host's words and titles whose vectors are near a piece of a query.

use super::inquiry::Inquiry;
use super::proposals::Proposals;
use crate::error::Result;
use crate::math::Vector;
use crate::search::centres::plus;
use crate::search::expansion::Basis;

/// The walk leans toward the whole query, which a compound is nearer to than to any of its words,
/// and away from general words, which are near everything.
const TOWARD_CONTEXT: f32 = 0.4;
const AWAY_FROM_GENERAL: f32 = 0.5;

const FOR_A_WORD: usize = 56;
const FOR_A_RUN: usize = 24;
const FOR_A_STOP_WORD: usize = 8;

pub(super) fn terms<'a>(inquiry: &Inquiry<'a>, found: &mut Proposals<'a>) -> Result<()> {
    let Inquiry { search, piece, direction: Some(own), context: Some(context), .. } = inquiry
    else {
        return Ok(());
    };
    let Some(centres) = search.centres.get() else { return Ok(()) };
    let (mut probe, mut limit) = (own.floats.clone(), FOR_A_STOP_WORD);
    if !piece.is_stop_word() {
        probe = plus(&probe, TOWARD_CONTEXT, &context.floats);
        probe = plus(&probe, -AWAY_FROM_GENERAL, &centres.to_general.floats);
        limit = if piece.is_unit() { FOR_A_WORD } else { FOR_A_RUN };
    }
    for term in search.pair.neighbours(Vector::approximate(&probe).view(), limit)? {
        found.add_term(term, Basis::Suggested);
    }
    Ok(())
}
