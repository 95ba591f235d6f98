//! Cuts a query into the stretches that are looked up: words, stored terms, runs and phrases.

use std::ops::Range;

use super::syntax::{self, Clause, Sign};
use crate::error::Result;
use crate::index::Pair;
use crate::term::words::{self, StopWords};

/// The words of a query that are searched for. The rest is left out.
const MOST_WORDS: usize = 32;
/// A clause of up to this many words is also looked up whole.
const LONGEST_WHOLE: usize = 10;

pub(super) struct Piece {
    pub range: Range<usize>,
    pub kind: Kind,
    pub sign: Sign,
    /// For one of several words, the positions of the pieces that are those.
    pub words: Range<usize>,
    /// A word of a phrase is looked up for the phrase's sake, and is no span.
    pub is_span: bool,
}

#[derive(Clone, Copy, PartialEq)]
pub(super) enum Kind {
    Word,
    StopWord,
    /// A number or a code, which only a person can translate.
    Code,
    /// A stored term that is not just one of the words.
    Term,
    /// Two adjacent words.
    Run,
    /// All the words of a clause.
    Whole,
    Phrase,
}

/// A clause's words come before its other pieces.
pub(super) fn cut(query: &str, pair: &Pair, stop_words: &StopWords) -> Result<Vec<Piece>> {
    let (mut pieces, mut budget) = (Vec::<Piece>::new(), MOST_WORDS);
    for Clause { range, sign, is_quoted } in syntax::clauses(query) {
        let shift = |part: Range<usize>| range.start + part.start..range.start + part.end;
        let all: Vec<_> =
            words::split(&query[range.clone()]).into_iter().take(budget).map(shift).collect();
        let (Some(first), Some(last)) = (all.first(), all.last()) else { continue };
        budget -= all.len();

        // As in tantivy, the words of `-cut-in` are a phrase.
        let is_phrase = (is_quoted || sign != Sign::None) && all.len() > 1;
        let is_stop = |word: &Range<usize>| stop_words.has(&query[word.clone()]);
        let (base, has_content) = (pieces.len(), !all.iter().all(is_stop));
        for word in &all {
            let kind = match () {
                () if query[word.clone()].contains(|c: char| c.is_ascii_digit()) => Kind::Code,
                () if has_content && is_stop(word) => Kind::StopWord,
                () => Kind::Word,
            };
            pieces.push(Piece {
                range: word.clone(),
                kind,
                sign,
                words: 0..0,
                is_span: !is_phrase,
            });
        }

        let mut longer = Vec::new();
        if is_phrase || all.len() <= LONGEST_WHOLE {
            longer
                .push((first.start..last.end, if is_phrase { Kind::Phrase } else { Kind::Whole }));
        }
        if !is_phrase {
            let end = if budget == 0 { last.end } else { range.end };
            let spots = pair.spot(&query[range.start..end])?.into_iter().take(all.len());
            longer.extend(spots.map(|spot| (shift(spot.range), Kind::Term)));
            let content: Vec<_> = all.iter().filter(|word| !is_stop(word)).collect();
            longer.extend(content.windows(2).map(|two| (two[0].start..two[1].end, Kind::Run)));
        }
        for (range, kind) in longer {
            let (start, end) = (
                all.partition_point(|word| word.end <= range.start),
                all.partition_point(|word| word.start < range.end),
            );
            if start < end && pieces[base..].iter().all(|piece| piece.range != range) {
                pieces.push(Piece {
                    range,
                    kind,
                    sign,
                    words: base + start..base + end,
                    is_span: true,
                });
            }
        }
    }
    Ok(pieces)
}
