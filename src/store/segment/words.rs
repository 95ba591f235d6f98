//! Vectors for a language's commonest words, worked out from those of its terms.
//!
//! A term's vector, less the language's mean, is taken for a weighted sum of its words' vectors, and
//! ridge regression finds those. Terms that differ in one word thus show what that word means, and
//! no model runs. Only the segment in which a language first appears has this table.

use std::cmp::Reverse;
use std::sync::Arc;

use rayon::prelude::*;
use rustc_hash::FxHashMap;

use super::graph::Graph;
use super::vectors::{VectorKey, VectorTable, vector_key};
use crate::error::Result;
use crate::math::{self, Scored, Top, Vector, VectorRef};
use crate::store::{Array, BlockFile, BlockWriter, ScratchLists};
use crate::term::{Lang, key, words};

/// A long list keeps its commonest words, as a sample of its terms has them.
const MOST_WORDS: usize = 8192;
const MOST_TERMS: usize = 40_000;
const RIDGE: f32 = 0.3;
/// A word of so many letters weighs in full. Shorter ones are mostly grammar.
const FULL_WORD: f32 = 5.0;
/// Words are few and far apart, so a narrow walk finds the nearest.
const EF: usize = 16;

/// The vectors of a language's words, in the order of their keys.
#[derive(Debug)]
pub(crate) struct WordTable {
    lang: Lang,
    vectors: VectorTable,
    weights: Array<f32>,
    centre: Array<f32>,
    graph: Option<Graph>,
}

/// A word of a term.
#[derive(Clone, Copy, Debug)]
pub(crate) struct WordRow {
    /// `None` if the table lacks the word.
    pub row: Option<u32>,
    /// How much the word matters, up to 1. Rare and long words matter more.
    pub weight: f32,
}

/// The terms that a table of words is worked out from, taken as their vectors pass.
pub(crate) struct WordSample<'a> {
    texts: &'a ScratchLists<u8>,
    row: usize,
    /// The rows so far that have a vector.
    known: usize,
    terms: Vec<(&'a str, Vector)>,
}

impl<'a> WordSample<'a> {
    pub fn new(texts: &'a ScratchLists<u8>) -> WordSample<'a> {
        WordSample { texts, row: 0, known: 0, terms: Vec::new() }
    }

    /// Takes the next text's vector.
    pub fn offer(&mut self, vector: Option<VectorRef<'_>>) {
        if let Some(vector) = vector {
            if self.known.is_multiple_of(self.texts.len().div_ceil(MOST_TERMS)) {
                self.terms.push((self.texts.text(self.row), vector.to_owned()));
            }
            self.known += 1;
        }
        self.row += 1;
    }
}

impl WordTable {
    /// What the names of the table's sections start with.
    pub fn name(lang: &Lang) -> String {
        format!("{lang}/words")
    }

    /// Writes all but the graph. Returns false, and writes nothing, if no term has a vector.
    pub fn write(
        out: &mut BlockWriter,
        lang: &Lang,
        WordSample { terms, .. }: WordSample<'_>,
        dimensions: usize,
    ) -> Result<bool> {
        if terms.is_empty() {
            return Ok(false);
        }
        // A few terms say little about their language, so their mean is pulled toward zero.
        let mut centre = Vector::total(terms.iter().map(|(_, vector)| vector.view()));
        centre.iter_mut().for_each(|sum| *sum /= (terms.len() + 16) as f32);
        let cut: Vec<Vec<String>> = terms.par_iter().map(|(text, _)| cut(text, lang)).collect();
        let words = commonest(&cut, lang);

        let rows: FxHashMap<&str, u32> = words.iter().map(|&(_, word, _)| word).zip(0..).collect();
        let design = |term: &Vec<String>| {
            let known = || term.iter().map(|word| (rows.get(&**word).copied(), word));
            let weight = |(row, word): (Option<u32>, &String)| {
                row.map_or_else(|| length_weight(word), |row| words[row as usize].2)
            };
            let total: f32 = known().map(weight).sum();
            known().filter_map(|word| Some((word.0?, (weight(word) / total).sqrt()))).collect()
        };
        let outputs: Vec<_> =
            terms.par_iter().map(|(_, term)| centred(term.view(), &centre)).collect();
        let output = |term: usize, at: usize| {
            let output = outputs[term].as_ref().map(Vector::view);
            output.map_or(0.0, |output| f32::from(output.values[at]) * output.scale)
        };
        let design: Vec<_> = cut.iter().map(design).collect();
        let solved = math::sparse_ridge(&design, output, [words.len(), dimensions], RIDGE);

        let (keys, weights): (Vec<_>, Vec<_>) =
            words.iter().map(|&(key, _, weight)| (key, weight)).unzip();
        let vectors: Vec<_> = solved.iter().map(|floats| Vector::quantise(floats)).collect();
        let name = WordTable::name(lang);
        VectorTable::write(out, &name, &keys, &vectors, dimensions)?;
        out.section(format!("{name}/weights"), &weights)?;
        out.section(format!("{name}/centre"), &centre)?;
        Ok(true)
    }

