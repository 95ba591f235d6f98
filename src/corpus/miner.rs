//! The settings that extraction and mining share.

use std::collections::BTreeMap;
use std::hash::BuildHasher;
use std::ops::ControlFlow;
use std::sync::Arc;

use rustc_hash::{FxBuildHasher, FxHashSet};
use serde::Serialize;

use super::order::PairOrder;
use super::text::sentences::{Text, TextBuilder};
use crate::encode::Model;
use crate::error::{Error, Result};
use crate::format::memory::parallel;
use crate::format::{Input, document};
use crate::index::model::vectors;
use crate::index::{Snapshot, Threads};
use crate::math::Vector;
use crate::progress::{Progress, Reporter, Stage};
use crate::rank::Ranking;
use crate::term::{Lang, key};

/// About as long as a term gets, in bytes.
const LONGEST_COPY: usize = 80;

/// Extracts terms from documents, and mines pairs from parallel text.
///
/// Texts are streamed into a temporary file, so memory grows only with their vocabulary.
///
/// ```
/// use termbridge::{Model, corpus::Miner};
/// # let folder = tempfile::tempdir()?;
/// # let report = folder.path().join("report.txt");
///
/// std::fs::write(&report, "The yaw drive is on. We checked the yaw drive.")?;
/// let terms = Miner::new(Model::none()).extract("en", [report])?.items;
/// assert_eq!((&*terms[0].text, terms[0].frequency), ("yaw drive", 2));
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
#[derive(Clone, Debug)]
#[must_use]
pub struct Miner {
    pub(super) model: Model,
    pub(super) termbase: Option<Snapshot>,
    pub(super) multi_word: bool,
    pub(super) names: bool,
    pub(super) min_frequency: u32,
    pub(super) limit: Option<usize>,
    pub(super) ranking: Ranking,
    pub(super) order: PairOrder,
    pub(super) progress: Reporter,
    pub(super) threads: Threads,
}

/// What was found in some texts.
#[derive(Clone, Debug, Serialize)]
#[non_exhaustive]
pub struct Findings<T> {
    /// The terms or the pairs, best first.
    pub items: Vec<T>,
    /// A line for each file that was skipped, whole or in part, with the reason.
    pub skipped: Vec<String>,
}

impl Miner {
    /// Makes a miner that uses this model. With [`Model::none`], counts and spellings are all the
    /// evidence.
    pub fn new(model: Model) -> Miner {
        Miner {
            model,
            termbase: None,
            multi_word: false,
            names: false,
            min_frequency: 1,
            limit: None,
            ranking: Ranking::default(),
            order: PairOrder::default(),
            progress: Reporter::default(),
            threads: Threads::default(),
        }
    }

    /// Makes the miner respect a termbase. Approved terms are marked, approved pairs serve as
    /// training pairs, and rejected pairs and forbidden terms are never proposed.
    pub fn termbase(mut self, termbase: Snapshot) -> Miner {
        self.termbase = Some(termbase);
        self
    }

    /// Whether to keep only the terms of several words.
    pub fn multi_word(mut self, only: bool) -> Miner {
        self.multi_word = only;
        self
    }

    /// Whether to keep proper names.
    pub fn names(mut self, keep: bool) -> Miner {
        self.names = keep;
        self
    }

    /// Leaves out the terms that occur less often, with their variants. The default is 1.
    pub fn min_frequency(mut self, count: u32) -> Miner {
        self.min_frequency = count;
        self
    }

    /// Keeps only this many of the best terms. By default extraction keeps all, and mining 5,000.
    pub fn limit(mut self, terms: usize) -> Miner {
        self.limit = Some(terms);
        self
    }

    /// Sets how mining orders a term's candidates. Other rankings than the default use only vectors.
    pub fn ranking(mut self, ranking: Ranking) -> Miner {
        self.ranking = ranking;
        self
    }

