//! One task, indexed with one model.

use std::collections::HashMap;
use std::fmt::Write;
use std::fs;
use std::path::Path;

use rayon::prelude::*;
use serde_json::json;

use super::memo::Memo;
use super::task::Task;
use crate::encode::Model;
use crate::error::{IoContext, Result};
use crate::index::Writer;
use crate::math::Vector;
use crate::rank::fit::{self, Example, Question, RankingModel};
use crate::rank::{Overlap, Phrase, Ranked, Ranker, Ranking, Request};
use crate::store::{Commit, TermId};
use crate::term::key::{self, Keys};

/// The most stored terms, and the most unseen ones, that a trial asks about in each direction.
const MOST_ASKED: usize = 1200;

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
    questions: [Vec<Question>; 2],
    /// The lists' true overlap.
    overlap: Overlap,
}

impl<'a> Trial<'a> {
    /// Without a `memo`, the task is indexed by its spelling alone.
    pub fn new(task: &'a Task, memo: Option<&Memo>, work: &Path) -> Result<Trial<'a>> {
        let disguised = task.is_disguised.then_some(&task.languages[1]);
        let model = memo.map_or_else(Model::none, |memo| memo.model(disguised));
        let folder = tempfile::tempdir_in(work).cannot("write to", work)?;
        let mut writer = Writer::options().create(folder.path(), model.clone())?;
        for (lang, terms) in task.languages.iter().zip(&task.lists) {
            writer.add_terms(lang, terms)?;
        }
        writer.commit_without_learning()?;
        let mut rankers = Ranker::open_both(&Commit::open(folder.path(), None)?, &task.languages)?;
        fit::measure_hubness(&mut rankers)?;
        let reversed = task.reversed();
        let overlap = match task.partnered().zip(reversed.partnered()) {
            Some((source, target)) => Overlap { source, target },
            None => Overlap::USUAL,
        };

        let rng = &mut fastrand::Rng::with_seed(1);
        let questions = [
            questions(task, &rankers[0], &model, MOST_ASKED, rng)?,
            questions(&reversed, &rankers[1], &model, MOST_ASKED / 2, rng)?,
        ];
        Ok(Trial { task, model, rankers, questions, overlap })
    }

    /// Gathers the features that this reranker leads to, learning the pair at its true overlap.
    pub fn evidence(mut self, reranker: &RankingModel) -> Result<Evidence> {
        fit::reweigh(&mut self.rankers, reranker);
        let (plain, mut learned) = (self.examples()?, Vec::new());
        if self.task.lists.iter().all(|list| !list.is_empty()) {
            let [source, target] = self.rankers.each_ref().map(|ranker| ranker.source.len());
            let shorter = if source <= target { self.overlap.source } else { self.overlap.target };
            self.relearn(reranker, Some(shorter))?;
            learned = self.examples()?;
        }
        Ok(Evidence { family: self.task.family().to_owned(), plain, learned })
    }

    pub fn relearn(&mut self, reranker: &RankingModel, overlap: Option<f32>) -> Result<()> {
        let dimensions = self.model.encoder().map_or(0, |encoder| encoder.dimensions());
        fit::reweigh(&mut self.rankers, reranker);
        fit::relearn(&mut self.rankers, overlap, dimensions)
    }

    /// The true share of the source terms that have a partner, and the estimated one.
    pub fn overlaps(&self) -> [f32; 2] {
        [self.overlap.source, self.rankers[0].overlap().map_or(f32::NAN, |found| found.source)]
    }

    fn examples(&self) -> Result<Vec<Example>> {
        let mut all = fit::examples(&self.rankers[0], &self.questions[0], self.overlap)?;
        all.extend(fit::examples(&self.rankers[1], &self.questions[1], self.overlap.reversed())?);
        Ok(all)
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
        let (sources, mut pairs) = (&self.task.lists[0][..], Vec::new());
        for (query, ranked) in sources.iter().zip(rank_all(sources)?) {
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

/// A random sample of a task's queries: the `most` stored ones, and as many unseen ones.
fn questions(
    task: &Task,
    ranker: &Ranker,
    model: &Model,
    most: usize,
    rng: &mut fastrand::Rng,
) -> Result<Vec<Question>> {
    let ids = (0..ranker.target.len()).map(|id| Ok((key::canonical(ranker.target.text(id)?), id)));
    let ids: HashMap<String, TermId> = ids.collect::<Result<_>>()?;
    let mut asked = Vec::from_iter(task.answers.keys().cloned());
    rng.shuffle(&mut asked);
    let (mut questions, mut counts) = (Vec::new(), [0, 0]);
    for query in phrases(&asked, ranker, model)? {
        let count = &mut counts[usize::from(query.id.is_some())];
        *count += 1;
        if *count <= most {
            let right = task.answers[&query.text].iter().map(|term| key::canonical(term));
            questions.push((query, right.filter_map(|term| ids.get(&term).copied()).collect()));
        }
    }
    Ok(questions)
}

fn phrases(texts: &[String], ranker: &Ranker, model: &Model) -> Result<Vec<Phrase>> {
    let canonical: Vec<String> = texts.iter().map(|text| key::canonical(text)).collect();
    let canonical: Vec<&str> = canonical.iter().map(String::as_str).collect();
    let vectors = match model.encoder() {
        Some(encoder) => encoder.encode(ranker.source.lang(), &canonical)?,
        None => vec![None; texts.len()],
    };
    let vectors = vectors.iter().map(|vector| Vector::quantise(vector.as_ref()?));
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
