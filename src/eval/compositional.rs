//! The papers' dictionary baseline: the compositional method with context-based projection of
//! Morin and Daille (2012). It is here to be compared with.

use std::collections::HashMap;
use std::path::Path;

use rayon::prelude::*;

use super::metrics::Evaluation;
use super::reference::Reference;
use crate::encode::words::Lemmas;
use crate::error::Result;
use crate::format::Input;
use crate::format::vectors::word_lists;
use crate::math::{Scored, Top};
use crate::term::Lang;
use crate::term::words::StopWords;

/// The words on each side that are a word's context.
const WINDOW: usize = 3;
/// Every order of a longer phrase's words would be too many to try.
const MOST_WORDS: usize = 6;

/// Weights by word, at unit length.
type Context = HashMap<u32, f32>;

/// A corpus as `termbridge-phrases prepare` leaves it.
struct Corpus {
    lemmas: Lemmas,
    stop_words: StopWords,
    ids: HashMap<String, u32>,
    counts: Vec<f32>,
    contexts: Vec<Context>,
}

impl Corpus {
    fn read(folder: &Path, lang: &Lang) -> Result<Corpus> {
        let (stop_words, mut ids) = (StopWords::new(lang), HashMap::new());
        let (mut counts, mut contexts) = (Vec::new(), Vec::<Context>::new());
        Input::new(folder.join(format!("{lang}.txt"))).for_each_line(|_, line| {
            let id = |word: &str| {
                let new = ids.len() as u32;
                *ids.entry(word.to_owned()).or_insert(new)
            };
            let words: Vec<u32> =
                line.split_whitespace().filter(|word| !stop_words.has(word)).map(id).collect();
            counts.resize(ids.len(), 0.0);
            contexts.resize_with(ids.len(), Context::new);
            for (at, &word) in words.iter().enumerate() {
                counts[word as usize] += 1.0;
                for &other in words[at + 1..].iter().take(WINDOW) {
                    *contexts[word as usize].entry(other).or_default() += 1.0;
                    *contexts[other as usize].entry(word).or_default() += 1.0;
                }
            }
            Ok(())
        })?;
        let totals: Vec<f32> = contexts.iter().map(|context| context.values().sum()).collect();
        let all: f32 = totals.iter().sum();
        for (context, own) in contexts.iter_mut().zip(&totals) {
            // The discounted log odds ratio.
            for (&other, together) in context.iter_mut() {
                let (n, other) = (*together, totals[other as usize]);
                *together = ((n + 0.5) * (all - own - other + n + 0.5)
                    / ((own - n + 0.5) * (other - n + 0.5)))
                    .ln()
                    .max(0.0);
            }
            normalise(context);
        }
        let lemmas = Lemmas::read(Some(&folder.join(format!("{lang}.lemmas.tsv"))))?;
        Ok(Corpus { lemmas, stop_words, ids, counts, contexts })
    }

    /// Its content words, if the corpus has them all.
    fn words(&self, phrase: &str) -> Option<Vec<u32>> {
        let lemmas = self.lemmas.split(phrase, |word| self.ids.contains_key(word));
        lemmas
            .iter()
            .filter(|word| !self.stop_words.has(word))
            .map(|word| self.ids.get(word).copied())
            .collect()
    }

    fn id(&self, form: &str) -> Option<u32> {
        self.ids.get(self.lemmas.of(&form.to_lowercase())).copied()
    }
}

fn normalise(context: &mut Context) {
    let length =
        context.values().map(|&weight| f64::from(weight).powi(2)).sum::<f64>().sqrt().max(1e-12);
    context.values_mut().for_each(|weight| *weight /= length as f32);
}

/// Translates a phrase word by word with a dictionary, and by context vectors where that lacks a
/// word. It finds only translations with as many content words.
pub struct Compositional {
    source: Corpus,
    target: Corpus,
    dictionary: HashMap<u32, Vec<u32>>,
}

