//! Cuts a query into the stretches that are looked up: words, stored terms, clauses and phrases.

use std::ops::Range;

use super::syntax::{Clause, Sign};
use super::units::{self, QueryUnit};
use crate::error::Result;
use crate::index::Pair;
use crate::search::options::ExpandOptions;
use crate::term::words::{StopWords, is_unspaced};
use crate::term::{Closeness, key, limits};

/// The most words with no sign that are searched for. Later words are left out.
pub(crate) const MOST_WORDS: usize = 32;
/// A clause of up to this many words is also looked up whole.
const LONGEST_WHOLE: usize = 10;
/// Stop words count in a query of up to this many words, where they tell titles apart. A longer
/// query is mostly a question, in which they only mislead.
const LONGEST_WITH_STOP_WORDS: usize = 4;

#[derive(Clone)]
pub(crate) struct Piece {
    pub range: Range<usize>,
    /// What is looked up: the text in that range, with any typo mended.
    pub text: String,
    pub kind: PieceKind,
    pub sign: Sign,
    /// For a piece of several words, the positions of the pieces that hold its single words.
    pub words: Range<usize>,
    /// Whether the piece becomes a span. A word of a phrase does not: it is looked up only so that
    /// the phrase can be translated.
    pub is_span: bool,
    /// Whether the piece starts with a capital, in a query where other words do not.
    pub is_name: bool,
}

#[derive(Clone, Copy, PartialEq)]
pub(crate) enum PieceKind {
    Word,
    StopWord,
    /// A stop word of a long query or of a phrase, which only a person can make count.
    Filler,
    /// A number or a code, which only a person can translate.
    Code,
    /// A placeholder, or a name that nobody may translate.
    Verbatim,
    /// A stored term that is not just one of the words.
    Term,
    /// All the words of a clause.
    Whole,
    Phrase,
}

impl Piece {
    /// Whether the piece is a single unit of the query, and not a run of units.
    pub fn is_unit(&self) -> bool {
        self.words.is_empty()
    }

    pub fn is_stop_word(&self) -> bool {
        matches!(self.kind, PieceKind::StopWord | PieceKind::Filler)
    }

    pub fn wants_suggestions(&self, options: &ExpandOptions) -> bool {
        !options.approved_only
            && !matches!(self.kind, PieceKind::Code | PieceKind::Verbatim | PieceKind::Filler)
    }

    pub fn is_required(&self, options: &ExpandOptions) -> bool {
        let is_asked =
            matches!(self.sign, Sign::Plus(_)) || options.all_words && self.sign == Sign::None;
        is_asked
            && matches!(
                self.kind,
                PieceKind::Word | PieceKind::Code | PieceKind::Verbatim | PieceKind::Phrase
            )
    }
}

pub(crate) struct Cutter<'a> {
    pub query: &'a str,
    pub pair: &'a Pair,
    pub stop_words: &'a StopWords,
    /// The folded units of each name that is not translated.
    pub kept: &'a [Vec<String>],
}

