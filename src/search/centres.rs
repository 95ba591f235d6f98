//! The geometry in which a query is compared with a host's words.
//!
//! Vectors are compared about the mean of the host's words (Mu and Viswanath 2018). A word's
//! hubness, which CSLS measures against neighbours (Conneau et al. 2018), is here its lean toward
//! general words.

use crate::error::Result;
use crate::index::Pair;
use crate::math::{Vector, VectorRef, inner};

/// The mean of a small vocabulary is mostly its own few words, so this many general ones join it.
const PRIOR_WORDS: f32 = 50.0;

/// The origins from which an index's vectors are compared.
#[derive(Debug)]
pub(crate) struct Centres {
    host: Vec<f32>,
    quantised_host: Vector,
    /// The square of its length.
    square: f32,
    /// From the host's centre to that of general words.
    pub to_general: Axis,
    source: Vec<f32>,
}

/// A direction from the host's centre.
#[derive(Clone, Debug)]
pub(crate) struct Axis {
    pub floats: Vec<f32>,
    quantised: Vector,
    /// The product with the host's centre.
    offset: f32,
}

/// A stored vector, as seen from the host's centre.
#[derive(Clone, Copy)]
pub(crate) struct Centred<'a> {
    pub vector: VectorRef<'a>,
    /// How far the vector is from that centre.
    pub length: f32,
    /// The product with that centre.
    offset: f32,
}

impl Axis {
    fn new(floats: Vec<f32>, centre: &Vector) -> Axis {
        let quantised = Vector::approximate(&floats);
        Axis { offset: quantised.view().dot(centre.view()), quantised, floats }
    }

    pub fn cosine(&self, term: Centred<'_>) -> f32 {
        (self.quantised.view().dot(term.vector) - self.offset) / term.length
    }

    pub fn dot(&self, other: &Axis) -> f32 {
        inner(&self.floats, &other.floats)
    }
}

impl Centres {
    pub fn of(pair: &Pair, dimensions: usize) -> Result<Centres> {
        let stored = &pair.shared.snapshot.commit.settings().general_centre;
        let mut general = Vec::from_iter(stored.iter().flat_map(|mean| mean.floats()));
        let is_known = general.len() == dimensions;
        general.resize(dimensions, 0.0);
        let sums = [pair.shared.source.lexicon.word_sum()?, pair.shared.target.lexicon.word_sum()?];
        let [source, host] = sums.map(|(mut sum, count)| {
            sum.resize(dimensions, 0.0);
            let mean =
                |(sum, prior): (&f32, &f32)| (sum + PRIOR_WORDS * prior) / (count + PRIOR_WORDS);
            sum.iter().zip(&general).map(mean).collect::<Vec<f32>>()
        });
        let to_general = if is_known { plus(&general, -1.0, &host) } else { vec![0.0; dimensions] };
        let quantised_host = Vector::approximate(&host);
        let square = quantised_host.view().dot(quantised_host.view());
        Ok(Centres {
            square,
            to_general: Axis::new(to_general, &quantised_host),
            quantised_host,
            host,
            source,
        })
    }

    pub fn centred<'a>(&self, vector: VectorRef<'a>) -> Centred<'a> {
        let offset = vector.dot(self.quantised_host.view());
        Centred { vector, offset, length: (1.0 - 2.0 * offset + self.square).max(1e-4).sqrt() }
    }

    pub fn cosine(&self, a: Centred<'_>, b: Centred<'_>) -> f32 {
        (a.vector.dot(b.vector) - a.offset - b.offset + self.square) / (a.length * b.length)
    }

    /// A vector's direction from the host's centre.
    pub fn direction(&self, vector: VectorRef<'_>) -> Axis {
        self.unit(plus(&vector.floats().collect::<Vec<_>>(), -1.0, &self.host))
    }

    /// Stands in for the direction of a run of words. Single words lean toward the centre of
    /// their language, and phrases away from it, so that lean is taken off twice for each further word.
    pub fn summed(&self, words: &[VectorRef<'_>]) -> Option<Axis> {
        let others = words.len().checked_sub(1)? as f32;
        let sum = plus(&Vector::total(words.iter().copied()), -2.0 * others, &self.source);
        Some(self.unit(plus(&sum, others - 1.0, &self.host)))
    }

    pub fn between(&self, a: &Axis, b: &Axis) -> Axis {
        self.unit(plus(&a.floats, 1.0, &b.floats))
    }

    fn unit(&self, mut floats: Vec<f32>) -> Axis {
        let length = inner(&floats, &floats).sqrt().max(1e-6);
        floats.iter_mut().for_each(|x| *x /= length);
        Axis::new(floats, &self.quantised_host)
    }
}

/// `a` plus so many times `b`.
pub(crate) fn plus(a: &[f32], times: f32, b: &[f32]) -> Vec<f32> {
    a.iter().zip(b).map(|(a, b)| a + times * b).collect()
}
