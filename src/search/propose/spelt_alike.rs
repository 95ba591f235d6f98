//! The host's words that sound like a word of a query: loan words, and names in another script.

use super::inquiry::Inquiry;
use super::proposals::Proposals;
use crate::error::Result;
use crate::search::expansion::Basis;
use crate::search::query::pieces::PieceKind;

pub(super) fn words<'a>(inquiry: &Inquiry<'a>, found: &mut Proposals<'a>) -> Result<()> {
    let Inquiry { search, piece, .. } = inquiry;
    if piece.kind != PieceKind::Word || !inquiry.wants_suggestions() {
        return Ok(());
    }
    for (term, _) in search.spelt_like(&piece.text)? {
        found.add_term(term, Basis::Suggested);
    }
    Ok(())
}
