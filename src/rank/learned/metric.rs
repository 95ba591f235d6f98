//! A cosine that discounts the directions in which a pair's translations differ anyway.
//!
//! With `d` the difference between the two centred vectors of each training pair, the inner
//! product is `M = (I + Σ d dᵀ / λ)⁻¹`: a Mahalanobis metric, as in relevant component analysis
//! (Bar-Hillel et al. 2005). It serves both directions. Taking one training pair out again is a
//! rank-one change, so a term can be scored exactly as if its own pair had not been learned.
//!
//! The differences between synonyms of one language count too, with a smaller weight.

use crate::error::Result;
use crate::math::{Scatter, Vector, VectorRef, inner, padded};
use crate::store::ranking::Metric;
use crate::store::{Lexicon, TermId};

/// λ, in units of a training pair's mean squared difference.
const RIDGE: f32 = 2.0;
/// Past this many training pairs λ grows too. Unchecked, they would flatten useful directions as well.
const FULL_WEIGHT_PAIRS: f32 = 2500.0;
/// All of the synonyms together count for at most so many training pairs.
const SYNONYMS_WEIGHT: f32 = 300.0;

/// The mean of a language's vectors.
pub(crate) fn centre(lexicon: &Lexicon, ids: &[TermId], dimensions: usize) -> Result<Vec<f32>> {
    // A few terms say little about their language, so their mean is pulled toward zero.
    let (mut sum, mut count) = (vec![0.0; padded(dimensions)], 16.0);
    for &id in ids {
        if let Some(vector) = lexicon.vector(id)? {
            sum.iter_mut().zip(vector.floats()).for_each(|(sum, x)| *sum += x);
            count += 1.0;
        }
    }
    Ok(sum.into_iter().map(|sum| sum / count).collect())
}

pub(crate) fn centred(vector: VectorRef<'_>, centre: &[f32]) -> Vec<f32> {
    vector.floats().zip(centre).map(|(x, mean)| x - mean).collect()
}

