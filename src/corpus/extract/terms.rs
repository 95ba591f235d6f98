//! From counted runs of words to ranked terms.

use rayon::prelude::*;
use rustc_hash::{FxHashMap, FxHashSet};
use serde::Serialize;

use super::candidates::{Candidates, RunCounts};
use super::keyness::keyness;
use super::variants;
use crate::corpus::miner::{Findings, Miner, inputs};
use crate::corpus::termbase::Termbase;
use crate::corpus::text::run::Run;
use crate::corpus::text::sentences::{Place, Text};
use crate::corpus::text::tagging::Tag;
use crate::corpus::text::vocabulary::{Class, Vocabulary, WordId};
use crate::error::Result;
use crate::format::Input;
use crate::term::{Lang, key, words};

/// The bytes that an example keeps on each side of its term.
const CONTEXT: usize = 200;

/// A term of a corpus.
#[derive(Clone, Debug, PartialEq, Serialize)]
#[cfg_attr(feature = "schema", derive(utoipa::ToSchema))]
#[non_exhaustive]
pub struct ExtractedTerm {
    /// The term's commonest spelling. If the text defines an acronym, this is the long form.
    #[serde(rename = "term")]
    pub text: String,
    /// How much the phrase looks like a term, from 0 to 1. The score orders terms, and is not a
    /// probability.
    pub score: f32,
    /// How often the term occurs, in all its variants.
    pub frequency: u32,
    /// Every spelling, with the commonest first.
    pub variants: Vec<Variant>,
    /// A sentence that has the term.
    pub example: String,
    /// Whether the termbase approves the term.
    pub approved: bool,
    /// How much a glossary needs the term, as a log.
    #[serde(skip)]
    pub(crate) importance: f32,
}

/// One spelling of an [`ExtractedTerm`].
#[derive(Clone, Debug, PartialEq, Serialize)]
#[cfg_attr(feature = "schema", derive(utoipa::ToSchema))]
#[non_exhaustive]
pub struct Variant {
    /// The spelling.
    #[serde(rename = "term")]
    pub text: String,
    /// How often this spelling occurs.
    pub frequency: u32,
}

/// The variants of one term, commonest first.
struct VariantGroup {
    members: Vec<(Run, RunCounts)>,
    frequency: u32,
    score: f32,
}

impl Miner {
    /// Finds the terms of documents in one language. An input is a file or a folder: of text,
    /// Markdown, HTML, XML, DOCX, PDF or translation memories.
    ///
    /// ```no_run
    /// use termbridge::{Model, corpus::Miner};
    ///
    /// let miner = Miner::new(Model::open("/opt/labse")?).multi_word(true).min_frequency(3);
    /// for term in miner.extract("en", ["reports/", "manual.pdf"])?.items {
    ///     println!("{} occurs {} times", term.text, term.frequency);
    /// }
    /// # Ok::<(), termbridge::Error>(())
    /// ```
    pub fn extract(
        &self,
        lang: impl AsRef<str>,
        paths: impl IntoIterator<Item = impl Into<Input>>,
    ) -> Result<Findings<ExtractedTerm>> {
        let (lang, inputs): (Lang, _) = (lang.as_ref().parse()?, inputs(paths));
        self.threads.run(|| {
            let (text, skipped) = self.read_documents(&lang, &inputs)?;
            let termbase = Termbase::new(self.termbase.as_ref(), &lang)?;
            let items = self.terms(&text, &termbase, self.limit.unwrap_or(usize::MAX))?;
            Ok(Findings { items, skipped })
        })
    }

    pub(crate) fn terms(
        &self,
        text: &Text,
        termbase: &Termbase,
        limit: usize,
    ) -> Result<Vec<ExtractedTerm>> {
        let vocabulary = &text.vocabulary;
        let mut candidates = Candidates::count(text, &self.progress)?;
        let keyness = keyness(self, vocabulary, &candidates.tags, termbase)?;
        let termhood = Termhood { vocabulary, tags: &candidates.tags, keyness: &keyness };
        let is_name = |counts: &RunCounts| !self.names && 2 * counts.named > counts.all;
        candidates
            .runs
            .retain(|run, counts| !is_name(counts) && !is_letter(vocabulary, run.words()));
        let fragments = fragments(&candidates.runs, &termhood);
        let whole = candidates.runs.iter().filter(|(run, _)| !fragments.contains(run));

        let mut groups =
            group(vocabulary, whole.map(|(&run, &counts)| (run, counts)), &candidates.acronyms);
        groups.retain(|group| group.frequency >= self.min_frequency);
        groups.retain(|group| !self.multi_word || group.members[0].0.words().len() > 1);
        groups.par_iter_mut().for_each(|group| group.score = termhood.group(group));
        groups.par_sort_unstable_by(|a, b| {
            b.score.total_cmp(&a.score).then(a.members[0].0.cmp(&b.members[0].0))
        });
        let described = groups
            .iter()
            .filter_map(|group| describe(text, group, &termhood, termbase).transpose());
        described.take(limit).collect()
    }
}

