//! What expanding a search query asks of a pair.

use std::ops::Range;

use super::pair::{Query, Shared};
use super::{Answer, Pair, Spot};
use crate::error::Result;
use crate::math::{Vector, VectorRef};
use crate::store::Probe;
use crate::term::key::{self, Keys};
use crate::term::{Closeness, Spelling, spelling, words};

/// The terms that are looked through for the compounds of one word.
const COMPOUND_CANDIDATES: usize = 200;

/// A word of a query, or a run of them.
pub(crate) struct Part<'a> {
    pub text: &'a str,
    /// For a run, the positions of the parts that are its words.
    pub words: Range<usize>,
    pub wants_suggestions: bool,
    /// A stop word is not worth running the model for.
    pub is_minor: bool,
}

impl Pair {
    pub(crate) fn has_vectors(&self) -> bool {
        self.shared.snapshot.model().is_some()
    }

    pub(crate) fn spot(&self, text: &str) -> Result<Vec<Spot>> {
        self.shared.source.spot(text)
    }

    /// An answer for each part. The model runs only if a word is not stored; else a run of words
    /// goes by the sum of their vectors.
    pub(crate) fn lookup_parts(&self, parts: &[Part<'_>]) -> Result<Vec<Answer>> {
        let Shared { snapshot, source, .. } = &*self.shared;
        let recognise = |part: &Part<'_>| {
            let keys = Keys::new(part.text, &source.lang);
            let matches =
                source.probe(&keys, &[Probe::Plain(&keys.plain), Probe::Stemmed(&keys.stemmed)])?;
            self.rule(keys, matches)
        };
        let queries = parts.iter().map(recognise).collect::<Result<Vec<Query>>>()?;
        let stored = |query: &Query| {
            let found =
                query.matches.first().filter(|found| found.closeness <= Closeness::Inflection);
            Ok(found
                .map(|found| source.lexicon.vector(found.id))
                .transpose()?
                .flatten()
                .map(VectorRef::to_owned))
        };
        let mut known = queries.iter().map(stored).collect::<Result<Vec<Option<Vector>>>>()?;

        let unknown: Vec<usize> = (0..parts.len())
            .filter(|&at| known[at].is_none() && parts[at].wants_suggestions)
            .collect();
        let needs_model = snapshot.model.encodes()
            && unknown.iter().any(|&at| parts[at].words.is_empty() && !parts[at].is_minor);
        if needs_model {
            let phrases: Vec<&str> =
                unknown.iter().map(|&at| &*queries[at].keys.canonical).collect();
            let encoded = snapshot.threads.run(|| snapshot.model.encode(&source.lang, &phrases))?;
            unknown.iter().zip(encoded).for_each(|(&at, vector)| known[at] = vector);
        } else {
            for at in unknown {
                let words = parts[at].words.clone().filter(|&word| !parts[word].is_minor);
                known[at] =
                    Vector::sum(words.filter_map(|word| known[word].as_ref().map(Vector::view)));
            }
        }
        let answer = |((query, vector), part): ((Query, _), &Part<'_>)| match part.wants_suggestions
        {
            true => self.answer(query, vector),
            false => Ok(query.rulings.answer),
        };
        queries.into_iter().zip(known).zip(parts).map(answer).collect()
    }

    /// The stored target words that have this one inside them, shortest first.
    pub(crate) fn compounds(&self, word: &str, limit: usize) -> Result<Vec<String>> {
        let target = &self.shared.target;
        let Keys { stemmed, plain, .. } = Keys::new(word, &target.lang);
        // The n-grams that do not depend on where the word starts and ends.
        let (alone, inside) = (
            Spelling::new(&stemmed, &target.lang),
            Spelling::new(&format!("a{stemmed}a"), &target.lang),
        );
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
                compounds.extend(is_compound(&whole, &stemmed, ending).then(|| text.to_owned()));
            }
        }
        Ok(compounds)
    }
}

/// Whether what stands around a stem is more than an ending, and enough to be a word.
fn is_compound(whole: &str, stem: &str, ending: usize) -> bool {
    let letters =
        |text: &str| text.chars().map(|c| if words::is_unspaced(c) { 4 } else { 1 }).sum::<usize>();
    letters(stem) >= 3
        && whole.match_indices(stem).any(|(at, _)| {
            match (letters(&whole[..at]), letters(&whole[at + stem.len()..])) {
                (0, after) => after >= ending + 4,
                (before, after) => before >= 3 && (letters(stem) > 3 || after <= ending + 1),
            }
        })
}