impl Cutter<'_> {
    /// A clause's words come before its other pieces.
    pub fn cut(&self, clauses: &[Clause]) -> Result<Vec<Piece>> {
        let (mut pieces, mut room, mut signed) = (Vec::<Piece>::new(), MOST_WORDS, 0);
        for clause in clauses {
            let mut units = units::split(&self.query[clause.range.clone()], self.stop_words);
            units.iter_mut().for_each(|unit| unit.range = shifted(&unit.range, clause.range.start));
            if clause.sign == Sign::None {
                units.truncate(room);
                room -= units.len();
            } else {
                signed += units.len();
                limits::SIGNED_WORDS.check(signed).map_err(|error| error.within("the query"))?;
            }
            if let Some(last) = units.last() {
                let end = if room == 0 { last.range.end } else { clause.range.end };
                let terms = self.spot(clause.range.start..end, &mut units)?;
                self.keep_named(&mut units);
                self.add_clause(clause, &units, terms, &mut pieces);
            }
        }
        weigh_in_context(&mut pieces);
        Ok(pieces)
    }

    /// The stored terms to translate. Those that the termbase says to keep become one unit each.
    fn spot(&self, range: Range<usize>, units: &mut Vec<QueryUnit>) -> Result<Vec<Range<usize>>> {
        let mut terms = Vec::new();
        let spots = self.pair.shared.source.spot(&self.query[range.clone()])?;
        for spot in spots.into_iter().take(units.len()) {
            let found = shifted(&spot.range, range.start);
            if spot.closeness <= Closeness::Spelling && self.pair.keeps(&spot.term)? {
                units::keep(units, found);
            } else {
                terms.push(found);
            }
        }
        Ok(terms)
    }

    fn keep_named(&self, units: &mut Vec<QueryUnit>) {
        let fold =
            |unit: &QueryUnit| key::folded(&self.query[unit.range.clone()], self.pair.source());
        let folded: Vec<String> = units.iter().map(fold).collect();
        let mut found = Vec::new();
        for name in self.kept {
            let starts = folded.windows(name.len()).enumerate().filter(|(_, words)| words == name);
            found.extend(
                starts.map(|(at, _)| units[at].range.start..units[at + name.len() - 1].range.end),
            );
        }
        found.into_iter().for_each(|range| units::keep(units, range));
    }

    fn add_clause(
        &self,
        &Clause { sign, is_quoted, .. }: &Clause,
        units: &[QueryUnit],
        terms: Vec<Range<usize>>,
        pieces: &mut Vec<Piece>,
    ) {
        let piece = |range: Range<usize>, kind, words, is_span| Piece {
            text: self.query[range.clone()].to_owned(),
            range,
            kind,
            sign,
            words,
            is_span,
            is_name: false,
        };
        // As in tantivy, the words of `-wind-powered` are a phrase.
        let is_phrase = (is_quoted || sign != Sign::None) && units.len() > 1;
        let is_stop = |unit: &QueryUnit| self.stop_words.has(&self.query[unit.range.clone()]);
        let base = pieces.len();
        for unit in units {
            let kind = match () {
                () if unit.is_verbatim => PieceKind::Verbatim,
                () if is_code(&self.query[unit.range.clone()]) => PieceKind::Code,
                () if is_stop(unit) => PieceKind::StopWord,
                () => PieceKind::Word,
            };
            pieces.push(piece(unit.range.clone(), kind, 0..0, !is_phrase));
        }

        let whole = units[0].range.start..units[units.len() - 1].range.end;
        let mut longer = Vec::new();
        if is_phrase {
            longer.push((whole, PieceKind::Phrase));
        } else {
            if units.len() <= LONGEST_WHOLE {
                longer.push((whole, PieceKind::Whole));
            }
            longer.extend(terms.iter().map(|range| (range.clone(), PieceKind::Term)));
        }
        for (range, kind) in longer {
            let words = units::touching(units, &range);
            let is_inside_a_unit = words.len() == 1 && {
                let unit = &units[words.start].range;
                unit.start <= range.start
                    && range.end <= unit.end
                    && !self.query[unit.clone()].contains(is_unspaced)
            };
            // Only a person may translate a run that has a name in it.
            let has_name = units[words.clone()].iter().any(|unit| unit.is_verbatim);
            let is_allowed = !has_name
                || kind == PieceKind::Phrase
                || kind == PieceKind::Term && words.len() > 1;
            let is_new = pieces[base..].iter().all(|piece| piece.range != range);
            if !words.is_empty() && !is_inside_a_unit && is_allowed && is_new {
                pieces.push(piece(range, kind, shifted(&words, base), true));
            }
        }
    }
}

/// Settles what depends on the rest of the query: which stop words count, and which words are names.
fn weigh_in_context(pieces: &mut [Piece]) {
    let wanted = || pieces.iter().filter(|piece| piece.is_unit() && piece.sign != Sign::Minus);
    let has_content = wanted().any(|piece| piece.kind != PieceKind::StopWord);
    let is_long = wanted().count() > LONGEST_WITH_STOP_WORDS;
    let has_lower_case = wanted()
        .any(|piece| piece.kind == PieceKind::Word && piece.text.starts_with(char::is_lowercase));
    for piece in pieces.iter_mut().filter(|piece| piece.is_unit()) {
        piece.is_name = has_lower_case && piece.text.starts_with(char::is_uppercase);
        piece.kind = match piece.kind {
            // A query of stop words alone, or an exclusion of one, means them.
            PieceKind::StopWord if !has_content || piece.sign == Sign::Minus && piece.is_span => {
                PieceKind::Word
            }
            PieceKind::StopWord if is_long || !piece.is_span => PieceKind::Filler,
            kind => kind,
        };
    }
}

/// Whether a text has a digit and no part that is a word, as `3d` and `V90-2.0` do. `3d-printer` is
/// no code.
fn is_code(text: &str) -> bool {
    let is_word = |part: &str| part.chars().count() > 3 && part.chars().all(char::is_alphabetic);
    text.contains(|c: char| c.is_ascii_digit()) && !text.split('-').any(is_word)
}

fn shifted(range: &Range<usize>, by: usize) -> Range<usize> {
    range.start + by..range.end + by
}
