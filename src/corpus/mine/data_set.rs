//! Comparable corpora with a reference dictionary, made from parallel text as in Adjali, Morin and
//! Zweigenbaum (2022).

use std::collections::{BTreeSet, HashSet};
use std::fs;
use std::path::{Path, PathBuf};

use sha2::{Digest, Sha256};

use super::pairs::MinedPair;
use super::shortlist::DEFAULT_LIMIT;
use crate::corpus::miner::{Findings, Miner, inputs};
use crate::corpus::termbase::Termbase;
use crate::corpus::text::phrases::Phrases;
use crate::corpus::text::sentences::{Text, TextBuilder, aligned_batches};
use crate::corpus::text::tokens;
use crate::error::{Error, IoContext, Result};
use crate::format::{Input, Output, require_vacant};
use crate::progress::Reporter;
use crate::term::Lang;
use crate::term::key::Keys;

/// How to make a data set, and where to write it.
///
/// The folder gets the corpora `source-corpus.txt` and `target-corpus.txt`, their terms in
/// `source.txt` and `target.txt`, and the dictionary `reference.tsv`.
#[derive(Clone, Debug)]
#[must_use]
pub struct DataSet {
    folder: PathBuf,
    drop_source: f64,
    seed: u64,
    lexicon: Option<Vec<String>>,
    min_confidence: f32,
}

impl DataSet {
    /// Writes to a folder that is new or empty.
    pub fn new(folder: impl Into<PathBuf>) -> DataSet {
        DataSet {
            folder: folder.into(),
            drop_source: 0.5,
            seed: 0,
            lexicon: None,
            min_confidence: 0.5,
        }
    }

    /// The probability that a pair loses its source side, and not its target. The default is 0.5.
    pub fn drop_source(mut self, probability: f64) -> DataSet {
        self.drop_source = probability;
        self
    }

    /// Sets the seed that decides which side each pair loses. The same seed gives the same data set.
    pub fn seed(mut self, seed: u64) -> DataSet {
        self.seed = seed;
        self
    }

    /// Keeps the pairs whose source side has one of these terms, in any inflection.
    pub fn lexicon(mut self, terms: impl IntoIterator<Item = impl Into<String>>) -> DataSet {
        self.lexicon = Some(terms.into_iter().map(Into::into).collect());
        self
    }

    /// The least confidence of a pair in the reference. The default is 0.5.
    pub fn min_confidence(mut self, confidence: f32) -> DataSet {
        self.min_confidence = confidence;
        self
    }

    /// A random number that depends only on the seed and the text, so that a repeated segment has
    /// one fate.
    fn draw(&self, text: &str) -> u64 {
        let hash =
            Sha256::new().chain_update(self.seed.to_le_bytes()).chain_update(text).finalize();
        u64::from_le_bytes(std::array::from_fn(|at| hash[at]))
    }

    /// Keeps one side of each pair. A translation goes if any pair that has it keeps its source.
    fn separate(&self, texts: &[Text; 2], progress: &Reporter) -> Result<[Text; 2]> {
        let keeps_source =
            |text: &str| (self.draw(text) >> 11) as f64 >= self.drop_source * (1u64 << 53) as f64;
        let [source, target] =
            texts.each_ref().map(|text| TextBuilder::new(&text.vocabulary.lang, false));
        let (mut source, mut target, mut barred) = (source?, target?, HashSet::new());
        for batch in aligned_batches(texts, progress)? {
            let [left, right] = batch?;
            for (left, right) in left.iter().zip(&right) {
                let text = left.text();
                if keeps_source(&text) {
                    source.push(&text)?;
                    barred.insert(self.draw(&right.text()));
                }
            }
        }
        for batch in texts[1].batches(progress)? {
            let texts = batch?.into_iter().map(|sentence| sentence.text());
            let mut kept = texts.filter(|text| !barred.contains(&self.draw(text)));
            kept.try_for_each(|text| target.push(&text))?;
        }
        Ok([source.finish()?, target.finish()?])
    }
}

