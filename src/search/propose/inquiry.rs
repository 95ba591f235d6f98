//! What the index and the model know of each piece of a query, with one run of the model at most.

use super::proposals::Proposal;
use super::stand_in;
use crate::encode::Model;
use crate::error::Result;
use crate::math::{Vector, VectorRef};
use crate::search::centres::{Axis, Centred, Centres};
use crate::search::expansion::Basis;
use crate::search::lookups::{Neighbour, Recognised, SearchPair};
use crate::search::options::ExpandOptions;
use crate::search::query::pieces::{Piece, PieceKind, as_title};
use crate::store::Probe;
use crate::term::key::{self, Keys};
use crate::term::words::is_unspaced;

/// A piece of a query, as the sources of candidates get it.
pub(crate) struct Inquiry<'a> {
    pub search: &'a SearchPair,
    pub options: &'a ExpandOptions,
    pub piece: &'a Piece,
    pub part: Recognised,
    /// The host's word that is spelt as the piece is.
    pub held: Option<Neighbour<'a>>,
    /// Whether the host has each of the piece's words.
    pub is_held_whole: bool,
    /// How far that word's vector moves between a phrase in one language and one in the other.
    pub sense_shift: Option<f32>,
    pub vector: Option<Vector>,
    pub direction: Option<Axis>,
    /// The direction of all that the query asks for.
    pub context: Option<Axis>,
    /// Whether the model has run for this query, so that asking it more costs little.
    pub has_model: bool,
    /// Whether neither the model nor the index knows the piece, so that any vector is a guess.
    pub is_unknown: bool,
    /// Whether the piece is as it was typed, and may have been meant otherwise.
    pub may_be_mended: bool,
}

impl<'a> Inquiry<'a> {
    /// Where the model need not run, a run of words goes by the sum of their stored vectors.
    pub fn all(
        pieces: &'a [Piece],
        search: &'a SearchPair,
        options: &'a ExpandOptions,
        may_be_mended: bool,
    ) -> Result<Vec<Inquiry<'a>>> {
        let mut all: Vec<Inquiry<'a>> = Vec::with_capacity(pieces.len());
        for piece in pieces {
            let part = search.pair.recognise_part(&piece.text)?;
            let held = if piece.is_unit() { held(search, &piece.text)? } else { None };
            let held = held.filter(|held| !part.rejects(held.text, held.lang));
            let is_held = |at: usize| all[at].held.is_some() || pieces[at].kind == PieceKind::Code;
            let is_held_whole =
                if piece.is_unit() { held.is_some() } else { piece.words.clone().all(is_held) };
            all.push(Inquiry {
                search,
                options,
                piece,
                vector: part.vector.clone(),
                part,
                held,
                is_held_whole,
                sense_shift: None,
                direction: None,
                context: None,
                has_model: false,
                is_unknown: false,
                may_be_mended,
            });
        }
        let context = encode(&mut all, pieces, search, options)?;
        for one in all.iter_mut().filter(|one| !one.has_model && one.is_unseen()) {
            one.vector = match one.prepared()? {
                Some(vector) => Some(vector.to_owned()),
                None if one.piece.is_unit() => stand_in::vector(search, &one.piece.text, one.held)?,
                None => None,
            };
            one.is_unknown = one.vector.is_none()
                || one.held.is_none() && !stand_in::is_known(search, &one.part.keys().folded)?;
        }
        if search.centres.get().is_none()
            && let Some(vector) = all.iter().find_map(|one| one.vector.as_ref())
        {
            // Two threads may both get here, with the same result.
            let _ = search.centres.set(Centres::of(&search.pair, vector.view().values.len())?);
        }
        if let Some(centres) = search.centres.get() {
            orient(&mut all, context.as_ref(), centres);
        }
        Ok(all)
    }

    pub fn wants_suggestions(&self) -> bool {
        self.piece.wants_suggestions(self.options)
    }

    fn is_unseen(&self) -> bool {
        self.vector.is_none() && self.wants_suggestions()
    }

    pub fn prepared(&self) -> Result<Option<VectorRef<'a>>> {
        self.search.prepared.vector(&self.part.keys().folded)
    }

    /// The model, if it has run for this query. Otherwise one that knows no word.
    pub fn model(&self) -> Result<Model> {
        if self.has_model {
            self.search.pair.shared.snapshot.model.get()
        } else {
            Ok(Model::none())
        }
    }

    pub fn rejects(&self, candidate: &Proposal<'_>) -> bool {
        candidate.basis != Basis::Approved
            && self.part.rejects(&candidate.text, self.search.pair.target())
    }

    pub fn centred(&self, term: Neighbour<'a>) -> Option<Centred<'a>> {
        Some(self.search.centres.get()?.centred(term.vector?))
    }

    /// A term's cosine with the piece, or zero if either has no vector.
    pub fn cosine(&self, term: Neighbour<'a>) -> f32 {
        self.direction.as_ref().zip(self.centred(term)).map_or(0.0, |(own, term)| own.cosine(term))
    }
}

