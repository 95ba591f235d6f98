//! The sources of a span's candidates. No source weighs what it finds.

mod background;
mod compounds;
mod guesses;
pub(crate) mod inquiry;
mod near;
mod own;
pub(crate) mod proposals;
mod spelt_alike;
mod stand_in;
mod termbase;

use self::inquiry::Inquiry;
use self::proposals::Proposals;
use crate::error::Result;

type CandidateSource = for<'a> fn(&Inquiry<'a>, &mut Proposals<'a>) -> Result<()>;

/// A source sees what those before it have found.
const SOURCES: [CandidateSource; 9] = [
    termbase::approved,
    own::spellings,
    near::terms,
    spelt_alike::words,
    termbase::listed,
    background::translations,
    compounds::words,
    guesses::typos,
    guesses::completions,
];

/// The candidates of one piece of a query.
pub(crate) fn propose<'a>(inquiry: &Inquiry<'a>) -> Result<Proposals<'a>> {
    let mut found = Proposals::default();
    SOURCES.iter().try_for_each(|source| source(inquiry, &mut found))?;
    Ok(found)
}
