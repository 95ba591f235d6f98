//! Refits the ranking's weights from task folders. This module is the body of `termbridge-fit`, a
//! tool for developers, and is no part of the promised interface.

mod cuts;
mod memo;
pub mod search;
mod task;
mod trial;

use std::collections::BTreeSet;
use std::hash::BuildHasher;
use std::path::{Path, PathBuf};
use std::thread::{self, ScopedJoinHandle};
use std::{fs, panic};

use rustc_hash::FxBuildHasher;

use self::memo::Memo;
use self::task::Task;
use self::trial::{Evidence, Trial};
use crate::encode::Model;
use crate::error::{IoContext, Result};
use crate::rank::fit::{self, RankingModel, RankingModels};

/// The share of the trials that are told their true overlap.
const STATED: f32 = 0.2;

/// What to fit.
#[derive(Debug)]
pub struct Fit<'a> {
    /// The task folders to learn from.
    pub tasks: &'a [PathBuf],
    /// Either some encoders, or [`Model::none`] alone, which has weights of its own.
    pub models: &'a [Model],
    /// The folder to keep vectors and runs in.
    pub work: &'a Path,
    /// The task folders whose runs are written, each by networks that saw no task of its family.
    pub scored: &'a [PathBuf],
}

impl Fit<'_> {
    /// Fits the weights, and returns the text of `weights.json`. `say` is told of each step.
    pub fn run(&self, say: impl Fn(&str)) -> Result<String> {
        fs::create_dir_all(self.work).cannot("create", self.work)?;
        let read = |folders: &[PathBuf]| -> Result<Vec<Task>> {
            folders.iter().map(|folder| Task::read(folder)).collect()
        };
        let (tasks, scored) = (read(self.tasks)?, read(self.scored)?);
        let families: BTreeSet<&str> = scored.iter().map(Task::family).collect();
        let is_fitted_on = |family: &&str| tasks.iter().any(|task| task.family() == *family);
        let memos = Vec::from_iter(self.models.iter().map(|model| Memo::open(model, self.work)));

        // Evidence comes of self-training, which needs networks itself: those in use.
        let mut rerankers = (*RankingModels::fitted()).clone();
        let own = if memos[0].is_some() { &mut rerankers.vectors } else { &mut rerankers.spelling };
        let mut evidence = Vec::new();
        for (at, memo) in memos.iter().enumerate() {
            // The first model matters most. The others need only show how encoders differ.
            for task in tasks.iter().step_by(if at == 0 { 1 } else { 2 }) {
                say(&format!("learning {}, with model {}", task.name, at + 1));
                let mut rng = fastrand::Rng::with_seed(FxBuildHasher.hash_one((&task.name, at)));
                let cuts = task.cuts(&mut rng);
                let (own, memo) = (&*own, memo.as_ref());
                // Much of a small trial runs on one thread, so a task's trials run at once.
                let found = thread::scope(|scope| {
                    let trials = Vec::from_iter(cuts.iter().chain([task]).map(|cut| {
                        let is_stated = rng.f32() < STATED;
                        scope.spawn(move || {
                            Trial::new(cut, memo, self.work)?.evidence(own, is_stated)
                        })
                    }));
                    let join = |trial: ScopedJoinHandle<'_, _>| {
                        trial.join().unwrap_or_else(|cause| panic::resume_unwind(cause))
                    };
                    trials.into_iter().map(join).collect::<Result<Vec<Evidence>>>()
                });
                evidence.extend(found?);
            }
            if let Some(memo) = memo {
                memo.save()?;
            }
        }

        say("fitting");
        let left_out = Vec::from_iter(families.into_iter().filter(is_fitted_on));
        // Each fit copies the evidence, which is gigabytes, so they take turns.
        let folds = left_out.iter().copied().map(Some).chain([None]);
        let mut fitted = Vec::from_iter(folds.map(|family| fit_without(&evidence, family)));
        for task in &scored {
            let fold = left_out.iter().position(|family| *family == task.family());
            for (model, memo) in self.models.iter().zip(&memos) {
                let name = model.encoder().map_or("none", |encoder| encoder.name());
                let mut trial = Trial::new(task, memo.as_ref(), self.work)?;
                trial.relearn(&fitted[fold.unwrap_or(left_out.len())], None)?;
                trial.write_runs(&self.work.join(format!("{}-{name}", task.name)))?;
                let [known, found] = trial.overlaps();
                say(&format!("{}, {name}: overlap {found:.3} for {known:.3}", task.name));
            }
        }
        memos.iter().flatten().try_for_each(Memo::save)?;

        *own = fitted.pop().expect("the last leaves no family out");
        Ok(rerankers.to_json())
    }
}

/// Fits a reranker to the evidence of every family but one.
fn fit_without(evidence: &[Evidence], family: Option<&str>) -> RankingModel {
    let kept = || evidence.iter().filter(|one| Some(&*one.family) != family);
    let plain = fit::plain_network(&Vec::from_iter(kept().flat_map(|one| one.plain.clone())));
    fit::learned_reranker(plain, kept().flat_map(|one| one.learned.clone()).collect())
}
