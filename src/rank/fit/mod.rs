//! Fits the judges' weights to lists whose right answers are known.

mod train;

use std::sync::Arc;

use rayon::prelude::*;
use rustc_hash::FxHashSet;

use self::train::{Example, train};
use super::evidence::{self, Clue};
pub(crate) use super::judge::{Judge, Judges};
use super::known::Known;
use super::pool::Field;
use super::{Phrase, Ranker, learn};
use crate::error::Result;
use crate::progress::{Reporter, Stage};
use crate::store::TermId;

/// The candidates that the last network is trained on. The others have next to no probability.
const CONTENDERS: usize = 12;

/// A query, and the ids of its right answers.
pub(crate) type Question = (Phrase, FxHashSet<TermId>);

/// Learns a pair afresh under other weights.
pub(crate) fn relearn(rankers: &mut [Ranker; 2], judge: &Judge, dimensions: usize) -> Result<()> {
    let judges = Arc::new(Judges { vectors: judge.clone(), spelling: judge.clone() });
    rankers.iter_mut().for_each(|ranker| ranker.judges = judges.clone());
    let known = Known::gather([&rankers[0].source, &rankers[0].target], 0)?;
    learn::learn(rankers, &known, dimensions, &Reporter::default().start(Stage::Learn, "", None)?)
}

/// The evidence that a ranker finds for some questions.
#[derive(Default)]
pub(crate) struct Examples(Vec<Example>);

impl Examples {
    pub fn gather(&mut self, ranker: &Ranker, questions: &[Question]) -> Result<()> {
        let breadth = Some(super::pool::LEAST_BREADTH);
        let field = Field { accept: &|_| Ok(true), rejected: &[], breadth, spellings: None };
        let example = |(query, right): &Question| {
            let pool = ranker.pool(query, &field)?;
            Ok(Example {
                right: pool.ids.iter().map(|id| right.contains(id)).collect(),
                pool: pool.evidence,
            })
        };
        self.0.extend(questions.par_iter().map(example).collect::<Result<Vec<_>>>()?);
        Ok(())
    }
}

/// Fits the network for pairs that are not learned, and lets it stand in for the other two.
pub(crate) fn plain_judge(unlearned: &[&Examples]) -> Judge {
    let examples: Vec<&Example> = unlearned.iter().flat_map(|examples| &examples.0).collect();
    let plain = train(&examples, Clue::Adapted as usize, |_| 0.0, 4);
    let mut contest = plain.clone();
    train::parameters(&mut contest).for_each(|weight| *weight = 0.0);
    Judge { learned: plain.clone(), contest, plain }
}

/// Fits the two networks for learned pairs.
pub(crate) fn learned_judge(before: &Judge, learned: &[&Examples]) -> Judge {
    let examples: Vec<&Example> = learned.iter().flat_map(|examples| &examples.0).collect();
    let learned = train(&examples, Clue::Claimed as usize, |clues| -clues[Clue::Claimed], 6);
    let contenders = |example: &&Example| {
        let mut pool = example.pool.clone();
        evidence::add_contest(&mut pool, |clues| learned.log_odds(clues));
        let mut all: Vec<_> = pool.into_iter().zip(example.right.iter().copied()).collect();
        all.sort_by(|a, b| b.0[Clue::Odds].total_cmp(&a.0[Clue::Odds]));
        let (pool, right) = all.into_iter().take(CONTENDERS).unzip();
        Example { pool, right }
    };
    let examples: Vec<Example> = examples.iter().map(contenders).collect();
    let contest = train(
        &examples.iter().collect::<Vec<_>>(),
        Clue::NAMES.len(),
        |clues| clues[Clue::Odds],
        3,
    );
    Judge { plain: before.plain.clone(), learned, contest }
}

impl Judges {
    /// As `weights.json` holds them: five digits, and a line for each row.
    pub fn to_json(&self) -> String {
        let mut rounded = self.clone();
        for Judge { plain, learned, contest } in [&mut rounded.vectors, &mut rounded.spelling] {
            for weight in [plain, learned, contest].into_iter().flat_map(train::parameters) {
                *weight = (*weight * 1e4).round() / 1e4;
            }
        }
        serde_json::to_string(&rounded).expect("numbers always serialise").replace("],", "],\n")
            + "\n"
    }
}
