//! The weighted alternatives of each piece of a query.
//!
//! The model weighs all that is a matter of degree. The few rules here are those that a person can
//! state: an approved term comes first, and a doubtful translation neither excludes nor suffices.

use super::measure::{Measured, are_inflections, measure};
use super::model::SearchModel;
use crate::error::Result;
use crate::search::expansion::{Alternative, Basis};
use crate::search::features::SearchFeature::{
    Capitalised, Held, HostIsUnspaced, PartLength, SenseShift, TermIsStopWord,
};
use crate::search::lookups::SearchPair;
use crate::search::options::ExpandOptions;
use crate::search::propose::proposals::Proposal;
use crate::search::query::pieces::{Piece, PieceKind, as_title};
use crate::term::key;

/// A translation is sure when it is likelier right than wrong.
pub(crate) const SURE: f32 = 0.5;
/// A far-fetched alternative would make a requirement empty.
const LEAST_REQUIRED: f32 = 0.1;
/// Lighter alternatives cost time, and change no ranking to speak of.
pub(crate) const LIGHTEST: f32 = 0.002;
/// What is left of a weight beside a translation that outranks it.
const OUTRANKED: f32 = 0.5;
/// Names and loan words shift by under 0.1 between two languages' phrases, and false friends by more.
const OTHER_SENSE: f32 = 0.12;
/// A wrong translation is mostly a related word, which is why scores make much of light weights. A
/// false friend is not, so it keeps only this much of its weight beside a translation this likely.
const LAST_RESORT: f32 = 0.03;
const LIKELY: f32 = 0.3;
/// The most other spellings of a word that are translated, and how likely each must be.
const MOST_READINGS: usize = 3;
const LEAST_MEANT: f32 = 0.15;
/// The most words of a phrase that is translated word by word, and the most such translations.
const MOST_COMPOSED: usize = 4;

#[derive(Clone, Default)]
pub(crate) struct Translation {
    /// Heaviest first.
    pub alternatives: Vec<Alternative>,
    pub boost: f32,
    /// What the piece adds to the log-odds that the query is in the documents' language.
    pub native_log_odds: f32,
    /// Whether the piece is a word that nothing knows, in any likely spelling.
    pub is_unknown: bool,
    /// The other spellings that may have been meant, likeliest first.
    guesses: Vec<(String, f32)>,
}

pub(crate) struct Translator<'a> {
    pub search: &'a SearchPair,
    pub options: &'a ExpandOptions,
    pub model: &'a SearchModel,
}

