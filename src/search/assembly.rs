//! Puts the translations of a query's pieces together as its expansion.

use std::collections::BTreeMap;

use super::expansion::{Alternative, Basis, Expansion, Span};
use super::lookups::SearchPair;
use super::options::ExpandOptions;
use super::query::pieces::{MOST_WORDS, Piece, PieceKind, wanted_words};
use super::query::syntax::{Clause, Condition, Sign};
use super::scoring::Scoring;
use super::weigh::translation::{SURE, Translation, merge};

/// Bounds the work of a long query. Exclusions may go past it.
const MOST_ALTERNATIVES: usize = 192;
/// The translations of an unwanted word whose absence is looked for, beside its own text's.
const MOST_ABSENT: usize = 5;

/// A query, as read in one language or in several.
pub(super) struct Reading {
    /// The pieces of the likeliest language, which say what is required.
    pieces: Vec<Piece>,
    spans: Vec<(Piece, Span)>,
    /// Whether the query is in the documents' language already.
    is_native: bool,
    ignored: Vec<String>,
    /// The words that nothing knows.
    pub unknown: Vec<String>,
}

impl Reading {
    pub fn new(
        search: &SearchPair,
        pieces: Vec<Piece>,
        translations: Vec<Translation>,
        ignored: Vec<String>,
    ) -> Reading {
        let words = pieces.iter().zip(&translations).filter(|(piece, _)| piece.tells_language());
        let is_native = search.pair.source().language() == search.pair.target().language()
            || words.map(|(_, word)| word.native_log_odds).sum::<f32>() > 0.0;
        let mut spans = Vec::new();
        for (piece, own) in pieces.iter().zip(&translations).filter(|(piece, _)| piece.is_span) {
            let (mut alternatives, mut opposites) = (own.alternatives.clone(), Vec::new());
            if piece.sign.is_minus() {
                [alternatives, opposites] = present_and_absent(search, alternatives);
            } else if piece.kind == PieceKind::Absence
                && let Some(thing) = piece.words.clone().find(|&word| pieces[word].is_negated)
            {
                let absent;
                [opposites, absent] =
                    present_and_absent(search, translations[thing].alternatives.clone());
                // The model takes `without a hood` to be about hoods, and yet knows `hands-free`.
                let is_thing = |one: &Alternative| {
                    opposites.iter().any(|thing: &Alternative| thing.text == one.text)
                };
                alternatives.retain(|one| {
                    denies_any(search, one, &opposites) || one.weight >= SURE && !is_thing(one)
                });
                merge(&mut alternatives, absent);
            }
            let (range, boost, excluded) = (piece.range.clone(), own.boost, piece.sign.is_minus());
            spans.push((
                piece.clone(),
                Span { text: piece.text.clone(), range, boost, excluded, alternatives, opposites },
            ));
        }
        let unknown = pieces.iter().zip(&translations).filter(|(_, word)| word.is_unknown);
        let unknown = unknown.map(|(piece, _)| piece.text.clone()).collect();
        Reading { pieces, spans, is_native, ignored, unknown }
    }

    /// Adds what the query means in a less likely language.
    pub fn join(&mut self, other: Reading) {
        self.is_native &= other.is_native;
        self.unknown.retain(|word| other.unknown.contains(word));
        // A word that is required in any language is required, though it be a stop word in this one.
        for own in self
            .pieces
            .iter_mut()
            .filter(|own| own.is_stop_word() && matches!(own.sign, Sign::Plus(_)))
        {
            let same = other.pieces.iter().find(|piece| piece.range == own.range);
            own.kind = same.map_or(own.kind, |piece| piece.kind);
        }
        for (piece, span) in other.spans {
            let is_same =
                |own: &Piece| own.range == piece.range && own.is_adjacent() == piece.is_adjacent();
            match self.spans.iter_mut().find(|(own, _)| is_same(own)) {
                Some((_, own)) => {
                    own.boost = own.boost.max(span.boost);
                    merge(&mut own.alternatives, span.alternatives);
                    merge(&mut own.opposites, span.opposites);
                }
                None => self.spans.push((piece, span)),
            }
        }
    }

