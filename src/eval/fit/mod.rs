//! Refits the ranking's weights from task folders. It is the body of `termbridge-fit`, a tool for
//! developers, and no part of the promised interface.

mod cuts;
mod memo;
mod task;
mod trial;

use std::collections::BTreeSet;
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

/// What to fit.
#[derive(Debug)]
pub struct Fit<'a> {
    /// The task folders to learn from.
    pub tasks: &'a [PathBuf],
    /// Either some encoders or [`Model::none`], whose weights are apart.
    pub models: &'a [Model],
    /// For vectors and runs.
    pub work: &'a Path,
    /// The task folders whose runs are written, each by networks that saw no task of its family.
    pub scored: &'a [PathBuf],
}

/// The features that a trial gave before it was learned, and after.
struct Evidence {
    family: String,
    plain: Examples,
    learned: Examples,
}

impl Fit<'_> {
    /// Returns the text of `weights.json`.
    pub fn run(&self, say: impl Fn(&str)) -> Result<String> {
        fs::create_dir_all(self.work).cannot("create", self.work)?;
        let read = |folders: &[PathBuf]| -> Result<Vec<Task>> {
            folders.iter().map(|folder| Task::read(folder)).collect()
        };
        let (tasks, scored) = (read(self.tasks)?, read(self.scored)?);
        let families: BTreeSet<&str> = scored.iter().map(Task::family).collect();
        let memos = Vec::from_iter(self.models.iter().map(|model| Memo::open(model, self.work)));

        // Evidence comes of self-training, which needs networks itself: those in use.
        let mut rerankers = (*Rerankers::fitted()).clone();
        let own = if memos[0].is_some() { &mut rerankers.vectors } else { &mut rerankers.spelling };
        let mut evidence = Vec::new();
        for (at, memo) in memos.iter().enumerate() {
            // The first model matters most. The others need only show how encoders differ.
            for task in tasks.iter().step_by(if at == 0 { 1 } else { 3 }) {
                say(&format!("learning {}, with model {}", task.name, at + 1));
                let mut rng = fastrand::Rng::with_seed(evidence.len() as u64);
                let mut all = task.cuts(&mut rng);
                all.push(task.clone());
                let gather = |task: &Task| Evidence::of(self.trial(task, memo.as_ref())?, own);
                evidence.extend(all.iter().map(gather).collect::<Result<Vec<_>>>()?);
            }
            memo.iter().try_for_each(Memo::save)?;
        }

        say("fitting");
        let left_out: Vec<Option<&str>> = families.into_iter().map(Some).chain([None]).collect();
        let fitted = left_out.par_iter().map(|&family| fit_without(&evidence, family));
        let mut fitted: Vec<Reranker> = fitted.collect();
        for (family, reranker) in left_out.iter().flatten().zip(&fitted) {
            for task in scored.iter().filter(|task| task.family() == *family) {
                for (model, memo) in self.models.iter().zip(&memos) {
                    let name = model.encoder().map_or("none", |encoder| encoder.name());
                    let mut trial = self.trial(task, memo.as_ref())?;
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

    fn trial(&self, task: &Task, memo: Option<&Memo>) -> Result<Trial> {
        let disguised = task.is_disguised.then_some(&task.languages[1]);
        let model = memo.map_or_else(Model::none, |memo| memo.model(disguised));
        Trial::new(task.clone(), &model, self.work, &mut fastrand::Rng::with_seed(1))
    }
}

impl Evidence {
    fn of(mut trial: Trial, reranker: &Reranker) -> Result<Evidence> {
        trial.reweigh(reranker);
        let (plain, mut learned) = (trial.examples()?, Examples::default());
        if trial.can_learn() {
            trial.relearn(reranker, Some(trial.shorter_overlap()))?;
            learned = trial.examples()?;
        }
        Ok(Evidence { family: trial.task.family().to_owned(), plain, learned })
    }
}

fn fit_without(evidence: &[Evidence], family: Option<&str>) -> Reranker {
    let kept = || evidence.iter().filter(|one| Some(&*one.family) != family);
    let plain = fit::plain_network(&Vec::from_iter(kept().map(|one| &one.plain)));
    fit::learned_reranker(plain, &Vec::from_iter(kept().map(|one| &one.learned)))
}