/// The host's commonest word of this spelling, or else one whose accents the spelling leaves out
/// or writes as an `e`.
fn held<'a>(search: &'a SearchPair, word: &str) -> Result<Option<Neighbour<'a>>> {
    let pair = &search.pair;
    if let same @ Some(_) = pair.harvested(word)? {
        return Ok(same);
    }
    let Keys { folded, plain, .. } = Keys::new(word, pair.target());
    if !folded.is_ascii() {
        return Ok(None);
    }
    let mut found = pair.harvested_by(Probe::Plain(&plain))?;
    let contracted = plain.replace("ae", "a").replace("oe", "o").replace("ue", "u");
    if found.is_empty() && contracted != plain {
        let spelt_out =
            |text: &str| text.replace('ä', "ae").replace(['ö', 'ø'], "oe").replace('ü', "ue");
        found = pair.harvested_by(Probe::Plain(&contracted))?;
        found.retain(|term| spelt_out(&key::folded(term.text, term.lang)) == folded);
    }
    Ok(found.into_iter().min_by_key(|term| term.rarity))
}

/// Gives the pieces their vectors, and returns that of the whole query.
fn encode(
    all: &mut [Inquiry<'_>],
    pieces: &[Piece],
    search: &SearchPair,
    options: &ExpandOptions,
) -> Result<Option<Vector>> {
    let is_word = |one: &Inquiry<'_>| one.piece.kind == PieceKind::Word && one.wants_suggestions();
    let whole = wanted_text(pieces).filter(|_| !options.approved_only);
    let has_doubt =
        all.iter().any(|one| is_word(one) && (one.held.is_some() || one.piece.is_unfinished));
    let mut has_new_word = false;
    for one in all.iter().filter(|one| is_word(one) && one.is_unseen()) {
        has_new_word |= one.prepared()?.is_none();
    }
    if !search.pair.encodes()
        || !(has_new_word || options.context && (whole.is_some() || has_doubt))
    {
        return Ok(None);
    }

    let in_phrases = |one: &Inquiry<'_>| {
        let held = one.held.filter(|_| is_word(one))?;
        search.in_phrases([held.text; 2])
    };
    let phrases: Vec<Option<[String; 2]>> = all.iter().map(in_phrases).collect();
    let mut texts: Vec<&str> = whole.as_deref().into_iter().collect();
    texts.extend(
        pieces
            .iter()
            .zip(&*all)
            .filter(|(_, one)| one.is_unseen())
            .map(|(piece, _)| &*piece.normal),
    );
    texts.extend(phrases.iter().flatten().flatten().map(String::as_str));
    texts.sort_unstable();
    texts.dedup();
    let vectors = search.pair.encode_parts(&texts)?;
    let vector = |text: &str| vectors[texts.binary_search(&text).ok()?].as_ref();

    for (one, phrases) in all.iter_mut().zip(&phrases) {
        one.has_model = true;
        if one.is_unseen() {
            one.vector = vector(&one.piece.normal).cloned();
        }
        if let Some((a, b)) = phrases.as_ref().and_then(|[a, b]| vector(a).zip(vector(b))) {
            one.sense_shift = Some(1.0 - a.view().dot(b.view()));
        }
    }
    Ok(whole.as_deref().and_then(vector).cloned())
}

fn orient(all: &mut [Inquiry<'_>], whole: Option<&Vector>, centres: &Centres) {
    let word_vectors: Vec<Option<Vector>> = all
        .iter()
        .map(|one| one.vector.clone().filter(|_| one.piece.kind == PieceKind::Word))
        .collect();
    let direction = |own: Option<&Vector>, words: &[VectorRef<'_>]| match own {
        Some(vector) => Some(centres.direction(vector.view())),
        None => centres.summed(words),
    };
    let wanted = all.iter().zip(&word_vectors).filter(|(one, _)| !one.piece.is_unwanted());
    let wanted: Vec<_> = wanted.filter_map(|(_, vector)| Some(vector.as_ref()?.view())).collect();
    let context = direction(whole, &wanted);
    for one in all.iter_mut().filter(|one| one.wants_suggestions()) {
        let words = word_vectors[one.piece.words.clone()].iter().flatten();
        let words: Vec<_> = words.map(Vector::view).collect();
        one.direction = direction(one.vector.as_ref(), &words);
        one.vector = one.vector.take().or_else(|| Vector::sum(words.into_iter()));
        // What is unwanted is no part of the query's meaning, and yet has its sense from it.
        one.context = match (&context, &one.direction) {
            (Some(context), Some(own)) if one.piece.is_unwanted() => {
                Some(centres.between(context, own))
            }
            _ => context.as_ref().or(one.direction.as_ref()).cloned(),
        };
    }
}

/// The query without its syntax, exclusions and kept names, if that is more than one word.
pub(crate) fn wanted_text(pieces: &[Piece]) -> Option<String> {
    let is_wanted = |piece: &&Piece| {
        piece.is_unit() && !piece.sign.is_minus() && piece.kind != PieceKind::Verbatim
    };
    let words: Vec<&str> = pieces.iter().filter(is_wanted).map(|piece| &*piece.normal).collect();
    let gap = if words.iter().all(|word| word.contains(is_unspaced)) { "" } else { " " };
    (words.len() > 1).then(|| as_title(&words.join(gap)))
}
