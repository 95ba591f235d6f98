//! The query's own text, for names, codes and documents in the query's language.

use super::inquiry::Inquiry;
use super::proposals::Proposals;
use crate::error::Result;
use crate::search::expansion::Basis;
use crate::search::query::codes;
use crate::search::query::pieces::PieceKind;

pub(super) fn spellings<'a>(inquiry: &Inquiry<'a>, found: &mut Proposals<'a>) -> Result<()> {
    let Inquiry { search, piece, held, is_held_whole, .. } = *inquiry;
    let source = search.pair.source();
    let is_wanted = match piece.kind {
        PieceKind::Filler | PieceKind::Adjacent => false,
        // Where a harvest lacks these, they are unlikely to be there.
        PieceKind::StopWord | PieceKind::Whole => {
            is_held_whole || !inquiry.part.approved().is_empty()
        }
        _ => true,
    };
    if !is_wanted {
        return Ok(());
    }
    let own = found.add(&piece.text, source, Basis::Original);
    if piece.kind == PieceKind::Verbatim {
        own.vouch(1.0);
    } else if piece.kind == PieceKind::Code {
        own.vouch(1.0);
        let is_held = |name: &str| matches!(search.pair.harvested(name), Ok(Some(_)));
        for spelling in codes::spellings(&piece.text, is_held) {
            found.add(&spelling, source, Basis::Variant).vouch(1.0);
        }
    } else if let Some(held) = held {
        found.add_term(held, Basis::Variant);
    } else {
        own.is_in_host = is_held_whole;
    }
    Ok(())
}