    pub fn into_expansion(
        mut self,
        query: &str,
        clauses: &[Clause],
        options: &ExpandOptions,
        scoring: Scoring,
    ) -> Expansion {
        settle_conditions(&mut self.spans);
        for (piece, span) in &mut self.spans {
            let heavy =
                span.alternatives.partition_point(|one| one.weight >= options.min_weight.get());
            // What has the thing ranks lower only if nothing that denies the thing is lost.
            let heavy =
                if span.is_negation() && !span.excluded { span.alternatives.len() } else { heavy };
            let fewest = usize::from(span.excluded || piece.is_required(options));
            let most = options
                .max_alternatives
                .filter(|_| !span.is_negation())
                .map_or(usize::MAX, |most| most.get());
            span.alternatives.truncate(heavy.clamp(fewest, most));
        }
        trim(&mut self.spans);
        self.spans.retain(|(_, span)| !span.alternatives.is_empty());
        self.spans.sort_by_key(|(_, span)| (span.range.start, span.range.end));
        Expansion {
            query: query.to_owned(),
            required: self.required(options),
            exclusions: self.exclusions(),
            untranslated: if self.is_native { self.as_typed(query, clauses) } else { Vec::new() },
            scoring,
            words: wanted_words(&self.pieces),
            ignored: self.ignored,
            spans: self.spans.into_iter().map(|(_, span)| span).collect(),
            ..Expansion::default()
        }
    }

    /// For each word or group that a document must have, the spans that would do.
    fn required(&self, options: &ExpandOptions) -> Vec<Vec<usize>> {
        let mut groups = BTreeMap::<usize, Vec<usize>>::new();
        for word in self.pieces.iter().filter(|piece| piece.is_required(options)) {
            let group = if let Sign::Plus(group) = word.sign { group } else { word.range.start };
            let spans = groups.entry(group).or_default();
            for (at, (piece, span)) in self.spans.iter().enumerate() {
                let covers = span.range.start < word.range.end && word.range.start < span.range.end;
                if covers && !piece.is_adjacent() {
                    spans.push(at);
                }
            }
        }
        groups.into_values().collect()
    }

    /// A plain word excludes alone, unless its group has exceptions, which then serve all its words.
    fn exclusions(&self) -> Vec<Vec<Vec<usize>>> {
        let has_exceptions = |group| {
            self.pieces
                .iter()
                .any(|piece| piece.sign == Sign::Minus { group, condition: Condition::Unless })
        };
        let place = |piece: &Piece| match piece.sign {
            Sign::Minus { group, condition: Condition::All(part) } => Some((group, part)),
            Sign::Minus { group, condition: Condition::Any } if has_exceptions(group) => {
                Some((group, group))
            }
            Sign::Minus { condition: Condition::Any, .. } => Some((piece.range.start, 0)),
            _ => None,
        };
        let mut groups = BTreeMap::<usize, BTreeMap<usize, Vec<usize>>>::new();
        // A required part that has no alternative is never met, and so spares every document.
        let required = self
            .pieces
            .iter()
            .filter(|piece| matches!(piece.sign, Sign::Minus { condition: Condition::All(_), .. }));
        for (group, part) in required.filter_map(place) {
            groups.entry(group).or_default().entry(part).or_default();
        }
        for (at, (piece, _)) in self.spans.iter().enumerate() {
            if let Some((group, part)) = place(piece) {
                groups.entry(group).or_default().entry(part).or_default().push(at);
            }
        }
        let exclusions = groups.into_values().map(|parts| Vec::from_iter(parts.into_values()));
        exclusions.filter(|parts| parts.iter().all(|spans| !spans.is_empty())).collect()
    }

