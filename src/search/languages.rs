//! Which language a query is in, when the caller does not say.
//!
//! Two or three words are too few for statistics of letters. The encoder needs no tag either. A tag
//! only says which stop words, stored terms and background apply, so those are the evidence.

use super::lookups::SearchPair;
use super::negation;
use super::query::pieces::MOST_WORDS;
use crate::error::Result;
use crate::index::Pair;
use crate::term::{Lang, words};

/// The most languages that a query is read in.
const MOST_READINGS: usize = 3;

/// A pair for each language that a query may be in: English, the index's own, and other common ones.
pub(super) fn possible(pair: &Pair) -> Result<Vec<SearchPair>> {
    let snapshot = &pair.shared.snapshot;
    let own = snapshot.term_counts().map(|(lang, _)| lang).chain(snapshot.background_languages());
    let own = own.chain(snapshot.prepared_languages());
    let mut languages: Vec<Lang> = Vec::new();
    for tag in
        [vec!["en"], own.map(Lang::language).collect(), negation::languages().collect()].concat()
    {
        if languages.iter().all(|known| known.as_str() != tag) {
            languages.push(tag.parse()?);
        }
    }
    languages.iter().map(|lang| pair.with_source(lang).map(SearchPair::new)).collect()
}

/// The languages that know the most of a text's words. `possible` must start with English.
pub(super) fn likely<'a>(possible: &'a [SearchPair], text: &str) -> Result<Vec<&'a SearchPair>> {
    let words: Vec<&str> =
        words::split(text).into_iter().take(MOST_WORDS).map(|word| &text[word]).collect();
    let text = words.join(" ");
    let mut counts = Vec::new();
    for search in possible {
        let spots = search.pair.shared.source.spot(&text)?;
        let mut stored = spots.iter().map(|spot| text[spot.range.clone()].split(' ').count()).sum();
        let mut stop_words = 0;
        for word in &words {
            if search.source_stop_words.has(&word.to_lowercase()) {
                stop_words += 1;
            } else if spots.is_empty() && search.background.knows(word)? {
                stored += 1;
            }
        }
        counts.push([stored, stop_words]);
    }
    let total = |at: usize| counts[at].iter().sum::<usize>();
    let most = (0..possible.len()).map(total).max().unwrap_or(0);
    let mut likely: Vec<usize> = Vec::new();
    for at in (0..possible.len()).filter(|&at| total(at) == most) {
        // Languages that the index knows nothing of would all read the query alike.
        if counts[at][0] > 0 || likely.is_empty() {
            likely.push(at);
        }
    }
    // One stop word proves little: `men`, `hat` and `car` are all stop words somewhere.
    if counts[likely[0]] == [0, 1] && likely[0] != 0 && text.is_ascii() {
        likely.push(0);
    }
    Ok(likely.into_iter().take(MOST_READINGS).map(|at| &possible[at]).collect())
}
