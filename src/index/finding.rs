//! Finding stored terms by their start, or in spite of slips.

use super::Snapshot;
use super::matching::Side;
use crate::error::Result;
use crate::rank::Phrase;
use crate::store::{Probe, TermId};
use crate::term::key::Keys;
use crate::term::{Lang, Record, Status, Term, limits};

/// A term that is no slip for the text is still found if it has this share of its n-grams.
const LEAST_SHARED: f32 = 0.6;

impl Snapshot {
    /// The terms that start with a text, whatever its case, accents and hyphens, in alphabetical
    /// order. Forbidden terms are left out. The cost grows with `limit`, not with the index.
    pub fn complete(&self, lang: impl AsRef<str>, prefix: &str, limit: usize) -> Result<Vec<Term>> {
        let side = self.side(lang.as_ref(), prefix)?;
        let mut start = Keys::new(prefix, &side.lang).plain;
        if prefix.ends_with([' ', '-']) && !start.trim_end_matches('-').is_empty() {
            start = format!("{} ", start.trim_end_matches('-'));
        }
        let is_offered = |id| {
            Ok(side.lexicon.is_used(id, |used| side.serves(used) && used.is_offered())?
                && !side.forbids(id)?)
        };
        let ids = side.lexicon.starting_with(&start, limit, &is_offered)?;
        ids.into_iter().map(|id| self.term(&side, id)).collect()
    }

    /// The terms that a text may be a misspelling or a part of, nearest first. A forbidden term
    /// is found too, and has that status.
    pub fn search_terms(
        &self,
        lang: impl AsRef<str>,
        text: &str,
        limit: usize,
    ) -> Result<Vec<Term>> {
        let side = self.side(lang.as_ref(), text)?;
        let (keys, phrase) = (Keys::new(text, &side.lang), Phrase::new(text, &side.lang, None));
        let edits = match keys.plain.chars().count() {
            3..=5 => 1,
            6..=100 => 2,
            _ => 0,
        };
        let is_listed =
            |id| side.lexicon.is_used(id, |used| side.serves(used) && used.is_listing());
        let mut ids = side.lexicon.find(if edits == 0 {
            Probe::Plain(&keys.plain)
        } else {
            Probe::Fuzzy(&keys.plain, edits)
        })?;
        let alike = phrase.spelt_alike(&side.lexicon, limit.saturating_mul(2), &is_listed)?;
        ids.extend(alike.iter().map(|alike| alike.id));
        ids.sort_unstable();
        ids.dedup();

        let mut found = Vec::new();
        for id in ids {
            let stored = side.lexicon.text(id)?;
            let (other, spelling) =
                (Keys::new(stored, &side.lang), Phrase::new(stored, &side.lang, None).spelling);
            let shared =
                crate::term::spelling::shared(&phrase.spelling.grams, &spelling.grams).count();
            let distance = strsim::osa_distance(&keys.plain, &other.plain);
            let is_near = distance <= edits.into()
                || shared as f32 > LEAST_SHARED * phrase.spelling.grams.len() as f32;
            if is_near && is_listed(id)? {
                found.push((
                    distance.min(3),
                    keys.canonical != other.canonical,
                    usize::MAX - shared,
                    distance,
                    id,
                ));
            }
        }
        found.sort_unstable();
        found.into_iter().take(limit).map(|(.., id)| self.term(&side, id)).collect()
    }

    fn side(&self, lang: &str, text: &str) -> Result<Side> {
        limits::TERM.check(text.len()).map_err(|error| error.within("the text"))?;
        let lang: Lang = lang.parse()?;
        self.require(&lang)?;
        let lexicon = self.commit.lexicon(&lang)?;
        Ok(Side::new(lang, lexicon))
    }

    /// A listed term, as its first concept has it.
    fn term(&self, side: &Side, id: TermId) -> Result<Term> {
        let (text, uses) = (side.lexicon.text(id)?, side.uses(id)?);
        let used = uses
            .into_iter()
            .filter(|used| used.is_listing())
            .min_by_key(|used| !used.is_in_concept());
        let lang = used.map_or(&side.lang, |used| side.tag(used));
        let record = used.map(|used| self.commit.record(used.record)).transpose()?;
        let stored = record
            .iter()
            .flat_map(Record::terms)
            .find(|term| (term.text(), term.lang()) == (text, lang));
        let term = stored.cloned().map_or_else(|| Term::in_lang(lang.clone(), text), Ok)?;
        Ok(if side.forbids(id)? { term.with_status(Status::Forbidden) } else { term })
    }
}
