//! How alike the encoder finds a term and each of its target phrases.

use std::collections::HashMap;

use rayon::prelude::*;

use super::shortlist::TermShortlist;
use crate::corpus::miner::Miner;
use crate::error::Result;
use crate::math::{Scored, Top, Vector};
use crate::rank::Ranking;
use crate::store::ranking::Hubness;
use crate::term::{Lang, Spelling};

/// The terms against which hubness is measured.
const CROWD: usize = 4_096;

impl Miner {
    /// Sets the similarity of each phrase to its term.
    pub(super) fn measure_similarities(
        &self,
        [from, to]: [&Lang; 2],
        lists: &mut [TermShortlist],
    ) -> Result<()> {
        let terms: Vec<&String> = lists.iter().map(|list| &list.term).collect();
        let phrases = lists.iter().flat_map(|list| &list.phrases);
        let mut texts: Vec<String> = phrases.map(|phrase| phrase.text.clone()).collect();
        texts.sort_unstable_by(|a, b| (a.len(), a).cmp(&(b.len(), b)));
        texts.dedup();
        let (sources, targets) = (self.encode(from, &terms)?, self.encode(to, &texts)?);
        let is_scaled = [Ranking::Csls, Ranking::Isf].contains(&self.ranking);
        let crowds = |own: &[Option<Vector>], other: &[Option<Vector>]| -> Vec<Hubness> {
            let crowd = |vector: &Option<Vector>| match vector {
                Some(vector) if is_scaled => hubness(vector, other),
                _ => Hubness::default(),
            };
            own.par_iter().map(crowd).collect()
        };
        let (source_crowds, target_crowds) =
            (crowds(&sources, &targets), crowds(&targets, &sources));
        let rows: HashMap<String, usize> = texts.into_iter().zip(0..).collect();
        for (row, list) in lists.iter_mut().enumerate() {
            list.has_vector = sources[row].is_some();
            for phrase in &mut list.phrases {
                let at = rows[&phrase.text];
                let cosine = match (&sources[row], &targets[at]) {
                    (Some(source), Some(target)) => source.view().dot(target.view()),
                    (Some(_), None) => 0.0,
                    // Spelling is weaker evidence, so it is given less room.
                    (None, _) => {
                        let spelling = Spelling::new(&list.term, from);
                        0.6 + 0.2 * spelling.similarity(&Spelling::new(&phrase.text, to))
                    }
                };
                phrase.similarity = match self.ranking {
                    Ranking::Csls => target_crowds[at].csls(cosine, source_crowds[row]),
                    Ranking::Isf => target_crowds[at].isf(cosine),
                    Ranking::Auto | Ranking::Cosine => cosine,
                };
            }
        }
        Ok(())
    }
}

fn hubness(vector: &Vector, among: &[Option<Vector>]) -> Hubness {
    let mut nearest = Top::new(32);
    for (other, id) in among.iter().step_by(among.len().div_ceil(CROWD).max(1)).flatten().zip(0..) {
        nearest.offer(Scored { id, score: vector.view().dot(other.view()) });
    }
    Hubness::of(&nearest.best_first())
}
