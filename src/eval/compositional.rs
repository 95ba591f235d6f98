//! The baseline that other methods are compared with: the compositional method with context-based
//! projection of Morin and Daille (2012).

use std::collections::{BTreeSet, HashMap};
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
/// The most words of a query. A longer one would have too many word orders to try.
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
                let apart = (own - n + 0.5) * (other - n + 0.5);
                *together = ((n + 0.5) * (all - own - other + n + 0.5) / apart).ln().max(0.0);
            }
            normalise(context);
        }
        let lemmas = Lemmas::read(folder.join(format!("{lang}.lemmas.tsv")))?;
        Ok(Corpus { lemmas, stop_words, ids, counts, contexts })
    }

    /// A phrase's content words, or none unless the corpus has them all.
    fn words(&self, phrase: &str) -> Vec<u32> {
        let lemmas = self.lemmas.split(phrase, |word| self.ids.contains_key(word));
        let content = lemmas.iter().filter(|word| !self.stop_words.has(word));
        content.map(|word| self.ids.get(word).copied()).collect::<Option<_>>().unwrap_or_default()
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

/// Ranks the candidates for each query of a reference, and scores the first `limit`.
///
/// A phrase is translated word by word, so only translations with as many content words are found.
/// A word that the dictionary lacks is translated by its context vector. `corpora` is a folder with
/// `LANG.txt` and `LANG.lemmas.tsv` for both languages.
pub fn compositional_baseline(
    corpora: &Path,
    [from, to]: &[Lang; 2],
    dictionary: &Input,
    reference: &Reference,
    candidates: &[String],
    limit: usize,
) -> Result<Evaluation> {
    let (source, target) = (Corpus::read(corpora, from)?, Corpus::read(corpora, to)?);
    let mut translations = HashMap::<u32, BTreeSet<u32>>::new();
    for [a, b] in word_lists::read_dictionary(dictionary)? {
        if let Some((a, b)) = source.id(&a).zip(target.id(&b)) {
            translations.entry(a).or_default().insert(b);
        }
    }
    let phrases = Vec::from_iter(candidates.iter().map(|phrase| target.words(phrase)));
    let method = Compositional { source, target, dictionary: translations };
    let rank = |query: &String| {
        let words = method.source.words(query);
        if !(1..=MOST_WORDS).contains(&words.len()) {
            return Vec::new();
        }
        let likeness: Vec<Vec<f32>> = words.iter().map(|&word| method.likeness(word)).collect();
        let mut best = Top::new(limit);
        for (id, phrase) in (0..).zip(&phrases).filter(|(_, phrase)| phrase.len() == words.len()) {
            // Frequency parts the phrases that the dictionary translates in full.
            let counts = phrase.iter().map(|&word| method.target.counts[word as usize]);
            let frequency: f32 = counts.map(f32::ln).sum();
            let score = best_order(&likeness, phrase) * (1.0 + 1e-4 * frequency);
            best.offer(Scored { id, score });
        }
        best.best_first().iter().map(|found| candidates[found.id as usize].as_str()).collect()
    };
    let found: Vec<Vec<&str>> = reference.queries.par_iter().map(rank).collect();
    Ok(Evaluation::of_lists(reference, &found))
}

struct Compositional {
    source: Corpus,
    target: Corpus,
    dictionary: HashMap<u32, BTreeSet<u32>>,
}

impl Compositional {
    /// Scores every target word as a translation of `word`. The score is the cosine between the
    /// target word's context and that of the dictionary's translation. For a word that the
    /// dictionary lacks, the word's own context is translated instead.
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
        let best = |other| contexts.iter().map(|own| cosine(own, other)).fold(0.0, f32::max);
        self.target.contexts.iter().map(best).collect()
    }

    /// Translates a source word's context. Each weight is shared among the translations by their
    /// frequency.
    fn project(&self, word: u32) -> Context {
        let mut context = Context::new();
        for (neighbour, weight) in &self.source.contexts[word as usize] {
            let Some(translations) = self.dictionary.get(neighbour) else { continue };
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

/// The greatest product of likenesses over the ways to pair the words off.
fn best_order(likeness: &[Vec<f32>], words: &[u32]) -> f32 {
    let Some((first, rest)) = likeness.split_first() else { return 1.0 };
    let taking = |at: usize| {
        first[words[at] as usize] * best_order(rest, &[&words[..at], &words[at + 1..]].concat())
    };
    (0..words.len()).map(taking).fold(0.0, f32::max)
}
