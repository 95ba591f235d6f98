//! The alternatives of each piece of a query.

use std::sync::OnceLock;

use super::alternatives::Alternatives;
use super::host_words::{self, Candidate, Centres, Weighting};
use super::vectors::{PieceVector, QueryVectors};
use crate::error::Result;
use crate::index::{Answer, Origin, Pair};
use crate::search::expansion::{Alternative, Basis};
use crate::search::lookups::{Neighbour, Recognised};
use crate::search::options::ExpandOptions;
use crate::search::query::pieces::{Piece, PieceKind};
use crate::search::query::syntax::Sign;
use crate::term::key::{Keys, joins_words};
use crate::term::words::is_unspaced;

/// The most that a suggestion weighs, so that it stays below what a person approved.
const SUGGESTED: f32 = 0.9;
/// A term of a list is searched for from this confidence on.
const CONFIDENT: f32 = 0.1;
/// A piece whose best guess among the host's words would weigh less has no translation.
const HOPELESS: f32 = 0.06;
/// A word with a commoner rival this near is one of the query's language that the host quotes.
const QUOTED: f32 = 0.75;
/// A longer phrase is not translated word by word.
const LONGEST_COMPOSED: usize = 4;

#[derive(Default)]
pub(crate) struct Translation {
    /// Heaviest first.
    pub alternatives: Vec<Alternative>,
    /// The chance that any translation is right.
    pub sureness: f32,
    pub standing: Standing,
}

/// What the index knows of a piece's own spelling.
#[derive(Clone, Copy, Default, PartialEq)]
pub(crate) enum Standing {
    #[default]
    Unknown,
    /// It is stored in the query's language, and the host lacks it.
    Stored,
    /// A person has translated it.
    Approved,
    /// The host has it: as a word of its own, as a name, or quoted.
    Held {
        /// The cosine of the nearest other word that the host has more often.
        rival: f32,
    },
}

pub(crate) struct Translator<'a> {
    pub pair: &'a Pair,
    pub options: &'a ExpandOptions,
    pub centres: &'a OnceLock<Centres>,
}

