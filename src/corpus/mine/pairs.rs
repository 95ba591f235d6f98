//! Pairs of terms from parallel text.

use rayon::prelude::*;
use serde::Serialize;

use super::constraints::{MiningConstraints, approved_pairs};
use super::forms::Forms;
use super::target_phrases::{self, Shape, TargetPhrase};
use super::word_alignment::WordAlignment;
use crate::corpus::extract::terms::example;
use crate::corpus::miner::{Findings, Miner, inputs};
use crate::corpus::termbase::Termbase;
use crate::corpus::text::sentences::Text;
use crate::corpus::text::tagging;
use crate::error::{Error, Result};
use crate::format::{Input, Output, ReviewRow};
use crate::index::{Origin, write_review};
use crate::math::Scored;
use crate::rank::{Ranking, softmax_with_none};
use crate::remedy::Remedy;
use crate::term::{Lang, Term};

pub(super) const DEFAULT_LIMIT: usize = 5_000;
/// The target phrases that are counted, and the best of them that are encoded.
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
        let rows = pairs.iter().filter(|pair| pair.origin != Origin::Approved).map(|pair| {
            let suggestion = Some((&*pair.target, pair.confidence));
            let row = ReviewRow::new(
                &pair.source,
                pair.languages.each_ref(),
                suggestion,
                &pair.runners_up,
            );
            ReviewRow { evidence: Some((pair.joint_count, &pair.example)), ..row }
        });
        write_review(rows.collect(), &output.into(), self.termbase.as_ref())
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
                "ranking by {} needs a model; name one, or use the default ranking",
                self.ranking
            ))
            .with_remedy(Remedy::Ranking));
        }
        let languages = texts.each_ref().map(|text| text.vocabulary.lang.clone());
        let [from, to] = &languages;
        let (source, target) = (
            Termbase::new(self.termbase.as_ref(), from)?,
            Termbase::new(self.termbase.as_ref(), to)?,
        );
        // The dictionary form of an extracted term may be rare, and then its inflections stand in.
        let are_given = terms.is_some();
        let least = if are_given { 1 } else { 3 };
        let terms = match terms {
            Some(terms) => terms,
            None => self
                .terms(&texts[0], &source, self.limit.unwrap_or(DEFAULT_LIMIT))?
                .into_iter()
                .map(|term| term.text)
                .collect(),
        };
        let occurrences = target_phrases::locate(texts, &terms, least, &self.progress)?;
        let constraints: Vec<MiningConstraints> = terms
            .iter()
            .map(|term| MiningConstraints::new(&source, &target, term))
            .collect::<Result<_>>()?;

        let (alignment, tags);
        let shape = if self.ranking == Ranking::Auto {
            alignment = WordAlignment::train(
                texts,
                &approved_pairs(&source, &target, texts)?,
                &self.progress,
            )?;
            Shape::Aligned(&alignment)
        } else {
            tags = tagging::tag(&texts[1], &self.progress)?;
            Shape::Term(&tags)
        };
        let gather = |(own, constraints): (_, &MiningConstraints)| {
            let wanted: Vec<_> = constraints
                .approved
                .iter()
                .filter_map(|term| texts[1].vocabulary.find(term))
                .collect();
            let mut found = Vec::new();
            for option in target_phrases::gather(texts, own, &shape, COUNTED, &wanted)? {
                let is_barred =
                    target.forbids(&option.text)? || constraints.rejects(&option.text, to);
                found.extend((!is_barred).then_some(option));
            }
            Ok(found)
        };
        let mut options =
            occurrences.par_iter().zip(&constraints).map(gather).collect::<Result<Vec<_>>>()?;
        target_phrases::count(texts, &occurrences, &mut options, &self.progress)?;

        let is_approved =
            |row: usize, option: &TargetPhrase| constraints[row].approves(&option.text, to);
        let counted = |row: usize, option: &TargetPhrase| {
            2.0 * option.together as f32 / (occurrences[row].count + option.count) as f32
                + option.aligned
        };
        if self.ranking == Ranking::Auto {
            for (row, options) in options.iter_mut().enumerate() {
                options.sort_by_cached_key(|option| {
                    (
                        !is_approved(row, option),
                        std::cmp::Reverse(Scored { id: 0, score: counted(row, option) }),
                    )
                });
                options.truncate(ENCODED);
            }
        }
        let similarities = self.similarities(&languages, &terms, &options)?;

        let (mut pairs, forms) = (Vec::new(), Forms::new(&texts[1].vocabulary));
        for (row, (options, similarities)) in options
            .iter()
            .zip(similarities)
            .enumerate()
            .filter(|(_, (options, _))| !options.is_empty())
        {
            let log_odds = |(option, similarities): (&TargetPhrase, f32)| match self.ranking {
                Ranking::Auto => 4.0 * (counted(row, option) + 2.0 * similarities - 1.8),
                Ranking::Cosine => 15.0 * (similarities - 0.6),
                Ranking::Csls => 10.0 * (similarities + 0.1),
                Ranking::Isf => 0.5 * similarities + 2.0,
            };
            let mut shares: Vec<f32> = options.iter().zip(similarities).map(log_odds).collect();
            softmax_with_none(&mut shares);
            let mut ranked: Vec<_> = options
                .iter()
                .zip(shares)
                .map(|(option, share)| (is_approved(row, option), share, option))
                .collect();
            ranked.sort_by(|a, b| b.0.cmp(&a.0).then(b.1.total_cmp(&a.1)));
            let (approved, share, best) = ranked[0];
            pairs.push(MinedPair {
                source: terms[row].clone(),
                target: if approved
                    || terms[row].ends_with(['s', 'x'])
                    || are_given && !forms.has_cases()
                {
                    best.text.clone()
                } else {
                    forms.dictionary_form(best, options)
                },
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
                    .map(|(.., option)| option.text.clone())
                    .collect(),
            });
        }
        // What is the same on both sides is mostly a name, or text that nobody translated.
        let is_copy = |pair: &MinedPair| {
            pair.origin != Origin::Approved
                && pair.source.to_lowercase() == pair.target.to_lowercase()
        };
        pairs.sort_by(|a, b| {
            is_copy(a).cmp(&is_copy(b)).then(b.confidence.total_cmp(&a.confidence))
        });
        Ok(pairs)
    }
}
