//! The lookups in a pair that only the expansion of a query needs.

use std::sync::Arc;

use crate::error::Result;
use crate::index::lookup::pair::PairState;
use crate::index::lookup::query::Query;
use crate::index::matching::typos::LEAST_TYPO_CONFIDENCE;
use crate::index::{Answer, Pair};
use crate::math::{Vector, VectorRef};
use crate::store::{Centre, PassageTable, Search, TermId};
use crate::term::key::{self, Keys};
use crate::term::words::letters;
use crate::term::{Closeness, Lang, Record, Spelling, spelling};

/// The terms that are looked through for the compounds of one word.
const COMPOUND_CANDIDATES: usize = 200;

/// A part of a query that has been looked for among the stored terms. No typo is allowed for.
pub(crate) struct Recognised {
    query: Query,
    /// The stored vector, if the part is a stored term.
    pub vector: Option<Vector>,
}

impl Recognised {
    pub fn approved(&self) -> &Answer {
        &self.query.rulings.answer
    }

    pub fn is_stored(&self) -> bool {
        !self.query.matches.is_empty()
    }
}

/// A term of the target language.
#[derive(Clone, Copy)]
pub(crate) struct Neighbour<'a> {
    pub text: &'a str,
    pub lang: &'a Lang,
    pub vector: Option<VectorRef<'a>>,
    /// How rare the term is in a host's documents, or `None` if no host has the term.
    pub rarity: Option<u8>,
    /// Whether a glossary or a term list has the term.
    pub is_listed: bool,
}

impl Pair {
    /// Whether the termbase says of a stored term that it is not translated.
    pub(crate) fn keeps(&self, term: &str) -> Result<bool> {
        let PairState { snapshot, source, .. } = &*self.shared;
        let uses = source.lexicon.id_of(term)?.map(|id| source.uses(id)).transpose()?;
        for used in uses.into_iter().flatten().filter(|used| used.is_in_concept()) {
            if matches!(snapshot.commit.record(used.record)?, Record::Concept(concept) if concept.keeps(term))
            {
                return Ok(true);
            }
        }
        Ok(false)
    }

    pub(crate) fn recognise_part(&self, text: &str) -> Result<Recognised> {
        let source = &self.shared.source;
        let keys = Keys::new(text, &source.lang);
        let matches = source.forms_in_text(&keys, &source.base_forms(&keys)?)?;
        let vector = matches.first().map(|found| source.lexicon.vector(found.id)).transpose()?;
        let vector = vector.flatten().map(VectorRef::to_owned);
        Ok(Recognised { query: self.rule(keys, matches)?, vector })
    }

    /// The stored terms that a word which is not stored may be a typo for.
    pub(crate) fn near_spellings(&self, word: &str) -> Result<Vec<String>> {
        let source = &self.shared.source;
        let (keys, mut spellings) = (Keys::new(word, &source.lang), Vec::new());
        for found in source.matches(&keys)? {
            if found.closeness == Closeness::Typo
                && source.typo_confidence(&keys, found, &|_| None)? >= LEAST_TYPO_CONFIDENCE
            {
                spellings.push(source.lexicon.text(found.id)?.to_owned());
            }
        }
        Ok(spellings)
    }

    /// The ranking's answer for a part.
    pub(crate) fn rank_part(&self, part: Recognised, vector: Option<Vector>) -> Result<Answer> {
        self.answer(part.query, vector)
    }

    pub(crate) fn encodes(&self) -> bool {
        self.shared.snapshot.model.encodes()
    }

    /// One run of the model, on phrases of the source language.
    pub(crate) fn encode_parts(&self, texts: &[&str]) -> Result<Vec<Option<Vector>>> {
        let PairState { snapshot, source, .. } = &*self.shared;
        let phrases: Vec<String> = texts.iter().map(|text| key::canonical(text)).collect();
        let phrases: Vec<&str> = phrases.iter().map(String::as_str).collect();
        snapshot.threads.run_query(|| snapshot.model.encode(&source.lang, &phrases))
    }

    pub(crate) fn general_centre(&self) -> Option<&Centre> {
        self.shared.snapshot.commit.settings().general_centre.as_ref()
    }

    /// The summed vectors of the source's and the target's single words, and their numbers.
    pub(crate) fn word_sums(&self) -> Result<[(Vec<f32>, f32); 2]> {
        Ok([self.shared.source.lexicon.word_sum()?, self.shared.target.lexicon.word_sum()?])
    }

