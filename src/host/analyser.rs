//! The analysers of hosts that bring none: a file's, and a tantivy index's outside its application.

use std::ops::Range;

use tantivy::tokenizer::{
    AsciiFoldingFilter, Language, LowerCaser, Stemmer, StopWordFilter, TextAnalyzer, Token,
    TokenStream, Tokenizer,
};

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

#[derive(Clone, Copy)]
pub(super) enum Filter {
    StopWords,
    Stems,
    Ascii,
}

/// What hosts usually put after a lower-caser. The first is the best for a language with a stemmer.
pub(super) const USUAL: [&[Filter]; 10] = {
    use Filter::*;
    [
        &[Stems],
        &[],
        &[Ascii],
        &[Stems, Ascii],
        &[Ascii, Stems],
        &[StopWords, Stems],
        &[StopWords],
        &[StopWords, Ascii],
        &[StopWords, Stems, Ascii],
        &[StopWords, Ascii, Stems],
    ]
};

/// A filter that the language lacks is left out.
pub(super) fn analyser(lang: &Lang, filters: &[Filter]) -> TextAnalyzer {
    let name = match lang.language() {
        "el" => "Greek",
        "nb" | "nn" => "Norwegian",
        code => isolang::Language::from_639_1(code).map_or("", |known| known.to_name()),
    };
    let language = serde_json::from_value::<Language>(name.into()).ok();
    let mut builder = TextAnalyzer::builder(Words).filter_dynamic(LowerCaser);
    for filter in filters {
        builder = match (filter, language, language.and_then(StopWordFilter::new)) {
            (Filter::Ascii, ..) => builder.filter_dynamic(AsciiFoldingFilter),
            (Filter::Stems, Some(language), _) => builder.filter_dynamic(Stemmer::new(language)),
            (Filter::StopWords, _, Some(stop_words)) => builder.filter_dynamic(stop_words),
            _ => builder,
        };
    }
    builder.build()
}

#[derive(Clone)]
struct Words;

struct WordStream<'a> {
    text: &'a str,
    words: std::vec::IntoIter<Range<usize>>,
    token: Token,
}

impl Tokenizer for Words {
    type TokenStream<'a> = WordStream<'a>;

    fn token_stream<'a>(&'a mut self, text: &'a str) -> WordStream<'a> {
        WordStream { text, words: words(text).into_iter(), token: Token::default() }
    }
}

impl TokenStream for WordStream<'_> {
    fn advance(&mut self) -> bool {
        let Some(word) = self.words.next() else { return false };
        self.token.position = self.token.position.wrapping_add(1);
        (self.token.offset_from, self.token.offset_to) = (word.start, word.end);
        self.text[word].clone_into(&mut self.token.text);
        true
    }

    fn token(&self) -> &Token {
        &self.token
    }

    fn token_mut(&mut self) -> &mut Token {
        &mut self.token
    }
}
