//! One task, indexed with one model.

use std::collections::HashMap;
use std::fmt::Write;
use std::fs;
use std::path::Path;

use rayon::prelude::*;
use serde_json::json;

use super::task::Task;
use crate::encode::Model;
use crate::error::{IoContext, Result};
use crate::index::Writer;
use crate::math::Vector;
use crate::rank::fit::{self, Examples, Question};
use crate::rank::reranker::Reranker;
use crate::rank::{Overlap, Phrase, Ranked, Ranker, Ranking, Request};
use crate::store::{Commit, TermId};
use crate::term::key::{self, Keys};

/// The most stored terms, and the most unseen ones, that a trial asks about in each direction.
const MOST_ASKED: usize = 1200;

pub(super) struct Trial {
    pub task: Task,
    model: Model,
    rankers: [Ranker; 2],
    questions: [Vec<Question>; 2],
    /// The true one.
    overlap: Overlap,
}

impl Trial {
    pub fn new(task: Task, model: &Model, work: &Path, rng: &mut fastrand::Rng) -> Result<Trial> {
        let folder = tempfile::tempdir_in(work).cannot("write to", work)?;
        let mut writer = Writer::options().create(folder.path(), model.clone())?;
        for (lang, terms) in task.languages.iter().zip(&task.lists) {
            writer.add_terms(lang, terms)?;
        }
        writer.commit_without_learning()?;
        let (commit, [from, to]) = (Commit::open(folder.path(), None)?, &task.languages);
        let mut rankers = [Ranker::open(&commit, from, to)?, Ranker::open(&commit, to, from)?];
        fit::measure_hubness(&mut rankers)?;
        let reversed = task.reversed();
        let overlap = match task.partnered().zip(reversed.partnered()) {
            Some((source, target)) => Overlap { source, target },
            None => Overlap::USUAL,
        };

        let mut questions = [Vec::new(), Vec::new()];
        for (side, (task, most)) in
            [(&task, MOST_ASKED), (&reversed, MOST_ASKED / 2)].into_iter().enumerate()
        {
            let target = &rankers[side].target;
            let ids = (0..target.len()).map(|id| Ok((key::canonical(target.text(id)?), id)));
            let ids: HashMap<String, TermId> = ids.collect::<Result<_>>()?;
            let (mut asked, mut counts): (Vec<_>, _) = (task.answers.iter().collect(), [0, 0]);
            rng.shuffle(&mut asked);
            let texts = Vec::from_iter(asked.iter().map(|(query, _)| *query));
            for (query, (_, right)) in
                phrases(&texts, &rankers[side], model)?.into_iter().zip(asked)
            {
                let count = &mut counts[usize::from(query.id.is_some())];
                *count += 1;
                if *count <= most {
                    let right = right.iter().filter_map(|term| ids.get(&key::canonical(term)));
                    questions[side].push((query, right.copied().collect()));
                }
            }
        }
        Ok(Trial { task, model: model.clone(), rankers, questions, overlap })
    }

    pub fn can_learn(&self) -> bool {
        self.task.lists.iter().all(|list| !list.is_empty())
    }

    pub fn relearn(&mut self, reranker: &Reranker, overlap: Option<f32>) -> Result<()> {
        let dimensions = self.model.encoder().map_or(0, |encoder| encoder.dimensions());
        self.reweigh(reranker);
        fit::relearn(&mut self.rankers, overlap, dimensions)
    }

    pub fn reweigh(&mut self, reranker: &Reranker) {
        fit::reweigh(&mut self.rankers, reranker);
    }

    /// The true overlap of the shorter list.
    pub fn shorter_overlap(&self) -> f32 {
        let [source, target] = self.rankers.each_ref().map(|ranker| ranker.source.len());
        if source <= target { self.overlap.source } else { self.overlap.target }
    }

    /// The true share of the source terms that have a partner, and the estimated one.
    pub fn overlaps(&self) -> [f32; 2] {
        [self.overlap.source, self.rankers[0].overlap().map_or(f32::NAN, |found| found.source)]
    }

    pub fn examples(&self) -> Result<Examples> {
        let mut examples = Examples::default();
        for (side, overlap) in [self.overlap, self.overlap.reversed()].into_iter().enumerate() {
            examples.gather(&self.rankers[side], &self.questions[side], overlap)?;
        }
        Ok(examples)
    }

    /// Writes what `lookup --format jsonl` and `align --format tsv` would print.
    pub fn write_runs(&self, stem: &Path) -> Result<()> {
        let (ranker, request) =
            (&self.rankers[0], Request { ranking: Ranking::Auto, limit: 10, exact: false });
        let rank = |query: &Phrase| Ok(ranker.rank(query, request, &[], &|_| Ok(true))?.0);
        let rank_all = |queries: &[String]| {
            let queries = phrases(&Vec::from_iter(queries), ranker, &self.model)?;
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

fn phrases(texts: &[&String], ranker: &Ranker, model: &Model) -> Result<Vec<Phrase>> {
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
