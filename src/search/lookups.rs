//! The lookups in a pair that only the expansion of a query needs.

use std::sync::OnceLock;

use once_cell::sync::OnceCell;

use super::centres::Centres;
use super::expansion::DocumentProfile;
use super::negation::Negators;
use crate::error::Result;
use crate::index::lookup::pair::PairState;
use crate::index::lookup::query::Query;
use crate::index::{Answer, Background, Pair, PreparedWords};
use crate::math::{Vector, VectorRef};
use crate::store::{Probe, Search, TermId};
use crate::term::key::{self, Keys};
use crate::term::words::StopWords;
use crate::term::{Closeness, Lang, Record, Spelling};

/// The least confidence of a typo that a search mends, and the most that it is given.
const MENDED: [f32; 2] = [0.5, 0.85];

/// All that the ranking has judged, since they are weighed anew.
const HITS: usize = 48;
const MOST_SPELT_ALIKE: usize = 6;
/// Words that share less have only an ending or a syllable in common.
const LEAST_LIKENESS: f32 = 0.35;
/// The languages whose words, as a tokenizer cuts them, may have others inside.
const UNSPACED: [&str; 3] = ["ja", "th", "zh"];

/// A pair of languages, with what every query through it needs.
#[derive(Debug)]
pub(crate) struct SearchPair {
    pub pair: Pair,
    pub background: Background,
    pub prepared: PreparedWords,
    pub source_stop_words: StopWords,
    pub target_stop_words: StopWords,
    pub source_negators: Negators,
    pub target_negators: Negators,
    /// Worked out at the first query that has a vector.
    pub centres: OnceLock<Centres>,
    mixture: OnceLock<f32>,
    documents: OnceCell<DocumentProfile>,
}

impl SearchPair {
    pub fn new(pair: Pair) -> SearchPair {
        let background = pair.shared.snapshot.background(pair.source(), pair.target());
        SearchPair::with_background(pair, background)
    }

    pub fn with_background(pair: Pair, background: Background) -> SearchPair {
        let (source, target) = (pair.source(), pair.target());
        SearchPair {
            background,
            prepared: pair.shared.snapshot.prepared_words(source),
            source_stop_words: StopWords::new(source),
            target_stop_words: StopWords::new(target),
            source_negators: Negators::of(source),
            target_negators: Negators::of(target),
            centres: OnceLock::new(),
            mixture: OnceLock::new(),
            documents: OnceCell::new(),
            pair: pair.limit(HITS),
        }
    }

    /// A word of each language, in a phrase that shows the encoder which language that is. `ohne Gift`
    /// is about poison and `without Gift` is not, while a name means the same in both.
    pub fn in_phrases(&self, [source, target]: [&str; 2]) -> Option<[String; 2]> {
        let (before_source, before_target) =
            self.source_negators.preposition().zip(self.target_negators.preposition())?;
        Some([format!("{before_source} {source}"), format!("{before_target} {target}")])
    }

    pub fn is_unspaced(&self) -> bool {
        UNSPACED.contains(&self.pair.target().language())
    }

    /// Whether a word of the documents may have other words inside.
    pub fn has_compounds(&self) -> bool {
        key::joins_words(self.pair.target()) || self.is_unspaced()
    }

    /// The few target terms that sound most like a word, each with its likeness.
    pub fn spelt_like(&self, word: &str) -> Result<Vec<(Neighbour<'_>, f32)>> {
        let own = Spelling::new(word, self.pair.source());
        let grams: Vec<_> = own.grams.iter().map(|gram| (gram.key, 1.0)).collect();
        let terms = self.pair.sharing(&grams, MOST_SPELT_ALIKE)?.into_iter();
        let terms = terms.map(|term| (term, own.similarity(&Spelling::new(term.text, term.lang))));
        Ok(terms.filter(|&(_, likeness)| likeness >= LEAST_LIKENESS).collect())
    }

    /// Reads every harvested term's rarity, the first time that it is called.
    pub(super) fn documents(&self) -> Result<&DocumentProfile> {
        self.documents.get_or_try_init(|| {
            let PairState { snapshot, target, .. } = &*self.pair.shared;
            let mut mean_words = 0.0;
            for used in target.lexicon.uses_since(0)?.iter().filter(|used| used.is_harvested()) {
                mean_words += 0.5f32.powi(snapshot.commit.rarity(used.record)?.into());
            }
            Ok(DocumentProfile { lang: target.lang.clone(), mean_words })
        })
    }