impl Miner {
    /// Writes a comparable corpus, its term lists and its reference dictionary, and returns
    /// the pairs of that dictionary.
    ///
    /// ```no_run
    /// use termbridge::{Model, corpus::{DataSet, Miner}};
    ///
    /// let set = DataSet::new("wind-set").lexicon(["turbine", "rotor"]).seed(7);
    /// let miner = Miner::new(Model::open("/opt/labse")?);
    /// let reference = miner.data_set("en", "fr", ["memory.tmx"], &set)?.items;
    /// # Ok::<(), termbridge::Error>(())
    /// ```
    pub fn data_set(
        &self,
        from: impl AsRef<str>,
        to: impl AsRef<str>,
        files: impl IntoIterator<Item = impl Into<Input>>,
        set: &DataSet,
    ) -> Result<Findings<MinedPair>> {
        let (from, to, inputs): (Lang, Lang, _) =
            (from.as_ref().parse()?, to.as_ref().parse()?, inputs(files));
        require_vacant(&set.folder)?;
        let lexicon: Option<HashSet<Vec<String>>> =
            set.lexicon.as_ref().map(|terms| terms.iter().map(|term| stems(term, &from)).collect());
        let lengths: BTreeSet<usize> =
            lexicon.iter().flatten().map(Vec::len).filter(|&length| length > 0).collect();
        let is_in_field = |[source, _]: [&str; 2]| {
            lexicon.as_ref().is_none_or(|lexicon| {
                let stems = stems(source, &from);
                let mut runs = lengths.iter().flat_map(|&length| stems.windows(length));
                runs.any(|run| lexicon.contains(run))
            })
        };
        self.threads.run(|| {
            let (texts, skipped) = self.read_parallel([&from, &to], &inputs, is_in_field)?;
            Ok(Findings { items: self.write_set(&texts, set)?, skipped })
        })
    }

    fn write_set(&self, texts: &[Text; 2], set: &DataSet) -> Result<Vec<MinedPair>> {
        let mut pairs = self.pairs(texts, None)?;
        pairs.retain(|pair| pair.confidence >= set.min_confidence);
        let kept = set.separate(texts, &self.progress)?;
        for (side, text) in kept.iter().enumerate() {
            let remaining = remaining(text, &terms_of(&pairs, side), &self.progress)?;
            pairs.retain(|pair| remaining.contains([&pair.source, &pair.target][side]));
        }
        if pairs.is_empty() {
            let remedy = "give more text, a wider lexicon or a probability nearer 0.5";
            return Err(Error::invalid(format!(
                "no pair of terms remains in both corpora; {remedy}"
            )));
        }
        fs::create_dir_all(&set.folder).cannot("create", &set.folder)?;
        for (side, (text, name)) in kept.iter().zip(["source", "target"]).enumerate() {
            let listed = self.term_list(text, terms_of(&pairs, side))?;
            write_lines(&set.folder.join(format!("{name}.txt")), listed.into_iter().map(Ok))?;
            let lines = text.batches(&self.progress)?.map(|batch| {
                Ok(batch?.iter().map(|sentence| sentence.text()).collect::<Vec<_>>().join("\n"))
            });
            write_lines(&set.folder.join(format!("{name}-corpus.txt")), lines)?;
        }
        let reference = pairs.iter().map(|pair| Ok(format!("{}\t{}", pair.source, pair.target)));
        write_lines(&set.folder.join("reference.tsv"), reference)?;
        Ok(pairs)
    }

    /// Adds a corpus's own terms to those of the reference.
    fn term_list(&self, text: &Text, mut terms: Vec<String>) -> Result<BTreeSet<String>> {
        let termbase = Termbase::new(self.termbase.as_ref(), &text.vocabulary.lang)?;
        let extracted = self.terms(text, &termbase, self.limit.unwrap_or(DEFAULT_LIMIT))?;
        terms.extend(extracted.into_iter().map(|term| term.text));
        remaining(text, &terms, &self.progress)
    }
}

fn terms_of(pairs: &[MinedPair], side: usize) -> Vec<String> {
    pairs.iter().map(|pair| [&pair.source, &pair.target][side].clone()).collect()
}

fn stems(text: &str, lang: &Lang) -> Vec<String> {
    tokens::split(text, lang).iter().map(|token| Keys::new(&token.folded, lang).stemmed).collect()
}

/// The terms that are in the text, as whole words and to the letter.
fn remaining(text: &Text, terms: &[String], progress: &Reporter) -> Result<BTreeSet<String>> {
    let (mut phrases, mut remaining) = (Phrases::default(), BTreeSet::new());
    for (number, term) in terms.iter().enumerate() {
        if let Some(words) = text.vocabulary.find(term) {
            phrases.insert(&words, number);
        }
    }
    for batch in text.batches(progress)? {
        for sentence in batch? {
            for term in phrases.find(&sentence.words).into_iter().map(|(at, _)| &terms[at]) {
                if !remaining.contains(term)
                    && sentence.text().to_lowercase().contains(&term.to_lowercase())
                {
                    remaining.insert(term.clone());
                }
            }
        }
    }
    Ok(remaining)
}

fn write_lines(path: &Path, mut lines: impl Iterator<Item = Result<String>>) -> Result<()> {
    Output::new(path).write(|out| {
        lines.try_for_each(|line| writeln!(out, "{}", line.map_err(std::io::Error::other)?))
    })
}
