//! Cuts a query into spans, and finds their alternatives.

use std::ops::Range;

use super::syntax::{self, Clause, Sign};
use super::weights::{Alternatives, SURE};
use super::{Basis, Expansion, Span, knob};
use crate::error::Result;
use crate::index::{Pair, Part};
use crate::term::limits;
use crate::term::words::{self, StopWords};

/// The words of a query that are searched for. The rest is left out.
const MOST_WORDS: usize = 32;
/// With a field or two, this stays within OpenSearch's limit on clauses.
const MOST_ALTERNATIVES: usize = 192;
/// A clause of up to this many words, stop words apart, is also looked up whole.
const LONGEST_WHOLE: usize = 8;
const HITS: usize = 8;

/// Turns queries in one language into weighted queries in another. Cheap to clone.
///
/// ```
/// # use termbridge::{Concept, Expander, Index, Model, Term, Writer};
/// # let folder = tempfile::tempdir()?;
/// # let mut writer = Writer::create(folder.path(), Model::none())?;
/// # writer.accept(Term::new("en", "hub")?, Term::new("fr", "moyeu")?)?;
/// # writer.commit()?;
/// let en_fr = Index::open(folder.path())?.snapshot().pair("en", "fr")?;
/// let expansion = Expander::new(en_fr).expand("V90 hubs")?;
/// assert_eq!(expansion.spans[0].alternatives[0].text, "V90");
/// assert_eq!(expansion.spans[1].alternatives[0].text, "moyeu");
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
#[derive(Clone, Debug)]
pub struct Expander {
    pair: Pair,
    stop_words: std::sync::Arc<StopWords>,
    all_words: bool,
}

/// A stretch of the query that is looked up.
struct Piece {
    range: Range<usize>,
    kind: Kind,
    sign: Sign,
    /// For a run, the positions of the pieces that are its words.
    words: Range<usize>,
    /// A word of a phrase is looked up for the phrase's sake, and is no span.
    is_span: bool,
}

#[derive(Clone, Copy, PartialEq)]
enum Kind {
    Word,
    /// A number or a code, which only a person can translate.
    Code,
    /// A stored term of several words, or one that has a stop word.
    Term,
    Run,
    Phrase,
}

impl Expander {
    /// Expands through a pair, with its subject field and least confidence if it has them.
    pub fn new(pair: Pair) -> Expander {
        let stop_words = StopWords::new(pair.source()).into();
        Expander { pair: pair.limit(knob("K", HITS as f32) as usize), stop_words, all_words: false }
    }

    /// Whether a document must match every word but the stop words. The default is any word.
    #[must_use]
    pub fn all_words(mut self, all: bool) -> Expander {
        self.all_words = all;
        self
    }

    /// Expands a query. It knows `"phrases"`, `+required` and `-excluded`; all else is text.
    ///
    /// The model runs once if the query has a word that is not stored, and else not at all.
    pub fn expand(&self, query: &str) -> Result<Expansion> {
        limits::QUERY.check(query.len()).map_err(|error| error.within("the query"))?;
        let (mut pieces, mut stopped, mut budget) = (Vec::new(), Vec::new(), MOST_WORDS);
        for clause in syntax::clauses(query) {
            self.cut(query, clause, &mut budget, &mut pieces, &mut stopped)?;
        }
        let mut alternatives = self.alternatives(query, &pieces)?;

        let mut spans: Vec<(Span, Option<&Piece>)> = Vec::new();
        let span = |range: &Range<usize>, excluded, alternatives: Alternatives| Span {
            text: query[range.clone()].to_owned(),
            range: range.clone(),
            excluded,
            alternatives: alternatives.heaviest_first(),
        };
        for (piece, found) in pieces.iter().zip(alternatives.drain(..)) {
            if piece.is_span && !found.0.is_empty() {
                spans.push((span(&piece.range, piece.sign == Sign::Minus, found), Some(piece)));
            }
        }
        // Untranslated, they would be the rarest words of all.
        for range in stopped {
            let mut own = Alternatives(Vec::new());
            own.add(&query[range.clone()], self.pair.source(), knob("STOP", 0.05), Basis::Original);
            spans.push((span(&range, false, own), None));
        }
        spans.sort_by_key(|(span, _)| (span.range.start, span.range.end));

        let required = self.required(&spans);
        let mut spans: Vec<Span> = spans.into_iter().map(|(span, _)| span).collect();
        trim(&mut spans);
        Ok(Expansion { spans, required })
    }