    /// How much of the host is in the queries' language: the share of its documents that have the
    /// fifth commonest of that language's own stop words. Fewer may be there by chance.
    pub fn mixture(&self) -> Result<f32> {
        if let Some(&known) = self.mixture.get() {
            return Ok(known);
        }
        let mut rarities = Vec::new();
        for word in self.source_stop_words.iter().filter(|word| !self.target_stop_words.has(word)) {
            rarities.extend(self.pair.harvested(word)?.and_then(|held| held.rarity));
        }
        rarities.sort_unstable();
        let share = rarities.get(4).map_or(0.0, |&rarity| 0.5f32.powi(rarity.into()));
        Ok(*self.mixture.get_or_init(|| share))
    }
}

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

    /// Whether a person has rejected a term as a translation of the part, in any of the forms that
    /// a stemmer would join.
    pub fn rejects(&self, term: &str, lang: &Lang) -> bool {
        let stem = |text: &str| Keys::new(text, lang).stemmed;
        self.query.rulings.rejected.iter().any(|rejected| stem(rejected) == stem(term))
    }

    pub fn keys(&self) -> &Keys {
        &self.query.keys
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

    /// The stored terms that a word which is not stored may be a typo for, each with its confidence.
    pub(crate) fn near_spellings(&self, word: &Keys) -> Result<Vec<(&str, f32)>> {
        let (source, mut spellings) = (&self.shared.source, Vec::new());
        let matches = source.matches(word)?.into_iter();
        for found in matches.filter(|found| found.closeness == Closeness::Typo) {
            let confidence = source.misspelling(word, found.id)?.probability(None);
            if confidence >= MENDED[0] {
                spellings.push((source.lexicon.text(found.id)?, confidence.min(MENDED[1])));
            }
        }
        Ok(spellings)
    }

    /// The stored words of either language that start so.
    pub(crate) fn starting_with(&self, start: &Keys, limit: usize) -> Result<Vec<&str>> {
        let mut words = Vec::new();
        for terms in [&self.shared.source, &self.shared.target] {
            let lexicon = &terms.lexicon;
            let is_word = |id| Ok(lexicon.is_live(id)? && !lexicon.text(id)?.contains(' '));
            for id in lexicon.starting_with(&start.plain, limit, &is_word)? {
                words.push(lexicon.text(id)?);
            }
        }
        Ok(words)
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
        snapshot.model.load_for_search()?;
        snapshot.threads.run_query(|| snapshot.model.encode(&source.lang, &phrases))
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

    /// The target terms that have the most of these n-grams for their length, best first.
    fn sharing(&self, grams: &[(u32, f32)], limit: usize) -> Result<Vec<Neighbour<'_>>> {
        let lexicon = &self.shared.target.lexicon;
        let is_offered = |id| lexicon.is_used(id, |used| self.offers(used));
        let found = lexicon.sharing(grams, limit, &is_offered)?;
        found.iter().map(|found| self.neighbour(found.id)).collect()
    }

    /// The shortest target terms that have these n-grams, and a text that is wanted.
    pub(crate) fn having(
        &self,
        grams: &[u32],
        limit: usize,
        is_wanted: impl Fn(&str) -> bool,
    ) -> Result<Vec<Neighbour<'_>>> {
        let (lexicon, mut terms) = (&self.shared.target.lexicon, Vec::new());
        let is_offered = |id| lexicon.is_used(id, |used| self.offers(used));
        for found in lexicon.having(grams, limit, &is_offered)? {
            if is_wanted(lexicon.text(found.id)?) {
                terms.push(self.neighbour(found.id)?);
            }
        }
        Ok(terms)
    }

    /// The commonest harvested word that is spelt as `word` is, in any letter case.
    pub(crate) fn harvested(&self, word: &str) -> Result<Option<Neighbour<'_>>> {
        let keys = Keys::new(word, self.target());
        let mut found = self.harvested_by(Probe::Plain(&keys.plain))?;
        found.retain(|term| key::folded(term.text, self.target()) == keys.folded);
        Ok(found.into_iter().min_by_key(|term| term.rarity))
    }

    /// The harvested terms that have a match key.
    pub(crate) fn harvested_by(&self, probe: Probe<'_>) -> Result<Vec<Neighbour<'_>>> {
        let ids = self.shared.target.lexicon.find(probe)?.into_iter();
        let mut found = ids.map(|id| self.neighbour(id)).collect::<Result<Vec<_>>>()?;
        found.retain(|term| term.rarity.is_some());
        Ok(found)
    }

    /// The target term of this very spelling.
    pub(crate) fn target_term(&self, text: &str) -> Result<Option<Neighbour<'_>>> {
        self.shared.target.lexicon.id_of(text)?.map(|id| self.neighbour(id)).transpose()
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
}
