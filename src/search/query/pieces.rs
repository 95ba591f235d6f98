//! Cuts a query into the stretches that are looked up: words, codes, stored terms, clauses
//! and phrases.

use std::ops::Range;

use super::codes;
use super::syntax::{Clause, Sign};
use super::units::{self, QueryUnit};
use crate::error::Result;
use crate::search::lookups::SearchPair;
use crate::search::options::ExpandOptions;
use crate::term::key::{self, is_camel_case};
use crate::term::words::{is_acronym, is_unspaced};
use crate::term::{Closeness, Lang, limits};

/// The most words with no sign that are searched for.
pub(crate) const MOST_WORDS: usize = 64;
/// A clause of up to this many words is also looked up whole.
const LONGEST_WHOLE: usize = 10;
/// A query of up to this many words is like a title, whose stop words and order of words tell it
/// from others. In a longer one they would only cost time.
pub(crate) const LONGEST_TITLE: usize = 4;
/// In a longer clause, `without` is mostly part of a question, and no wish.
const LONGEST_NEGATED: usize = 6;

#[derive(Clone)]
pub(crate) struct Piece {
    pub range: Range<usize>,
    /// The text in that range, with any typo mended.
    pub text: String,
    /// That text in the letter case that the model reads best.
    pub normal: String,
    pub kind: PieceKind,
    pub sign: Sign,
    /// For a piece of several words, the positions of the pieces that hold its single words.
    pub words: Range<usize>,
    /// Whether the piece becomes a span. A word of a phrase does not: it is looked up only so that
    /// the phrase can be translated.
    pub is_span: bool,
    /// Whether the piece is the thing that `without` says should be absent.
    pub is_negated: bool,
    /// Whether the piece is a last word that may be cut short.
    pub is_unfinished: bool,
}

#[derive(Clone, Copy, PartialEq)]
pub(crate) enum PieceKind {
    Word,
    StopWord,
    /// A unit of measure, or a stop word of a long query or of a phrase, which only a person can make count.
    Filler,
    /// A number or a code, or a run of words that may be one. Only a person can translate it.
    Code,
    /// A placeholder, or a name that nobody may translate.
    Verbatim,
    /// A stored term that is not just one of the words.
    Term,
    /// All the words of a clause.
    Whole,
    Phrase,
    /// Two words in a row, whose translations count for more where they stand close together.
    Adjacent,
    /// A word with its `without` or `free`.
    Absence,
}

impl Piece {
    /// Whether the piece is a single unit of the query, and not a run of units.
    pub fn is_unit(&self) -> bool {
        self.words.is_empty()
    }

    pub fn covers(&self, other: &Piece) -> bool {
        self.range.start <= other.range.start && other.range.end <= self.range.end
    }

    pub fn is_adjacent(&self) -> bool {
        self.kind == PieceKind::Adjacent
    }

    pub fn is_stop_word(&self) -> bool {
        matches!(self.kind, PieceKind::StopWord | PieceKind::Filler)
    }

    /// Whether documents that have the piece are unwanted.
    pub fn is_unwanted(&self) -> bool {
        self.sign.is_minus() || self.is_negated
    }

    /// Whether the piece is evidence of the language that the query is in.
    pub fn tells_language(&self) -> bool {
        !self.sign.is_minus() && (self.kind == PieceKind::Word || self.is_stop_word())
    }

    pub fn wants_suggestions(&self, options: &ExpandOptions) -> bool {
        !options.approved_only
            && !matches!(
                self.kind,
                PieceKind::Code | PieceKind::Verbatim | PieceKind::Filler | PieceKind::Adjacent
            )
    }

    pub fn is_required(&self, options: &ExpandOptions) -> bool {
        let is_asked =
            matches!(self.sign, Sign::Plus(_)) || options.all_words && self.sign == Sign::None;
        let is_content =
            matches!(self.kind, PieceKind::Word | PieceKind::Code | PieceKind::Verbatim);
        is_asked && self.is_span && (is_content && self.is_unit() || self.kind == PieceKind::Phrase)
    }
}

