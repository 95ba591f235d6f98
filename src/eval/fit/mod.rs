//! Refits the ranking's weights from task folders. It is the body of `termbridge-fit`, a tool for
//! developers, and no part of the promised interface.

mod memo;
mod task;
mod trial;

use std::fs;
use std::path::{Path, PathBuf};

use rayon::prelude::*;

use self::memo::Memo;
use self::task::Task;
use self::trial::Trial;
use crate::encode::Model;
use crate::error::{IoContext, Result};
use crate::rank::fit::{self, Examples};
use crate::rank::reranker::{Reranker, Rerankers};
use crate::term::key;

/// Smaller tasks, so that confidence holds for lists that are short, dirty or hardly overlap: how
/// many, of how many pairs, the chances that a pair's source and its target are stored, and the
/// chance that its source is in the target list too.
const SAMPLES: [(usize, usize, [f32; 2], f32); 8] = [
    (8, 8, [0.7, 0.8], 0.0),
    (3, 50, [0.6, 0.8], 0.0),
    (1, 400, [0.6, 0.85], 0.0),
    (1, 400, [0.8, 0.3], 0.0),
    (1, 1200, [0.7, 0.9], 0.15),
    (4, 20, [0.0, 0.8], 0.0),
    (1, 300, [0.0, 0.8], 0.0),
    (1, 200, [0.0, 0.8], 0.15),
];

/// The pairs of a task whose target terms are disguised. Few real tasks share no spelling.
const DISGUISED: usize = 3000;

/// What to fit.
#[derive(Debug)]
pub struct Fit<'a> {
    /// Task folders.
    pub tasks: &'a [PathBuf],
    /// Either some encoders or [`Model::none`], whose weights are apart.
    pub models: &'a [Model],
    /// For vectors and runs.
    pub work: &'a Path,
    /// How often to learn every task, and fit to the evidence that comes of it.
    pub passes: usize,
    /// Whether to begin with the weights in use, which saves a pass.
    pub resume: bool,
    /// The model with which each task's runs are written, with that task left out of the fit.
    pub left_out: &'a [String],
}

impl Fit<'_> {
    /// Returns the text of `weights.json`.
    pub fn run(&self, say: impl Fn(&str)) -> Result<String> {
        fs::create_dir_all(self.work).cannot("create", self.work)?;
        let tasks =
            self.tasks.iter().map(|folder| Task::read(folder)).collect::<Result<Vec<_>>>()?;
        let mut rerankers = (*Rerankers::fitted()).clone();
        let has_vectors = self.models.iter().any(|model| model.encoder().is_some());
        let reranker = if has_vectors { &mut rerankers.vectors } else { &mut rerankers.spelling };

        say("indexing");
        let (mut trials, names) = self.trials(&tasks)?;
        let plain = trials.iter().map(Trial::examples).collect::<Result<Vec<_>>>()?;
        let start = fit::plain_reranker(&plain.iter().collect::<Vec<_>>());
        *reranker =
            if self.resume { Reranker { plain: start.plain, ..reranker.clone() } } else { start };
        let mut learned: Vec<Examples> = Vec::new();
        for pass in 1..=self.passes {
            say(&format!("learning, pass {pass}"));
            learned.clear();
            for trial in &mut trials {
                let examples = trial
                    .can_learn()
                    .then(|| trial.relearn(reranker).and_then(|()| trial.examples()));
                learned.push(examples.transpose()?.unwrap_or_default());
            }
            say(&format!("fitting, pass {pass}"));
            *reranker = fit::learned_reranker(reranker, &learned.iter().collect::<Vec<_>>());
        }

        let without = |task: &Task| {
            let others = |all| of_other_tasks(all, &trials, task);
            fit::learned_reranker(&fit::plain_reranker(&others(&plain)), &others(&learned))
        };
        if !self.left_out.is_empty() {
            say("leaving each task out");
            for (task, reranker) in
                tasks.iter().zip(tasks.par_iter().map(without).collect::<Vec<_>>())
            {
                for (trial, name) in trials.iter_mut().zip(&names) {
                    if let Some(name) = name
                        .as_ref()
                        .filter(|name| trial.task.name == task.name && self.left_out.contains(name))
                    {
                        trial.relearn(&reranker)?;
                        trial.write_runs(&self.work.join(format!("{}-{name}", task.name)))?;
                    }
                }
            }
        }
        Ok(rerankers.to_json())
    }

    /// Each trial, with its model's name if it is of a whole task.
    fn trials(&self, tasks: &[Task]) -> Result<(Vec<Trial>, Vec<Option<String>>)> {
        let texts =
            tasks.iter().flat_map(|task| task.lists.iter().flatten().chain(task.answers.keys()));
        let phrases: Vec<String> = texts.map(|text| key::canonical(text)).collect();
        let (mut rng, mut trials) = (fastrand::Rng::with_seed(1), Vec::new());
        for model in self.models {
            let name = model.encoder().map_or("none", |encoder| encoder.name());
            let memo = model.encoder().map(|encoder| Memo::model(encoder, &phrases, self.work));
            let model = memo.transpose()?.unwrap_or_else(Model::none);
            for task in tasks {
                trials.push((
                    Trial::new(task.clone(), &model, self.work, &mut rng)?,
                    Some(name.to_owned()),
                ));
                for (count, size, shares, copied) in
                    SAMPLES.into_iter().filter(|_| task.is_complete)
                {
                    for _ in 0..count {
                        let sample = task.sample(size, shares, &mut rng).polluted(copied, &mut rng);
                        trials.push((Trial::new(sample, &model, self.work, &mut rng)?, None));
                    }
                }
                if task.is_complete && model.encoder().is_some() {
                    let sample = task.sample(DISGUISED, [0.65, 0.85], &mut rng).disguised();
                    trials.push((Trial::new(sample, &model, self.work, &mut rng)?, None));
                }
            }
        }
        Ok(trials.into_iter().unzip())
    }
}

fn of_other_tasks<'a>(
    examples: &'a [Examples],
    trials: &[Trial],
    task: &Task,
) -> Vec<&'a Examples> {
    let all = examples.iter().zip(trials);
    all.filter(|(_, trial)| trial.task.name != task.name).map(|(examples, _)| examples).collect()
}