fn difference(pair: [VectorRef<'_>; 2], centres: [&[f32]; 2]) -> Vec<f32> {
    let mut difference = centred(pair[0], centres[0]);
    difference.iter_mut().zip(centred(pair[1], centres[1])).for_each(|(x, y)| *x -= y);
    difference
}

impl Metric {
    pub fn learn(
        pairs: &[[VectorRef<'_>; 2]],
        synonyms: &[[VectorRef<'_>; 2]],
        centres: [&[f32]; 2],
    ) -> Metric {
        let size = centres[0].len();
        let (mut ridge, mut rows) = (f32::INFINITY, None);
        let weight = (SYNONYMS_WEIGHT / synonyms.len() as f32).min(1.0);
        let count = pairs.len() as f32 + weight * synonyms.len() as f32;
        if count > 0.0 {
            let (mut scatter, mut spread) = (Scatter::new(size), 0.0);
            let within = synonyms.iter().map(|&pair| {
                Vec::from_iter(difference(pair, [centres[0]; 2]).iter().map(|x| x * weight.sqrt()))
            });
            for difference in pairs.iter().map(|&pair| difference(pair, centres)).chain(within) {
                spread += inner(&difference, &difference);
                scatter.add(difference);
            }
            ridge = (RIDGE * spread / FULL_WEIGHT_PAIRS.min(count)).max(0.01);
            rows = scatter.damped_inverse(ridge);
        }
        let identity =
            || (0..size).map(|i| (0..size).map(|j| f32::from(i == j)).collect()).collect();
        let mut rows: Vec<Vec<f32>> = rows.unwrap_or_else(identity);
        let diagonal = (0..size).map(|at| std::mem::take(&mut rows[at][at])).collect();
        let rows: Vec<Vector> = rows.iter().map(|row| Vector::approximate(row)).collect();
        Metric {
            rows: rows.iter().flat_map(|row| row.view().values).copied().collect(),
            scales: rows.iter().map(|row| row.view().scale).collect(),
            diagonal,
            ridge: [ridge].into_iter().collect(),
        }
    }

    fn apply(&self, floats: &[f32]) -> Result<Vec<f32>> {
        let vector = Vector::approximate(floats);
        let rows = self.rows.all()?.chunks_exact(floats.len().max(1)).zip(self.scales.all()?);
        let own = self.diagonal.all()?.iter().zip(floats).map(|(weight, x)| weight * x);
        let others = rows.map(|(values, &scale)| vector.view().dot(VectorRef { values, scale }));
        Ok(own.zip(others).map(|(own, others)| own + others).collect())
    }

    /// The squared length of the mean of some vectors, or zero if there are none.
    pub fn squared_length(&self, vectors: &[VectorRef<'_>], centre: &[f32]) -> Result<f32> {
        let mut mean = vec![0.0; centre.len()];
        for &vector in vectors {
            let shares = centred(vector, centre).into_iter().map(|x| x / vectors.len() as f32);
            mean.iter_mut().zip(shares).for_each(|(mean, share)| *mean += share);
        }
        Ok(if vectors.is_empty() { 0.0 } else { inner(&self.apply(&mean)?, &mean) })
    }

    /// Readies a query. `partner` is the other half of its own training pair, which is taken out.
    pub fn view(
        &self,
        query: VectorRef<'_>,
        partner: Option<VectorRef<'_>>,
        centres: [&[f32]; 2],
    ) -> Result<View> {
        let centred = centred(query, centres[0]);
        let (mut mapped, mut restored) = (self.apply(&centred)?, vec![0.0; centred.len()]);
        if let Some(partner) = partner {
            // Sherman and Morrison: without the training pair, M gains r rᵀ.
            let (difference, ridge) = (difference([query, partner], centres), self.ridge.get(0)?);
            restored = self.apply(&difference)?;
            let slack = (ridge - inner(&restored, &difference)).max(0.01 * ridge).sqrt();
            restored.iter_mut().for_each(|r| *r /= slack);
            let share = inner(&restored, &centred);
            mapped.iter_mut().zip(&restored).for_each(|(x, r)| *x += share * r);
        }
        let length = inner(&mapped, &mapped).sqrt().max(f32::EPSILON);
        let blend: Vec<f32> =
            mapped.iter().zip(query.floats()).map(|(m, x)| m / length + 0.5 * x).collect();
        Ok(View {
            probe: Vector::approximate(&blend),
            squared_length: inner(&mapped, &centred),
            mapped: Centring::new(&mapped, centres[1]),
            restored: Centring::new(&restored, centres[1]),
        })
    }
}

/// A query under the metric.
pub(crate) struct View {
    /// What to search the graph with. Part of it is the plain vector, which the graph was built for.
    pub probe: Vector,
    squared_length: f32,
    mapped: Centring,
    restored: Centring,
}

impl View {
    /// The cosine with the mean of some terms, which has this squared length.
    pub fn cosine(&self, terms: &[VectorRef<'_>], squared_length: f32) -> f32 {
        let dot = |own: &Centring| {
            terms.iter().map(|&term| own.dot(term)).sum::<f32>() / terms.len().max(1) as f32
        };
        let lengths = self.squared_length * (squared_length + dot(&self.restored).powi(2));
        (dot(&self.mapped) / lengths.max(f32::EPSILON).sqrt()).clamp(-1.0, 1.0)
    }
}

/// Takes products with stored vectors as if they had been centred.
struct Centring {
    vector: Vector,
    at_centre: f32,
}

impl Centring {
    fn new(floats: &[f32], centre: &[f32]) -> Centring {
        Centring { vector: Vector::approximate(floats), at_centre: inner(floats, centre) }
    }

    fn dot(&self, other: VectorRef<'_>) -> f32 {
        self.vector.view().dot(other) - self.at_centre
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::rank::tests::*;

    fn point(x: f32, y: f32) -> Vec<f32> {
        let mut floats = vec![0.0; padded(2)];
        floats[..2].copy_from_slice(&[x, y]);
        floats
    }

    #[test]
    fn taking_a_training_pair_out_equals_never_learning_it() {
        let mut rng = fastrand::Rng::with_seed(1);
        let mut random = || Vector::quantise(&[(); 64].map(|()| rng.f32() - 0.5)).unwrap();
        let vectors: Vec<[Vector; 2]> = (0..40).map(|_| [random(), random()]).collect();
        let pairs: Vec<_> = vectors.iter().map(|pair| pair.each_ref().map(Vector::view)).collect();
        let ([query, partner], centres) = (pairs[0], [&[0.01; 64][..], &[0.0; 64]]);
        let cosine = |pairs, own| {
            let metric = Metric::learn(pairs, &[], centres);
            let length = metric.squared_length(&[partner], centres[1]).unwrap();
            metric.view(query, own, centres).unwrap().cosine(&[partner], length)
        };
        let unlearned = cosine(&pairs[1..], None);
        assert!((cosine(&pairs, Some(partner)) - unlearned).abs() < 0.01);
        assert!(cosine(&pairs, None) > unlearned + 0.1);
    }

    #[test]
    fn a_centre_is_the_mean_with_sixteen_vectors_of_zeros() {
        let (_folder, [ranker, _]) = rankers(angles(), false, |writer| {
            writer.add_terms("en", ["at 0", "at 60", "no vector"]).unwrap();
        });
        let found = centre(&ranker.source, &[0, 1, 2], 2).unwrap();
        assert_near([found[0] * 18.0, found[1] * 18.0], [1.5, cos(30.0)]);
    }

    #[test]
    fn without_training_pairs_the_cosine_is_that_of_the_centred_vectors() {
        let centres = [&point(0.0, 0.5)[..], &point(0.5, 0.0)];
        let (metric, term) = (Metric::learn(&[], &[], centres), direction(90.0));
        let length = metric.squared_length(&[term.view()], centres[1]).unwrap();
        let view = metric.view(direction(0.0).view(), None, centres).unwrap();
        // They are (1, −0.5) and (−0.5, 1).
        assert_near([length, view.cosine(&[term.view()], length)], [1.25, -1.0 / 1.25]);
    }

    #[test]
    fn a_direction_in_which_training_pairs_differ_counts_for_less() {
        let (zero, ends) = (point(0.0, 0.0), [0.0, 180.0].map(direction));
        let centres = [&zero[..]; 2];
        // Each d is (2, 0) and λ is 8, so M is a half in that direction and one in the other.
        let metric = Metric::learn(&[ends.each_ref().map(Vector::view); 2], &[], centres);
        let length =
            |degrees| metric.squared_length(&[direction(degrees).view()], centres[0]).unwrap();
        assert_near([length(0.0), length(90.0)], [0.5, 1.0]);
        // The query is mapped to the direction of (1, 2), and half of it is added for the probe.
        let view = metric.view(direction(45.0).view(), None, centres).unwrap();
        let probe = [1.0, 2.0].map(|x| x / 5f32.sqrt() + cos(45.0) / 2.0);
        assert_near(Vec::from_iter(view.probe.view().floats().take(2)), probe);
    }
}
