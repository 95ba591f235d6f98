//! A closer look at a query's best few candidates, which corrects their odds.

use super::features::analogy::{Analogy, Likeness, Precedent};
use super::features::catalogue::{self, Feature, Features};
use super::features::contrast;
use super::features::word_overlap::WordOverlap;
use super::learned::metric::centred;
use super::phrase::Phrase;
use super::ranker::Ranker;
use crate::error::Result;
use crate::math::{Scored, Top, VectorRef, inner};
use crate::store::TermId;
use crate::store::ranking::Adaptation;

const PRECEDENTS: usize = 6;
/// How fast a precedent's weight grows with its likeness to the query.
const SHARPNESS: f32 = 8.0;

impl Ranker {
    /// Measures the words and the analogies of the `most` best candidates, and corrects their odds.
    /// Does nothing for a pair whose words have no vectors.
    pub(super) fn review_finalists(
        &self,
        (query, overlap): (&Phrase, &WordOverlap<'_>),
        (ids, features): (&[TermId], &mut [Features]),
        most: usize,
    ) -> Result<()> {
        let (Some(space), Some(vector), Some(adaptation)) =
            (self.word_space(), &query.vector, &self.adaptation)
        else {
            return Ok(());
        };
        let words = |side: usize, id: Option<TermId>, text, vector| {
            let ready =
                self.prepared.as_ref().zip(id).and_then(|(terms, id)| terms[side].words(id));
            ready.map_or_else(|| space.term(side, text, vector), Ok)
        };
        let own = words(0, query.id, &query.text, vector.view())?;
        let Some(own) = space.vectors(0, &own, vector.view())? else { return Ok(()) };

        let floats = unit(vector.view(), adaptation.centres()?[0]);
        let meant_alike = self.meant_alike(vector.view(), adaptation, ids)?;
        let precedents = [
            (Likeness::Spelling, self.precedents(query, adaptation, &overlap.spelt_alike)?),
            (Likeness::Meaning, self.precedents(query, adaptation, &meant_alike)?),
        ];
        let analogies = precedents.each_ref().map(|(_, all)| Analogy::new(&floats, all.iter()));

        let mut finalists: Vec<_> = ids.iter().zip(features).collect();
        finalists.sort_by(|a, b| b.1[Feature::Odds].total_cmp(&a.1[Feature::Odds]));
        let mut compared = Vec::with_capacity(most);
        for (&id, features) in finalists.into_iter().take(most) {
            let Some(other) = self.target.vector(id)? else { continue };
            let theirs = words(1, Some(id), self.target.text(id)?, other)?;
            let Some(theirs) = space.vectors(1, &theirs, other)? else { continue };
            contrast::measure(&own, &theirs, features);
            for ((likeness, all), analogy) in precedents.iter().zip(&analogies) {
                // A candidate's own training pair is no evidence for it.
                let others = all.iter().filter(|one| one.target != id);
                let without =
                    (others.clone().count() < all.len()).then(|| Analogy::new(&floats, others));
                if let Some(analogy) = without.as_ref().unwrap_or(analogy) {
                    analogy.measure(theirs.whole.view(), *likeness, features);
                }
            }
            compared.push(features);
        }
        catalogue::compare_finalists(&mut compared);
        for features in compared {
            features[Feature::Odds] += self.reranker(query).contrast.log_odds(features);
        }
        Ok(())
    }

    /// The candidates that are in a training pair, each with its partner's cosine to the query.
    fn meant_alike(
        &self,
        query: VectorRef<'_>,
        adaptation: &Adaptation,
        ids: &[TermId],
    ) -> Result<Vec<Scored>> {
        let mut alike = Vec::new();
        for &id in ids {
            if let Some(partner) = adaptation.target.partner(Some(id))?
                && let Some(vector) = self.source.vector(partner)?
            {
                alike.push(Scored { id, score: 2.0 * query.dot(vector) });
            }
        }
        Ok(alike)
    }

    /// The training pairs that are most like the query. `alike` names each by its target term.
    fn precedents(
        &self,
        query: &Phrase,
        adaptation: &Adaptation,
        alike: &[Scored],
    ) -> Result<Vec<Precedent>> {
        let mut best = Top::new(2 * PRECEDENTS);
        alike.iter().for_each(|&pair| best.offer(pair));
        let ([of_source, of_target], mut precedents) = (adaptation.centres()?, Vec::new());
        for Scored { id: target, score } in best.best_first() {
            let source = adaptation.target.partner(Some(target))?;
            let Some(source) = source.filter(|&id| !query.is_variant(id)) else { continue };
            if precedents.len() < PRECEDENTS
                && let Some((a, b)) = self.source.vector(source)?.zip(self.target.vector(target)?)
            {
                let vectors = [unit(a, of_source), unit(b, of_target)];
                precedents.push(Precedent { target, vectors, likeness: SHARPNESS * score });
            }
        }
        Ok(precedents)
    }
}

fn unit(vector: VectorRef<'_>, centre: &[f32]) -> Vec<f32> {
    let mut floats = centred(vector, centre);
    let scale = inner(&floats, &floats).max(f32::EPSILON).sqrt().recip();
    floats.iter_mut().for_each(|x| *x *= scale);
    floats
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::rank::shortlist::Reach;
    use crate::rank::tests::*;

    #[test]
    fn the_precedents_are_the_six_nearest_training_pairs_that_are_not_the_querys_own() {
        let (_folder, [ranker, _]) = circle();
        let adaptation = ranker.adaptation.as_ref().unwrap();
        let mut query = Phrase::new("new", ranker.source.lang(), Some(direction(20.0)));
        let targets = Vec::from_iter(0..8);
        let alike = ranker.meant_alike(direction(20.0).view(), adaptation, &targets).unwrap();
        let likenesses = |query: &Phrase| {
            let precedents = ranker.precedents(query, adaptation, &alike).unwrap();
            Vec::from_iter(precedents.iter().map(|one| one.likeness / 16.0))
        };
        assert_near(likenesses(&query), [20.0, 25.0, 65.0, 70.0, 110.0, 115.0].map(cos));
        query.variants = ["at 0", "at 45", "at 90"].map(|text| id(&ranker.source, text)).into();
        assert_near(likenesses(&query), [65.0, 110.0, 115.0, 155.0, 160.0].map(cos));
    }

    #[test]
    fn only_the_finalists_are_corrected_and_each_without_its_own_training_pair() {
        use Feature::*;
        let (_folder, [mut ranker, _]) = circle();
        score_by(&mut ranker, &[Similarity, Similarity, MeantSupport]);
        let query = Phrase::new("new", ranker.source.lang(), Some(direction(20.0)));
        let found = |text| {
            let features =
                measured(&ranker, &query, Reach { finalists: 2, ..Reach::TRAINING }, text);
            [HasWords, Odds].map(|own| features[own])
        };
        // The nearest of the other pairs has nearly all of the weight.
        assert_near(found("vers 10"), [1.0, cos(10.0) + cos(25.0)]);
        assert_near(found("vers 55"), [1.0, cos(35.0) + cos(20.0)]);
        assert_near(found("vers 325"), [0.0, cos(55.0)]);
    }

    #[test]
    fn a_vector_is_centred_and_then_scaled_to_unit_length() {
        assert_near(unit(direction(0.0).view(), &[-2.0, 4.0]), [0.6, -0.8]);
    }
}