impl Translator<'_> {
    /// Translates the pieces as they were typed, and in each other spelling that is likely.
    pub fn translate(&self, pieces: &[Piece]) -> Result<Vec<Translation>> {
        let mut all = self.translate_as_spelt(pieces, true)?;
        for reading in 0..MOST_READINGS {
            let guesses = all.iter().map(|one| one.guesses.get(reading).cloned());
            let guesses: Vec<Option<(String, f32)>> = guesses.collect();
            if guesses.iter().all(Option::is_none) {
                break;
            }
            let (mended, chances): (Vec<Piece>, Vec<_>) =
                pieces.iter().map(|piece| mend(piece, pieces, &guesses)).unzip();
            let translations = self.translate_as_spelt(&mended, false)?;
            for (at, Translation { mut alternatives, boost, .. }) in
                translations.into_iter().enumerate()
            {
                let is_likely = |&chance: &f32| chance >= SURE || !pieces[at].is_unwanted();
                let Some(chance) = chances[at].filter(is_likely) else { continue };
                for alternative in &mut alternatives {
                    alternative.weight *= chance;
                    if alternative.basis == Basis::Original {
                        alternative.basis = Basis::Corrected;
                    }
                }
                alternatives.retain(|one| one.weight >= self.least_weight(&pieces[at], one.basis));
                for typed in
                    all[at].alternatives.iter_mut().filter(|one| one.basis != Basis::Approved)
                {
                    typed.weight = (typed.weight * (1.0 - chance)).max(LIGHTEST);
                }
                merge(&mut all[at].alternatives, alternatives);
                all[at].boost = all[at].boost.max(boost);
            }
        }
        Ok(all)
    }

    fn translate_as_spelt(
        &self,
        pieces: &[Piece],
        may_be_mended: bool,
    ) -> Result<Vec<Translation>> {
        let measured = measure(pieces, self.search, self.options, may_be_mended)?;
        let mut all: Vec<Translation> = Vec::with_capacity(pieces.len());
        for (piece, Measured { features, proposals, guesses, is_unknown }) in
            pieces.iter().zip(measured)
        {
            let (mut alternatives, mut boost) =
                (self.weigh(piece, proposals), self.model.boost(&features));
            let words = || piece.words.clone().filter(|&word| !pieces[word].is_stop_word());
            let is_approved = alternatives.iter().any(|one| one.basis == Basis::Approved);
            if matches!(piece.kind, PieceKind::Phrase | PieceKind::Adjacent) && !is_approved {
                // Words that merely stand in a row are worth a phrase only as the host is known to have them.
                let is_usable =
                    |one: &&Alternative| piece.kind == PieceKind::Phrase || one.rarity.is_some();
                let choices =
                    |word: usize| distinct(all[word].alternatives.iter().filter(is_usable));
                let mut phrases = self.word_by_word(&Vec::from_iter(words().map(choices)));
                phrases.retain(|one| one.weight >= LIGHTEST || piece.kind == PieceKind::Phrase);
                merge(&mut alternatives, phrases);
            }
            // A term, a code or a phrase counts as much as all that is inside it.
            if !piece.is_unit()
                && (is_approved || !matches!(piece.kind, PieceKind::Whole | PieceKind::Adjacent))
            {
                let inside = pieces.iter().zip(&all).filter(|(other, _)| {
                    piece.covers(other) && (other.is_unit() || other.kind == PieceKind::Code)
                });
                boost = inside.map(|(_, other)| other.boost).reduce(|a, b| a + b).unwrap_or(boost);
            }
            let chance = |guess: &Proposal<'_>| {
                guess.confidence.unwrap_or_else(|| self.model.probability(&guess.features))
            };
            let mut guesses: Vec<_> =
                guesses.iter().map(|guess| (guess.text.clone(), chance(guess))).collect();
            guesses.retain(|&(_, chance)| chance >= LEAST_MEANT);
            guesses.sort_by(|a, b| b.1.total_cmp(&a.1));
            // A word that the host lacks, or that the termbase translates, is no sign of the host's language.
            let most = if features[Held] > 0.0 && !is_approved { f32::MAX } else { 0.0 };
            let native_log_odds = self.model.language.evaluate(&features.0).min(most);
            let is_unknown = is_unknown && guesses.is_empty();
            all.push(Translation { alternatives, boost, native_log_odds, is_unknown, guesses });
        }
        Ok(all)
    }

    fn weigh(&self, piece: &Piece, proposals: Vec<Proposal<'_>>) -> Vec<Alternative> {
        let approved = proposals.iter().filter(|one| one.basis == Basis::Approved);
        let room = approved
            .filter_map(|one| one.confidence)
            .reduce(f32::max)
            .map_or(1.0, |best| OUTRANKED * best);
        let chances = self.chances(piece, &proposals);
        let mut alternatives = Vec::new();
        for (proposal, chance) in proposals.into_iter().zip(chances) {
            let Proposal { text, lang, basis, term, confidence, features, .. } = proposal;
            let weight =
                if basis == Basis::Approved { confidence.unwrap_or(chance) } else { room * chance };
            let is_guessed = matches!(basis, Basis::Suggested | Basis::Compound);
            // A stop word of the documents' language would leave out nearly all of them.
            let is_ruinous = is_guessed && piece.is_unwanted() && features[TermIsStopWord] > 0.0;
            if !is_ruinous
                && chance >= self.least_weight(piece, basis)
                && (!is_guessed || self.search.pair.is_sure_enough(weight))
            {
                let rarity = term.and_then(|term| term.rarity);
                alternatives.push(Alternative { text, lang, weight, basis, rarity });
            }
        }
        // A spelling that no harvest has seen is either a name, or outranked by its translation.
        let heaviest = alternatives.iter().map(|one| one.weight).fold(0.0, f32::max);
        for own in alternatives.iter_mut().filter(|one| one.weight == 0.0) {
            own.weight = (1.0 - heaviest).max(OUTRANKED * heaviest);
        }
        alternatives.sort_by(|a, b| b.weight.total_cmp(&a.weight));
        alternatives
    }

    /// The probability that each candidate is right.
    fn chances(&self, piece: &Piece, proposals: &[Proposal<'_>]) -> Vec<f32> {
        let fitted = |one: &Proposal<'_>| {
            let chance = if one.is_in_host { self.model.probability(&one.features) } else { 0.0 };
            chance.max(one.confidence.unwrap_or(0.0))
        };
        let fitted: Vec<f32> = proposals.iter().map(fitted).collect();
        let at_least = |least: f32| {
            let all = proposals.iter().zip(&fitted).filter(move |(_, chance)| **chance >= least);
            all.map(|(one, _)| one).filter(|one| !one.is_own())
        };
        let settle = |(one, &chance): (&Proposal<'_>, &f32)| {
            let is_other_word = |other: &Proposal<'_>| !other.folded.contains(&one.folded);
            if is_false_friend(one) && at_least(LIKELY).any(is_other_word) {
                LAST_RESORT * chance
            } else if piece.is_unwanted()
                && chance >= LEAST_REQUIRED
                && one.features[PartLength] > 0.0
                && at_least(SURE).any(|part| one.folded.contains(&part.folded))
            {
                // What excludes `Damen` excludes `Damenschuhe`.
                chance.max(SURE)
            } else {
                chance
            }
        };
        proposals.iter().zip(&fitted).map(settle).collect()
    }

    /// How likely an alternative must be to be kept.
    fn least_weight(&self, piece: &Piece, basis: Basis) -> f32 {
        let is_decisive = piece.is_unwanted()
            || piece.kind == PieceKind::Phrase
            || self.options.all_words && !piece.is_unit();
        match basis {
            Basis::Variant if piece.is_unwanted() => SURE,
            Basis::Approved | Basis::Original | Basis::Variant => 0.0,
            _ if is_decisive => SURE,
            _ if piece.is_required(self.options) => LEAST_REQUIRED,
            _ => LIGHTEST,
        }
    }

    /// The best few combinations of the words' own translations.
    fn word_by_word(&self, words: &[Vec<&Alternative>]) -> Vec<Alternative> {
        if !(1..=MOST_COMPOSED).contains(&words.len()) {
            return Vec::new();
        }
        let mut phrases = vec![(String::new(), 1.0)];
        for choices in words {
            let extend = |(start, weight): &(String, f32)| {
                let longer = |choice: &Alternative| {
                    (format!("{start} {}", choice.text), weight * choice.weight)
                };
                choices.iter().copied().map(longer).collect::<Vec<_>>()
            };
            phrases = phrases.iter().flat_map(extend).collect();
            phrases.sort_by(|a, b| b.1.total_cmp(&a.1));
            phrases.truncate(MOST_COMPOSED);
        }
        let lang = self.search.pair.target();
        let alternative =
            |(text, weight): (String, f32)| Alternative::word_by_word(text.trim(), lang, weight);
        phrases.into_iter().map(alternative).collect()
    }
}

