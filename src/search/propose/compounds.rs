//! The host's words that have a translation inside them, as `Laufschuhe` has `Schuhe`.

use super::inquiry::Inquiry;
use super::proposals::{Proposal, Proposals};
use crate::error::Result;
use crate::search::expansion::Basis;
use crate::search::features::SearchFeature::*;
use crate::search::query::pieces::PieceKind;
use crate::term::key::{self, Keys};
use crate::term::words::letters;
use crate::term::{Spelling, spelling};

/// The translations that are looked for inside words: the nearest, and those that are known best.
const NEAR_PARTS: usize = 4;
const KNOWN_PARTS: usize = 6;
/// The terms that are looked through for the compounds of one part, and those that are taken.
const CANDIDATES: usize = 100;
const MOST_COMPOUNDS: usize = 10;

/// A translation that compounds may have inside.
struct CompoundPart {
    stem: String,
    /// The letters of the ending that the stem lacks.
    ending: usize,
    cosine: f32,
    known: f32,
}

pub(super) fn words<'a>(inquiry: &Inquiry<'a>, found: &mut Proposals<'a>) -> Result<()> {
    let Inquiry { search, piece, context, .. } = inquiry;
    let is_content = !piece.is_stop_word() && piece.kind != PieceKind::Phrase;
    if !search.has_compounds() || !inquiry.wants_suggestions() || !is_content {
        return Ok(());
    }
    let (parts, lang) = (parts(inquiry, found), search.pair.target());
    for part in &parts {
        // The n-grams that do not depend on where the word starts and ends.
        let alone = Spelling::new(&part.stem, lang);
        let inside = Spelling::new(&format!("a{}a", part.stem), lang);
        let shared = spelling::shared(&alone.grams, &inside.grams);
        let grams = Vec::from_iter(shared.map(|(at, _)| alone.grams[at].key));
        let is_compound =
            |text: &str| !text.contains(' ') && part.is_last_in(&key::bare(text)).is_some();
        let mut compounds = search.pair.having(&grams, CANDIDATES, is_compound)?;
        if let Some(context) = context {
            let nearness =
                |&term: &_| inquiry.centred(term).map_or(0.0, |term| context.cosine(term));
            compounds.sort_by_cached_key(|term| (-1e4 * nearness(term)) as i32);
        }
        for &term in compounds.iter().take(MOST_COMPOUNDS) {
            // Only the termbase can tell what a host has that was never harvested.
            found.add_term(term, Basis::Compound).is_in_host |= term.is_listed && part.known == 1.0;
        }
    }
    for proposal in found.all.iter_mut().filter(|one| !one.text.contains(' ')) {
        let whole = key::bare(&proposal.text);
        for part in &parts {
            let Some(is_last) = part.is_last_in(&whole) else { continue };
            proposal.note(PartCosine, part.cosine);
            proposal.note(PartKnown, part.known);
            proposal.note(PartLength, letters(&part.stem) as f32 / letters(&whole) as f32);
            proposal.note(PartIsLast, is_last.into());
        }
    }
    Ok(())
}

fn parts<'a>(inquiry: &Inquiry<'a>, found: &Proposals<'a>) -> Vec<CompoundPart> {
    let cosine = |one: &Proposal<'a>| one.term.map_or(0.0, |term| inquiry.cosine(term));
    let known = |one: &Proposal<'a>| one.features[KnownShare].max(one.confidence.unwrap_or(0.0));
    let words = found.all.iter().filter(|one| !one.text.contains(' ') && !inquiry.rejects(one));
    let mut words: Vec<_> = words.map(|one| (one, cosine(one), known(one))).collect();
    let mut chosen = Vec::new();
    words.sort_by(|a, b| b.2.total_cmp(&a.2));
    chosen.extend(words.iter().copied().take_while(|word| word.2 > 0.0).take(KNOWN_PARTS));
    // A run of words is a part only of what is known to translate it.
    if inquiry.piece.is_unit() {
        words.sort_by(|a, b| b.1.total_cmp(&a.1));
        chosen.extend(words.iter().copied().take_while(|word| word.1 > 0.0).take(NEAR_PARTS));
        chosen.extend(words.iter().copied().filter(|word| word.0.is_own()));
    }
    let mut parts: Vec<CompoundPart> = Vec::new();
    for (word, cosine, known) in chosen {
        let Keys { stemmed, plain, .. } = Keys::new(&word.text, inquiry.search.pair.target());
        // A stemmer leaves of `Damen` only what `Dampf` has too.
        let stemmed = if letters(&stemmed) < 4 { plain.chars().take(4).collect() } else { stemmed };
        let ending = plain.chars().count().saturating_sub(stemmed.chars().count());
        match parts.iter_mut().find(|part| part.stem == stemmed) {
            Some(part) => {
                (part.cosine, part.known) = (part.cosine.max(cosine), part.known.max(known))
            }
            None if letters(&stemmed) < 3 => {}
            None => parts.push(CompoundPart { stem: stemmed, ending, cosine, known }),
        }
    }
    parts
}

impl CompoundPart {
    /// Whether the part ends a compound, or `None` if the word is no compound of it. What stands
    /// around the stem must be more than an ending, and enough to be a word.
    fn is_last_in(&self, word: &str) -> Option<bool> {
        // Most words lack the stem, and `contains` tells that far sooner than a search for its places.
        let places = word.contains(&self.stem).then(|| word.rmatch_indices(&self.stem));
        places?.find_map(|(at, stem)| {
            let (before, after) = (letters(&word[..at]), letters(&word[at + stem.len()..]));
            let is_last = after <= self.ending + 2;
            let is_compound = match before {
                0 => after >= self.ending + 4,
                _ => before >= 3 && (letters(stem) > 3 || is_last),
            };
            is_compound.then_some(is_last)
        })
    }
}
