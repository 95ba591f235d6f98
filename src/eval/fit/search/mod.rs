//! Refits the weights of search from hosts whose translations are known.

mod examples;
mod labels;
mod loss;
mod queries;
mod report;
mod task;
mod train;

use std::collections::BTreeSet;
use std::fs;
use std::path::{Path, PathBuf};

use rayon::prelude::*;

use self::examples::{SearchExample, Searching};
use self::labels::Truth;
use self::queries::{FitQuery, QueryKind};
use self::task::SearchTask;
use super::memo::Memo;
use crate::encode::Model;
use crate::error::{IoContext, Result};
use crate::index::{Background, Snapshot};
use crate::math::LARGE_ENCODER;
use crate::math::descent::weights_file;
use crate::search::lookups::SearchPair;
use crate::search::propose::inquiry::wanted_text;
use crate::search::query::pieces::Cutter;
use crate::search::query::syntax;
use crate::search::weigh::model::{SearchModel, SearchModels};
use crate::search::{ExpandOptions, Expander};

/// What to fit.
#[derive(Debug)]
pub struct SearchFit<'a> {
    /// The task folders to learn from. One that is named twice counts twice.
    pub tasks: &'a [PathBuf],
    /// The task folders to report on. For each that is among `tasks` too, weights that were fitted
    /// without its collection, for the first model, are written to `work`.
    pub scored: &'a [PathBuf],
    /// For each pair of languages, a folder such as `de-en`. Its files in `known` tell the right
    /// translations, and those in `background` serve as background.
    pub dictionaries: &'a Path,
    /// The encoders. With no large one among them, the weights for large encoders stay as they are.
    pub models: &'a [Model],
    /// The folder to keep indexes and vectors in.
    pub work: &'a Path,
}

/// One of the ways in which a host may be searched.
#[derive(Clone, Copy, Debug, PartialEq)]
enum Setup {
    Plain,
    WithBackground,
    /// The queries' words are stored, and the model does not run.
    StoredWords,
}

impl Setup {
    /// How many of the queries of the task in this place are asked, with an encoder of so many
    /// dimensions. Large encoders matter most.
    fn queries(self, task: usize, dimensions: usize) -> usize {
        match self {
            Setup::StoredWords if dimensions > 0 && task.is_multiple_of(4) => 128,
            Setup::StoredWords => 0,
            _ if dimensions == 0 => 32,
            Setup::Plain if dimensions >= LARGE_ENCODER => 500,
            Setup::Plain => 224,
            Setup::WithBackground => 80,
        }
    }
}

/// The examples of one task, with one model and one setup.
struct TaskExamples<'a> {
    task: &'a SearchTask,
    model: usize,
    is_large: bool,
    setup: Setup,
    examples: Vec<SearchExample>,
}