pub(crate) struct Cutter<'a> {
    pub query: &'a str,
    pub search: &'a SearchPair,
    pub options: &'a ExpandOptions,
}

impl Cutter<'_> {
    /// A clause's words come before its other pieces. Also returns the words that there was no room for.
    pub fn cut(&self, clauses: &[Clause]) -> Result<(Vec<Piece>, Vec<String>)> {
        let (mut cut, mut ignored) = (Vec::new(), Vec::new());
        let (mut room, mut signed) = (MOST_WORDS, 0);
        for clause in clauses {
            let mut units = self.units(clause.range.clone());
            let mut end = clause.range.end;
            if clause.sign == Sign::None {
                let excess = units.split_off(room.min(units.len()));
                end = excess.first().map_or(end, |first| first.range.start);
                ignored.extend(excess.iter().map(|unit| self.text(unit).to_owned()));
                room -= units.len();
            } else {
                signed += units.len();
                limits::SIGNED_WORDS.check(signed).map_err(|error| error.within("the query"))?;
            }
            if !units.is_empty() {
                let terms = self.spot(clause.range.start..end, &mut units)?;
                self.keep_named(&mut units);
                cut.push((clause, units, terms));
            }
        }
        let words = cut.iter().flat_map(|(_, units, _)| units).map(|unit| self.text(unit));
        let (casing, mut pieces) = (self.casing(words), Vec::new());
        for (clause, units, terms) in cut {
            self.add_clause(clause, &units, &terms, casing, &mut pieces);
        }
        settle_stop_words(&mut pieces);
        let is_last = |piece: &&mut Piece| piece.is_unit() && piece.range.end == self.query.len();
        if let Some(last) = pieces.iter_mut().find(is_last).filter(|_| self.options.prefix)
            && (last.kind == PieceKind::Word || last.is_stop_word())
        {
            (last.kind, last.is_unfinished) = (PieceKind::Word, !last.sign.is_minus());
        }
        Ok((pieces, ignored))
    }

    fn text(&self, unit: &QueryUnit) -> &str {
        &self.query[unit.range.clone()]
    }

    fn units(&self, range: Range<usize>) -> Vec<QueryUnit> {
        let mut units = units::split(&self.query[range.clone()], &self.search.source_stop_words);
        units.iter_mut().for_each(|unit| unit.range = shifted(&unit.range, range.start));
        units
    }

    /// The stored terms to translate. Those that the termbase says to keep become one unit each.
    fn spot(&self, range: Range<usize>, units: &mut Vec<QueryUnit>) -> Result<Vec<Range<usize>>> {
        let (pair, mut terms) = (&self.search.pair, Vec::new());
        let spots = pair.shared.source.spot(&self.query[range.clone()])?;
        for spot in spots.into_iter().take(units.len()) {
            let found = shifted(&spot.range, range.start);
            if spot.closeness <= Closeness::Spelling && pair.keeps(&spot.term)? {
                units::keep(units, found);
            } else {
                terms.push(found);
            }
        }
        Ok(terms)
    }

    fn keep_named(&self, units: &mut Vec<QueryUnit>) {
        let fold = |text: &str, units: &[QueryUnit]| -> Vec<String> {
            let source = self.search.pair.source();
            units.iter().map(|unit| key::folded(&text[unit.range.clone()], source)).collect()
        };
        let (folded, mut found) = (fold(self.query, units), Vec::new());
        for name in &self.options.keep {
            let name = fold(name, &units::split(name, &self.search.source_stop_words));
            let windows = folded.windows(name.len().max(1)).enumerate();
            for (at, _) in windows.filter(|(_, words)| *words == name) {
                found.push(units[at].range.start..units[at + name.len() - 1].range.end);
            }
        }
        found.into_iter().for_each(|range| units::keep(units, range));
    }

    fn casing<'q>(&self, words: impl Iterator<Item = &'q str> + Clone) -> Casing {
        let mut words = words.filter(|word| !codes::is_code(word));
        let is_lower = |word: &str| {
            word.starts_with(char::is_lowercase) && !self.search.source_stop_words.has(word)
        };
        if !words.clone().any(|word| word.contains(char::is_lowercase)) {
            Casing::Capitals
        } else if words.any(is_lower) {
            Casing::Meant
        } else {
            Casing::Title
        }
    }

    fn add_clause(
        &self,
        &Clause { sign, is_quoted, .. }: &Clause,
        units: &[QueryUnit],
        terms: &[Range<usize>],
        casing: Casing,
        pieces: &mut Vec<Piece>,
    ) {
        let piece = |range: Range<usize>, kind, words, is_span| {
            let text = self.query[range.clone()].to_owned();
            let mut normal = casing.normal(&text, self.search.pair.source());
            if !Range::is_empty(&words) {
                normal = as_title(&normal);
            }
            let (is_negated, is_unfinished) = (false, false);
            Piece { text, normal, range, kind, sign, words, is_span, is_negated, is_unfinished }
        };
        // As in tantivy, the words of `-wind-powered` are a phrase.
        let is_phrase = (is_quoted || sign != Sign::None) && units.len() > 1;
        let base = pieces.len();
        for unit in units {
            let mut word = piece(unit.range.clone(), PieceKind::Word, 0..0, !is_phrase);
            if unit.is_verbatim {
                word.kind = PieceKind::Verbatim;
            } else if codes::is_code(&word.text) {
                word.kind = PieceKind::Code;
            } else if self.search.source_stop_words.has(&word.normal) {
                word.kind = PieceKind::StopWord;
            }
            pieces.push(word);
        }

        let range_of =
            |words: Range<usize>| units[words.start].range.start..units[words.end - 1].range.end;
        let mut longer = Vec::new();
        if is_phrase {
            longer.push((range_of(0..units.len()), PieceKind::Phrase));
        } else {
            let words = &mut pieces[base..];
            let mut runs = Vec::from_iter(
                self.absences(words).into_iter().map(|run| (run, PieceKind::Absence)),
            );
            runs.extend(code_runs(words).into_iter().map(|run| (run, PieceKind::Code)));
            if units.len() <= LONGEST_WHOLE {
                runs.push((0..units.len(), PieceKind::Whole));
            }
            longer.extend(runs.into_iter().map(|(run, kind)| (range_of(run), kind)));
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
        let is_content =
            |&at: &usize| pieces[base + at].is_span && !pieces[base + at].is_stop_word();
        let content: Vec<usize> = (0..units.len()).filter(is_content).collect();
        for pair in content.windows(2).filter(|_| units.len() <= LONGEST_TITLE) {
            let run = pair[0]..pair[1] + 1;
            pieces.push(piece(
                range_of(run.clone()),
                PieceKind::Adjacent,
                shifted(&run, base),
                true,
            ));
        }
    }

    /// Finds `without a hood` and `gluten-free`, whose words are no spans of their own.
    fn absences(&self, words: &mut [Piece]) -> Vec<Range<usize>> {
        let (negators, mut found) = (self.search.source_negators, Vec::new());
        if words.len() > LONGEST_NEGATED {
            return found;
        }
        for at in 0..words.len() {
            let is_hyphenated =
                || key::is_dash(&self.query[words[at - 1].range.end..words[at].range.start]);
            let thing = if negators.preposition() == Some(&words[at].normal.to_lowercase()) {
                (at + 1..words.len()).find(|&next| !words[next].is_stop_word())
            } else {
                (at > 0 && negators.is_suffix(&words[at].normal) && is_hyphenated()).then(|| at - 1)
            };
            if let Some(thing) = thing.filter(|&thing| words[thing].kind == PieceKind::Word) {
                let run = at.min(thing)..at.max(thing) + 1;
                words[run.clone()].iter_mut().for_each(|word| word.is_span = false);
                words[thing].is_negated = true;
                found.push(run);
            }
        }
        found
    }
}

