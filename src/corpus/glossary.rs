//! From texts of one field in two languages to candidates in an index, and pairs to review.

use std::collections::HashSet;

use super::extract::terms::ExtractedTerm;
use super::miner::Miner;
use crate::error::Result;
use crate::format::Input;
use crate::index::{Alignment, CommitReport, Pair, Writer};
use crate::term::{Field, Record, Term};

const DEFAULT_LIMIT: usize = 5_000;

/// What [`Miner::glossary`] found.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Glossary {
    /// The source terms that have a likely translation, the surest first.
    pub rows: Vec<Alignment>,
    /// The pair that aligned the rows, which can [write them for review](Pair::write_review).
    pub pair: Pair,
    /// A line for each file that was skipped, whole or in part, with the reason.
    pub skipped: Vec<String>,
    /// What adding the terms did.
    pub report: CommitReport,
}

impl Miner {
    /// Extracts the terms of two languages' texts, commits them to an index as candidates, and
    /// aligns them. The texts need not be translations of each other.
    ///
    /// The writer's index is the termbase that is respected. The call takes 5,000 source terms
    /// unless a [`limit`](Miner::limit) is set, and twice as many target terms.
    /// `examples/glossary.rs` is a whole program.
    ///
    /// ```no_run
    /// use termbridge::{Model, Writer, corpus::Miner};
    ///
    /// let model = Model::open("/opt/labse")?;
    /// let mut writer = Writer::create("wind.tb", model.clone())?;
    /// let found = Miner::new(model).glossary(&mut writer, ("en", "reports/"), ("fr", "rapports/"))?;
    /// found.pair.write_review(&found.rows, "review.xlsx")?;
    /// # Ok::<(), termbridge::Error>(())
    /// ```
    pub fn glossary(
        &self,
        writer: &mut Writer,
        (from, source): (impl AsRef<str>, impl Into<Input>),
        (to, target): (impl AsRef<str>, impl Into<Input>),
    ) -> Result<Glossary> {
        let miner = self.clone().termbase(writer.snapshot());
        let limit = self.limit.unwrap_or(DEFAULT_LIMIT);
        let sources = miner.clone().limit(limit).extract(&from, [source])?;
        // A term's translation is often further down the other list.
        let targets = miner.limit(limit.saturating_mul(2)).extract(&to, [target])?;
        // A later review sheet shows where and how often each was seen.
        for (lang, found) in [(from.as_ref(), &sources), (to.as_ref(), &targets)] {
            let candidate = |term: &ExtractedTerm| {
                let candidate = Term::new(lang, &term.text)?
                    .with_field(Field::new("context", term.example.clone()))
                    .with_field(Field::new("frequency", term.frequency.to_string()));
                Ok(Record::Candidate(candidate))
            };
            writer.put(found.items.iter().map(candidate))?;
        }
        let report = writer.commit()?;

        let pair = writer.snapshot().pair(from, to)?;
        let extracted: HashSet<&String> = sources.items.iter().map(|term| &term.text).collect();
        let mut rows = pair.clone().progress(self.progress.callback()).align()?;
        rows.retain(|row| extracted.contains(&row.source));
        Ok(Glossary { rows, pair, skipped: [sources.skipped, targets.skipped].concat(), report })
    }
}
