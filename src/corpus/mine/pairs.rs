//! Pairs of terms from parallel text.

use serde::Serialize;

use super::confidence::PhraseScorer;
use super::headword::Headwords;
use super::shortlist::{DEFAULT_LIMIT, TermShortlist};
use super::target_phrases::TargetPhrase;
use crate::corpus::extract::terms::example;
use crate::corpus::miner::{Findings, Miner, inputs};
use crate::corpus::order::PairOrder;
use crate::corpus::text::sentences::Text;
use crate::error::{Error, Result};
use crate::format::{Input, Output, ReviewRow};
use crate::index::{Origin, write_review};
use crate::rank::Ranking;
use crate::remedy::Remedy;
use crate::term::{Lang, Term};

/// How sure a pair is at least, if a translator wrote it as a whole segment. The weights cannot
/// know of such pairs, since they are the answers of the fit.
const LABEL_CONFIDENCE: f32 = 0.9;

/// A term and its translation.
#[derive(Clone, Debug, PartialEq, Serialize)]
#[cfg_attr(feature = "schema", derive(utoipa::ToSchema))]
#[non_exhaustive]
pub struct MinedPair {
    /// The source term, as it was given or is usually spelt.
    pub source: String,
    /// The translation of the source term.
    pub target: String,
    /// The languages of the source term and of the translation.
    pub languages: [Lang; 2],
    /// The probability that the pair is right. With any ranking but the default, the number is not
    /// fitted and only orders the pairs.
    pub confidence: f32,
    /// Whether the termbase approves the pair.
    pub origin: Origin,
    /// The segments that have the source term.
    pub source_count: u32,
    /// The segments that have the translation.
    pub target_count: u32,
    /// The segments that have both. The count is an estimate if more than 32 have the source term.
    pub joint_count: u32,
    /// A segment and its translation.
    pub example: [String; 2],
    /// The next best translations.
    pub runners_up: Vec<String>,
}

impl Miner {
    /// Extracts the source terms of parallel text, and translates each from the segments that are
    /// aligned with its own. The files are TMX, XLIFF, PO, Qt's `.ts`, `.xcstrings` or two-column
    /// TSV. Files that are line-aligned, or that have one language's messages under keys, come in twos.
    ///
    /// ```no_run
    /// use termbridge::{Model, corpus::Miner};
    ///
    /// let miner = Miner::new(Model::open("/opt/labse")?);
    /// for pair in miner.mine("en", "fr", ["memory.tmx"])?.items {
    ///     println!("{} = {} ({:.2})", pair.source, pair.target, pair.confidence);
    /// }
    /// # Ok::<(), termbridge::Error>(())
    /// ```
    pub fn mine(
        &self,
        from: impl AsRef<str>,
        to: impl AsRef<str>,
        files: impl IntoIterator<Item = impl Into<Input>>,
    ) -> Result<Findings<MinedPair>> {
        self.mine_files([from.as_ref(), to.as_ref()], &inputs(files), None)
    }

    /// Translates the given terms from parallel text, as [`mine`](Miner::mine) does the terms that
    /// it extracts. A term that the text lacks gets no pair.
    ///
    /// ```no_run
    /// # let miner = termbridge::corpus::Miner::new(termbridge::Model::none());
    /// let pairs = miner.translate("en", "fr", ["memory.tmx"], &["hub", "yaw drive"])?.items;
    /// # Ok::<(), termbridge::Error>(())
    /// ```
    pub fn translate(
        &self,
        from: impl AsRef<str>,
        to: impl AsRef<str>,
        files: impl IntoIterator<Item = impl Into<Input>>,
        terms: &[impl AsRef<str>],
    ) -> Result<Findings<MinedPair>> {
        let mut seen = std::collections::HashSet::new();
        let distinct = terms.iter().map(AsRef::as_ref).filter(|&term| seen.insert(term));
        let terms = distinct.map(str::to_owned).collect();
        self.mine_files([from.as_ref(), to.as_ref()], &inputs(files), Some(terms))
    }