/// A lone letter is a symbol, and a lone ideograph seldom a term.
fn is_letter(vocabulary: &Vocabulary, words: &[WordId]) -> bool {
    let is_lone = |&word: &WordId| vocabulary[word].folded.chars().count() == 1;
    let is_spelt = |word: WordId| !vocabulary[word].folded.contains(words::is_unspaced);
    words.iter().all(is_lone) && (words.len() == 1 || is_spelt(words[0]))
}

struct Termhood<'a> {
    vocabulary: &'a Vocabulary,
    tags: &'a [(Tag, f32)],
    keyness: &'a [f32],
}

/// What a run's words of substance say.
struct WordEvidence {
    /// The number of those words.
    content: usize,
    /// Their mean keyness, and the least.
    mean: f32,
    least: f32,
    /// The highest share of verbal uses that one of them has.
    verbal: f32,
}

impl Termhood<'_> {
    fn evidence(&self, words: &[WordId]) -> WordEvidence {
        let is_content = |word: &&WordId| self.vocabulary[**word].class == Class::Content;
        let content = || words.iter().filter(is_content).map(|&word| word as usize);
        let keys = || content().map(|word| self.keyness[word]);
        WordEvidence {
            content: content().count(),
            mean: keys().sum::<f32>() / content().count() as f32,
            least: keys().fold(f32::MAX, f32::min),
            verbal: content().map(|word| self.tags[word].1).fold(0.0, f32::max),
        }
    }

    /// Log-odds, roughly. The weights are set by reasoning, not fitted.
    fn run(&self, words: &[WordId], counts: &RunCounts, frequency: u32) -> f32 {
        let WordEvidence { content, mean, least, verbal } = self.evidence(words);
        let free = counts.free.map(|free| (free as f32 + 0.5) / (counts.all as f32 + 1.0));
        let [head, tail] =
            if self.vocabulary.grammar.is_head_last { [free[1], free[0]] } else { free };
        // Words meet by chance, so a longer run must recur to show that it is a unit.
        let joints = (content - 1) as f32 + 0.5 * (words.len() - content) as f32;
        let doubt = joints * (0.1 + 0.5 / frequency as f32);
        let tail = if words.len() > 1 { tail - 0.5 } else { 0.0 };
        0.75 * mean + 0.25 * least + 0.45 * (frequency as f32).ln() + 0.7 * (head + tail)
            - verbal
            - doubt
    }

    /// How much a glossary needs a term, as a log: by how often it is a whole noun phrase, and how
    /// particular its words are to the texts. The weights are set by reading four programs' lists.
    fn importance(&self, group: &VariantGroup) -> f32 {
        let total = |count: &dyn Fn(&RunCounts) -> u32| {
            group.members.iter().map(|(_, counts)| count(counts)).sum::<u32>() as f32
        };
        let heads = total(&|counts| counts.free[usize::from(self.vocabulary.grammar.is_head_last)]);
        let WordEvidence { mean, least, verbal, .. } = self.evidence(group.members[0].0.words());
        0.4 * (heads + 1.0).ln()
            + 0.6 * (total(&|counts| counts.determined) + 0.5).ln()
            + 0.35 * (mean + least)
            - 2.0 * verbal
    }

    fn group(&self, group: &VariantGroup) -> f32 {
        let (run, counts) = &group.members[0];
        let has_acronym = group.members.iter().any(|(other, _)| other.words().len() == 1)
            && run.words().len() > 1;
        self.run(run.words(), counts, group.frequency) + if has_acronym { 0.7 } else { 0.0 }
    }
}

