//! The stored terms that a text may be. `term/key/` has the rules by which two spellings match.

use std::borrow::Cow;
use std::ops::Range;
use std::sync::OnceLock;

use crate::error::Result;
use crate::store::{Lexicon, Probe, TermId, Use};
use crate::term::key::Keys;
use crate::term::words::StopWords;
use crate::term::{Closeness, Lang, limits};

/// The stored terms of one language tag, under all the variants that serve that tag.
pub(crate) struct StoredTerms {
    pub lang: Lang,
    pub lexicon: Lexicon,
    serves: Vec<bool>,
    stop_words: OnceLock<StopWords>,
}

/// A stored term that a query may be.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Match {
    pub id: TermId,
    pub closeness: Closeness,
    /// The probability that the query means this term.
    pub confidence: f32,
}

/// These are conventions, not measurements. A lookup weighs a typo by its evidence.
fn confidence(query: &Keys, stored: &Keys, closeness: Closeness) -> f32 {
    match closeness {
        Closeness::Exact => 1.0,
        Closeness::Case if query.may_be_another_symbol(stored) => 0.4,
        Closeness::Case => 0.99,
        Closeness::Spelling => 0.95,
        Closeness::Inflection => 0.9,
        Closeness::Typo => 0.75,
    }
}

/// Only a contrived query has more dictionary forms than this that start a stored term.
const MOST_BASE_FORMS: usize = 64;

impl StoredTerms {
    pub fn new(lang: Lang, lexicon: Lexicon) -> StoredTerms {
        let serves = lexicon.variants().iter().map(|variant| lang.accepts(variant)).collect();
        StoredTerms { lang, lexicon, serves, stop_words: OnceLock::new() }
    }

    pub fn serves(&self, used: Use) -> bool {
        self.serves.get(usize::from(used.variant)) == Some(&true)
    }

    /// Whether the tag covers every variant that the index has of the language.
    pub fn serves_all(&self) -> bool {
        !self.serves.contains(&false)
    }

    /// The full tag of a use that serves.
    pub fn tag(&self, used: Use) -> &Lang {
        &self.lexicon.variants()[usize::from(used.variant)]
    }

    pub fn uses(&self, id: TermId) -> Result<Vec<Use>> {
        let mut uses = self.lexicon.uses(id)?;
        uses.retain(|&used| self.serves(used));
        Ok(uses)
    }

    /// Whether a live record uses the term in this way, under a tag that serves.
    pub fn is_used(&self, id: TermId, way: impl Fn(Use) -> bool) -> Result<bool> {
        self.lexicon.is_used(id, |used| self.serves(used) && way(used))
    }

    /// The match keys of a stored term.
    pub fn keys(&self, id: TermId) -> Result<Keys> {
        Ok(Keys::new(self.lexicon.text(id)?, &self.lang))
    }

    /// The listed terms at these positions, in the order that they were added.
    pub fn page(&self, positions: Range<usize>) -> Result<Vec<TermId>> {
        let mut ids = Vec::new();
        for id in 0..self.lexicon.len() {
            if ids.len() >= positions.end {
                break;
            }
            if self.is_used(id, Use::is_listing)? {
                ids.push(id);
            }
        }
        ids.drain(..positions.start.min(ids.len()));
        Ok(ids)
    }

    /// The stored terms that the query may be, nearest first. A query that is stored as it stands
    /// is no misspelling of another.
    pub fn matches(&self, query: &Keys) -> Result<Vec<Match>> {
        if query.canonical.len() > limits::TERM.most {
            return Ok(Vec::new());
        }
        let mut matches = self.forms(query)?;
        if matches.is_empty() && query.may_be_misspelt() {
            matches = self.probe(query, &[Probe::Fuzzy(&query.plain, 1)])?;
        }
        Ok(matches)
    }

    /// The stored terms that the query is a form of, nearest first. Typos do not count.
    pub fn forms(&self, query: &Keys) -> Result<Vec<Match>> {
        self.forms_with(query, &self.base_forms(query)?)
    }