impl SearchFit<'_> {
    /// Fits the weights, and returns the text of `weights.json`. `say` is told of each step.
    pub fn run(&self, say: impl Fn(&str)) -> Result<String> {
        fs::create_dir_all(self.work).cannot("create", self.work)?;
        let folders = BTreeSet::from_iter(self.tasks.iter().chain(self.scored));
        let tasks = Vec::from_iter(folders).into_par_iter().map(|folder| SearchTask::read(folder));
        let tasks = tasks.collect::<Result<Vec<_>>>()?;
        let all = self.gather(&tasks, &say)?;
        let is_fitted = |task: &SearchTask| self.tasks.contains(&task.folder);
        let is_scored = |task: &SearchTask| self.scored.contains(&task.folder);

        say("fitting");
        let mut left_out: Vec<&SearchTask> = Vec::new();
        for task in tasks.iter().filter(|task| is_fitted(task) && is_scored(task)) {
            if !left_out.iter().any(|other| other.shares_collection(task)) {
                left_out.push(task);
            }
        }
        let fit = |is_large: bool, unseen: Option<&SearchTask>| {
            let is_seen = |task| !unseen.is_some_and(|unseen| unseen.shares_collection(task));
            let mut examples = Vec::new();
            for one in all.iter().filter(|one| one.is_large == is_large && is_seen(one.task)) {
                let mentions = self.tasks.iter().filter(|&folder| *folder == one.task.folder);
                mentions.for_each(|_| examples.extend(&one.examples));
            }
            if examples.is_empty() {
                SearchModel::fitted(LARGE_ENCODER).clone()
            } else {
                train::train(&examples, is_large)
            }
        };
        let mut jobs = vec![(true, None), (false, None)];
        jobs.extend(left_out.iter().map(|&task| (all[0].is_large, Some(task))));
        let mut fitted = jobs
            .into_par_iter()
            .map(|(is_large, unseen)| fit(is_large, unseen))
            .collect::<Vec<_>>();
        let partial = fitted.split_off(2);
        let whole = SearchModels { small: fitted.remove(1), large: fitted.remove(0) };
        for (unseen, weights) in left_out.iter().zip(partial) {
            let text = weights_file(&SearchModels { large: weights.clone(), small: weights });
            for task in tasks.iter().filter(|task| unseen.shares_collection(task)) {
                let path = self.work.join(format!("without-{}.json", task.name));
                fs::write(&path, &text).cannot("write", &path)?;
            }
        }

        for place in 0..self.models.len() {
            let unseen = all.iter().filter(|one| {
                !is_fitted(one.task) && (one.model, one.setup) == (place, Setup::Plain)
            });
            let weights =
                if unseen.clone().any(|one| one.is_large) { &whole.large } else { &whole.small };
            let examples = Vec::from_iter(unseen.flat_map(|one| &one.examples));
            let calibration = |kind| report::calibration(weights, &examples, kind);
            say(&format!("model {}, on the tasks that the fit has not seen", place + 1));
            say(&format!("  right, of single words: {}", calibration(QueryKind::Word)));
            say(&format!("  right, of words in queries: {}", calibration(QueryKind::Judged)));
            say(&format!("  taken as native: {}", report::languages(weights, &examples)));
        }
        Ok(weights_file(&whole))
    }

    /// Asks each task's queries with each model, and with none.
    fn gather<'t>(
        &self,
        tasks: &'t [SearchTask],
        say: impl Fn(&str),
    ) -> Result<Vec<TaskExamples<'t>>> {
        let (mut all, words) = (Vec::new(), Vec::from_iter(tasks.iter().map(queries::words_of)));
        for (place, model) in self.models.iter().chain([&Model::none()]).enumerate() {
            let dimensions = model.encoder().map_or(0, |encoder| encoder.dimensions());
            let memo = Memo::open(model, self.work);
            let model = memo.as_ref().map_or_else(Model::none, Memo::with_tokenizer);
            for (at, task) in tasks.iter().enumerate() {
                say(&format!("{}, with model {}", task.name, place + 1));
                let alike = tasks
                    .iter()
                    .zip(&words)
                    .filter(|(other, _)| other.languages[0] == task.languages[0]);
                let foreign = Vec::from_iter(
                    alike
                        .filter(|(other, _)| !self.scored.contains(&other.folder))
                        .flat_map(|(_, words)| words)
                        .copied(),
                );
                let is_fitted = self.tasks.contains(&task.folder);
                for setup in [Setup::Plain, Setup::WithBackground, Setup::StoredWords] {
                    let is_asked = is_fitted || setup == Setup::Plain && memo.is_some();
                    let count = if is_asked { setup.queries(at, dimensions) } else { 0 };
                    let examples = self.examples(task, &model, setup, count, &foreign)?;
                    all.push(TaskExamples {
                        task,
                        is_large: dimensions >= LARGE_ENCODER,
                        model: place,
                        setup,
                        examples,
                    });
                }
            }
            memo.iter().try_for_each(Memo::save)?;
        }
        Ok(all)
    }

    fn examples(
        &self,
        task: &SearchTask,
        model: &Model,
        setup: Setup,
        count: usize,
        foreign: &[&str],
    ) -> Result<Vec<SearchExample>> {
        let [from, to] = &task.languages;
        let dictionary = |kind| task.dictionary(self.dictionaries, kind, self.work);
        let direction = |index: &Option<Snapshot>, from, to| {
            index.as_ref().map_or_else(Background::default, |index| index.background(from, to))
        };
        let background = direction(
            &if setup == Setup::WithBackground { dictionary("background")? } else { None },
            from,
            to,
        );
        if count == 0 || setup == Setup::WithBackground && background.is_empty() {
            return Ok(Vec::new());
        }
        let stored = Vec::from_iter(
            queries::words_of(task).into_iter().filter(|_| setup == Setup::StoredWords),
        );
        let pair = task.index(model, &stored, self.work)?.pair(from, to)?;
        let search = || SearchPair::with_background(pair.clone(), background.clone());
        let options = ExpandOptions::default().context(setup != Setup::StoredWords);
        let known = dictionary("known")?;
        let searching = Searching {
            host: &task.host,
            search: &search(),
            expander: &Expander::through(search()).options(options.clone()),
            options: &options,
            truth: &Truth {
                languages: &task.languages,
                known: [direction(&known, from, to), direction(&known, to, from)],
            },
        };

        let queries = queries::draw(task, count, foreign, &searching.truth.shared_words(&pair)?);

        // The model is several times as fast on one batch as on each query's few phrases.
        let mut phrases = BTreeSet::new();
        for FitQuery { text, .. } in &queries {
            let (pieces, _) = Cutter { query: text, search: searching.search, options: &options }
                .cut(&syntax::clauses(text))?;
            phrases.extend(wanted_text(&pieces));
            phrases.extend(
                pieces
                    .into_iter()
                    .filter(|piece| piece.wants_suggestions(&options))
                    .map(|piece| piece.normal),
            );
        }
        rayon::scope(|_| pair.encode_parts(&Vec::from_iter(phrases.iter().map(String::as_str))))?;
        queries.par_iter().map(|query| searching.example(query)).collect()
    }
}