impl Translator<'_> {
    pub fn translate(&self, pieces: &[Piece]) -> Result<Vec<Translation>> {
        let recognise = |piece: &Piece| self.pair.recognise_part(&piece.text);
        let parts = pieces.iter().map(recognise).collect::<Result<Vec<_>>>()?;
        let vectors = QueryVectors::new(pieces, &parts, self.pair, self.options, self.centres)?;
        let mut all: Vec<Translation> = Vec::with_capacity(pieces.len());
        for ((piece, part), own) in pieces.iter().zip(parts).zip(vectors.pieces) {
            let context = if piece.sign == Sign::Minus { None } else { vectors.context.as_deref() };
            let mut found = Alternatives::default();
            let (sureness, standing) = match piece.kind {
                PieceKind::Verbatim => Default::default(),
                _ => self.look_up(piece, part, own, (context, pieces), &mut found)?,
            };
            if piece.kind == PieceKind::Phrase && standing != Standing::Approved {
                let content = piece.words.clone().filter(|&word| !pieces[word].is_stop_word());
                let words: Vec<_> = content.map(|word| &all[word].alternatives[..]).collect();
                if (1..=LONGEST_COMPOSED).contains(&words.len()) {
                    found.add_word_by_word(&words, self.pair.target());
                }
            }
            if let Some(weight) = own_weight(piece, standing, found.heaviest()) {
                found.add(&piece.text, self.pair.source(), weight, Basis::Original, None);
            }
            all.push(Translation { alternatives: found.into_sorted(), sureness, standing });
        }
        Ok(all)
    }

    /// Adds what the termbase approves, and what the host and the lists suggest. Returns the chance
    /// that any of it is right.
    fn look_up(
        &self,
        piece: &Piece,
        part: Recognised,
        own: PieceVector,
        (context, query): (Option<&[f32]>, &[Piece]),
        found: &mut Alternatives,
    ) -> Result<(f32, Standing)> {
        found.add_approved(part.approved(), self.pair);
        let (approved, wants_suggestions) =
            (found.heaviest(), piece.wants_suggestions(self.options));
        let weighting = self.weighting(piece);
        let direction = if wants_suggestions { own.direction.as_deref() } else { None };
        let near = |(centres, own): (&Centres, _)| {
            centres.candidates(self.pair, own, context.unwrap_or(own), weighting)
        };
        let mut candidates = self.centres.get().zip(direction).map_or(Ok(Vec::new()), near)?;
        let has_listed = candidates.iter().any(|one| one.term.is_listed);
        candidates
            .retain(|one| one.term.rarity.is_some() && !self.pair.rejects(&part, one.term.text));

        // Context draws in the query's names, which have spans of their own.
        let is_another = |other: &&Piece| other.is_name && other.range != piece.range;
        for name in query.iter().filter(is_another) {
            candidates.retain(|one| one.term.text != name.text);
        }

        let held = if piece.is_unit() { self.pair.harvested(&piece.text)? } else { None };
        let standing = match held.map(|held| self.set_aside(held, &mut candidates)) {
            _ if approved > 0.0 => Standing::Approved,
            Some(rival) => Standing::Held { rival },
            None if part.is_stored() => Standing::Stored,
            None => Standing::Unknown,
        };
        let sureness = weighting.sureness(&candidates, own.looks_random && piece.is_unit());
        let room = match standing {
            Standing::Approved => 0.5,
            Standing::Held { .. } if piece.is_name => 0.5,
            Standing::Held { rival } if rival < QUOTED => 0.9,
            _ => 1.0,
        };
        let ceiling = SUGGESTED * room * sureness;
        self.add_host_terms(piece, weighting.shares(&candidates), ceiling, found);

        // The ranking costs several times as much as the walk, and is needed only for listed terms.
        let is_by_spelling = wants_suggestions && own.direction.is_none() && !piece.is_stop_word();
        let mut sureness = sureness.max(approved);
        if has_listed || is_by_spelling {
            let answer = self.pair.rank_part(part, own.vector)?;
            sureness = sureness.max(self.add_ranked(piece, &answer, is_by_spelling, found)?);
        }
        if wants_suggestions
            && !piece.is_stop_word()
            && piece.sign != Sign::Minus
            && piece.kind != PieceKind::Phrase
        {
            found.add_compounds(self.pair)?;
        }
        if let Some(held) = held
            && piece.kind != PieceKind::Filler
        {
            found.add(&piece.text, self.pair.source(), 0.0, Basis::Original, held.rarity);
        }
        Ok((sureness, standing))
    }

    fn weighting(&self, piece: &Piece) -> Weighting {
        match piece.kind {
            _ if !piece.is_unit() => host_words::SEVERAL_WORDS,
            PieceKind::StopWord => host_words::STOP_WORD,
            _ if joins_words(self.pair.target()) => host_words::WORD_AMONG_COMPOUNDS,
            _ => host_words::WORD,
        }
    }

    /// Takes a word that the host has out of its own candidates, with its inflections: it is nearest
    /// of all, and no translation. Returns the cosine of the nearest word that is commoner.
    fn set_aside(&self, held: Neighbour<'_>, candidates: &mut Vec<Candidate<'_>>) -> f32 {
        let stems = |text: &str| {
            [self.pair.source(), self.pair.target()].map(|lang| Keys::new(text, lang).stemmed)
        };
        let ([as_source, as_target], mut rival) = (stems(held.text), 0.0);
        candidates.retain(|&Candidate { term, cosine, .. }| {
            let is_rival = cosine > rival && term.rarity < held.rarity && !term.text.contains(' ');
            let is_near = cosine >= 0.7;
            if !is_near && !is_rival {
                return true;
            }
            let [source, target] = stems(term.text);
            if is_rival && target != as_target {
                rival = cosine;
            }
            !is_near || source != as_source
        });
        rival
    }

    fn add_host_terms<'a>(
        &self,
        piece: &Piece,
        shares: impl Iterator<Item = (Neighbour<'a>, f32)>,
        ceiling: f32,
        found: &mut Alternatives,
    ) {
        let least = match () {
            () if self.is_strict(piece) => 0.5,
            // A far-fetched alternative would make a requirement empty.
            () if piece.is_required(self.options) => 0.3 * ceiling.max(0.3),
            () if ceiling < HOPELESS => return,
            () => 0.03 * ceiling,
        };
        // The spans of its words find the single words that translate a run.
        let takes_words = piece.words.len() < 2
            || piece.kind == PieceKind::Phrase && joins_words(self.pair.target());
        let is_title =
            |text: &str| text.contains(' ') || text.chars().filter(|&c| is_unspaced(c)).count() > 3;
        for (term, share) in shares {
            let weight = ceiling * share;
            if weight >= least
                && self.pair.is_sure_enough(weight)
                && (takes_words || is_title(term.text))
            {
                found.add(term.text, term.lang, weight, Basis::Suggested, term.rarity);
            }
        }
    }

    /// Adds the ranking's suggestions, and returns the greatest confidence among them.
    fn add_ranked(
        &self,
        piece: &Piece,
        answer: &Answer,
        is_by_spelling: bool,
        found: &mut Alternatives,
    ) -> Result<f32> {
        let (least, mut surest) =
            (if self.is_strict(piece) { 3.0 * CONFIDENT } else { CONFIDENT }, 0f32);
        for hit in answer
            .iter()
            .filter(|hit| hit.origin() == Origin::Suggested && hit.confidence() >= least)
        {
            // One word for several mostly translates a part of them, unless it can be a compound.
            let share = match piece.words.len() < 2 || hit.term().contains(' ') {
                true => 1.0,
                false if joins_words(hit.lang()) => 0.25,
                false => 0.08,
            };
            if is_by_spelling || self.pair.is_listed(hit.term())? {
                let weight = SUGGESTED * hit.confidence().sqrt() * share;
                found.add(hit.term(), hit.lang(), weight, Basis::Suggested, None);
                surest = surest.max(hit.confidence());
            }
        }
        Ok(surest)
    }

    /// Whether a wrong alternative would exclude a document, or match a phrase or a whole query.
    fn is_strict(&self, piece: &Piece) -> bool {
        piece.sign == Sign::Minus
            || piece.kind == PieceKind::Phrase
            || self.options.all_words && !piece.is_unit()
    }
}

/// What a piece's own text weighs, beside its heaviest translation.
fn own_weight(piece: &Piece, standing: Standing, heaviest: f32) -> Option<f32> {
    match (piece.kind, standing) {
        (PieceKind::Whole, Standing::Approved) => Some(0.6 * heaviest),
        (PieceKind::Whole | PieceKind::Filler, _) => None,
        // Among documents in another language it would be the rarest word of all.
        (PieceKind::StopWord, _) => Some(0.05),
        (_, Standing::Held { .. }) => Some(1.0),
        // With no good translation it is most likely a name.
        _ if heaviest < 0.5 => Some(1.0),
        _ => Some(0.6 * heaviest),
    }
}
