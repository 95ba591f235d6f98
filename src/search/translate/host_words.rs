//! Which of a host's own words and titles translate a piece of a query, and how surely.
//!
//! Vectors are compared about the mean of the host's words (Mu and Viswanath 2018). A word scores
//! by its cosine with the piece and with the whole query, less its hubness, which CSLS measures
//! against neighbours (Conneau et al. 2018) and which here is its lean toward general words. The
//! score is linear in the word's vector, so one walk of the graph finds the candidates.

use crate::error::Result;
use crate::index::Pair;
use crate::math::{Vector, VectorRef, inner};
use crate::search::lookups::Neighbour;

/// The mean of a small vocabulary is mostly its own few words, so this many general ones join it.
const PRIOR_WORDS: f32 = 50.0;
const FEWEST_CANDIDATES: usize = 48;
const MOST_CANDIDATES: usize = 96;
/// The neighbour that stands for the crowd from which a translation stands out.
const CROWD: usize = 30;

/// The origins from which an index's vectors are compared.
#[derive(Debug)]
pub(crate) struct Centres {
    host: Vec<f32>,
    quantised_host: Vector,
    /// From the host's centre to that of general words.
    to_general: Vec<f32>,
    source: Vec<f32>,
}

/// How the host's terms are scored and weighed for one kind of piece. docs/benchmarks.md says how
/// the numbers were chosen.
#[derive(Clone, Copy)]
pub(crate) struct Weighting {
    /// What the cosine with the whole query counts, beside that with the piece.
    context: f32,
    hubness: f32,
    /// What a term gains each time that its share of the documents doubles.
    commonness: f32,
    /// How fast the weight falls with the score.
    sharpness: f32,
    most: usize,
    /// The nearness at which a translation is as likely as none.
    even_odds: f32,
}

pub(super) const WORD: Weighting = Weighting {
    context: 0.1,
    hubness: 0.2,
    commonness: 0.015,
    sharpness: 4.0,
    most: 40,
    even_odds: 0.72,
};
/// Where one word of the host is often several of the query, it is rare and needs the context.
pub(super) const WORD_AMONG_COMPOUNDS: Weighting =
    Weighting { context: 0.6, hubness: 1.0, commonness: 0.0, sharpness: 3.0, ..WORD };
pub(super) const STOP_WORD: Weighting =
    Weighting { context: 0.0, hubness: 0.0, commonness: 0.02, sharpness: 8.0, most: 3, ..WORD };
pub(super) const SEVERAL_WORDS: Weighting = Weighting {
    context: 0.0,
    hubness: 0.5,
    commonness: 0.0,
    sharpness: 30.0,
    most: 8,
    even_odds: 0.84,
};

pub(crate) struct Candidate<'a> {
    pub term: Neighbour<'a>,
    score: f32,
    /// With the piece alone.
    pub cosine: f32,
    /// With the whole query.
    context: f32,
}

impl Centres {
    pub fn of(pair: &Pair, dimensions: usize) -> Result<Centres> {
        let mut general =
            Vec::from_iter(pair.general_centre().into_iter().flat_map(|mean| mean.floats()));
        let is_known = general.len() == dimensions;
        general.resize(dimensions, 0.0);
        let [source, host] = pair.word_sums()?.map(|(mut sum, count)| {
            sum.resize(dimensions, 0.0);
            let mean =
                |(sum, prior): (&f32, &f32)| (sum + PRIOR_WORDS * prior) / (count + PRIOR_WORDS);
            sum.iter().zip(&general).map(mean).collect::<Vec<f32>>()
        });
        let to_general = if is_known { plus(&general, -1.0, &host) } else { vec![0.0; dimensions] };
        Ok(Centres { quantised_host: Vector::approximate(&host), host, to_general, source })
    }

    /// A vector's direction from the host's centre.
    pub fn direction(&self, vector: VectorRef<'_>) -> Vec<f32> {
        unit(plus(&vector.floats().collect::<Vec<_>>(), -1.0, &self.host))
    }