/// What the capitals of a query tell.
#[derive(Clone, Copy, PartialEq)]
enum Casing {
    /// Some words are in lower case, so a capital marks a name.
    Meant,
    /// Every word starts with a capital, so only an acronym stands out.
    Title,
    Capitals,
}

impl Casing {
    /// Takes away the capitals that tell nothing. German keeps the first, which its nouns have.
    fn normal(self, text: &str, lang: &Lang) -> String {
        let normal = |word: &str| {
            let is_meant = match self {
                Casing::Meant => true,
                Casing::Title => is_acronym(word) || is_camel_case(word),
                Casing::Capitals => false,
            };
            let kept = match word.chars().next() {
                _ if is_meant || codes::is_code(word) => word.len(),
                Some(first) if lang.language() == "de" => first.len_utf8(),
                _ => 0,
            };
            word[..kept].to_owned() + &word[kept..].to_lowercase()
        };
        text.split(' ').map(normal).collect::<Vec<_>>().join(" ")
    }
}

/// The number of words that a query asks for, within the bounds of those that the model was fitted on.
pub(crate) fn wanted_words<'a>(pieces: impl IntoIterator<Item = &'a Piece>) -> usize {
    pieces.into_iter().filter(|piece| piece.is_unit() && !piece.is_unwanted()).count().clamp(1, 20)
}