/// The runs that occur only inside one longer run. A longer run that was seen just once may be an
/// accident, so it counts as the fragment if one of its parts is the likelier term.
fn fragments(runs: &FxHashMap<Run, RunCounts>, termhood: &Termhood<'_>) -> FxHashSet<Run> {
    let score = |run: &Run, counts: &RunCounts| termhood.run(run.words(), counts, counts.all);
    let mut spellings: FxHashMap<Vec<WordId>, u32> = FxHashMap::default();
    let key = |run: &Run| variants::key(termhood.vocabulary, run.words());
    runs.keys()
        .filter(|run| run.words().len() > 1)
        .for_each(|run| *spellings.entry(key(run)).or_default() += 1);
    let parts = |run: &Run, counts: &RunCounts| {
        let windows = (1..run.words().len()).flat_map(|length| run.words().windows(length));
        let inside = windows.map(Run::new).filter_map(|part| Some((part, runs.get(&part)?)));
        inside.filter(|(_, own)| own.all == counts.all).collect::<Vec<_>>()
    };
    let losers = |(run, counts): (&Run, &RunCounts)| {
        let parts = parts(run, counts);
        // Two words that stand alone together are seldom an accident.
        let margin = if run.words().len() == 2 && counts.free == [1, 1] { 0.9 } else { 0.3 };
        let is_outdone =
            || parts.iter().any(|(part, own)| score(part, own) > score(run, counts) + margin);
        if counts.all == 1 && is_outdone() && spellings[&key(run)] == 1 {
            vec![*run]
        } else {
            parts.iter().map(|&(part, _)| part).collect()
        }
    };
    runs.par_iter().flat_map_iter(losers).collect()
}

fn group(
    vocabulary: &Vocabulary,
    runs: impl Iterator<Item = (Run, RunCounts)>,
    acronyms: &[(WordId, Run)],
) -> Vec<VariantGroup> {
    let mut by_key: FxHashMap<Vec<WordId>, Vec<(Run, RunCounts)>> = FxHashMap::default();
    runs.for_each(|(run, counts)| {
        by_key.entry(variants::key(vocabulary, run.words())).or_default().push((run, counts))
    });
    let commonest_first =
        |(run, counts): &(Run, RunCounts)| (std::cmp::Reverse(counts.all), run.words().len(), *run);
    by_key.values_mut().for_each(|members| members.sort_by_key(commonest_first));
    for (short, long) in acronyms {
        let (short, long) =
            (variants::key(vocabulary, &[*short]), variants::key(vocabulary, long.words()));
        if short != long && by_key.contains_key(&long) {
            let members = by_key.remove(&short).unwrap_or_default();
            by_key.entry(long).or_default().extend(members);
        }
    }
    let group = |members: Vec<(Run, RunCounts)>| VariantGroup {
        frequency: members.iter().map(|(_, counts)| counts.all).sum(),
        members,
        score: 0.0,
    };
    by_key.into_values().map(group).collect()
}

/// Spells out a group of variants, or gives `None` if the termbase forbids them all.
fn describe(
    text: &Text,
    group: &VariantGroup,
    termhood: &Termhood<'_>,
    termbase: &Termbase,
) -> Result<Option<ExtractedTerm>> {
    let (mut variants, mut first) = (Vec::<Variant>::new(), None);
    let mut approved = false;
    for (run, RunCounts { all, example: (place, start), named, .. }) in &group.members {
        let tokens = &text.sentence(*place)?.tokens[*start as usize..][..run.words().len()];
        let spelling = text.vocabulary.spell(tokens, 2 * named > *all);
        if !termbase.forbids(&spelling)? {
            approved |= termbase.approves(&spelling)?;
            first.get_or_insert(*place);
            variants.push(Variant { text: spelling, frequency: *all });
        }
    }
    let Some(place) = first else { return Ok(None) };
    let forms = variants.iter().map(|variant| &*variant.text);
    Ok(Some(ExtractedTerm {
        text: variants[key::dictionary_form(forms, &text.vocabulary.lang)].text.clone(),
        score: 1.0 / (1.0 + (1.0 - group.score / 1.5).exp()),
        frequency: variants.iter().map(|variant| variant.frequency).sum(),
        example: example(text, place, &variants[0].text)?,
        approved,
        importance: termhood.importance(group),
        variants,
    }))
}

/// A sentence, or the part of a long one around a term.
pub(crate) fn example(text: &Text, place: Place, term: &str) -> Result<String> {
    let sentence = text.sentence(place)?.text();
    let at = sentence.to_lowercase().find(&term.to_lowercase()).unwrap_or(0);
    let start = sentence.floor_char_boundary(at.saturating_sub(CONTEXT));
    let end = sentence.ceil_char_boundary(at + term.len() + CONTEXT);
    let cut = |is_cut| if is_cut { "…" } else { "" };
    Ok(format!("{}{}{}", cut(start > 0), &sentence[start..end], cut(end < sentence.len())))
}