impl Compositional {
    /// Reads `LANG.txt` and `LANG.lemmas.tsv` of both languages from a folder, and a seed dictionary.
    pub fn read(
        folder: impl AsRef<Path>,
        from: impl AsRef<str>,
        to: impl AsRef<str>,
        dictionary: impl Into<Input>,
    ) -> Result<Compositional> {
        let source = Corpus::read(folder.as_ref(), &from.as_ref().parse()?)?;
        let target = Corpus::read(folder.as_ref(), &to.as_ref().parse()?)?;
        let pairs = word_lists::read_dictionary(&dictionary.into())?;
        let mut pairs: Vec<(u32, u32)> =
            pairs.iter().filter_map(|[a, b]| source.id(a).zip(target.id(b))).collect();
        pairs.sort_unstable();
        pairs.dedup();
        let translations =
            |pairs: &[(u32, u32)]| (pairs[0].0, pairs.iter().map(|pair| pair.1).collect());
        Ok(Compositional {
            dictionary: pairs.chunk_by(|a, b| a.0 == b.0).map(translations).collect(),
            source,
            target,
        })
    }

    /// Ranks the candidates for each query, and scores the first `limit`.
    pub fn evaluate(
        &self,
        reference: &Reference,
        candidates: &[String],
        limit: usize,
    ) -> Evaluation {
        let phrases: Vec<Vec<u32>> =
            candidates.iter().map(|phrase| self.target.words(phrase).unwrap_or_default()).collect();
        let rank = |query: &String| {
            let words = self
                .source
                .words(query)
                .filter(|words| (1..=MOST_WORDS).contains(&words.len()))
                .unwrap_or_default();
            let likeness: Vec<Vec<f32>> = words.iter().map(|&word| self.likeness(word)).collect();
            let mut best = Top::new(limit);
            for (phrase, id) in phrases
                .iter()
                .zip(0..)
                .filter(|(phrase, _)| phrase.len() == words.len() && !words.is_empty())
            {
                // Frequency parts the phrases that the dictionary translates in full.
                let frequency: f32 =
                    phrase.iter().map(|&word| self.target.counts[word as usize].ln()).sum();
                best.offer(Scored {
                    id,
                    score: best_order(&likeness, phrase) * (1.0 + 1e-4 * frequency),
                });
            }
            best.best_first().iter().map(|found| candidates[found.id as usize].as_str()).collect()
        };
        Evaluation::of_lists(
            reference,
            &reference.queries.par_iter().map(rank).collect::<Vec<Vec<&str>>>(),
        )
    }

    /// How well each target word translates a word: the cosine of its context with that of a
    /// translation, or with the word's own context, translated.
    fn likeness(&self, word: u32) -> Vec<f32> {
        let projected;
        let contexts: Vec<&Context> = match self.dictionary.get(&word) {
            Some(translations) => {
                translations.iter().map(|&other| &self.target.contexts[other as usize]).collect()
            }
            None => {
                projected = self.project(word);
                vec![&projected]
            }
        };
        let cosine = |a: &Context, b: &Context| {
            b.iter().filter_map(|(word, y)| Some(f64::from(a.get(word)? * y))).sum::<f64>() as f32
        };
        self.target
            .contexts
            .iter()
            .map(|other| contexts.iter().map(|own| cosine(own, other)).fold(0.0, f32::max))
            .collect()
    }

    /// A context word's weight is shared among its translations by their frequency.
    fn project(&self, word: u32) -> Context {
        let mut context = Context::new();
        for (neighbour, weight) in &self.source.contexts[word as usize] {
            let translations = self.dictionary.get(neighbour).map_or(&[][..], Vec::as_slice);
            let total: f32 =
                translations.iter().map(|&other| self.target.counts[other as usize]).sum();
            for &other in translations {
                *context.entry(other).or_default() +=
                    weight * self.target.counts[other as usize] / total;
            }
        }
        normalise(&mut context);
        context
    }
}

impl std::fmt::Debug for Compositional {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        f.debug_struct("Compositional").finish_non_exhaustive()
    }
}

/// The greatest product of likenesses over the ways to pair the words off.
fn best_order(likeness: &[Vec<f32>], words: &[u32]) -> f32 {
    let Some((first, rest)) = likeness.split_first() else { return 1.0 };
    let taking = |at: usize| {
        first[words[at] as usize] * best_order(rest, &[&words[..at], &words[at + 1..]].concat())
    };
    (0..words.len()).map(taking).fold(0.0, f32::max)
}