    pub fn open(
        [file, graph]: [&Arc<BlockFile>; 2],
        lang: &Lang,
        dimensions: usize,
    ) -> Result<Option<WordTable>> {
        let name = WordTable::name(lang);
        if !file.has(&format!("{name}/keys")) {
            return Ok(None);
        }
        Ok(Some(WordTable {
            lang: lang.clone(),
            vectors: VectorTable::open(file, &name, dimensions)?,
            weights: Array::open(file, &format!("{name}/weights"))?,
            centre: Array::open(file, &format!("{name}/centre"))?,
            graph: Graph::open(graph, &name)?,
        }))
    }

    pub fn len(&self) -> u32 {
        self.vectors.len()
    }

    pub fn words_of(&self, text: &str) -> Result<Vec<WordRow>> {
        let find = |word: &String| {
            let row = self.vectors.sorted_row(word_key(&self.lang, word))?;
            let weight = row.map(|row| self.weights.get(row as usize)).transpose()?;
            Ok(WordRow { row, weight: weight.unwrap_or_else(|| length_weight(word)) })
        };
        cut(text, &self.lang).iter().map(find).collect()
    }

    pub fn vector(&self, row: u32) -> Result<Option<VectorRef<'_>>> {
        self.vectors.get(row)
    }

    /// A term's vector in the words' space.
    pub fn centred(&self, term: VectorRef<'_>) -> Result<Option<Vector>> {
        Ok(centred(term, self.centre.all()?))
    }

    /// The words with the highest cosines to the query, best first.
    pub fn nearest(&self, query: VectorRef<'_>, limit: usize) -> Result<Vec<Scored>> {
        let mut top = Top::new(limit);
        match &self.graph {
            Some(graph) => {
                let found =
                    graph.search(&self.vectors, query, [limit, EF.max(limit)], &|_| Ok(true))?;
                found.into_iter().for_each(|scored| top.offer(scored));
            }
            None => {
                for (id, vector) in (0..).zip(self.vectors.all()?) {
                    top.offer(Scored { id, score: vector.map_or(0.0, |word| query.dot(word)) });
                }
            }
        }
        Ok(top.best_first())
    }
}

fn cut(text: &str, lang: &Lang) -> Vec<String> {
    let mut words =
        Vec::from_iter(words::bare(&key::folded(text, lang)).into_iter().map(str::to_owned));
    words.sort_unstable();
    words.dedup();
    words
}

/// No term has such a key, so a word's vector is never reused as a term's.
fn word_key(lang: &Lang, word: &str) -> VectorKey {
    vector_key(lang, &format!(" {word}"))
}

fn centred(vector: VectorRef<'_>, centre: &[f32]) -> Option<Vector> {
    Vector::quantise(&vector.floats().zip(centre).map(|(x, mean)| x - mean).collect::<Vec<_>>())
}

fn length_weight(word: &str) -> f32 {
    let letters = |c: char| if key::is_ideograph(c) || c.is_numeric() { 4.0 } else { 1.0 };
    (word.chars().map(letters).sum::<f32>() / FULL_WORD).min(1.0).sqrt()
}

/// Each word with its key and its weight, in the order of the keys.
fn commonest<'a>(terms: &'a [Vec<String>], lang: &Lang) -> Vec<(VectorKey, &'a str, f32)> {
    let mut counts = FxHashMap::<&str, u32>::default();
    terms.iter().flatten().for_each(|word| *counts.entry(word).or_default() += 1);
    let keyed = |(word, count)| (Reverse(count), word_key(lang, word), word);
    let mut words: Vec<_> = counts.into_par_iter().map(keyed).collect();
    words.sort_unstable();
    words.truncate(MOST_WORDS);
    words.sort_unstable_by_key(|&(_, key, _)| key);
    let scale = (terms.len() as f32 + 100.0).ln();
    let weighed = |(Reverse(count), key, word)| {
        (key, word, (1.0 - (count as f32).ln() / scale).powi(2) * length_weight(word))
    };
    words.into_iter().map(weighed).collect()
}