    /// Stands in for the direction of a run of words. Single words lean toward the centre of
    /// their language, and phrases away from it, so that lean is taken off twice for each further word.
    pub fn summed(&self, words: &[VectorRef<'_>]) -> Option<Vec<f32>> {
        let others = words.len().checked_sub(1)? as f32;
        let sum = plus(&Vector::total(words.iter().copied()), -2.0 * others, &self.source);
        Some(unit(plus(&sum, others - 1.0, &self.host)))
    }

    /// The target terms near a piece, best first.
    pub fn candidates<'a>(
        &self,
        pair: &'a Pair,
        piece: &[f32],
        context: &[f32],
        weighting: Weighting,
    ) -> Result<Vec<Candidate<'a>>> {
        let probe =
            plus(&plus(piece, weighting.context, context), -weighting.hubness, &self.to_general);
        let axes = [&probe, piece, context].map(Vector::approximate);
        let centre = self.quantised_host.view();
        let (offsets, spread) =
            (axes.each_ref().map(|axis| axis.view().dot(centre)), centre.dot(centre));

        let mut candidates = Vec::new();
        let limit = (3 * weighting.most).clamp(FEWEST_CANDIDATES, MOST_CANDIDATES);
        for term in pair.neighbours(axes[0].view(), limit)? {
            let Some(vector) = term.vector else { continue };
            let length = (1.0 - 2.0 * vector.dot(centre) + spread).max(1e-4).sqrt();
            let [score, cosine, context] =
                std::array::from_fn(|at| (axes[at].view().dot(vector) - offsets[at]) / length);
            let score = score - weighting.commonness * f32::from(term.rarity.unwrap_or(0));
            candidates.push(Candidate { term, score, cosine, context });
        }
        candidates.sort_by(|a, b| b.score.total_cmp(&a.score));
        Ok(candidates)
    }
}

impl Weighting {
    /// The chance that the host has a translation at all. A word with none has a nearest neighbour
    /// too, but a far one that hardly stands out from the crowd. Random strings are all near each
    /// other, so more is asked of what looks like one.
    pub fn sureness(self, candidates: &[Candidate<'_>], looks_random: bool) -> f32 {
        // A compound is nearer to the whole query than to any of its words.
        let nearness = |one: &Candidate<'_>| one.cosine.max(one.context.min(one.cosine + 0.3));
        let mut cosines: Vec<f32> = candidates.iter().map(nearness).collect();
        cosines.sort_by(|a, b| b.total_cmp(a));
        let Some(&best) = cosines.first() else { return 0.0 };
        let margin = (best - cosines.get(CROWD).map_or(0.0, |crowd| crowd.max(0.0))).min(0.4);
        let even_odds = self.even_odds + if looks_random { 0.2 } else { 0.0 };
        1.0 / (1.0 + ((even_odds - best - 0.5 * margin) / 0.06).exp())
    }

    /// The best candidates, each with its weight as a share of the first's. The weights fall off
    /// toward the end of the list, so that its length matters little.
    pub fn shares<'a>(
        self,
        candidates: &[Candidate<'a>],
    ) -> impl Iterator<Item = (Neighbour<'a>, f32)> {
        let best = candidates.first().map_or(0.0, |best| best.score);
        let relative = move |one: &Candidate<'_>| (self.sharpness * (one.score - best)).exp();
        let floor = 0.5 * candidates.get(self.most).map_or(0.0, relative);
        candidates
            .iter()
            .take(self.most)
            .map(move |one| (one.term, (relative(one) - floor) / (1.0 - floor)))
    }
}

fn plus(a: &[f32], times: f32, b: &[f32]) -> Vec<f32> {
    a.iter().zip(b).map(|(a, b)| a + times * b).collect()
}

fn unit(mut floats: Vec<f32>) -> Vec<f32> {
    let length = inner(&floats, &floats).sqrt().max(1e-6);
    floats.iter_mut().for_each(|x| *x /= length);
    floats
}
