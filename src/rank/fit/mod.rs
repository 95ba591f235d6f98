//! Fits the rerankers' weights to lists whose right answers are known.

mod train;

use std::sync::Arc;

use rayon::prelude::*;
use rustc_hash::FxHashSet;

pub(crate) use super::reranker::{RankingModel, RankingModels, RankingNetwork};
pub(crate) use train::Example;

use self::train::train;
use super::adapt::{prepare, self_training};
use super::features::catalogue::{self, Feature, Features};
use super::learned::overlap::Overlap;
use super::phrase::Phrase;
use super::ranker::Ranker;
use super::shortlist::{Reach, Retrieval, Shortlist};
use crate::error::Result;
use crate::progress::{Reporter, Stage};
use crate::store::{Budget, TermId};

/// One in so many examples is shown to the last network as an index with no words' vectors has it.
const WITHOUT_WORDS: usize = 5;

/// A query, and the ids of its right answers.
pub(crate) struct Question {
    pub query: Phrase,
    pub right: FxHashSet<TermId>,
    /// False if a stored term may mean the same as the query.
    pub is_one_to_one: bool,
}

/// Gives both directions other weights.
pub(crate) fn reweigh(rankers: &mut [Ranker; 2], reranker: &RankingModel) {
    let rerankers =
        Arc::new(RankingModels { vectors: reranker.clone(), spelling: reranker.clone() });
    rankers.iter_mut().for_each(|ranker| ranker.rerankers = rerankers.clone());
}

pub(crate) fn measure_hubness(rankers: &mut [Ranker; 2]) -> Result<()> {
    let silent = Reporter::default();
    prepare::measure_hubness(rankers, &Budget::default(), &silent.start(Stage::Learn, "", None)?)
}

/// Learns a pair afresh, at the shorter list's overlap if that is given.
pub(crate) fn relearn(
    rankers: &mut [Ranker; 2],
    overlap: Option<f32>,
    dimensions: usize,
) -> Result<()> {
    rankers.iter_mut().for_each(|ranker| ranker.stated_overlap = overlap);
    let (silent, budget) = (Reporter::default(), Budget::default());
    self_training::learn(rankers, dimensions, &budget, &silent.start(Stage::Learn, "", None)?)
}

/// The features that a ranker finds for some questions.
pub(crate) fn examples(ranker: &Ranker, questions: &[Question]) -> Result<Vec<Example>> {
    let answerable = questions.iter().filter(|question| !question.right.is_empty()).count();
    let share = (answerable + 1) as f32 / (questions.len() + 2) as f32;
    let prior = Overlap { source: share, ..Overlap::USUAL }.log_prior();
    let (accept, reach) = (&|_| Ok(true), Reach::usual(Some(ranker.lookup_ef())));
    let retrieval = Retrieval { accept, rejected: &[], reach };
    let example = |Question { query, right, is_one_to_one }: &Question| {
        let mut shortlist = ranker.shortlist(query, &retrieval)?;
        ranker.add_setting(query, &mut shortlist)?;
        let Shortlist { ids, features } = shortlist;
        let example = Example {
            shortlist: features,
            right: ids.iter().map(|id| right.contains(id)).collect(),
            offsets: vec![prior; ids.len()],
            is_one_to_one: *is_one_to_one,
        };
        Ok(example.thinned(|features| ranker.unassigned_log_odds(query, features)))
    };
    questions.par_iter().map(example).collect()
}

/// Fits the network for pairs that are not learned.
pub(crate) fn plain_network(examples: &[Example]) -> RankingNetwork {
    train(examples, Feature::Adapted as usize, 4)
}

/// Fits the networks for learned pairs, each to what those before it get wrong.
///
/// The first ones have the true share of answerable questions added to their output, so that their
/// own odds are free of it. The last sees only what a lookup does, such as the estimated overlap.
pub(crate) fn learned_reranker(plain: RankingNetwork, mut examples: Vec<Example>) -> RankingModel {
    for example in examples.iter_mut().filter(|example| example.is_one_to_one) {
        example.shift(|features| -features[Feature::CompetingOdds]);
    }
    let learned = train(&examples, Feature::QueryWordsMatched as usize, 6);

    let has_words = |features: &Features| features[Feature::HasWords] > 0.0;
    let finalists = |example: &Example| {
        let mut finalists = example.keeping(|at| has_words(&example.shortlist[at]));
        finalists.shift(|features| learned.log_odds(features));
        Some(finalists).filter(|finalists| !finalists.shortlist.is_empty())
    };
    let finalists: Vec<Example> = examples.iter().filter_map(finalists).collect();
    let contrast = match finalists.is_empty() {
        true => RankingNetwork::default(),
        false => train(&finalists, Feature::CompetingOdds as usize, 5),
    };
    let reranker = RankingModel { plain, learned, contrast, assignment: RankingNetwork::default() };

    for (at, example) in examples.iter_mut().enumerate() {
        for features in &mut example.shortlist {
            if at.is_multiple_of(WITHOUT_WORDS) {
                features.0[Feature::QueryWordsMatched as usize..Feature::CompetingOdds as usize]
                    .fill(0.0);
                features[Feature::HasWords] = 0.0;
            }
            features[Feature::Odds] = reranker.before_assignment(features);
        }
        catalogue::add_assignment(&mut example.shortlist);
        example.offsets =
            example.shortlist.iter().map(|features| features[Feature::Odds]).collect();
    }
    RankingModel { assignment: train(&examples, Feature::NAMES.len(), 5), ..reranker }
}

impl RankingModels {
    /// The text of `weights.json`, with four decimals and a line for each row.
    pub fn to_json(&self) -> String {
        let mut rounded = self.clone();
        for RankingModel { plain, learned, contrast, assignment } in
            [&mut rounded.vectors, &mut rounded.spelling]
        {
            [plain, learned, contrast, assignment].into_iter().for_each(RankingNetwork::round);
        }
        crate::math::descent::weights_file(&rounded)
    }
}
