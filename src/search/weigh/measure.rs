//! Works out the features of each piece of a query, and of its candidates.

use crate::error::Result;
use crate::math::LARGE_ENCODER;
use crate::search::centres::{Axis, Centred};
use crate::search::features::SearchFeature::*;
use crate::search::features::SearchFeatures;
use crate::search::lookups::SearchPair;
use crate::search::options::ExpandOptions;
use crate::search::propose::inquiry::Inquiry;
use crate::search::propose::proposals::{Proposal, Proposals};
use crate::search::propose::propose;
use crate::search::query::pieces::{LONGEST_TITLE, Piece, PieceKind, wanted_words};
use crate::term::key::{self, differ_in_ending};
use crate::term::words::{is_acronym, letters};
use crate::{rank, term};

/// The neighbour that stands for the crowd from which a translation stands out.
const CROWD: usize = 20;
/// The nearest words that a small encoder reads again.
const READ_AGAIN: usize = 5;
/// The words of a query that may be mended.
const MOST_MENDED: usize = 4;
/// A word is compared with the words of the query that are at most this far from it.
const REACH: usize = 12;

/// A piece and its candidates, with all their features.
pub(crate) struct Measured<'a> {
    pub features: SearchFeatures,
    pub proposals: Vec<Proposal<'a>>,
    pub guesses: Vec<Proposal<'a>>,
    /// Whether the piece is a word that neither the model, the index nor a dictionary knows.
    pub is_unknown: bool,
}

/// Proposes the candidates of each piece, and measures them.
pub(crate) fn measure<'a>(
    pieces: &'a [Piece],
    search: &'a SearchPair,
    options: &'a ExpandOptions,
    may_be_mended: bool,
) -> Result<Vec<Measured<'a>>> {
    let inquiries = Inquiry::all(pieces, search, options, may_be_mended)?;
    let mut found = inquiries.iter().map(propose).collect::<Result<Vec<_>>>()?;
    count_other_parts(pieces, &mut found);
    let units = pieces.iter().filter(|piece| piece.is_unit()).count();
    let is_short = wanted_words(pieces) <= LONGEST_TITLE && units <= 2 * LONGEST_TITLE;
    let (mut all, mut guessed) = (Vec::new(), 0);
    for (at, Proposals { all: mut proposals, mut guesses, .. }) in found.into_iter().enumerate() {
        let (inquiry, mut features) = (&inquiries[at], of_piece(&inquiries, at)?);
        let senses = proposals.iter().filter(|one| one.features[Known] > 0.0).count();
        features[HasBackground] = (senses > 0).into();
        features[KnownSenses] = (senses as f32).ln_1p();
        proposals.retain(|one| {
            let may_be_there = one.is_in_host || one.confidence.is_some() || one.is_own();
            let is_rejected = inquiry.rejects(one);
            may_be_there && !is_rejected
        });
        of_candidates(&inquiries, at, &mut proposals)?;
        among_candidates(inquiry, &mut features, &mut proposals);
        if is_short {
            in_phrases(inquiry, &mut features, &mut proposals)?;
        }
        // Each word with guesses costs a run of the model.
        guessed += usize::from(!guesses.is_empty());
        guesses.retain(|_| guessed <= MOST_MENDED);
        of_guesses(&inquiries, at, &mut guesses)?;
        features[BestGuess] = greatest(guesses.iter().map(|guess| guess.features[GuessCosine]));
        of_coverage(&pieces[at], pieces, &all, search, &mut proposals);
        let is_unknown = inquiry.is_unknown && inquiry.piece.kind == PieceKind::Word && senses == 0;
        all.push(Measured { features, proposals, guesses, is_unknown });
    }

    let wholes =
        all.iter().filter(|one| one.features[IsWhole] > 0.0).flat_map(|one| &one.proposals);
    let titles = wholes.filter(|one| one.features[IsPhrase] > 0.0);
    let best_title = greatest(titles.map(|title| title.features[Cosine]));
    for Measured { features, proposals, guesses, .. } in &mut all {
        features[BestTitle] = best_title;
        let shared = ..IsOwn as usize;
        for proposal in proposals.iter_mut().chain(guesses) {
            proposal.features.0[shared].copy_from_slice(&features.0[shared]);
        }
    }
    Ok(all)
}

