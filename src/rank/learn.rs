//! Learns a pair of languages from its own terms.
//!
//! Each round judges every term's candidates, lets the terms compete for them, and takes the clear
//! winners as the next round's lessons. No term is judged by its own lesson, so a mistake cannot
//! confirm itself.

use rayon::prelude::*;

use super::evidence::log_ratio;
use super::known::Known;
use super::lessons::{Claims, Habits, Lessons, Note, Side};
use super::metric::{self, Metric};
use super::pool::Field;
use super::vocabulary::{self, Vocabulary};
use super::wording::{Wording, mean};
use super::{Phrase, Ranker};
use crate::error::Result;
use crate::math::{self, Edge};
use crate::progress::Tally;
use crate::store::{Lexicon, TermId};
use crate::term::Spelling;

const ROUNDS: usize = 3;
/// The probability at which a match becomes a lesson.
const CONVINCING: f32 = 0.3;
/// The candidates of each term that take part in the contest.
const CONTESTED: usize = 8;
/// The bid of a term for its approved translation: as high as the surest of the others.
pub(super) const APPROVED_BID: f32 = 2e4;
const HABIT_SAMPLE: usize = 512;

/// The number of times that [`learn`] advances its tally.
pub(super) fn steps([a, b]: &[Ranker; 2]) -> u64 {
    let (a, b) = (u64::from(a.source.len()), u64::from(b.source.len()));
    ROUNDS as u64 * a.min(b) + a + b
}

/// Gives lessons to the two directions of a pair.
pub(crate) fn learn(
    rankers: &mut [Ranker; 2],
    known: &[Known; 2],
    dimensions: usize,
    tally: &Tally<'_>,
) -> Result<()> {
    // Most terms of the shorter list have a partner, so it finds the same lessons sooner.
    let first = usize::from(rankers[1].source.len() < rankers[0].source.len());
    let (mut forward, mut backward) = (rankers[first].clone(), rankers[1 - first].clone());
    let (known, known_back) = (&known[first], &known[1 - first]);
    let lists =
        [List::read(&forward.source, dimensions)?, List::read(&forward.target, dimensions)?];
    let [source, target] = &lists;

    forward.lessons = None;
    for _ in 0..ROUNDS {
        let contest = Contest::hold(&forward, [source, target], known, tally)?;
        forward.lessons = Some(study(&lists, &contest.lessons(known, source, target))?);
    }
    let onward = Contest::hold(&forward, [source, target], known, tally)?;
    backward.lessons = forward.lessons.take().map(Lessons::reversed);
    let back = Contest::hold(&backward, [target, source], known_back, tally)?;

    if let Some(lessons) = &mut backward.lessons {
        for (side, claims, list) in [
            (&mut lessons.source, onward.claims, target),
            (&mut lessons.target, back.claims, source),
        ] {
            let taken = |claims: &Claims| Ok(1.0 - 1.0 / (1.0 + claims.of(|_| Ok(true))?.0));
            side.habits.matched =
                claims.iter().map(taken).sum::<Result<f32>>()? / list.live.len().max(1) as f32;
            side.claims = claims.into_iter().collect();
        }
    }
    rankers[first].lessons = backward.lessons.clone().map(Lessons::reversed);
    rankers[1 - first].lessons = backward.lessons;
    Ok(())
}

/// What does not change from round to round.
struct List {
    lexicon: Lexicon,
    /// Sorted.
    live: Vec<TermId>,
    spellings: Vec<Spelling>,
    rarities: Vec<(u32, f32)>,
    centre: Vec<f32>,
}

impl List {
    fn read(lexicon: &Lexicon, dimensions: usize) -> Result<List> {
        let spell = |id| Ok(Spelling::new(lexicon.text(id)?, lexicon.lang()));
        let spellings: Vec<Spelling> =
            (0..lexicon.len()).into_par_iter().map(spell).collect::<Result<_>>()?;
        let live = lexicon.live()?;
        Ok(List {
            rarities: vocabulary::rarities(live.iter().map(|&id| &spellings[id as usize])),
            centre: metric::centre(lexicon, &live, dimensions)?,
            lexicon: lexicon.clone(),
            live,
            spellings,
        })
    }
}

/// The best few candidates of a stored term, with their odds before any claim.
pub(super) fn edges(
    ranker: &Ranker,
    id: TermId,
    known: &Known,
    spellings: Option<&[Spelling]>,
) -> Result<Vec<Edge>> {
    if !known.approved(id).is_empty() || !ranker.source.is_live(id)? {
        return Ok(Vec::new());
    }
    let query = Phrase::stored(&ranker.source, id)?;
    let accept = &|id| ranker.target.is_live(id);
    let pool = ranker
        .pool(&query, &Field { accept, rejected: known.rejected(id), exact: false, spellings })?;
    let judge = ranker.judge(&query);
    let network = if ranker.lessons.is_some() { &judge.learned } else { &judge.plain };
    let judged = pool.ids.iter().zip(&pool.evidence);
    let mut edges: Vec<Edge> = judged
        .map(|(&to, evidence)| Edge { to, odds: network.log_odds(evidence).min(15.0).exp() })
        .collect();
    edges.sort_by(|a, b| b.odds.total_cmp(&a.odds));
    Ok(edges[..edges.len().min(CONTESTED)].to_vec())
}

/// The outcome of all source terms bidding for the target terms.
struct Contest {
    claims: Vec<Claims>,
    /// The surest first.
    winners: Vec<[TermId; 2]>,
}

