//! The analyser for a file, and the one that a user states for an application's tantivy index.

use std::ops::Range;

use tantivy::tokenizer::{
    AsciiFoldingFilter, LowerCaser, PreTokenizedStream, PreTokenizedString, Stemmer,
    StopWordFilter, TextAnalyzer, Token, Tokenizer,
};

use crate::error::{Error, Result};
use crate::format::stemmed_language;
use crate::term::{Lang, key, words};

/// The runs of letters and digits. Those in a script without spaces are cut by a dictionary.
pub(super) fn words(text: &str) -> Vec<Range<usize>> {
    let mut found = Vec::new();
    for run in text.split(|c: char| !c.is_alphanumeric() && !key::is_attached(c)) {
        let start = run.as_ptr() as usize - text.as_ptr() as usize;
        if run.contains(words::is_unspaced) {
            found.extend(
                words::split(run).into_iter().map(|word| start + word.start..start + word.end),
            );
        } else if !run.is_empty() {
            found.push(start..start + run.len());
        }
    }
    found
}

/// Cuts a text into [`words`], and applies the steps of a list such as `lowercase,stop,stem,ascii`.
pub(super) fn from_steps(steps: &str, lang: &Lang) -> Result<TextAnalyzer> {
    let (mut builder, language) = (TextAnalyzer::builder(Words).dynamic(), stemmed_language(lang));
    for step in steps.split_terminator(',').map(str::trim) {
        let lacking = || Error::invalid(format!("tantivy has no step {step} for {lang}; omit it"));
        builder = match step {
            "lowercase" => builder.filter_dynamic(LowerCaser),
            "stop" => {
                builder.filter_dynamic(language.and_then(StopWordFilter::new).ok_or_else(lacking)?)
            }
            "stem" => builder.filter_dynamic(Stemmer::new(language.ok_or_else(lacking)?)),
            "ascii" => builder.filter_dynamic(AsciiFoldingFilter),
            _ => {
                let advice = "write any of lowercase, stop, stem and ascii, with commas between";
                return Err(Error::invalid(format!("an analyser has no step {step:?}; {advice}")));
            }
        };
    }
    Ok(builder.build())
}

/// The steps for a file, unless the user states others.
pub(super) fn default_steps(lang: &Lang) -> &'static str {
    if stemmed_language(lang).is_some() { "lowercase,stem" } else { "lowercase" }
}

#[derive(Clone)]
struct Words;

impl Tokenizer for Words {
    type TokenStream<'a> = PreTokenizedStream;

    fn token_stream(&mut self, text: &str) -> PreTokenizedStream {
        let token = |(position, word): (usize, Range<usize>)| {
            let (offset_from, offset_to, text) = (word.start, word.end, text[word].to_owned());
            Token { offset_from, offset_to, position, text, position_length: 1 }
        };
        let tokens = words(text).into_iter().enumerate().map(token).collect();
        // The stream reads only the tokens, so the text is not copied.
        PreTokenizedString { text: String::new(), tokens }.into()
    }
}