    /// The [forms](Self::forms) of a stretch of running text. Such text is full of little words and
    /// of verbs, which a stemmer joins to longer nouns: Turkish `için` is no form of `içinde`.
    pub fn forms_in_text(&self, query: &Keys, bases: &[[String; 2]]) -> Result<Vec<Match>> {
        let mut matches = Vec::new();
        for found in self.forms_with(query, bases)? {
            let is_doubtful = found.closeness == Closeness::Inflection && {
                let stored = self.keys(found.id)?;
                let stop_words = self.stop_words.get_or_init(|| StopWords::new(&self.lang));
                stop_words.has(&query.canonical) && !stop_words.has(&stored.canonical)
                    || query.morphology.is_overstemmed && !query.shares_a_base_with(&stored)
            };
            if !is_doubtful {
                matches.push(found);
            }
        }
        Ok(matches)
    }

    fn forms_with(&self, query: &Keys, bases: &[[String; 2]]) -> Result<Vec<Match>> {
        let rejoined = query.loosen(&query.stemmed);
        let mut probes = vec![
            Probe::Plain(&query.plain),
            Probe::Stemmed(&query.stemmed),
            Probe::Loose(&query.loose),
        ];
        if rejoined != query.loose {
            probes.push(Probe::Loose(&rejoined));
        }
        for [plain, loose] in bases {
            probes.extend([Probe::Plain(plain), Probe::Loose(loose)]);
        }
        let mut matches = self.probe(query, &probes)?;
        matches.retain(|found| found.closeness <= Closeness::Inflection);
        Ok(matches)
    }

    /// The plain and loose keys of those of the query's dictionary forms that start a stored term.
    /// They are built a word at a time, so that their number does not multiply.
    pub fn base_forms(&self, query: &Keys) -> Result<Vec<[String; 2]>> {
        if !query.has_bases() {
            return Ok(Vec::new());
        }
        let mut starts = vec![<[String; 2]>::default()];
        for bases in query.bases() {
            let mut longer = Vec::new();
            for ([start, _], base) in
                starts.iter().flat_map(|start| bases.iter().map(move |base| (start, base)))
            {
                let plain = if start.is_empty() { base.clone() } else { format!("{start} {base}") };
                let loose = query.loosen(&plain);
                if longer.len() < MOST_BASE_FORMS
                    && (self.lexicon.continues(Probe::Loose(&loose))?
                        || loose != plain && self.lexicon.continues(Probe::Plain(&plain))?)
                {
                    longer.push([plain, loose]);
                }
            }
            starts = longer;
            if starts.is_empty() {
                break;
            }
        }
        Ok(starts)
    }

    fn probe(&self, query: &Keys, probes: &[Probe<'_>]) -> Result<Vec<Match>> {
        let mut ids = Vec::new();
        for &probe in probes {
            ids.extend(self.lexicon.find(probe)?);
        }
        ids.sort_unstable();
        ids.dedup();
        let mut matches = Vec::new();
        for id in ids {
            if !self.is_used(id, |_| true)? {
                continue;
            }
            // Making the keys is much of a stored lookup's time.
            let is_query = self.lexicon.text(id)? == query.canonical;
            let stored = if is_query { Cow::Borrowed(query) } else { Cow::Owned(self.keys(id)?) };
            if let Some(closeness) = query.closeness(&stored) {
                let confidence = confidence(query, &stored, closeness);
                matches.push(Match { id, closeness, confidence });
            }
        }
        matches.sort_by_key(|found| found.closeness);
        Ok(matches)
    }

    /// The stored terms that are this text, in any letter case.
    pub fn spellings_of(&self, text: &str) -> Result<Vec<TermId>> {
        let keys = Keys::new(text, &self.lang);
        let mut matches = self.probe(&keys, &[Probe::Plain(&keys.plain)])?;
        matches.retain(|found| found.closeness <= Closeness::Case);
        Ok(matches.iter().map(|found| found.id).collect())
    }

    /// Whether a decision may name the text, in any letter case.
    pub fn is_decided(&self, text: &str) -> Result<bool> {
        for id in self.spellings_of(text)? {
            if self.lexicon.is_used(id, Use::is_decided)? {
                return Ok(true);
            }
        }
        Ok(false)
    }

    /// Whether a concept forbids the term, in any letter case, and none approves this spelling.
    pub fn forbids(&self, id: TermId) -> Result<bool> {
        if !self.lexicon.may_forbid() || self.is_used(id, Use::is_in_concept)? {
            return Ok(false);
        }
        for id in self.spellings_of(self.lexicon.text(id)?)? {
            if self.is_used(id, Use::is_forbidden)? {
                return Ok(true);
            }
        }
        Ok(false)
    }
}
