//! Fits the rerankers' weights to lists whose right answers are known.

mod train;

use std::sync::Arc;

use rayon::prelude::*;
use rustc_hash::FxHashSet;

pub(crate) use super::reranker::{Reranker, Rerankers};

use self::train::{Example, train};
use super::adapt::decided::DecidedPairs;
use super::adapt::self_training;
use super::features::catalogue::{self, Feature};
use super::phrase::Phrase;
use super::ranker::Ranker;
use super::shortlist::Retrieval;
use crate::error::Result;
use crate::progress::{Reporter, Stage};
use crate::store::TermId;

/// The candidates that the last network is trained on. The others have next to no probability.
const FINALISTS: usize = 12;

/// A query, and the ids of its right answers.
pub(crate) type Question = (Phrase, FxHashSet<TermId>);

/// Learns a pair afresh under other weights.
pub(crate) fn relearn(
    rankers: &mut [Ranker; 2],
    reranker: &Reranker,
    dimensions: usize,
) -> Result<()> {
    let rerankers = Arc::new(Rerankers { vectors: reranker.clone(), spelling: reranker.clone() });
    rankers.iter_mut().for_each(|ranker| ranker.rerankers = rerankers.clone());
    let decided = DecidedPairs::gather([&rankers[0].source, &rankers[0].target], 0)?;
    self_training::learn(
        rankers,
        &decided,
        dimensions,
        &Reporter::default().start(Stage::Learn, "", None)?,
    )
}

/// The features that a ranker finds for some questions.
#[derive(Default)]
pub(crate) struct Examples(Vec<Example>);

impl Examples {
    pub fn gather(&mut self, ranker: &Ranker, questions: &[Question]) -> Result<()> {
        let ef = Some(super::shortlist::LEAST_EF);
        let retrieval = Retrieval { accept: &|_| Ok(true), rejected: &[], ef, spellings: None };
        let example = |(query, right): &Question| {
            let shortlist = ranker.shortlist(query, &retrieval)?;
            Ok(Example {
                right: shortlist.ids.iter().map(|id| right.contains(id)).collect(),
                shortlist: shortlist.features,
            })
        };
        self.0.extend(questions.par_iter().map(example).collect::<Result<Vec<_>>>()?);
        Ok(())
    }
}

/// Fits the network for pairs that are not learned, and lets it stand in for the other two.
pub(crate) fn plain_reranker(unlearned: &[&Examples]) -> Reranker {
    let examples: Vec<&Example> = unlearned.iter().flat_map(|examples| &examples.0).collect();
    let plain = train(&examples, Feature::Adapted as usize, |_| 0.0, 4);
    let mut assignment = plain.clone();
    train::parameters(&mut assignment).for_each(|weight| *weight = 0.0);
    Reranker { learned: plain.clone(), assignment, plain }
}

/// Fits the two networks for learned pairs.
pub(crate) fn learned_reranker(before: &Reranker, learned: &[&Examples]) -> Reranker {
    let examples: Vec<&Example> = learned.iter().flat_map(|examples| &examples.0).collect();
    let learned = train(
        &examples,
        Feature::CompetingBids as usize,
        |features| -features[Feature::CompetingBids],
        6,
    );
    let contenders = |example: &&Example| {
        let mut shortlist = example.shortlist.clone();
        catalogue::add_assignment(&mut shortlist, |features| learned.log_odds(features));
        let mut all: Vec<_> = shortlist.into_iter().zip(example.right.iter().copied()).collect();
        all.sort_by(|a, b| b.0[Feature::Odds].total_cmp(&a.0[Feature::Odds]));
        let (shortlist, right) = all.into_iter().take(FINALISTS).unzip();
        Example { shortlist, right }
    };
    let examples: Vec<Example> = examples.iter().map(contenders).collect();
    let assignment = train(
        &examples.iter().collect::<Vec<_>>(),
        Feature::NAMES.len(),
        |features| features[Feature::Odds],
        3,
    );
    Reranker { plain: before.plain.clone(), learned, assignment }
}

impl Rerankers {
    /// As `weights.json` holds them: five digits, and a line for each row.
    pub fn to_json(&self) -> String {
        let mut rounded = self.clone();
        for Reranker { plain, learned, assignment } in [&mut rounded.vectors, &mut rounded.spelling]
        {
            for weight in [plain, learned, assignment].into_iter().flat_map(train::parameters) {
                *weight = (*weight * 1e4).round() / 1e4;
            }
        }
        serde_json::to_string(&rounded).expect("numbers always serialise").replace("],", "],\n")
            + "\n"
    }
}
