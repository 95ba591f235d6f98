//! How alike the encoder finds a term and each of its target phrases.

use std::collections::HashMap;

use rayon::prelude::*;

use super::target_phrases::TargetPhrase;
use crate::corpus::miner::Miner;
use crate::error::Result;
use crate::math::{Scored, Top, Vector};
use crate::rank::Ranking;
use crate::store::ranking::Hubness;
use crate::term::{Lang, Spelling};

/// The terms against which hubness is measured.
const CROWD: usize = 4_096;

/// Each target phrase's cosine with one term, or its CSLS or ISF if that is the ranking.
pub(super) struct Similarities {
    pub scores: Vec<f32>,
    /// If the term has no vector, spelling stands in for the cosine.
    pub has_vector: bool,
}

impl Miner {
    pub(super) fn similarities(
        &self,
        [from, to]: &[Lang; 2],
        terms: &[String],
        options: &[Vec<TargetPhrase>],
    ) -> Result<Vec<Similarities>> {
        let mut texts: Vec<&str> =
            options.iter().flatten().map(|option| option.text.as_str()).collect();
        texts.sort_unstable_by_key(|text| (text.len(), *text));
        texts.dedup();
        let (sources, targets) = (self.encode(from, terms)?, self.encode(to, &texts)?);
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
        let rows: HashMap<&str, usize> = texts.iter().copied().zip(0..).collect();
        let score = |row: usize, option: &TargetPhrase| {
            let at = rows[option.text.as_str()];
            let cosine = match (&sources[row], &targets[at]) {
                (Some(source), Some(target)) => source.view().dot(target.view()),
                (Some(_), None) => 0.0,
                // Spelling is weaker evidence, so it is given less room.
                (None, _) => {
                    let spelling = Spelling::new(&terms[row], from);
                    0.6 + 0.2 * spelling.similarity(&Spelling::new(&option.text, to))
                }
            };
            match self.ranking {
                Ranking::Csls => target_crowds[at].csls(cosine, source_crowds[row]),
                Ranking::Isf => target_crowds[at].isf(cosine),
                Ranking::Auto | Ranking::Cosine => cosine,
            }
        };
        let scores = |(row, options): (usize, &Vec<TargetPhrase>)| Similarities {
            scores: options.iter().map(|option| score(row, option)).collect(),
            has_vector: sources[row].is_some(),
        };
        Ok(options.iter().enumerate().map(scores).collect())
    }
}

fn hubness(vector: &Vector, among: &[Option<Vector>]) -> Hubness {
    let mut nearest = Top::new(32);
    for (other, id) in among.iter().step_by(among.len().div_ceil(CROWD).max(1)).flatten().zip(0..) {
        nearest.offer(Scored { id, score: vector.view().dot(other.view()) });
    }
    Hubness::of(&nearest.best_first())
}
