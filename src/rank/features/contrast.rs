//! Whether a candidate is a near miss: close as a whole, with a word that the query does not have.
//!
//! Each word is matched with its nearest on the other side, as in BERTScore (Zhang et al. 2020). Its
//! *regret* is how much nearer it is to some other word of that language. So `decreased` stands out
//! beside `augmentation`, although the two are close.

use super::catalogue::Feature::{self, *};
use super::catalogue::Features;
use crate::math::VectorRef;
use crate::rank::learned::word_space::{TermVectors, TermWord};

/// A word of this weight counts in full as the worst of its term.
const WEIGHTY: f32 = 0.5;
/// About how far a word's translation stands above its other neighbours.
const CLEAR_MATCH: f32 = 0.3;

/// Fills in the features that the words' vectors give.
pub(crate) fn measure(query: &TermVectors<'_>, term: &TermVectors<'_>, features: &mut Features) {
    let mut nearest = [query, term].map(|side| vec![-1f32; side.words.len()]);
    for (i, a) in query.words.iter().enumerate() {
        for (j, &b) in term.words.iter().enumerate() {
            let cosine = a.dot(b);
            nearest[0][i] = nearest[0][i].max(cosine);
            nearest[1][j] = nearest[1][j].max(cosine);
        }
    }
    measure_side(0, query, &nearest[0], term.whole.view(), features);
    measure_side(1, term, &nearest[1], query.whole.view(), features);
    // A candidate has no such feature: its words lack vectors only in a long list or after an
    // addition, and that says nothing against it.
    let (words, weight) = (query.term.words.iter(), |word: &TermWord| word.weight);
    let inferred: f32 = words.clone().filter(|word| word.row == TermWord::REST).map(weight).sum();
    features[QueryWordsInferred] = inferred / words.map(weight).sum::<f32>().max(f32::EPSILON);
    features[WordsMatched] = features[QueryWordsMatched] + features[TermWordsMatched];
    features[BothRegret] = features[QueryWorstRegret].min(features[TermWorstRegret]);
}

/// `side` is 0 for the query's words and 1 for the candidate's. `nearest` has each word's best cosine
/// with a word of the other term, and `other` is that term's vector.
fn measure_side(
    side: usize,
    own: &TermVectors<'_>,
    nearest: &[f32],
    other: VectorRef<'_>,
    features: &mut Features,
) {
    let in_whole: Vec<f32> = own.words.iter().map(|word| word.dot(other)).collect();
    let words = &own.term.words;
    let total = words.iter().map(|word| word.weight).sum::<f32>().max(f32::EPSILON);
    let sum = |measure: &dyn Fn(usize) -> f32| {
        words.iter().enumerate().map(|(at, word)| word.weight * measure(at)).sum::<f32>()
    };
    let worst = |measure: &dyn Fn(usize) -> f32| {
        let weighed = |at: usize| (words[at].weight / WEIGHTY).min(1.0) * measure(at);
        (0..words.len()).map(weighed).fold(f32::MIN, f32::max)
    };
    let regret = |at: usize| (words[at].state.best - nearest[at]).max(0.0);
    let above = |at: usize| nearest[at] - words[at].state.hubness;
    let mut set = |either: [Feature; 2], value| features[either[side]] = value;
    set([QueryWordsMatched, TermWordsMatched], sum(&|at| nearest[at]) / total);
    set([QueryWorstMatch, TermWorstMatch], worst(&|at| 1.0 - nearest[at]));
    set([QueryWordsUnmatched, TermWordsUnmatched], sum(&|at| (1.0 - nearest[at]).max(0.0)).ln_1p());
    set([QueryWordsInWhole, TermWordsInWhole], sum(&|at| in_whole[at]) / total);
    set([QueryWorstInWhole, TermWorstInWhole], worst(&|at| 1.0 - in_whole[at]));
    set([QueryRegret, TermRegret], sum(&regret) / total);
    set([QueryWorstRegret, TermWorstRegret], worst(&regret));
    set([QueryTotalRegret, TermTotalRegret], sum(&regret).ln_1p());
    set([QueryBestMatches, TermBestMatches], sum(&|at| words[at].state.best) / total);
    set([QueryWordsAboveHubness, TermWordsAboveHubness], sum(&above) / total);
    set([QueryWorstAboveHubness, TermWorstAboveHubness], worst(&|at| CLEAR_MATCH - above(at)));
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::math::Vector;
    use crate::rank::learned::word_space::TermWords;
    use crate::rank::tests::{assert_near, cos, direction, features};
    use crate::store::ranking::WordState;

    /// The features of a query whose two words have these weights.
    fn measured([first, second]: [f32; 2]) -> Features {
        let word =
            |row, weight, best| TermWord { row, weight, state: WordState { best, hubness: 0.4 } };
        // The query's second word is at right angles to the candidate's only word.
        let query = TermWords {
            words: vec![word(0, first, 1.0), word(TermWord::REST, second, 0.8)],
            rest: None,
        };
        let term = TermWords { words: vec![word(0, 1.0, 1.0)], rest: None };
        let vectors = [0.0, 90.0].map(direction);
        let views = vectors.each_ref().map(Vector::view);
        let query = TermVectors { term: &query, words: views.to_vec(), whole: direction(30.0) };
        let term = TermVectors { term: &term, words: vec![views[0]], whole: direction(0.0) };
        let mut found = features(&[]);
        measure(&query, &term, &mut found);
        found
    }

    #[test]
    fn a_word_that_has_a_better_match_elsewhere_shows_regret() {
        let found = measured([0.75, 0.25]);
        for (feature, expected) in [
            (QueryWordsMatched, 0.75),
            (QueryWorstMatch, 0.5),
            (QueryWordsUnmatched, 1.25f32.ln()),
            (QueryWordsInWhole, 0.75),
            (QueryWorstInWhole, 0.5),
            (QueryRegret, 0.2),
            (QueryWorstRegret, 0.4),
            (QueryTotalRegret, 1.2f32.ln()),
            (QueryBestMatches, 0.95),
            (QueryWordsAboveHubness, 0.35),
            (QueryWorstAboveHubness, 0.35),
            (QueryWordsInferred, 0.25),
            (TermWordsMatched, 1.0),
            (TermWordsInWhole, cos(30.0)),
            (TermWorstAboveHubness, -0.3),
            (WordsMatched, 1.75),
            (BothRegret, 0.0),
        ] {
            assert_near([found[feature]], [expected]);
        }
    }

    #[test]
    fn a_mean_goes_by_each_words_share_of_the_weight() {
        let found = measured([1.0, 1.0]);
        let means = [
            QueryWordsMatched,
            QueryWordsInWhole,
            QueryRegret,
            QueryBestMatches,
            QueryWordsAboveHubness,
            QueryWordsInferred,
        ];
        assert_near(means.map(|own| found[own]), [0.5, 0.5, 0.4, 0.9, 0.1, 0.5]);
    }
}