    /// Writes the pairs that are not yet approved as a review sheet, and returns their number.
    /// The call refuses to replace a sheet that has decisions which the termbase lacks.
    pub fn write_review(&self, pairs: &[MinedPair], output: impl Into<Output>) -> Result<usize> {
        let rows = pairs.iter().filter(|pair| pair.origin != Origin::Approved).map(|pair| {
            let suggestion = Some((&*pair.target, pair.confidence));
            let languages = pair.languages.each_ref();
            let row = ReviewRow::new(&pair.source, languages, suggestion, &pair.runners_up);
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
        let are_given = terms.is_some();
        let shortlists = self.shortlists(texts, terms)?;
        let scorer = PhraseScorer::new(texts, &self.model, self.ranking);
        let headwords = Headwords::new(
            &texts[1],
            shortlists.iter().flat_map(|list| &list.phrases),
            &self.progress,
        )?;
        let mut pairs = Vec::new();
        for list in &shortlists {
            let (pair, is_label) = best_pair(texts, list, scorer.rank(list), &headwords)?;
            let score = match self.order {
                PairOrder::Importance => importance(&pair, list, is_label),
                PairOrder::Confidence => pair.confidence,
            };
            pairs.push((pair, score));
        }
        // What is the same on both sides is mostly a name, or text that nobody translated.
        let is_copy = |pair: &MinedPair| {
            pair.origin != Origin::Approved
                && pair.source.to_lowercase() == pair.target.to_lowercase()
        };
        pairs.sort_by(|(a, x), (b, y)| is_copy(a).cmp(&is_copy(b)).then(y.total_cmp(x)));
        if !are_given {
            pairs.truncate(self.limit.unwrap_or(DEFAULT_LIMIT));
        }
        Ok(pairs.into_iter().map(|(pair, _)| pair).collect())
    }
}

/// How much a glossary needs a pair, as a log. A term that labels something is a concept of the
/// program, and one that is not always translated alike needs a ruling most.
fn importance(pair: &MinedPair, list: &TermShortlist, is_label: bool) -> f32 {
    let segments = pair.source_count.max(1) as f32;
    let variation = 1.0 - pair.joint_count as f32 / segments;
    list.importance.unwrap_or(segments.ln())
        + 1.5 * pair.confidence.ln()
        + 0.5 * (f32::from(is_label) + variation)
}

/// Pairs a term with its approved phrase, or else with the phrase that ranks first. Also says whether
/// that phrase is the term's label.
fn best_pair(
    texts: &[Text; 2],
    list: &TermShortlist,
    mut ranked: Vec<(&TargetPhrase, f32)>,
    headwords: &Headwords<'_>,
) -> Result<(MinedPair, bool)> {
    let vocabulary = &texts[1].vocabulary;
    let is_approved =
        |phrase: &TargetPhrase| list.constraints.approves(&phrase.text, &vocabulary.lang);
    // A label is the term's own translation. It yields only to a sure and
    // different phrase, as the command `Gruppieren` does to the noun `Gruppe`.
    let (first, first_share) = ranked[0];
    let wins = |phrase: &TargetPhrase| {
        phrase.is_label
            && (first_share < 0.5
                || first.lemmas(vocabulary) == phrase.lemmas(vocabulary)
                || first.text.to_lowercase().contains(&phrase.text.to_lowercase()))
    };
    ranked.sort_by_cached_key(|(phrase, _)| (!is_approved(phrase), !wins(phrase)));
    let best = ranked[0].0;
    let approved = is_approved(best);
    // Its inflections are the same translation, and no rivals.
    let lemmas = best.lemmas(vocabulary);
    let inflections = ranked.iter().filter(|(phrase, _)| phrase.lemmas(vocabulary) == lemmas);
    let share: f32 = inflections.map(|(_, share)| share).sum();
    let share = if best.is_label { share.max(LABEL_CONFIDENCE) } else { share };
    let keeps_form = approved
        || list.term.ends_with(['s', 'x'])
        || list.importance.is_none() && !headwords.has_cases();
    let target =
        if keeps_form { best.text.clone() } else { headwords.dictionary_form(best, &list.phrases) };
    let pair = MinedPair {
        source: list.term.clone(),
        target,
        languages: texts.each_ref().map(|text| text.vocabulary.lang.clone()),
        confidence: if approved { 1.0 } else { share.min(1.0) },
        origin: if approved { Origin::Approved } else { Origin::Suggested },
        source_count: list.segments.count,
        target_count: best.count,
        joint_count: best.together,
        example: [
            example(&texts[0], best.example[0], &list.term)?,
            example(&texts[1], best.example[1], &best.text)?,
        ],
        runners_up: ranked[1..].iter().take(3).map(|(phrase, _)| phrase.text.clone()).collect(),
    };
    Ok((pair, best.is_label))
}
