//! The vectors of a query's pieces, with one run of the model at most.

use std::ops::Range;
use std::sync::OnceLock;

use super::host_words::Centres;
use crate::error::Result;
use crate::index::Pair;
use crate::math::Vector;
use crate::search::lookups::Recognised;
use crate::search::options::ExpandOptions;
use crate::search::query::pieces::{Piece, PieceKind};
use crate::search::query::syntax::Sign;
use crate::term::words::is_unspaced;

pub(super) struct QueryVectors {
    pub pieces: Vec<PieceVector>,
    /// The direction of all that the query asks for.
    pub context: Option<Vec<f32>>,
}

pub(super) struct PieceVector {
    pub vector: Option<Vector>,
    /// From the centre of the host's words.
    pub direction: Option<Vec<f32>>,
    pub looks_random: bool,
}

impl QueryVectors {
    /// Where the model need not run, a run of words goes by the sum of their stored vectors.
    pub fn new(
        pieces: &[Piece],
        parts: &[Recognised],
        pair: &Pair,
        options: &ExpandOptions,
        centres: &OnceLock<Centres>,
    ) -> Result<QueryVectors> {
        let mut vectors: Vec<_> = parts.iter().map(|part| part.vector.clone()).collect();
        let is_unseen =
            |&at: &usize| vectors[at].is_none() && pieces[at].wants_suggestions(options);
        let unseen: Vec<usize> = (0..pieces.len()).filter(is_unseen).collect();
        let has_new_word = unseen.iter().any(|&at| pieces[at].kind == PieceKind::Word);
        let whole = if options.approved_only { None } else { wanted_text(pieces) };

        let (mut context, mut random) = (None, vec![false; pieces.len()]);
        if pair.encodes() && (has_new_word || options.context && whole.is_some()) {
            let mut texts: Vec<&str> = unseen.iter().map(|&at| &*pieces[at].text).collect();
            for (&at, tokens) in unseen.iter().zip(pair.token_counts(&texts)?.unwrap_or_default()) {
                random[at] = looks_random(&pieces[at].text, tokens);
            }
            let whole_at = texts.iter().position(|&text| Some(text) == whole.as_deref());
            if whole_at.is_none() {
                texts.extend(whole.as_deref());
            }
            let encoded = pair.encode_parts(&texts)?;
            context = encoded.get(whole_at.unwrap_or(unseen.len())).cloned().flatten();
            unseen.iter().zip(encoded).for_each(|(&at, vector)| vectors[at] = vector);
        }

        if centres.get().is_none()
            && let Some(vector) = vectors.iter().flatten().next()
        {
            // Two threads may both get here, with the same result.
            let _ = centres.set(Centres::of(pair, vector.view().values.len())?);
        }
        let content = |words: Range<usize>, is_counted: fn(&Piece) -> bool| {
            let words =
                words.filter(|&at| pieces[at].kind == PieceKind::Word && is_counted(&pieces[at]));
            words.filter_map(|at| Some(vectors[at].as_ref()?.view())).collect::<Vec<_>>()
        };
        let direction = |own: &Option<Vector>, words: &[_]| match own {
            Some(vector) => Some(centres.get()?.direction(vector.view())),
            None => centres.get()?.summed(words),
        };
        let describe = |(at, piece): (usize, &Piece)| {
            let words = content(piece.words.clone(), |_| true);
            PieceVector {
                direction: direction(&vectors[at], &words),
                vector: vectors[at].clone().or_else(|| Vector::sum(words.into_iter())),
                looks_random: random[at],
            }
        };
        let wanted = content(0..pieces.len(), |piece| piece.sign != Sign::Minus);
        let context = direction(&context, &wanted);
        Ok(QueryVectors { pieces: pieces.iter().enumerate().map(describe).collect(), context })
    }
}

/// The query without its syntax, exclusions and kept names, if that is more than one word.
fn wanted_text(pieces: &[Piece]) -> Option<String> {
    let is_wanted = |piece: &&Piece| {
        piece.is_unit() && piece.sign != Sign::Minus && piece.kind != PieceKind::Verbatim
    };
    let words: Vec<&str> = pieces.iter().filter(is_wanted).map(|piece| &*piece.text).collect();
    let gap = if words.iter().all(|word| word.contains(is_unspaced)) { "" } else { " " };
    (words.len() > 1).then(|| words.join(gap))
}

/// The tokenizer cuts it into scraps, and it has three consonants in a row. A small vocabulary does
/// the first to many real words too.
fn looks_random(word: &str, tokens: usize) -> bool {
    let is_consonant =
        |letter: &u8| letter.is_ascii_alphabetic() && !b"aeiouyAEIOUY".contains(letter);
    let has_cluster = word.as_bytes().windows(3).any(|letters| letters.iter().all(is_consonant));
    tokens > 2 && word.len() * 4 < tokens * 9 && has_cluster
}