    /// Adds a clause's words, and then its terms and runs.
    fn cut(
        &self,
        query: &str,
        clause: Clause,
        budget: &mut usize,
        pieces: &mut Vec<Piece>,
        stopped: &mut Vec<Range<usize>>,
    ) -> Result<()> {
        let Clause { range, sign, is_quoted } = clause;
        let mut all = words::split(&query[range.clone()]);
        let end = range.start
            + all.get(*budget).map_or(range.len(), |first_left_out| first_left_out.start);
        all.truncate(*budget);
        *budget -= all.len();
        let shift = |part: Range<usize>| range.start + part.start..range.start + part.end;
        let (mut stops, mut content): (Vec<_>, Vec<_>) =
            all.into_iter().map(shift).partition(|word| self.stop_words.has(&query[word.clone()]));
        if content.is_empty() {
            std::mem::swap(&mut stops, &mut content);
        }
        let (Some(first), Some(last)) = (content.first(), content.last()) else { return Ok(()) };

        // As in tantivy, the words of `-cut-in` are a phrase.
        let is_phrase = (is_quoted || sign != Sign::None) && content.len() + stops.len() > 1;
        let base = pieces.len();
        for word in &content {
            let kind = if query[word.clone()].contains(|c: char| c.is_ascii_digit()) {
                Kind::Code
            } else {
                Kind::Word
            };
            pieces.push(Piece {
                range: word.clone(),
                kind,
                sign,
                words: 0..0,
                is_span: !is_phrase,
            });
        }
        let mut runs = Vec::new();
        if is_phrase {
            let start = stops.first().map_or(first.start, |stop| stop.start.min(first.start));
            runs.push((
                start..stops.last().map_or(last.end, |stop| stop.end.max(last.end)),
                Kind::Phrase,
            ));
        } else {
            stopped.extend(stops);
            let spots = self.pair.spot(&query[range.start..end])?.into_iter().take(MOST_WORDS);
            runs.extend(spots.map(|spot| (shift(spot.range), Kind::Term)));
            if knob("BI", 1.0) > 0.0 {
                runs.extend(content.windows(2).map(|two| (two[0].start..two[1].end, Kind::Run)));
            }
            runs.extend(
                (content.len() <= LONGEST_WHOLE).then_some((first.start..last.end, Kind::Run)),
            );
        }
        for (run, kind) in runs {
            let words = content.partition_point(|word| word.end <= run.start)
                ..content.partition_point(|word| word.start < run.end);
            if !words.is_empty() && pieces[base..].iter().all(|piece| piece.range != run) {
                pieces.push(Piece {
                    range: run,
                    kind,
                    sign,
                    words: base + words.start..base + words.end,
                    is_span: true,
                });
            }
        }
        Ok(())
    }

    fn alternatives(&self, query: &str, pieces: &[Piece]) -> Result<Vec<Alternatives>> {
        let part = |piece: &Piece| Part {
            text: &query[piece.range.clone()],
            words: piece.words.clone(),
            wants_suggestions: piece.kind != Kind::Code,
        };
        let answers = self.pair.lookup_parts(&pieces.iter().map(part).collect::<Vec<_>>())?;
        let mut all: Vec<Alternatives> = Vec::new();
        for (piece, answer) in pieces.iter().zip(&answers) {
            let (text, words) = (&query[piece.range.clone()], &all[piece.words.clone()]);
            let mut own = Alternatives::of(answer, !piece.words.is_empty());
            // The translation of one word says nothing of the run.
            own.0.retain(|found| {
                let is_of_a_word = |word: &Alternatives| {
                    word.0.iter().any(|held| held.text == found.text && held.weight >= SURE)
                };
                found.basis == Basis::Approved
                    || words.iter().filter(|word| is_of_a_word(word)).count() != 1
            });
            let is_strict = piece.sign == Sign::Minus
                || piece.kind == Kind::Phrase
                || self.all_words && !words.is_empty();
            if is_strict {
                own.0.retain(|found| found.weight >= SURE);
            }
            if piece.sign != Sign::Minus && piece.kind != Kind::Phrase {
                own.add_compounds(&self.pair)?;
            }
            if piece.kind == Kind::Phrase
                && words.len() <= LONGEST_WHOLE / 2
                && own.0.iter().all(|found| found.basis != Basis::Approved)
            {
                own.add_word_by_word(words, self.pair.target());
            }
            if piece.kind != Kind::Run {
                // With no translation, it is most likely a name.
                let is_name = own.0.iter().all(|found| found.weight < SURE);
                own.add(
                    text,
                    self.pair.source(),
                    if is_name { 1.0 } else { knob("ORIG", 0.6) },
                    Basis::Original,
                );
            }
            all.push(own);
        }
        Ok(all)
    }

    fn required(&self, spans: &[(Span, Option<&Piece>)]) -> Vec<Vec<usize>> {
        let is_required = |piece: &Piece| {
            matches!(piece.kind, Kind::Word | Kind::Code | Kind::Phrase)
                && (piece.sign == Sign::Plus || self.all_words && piece.sign == Sign::None)
        };
        let covering = |word: &Piece| {
            let covers = |&at: &usize| {
                spans[at].0.range.start < word.range.end && word.range.start < spans[at].0.range.end
            };
            (0..spans.len()).filter(covers).collect()
        };
        spans
            .iter()
            .filter_map(|&(_, piece)| piece.filter(|piece| is_required(piece)))
            .map(covering)
            .collect()
    }
}

/// Drops the lightest alternatives past the bound. A span keeps its best, and its own text.
fn trim(spans: &mut [Span]) {
    let mut excess = spans
        .iter()
        .map(|span| span.alternatives.len())
        .sum::<usize>()
        .saturating_sub(MOST_ALTERNATIVES);
    while excess > 0 {
        let lightest = |span: &Span| {
            (1..span.alternatives.len()).rfind(|&at| span.alternatives[at].basis != Basis::Original)
        };
        let candidates = spans.iter_mut().filter_map(|span| Some((lightest(span)?, span)));
        let Some((at, span)) = candidates
            .min_by(|a, b| a.1.alternatives[a.0].weight.total_cmp(&b.1.alternatives[b.0].weight))
        else {
            return;
        };
        span.alternatives.remove(at);
        excess -= 1;
    }
}
