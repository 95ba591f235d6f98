//! Candidates for the concepts that lack a language, found from all the languages that they have.

use std::collections::BTreeMap;

use rayon::prelude::*;
use rustc_hash::{FxHashMap, FxHashSet};

use super::align::Alignment;
use super::pair::Pair;
use crate::error::Result;
use crate::index::answer::{Hit, Origin};
use crate::math::{self, Edge};
use crate::progress::Stage;
use crate::term::{Concept, Lang, Status, Term, key};

/// The hits that each term of a concept votes for.
const VOTES: usize = 20;
/// Past this many terms, more add time and little else.
const MOST_VOTERS: usize = 8;
/// The probability of a candidate that a voter did not name.
const UNNAMED: f32 = 0.002;
/// How much less likely a term is for being in another concept already.
const TAKEN: f32 = 0.05;

impl Pair {
    /// One row for each concept that has no term in the target language, the surest first.
    ///
    /// The concept's terms in every language vote on the translation. The source language only
    /// chooses the term that the row shows. Each row has a best guess, unless
    /// [`min_confidence`](Pair::min_confidence) is set. The call needs no model.
    ///
    /// ```
    /// # use termbridge::{Concept, Model, Term, Writer};
    /// # let folder = tempfile::tempdir()?;
    /// # let mut writer = Writer::create(folder.path().join("wind.tb"), Model::none())?;
    /// writer.add_concept(Concept::new().with_term(Term::new("en", "anemometer")?))?;
    /// writer.add_terms("fr", ["anémomètre", "moyeu"])?;
    /// writer.commit()?;
    ///
    /// let gaps = writer.snapshot().pair("en", "fr")?.missing()?;
    /// assert_eq!(gaps[0].source, "anemometer");
    /// # Ok::<(), Box<dyn std::error::Error>>(())
    /// ```
    pub fn missing(&self) -> Result<Vec<Alignment>> {
        let snapshot = &self.shared.snapshot;
        let (mut concepts, mut taken) = (Vec::new(), FxHashSet::default());
        for entry in snapshot.entries()? {
            match &entry.approved().recommended(self.target())[..] {
                [] => concepts.push(entry.concept),
                terms => taken.extend(terms.iter().map(|term| term.text().to_owned())),
            }
        }
        let mut pairs = BTreeMap::new();
        for lang in concepts.iter().flat_map(Concept::languages) {
            if !pairs.contains_key(lang) {
                let pair = snapshot.pair(lang, self.target())?.limit(VOTES);
                pairs.insert(lang, pair.ranking(self.request.ranking).exact(self.request.exact));
            }
        }
        let subject = self.name();
        let tally = self.progress.start(Stage::Align, &subject, Some(concepts.len() as u64))?;
        let poll = |concept| tally.advance(1).and_then(|()| candidates(concept, &pairs, &taken));
        let all = || concepts.par_iter().map(poll).collect::<Result<Vec<_>>>();
        let mut candidates = snapshot.threads.run(all)?;
        compete(&mut candidates);

        let least = self.min_confidence.unwrap_or(0.0);
        let row = |(concept, mut hits): (&Concept, Vec<Hit>)| {
            let shown =
                concept.recommended(self.source()).first().copied().unwrap_or(voters(concept)[0]);
            hits.sort_by(|a, b| b.confidence.total_cmp(&a.confidence));
            hits.truncate(self.request.limit);
            Alignment::new(shown.text(), shown.lang(), hits, least, Some(concept))
        };
        let mut rows: Vec<Alignment> = concepts.iter().zip(candidates).map(row).collect();
        Alignment::sort(&mut rows);
        Ok(rows)
    }
}

