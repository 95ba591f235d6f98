//! What the translations of like terms suggest of the query's translation.
//!
//! If `a` is like the query and translates to `b`, the query's translation should differ from `b` as
//! the query differs from `a`. That cancels what the encoder gets wrong in the words they share.

use super::catalogue::{Feature, Features};
use crate::math::{Vector, VectorRef, inner};
use crate::store::TermId;

/// How much of the like terms is taken out of each side, to compare what is left.
const TAKEN_OUT: f32 = 0.7;

/// A training pair whose source term is like the query. Its vectors are centred.
pub(crate) struct Precedent {
    pub target: TermId,
    pub vectors: [Vec<f32>; 2],
    /// The log of the precedent's weight.
    pub likeness: f32,
}

/// How precedents were found, which decides the features that they fill in.
#[derive(Clone, Copy)]
pub(crate) enum Likeness {
    Spelling,
    Meaning,
}

/// The weighted means of some precedents, set against a query.
pub(crate) struct Analogy {
    translations: Vector,
    predicted: Vector,
    /// The query without the precedents' source terms.
    remainder: Vector,
    query_likeness: f32,
}

impl Analogy {
    /// Returns `None` if there is no precedent.
    pub fn new<'a>(
        query: &[f32],
        precedents: impl Iterator<Item = &'a Precedent> + Clone,
    ) -> Option<Analogy> {
        let total: f32 = precedents.clone().map(|one| one.likeness.exp()).sum();
        if total == 0.0 {
            return None;
        }
        let [sources, targets] = [0, 1].map(|side| {
            let mut mean = vec![0.0; query.len()];
            for one in precedents.clone() {
                let weight = one.likeness.exp() / total;
                mean.iter_mut().zip(&one.vectors[side]).for_each(|(mean, x)| *mean += weight * x);
            }
            mean
        });
        let less = |share: f32| query.iter().zip(&sources).map(move |(x, y)| x - share * y);
        let predicted: Vec<f32> = less(1.0).zip(&targets).map(|(x, y)| x + y).collect();
        Some(Analogy {
            query_likeness: inner(query, &sources)
                / inner(&sources, &sources).sqrt().max(f32::EPSILON),
            translations: Vector::approximate(&targets),
            predicted: Vector::quantise(&predicted)?,
            remainder: Vector::quantise(&less(TAKEN_OUT).collect::<Vec<_>>())?,
        })
    }

    /// `term` is centred, and of unit length.
    pub fn measure(&self, term: VectorRef<'_>, likeness: Likeness, features: &mut Features) {
        use Feature::*;
        let (translations, remainder) = (self.translations.view(), self.remainder.view());
        let (near, squared) = (term.dot(translations), translations.dot(translations));
        let left = 1.0 - 2.0 * TAKEN_OUT * near + TAKEN_OUT * TAKEN_OUT * squared;
        let [as_query, predicted, rest, support] = match likeness {
            Likeness::Spelling => [SpeltAlike, SpeltPredicted, SpeltRemainder, SpeltSupport],
            Likeness::Meaning => [MeantAlike, MeantPredicted, MeantRemainder, MeantSupport],
        };
        features[as_query] = near / squared.sqrt().max(f32::EPSILON) - self.query_likeness;
        features[predicted] = term.dot(self.predicted.view());
        features[rest] =
            (remainder.dot(term) - TAKEN_OUT * remainder.dot(translations)) / left.max(0.01).sqrt();
        features[support] = self.query_likeness;
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::rank::tests::{assert_near, cos, direction, features, floats};

    #[test]
    fn a_translation_should_differ_from_its_precedents_as_the_query_does() {
        use Feature::*;
        // The second precedent weighs next to nothing.
        let precedents = [(60.0, 90.0, 9.0), (180.0, 270.0, 0.0)].map(|(from, to, likeness)| {
            Precedent { target: 0, vectors: [floats(from), floats(to)], likeness }
        });
        let analogy = Analogy::new(&floats(0.0), precedents.iter()).unwrap();
        let mut found = features(&[]);
        analogy.measure(direction(30.0).view(), Likeness::Meaning, &mut found);
        // The prediction is (1, 0) − (0.5, 0.866) + (0, 1), at 15°. Without 0.7 of the precedents,
        // the query is (0.65, −0.606), at −43°, and the term is (0.866, −0.2), at −13°.
        assert_near(
            [MeantAlike, MeantPredicted, MeantRemainder, MeantSupport, SpeltSupport]
                .map(|own| found[own]),
            [0.0, cos(15.0), cos(30.0), 0.5, 0.0],
        );
        assert!(Analogy::new(&floats(0.0), [].iter()).is_none());
    }

    #[test]
    fn precedents_that_disagree_count_for_less() {
        use Feature::*;
        // Their means are (0.5, 0) and (0, 0.5), so the prediction is at 45°.
        let precedents = [(60.0, 150.0), (-60.0, 30.0)].map(|(from, to)| Precedent {
            target: 0,
            vectors: [floats(from), floats(to)],
            likeness: 0.0,
        });
        let analogy = Analogy::new(&floats(0.0), precedents.iter()).unwrap();
        let mut found = features(&[]);
        analogy.measure(direction(30.0).view(), Likeness::Spelling, &mut found);
        assert_near(
            [SpeltAlike, SpeltPredicted, SpeltRemainder, SpeltSupport].map(|own| found[own]),
            [cos(60.0) - 1.0, cos(15.0), cos(30.0) / cos(30.0).hypot(0.5 - 0.35), 1.0],
        );
    }
}
