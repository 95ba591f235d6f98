//! The translations that a dictionary or a memory has, in the forms that the host uses.

use super::inquiry::Inquiry;
use super::proposals::{Proposal, Proposals};
use crate::error::Result;
use crate::search::expansion::Basis;
use crate::search::features::SearchFeature::*;
use crate::store::Probe;
use crate::term::key::Keys;

/// A large dictionary has hundreds of senses for a common word.
const MOST_SENSES: usize = 32;

pub(super) fn translations<'a>(inquiry: &Inquiry<'a>, found: &mut Proposals<'a>) -> Result<()> {
    let pair = &inquiry.search.pair;
    if !inquiry.wants_suggestions() {
        return Ok(());
    }
    let senses = inquiry.search.background.senses(inquiry.part.keys())?;
    for sense in senses.iter().take(MOST_SENSES) {
        let note = |proposal: &mut Proposal<'a>| {
            proposal.note(Known, 1.0);
            proposal.note(KnownShare, sense.share.sqrt());
            proposal.note(KnownBack, sense.share_back.sqrt());
            proposal.note(KnownForm, sense.is_same_form.into());
        };
        let stems = Keys::new(sense.text, pair.target()).stemmed;
        let forms = pair.harvested_by(Probe::Stemmed(&stems))?;
        forms.iter().for_each(|&form| note(found.add_term(form, Basis::Suggested)));
        if forms.is_empty() {
            // The host may have the text as a phrase, or inside its compounds.
            let mut has_words = stems.contains(' ');
            for stem in stems.split(' ') {
                has_words = has_words && !pair.harvested_by(Probe::Stemmed(stem))?.is_empty();
            }
            let proposal = found.add(sense.text, pair.target(), Basis::Suggested);
            proposal.is_in_host |= has_words;
            note(proposal);
        }
    }
    Ok(())
}
