//! Queries that are in the documents' language already.

use super::translation::{Standing, Translation};
use crate::search::query::pieces::{MOST_WORDS, Piece, PieceKind};
use crate::search::query::syntax::{Clause, Sign};
use crate::term::words::StopWords;

/// A foreign word that the host only quotes mostly has a commoner host word above this cosine: its
/// translation. A word of the host's own language seldom has one.
const USUAL_RIVAL: f32 = 0.45;

/// Whether the documents have the query's one word, or its words are likelier to be of their
/// language than not. A wrong yes costs far more than a wrong no, which still finds the same words.
pub(crate) fn is_native(
    pieces: &[Piece],
    translations: &[Translation],
    host_stop_words: &StopWords,
) -> bool {
    let wanted = || pieces.iter().zip(translations).filter(|(piece, _)| piece.sign != Sign::Minus);
    let is_alone = wanted().count() == 1;
    let log_odds = |(piece, translation): (&Piece, &Translation)| {
        let is_host_stop_word = || host_stop_words.has(&piece.text);
        match (piece.kind, translation.standing) {
            (_, Standing::Approved) => -3.0,
            _ if piece.is_stop_word() && is_host_stop_word() => 0.0,
            _ if piece.is_stop_word() => -3.0,
            (PieceKind::Word, Standing::Held { .. }) if is_alone || is_host_stop_word() => 3.0,
            (PieceKind::Word, Standing::Held { rival }) => {
                ((USUAL_RIVAL - rival) / 0.08).clamp(-2.5, 1.0)
            }
            (PieceKind::Word, _) => -2.0,
            _ => 0.0,
        }
    };
    wanted().map(log_odds).sum::<f32>() > 0.0
}

/// The wanted words and phrases, as a search engine's own parser cuts them.
pub(crate) fn as_typed(query: &str, clauses: &[Clause]) -> Vec<String> {
    let wanted = clauses.iter().filter(|clause| clause.sign != Sign::Minus);
    let cut = |clause: &Clause| {
        let is_quoted = clause.is_quoted;
        query[clause.range.clone()].split(move |c: char| !is_quoted && c.is_whitespace())
    };
    wanted
        .flat_map(cut)
        .filter(|text| !text.is_empty())
        .take(MOST_WORDS)
        .map(str::to_owned)
        .collect()
}
