//! The translations that people approved, and the listed terms that lookups suggest.

use super::inquiry::Inquiry;
use super::proposals::Proposals;
use crate::error::Result;
use crate::index::Origin;
use crate::search::expansion::Basis;
use crate::search::features::SearchFeature::*;
use crate::search::query::pieces::PieceKind;
use crate::term::Status;

/// Documents use a term that people advise against, but less often than the others.
const ADVISED_AGAINST: f32 = 0.8;
/// A listed term is searched for from this confidence on.
const CONFIDENT: f32 = 0.15;

pub(super) fn approved<'a>(inquiry: &Inquiry<'a>, found: &mut Proposals<'a>) -> Result<()> {
    let pair = &inquiry.search.pair;
    if matches!(inquiry.piece.kind, PieceKind::Verbatim | PieceKind::Adjacent) {
        return Ok(());
    }
    for hit in inquiry.part.approved().iter().filter(|hit| pair.is_sure_enough(hit.confidence())) {
        let terms = hit.concept().into_iter().flat_map(|concept| concept.terms());
        let forbidden = terms.filter(|term| term.is_forbidden() && hit.lang().accepts(term.lang()));
        let forbidden = forbidden.map(|term| (term.text(), term.lang(), term.status()));
        for (text, lang, status) in
            [(hit.term(), hit.lang(), hit.status())].into_iter().chain(forbidden)
        {
            let is_advised = !matches!(status, Some(Status::Deprecated | Status::Forbidden));
            let proposal = found.add(text, lang, Basis::Approved);
            proposal.vouch(hit.confidence() * if is_advised { 1.0 } else { ADVISED_AGAINST });
            // To the model, an approved pair is the surest that a dictionary could have.
            [Known, KnownShare, KnownBack, KnownForm]
                .into_iter()
                .for_each(|known| proposal.note(known, 1.0));
        }
    }
    Ok(())
}

/// The ranking costs several times as much as the walk, so it runs only if that met a listed term.
pub(super) fn listed<'a>(inquiry: &Inquiry<'a>, found: &mut Proposals<'a>) -> Result<()> {
    let Inquiry { search, piece, vector, .. } = inquiry;
    let has_listed = found.all.iter().any(|one| one.term.is_some_and(|term| term.is_listed));
    let is_by_spelling = vector.is_none() && !piece.is_stop_word();
    if !inquiry.wants_suggestions() || !(has_listed || is_by_spelling) {
        return Ok(());
    }
    let answer = search.pair.rank_part(search.pair.recognise_part(&piece.text)?, vector.clone())?;
    for hit in answer.iter().filter(|hit| hit.origin() == Origin::Suggested) {
        // One word for several mostly translates a part of them, and that part has its own span.
        let covers = piece.is_unit() || hit.term().contains(' ') || search.has_compounds();
        if hit.confidence() >= CONFIDENT
            && covers
            && let Some(term) = search.pair.target_term(hit.term())?.filter(|term| term.is_listed)
        {
            found.add_term(term, Basis::Suggested).vouch(hit.confidence());
        }
    }
    Ok(())
}
