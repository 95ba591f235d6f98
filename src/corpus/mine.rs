//! Pairs of terms from parallel text.

use rayon::prelude::*;
use serde::Serialize;

use super::extract::example;
use super::miner::{Findings, Miner, inputs};
use super::rivals::{self, Rival, Shape};
use super::rulings::{Rulings, approved_pairs};
use super::tagging;
use super::termbase::Termbase;
use super::text::Text;
use super::word_alignment::WordAlignment;
use crate::error::{Error, Result};
use crate::format::{self, Input, Output, ReviewRow};
use crate::index::{Origin, keep_unread_decisions};
use crate::math::Scored;
use crate::rank::{Ranking, share_out};
use crate::term::{Lang, Term};

pub(super) const DEFAULT_LIMIT: usize = 5_000;
/// The rivals that are counted, and the best of them that are encoded.
const COUNTED: usize = 32;
const ENCODED: usize = 6;

/// A term and its translation.
#[derive(Clone, Debug, PartialEq, Serialize)]
#[non_exhaustive]
pub struct MinedPair {
    /// The source term, as it was given or is usually spelt.
    pub source: String,
    /// Its translation.
    pub target: String,
    /// The languages of the two.
    pub languages: [Lang; 2],
    /// From 0 to 1, by how strong the evidence is and how far it leads.
    pub confidence: f32,
    /// Whether the termbase approves the pair.
    pub origin: Origin,
    /// The segments that have the source term.
    pub source_count: u32,
    /// The segments that have the translation.
    pub target_count: u32,
    /// The segments that have both. Past 32 of the source term's, it is estimated.
    pub joint_count: u32,
    /// A segment and its translation.
    pub example: [String; 2],
    /// The next best translations.
    pub runners_up: Vec<String>,
}

impl Miner {
    /// Extracts the source terms of parallel text, and translates each from the segments that are
    /// aligned with its own. The files are TMX, XLIFF, PO, two-column TSV, or line-aligned in twos.
    pub fn mine(
        &self,
        from: impl AsRef<str>,
        to: impl AsRef<str>,
        files: impl IntoIterator<Item = impl Into<Input>>,
    ) -> Result<Findings<MinedPair>> {
        self.mine_files([from.as_ref(), to.as_ref()], &inputs(files), None)
    }

    /// The same for given terms. One that the text lacks gets no pair.
    pub fn translate(
        &self,
        from: impl AsRef<str>,
        to: impl AsRef<str>,
        files: impl IntoIterator<Item = impl Into<Input>>,
        terms: &[impl AsRef<str>],
    ) -> Result<Findings<MinedPair>> {
        let mut seen = std::collections::HashSet::new();
        let terms = terms
            .iter()
            .map(AsRef::as_ref)
            .filter(|&term| seen.insert(term))
            .map(str::to_owned)
            .collect();
        self.mine_files([from.as_ref(), to.as_ref()], &inputs(files), Some(terms))
    }

    /// Writes the pairs that are not yet approved as a review sheet, and returns their number.
    /// It does not replace a sheet whose decisions the termbase lacks.
    pub fn write_review(&self, pairs: &[MinedPair], output: impl Into<Output>) -> Result<usize> {
        let output = output.into();
        keep_unread_decisions(&output, self.termbase.as_ref())?;
        let open = pairs.iter().filter(|pair| pair.origin != Origin::Approved);
        let rows = open.map(|pair| ReviewRow {
            source: &pair.source,
            source_lang: &pair.languages[0],
            target_lang: &pair.languages[1],
            suggestion: Some((&pair.target, pair.confidence)),
            runners_up: &pair.runners_up,
            concept: None,
            evidence: Some((pair.joint_count, &pair.example)),
        });
        let rows: Vec<ReviewRow<'_>> = rows.collect();
        format::write_review(&rows, &output).map(|()| rows.len())
    }

    fn mine_files(
        &self,
        [from, to]: [&str; 2],
        inputs: &[Input],
        terms: Option<Vec<String>>,
    ) -> Result<Findings<MinedPair>> {
        let (from, to): (Lang, Lang) = (from.parse()?, to.parse()?);
        terms.iter().flatten().try_for_each(|term| Term::in_lang(from.clone(), term).map(drop))?;
        self.threads.run(|| {
            let (texts, skipped) = self.read_parallel([&from, &to], inputs, |_| true)?;
            Ok(Findings { items: self.pairs(&texts, terms)?, skipped })
        })
    }