/// Each language's best term, and then the synonyms.
fn voters(concept: &Concept) -> Vec<&Term> {
    let mut terms: Vec<&Term> = concept.terms().iter().collect();
    terms.sort_by_key(|term| Status::precedence(term.status()));
    let mut seen = FxHashMap::<&Lang, usize>::default();
    let mut ranked = Vec::new();
    for term in terms {
        let rank = *seen.entry(term.lang()).and_modify(|count| *count += 1).or_default();
        ranked.push((rank, term));
    }
    ranked.sort_by_key(|&(rank, term)| (term.is_forbidden(), rank));
    ranked.into_iter().map(|(_, term)| term).collect()
}

/// Hits whose score is their odds against there being no translation. `taken` are the terms
/// that other concepts have.
fn candidates(
    concept: &Concept,
    pairs: &BTreeMap<&Lang, Pair>,
    taken: &FxHashSet<String>,
) -> Result<Vec<Hit>> {
    let (mut found, mut barred) = (BTreeMap::<(String, Lang), (Hit, f32)>::new(), Vec::new());
    let (mut absent, mut count) = (1.0f32, 0.0f32);
    for term in voters(concept) {
        let pair = &pairs[term.lang()];
        if pair.target().accepts(term.lang()) {
            barred.push(key::folded(term.text(), term.lang()));
            continue;
        }
        let has_vote = (count as usize) < MOST_VOTERS;
        if !has_vote && !pair.shared.source.is_decided(term.text())? {
            continue;
        }
        let (answer, rejected) =
            pair.clone().limit(if has_vote { VOTES } else { 0 }).lookup_stored(term.text())?;
        barred.extend(rejected);
        if !has_vote {
            continue;
        }
        // An approved hit here is a homonym's or a pair's, and so no more than a good hint.
        let probability = |hit: &Hit| match hit.origin() {
            Origin::Approved => hit.confidence / 2.0,
            _ if taken.contains(&hit.term) => hit.confidence * TAKEN,
            _ => hit.confidence,
        };
        let none = (1.0 - answer.iter().map(probability).sum::<f32>()).max(0.01);
        // Whether there is a translation is one question, which the surest voter answers.
        (absent, count) = (absent.min(none), count + 1.0);
        // Homonyms give one term several times.
        let mut named = FxHashSet::default();
        for hit in answer {
            let name = (hit.term.clone(), hit.lang.clone());
            if named.insert(name.clone()) {
                let gain = (1.0 + probability(&hit) / UNNAMED).ln();
                found.entry(name).or_insert((hit, 0.0)).1 += gain;
            }
        }
    }
    // The voters share an encoder and so its mistakes: n of them count as the root of n.
    let weight = |gain: f32| (gain / count.sqrt()).exp();
    let total: f32 = found.values().map(|&(_, gain)| weight(gain)).sum();
    let odds = |gain: f32| (1.0 - absent) / absent * weight(gain) / total;
    let hits =
        found.into_values().filter(|(hit, _)| !barred.contains(&key::folded(&hit.term, &hit.lang)));
    Ok(hits.map(|(hit, gain)| hit.suggested(odds(gain), 0.0)).collect())
}

/// Turns odds into probabilities, given that a term names one concept.
fn compete(candidates: &mut [Vec<Hit>]) {
    let mut columns = FxHashMap::default();
    let mut edge = |hit: &Hit| {
        let next = columns.len() as u32;
        Edge { to: *columns.entry(hit.term.clone()).or_insert(next), odds: hit.score }
    };
    let rows: Vec<Vec<Edge>> =
        candidates.iter().map(|hits| hits.iter().map(&mut edge).collect()).collect();
    let mut totals = vec![0.0; columns.len()];
    let odds = math::assignment_odds(&rows, &totals);
    let all = || rows.iter().flatten().zip(&odds);
    all().for_each(|(edge, odds)| totals[edge.to as usize] += odds);
    for (hit, (edge, odds)) in candidates.iter_mut().flatten().zip(all()) {
        hit.confidence = odds / (1.0 + totals[edge.to as usize]);
        hit.score = hit.confidence;
    }
}