/// A phrase with a capital at its start, as the titles that it is compared with have.
pub(crate) fn as_title(phrase: &str) -> String {
    let mut letters = phrase.chars();
    letters.next().into_iter().flat_map(char::to_uppercase).chain(letters).collect()
}

/// Finds the runs such as `wh 1000 xm4`, `180 x 200` and `500 ml`, which documents may write as one
/// word. A unit of measure counts only with its number, unless a person has translated it.
fn code_runs(words: &mut [Piece]) -> Vec<Range<usize>> {
    let mut is_part = Vec::new();
    for at in 0..words.len() {
        let follows_number = at > 0
            && words[at - 1].kind == PieceKind::Code
            && words[at - 1].text.ends_with(|c: char| c.is_ascii_digit());
        let Piece { text, kind, is_span, .. } = &mut words[at];
        let is_measure = follows_number
            && *kind != PieceKind::Verbatim
            && (codes::unit_names(text).is_some() || text.eq_ignore_ascii_case("x"));
        let is_short = *kind == PieceKind::Word && text.len() <= 3 && text.is_ascii();
        is_part.push(*is_span && (*kind == PieceKind::Code || is_measure || is_short));
        if is_measure {
            *kind = PieceKind::Filler;
        }
    }
    let is_code = |at: usize| words[at].kind == PieceKind::Code;
    let (mut runs, mut start) = (Vec::new(), 0);
    for alike in is_part.chunk_by(|a, b| a == b) {
        let run = start..start + alike.len();
        start = run.end;
        if alike[0] && run.clone().any(is_code) {
            let pairs = (run.start + 1..run.end).filter(|&at| is_code(at - 1) != is_code(at));
            runs.extend(pairs.map(|at| at - 1..at + 1));
            if (2..=codes::MOST_PARTS).contains(&run.len()) {
                runs.push(run);
            }
        }
    }
    runs
}

/// Settles which stop words count, which depends on the rest of the query.
fn settle_stop_words(pieces: &mut [Piece]) {
    let wanted = || pieces.iter().filter(|piece| piece.is_unit() && !piece.sign.is_minus());
    let has_content = wanted().any(|piece| piece.kind != PieceKind::StopWord);
    let is_long = wanted().count() > LONGEST_TITLE;
    for piece in pieces.iter_mut().filter(|piece| piece.kind == PieceKind::StopWord) {
        // A query of stop words alone, or an exclusion of one, means them.
        if !has_content || piece.sign.is_minus() && piece.is_span {
            piece.kind = PieceKind::Word;
        } else if is_long || !piece.is_span {
            piece.kind = PieceKind::Filler;
        }
    }
}

fn shifted(range: &Range<usize>, by: usize) -> Range<usize> {
    range.start + by..range.end + by
}
