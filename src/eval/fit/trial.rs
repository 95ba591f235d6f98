//! One task, indexed with one model.

use std::collections::{BTreeMap, BTreeSet, HashMap};
use std::fmt::Write;
use std::fs;
use std::hash::BuildHasher;
use std::path::{Path, PathBuf};

use rayon::prelude::*;
use rustc_hash::FxBuildHasher;
use serde_json::json;

use super::memo::Memo;
use super::task::Task;
use crate::encode::Model;
use crate::error::{IoContext, Result};
use crate::index::Writer;
use crate::index::model::vectors;
use crate::math::Vector;
use crate::rank::fit::{self, Example, Question, RankingModel};
use crate::rank::{Phrase, Ranked, Ranker, Ranking, Request};
use crate::store::{Commit, TermId};
use crate::term::key::{self, Keys};
use crate::term::{Concept, Term};

/// The most stored terms, and the most unseen ones, that a trial asks about in each direction.
const MOST_ASKED: usize = 1200;
/// The plain network has few features, and learns them from one example in so many.
const PLAIN_STRIDE: usize = 3;

/// The features that a trial gave before it was learned, and after.
pub(super) struct Evidence {
    pub family: String,
    pub plain: Vec<Example>,
    pub learned: Vec<Example>,
}

pub(super) struct Trial<'a> {
    task: &'a Task,
    model: Model,
    rankers: [Ranker; 2],
}

