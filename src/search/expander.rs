//! A query to its spans and their alternatives.

use std::collections::BTreeMap;
use std::sync::atomic::{AtomicBool, Ordering};
use std::sync::{Arc, OnceLock};

use super::expansion::{Alternative, Basis, Expansion, Span};
use super::options::ExpandOptions;
use super::query::pieces::{Cutter, Piece, PieceKind};
use super::query::syntax::{self, Sign};
use super::query::units;
use super::translate::host_words::Centres;
use super::translate::translation::{Translation, Translator};
use super::translate::{language, typos};
use crate::error::{ErrorKind, Result};
use crate::index::Pair;
use crate::term::words::StopWords;
use crate::term::{key, limits};

/// Bounds the work of a long query. Exclusions may go past it.
const MOST_ALTERNATIVES: usize = 192;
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
    options: Arc<ExpandOptions>,
    /// The folded units of each name that the options keep.
    kept: Arc<[Vec<String>]>,
    shared: Arc<ExpanderCache>,
}

#[derive(Debug)]
struct ExpanderCache {
    source_stop_words: StopWords,
    target_stop_words: StopWords,
    /// Worked out at the first query that has a vector.
    centres: OnceLock<Centres>,
    /// The model was not to be had, so no later query waits for it just for its context.
    lacks_model: AtomicBool,
}

impl Expander {
    /// Expands through a pair, with its subject field and least confidence if it has them.
    pub fn new(pair: Pair) -> Expander {
        let shared = Arc::new(ExpanderCache {
            source_stop_words: StopWords::new(pair.source()),
            target_stop_words: StopWords::new(pair.target()),
            centres: OnceLock::new(),
            lacks_model: AtomicBool::new(false),
        });
        Expander { pair: pair.limit(HITS), options: Arc::default(), kept: Arc::default(), shared }
    }

    /// Sets how far queries are expanded.
    #[must_use]
    pub fn options(mut self, options: ExpandOptions) -> Expander {
        let folded = |name: &String| {
            let units = units::split(name, &self.shared.source_stop_words).into_iter();
            units.map(|unit| key::folded(&name[unit.range], self.pair.source())).collect::<Vec<_>>()
        };
        self.kept = options.keep.iter().map(folded).filter(|name| !name.is_empty()).collect();
        self.options = Arc::new(options);
        self
    }

    /// Expands a query. It knows `"phrases"`, `+required`, `-excluded` and a sign before
    /// `(a group)`; all else is text.
    ///
    /// The model runs once, and again if a word looks like a typo. A query of stored words needs no
    /// model: if that is not to be had, it is expanded without [context](ExpandOptions::context).
    ///
    /// This fails for a query over 64 KiB, or with more than 256 required or excluded words.
    pub fn expand(&self, query: &str) -> Result<Expansion> {
        let lacks_model = |kind| matches!(kind, ErrorKind::ModelMissing | ErrorKind::Download);
        if !self.options.context {
            return self.expand_with(query, &self.options);
        }
        if !self.shared.lacks_model.load(Ordering::Relaxed) {
            match self.expand_with(query, &self.options) {
                Err(error) if lacks_model(error.kind()) => {
                    self.shared.lacks_model.store(true, Ordering::Relaxed)
                }
                outcome => return outcome,
            }
        }
        self.expand_with(query, &ExpandOptions::clone(&self.options).context(false))
    }

    fn expand_with(&self, query: &str, options: &ExpandOptions) -> Result<Expansion> {
        limits::QUERY.check(query.len()).map_err(|error| error.within("the query"))?;
        let (pair, clauses) = (&self.pair, syntax::clauses(query));
        let stop_words = &self.shared.source_stop_words;
        let mut pieces = Cutter { query, pair, stop_words, kept: &self.kept }.cut(&clauses)?;
        let translator = Translator { pair, options, centres: &self.shared.centres };
        let mut translations = translator.translate(&pieces)?;
        let is_native = language::is_native(&pieces, &translations, &self.shared.target_stop_words);
        if !is_native && typos::mend(query, &mut pieces, &translations, &translator)? {
            translations = translator.translate(&pieces)?;
        }

        let span = |(piece, translation): (Piece, Translation)| {
            let span = self.span(query, &piece, translation.alternatives);
            (piece.is_span && !span.alternatives.is_empty()).then_some((piece, span))
        };
        let mut found: Vec<_> = pieces.into_iter().zip(translations).filter_map(span).collect();
        found.sort_by_key(|(piece, _)| (piece.range.start, piece.range.end));
        let (pieces, mut spans): (Vec<Piece>, Vec<Span>) = found.into_iter().unzip();
        trim(&mut spans);
        Ok(Expansion {
            query: query.to_owned(),
            required: required(&pieces, options),
            untranslated: if is_native { language::as_typed(query, &clauses) } else { Vec::new() },
            spans,
        })
    }

    fn span(&self, query: &str, piece: &Piece, mut alternatives: Vec<Alternative>) -> Span {
        let (text, excluded) = (query[piece.range.clone()].to_owned(), piece.sign == Sign::Minus);
        if text != piece.text {
            typos::doubt(&mut alternatives, &text, piece, self.pair.source());
        }
        let heavy = alternatives.partition_point(|one| one.weight >= self.options.min_weight.get());
        let fewest = usize::from(excluded || piece.is_required(&self.options));
        let most = match self.options.max_alternatives {
            Some(most) if !excluded => most.get(),
            _ => usize::MAX,
        };
        alternatives.truncate(heavy.clamp(fewest, most));
        let boost = match piece.kind {
            PieceKind::Whole => 3.0,
            PieceKind::Term | PieceKind::Phrase => 2.0,
            PieceKind::Word | PieceKind::Code | PieceKind::Verbatim => 1.0,
            PieceKind::StopWord | PieceKind::Filler => 0.6,
        };
        Span { text, range: piece.range.clone(), boost, excluded, alternatives }
    }
}

/// For each word or group that a document must have, the spans that would do.
fn required(pieces: &[Piece], options: &ExpandOptions) -> Vec<Vec<usize>> {
    let mut groups = BTreeMap::<usize, Vec<usize>>::new();
    for word in pieces.iter().filter(|piece| piece.is_required(options)) {
        let covers = |&at: &usize| {
            pieces[at].range.start < word.range.end && word.range.start < pieces[at].range.end
        };
        let group = if let Sign::Plus(group) = word.sign { group } else { word.range.start };
        groups.entry(group).or_default().extend((0..pieces.len()).filter(covers));
    }
    groups.into_values().collect()
}

/// Drops the lightest alternatives past the bound. A span keeps its best and its own text, and an
/// exclusion keeps all.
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
        let candidates = spans
            .iter_mut()
            .filter(|span| !span.excluded)
            .filter_map(|span| Some((lightest(span)?, span)));
        let Some((at, span)) = candidates
            .min_by(|a, b| a.1.alternatives[a.0].weight.total_cmp(&b.1.alternatives[b.0].weight))
        else {
            return;
        };
        span.alternatives.remove(at);
        excess -= 1;
    }
}