    /// The target terms that are nearest to a probe, nearest first.
    pub(crate) fn neighbours(
        &self,
        probe: VectorRef<'_>,
        limit: usize,
    ) -> Result<Vec<Neighbour<'_>>> {
        let lexicon = &self.shared.target.lexicon;
        let search = Search { limit, ef: (!self.request.exact).then_some(limit) };
        let is_offered = |id| lexicon.is_used(id, |used| self.offers(used));
        let nearest = lexicon.nearest(probe, search, &is_offered)?;
        nearest.iter().map(|near| self.neighbour(near.id)).collect()
    }

    /// The commonest harvested word that is spelt as `word` is, in any letter case.
    pub(crate) fn harvested(&self, word: &str) -> Result<Option<Neighbour<'_>>> {
        let spellings = self.shared.target.spellings_of(word)?.into_iter();
        let found = spellings.map(|id| self.neighbour(id)).collect::<Result<Vec<_>>>()?;
        Ok(found.into_iter().filter(|near| near.rarity.is_some()).min_by_key(|near| near.rarity))
    }

    /// Whether a glossary or a term list has this target term, and not a host alone.
    pub(crate) fn is_listed(&self, term: &str) -> Result<bool> {
        let id = self.shared.target.lexicon.id_of(term)?;
        id.map_or(Ok(false), |id| Ok(self.neighbour(id)?.is_listed))
    }

    fn neighbour(&self, id: TermId) -> Result<Neighbour<'_>> {
        let PairState { snapshot, target, .. } = &*self.shared;
        let mut uses = target.lexicon.uses(id)?;
        uses.retain(|&used| self.offers(used));
        let harvested = uses.iter().find(|used| used.is_harvested());
        Ok(Neighbour {
            text: target.lexicon.text(id)?,
            lang: uses.first().map_or(&target.lang, |&used| target.tag(used)),
            vector: target.lexicon.vector(id)?,
            rarity: harvested.map(|used| snapshot.commit.rarity(used.record)).transpose()?,
            is_listed: uses.iter().any(|used| !used.is_harvested()),
        })
    }

    /// Whether a person has rejected the term as a translation of the part.
    pub(crate) fn rejects(&self, part: &Recognised, term: &str) -> bool {
        let rejected = &part.query.rulings.rejected;
        !rejected.is_empty() && rejected.contains(&key::folded(term, self.target()))
    }

    /// The passages of a collection in the target language.
    pub(crate) fn passages(&self, collection: &str) -> Option<Arc<PassageTable>> {
        let mut all = self.shared.snapshot.commit.passages();
        let found = all.find(|(entry, _)| {
            entry.collection == collection && self.target().accepts(&entry.lang)
        });
        found.map(|(_, table)| table.clone())
    }

    /// The stored target words that have `word` inside them, shortest first.
    pub(crate) fn compounds(&self, word: &str, limit: usize) -> Result<Vec<String>> {
        let target = &self.shared.target;
        let Keys { stemmed, plain, .. } = Keys::new(word, &target.lang);
        // The n-grams that do not depend on where the word starts and ends.
        let alone = Spelling::new(&stemmed, &target.lang);
        let inside = Spelling::new(&format!("a{stemmed}a"), &target.lang);
        let shared = spelling::shared(&alone.grams, &inside.grams);
        let grams: Vec<_> = shared.map(|(at, _)| (alone.grams[at].key, 1.0)).collect();
        let is_listed =
            |id| target.lexicon.is_used(id, |used| target.serves(used) && used.is_listing());

        let mut compounds = Vec::new();
        for found in target.lexicon.sharing(&grams, COMPOUND_CANDIDATES, &is_listed)? {
            let text = target.lexicon.text(found.id)?;
            if !text.contains(' ') && text.len() > word.len() && compounds.len() < limit {
                let whole = key::unaccented(&key::folded(text, &target.lang));
                let ending = plain.chars().count().saturating_sub(stemmed.chars().count());
                if is_compound(&whole, &stemmed, ending) {
                    compounds.push(text.to_owned());
                }
            }
        }
        Ok(compounds)
    }
}

/// Whether what stands around a stem is more than an ending, and enough to be a word.
fn is_compound(whole: &str, stem: &str, ending: usize) -> bool {
    letters(stem) >= 3
        && whole.match_indices(stem).any(|(at, _)| {
            match (letters(&whole[..at]), letters(&whole[at + stem.len()..])) {
                (0, after) => after >= ending + 4,
                (before, after) => before >= 3 && (letters(stem) > 3 || after <= ending + 1),
            }
        })
}