impl<'a> Trial<'a> {
    /// Without a `memo`, the task is indexed by its spelling alone.
    pub fn new(task: &'a Task, memo: Option<&Memo>, work: &Path) -> Result<Trial<'a>> {
        let disguised = task.content.is_disguised.then_some(&task.languages[1]);
        let model = memo.map_or_else(Model::none, |memo| memo.model(disguised));
        let original = memo.filter(|_| task.content.is_fast).map(Memo::original);
        let index = index(task, original.as_ref().unwrap_or(&model), work)?;
        let mut rankers = Ranker::open_both(&Commit::open(&index, None)?, &task.languages)?;
        fit::measure_hubness(&mut rankers)?;
        Ok(Trial { task, model, rankers })
    }

    /// Gathers the features that this reranker leads to. The overlap is estimated, unless it is to
    /// be stated and the task has a plain one.
    pub fn evidence(mut self, reranker: &RankingModel, is_stated: bool) -> Result<Evidence> {
        let Task { content, answers, padding, is_many_to_one, .. } = self.task;
        let questions = [
            self.questions(0, answers, MOST_ASKED)?,
            self.questions(1, &self.task.answers_back(), MOST_ASKED / 2)?,
        ];
        let examples = |rankers: &[Ranker; 2]| -> Result<_> {
            let mut all = fit::examples(&rankers[0], &questions[0])?;
            all.extend(fit::examples(&rankers[1], &questions[1])?);
            Ok(all)
        };
        fit::reweigh(&mut self.rankers, reranker);
        let (plain, mut learned) = (examples(&self.rankers)?, Vec::new());
        let plain = plain.into_iter().step_by(PLAIN_STRIDE).collect();
        let shorter = content.lists[0].len().min(content.lists[1].len());
        if shorter > 0 {
            let is_plain = content.concepts.is_empty() && padding.is_empty() && !is_many_to_one;
            let share = (self.task.partnered().len() as f32 / shorter as f32).min(1.0);
            self.relearn(reranker, (is_stated && is_plain).then_some(share))?;
            learned = examples(&self.rankers)?;
        }
        Ok(Evidence { family: self.task.family().to_owned(), plain, learned })
    }

    pub fn relearn(&mut self, reranker: &RankingModel, overlap: Option<f32>) -> Result<()> {
        let dimensions = self.model.encoder().map_or(0, |encoder| encoder.dimensions());
        fit::reweigh(&mut self.rankers, reranker);
        fit::relearn(&mut self.rankers, overlap, dimensions)
    }

    /// The share of the source terms that are known to have a partner, and the estimated one.
    pub fn overlaps(&self) -> [f32; 2] {
        let known = self.task.partnered().len() as f32 / self.task.content.lists[0].len() as f32;
        [known, self.rankers[0].overlap().map_or(f32::NAN, |found| found.source)]
    }

    /// A random sample of one direction's queries: the `most` stored ones, and as many unseen ones.
    fn questions(
        &self,
        side: usize,
        answers: &BTreeMap<String, Vec<String>>,
        most: usize,
    ) -> Result<Vec<Question>> {
        let (ranker, task) = (&self.rankers[side], self.task);
        let id = |id| Ok((key::canonical(ranker.target.text(id)?), id));
        let ids: HashMap<String, TermId> =
            (0..ranker.target.len()).map(id).collect::<Result<_>>()?;
        let mut asked = Vec::from_iter(answers.keys().cloned());
        fastrand::Rng::with_seed(1).shuffle(&mut asked);
        let (stored, mut counts) = (BTreeSet::from_iter(&task.content.lists[side]), [0, 0]);
        asked.retain(|query| {
            let count = &mut counts[usize::from(stored.contains(query))];
            *count += 1;
            *count <= most
        });
        let question = |query: Phrase| {
            let right = answers[&query.text].iter().map(|term| key::canonical(term));
            Question {
                right: right.filter_map(|term| ids.get(&term).copied()).collect(),
                is_one_to_one: !task.is_many_to_one && !task.rewordings.contains(&query.text),
                query,
            }
        };
        Ok(phrases(&asked, ranker, &self.model)?.into_iter().map(question).collect())
    }

    /// Writes what `lookup --format jsonl` and `align --format tsv` would print.
    pub fn write_runs(&self, stem: &Path) -> Result<()> {
        let (ranker, request) =
            (&self.rankers[0], Request { ranking: Ranking::Auto, limit: 10, exact: false });
        let rank = |query: &Phrase| Ok(ranker.rank(query, request, &[], &|_| Ok(true))?.0);
        let rank_all = |queries: &[String]| {
            let queries = phrases(queries, ranker, &self.model)?;
            queries.par_iter().map(rank).collect::<Result<Vec<Vec<Ranked>>>>()
        };

        let mut lookups = String::new();
        for (query, ranked) in self.task.queries.iter().zip(rank_all(&self.task.queries)?) {
            let hit = |hit: &Ranked| {
                Ok(json!({"term": ranker.target.text(hit.id)?, "confidence": hit.confidence}))
            };
            let hits = ranked.iter().take(request.limit).map(hit).collect::<Result<Vec<_>>>()?;
            let _ = writeln!(lookups, "{}", json!({"query": query, "hits": hits}));
        }
        let (mut sources, mut pairs) = (self.task.content.lists[0].clone(), Vec::new());
        sources.retain(|term| !self.task.padding.contains(term));
        for (query, ranked) in sources.iter().zip(rank_all(&sources)?) {
            let kept =
                ranked.into_iter().take_while(|hit| hit.confidence >= crate::index::LEAST_ALIGNED);
            pairs.extend(kept.map(|hit| (query, hit)));
        }
        pairs.sort_by(|a, b| b.1.confidence.total_cmp(&a.1.confidence));
        let line = |(query, hit): &(&String, Ranked)| {
            Ok(format!("{query}\t{}\t{}\n", ranker.target.text(hit.id)?, hit.confidence))
        };
        let aligned = pairs.iter().map(line).collect::<Result<String>>()?;
        for (extension, text) in [("jsonl", lookups), ("tsv", aligned)] {
            let path = stem.with_extension(extension);
            fs::write(&path, text).cannot("write", &path)?;
        }
        Ok(())
    }
}

/// The folder of a task's index, which is not learned. It is kept for the next fit.
fn index(task: &Task, model: &Model, work: &Path) -> Result<PathBuf> {
    let Task { content, languages, .. } = task;
    let key = (content, languages, model.encoder().map(|encoder| encoder.fingerprint()));
    let path = work.join(format!("{:016x}.tb", FxBuildHasher.hash_one(key)));
    if path.exists() {
        return Ok(path);
    }
    let folder = tempfile::tempdir_in(work).cannot("write to", work)?;
    let mut writer =
        Writer::options().fast(content.is_fast).create(folder.path(), model.clone())?;
    for sides in &content.concepts {
        let mut concept = Concept::new();
        for (lang, texts) in languages.iter().zip(sides) {
            for text in texts {
                concept = concept.with_term(Term::in_lang(lang.clone(), text)?);
            }
        }
        writer.add_concept(concept)?;
    }
    for (side, (lang, terms)) in languages.iter().zip(&content.lists).enumerate() {
        let in_concepts = BTreeSet::from_iter(content.concepts.iter().flat_map(|own| &own[side]));
        writer.add_terms(lang, terms.iter().filter(|term| !in_concepts.contains(term)))?;
    }
    writer.commit_without_learning()?;
    drop(writer);
    fs::rename(folder.path(), &path).cannot("write", &path)?;
    Ok(path)
}

fn phrases(texts: &[String], ranker: &Ranker, model: &Model) -> Result<Vec<Phrase>> {
    let (lang, canonical) = (ranker.source.lang(), texts.iter().map(|text| key::canonical(text)));
    let canonical = Vec::from_iter(canonical);
    let canonical = Vec::from_iter(canonical.iter().map(String::as_str));
    let vectors = match model.encoder() {
        Some(encoder) => vectors::encode(encoder, lang, &canonical)?,
        None => vec![None; texts.len()],
    };
    texts.iter().zip(vectors).map(|(text, vector)| phrase(text, vector, ranker)).collect()
}

fn phrase(text: &str, vector: Option<Vector>, ranker: &Ranker) -> Result<Phrase> {
    let (source, keys) = (&ranker.source, Keys::new(text, ranker.source.lang()));
    let variants = source.find(crate::store::Probe::Stemmed(&keys.stemmed))?;
    let is_variant = |&id: &TermId| {
        source.text(id).is_ok_and(|text| keys.closeness(&Keys::new(text, source.lang())).is_some())
    };
    let variants = variants.into_iter().filter(is_variant).collect();
    Ok(Phrase { id: source.id_of(text)?, variants, ..Phrase::new(text, source.lang(), vector) })
}
