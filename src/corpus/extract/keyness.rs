//! How much each word belongs to the corpus's field and not to general language.
//!
//! No reference corpus is needed. The model's tokenizer knows how common a word is, and a
//! multilingual encoder compares any language's words with one list of general English ones.

use crate::corpus::miner::Miner;
use crate::corpus::termbase::Termbase;
use crate::corpus::text::tagging::Tag;
use crate::corpus::text::vocabulary::{Vocabulary, WordId};
use crate::error::Result;
use crate::math::{Vector, inner};
use crate::term::Lang;
use crate::term::words::{GENERAL, is_unspaced};

/// Rarer words are judged without the encoder.
const MOST_ENCODED: usize = 30_000;
/// The words whose vectors stand for the field.
const KEY_WORDS: usize = 200;

/// The keyness of each word, in standard deviations.
pub(super) fn keyness(
    miner: &Miner,
    vocabulary: &Vocabulary,
    tags: &[(Tag, f32)],
    termbase: &Termbase,
) -> Result<Vec<f32>> {
    let is_word = |&id: &WordId| {
        matches!(tags[id as usize].0, Tag::Nominal | Tag::Modifier) && vocabulary[id].count > 0
    };
    let mut ids: Vec<WordId> = (0..tags.len() as WordId).filter(is_word).collect();
    ids.sort_by_key(|&id| std::cmp::Reverse(vocabulary[id].count));
    let words: Vec<&str> = ids.iter().map(|&id| vocabulary[id].spelling()).collect();

    // Long words are rare, which is all that is known without a tokenizer.
    let by_length = || words.iter().map(|word| word.len().min(14) as f32).collect();
    let rarity = standardised(miner.model.surprisals(&words)?.unwrap_or_else(by_length));
    let vectors = miner.encode(&vocabulary.lang, &words[..words.len().min(MOST_ENCODED)])?;
    let general = Vec::from_iter(GENERAL.split_whitespace());
    let general = match miner.encode(&"en".parse::<Lang>()?, &general) {
        // A model of word vectors may have no English.
        Err(error) if error.kind() == crate::ErrorKind::UnknownLanguage => Vec::new(),
        encoded => encoded?,
    };
    let general: Vec<Vector> = general.into_iter().flatten().collect();

    let generality = standardised_known(&vectors, |vector| {
        let mut near: Vec<f32> =
            general.iter().map(|other| vector.view().dot(other.view())).collect();
        near.sort_by(|a, b| b.total_cmp(a));
        near.iter().take(2).sum()
    });
    let at = |values: &[f32], row: usize| values.get(row).copied().unwrap_or(0.0);
    let approved = words.iter().map(|word| termbase.approves(word)).collect::<Result<Vec<_>>>()?;
    let weight = |row: usize| {
        let approval = if approved[row] { 2.0 } else { 0.0 };
        1.5 * (vocabulary[ids[row]].count as f32).ln() + rarity[row] - at(&generality, row)
            + approval
    };
    let rows = (0..vectors.len()).filter(|&row| !is_code(words[row]));
    let mut key =
        Vec::from_iter(rows.filter_map(|row| Some((weight(row), vectors[row].as_ref()?))));
    key.sort_by(|a, b| b.0.total_cmp(&a.0));
    let key = key.iter().take(KEY_WORDS.min(key.len().div_ceil(5))).map(|&(_, vector)| vector);
    let (field, common) = (mean(key), mean(general.iter()));
    let closeness = standardised_known(&vectors, |vector| {
        let floats: Vec<f32> = vector.view().floats().collect();
        let nearness = |mean: &[f32]| if mean.is_empty() { 0.0 } else { inner(&floats, mean) };
        nearness(&field) - nearness(&common)
    });

    let mut keyness = vec![0.0; tags.len()];
    for (row, &id) in ids.iter().enumerate() {
        let own = 0.7 * at(&closeness, row) + 0.2 * rarity[row] - 0.2 * at(&generality, row);
        // A common word that the field uses all the time is the field's too.
        let usage = 0.1 * (vocabulary[id].count as f32).ln();
        keyness[id as usize] = if is_code(words[row]) { (own / 3.0).min(0.3) } else { own + usage };
    }
    Ok(keyness)
}

/// Whether a word is an acronym or a symbol, which is far from general words whatever it means.
fn is_code(word: &str) -> bool {
    let is_spelt = |part: &str| {
        part.chars().count() > 2
            && part.chars().skip(1).all(|c| c.is_alphabetic() && !c.is_uppercase())
    };
    !word.split(['-', '\'', '’']).any(is_spelt) && !word.contains(is_unspaced)
}

fn mean<'a>(vectors: impl ExactSizeIterator<Item = &'a Vector>) -> Vec<f32> {
    let count = vectors.len() as f32;
    Vector::total(vectors.map(Vector::view)).iter().map(|sum| sum / count).collect()
}

/// Measures and standardises the vectors. A word with no vector is taken to be average.
fn standardised_known(
    vectors: &[Option<Vector>],
    measure: impl Fn(&Vector) -> f32 + Sync,
) -> Vec<f32> {
    use rayon::prelude::*;
    let mut known = standardised(vectors.par_iter().flatten().map(&measure).collect()).into_iter();
    vectors.iter().map(|vector| vector.as_ref().and_then(|_| known.next()).unwrap_or(0.0)).collect()
}

fn standardised(values: Vec<f32>) -> Vec<f32> {
    let count = values.len() as f32;
    let mean = values.iter().sum::<f32>() / count;
    let spread =
        (values.iter().map(|value| (value - mean).powi(2)).sum::<f32>() / count).sqrt().max(1e-6);
    values.iter().map(|value| ((value - mean) / spread).clamp(-2.5, 2.5)).collect()
}
