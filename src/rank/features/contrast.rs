//! Whether a candidate is a near miss: close as a whole, with a word that the query does not have.
//!
//! Each word is matched with its nearest on the other side, as in BERTScore (Zhang et al. 2020). Its
//! *regret* is how much nearer it is to some other word of that language. So `decreased` stands out
//! beside `augmentation`, although the two are close.

use super::catalogue::{Feature, Features};
use crate::math::VectorRef;
use crate::rank::learned::word_space::{TermVectors, TermWord};

/// A word of this weight counts in full as the worst of its term.
const WEIGHTY: f32 = 0.5;
/// About how far a word's translation stands above its other neighbours.
const CLEAR_MATCH: f32 = 0.3;

/// Each side's features, in the order that [`side`] gives them.
const QUERY: [Feature; 11] = {
    use Feature::*;
    [
        QueryWordsMatched,
        QueryWorstMatch,
        QueryWordsUnmatched,
        QueryWordsInWhole,
        QueryWorstInWhole,
        QueryRegret,
        QueryWorstRegret,
        QueryTotalRegret,
        QueryBestMatches,
        QueryWordsAboveHubness,
        QueryWorstAboveHubness,
    ]
};
const TERM: [Feature; 11] = {
    use Feature::*;
    [
        TermWordsMatched,
        TermWorstMatch,
        TermWordsUnmatched,
        TermWordsInWhole,
        TermWorstInWhole,
        TermRegret,
        TermWorstRegret,
        TermTotalRegret,
        TermBestMatches,
        TermWordsAboveHubness,
        TermWorstAboveHubness,
    ]
};

/// Fills in the features that the words' vectors give.
pub(crate) fn measure(query: &TermVectors<'_>, term: &TermVectors<'_>, features: &mut Features) {
    use Feature::*;
    let mut nearest = [query, term].map(|side| vec![-1f32; side.words.len()]);
    for (i, a) in query.words.iter().enumerate() {
        for (j, &b) in term.words.iter().enumerate() {
            let cosine = a.dot(b);
            nearest[0][i] = nearest[0][i].max(cosine);
            nearest[1][j] = nearest[1][j].max(cosine);
        }
    }
    let sides = [
        (QUERY, side(query, &nearest[0], term.whole.view())),
        (TERM, side(term, &nearest[1], query.whole.view())),
    ];
    for (names, values) in sides {
        names.into_iter().zip(values).for_each(|(name, value)| features[name] = value);
    }
    // A candidate has no such feature: its words lack vectors only in a long list or after an
    // addition, and that says nothing against it.
    let (words, weight) = (query.term.words.iter(), |word: &TermWord| word.weight);
    let inferred: f32 = words.clone().filter(|word| word.row.is_none()).map(weight).sum();
    features[QueryWordsInferred] = inferred / words.map(weight).sum::<f32>().max(f32::EPSILON);
    features[WordsMatched] = features[QueryWordsMatched] + features[TermWordsMatched];
    features[BothRegret] = features[QueryWorstRegret].min(features[TermWorstRegret]);
}

fn side(own: &TermVectors<'_>, nearest: &[f32], other: VectorRef<'_>) -> [f32; 11] {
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
    [
        sum(&|at| nearest[at]) / total,
        worst(&|at| 1.0 - nearest[at]),
        sum(&|at| (1.0 - nearest[at]).max(0.0)).ln_1p(),
        sum(&|at| in_whole[at]) / total,
        worst(&|at| 1.0 - in_whole[at]),
        sum(&regret) / total,
        worst(&regret),
        sum(&regret).ln_1p(),
        sum(&|at| words[at].state.best) / total,
        sum(&above) / total,
        worst(&|at| CLEAR_MATCH - above(at)),
    ]
}
