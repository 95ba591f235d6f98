//! Finding stored terms by their position, by their start, or in spite of typos.

use std::cmp::Reverse;
use std::ops::Range;

use super::stored_terms::StoredTerms;
use crate::error::Result;
use crate::index::Snapshot;
use crate::rank::Phrase;
use crate::store::{Probe, TermId, Use};
use crate::term::key::Keys;
use crate::term::{Lang, Spelling, Status, Term, limits, spelling};

/// A term that is no typo for the text is still found if it has this share of its n-grams.
const LEAST_SHARED: f32 = 0.6;

impl Snapshot {
    /// The terms of a language at these positions, in the order that they were added. A forbidden
    /// term is listed too, and has that status.
    pub fn list_terms(&self, lang: impl AsRef<str>, positions: Range<usize>) -> Result<Vec<Term>> {
        let terms = self.stored_terms(lang.as_ref(), "")?;
        terms.page(positions)?.into_iter().map(|id| self.term(&terms, id)).collect()
    }

    /// The terms that start with a text, whatever its case, accents and hyphens, in alphabetical
    /// order. Forbidden terms are left out. The cost grows with `limit`, not with the index.
    ///
    /// ```
    /// # use termbridge::{Model, Term, Writer};
    /// # let folder = tempfile::tempdir()?;
    /// # let mut writer = Writer::create(folder.path().join("wind.tb"), Model::none())?;
    /// # writer.accept(Term::new("en", "hub")?, Term::new("fr", "moyeu")?)?;
    /// # writer.commit()?;
    /// # let snapshot = writer.snapshot();
    /// assert_eq!(snapshot.complete("fr", "MOY", 10)?[0].text(), "moyeu");
    /// # Ok::<(), Box<dyn std::error::Error>>(())
    /// ```
    pub fn complete(&self, lang: impl AsRef<str>, prefix: &str, limit: usize) -> Result<Vec<Term>> {
        let terms = self.stored_terms(lang.as_ref(), prefix)?;
        let mut start = Keys::new(prefix, &terms.lang).plain;
        if prefix.ends_with([' ', '-']) && !start.trim_end_matches('-').is_empty() {
            start = format!("{} ", start.trim_end_matches('-'));
        }
        let is_offered = |id| Ok(terms.is_used(id, Use::is_offered)? && !terms.forbids(id)?);
        let ids = terms.lexicon.starting_with(&start, limit, &is_offered)?;
        ids.into_iter().map(|id| self.term(&terms, id)).collect()
    }

    /// The terms that a text may be a misspelling or a part of, nearest first. A forbidden term is
    /// found too, and has that status.
    ///
    /// ```
    /// # use termbridge::{Model, Term, Writer};
    /// # let folder = tempfile::tempdir()?;
    /// # let mut writer = Writer::create(folder.path().join("wind.tb"), Model::none())?;
    /// # writer.accept(Term::new("en", "hub")?, Term::new("fr", "moyeu")?)?;
    /// # writer.commit()?;
    /// # let snapshot = writer.snapshot();
    /// assert_eq!(snapshot.search_terms("fr", "moyue", 10)?[0].text(), "moyeu");
    /// # Ok::<(), Box<dyn std::error::Error>>(())
    /// ```
    pub fn search_terms(
        &self,
        lang: impl AsRef<str>,
        text: &str,
        limit: usize,
    ) -> Result<Vec<Term>> {
        let terms = self.stored_terms(lang.as_ref(), text)?;
        let (keys, phrase) = (Keys::new(text, &terms.lang), Phrase::new(text, &terms.lang, None));
        let edits = match keys.plain.chars().count() {
            3..=5 => 1,
            6..=100 => 2,
            _ => 0,
        };
        let is_listed = |id| terms.is_used(id, Use::is_listing);
        let probe =
            if edits == 0 { Probe::Plain(&keys.plain) } else { Probe::Fuzzy(&keys.plain, edits) };
        let mut ids = terms.lexicon.find(probe)?;
        let alike = phrase.spelt_alike(&terms.lexicon, limit.saturating_mul(2), &is_listed)?;
        ids.extend(alike.iter().map(|alike| alike.id));
        ids.sort_unstable();
        ids.dedup();

        let mut found = Vec::new();
        for id in ids {
            let grams = Spelling::new(terms.lexicon.text(id)?, &terms.lang).grams;
            let shared = spelling::shared(&phrase.spelling.grams, &grams).count();
            let other = terms.keys(id)?;
            let distance = strsim::osa_distance(&keys.plain, &other.plain);
            let is_near = distance <= edits.into()
                || shared as f32 > LEAST_SHARED * phrase.spelling.grams.len() as f32;
            if is_near && is_listed(id)? {
                let differs = keys.canonical != other.canonical;
                found.push((distance.min(3), differs, Reverse(shared), distance, id));
            }
        }
        found.sort_unstable();
        found.into_iter().take(limit).map(|(.., id)| self.term(&terms, id)).collect()
    }

    /// The stored terms of a language, in which to look for a text no longer than a term.
    pub(super) fn stored_terms(&self, lang: &str, text: &str) -> Result<StoredTerms> {
        limits::TERM.check(text.len()).map_err(|error| error.within("the text"))?;
        let lang: Lang = lang.parse()?;
        self.require(&lang)?;
        let lexicon = self.commit.lexicon(&lang)?;
        Ok(StoredTerms::new(lang, lexicon))
    }

    /// A listed term, as its first concept has it.
    fn term(&self, terms: &StoredTerms, id: TermId) -> Result<Term> {
        let (text, uses) = (terms.lexicon.text(id)?, terms.uses(id)?);
        let listings = uses.into_iter().filter(|used| used.is_listing());
        let used = listings.min_by_key(|used| !used.is_in_concept());
        let lang = used.map_or(&terms.lang, |used| terms.tag(used));
        let record = used.map(|used| self.commit.record(used.record)).transpose()?;
        let of_record = record.as_ref().map_or(&[][..], |record| record.terms());
        let stored = of_record.iter().find(|term| (term.text(), term.lang()) == (text, lang));
        let term = stored.cloned().map_or_else(|| Term::in_lang(lang.clone(), text), Ok)?;
        Ok(if terms.forbids(id)? { term.with_status(Status::Forbidden) } else { term })
    }
}