impl Contest {
    fn hold(
        ranker: &Ranker,
        [source, target]: [&List; 2],
        known: &Known,
        tally: &Tally<'_>,
    ) -> Result<Contest> {
        let row = |id| {
            tally.advance(1)?;
            edges(ranker, id, known, Some(&target.spellings))
        };
        let rows = source.lexicon.map_terms(row)?;
        let mut claims = vec![Claims::default(); target.spellings.len()];
        let mut totals = vec![0.0; claims.len()];
        for [from, to] in known.approved_pairs() {
            claims[to as usize].bid(from, APPROVED_BID);
            totals[to as usize] += APPROVED_BID;
        }
        let bids = math::bids(&rows, &totals);
        let all = || {
            let rows = (0..).zip(rows.iter().zip(&bids));
            rows.flat_map(|(from, (edges, bids))| {
                edges.iter().zip(bids).map(move |(edge, &bid)| ([from, edge.to], bid))
            })
        };
        for ([from, to], bid) in all() {
            claims[to as usize].bid(from, bid);
            totals[to as usize] += bid;
        }
        let likely = all().map(|(pair, bid)| (pair, bid / (1.0 + totals[pair[1] as usize])));

        let mut winners: Vec<_> =
            likely.filter(|&(_, probability)| probability > CONVINCING).collect();
        winners.sort_by(|a, b| b.1.total_cmp(&a.1));
        Ok(Contest { winners: winners.into_iter().map(|(pair, _)| pair).collect(), claims })
    }

    /// Approved pairs and then winners, as long as neither term is in a lesson yet.
    fn lessons(&self, known: &Known, source: &List, target: &List) -> Vec<[TermId; 2]> {
        let mut taken = [source, target].map(|list| vec![false; list.spellings.len()]);
        let mut lessons: Vec<_> =
            known.approved_pairs().chain(self.winners.iter().copied()).collect();
        lessons.retain(|&[a, b]| {
            let is_free = !taken[0][a as usize] && !taken[1][b as usize];
            taken[0][a as usize] |= is_free;
            taken[1][b as usize] |= is_free;
            is_free
        });
        lessons
    }
}

fn study(lists: &[List; 2], lessons: &[[TermId; 2]]) -> Result<Lessons> {
    let mut vectors = Vec::new();
    for &[a, b] in lessons {
        vectors.extend(
            lists[0].lexicon.vector(a)?.zip(lists[1].lexicon.vector(b)?).map(<[_; 2]>::from),
        );
    }
    let (metric, vocabularies) = rayon::join(
        || Metric::learn(&vectors, lists.each_ref().map(|list| &list.centre[..])),
        || {
            let spellings = lists.each_ref().map(|list| &list.spellings[..]);
            Vocabulary::learn(spellings, lists.each_ref().map(|list| &list.rarities[..]), lessons)
        },
    );
    let side = |at: usize| -> Result<Side> {
        let List { lexicon, centre, spellings, .. } = &lists[at];
        let mut partners = vec![None; spellings.len()];
        lessons.iter().for_each(|lesson| partners[lesson[at] as usize] = Some(lesson[1 - at]));
        let note = |(id, partner): (usize, _)| {
            let length =
                lexicon.vector(id as TermId)?.map(|vector| metric.squared_length(vector, centre));
            let foreign = vocabularies[at].foreignness(&spellings[id], &vocabularies[1 - at])?;
            Ok(Note::new(partner, length.transpose()?.unwrap_or(0.0), foreign))
        };
        let notes: Vec<Note> =
            partners.into_par_iter().enumerate().map(note).collect::<Result<_>>()?;
        Ok(Side {
            centre: centre.iter().copied().collect(),
            vocabulary: vocabularies[at].clone(),
            habits: Habits { lessons: lessons.len() as f32, ..Habits::default() },
            notes: notes.into_iter().collect(),
            claims: std::iter::empty().collect(),
        })
    };
    let mut studied = Lessons { source: side(0)?, target: side(1)?, metric };
    let habits = habits(&studied, lists, lessons)?;
    studied.source.habits = habits;
    studied.target.habits =
        Habits { stretch: -habits.stretch, wordiness: -habits.wordiness, ..habits };
    Ok(studied)
}

fn habits(studied: &Lessons, lists: &[List; 2], lessons: &[[TermId; 2]]) -> Result<Habits> {
    let measure = |&[a, b]: &[TermId; 2]| {
        let (source, target) = (&lists[0].spellings[a as usize], &lists[1].spellings[b as usize]);
        let comparison = Wording::new(source, Some(a), studied)?.compare(b, target, false)?;
        let vectors = lists[0].lexicon.vector(a)?.zip(lists[1].lexicon.vector(b)?);
        Ok([
            log_ratio(source.letters, target.letters),
            log_ratio(source.spoken_words(), target.spoken_words()),
            source.similarity(target),
            comparison.order(),
            comparison.order().abs(),
            vectors.map_or(0.0, |(a, b)| a.dot(b)),
            comparison.words.iter().map(|words| mean(words, |word| word.taught) / 2.0).sum(),
        ])
    };
    let sample = lessons.par_iter().step_by(lessons.len() / HABIT_SAMPLE + 1);
    let sample: Vec<[f32; 7]> = sample.map(measure).collect::<Result<_>>()?;
    // A few imagined lessons of an ordinary kind keep a short list from showing a false one.
    let (sum, count) =
        (|at: usize| sample.iter().map(|one| one[at]).sum::<f32>(), sample.len() as f32 + 4.0);
    Ok(Habits {
        stretch: sum(0) / count,
        wordiness: sum(1) / count,
        kinship: sum(2) / count,
        order: sum(3) / (sum(4) + 4.0),
        similarity: (sum(5) + 4.0 * 0.8) / count,
        taught: sum(6) / count,
        ..studied.source.habits
    })
}
