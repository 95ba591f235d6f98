//! Which words of a multilingual vocabulary are those of one language.
//!
//! A model's output hides a word's language, but its table of token embeddings shows it plainly. So
//! each language gets a centre there, first from its stop words and then from all that were nearest
//! to that. A language with no list of stop words goes by its letters alone.

use std::collections::BTreeMap;

use icu_locale::exemplar_chars::ExemplarCharacters;
use rayon::prelude::*;
use rustc_hash::FxHashMap;

use super::token_table::TokenTable;
use super::tokenizer::Tokenizer;
use crate::error::Result;
use crate::math::Vector;
use crate::term::{Lang, key};

/// The presets have about 15,000 English words. The rest are mostly names, which queries have too.
const MOST_WORDS: usize = 30_000;
/// By letters alone, many of the words are those of other languages.
const MOST_BY_LETTERS: usize = 80_000;
/// A language with fewer of its stop words among the words has another script.
const FEWEST_SEEDS: usize = 30;

/// The likeliest words of a language, each under its folded key, in lower case if the vocabulary
/// has it so.
pub(super) fn of_language(
    tokenizer: &Tokenizer,
    embeddings: Option<&TokenTable>,
    lang: &Lang,
) -> Result<BTreeMap<String, String>> {
    let locale = lang.language().parse::<icu_locale::Locale>().ok();
    let alphabet = locale.and_then(|locale| ExemplarCharacters::try_new_main(&locale.into()).ok());
    let is_letter = |c: char| alphabet.as_ref().is_some_and(|own| own.contains(c));
    let mut words = tokenizer.words_starting_with("");
    words.retain(|(_, word)| {
        !word.is_empty() && word.chars().flat_map(char::to_lowercase).all(is_letter)
    });

    let mut most = MOST_BY_LETTERS;
    if let Some(embeddings) = embeddings
        && let Some(margins) = margins(&words, embeddings, lang)?
    {
        let mut ranked = Vec::from_iter(margins.into_iter().zip(words));
        ranked.sort_by(|a, b| b.0.total_cmp(&a.0));
        (words, most) = (ranked.into_iter().map(|(_, word)| word).collect(), MOST_WORDS);
    }
    let mut chosen = BTreeMap::new();
    for (_, word) in words {
        let folded = key::folded(word, lang);
        if chosen.len() < most || chosen.contains_key(&folded) {
            let spelling = chosen.entry(folded).or_insert_with(|| word.to_owned());
            if !word.contains(char::is_uppercase) {
                word.clone_into(spelling);
            }
        }
    }
    Ok(chosen)
}

/// How much nearer each word is to the language's centre than to any other's. `None` if the
/// language has no centre, or no rival.
fn margins(
    words: &[(u32, &str)],
    embeddings: &TokenTable,
    lang: &Lang,
) -> Result<Option<Vec<f32>>> {
    let places: FxHashMap<&str, usize> =
        words.iter().zip(0..).map(|(word, at)| (word.1, at)).collect();
    let (mut languages, mut members) = (Vec::new(), Vec::<Vec<usize>>::new());
    // The longer names are of mixtures, such as Hindi with English.
    for &name in stop_words::available_languages().iter().filter(|name| name.len() == 2) {
        let listed = stop_words::lookup(name).unwrap_or_default();
        let seeds = Vec::from_iter(listed.iter().filter_map(|word| places.get(word).copied()));
        if seeds.len() >= FEWEST_SEEDS {
            languages.push(name);
            members.push(seeds);
        }
    }
    let own = languages.iter().position(|&name| name == lang.language());
    let Some(own) = own.filter(|_| languages.len() > 1) else { return Ok(None) };

    let vectors = centred(words, embeddings)?;
    let cosines = |members: &[Vec<usize>]| -> Vec<Vec<f32>> {
        let centre = |rows: &Vec<usize>| Vector::sum(rows.iter().map(|&row| vectors[row].view()));
        let centres = Vec::from_iter(members.iter().map(centre));
        let with = |word: &Vector, centre: &Option<Vector>| {
            centre.as_ref().map_or(-1.0, |centre| centre.view().dot(word.view()))
        };
        vectors
            .par_iter()
            .map(|word| centres.iter().map(|centre| with(word, centre)).collect())
            .collect()
    };
    let first = cosines(&members);
    members.iter_mut().for_each(Vec::clear);
    for (row, cosines) in first.iter().enumerate() {
        let nearest = (0..cosines.len()).max_by(|&a, &b| cosines[a].total_cmp(&cosines[b]));
        members[nearest.unwrap_or(own)].push(row);
    }
    let margin =
        |mut cosines: Vec<f32>| cosines.swap_remove(own) - cosines.into_iter().fold(-1.0, f32::max);
    Ok(Some(cosines(&members).into_iter().map(margin).collect()))
}

/// Each word's direction from the mean of all.
fn centred(words: &[(u32, &str)], embeddings: &TokenTable) -> Result<Vec<Vector>> {
    let mut mean = vec![0.0; embeddings.width];
    for &(id, _) in words {
        mean.iter_mut()
            .zip(embeddings.gather(&[id])?)
            .for_each(|(mean, x)| *mean += x / words.len() as f32);
    }
    let direction = |&(id, _): &(u32, &str)| {
        let floats =
            Vec::from_iter(embeddings.gather(&[id])?.iter().zip(&mean).map(|(x, mean)| x - mean));
        Ok(Vector::quantise(&floats).unwrap_or_else(|| Vector::approximate(&floats)))
    };
    words.par_iter().map(direction).collect()
}