    /// Sets which of the mined pairs come first.
    pub fn order(mut self, order: PairOrder) -> Miner {
        self.order = order;
        self
    }

    /// Reports long work, from any thread. A `Break` cancels the work.
    pub fn progress(
        mut self,
        callback: impl Fn(Progress<'_>) -> ControlFlow<()> + Send + Sync + 'static,
    ) -> Miner {
        self.progress = Reporter::new(callback);
        self
    }

    /// Works on this pool instead of rayon's global one.
    pub fn thread_pool(mut self, pool: Arc<rayon::ThreadPool>) -> Miner {
        self.threads = Threads(Some(pool));
        self
    }

    pub(super) fn read_documents(
        &self,
        lang: &Lang,
        inputs: &[Input],
    ) -> Result<(Text, Vec<String>)> {
        let tally = self.progress.start(Stage::Read, lang.as_str(), None)?;
        let mut text = TextBuilder::new(lang, true)?;
        let skipped = document::read(inputs, lang, &mut |paragraph| {
            text.push(paragraph).and_then(|()| tally.advance(1))
        })?;
        Ok((text.finish()?, skipped))
    }

    /// Reads the pairs that `keeps` wants. The two texts get equal numbers of sentences.
    pub(super) fn read_parallel(
        &self,
        [from, to]: [&Lang; 2],
        inputs: &[Input],
        keeps: impl Fn([&str; 2]) -> bool,
    ) -> Result<([Text; 2], Vec<String>)> {
        if from == to || inputs.is_empty() {
            return Err(Error::invalid(
                "mining needs parallel text; give a file of it, and two different languages",
            ));
        }
        let subject = format!("{from}-{to}");
        let tally = self.progress.start(Stage::Read, &subject, None)?;
        let [mut source, mut target] =
            [TextBuilder::new(from, false)?, TextBuilder::new(to, false)?];
        // A short segment that is the same on both sides counts only if it is translated nowhere.
        let (mut copies, mut translated) = (BTreeMap::<String, usize>::new(), FxHashSet::default());
        let skipped = parallel::read(inputs, [from, to], &mut |pair @ [own, other]| {
            let is_short = own.len() <= LONGEST_COPY;
            if is_short && own == other {
                *copies.entry(own.to_owned()).or_default() += 1;
            } else if keeps(pair) {
                if is_short {
                    translated.insert(FxBuildHasher.hash_one(own));
                }
                source.push(own)?;
                target.push(other)?;
            }
            tally.advance(1)
        })?;
        copies.retain(|text, _| {
            keeps([text; 2]) && !translated.contains(&FxBuildHasher.hash_one(text))
        });
        for (text, count) in copies {
            (0..count).try_for_each(|_| source.push(&text).and_then(|()| target.push(&text)))?;
        }
        Ok(([source.finish()?, target.finish()?], skipped))
    }

    /// The vector of each phrase. With no model, no phrase has one.
    pub(super) fn encode(
        &self,
        lang: &Lang,
        phrases: &[impl AsRef<str>],
    ) -> Result<Vec<Option<Vector>>> {
        let Some(encoder) = self.model.encoder() else { return Ok(vec![None; phrases.len()]) };
        let tally =
            self.progress.start(Stage::Encode, lang.as_str(), Some(phrases.len() as u64))?;
        let mut all = Vec::with_capacity(phrases.len());
        for chunk in phrases.chunks(1024) {
            let canonical = Vec::from_iter(chunk.iter().map(|text| key::canonical(text.as_ref())));
            let canonical = Vec::from_iter(canonical.iter().map(String::as_str));
            all.extend(vectors::encode(encoder, lang, &canonical)?);
            tally.advance(chunk.len() as u64)?;
        }
        Ok(all)
    }
}

pub(super) fn inputs(given: impl IntoIterator<Item = impl Into<Input>>) -> Vec<Input> {
    given.into_iter().map(Into::into).collect()
}