/// Whether a candidate is the query's own spelling, no name, and plainly another word to the host.
fn is_false_friend(candidate: &Proposal<'_>) -> bool {
    let features = &candidate.features;
    candidate.is_own()
        && features[SenseShift] > OTHER_SENSE
        && features[Capitalised] + features[HostIsUnspaced] == 0.0
}

/// The best few alternatives that are no inflections of better ones, which an analyser would join.
fn distinct<'a>(alternatives: impl Iterator<Item = &'a Alternative>) -> Vec<&'a Alternative> {
    let mut best: Vec<&Alternative> = Vec::new();
    for one in alternatives {
        let is_alike = |better: &&Alternative| {
            are_inflections(&one.text.to_lowercase(), &better.text.to_lowercase())
        };
        if best.len() < MOST_COMPOSED && !best.iter().any(is_alike) {
            best.push(one);
        }
    }
    best
}

/// A piece with the guesses for its words in their places, and the chance that all those were meant.
fn mend(
    piece: &Piece,
    pieces: &[Piece],
    guesses: &[Option<(String, f32)>],
) -> (Piece, Option<f32>) {
    let (mut mended, mut chance) = (piece.clone(), None);
    for (word, guess) in pieces.iter().zip(guesses).rev().filter(|(word, _)| piece.covers(word)) {
        let Some((text, own)) = guess else { continue };
        mended.text.replace_range(
            word.range.start - piece.range.start..word.range.end - piece.range.start,
            text,
        );
        chance = Some(chance.unwrap_or(1.0) * own);
    }
    if chance.is_some() {
        mended.normal = if piece.is_unit() {
            mended.text.clone()
        } else {
            as_title(&mended.text.to_lowercase())
        };
    }
    (mended, chance)
}

/// Adds alternatives, heaviest first. Of two that are spelt alike, the heavier stays.
pub(crate) fn merge(alternatives: &mut Vec<Alternative>, more: Vec<Alternative>) {
    alternatives.extend(more);
    alternatives.sort_by(|a, b| b.weight.total_cmp(&a.weight));
    let mut seen = rustc_hash::FxHashSet::default();
    alternatives.retain(|one| seen.insert(key::folded(&one.text, &one.lang)));
}
