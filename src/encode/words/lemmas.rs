//! Cuts a phrase into the words that training saw. `prepare.py` must cut them in the same way.

use std::collections::HashMap;
use std::path::PathBuf;

use crate::error::Result;
use crate::format::Input;
use crate::format::vectors::word_lists;
use crate::term::{key, words};

/// The most characters of a word in a script without spaces.
const LONGEST_UNSPACED: usize = 8;

/// Each lower-case form's lemma, where that is another word.
#[derive(Default)]
pub(crate) struct Lemmas(HashMap<String, String>);

impl Lemmas {
    pub fn read(path: PathBuf) -> Result<Lemmas> {
        let mut table = HashMap::new();
        word_lists::read(&Input::new(path), |form, lemma| {
            table.insert(form.to_owned(), lemma.to_owned());
            Ok(())
        })?;
        Ok(Lemmas(table))
    }

    pub fn of<'a>(&'a self, form: &'a str) -> &'a str {
        self.0.get(form).map_or(form, String::as_str)
    }

    /// The lemmas of a phrase's runs of letters and digits, in lower case. Other people's tables
    /// also have words with capitals or hyphens, and those are taken whole.
    pub fn split(&self, phrase: &str, is_known: impl Fn(&str) -> bool) -> Vec<String> {
        let mut lemmas = Vec::new();
        for chunk in key::canonical(phrase).split(' ') {
            let lower = chunk.to_lowercase();
            if let Some(whole) = [self.of(&lower), chunk].into_iter().find(|whole| is_known(whole))
            {
                lemmas.push(whole.to_owned());
                continue;
            }
            for mut rest in lower.split(|c: char| !c.is_alphanumeric() && !key::is_attached(c)) {
                while !rest.is_empty() {
                    let (word, after) = rest.split_at(self.first_word(rest, &is_known));
                    lemmas.push(self.of(word).to_owned());
                    rest = after;
                }
            }
        }
        lemmas
    }

    /// The length of a text's first word. In a script without spaces, that is the longest known start.
    fn first_word(&self, text: &str, is_known: impl Fn(&str) -> bool) -> usize {
        if !text.starts_with(words::is_unspaced) {
            return text.find(words::is_unspaced).unwrap_or(text.len());
        }
        let ends: Vec<usize> =
            text.char_indices().map(|(at, c)| at + c.len_utf8()).take(LONGEST_UNSPACED).collect();
        ends.iter().copied().rfind(|&end| is_known(self.of(&text[..end]))).unwrap_or(ends[0])
    }
}