    pub(super) fn pairs(
        &self,
        texts: &[Text; 2],
        terms: Option<Vec<String>>,
    ) -> Result<Vec<MinedPair>> {
        if self.ranking != Ranking::Auto && self.model.encoder().is_none() {
            return Err(Error::invalid(format!(
                "ranking by {} needs a model; name one, or leave out --rank",
                self.ranking
            )));
        }
        let languages = texts.each_ref().map(|text| text.vocabulary.lang.clone());
        let [from, to] = &languages;
        let (source, target) = (
            Termbase::new(self.termbase.as_ref(), from, Some(to))?,
            Termbase::new(self.termbase.as_ref(), to, None)?,
        );
        let terms = match terms {
            Some(terms) => terms,
            None => self
                .terms(&texts[0], &source, self.limit.unwrap_or(DEFAULT_LIMIT))?
                .into_iter()
                .map(|term| term.text)
                .collect(),
        };
        let occurrences = rivals::locate(texts, &terms, &self.progress)?;
        let rulings: Vec<Rulings> =
            terms.iter().map(|term| Rulings::new(&source, &target, term)).collect();

        let (alignment, tags);
        let shape = if self.ranking == Ranking::Auto {
            alignment =
                WordAlignment::train(texts, &approved_pairs(&source, texts), &self.progress)?;
            Shape::Aligned(&alignment)
        } else {
            tags = tagging::tag(&texts[1], &self.progress)?;
            Shape::Term(&tags)
        };
        let gather = |(own, rulings): (_, &Rulings)| {
            let wanted: Vec<_> =
                rulings.approved.iter().filter_map(|term| texts[1].vocabulary.find(term)).collect();
            let mut found = rivals::gather(texts, own, &shape, COUNTED, &wanted)?;
            // A correction of an ending rejects one form and approves another.
            let is_open = |rival: &Rival| {
                rulings.approved.contains(&rival.text)
                    || !Rulings::has(&rulings.rejected, rival, to)
            };
            found.retain(|rival| !target.forbids(&rival.text) && is_open(rival));
            Ok(found)
        };
        let mut rivals =
            occurrences.par_iter().zip(&rulings).map(gather).collect::<Result<Vec<_>>>()?;
        rivals::count(texts, &occurrences, &mut rivals, &self.progress)?;

        let is_approved =
            |row: usize, rival: &Rival| Rulings::has(&rulings[row].approved, rival, to);
        let counted = |row: usize, rival: &Rival| {
            2.0 * rival.together as f32 / (occurrences[row].count + rival.count) as f32
                + rival.aligned
        };
        if self.ranking == Ranking::Auto {
            for (row, rivals) in rivals.iter_mut().enumerate() {
                rivals.sort_by_cached_key(|rival| {
                    (
                        !is_approved(row, rival),
                        std::cmp::Reverse(Scored { id: 0, score: counted(row, rival) }),
                    )
                });
                rivals.truncate(ENCODED);
            }
        }
        let likeness = self.likeness(&languages, &terms, &rivals)?;

        let mut pairs = Vec::new();
        for (row, (rivals, likeness)) in
            rivals.iter().zip(likeness).enumerate().filter(|(_, (rivals, _))| !rivals.is_empty())
        {
            let log_odds = |(rival, likeness): (&Rival, f32)| match self.ranking {
                Ranking::Auto => 4.0 * (counted(row, rival) + 2.0 * likeness - 1.8),
                Ranking::Cosine => 15.0 * (likeness - 0.6),
                Ranking::Csls => 10.0 * (likeness + 0.1),
                Ranking::Isf => 0.5 * likeness + 2.0,
            };
            let mut shares: Vec<f32> = rivals.iter().zip(likeness).map(log_odds).collect();
            share_out(&mut shares);
            let mut ranked: Vec<_> = rivals
                .iter()
                .zip(shares)
                .map(|(rival, share)| (is_approved(row, rival), share, rival))
                .collect();
            ranked.sort_by(|a, b| b.0.cmp(&a.0).then(b.1.total_cmp(&a.1)));
            let (approved, share, best) = ranked[0];
            pairs.push(MinedPair {
                source: terms[row].clone(),
                target: best.text.clone(),
                languages: languages.clone(),
                confidence: if approved { 1.0 } else { share },
                origin: if approved { Origin::Approved } else { Origin::Suggested },
                source_count: occurrences[row].count,
                target_count: best.count,
                joint_count: best.together,
                example: [
                    example(&texts[0], best.example[0], &terms[row])?,
                    example(&texts[1], best.example[1], &best.text)?,
                ],
                runners_up: ranked[1..]
                    .iter()
                    .take(3)
                    .map(|(.., rival)| rival.text.clone())
                    .collect(),
            });
        }
        pairs.sort_by(|a, b| b.confidence.total_cmp(&a.confidence));
        Ok(pairs)
    }
}