fn greatest(values: impl Iterator<Item = f32>) -> f32 {
    values.fold(0.0, f32::max)
}

/// The positions of the other wanted words near a piece.
fn other_words(pieces: &[&Piece], at: usize) -> Vec<usize> {
    let own = pieces[at];
    let is_other = |&other: &usize| {
        let piece = pieces[other];
        piece.kind == PieceKind::Word
            && !piece.is_unwanted()
            && other != at
            && !own.words.contains(&other)
    };
    let centre = if own.is_unit() { at } else { own.words.start };
    let near = centre.saturating_sub(REACH)..pieces.len().min(centre + REACH);
    if own.is_unwanted() { Vec::new() } else { near.filter(is_other).collect() }
}

/// A compound that has a part for two words of the query is likely the translation of both.
fn count_other_parts(pieces: &[Piece], found: &mut [Proposals<'_>]) {
    let all: Vec<&Piece> = pieces.iter().collect();
    for at in 0..pieces.len() {
        let others = [other_words(&all, at), pieces[at].words.clone().collect()].concat();
        let has_part = |one: &Proposal<'_>, other: usize| {
            found[other].get(&one.folded).is_some_and(|same| same.features[PartLength] > 0.0)
        };
        let count = |one| others.iter().filter(|&&other| has_part(one, other)).count().min(2);
        let counts: Vec<usize> = found[at].all.iter().map(count).collect();
        for (proposal, count) in found[at].all.iter_mut().zip(counts) {
            proposal.features[OtherParts] = count as f32;
        }
    }
}

