//! A query to its spans and their alternatives.

use super::pieces::{self, Kind, Piece};
use super::syntax::Sign;
use super::weights::{Alternatives, Asked};
use super::{Basis, Expansion, Span};
use crate::error::Result;
use crate::index::{Pair, Part};
use crate::term::limits;
use crate::term::words::StopWords;

/// With a field or two, this stays within OpenSearch's limit on clauses.
const MOST_ALTERNATIVES: usize = 192;
/// A longer phrase is not translated word by word.
const LONGEST_COMPOSED: usize = 4;
/// All that the ranking has judged, since they are weighed anew here.
const HITS: usize = 48;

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

impl Expander {
    /// Expands through a pair, with its subject field and least confidence if it has them.
    pub fn new(pair: Pair) -> Expander {
        let stop_words = StopWords::new(pair.source()).into();
        Expander { pair: pair.limit(HITS), stop_words, all_words: false }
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
        let pieces = pieces::cut(query, &self.pair, &self.stop_words)?;
        let mut found: Vec<_> = pieces.iter().zip(self.alternatives(query, &pieces)?).collect();
        found.retain(|(piece, alternatives)| piece.is_span && !alternatives.0.is_empty());
        found.sort_by_key(|(piece, _)| (piece.range.start, piece.range.end));

        let covering = |word: &Piece| {
            let covers = |&at: &usize| {
                found[at].0.range.start < word.range.end && word.range.start < found[at].0.range.end
            };
            (0..found.len()).filter(covers).collect()
        };
        let required = found
            .iter()
            .map(|&(piece, _)| piece)
            .filter(|piece| self.requires(piece))
            .map(covering)
            .collect();
        let span = |(piece, Alternatives(alternatives)): (&Piece, Alternatives)| Span {
            text: query[piece.range.clone()].to_owned(),
            range: piece.range.clone(),
            boost: match piece.kind {
                Kind::Whole => 4.0,
                Kind::Term | Kind::Phrase => 2.0,
                Kind::Run => 0.5,
                Kind::Word | Kind::StopWord | Kind::Code => 1.0,
            },
            excluded: piece.sign == Sign::Minus,
            alternatives,
        };
        let mut spans: Vec<Span> = found.into_iter().map(span).collect();
        trim(&mut spans);
        Ok(Expansion { spans, required })
    }

    fn requires(&self, piece: &Piece) -> bool {
        matches!(piece.kind, Kind::Word | Kind::Code | Kind::Phrase)
            && (piece.sign == Sign::Plus || self.all_words && piece.sign == Sign::None)
    }

    fn alternatives(&self, query: &str, pieces: &[Piece]) -> Result<Vec<Alternatives>> {
        let part = |piece: &Piece| Part {
            text: &query[piece.range.clone()],
            words: piece.words.clone(),
            wants_suggestions: piece.kind != Kind::Code,
            is_minor: piece.kind == Kind::StopWord,
        };
        let answers = self.pair.lookup_parts(&pieces.iter().map(part).collect::<Vec<_>>())?;
        let mut all: Vec<Alternatives> = Vec::new();
        for (piece, answer) in pieces.iter().zip(&answers) {
            let (text, is_run) = (&query[piece.range.clone()], !piece.words.is_empty());
            let content = piece.words.clone().filter(|&word| pieces[word].kind != Kind::StopWord);
            let words: Vec<&Alternatives> = content.map(|word| &all[word]).collect();
            let is_exact = piece.sign == Sign::Minus || piece.kind == Kind::Phrase;
            let asked = Asked {
                has_vectors: self.pair.has_vectors(),
                text,
                lang: self.pair.source(),
                is_run,
                is_strict: is_exact || self.all_words && is_run,
            };

            let mut own = Alternatives::of(asked, answer);
            // The translation of one word says nothing of the run.
            own.0.retain(|found| {
                let has_it = |word: &&&Alternatives| {
                    word.0.iter().any(|held| held.text == found.text && held.weight >= 0.5)
                };
                found.basis == Basis::Approved
                    || piece.words.len() == 1
                    || words.iter().filter(has_it).count() != 1
            });
            // A far-fetched alternative would make a requirement empty.
            own.0.retain(|found| !self.requires(piece) || found.weight >= 0.3);
            let is_approved = own.0.iter().any(|found| found.basis == Basis::Approved);
            if !is_exact {
                own.add_compounds(&self.pair)?;
            } else if is_run && !is_approved && words.len() <= LONGEST_COMPOSED {
                own.add_word_by_word(&words, self.pair.target());
            }
            let original = match piece.kind {
                Kind::Run | Kind::Whole if !is_approved => None,
                // Among documents in another language it would be the rarest word of all.
                Kind::StopWord => Some(0.05),
                // With no good translation it is most likely a name.
                _ if own.0.iter().all(|found| found.weight < 0.5) => Some(1.0),
                _ => Some(0.6),
            };
            if let Some(weight) = original {
                own.add(text, self.pair.source(), weight, Basis::Original);
            }
            own.sort();
            all.push(own);
        }
        Ok(all)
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
