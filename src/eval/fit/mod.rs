//! Refits the ranking's weights from task folders. This module is the body of `termbridge-fit`, a
//! tool for developers, and is no part of the promised interface.

mod cuts;
mod memo;
pub mod search;
mod task;
mod trial;

use std::collections::BTreeSet;
use std::fs;
use std::path::{Path, PathBuf};

use rayon::prelude::*;

use self::memo::Memo;
use self::task::Task;
use self::trial::{Evidence, Trial};
use crate::encode::Model;
use crate::error::{IoContext, Result};
use crate::rank::fit::{self, RankingModel, RankingModels};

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
        let memos = Vec::from_iter(self.models.iter().map(|model| Memo::open(model, self.work)));

        // Evidence comes of self-training, which needs networks itself: those in use.
        let mut rerankers = (*RankingModels::fitted()).clone();
        let own = if memos[0].is_some() { &mut rerankers.vectors } else { &mut rerankers.spelling };
        let mut evidence = Vec::new();
        for (at, memo) in memos.iter().enumerate() {
            // The first model matters most. The others need only show how encoders differ.
            for task in tasks.iter().step_by(if at == 0 { 1 } else { 3 }) {
                say(&format!("learning {}, with model {}", task.name, at + 1));
                let mut rng = fastrand::Rng::with_seed(evidence.len() as u64);
                for cut in task.cuts(&mut rng).iter().chain([task]) {
                    evidence.push(Trial::new(cut, memo.as_ref(), self.work)?.evidence(own)?);
                }
            }
            if let Some(memo) = memo {
                memo.save()?;
            }
        }

        say("fitting");
        let left_out: Vec<Option<&str>> = families.into_iter().map(Some).chain([None]).collect();
        let fitted = left_out.par_iter().map(|&family| fit_without(&evidence, family));
        let mut fitted: Vec<RankingModel> = fitted.collect();
        for (family, reranker) in left_out.iter().flatten().zip(&fitted) {
            for task in scored.iter().filter(|task| task.family() == *family) {
                for (model, memo) in self.models.iter().zip(&memos) {
                    let name = model.encoder().map_or("none", |encoder| encoder.name());
                    let mut trial = Trial::new(task, memo.as_ref(), self.work)?;
                    trial.relearn(reranker, None)?;
                    trial.write_runs(&self.work.join(format!("{}-{name}", task.name)))?;
                    let [truth, found] = trial.overlaps();
                    say(&format!("{}, {name}: overlap {found:.3} for {truth:.3}", task.name));
                }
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
