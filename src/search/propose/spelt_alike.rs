//! The host's words that sound like a word of a query: loan words, and names in another script.

use super::inquiry::Inquiry;
use super::proposals::Proposals;
use crate::error::Result;
use crate::search::expansion::Basis;
use crate::search::query::pieces::PieceKind;
use crate::term::Spelling;

const MOST_WORDS: usize = 6;
/// Words that share less have only an ending or a syllable in common.
const LEAST_LIKENESS: f32 = 0.35;

pub(super) fn words<'a>(inquiry: &Inquiry<'a>, found: &mut Proposals<'a>) -> Result<()> {
    let Inquiry { search, piece, .. } = inquiry;
    if piece.kind != PieceKind::Word || !inquiry.wants_suggestions() {
        return Ok(());
    }
    let own = Spelling::new(&piece.text, search.pair.source());
    let grams: Vec<_> = own.grams.iter().map(|gram| (gram.key, 1.0)).collect();
    for term in search.pair.sharing(&grams, MOST_WORDS)? {
        if own.similarity(&Spelling::new(term.text, term.lang)) >= LEAST_LIKENESS {
            found.add_term(term, Basis::Suggested);
        }
    }
    Ok(())
}