    /// The wanted words and phrases, as a search engine's own parser cuts them. A word that the host
    /// spells otherwise comes in that spelling too.
    fn as_typed(&self, query: &str, clauses: &[Clause]) -> Vec<String> {
        let wanted = clauses.iter().filter(|clause| !clause.sign.is_minus());
        let cut = |clause: &Clause| {
            let is_quoted = clause.is_quoted;
            query[clause.range.clone()].split(move |c: char| !is_quoted && c.is_whitespace())
        };
        let typed = wanted.flat_map(cut).filter(|text| !text.is_empty()).take(MOST_WORDS);
        let words = self
            .spans
            .iter()
            .filter(|(piece, span)| piece.kind == PieceKind::Word && !span.excluded);
        let is_respelt = |one: &&Alternative| {
            matches!(one.basis, Basis::Variant | Basis::Corrected) && one.rarity.is_some()
        };
        let respelt = words.filter_map(|(_, span)| span.alternatives.iter().find(is_respelt));
        typed.chain(respelt.map(|one| &*one.text)).map(str::to_owned).collect()
    }
}

fn denies_any(search: &SearchPair, word: &Alternative, things: &[Alternative]) -> bool {
    things.iter().any(|thing| search.target_negators.denies(&word.text, &thing.text))
}

/// Parts the translations of an unwanted word into those that name it, and those that say that it
/// is absent, such as `glutenfrei` and `ohne Gluten`.
fn present_and_absent(search: &SearchPair, all: Vec<Alternative>) -> [Vec<Alternative>; 2] {
    let (mut absent, present): (Vec<_>, Vec<_>) =
        all.iter().cloned().partition(|one| denies_any(search, one, &all));
    let mut phrases = Vec::new();
    for thing in present
        .iter()
        .take(MOST_ABSENT)
        .chain(present.iter().find(|one| one.basis == Basis::Original))
    {
        let mut texts = Vec::new();
        if thing.basis != Basis::Original || thing.rarity.is_some() {
            texts.extend(search.target_negators.absences(&thing.text));
        }
        if thing.basis == Basis::Original {
            texts.extend(search.source_negators.absences(&thing.text));
        }
        phrases.extend(texts.into_iter().map(|text| Alternative {
            text,
            rarity: None,
            ..thing.clone()
        }));
    }
    merge(&mut absent, phrases);
    [present, absent]
}

/// Follows the signs inside each excluded group: a required clause sets the plain ones aside, and
/// an excluded clause is an exception to the others.
fn settle_conditions(spans: &mut Vec<(Piece, Span)>) {
    let (mut with_required, mut exceptions) =
        (Vec::new(), BTreeMap::<usize, Vec<Alternative>>::new());
    for (piece, span) in &*spans {
        match piece.sign {
            Sign::Minus { group, condition: Condition::All(_) } => with_required.push(group),
            Sign::Minus { group, condition: Condition::Unless } => {
                exceptions.entry(group).or_default().extend(span.alternatives.iter().cloned());
            }
            _ => {}
        }
    }
    spans.retain_mut(|(piece, span)| {
        let Sign::Minus { group, condition } = piece.sign else { return true };
        let is_kept = match condition {
            Condition::Any => !with_required.contains(&group),
            Condition::All(_) => true,
            Condition::Unless => false,
        };
        if is_kept
            && !span.alternatives.is_empty()
            && let Some(exceptions) = exceptions.remove(&group)
        {
            span.opposites.splice(..0, exceptions);
        }
        is_kept
    });
}

/// Drops the lightest alternatives past the bound. A word keeps its best and its own text, and a
/// negation keeps all.
fn trim(spans: &mut [(Piece, Span)]) {
    let (mut count, mut spare) = (0, Vec::new());
    for (at, (piece, span)) in spans.iter().enumerate() {
        count += span.alternatives.len();
        for (place, one) in span.alternatives.iter().enumerate() {
            let is_word = piece.is_unit() || piece.kind == PieceKind::Phrase;
            if !span.is_negation() && !(is_word && (place == 0 || one.basis == Basis::Original)) {
                spare.push((one.weight, at, place));
            }
        }
    }
    spare.sort_by(|a, b| a.0.total_cmp(&b.0).then(b.2.cmp(&a.2)));
    // Within a span, this order runs from its end to its start, so the places stay right.
    for &(_, at, place) in spare.iter().take(count.saturating_sub(MOST_ALTERNATIVES)) {
        spans[at].1.alternatives.remove(place);
    }
}
