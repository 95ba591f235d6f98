//! Learns a pair of languages from its own terms.
//!
//! Each round judges every term's candidates, lets the terms compete for them, and takes the clear
//! winners as the next round's lessons. No term is judged by its own lesson, so a mistake cannot
//! confirm itself.

use rayon::prelude::*;

use super::Ranker;
use super::contest::Contest;
use super::evidence::log_ratio;
use super::known::Known;
use super::lessons::{Claims, Habits, Lessons, Note, Side};
use super::metric::{self, Metric};
use super::vocabulary::{self, Vocabulary};
use super::wording::{Wording, mean};
use crate::error::Result;
use crate::progress::Tally;
use crate::store::{Lexicon, TermId};
use crate::term::Spelling;

const ROUNDS: usize = 3;
/// The rounds before the last only prepare it, so they take a sample of a long list: about so many
/// terms, and no less than this share.
const EARLY_BIDDERS: u32 = 10_000;
const SPARSEST_SAMPLE: u32 = 8;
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
    let sample = forward.source.len().div_ceil(EARLY_BIDDERS).min(SPARSEST_SAMPLE);
    for round in 1..=ROUNDS {
        let step = if round < ROUNDS { sample } else { 1 };
        let contest = Contest::hold(&forward, [source, target], known, step, tally)?;
        forward.lessons = Some(study(&lists, &contest.lessons(known, source, target))?);
    }
    let onward = Contest::hold(&forward, [source, target], known, 1, tally)?;
    backward.lessons = forward.lessons.take().map(Lessons::reversed);
    let back = Contest::hold(&backward, [target, source], known_back, 1, tally)?;

    if let Some(lessons) = &mut backward.lessons {
        for (side, claims, list) in [
            (&mut lessons.source, onward.claims, target),
            (&mut lessons.target, back.claims, source),
        ] {
            let taken = |claims: &Claims| Ok(1.0 - 1.0 / (1.0 + claims.of(|_| Ok(true))?.0));
            let live = list.is_live.iter().filter(|&&is_live| is_live).count();
            side.habits.matched =
                claims.iter().map(taken).sum::<Result<f32>>()? / live.max(1) as f32;
            side.claims = claims.into_iter().collect();
        }
    }
    rankers[first].lessons = backward.lessons.clone().map(Lessons::reversed);
    rankers[1 - first].lessons = backward.lessons;
    Ok(())
}

/// What does not change from round to round.
pub(super) struct List {
    pub lexicon: Lexicon,
    pub is_live: Vec<bool>,
    pub spellings: Vec<Spelling>,
    rarities: Vec<(u32, f32)>,
    centre: Vec<f32>,
}

impl List {
    fn read(lexicon: &Lexicon, dimensions: usize) -> Result<List> {
        let spell = |id| Ok(Spelling::new(lexicon.text(id)?, lexicon.lang()));
        let spellings: Vec<Spelling> =
            (0..lexicon.len()).into_par_iter().map(spell).collect::<Result<_>>()?;
        let (live, mut is_live) = (lexicon.live()?, vec![false; spellings.len()]);
        live.iter().for_each(|&id| is_live[id as usize] = true);
        Ok(List {
            rarities: vocabulary::rarities(live.iter().map(|&id| &spellings[id as usize])),
            centre: metric::centre(lexicon, &live, dimensions)?,
            lexicon: lexicon.clone(),
            is_live,

            spellings,
        })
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