/// The features of the host and the piece that no candidate bears on.
fn of_piece(inquiries: &[Inquiry<'_>], at: usize) -> Result<SearchFeatures> {
    let inquiry = &inquiries[at];
    let Inquiry { search, piece, options, held, direction, context, .. } = inquiry;
    let (pair, mut features) = (&search.pair, SearchFeatures::default());
    // The bounds are those of the hosts that the weights were fitted on.
    features[HostSize] = (pair.shared.target.lexicon.len() as f32).clamp(200.0, 2e4).ln();
    features[HostJoinsWords] = key::joins_words(pair.target()).into();
    features[HostIsUnspaced] = search.is_unspaced().into();
    features[HostMixture] = search.mixture()?.sqrt();
    features[HasVector] = direction.is_some().into();
    features[ModelRan] = inquiry.has_model.into();

    let query_words =
        if piece.is_unwanted() { 1 } else { wanted_words(inquiries.iter().map(|one| one.piece)) };
    let words = piece.words.len().max(1);
    features[IsStopWord] = piece.is_stop_word().into();
    features[IsCode] = matches!(piece.kind, PieceKind::Code | PieceKind::Verbatim).into();
    features[IsRun] = (!piece.is_unit()).into();
    features[IsWhole] = (words >= query_words && !piece.is_adjacent()).into();
    features[IsFilter] =
        (piece.is_unit() && (piece.is_unwanted() || piece.is_required(options))).into();
    features[IsUnfinished] = (piece.is_unfinished && inquiry.may_be_mended).into();
    features[RunWords] = (words.min(10) as f32).ln();
    features[QueryWords] = (query_words as f32).ln();
    let has_capital = piece.is_unit() && piece.normal.starts_with(char::is_uppercase);
    features[Capitalised] = if at == 0 { 0.5 } else { 1.0 } * f32::from(has_capital);
    features[Acronym] = is_acronym(&piece.normal).into();
    features[Letters] = (letters(&piece.text).min(60) as f32 / words as f32).ln_1p();
    features[IsHostStopWord] = search.target_stop_words.has(&piece.normal).into();
    if inquiry.has_model && inquiry.wants_suggestions() {
        let model = inquiry.model()?;
        let tokens = model.token_counts(&[&piece.normal])?.map_or(words, |counts| counts[0]);
        features[Tokens] = (tokens as f32 / words as f32).clamp(1.0, 8.0).ln();
        features[WordRank] = rank_feature(model.word_rank(&piece.normal)?);
    }
    if let (Some(own), Some(context), Some(centres)) = (direction, context, search.centres.get()) {
        features[QueryCosine] = own.dot(context);
        features[SpanLean] = own.dot(&centres.to_general);
    }
    features[Held] = inquiry.is_held_whole.into();
    if let Some(held) = held {
        features[HeldRarity] = held.rarity.unwrap_or(0).min(14).into();
        features[HeldCapitalised] =
            (held.text.starts_with(char::is_uppercase) && !has_capital).into();
        features[HasSenseShift] = inquiry.sense_shift.is_some().into();
        features[SenseShift] = inquiry.sense_shift.unwrap_or(0.0);
    }
    Ok(features)
}

/// Zero for a word that the vocabulary lacks, and more for a commoner word.
fn rank_feature(rank: Option<u32>) -> f32 {
    rank.map_or(0.0, |rank| (1e6 / rank.max(100) as f32).ln().max(0.0))
}

/// The features that each candidate has by itself.
fn of_candidates<'a>(
    inquiries: &[Inquiry<'a>],
    at: usize,
    proposals: &mut [Proposal<'a>],
) -> Result<()> {
    let inquiry = &inquiries[at];
    let (Inquiry { search, piece, .. }, model) = (inquiry, inquiry.model()?);
    let own = term::Spelling::new(&piece.text, search.pair.source());
    let others = other_words(&inquiries.iter().map(|one| one.piece).collect::<Vec<_>>(), at);
    let is_beside = |&&other: &&usize| other.abs_diff(at) == 1;
    let axes = |words: &mut dyn Iterator<Item = usize>| -> Vec<&Axis> {
        let words = words.map(|word| &inquiries[word]).filter(|word| !word.piece.is_stop_word());
        words.filter_map(|word| word.direction.as_ref()).collect()
    };
    let beside = axes(&mut others.iter().filter(is_beside).copied().filter(|_| piece.is_unit()));
    let (elsewhere, inside) = (axes(&mut others.iter().copied()), axes(&mut piece.words.clone()));

    for proposal in proposals {
        let (is_own, spelling) =
            (proposal.is_own(), term::Spelling::new(&proposal.text, &proposal.lang));
        let Proposal { text, folded, term, features, .. } = proposal;
        features[IsOwn] = is_own.into();
        features[TermRank] = rank_feature(model.word_rank(text)?);
        features[IsPhrase] = (spelling.spoken_words().clamp(1, 10) as f32).ln();
        features[LengthRatio] = rank::log_ratio(own.letters, spelling.letters).clamp(-2.0, 2.0);
        features[Spelling] = own.similarity(&spelling);
        features[InflectsOwn] = are_inflections(folded, &inquiry.part.keys().folded).into();
        features[TermCapitalised] = (!is_own && text.starts_with(char::is_uppercase)).into();
        features[TermIsStopWord] = search.target_stop_words.has(folded).into();
        features[TermIsForeign] = search.source_stop_words.has(folded).into();
        features[Rarity] = term.and_then(|term| term.rarity).unwrap_or(14).min(14).into();
        if let Some(term) = term.and_then(|term| inquiry.centred(term))
            && let (Some(own), Some(context)) = (&inquiry.direction, &inquiry.context)
            && let Some(centres) = search.centres.get()
        {
            features[Cosine] = own.cosine(term);
            features[Context] = context.cosine(term);
            features[Lean] = centres.to_general.cosine(term);
            features[Spread] = term.length;
            features[Elsewhere] = greatest(cosines(&elsewhere, term));
            features[Beside] = greatest(cosines(&beside, term));
            features[StrongestWord] = greatest(cosines(&inside, term));
            features[WeakestWord] = cosines(&inside, term).reduce(f32::min).unwrap_or(0.0);
        }
    }
    Ok(())
}

fn cosines(axes: &[&Axis], term: Centred<'_>) -> impl Iterator<Item = f32> {
    axes.iter().map(move |axis| axis.cosine(term))
}

pub(super) fn are_inflections(a: &str, b: &str) -> bool {
    key::common_prefix(a, b) >= 3 && differ_in_ending((a, b))
}

/// The features that compare the candidates with each other. The piece's own spelling is nearest of
/// all and no translation, so it is no yardstick.
fn among_candidates<'a>(
    inquiry: &Inquiry<'a>,
    span: &mut SearchFeatures,
    proposals: &mut [Proposal<'a>],
) {
    proposals.sort_by(|a, b| b.features[Cosine].total_cmp(&a.features[Cosine]));
    let is_other = |one: &Proposal<'_>| {
        one.is_in_host
            && !one.is_own()
            && (inquiry.held.is_none() || one.features[InflectsOwn] == 0.0)
    };
    let others: Vec<&Proposal<'a>> = proposals.iter().filter(|one| is_other(one)).collect();
    let best = |feature| greatest(others.iter().map(|one| one.features[feature]));
    let cosine = |place: usize| {
        others.get(place - 1).or(others.last()).map_or(0.0, |one| one.features[Cosine])
    };
    (span[BestCosine], span[FifthCosine], span[CrowdCosine]) =
        (cosine(1), cosine(5), cosine(CROWD));
    (span[BestContext], span[BestSpelling]) = (best(Context), best(Spelling));
    let known = proposals.iter().map(|one| one.features[KnownShare]);
    span[BestKnown] = greatest(known);
    span[BestRarity] = others.first().map_or(14.0, |best| best.features[Rarity]);
    let commoner = others.iter().filter(|one| one.features[Rarity] < span[HeldRarity]);
    span[Rival] = greatest(commoner.map(|one| one.features[Cosine]));

    let nearest = others.first().map_or(String::new(), |best| best.folded.clone());
    let toward = others
        .first()
        .and_then(|best| inquiry.search.centres.get().zip(inquiry.centred(best.term?)));
    let mut place = 0;
    for proposal in proposals {
        let (is_other, term) =
            (is_other(proposal), proposal.term.and_then(|term| inquiry.centred(term)));
        let features = &mut proposal.features;
        features[BehindBest] = span[BestCosine] - features[Cosine];
        features[BehindContext] = span[BestContext] - features[Context];
        features[CosineRank] = (place as f32).ln_1p();
        features[InflectsBest] = are_inflections(&proposal.folded, &nearest).into();
        features[LikeBest] =
            toward.zip(term).map_or(0.0, |((centres, best), term)| centres.cosine(best, term));
        if features[PartLength] > 0.0 {
            features[PartBehind] = span[BestCosine] - features[PartCosine];
        }
        place += usize::from(is_other);
    }
}

/// A small encoder takes a lone word for one of any language, and `Malen` for `male`. It is also fast
/// enough to read a short query's nearest words again, each in a phrase. `proposals` must be sorted.
fn in_phrases(
    inquiry: &Inquiry<'_>,
    span: &mut SearchFeatures,
    proposals: &mut [Proposal<'_>],
) -> Result<()> {
    let Inquiry { search, piece, vector, .. } = inquiry;
    let is_small = vector.as_ref().is_some_and(|vector| vector.view().values.len() < LARGE_ENCODER);
    if !(inquiry.has_model
        && is_small
        && piece.kind == PieceKind::Word
        && inquiry.wants_suggestions())
    {
        return Ok(());
    }
    let words = proposals
        .iter_mut()
        .filter(|one| one.is_in_host && !one.is_own() && !one.text.contains(' '));
    let phrased = |one: &mut Proposal<'_>| search.in_phrases([&piece.normal, &one.text]);
    let mut words: Vec<_> =
        words.take(READ_AGAIN).filter_map(|one| Some((phrased(one)?, one))).collect();
    let Some(([own, _], _)) = words.first() else { return Ok(()) };
    let texts = Vec::from_iter(
        [own].into_iter().chain(words.iter().map(|([_, other], _)| other)).map(String::as_str),
    );
    let vectors = search.pair.encode_parts(&texts)?;
    let (Some(own), Some(alone)) = (&vectors[0], vector) else { return Ok(()) };
    let in_phrase = Vec::from_iter(
        vectors[1..]
            .iter()
            .map(|other| other.as_ref().map_or(0.0, |other| own.view().dot(other.view()))),
    );
    let alone = |word: &Proposal<'_>| {
        word.term.and_then(|term| term.vector).map_or(0.0, |other| alone.view().dot(other))
    };
    let best = greatest(in_phrase.iter().copied());
    span[BestInPhrase] = best - greatest(words.iter().map(|(_, word)| alone(word)));
    for ((_, word), cosine) in words.iter_mut().zip(in_phrase) {
        word.features[InPhrase] = cosine - alone(word);
        (word.features[HasInPhrase], word.features[BehindInPhrase]) = (1.0, best - cosine);
    }
    Ok(())
}

/// Compares a run's candidates with the candidates of its words, which `earlier` has.
fn of_coverage(
    run: &Piece,
    pieces: &[Piece],
    earlier: &[Measured<'_>],
    search: &SearchPair,
    proposals: &mut [Proposal<'_>],
) {
    let words: Vec<usize> =
        run.words.clone().filter(|&word| !pieces[word].is_stop_word()).collect();
    let nearness = |word: usize, text: &str| {
        let same = earlier[word].proposals.iter().filter(|one| one.folded == text);
        greatest(same.map(|one| {
            if one.is_own() { 1.0 } else { one.features[Cosine].max(one.features[KnownShare]) }
        }))
    };
    for Proposal { folded, features, .. } in proposals.iter_mut().filter(|_| !words.is_empty()) {
        let mut own = term::words::bare(folded);
        own.retain(|text| !search.target_stop_words.has(text));
        let of_word = |&word: &usize| greatest(own.iter().map(|text| nearness(word, text)));
        features[WordsCovered] = words.iter().map(of_word).sum::<f32>() / words.len() as f32;
        let of_text = |text: &&str| greatest(words.iter().map(|&word| nearness(word, text)));
        features[TermCovered] = own.iter().map(of_text).sum::<f32>() / own.len().max(1) as f32;
    }
}

/// A spelling was likelier meant if it is common, fits the other words, and the host has its translation.
fn of_guesses(inquiries: &[Inquiry<'_>], at: usize, guesses: &mut [Proposal<'_>]) -> Result<()> {
    let inquiry = &inquiries[at];
    let Inquiry { search, piece, .. } = inquiry;
    if guesses.is_empty() {
        return Ok(());
    }
    let (pair, typed) = (&search.pair, &inquiry.part.keys().folded);
    let texts: Vec<&str> = guesses.iter().map(|guess| &*guess.text).collect();
    let vectors =
        if inquiry.has_model { pair.encode_parts(&texts)? } else { vec![None; texts.len()] };
    let others = other_words(&inquiries.iter().map(|one| one.piece).collect::<Vec<_>>(), at);
    let sorted_letters = |word: &str| std::collections::BTreeSet::from_iter(word.chars());
    for (Proposal { text, folded, features, .. }, vector) in guesses.iter_mut().zip(vectors) {
        let part = pair.recognise_part(text)?;
        features[IsGuess] = 1.0;
        features[GuessIsKnown] =
            (!part.approved().is_empty() || search.background.knows(text)?).into();
        features[GuessDoubles] = (sorted_letters(folded) == sorted_letters(typed)).into();
        features[LengthRatio] = rank::log_ratio(letters(&piece.text), letters(text));
        if let Some(held) = pair.harvested(text)? {
            (features[GuessIsHeld], features[Rarity]) =
                (1.0, held.rarity.unwrap_or(0).min(14).into());
        }
        features[GuessRank] = rank_feature(inquiry.model()?.word_rank(folded)?);
        let Some((vector, centres)) = vector.or(part.vector).zip(search.centres.get()) else {
            continue;
        };
        let own = centres.direction(vector.view());
        let with =
            |other: &Inquiry<'_>| other.direction.as_ref().map_or(0.0, |other| own.dot(other));
        features[GuessLikeness] = with(inquiry);
        features[GuessContext] = greatest(others.iter().map(|&other| with(&inquiries[other])));
        let near = pair.neighbours(crate::math::Vector::approximate(&own.floats).view(), 8)?;
        let near = near.iter().filter(|term| term.rarity.is_some() && term.text != text);
        features[GuessCosine] =
            greatest(near.filter_map(|term| Some(own.cosine(centres.centred(term.vector?)))));
    }
    Ok(())
}
