//! The features by which the reranker scores a candidate.
//!
//! A new feature is a line in the list below, a measurement here, in `shortlist.rs` or in
//! `setting.rs`, and a run of `termbridge-fit`.

use std::borrow::BorrowMut;

use rustc_hash::FxHashSet;

use self::Feature::*;
use super::word_overlap::{Comparison, WordCoverage, mean};
use crate::store::ranking::PairStatistics;
use crate::term;

crate::math::features! {
    /// One measurement of a query and a candidate. Each of the reranker's networks reads the groups
    /// of the list up to its own, so a new feature goes inside a group, after the first line of it.
    /// An explanation shows the descriptions, and the page groups them by their words.
    Feature, Features;
    // What any pair has.
    Similarity: "cosine",
    BehindNearest: "cosine, against the nearest candidate's",
    AboveNeighbours: "cosine, against the ten nearest candidates'",
    AboveHubness: "cosine, against the candidate's ten nearest sources'",
    InvertedSoftmax: "inverted softmax odds",
    HasHubness: "the candidate's neighbours are known",
    Spelling: "spelling",
    BehindBestSpelt: "spelling, against the best candidate's",
    LengthRatio: "length ratio",
    QueryLength: "the query's length",
    WordCountRatio: "word count ratio",
    NumbersDiffer: "numbers differ",
    NumbersConflict: "each has a number that the other lacks",
    CodesAgree: "numbers or acronyms agree",
    AcronymsDiffer: "acronyms differ",
    PunctuationDiffers: "punctuation differs",
    TermCount: "the number of terms",
    LargeEncoder: "the model is a large one",
    // What a learned pair adds.
    Adapted: "adapted cosine",
    BehindBestAdapted: "adapted cosine, against the best candidate's",
    AboveAdaptedNeighbours: "adapted cosine, against the ten best candidates'",
    Synonyms: "the number of the concept's terms",
    WholeConcept: "adapted cosine with all of the concept's terms, against that with this one",
    BehindBestConcept: "adapted cosine with the term and its concept, against the best candidate's",
    RareSpelling: "spelling, weighted by rarity",
    QueryAssociated: "query words that training pairs account for",
    QueryImplied: "query words that training pairs hint at",
    QueryExplained: "query words accounted for",
    QueryUnexplained: "query words left over",
    QueryMissed: "query words whose translation is absent",
    QueryWorstMiss: "the query word that is missed most",
    TermAssociated: "candidate words that training pairs account for",
    TermImplied: "candidate words that training pairs hint at",
    TermExplained: "candidate words accounted for",
    TermUnexplained: "candidate words left over",
    TermMissed: "candidate words whose translation is absent",
    TermWorstMiss: "the candidate word that is missed most",
    BehindBestExplained: "words accounted for, against the best candidate's",
    UnusualLengthRatio: "length ratio, against the training pairs'",
    UnusualWordCountRatio: "word count ratio, against the training pairs'",
    Order: "word order",
    Foreign: "the candidate is spelt like the query's language",
    Novelty: "how little the query is spelt like the stored terms",
    Copied: "the candidate repeats the query's words",
    // What words' vectors and analogies add, for the finalists.
    QueryWordsMatched: "query words' cosines with their nearest on the other side",
    QueryWorstMatch: "the query word that is matched worst",
    QueryWordsUnmatched: "how much of the query's words is unmatched",
    QueryWordsInWhole: "query words' cosines with the whole other term",
    QueryWorstInWhole: "the query word that is farthest from the other term",
    QueryRegret: "how much better query words match other words",
    QueryWorstRegret: "the query word that most prefers another word",
    QueryTotalRegret: "how much better query words match other words, in all",
    QueryBestMatches: "query words' cosines with their nearest in the language",
    QueryWordsAboveHubness: "query words' matches, against their neighbours",
    QueryWorstAboveHubness: "the query word whose match stands out least",
    QueryWordsInferred: "query words with no vector of their own",
    TermWordsMatched: "candidate words' cosines with their nearest on the other side",
    TermWorstMatch: "the candidate word that is matched worst",
    TermWordsUnmatched: "how much of the candidate's words is unmatched",
    TermWordsInWhole: "candidate words' cosines with the whole other term",
    TermWorstInWhole: "the candidate word that is farthest from the other term",
    TermRegret: "how much better candidate words match other words",
    TermWorstRegret: "the candidate word that most prefers another word",
    TermTotalRegret: "how much better candidate words match other words, in all",
    TermBestMatches: "candidate words' cosines with their nearest in the language",
    TermWordsAboveHubness: "candidate words' matches, against their neighbours",
    TermWorstAboveHubness: "the candidate word whose match stands out least",
    WordsMatched: "words matched on both sides",
    BehindBestMatched: "words matched, against the best candidate's",
    BothRegret: "a word on each side prefers another",
    SpeltAlike: "likeness to the translations of terms that are spelt like the query, against its own to those",
    SpeltPredicted: "cosine with the translation that terms spelt like the query predict",
    SpeltRemainder: "cosine of what is left without the pairs that are spelt alike",
    SpeltSupport: "the query's cosine with the terms that are spelt like it",
    BehindSpelt: "the prediction of terms spelt alike, against the best candidate's",
    MeantAlike: "likeness to the translations of terms that are meant like the query, against its own to those",
    MeantPredicted: "cosine with the translation that terms meant like the query predict",
    MeantRemainder: "cosine of what is left without the pairs that are meant alike",
    MeantSupport: "the query's cosine with the terms that are meant like it",
    BehindMeant: "the prediction of terms meant alike, against the best candidate's",
    // What the soft assignment adds, and what is known of the lists.
    CompetingOdds: "competing terms' hold on the candidate",
    CompetitorSimilarity: "the query's likeness to the main competing term",
    CompetitorWording: "the query has the words of the main competing term",
    CompetitorApproved: "the main competing term is approved",
    Contested: "several terms want the candidate",
    NearbyTaken: "the share of the near candidates that have a partner",
    NearbyApproved: "the share of the near candidates that have an approved partner",
    NearbyContested: "the share of the near candidates that several terms want",
    HasWords: "the words were compared",
    Odds: "odds, after the assignment",
    Lead: "lead over the other candidates",
    BestOdds: "the best candidate's odds",
    UnrivalledLead: "lead over the other candidates, if no term competed",
    BehindBestUnrivalled: "odds if no term competed, against the best candidate's",
    Stored: "the query is stored",
    SourceCount: "the number of terms in the query's language",
    Matched: "the share of terms that have a partner",
    TargetOverlap: "the share of candidates that have a partner",
    Prior: "what the overlap adds to the odds",
    OverlapStated: "a user has stated the overlap",
    // The overlap is estimated from the earlier networks' odds, so they must read nothing that
    // follows it, as these do: a low estimate would feed itself.
    UsualSpelling: "how alike the languages are spelt",
    UsualSimilarity: "the training pairs' usual cosine",
    TrainingPairs: "the number of training pairs",
    UsualAssociation: "how far training pairs usually account for words",
}

const NEIGHBOURS: usize = 10;
const MOST_LOG_ODDS: f32 = 15.0;

/// The log of `b` over `a`, steady at small counts.
pub(crate) fn log_ratio(a: usize, b: usize) -> f32 {
    ((b + 1) as f32 / (a + 1) as f32).ln()
}

impl Features {
    /// The features that the two spellings give by themselves. All others are zero.
    pub(crate) fn of_spellings(query: &term::Spelling, other: &term::Spelling) -> Features {
        let mut features = Features::default();
        let agree = query.numbers & other.numbers | query.acronyms & other.acronyms;
        features[Spelling] = query.similarity(other);
        features[LengthRatio] = log_ratio(query.letters, other.letters).clamp(-2.0, 2.0);
        features[QueryLength] = (query.letters.clamp(2, 100) as f32).ln();
        features[WordCountRatio] =
            log_ratio(query.spoken_words(), other.spoken_words()).clamp(-2.0, 2.0);
        features[NumbersDiffer] = (query.numbers != other.numbers).into();
        features[NumbersConflict] =
            (query.numbers & !other.numbers != 0 && other.numbers & !query.numbers != 0).into();
        features[CodesAgree] = (agree != 0).into();
        features[AcronymsDiffer] = (query.acronyms != other.acronyms).into();
        features[PunctuationDiffers] = (query.punctuation != other.punctuation).into();
        features
    }

    pub(crate) fn add_word_overlap(&mut self, comparison: &Comparison, statistics: PairStatistics) {
        for (side, words) in comparison.words.iter().enumerate() {
            let left_over = words.iter().map(|word| word.weight * (1.0 - word.explained()));
            let misses = words.iter().map(|word| word.weight.min(0.5) * word.missed());
            let mut set = |either: [Feature; 2], value| self[either[side]] = value;
            set([QueryAssociated, TermAssociated], mean(words, |word| word.associated));
            set([QueryImplied, TermImplied], mean(words, |word| word.implied));
            set([QueryExplained, TermExplained], mean(words, WordCoverage::explained));
            set([QueryUnexplained, TermUnexplained], left_over.sum::<f32>().ln_1p());
            set([QueryMissed, TermMissed], mean(words, WordCoverage::missed));
            set([QueryWorstMiss, TermWorstMiss], misses.fold(0.0, f32::max));
        }
        let copied =
            comparison.words[1].iter().filter(|word| word.spelt > 0.99 && word.weight > 0.0);
        self[Copied] = copied.count().min(3) as f32;
        self[Novelty] = comparison.novelty;
        self[RareSpelling] = comparison.rare_spelling;
        self[UnusualLengthRatio] = (self[LengthRatio] - statistics.length_ratio).abs();
        self[UnusualWordCountRatio] = (self[WordCountRatio] - statistics.word_count_ratio).abs();
        self[Order] = comparison.order() * statistics.order;
        self[UsualSimilarity] = statistics.similarity;
        self[UsualAssociation] = statistics.associated;
        self[TrainingPairs] = statistics.pairs.min(3000.0).ln_1p();
        self[UsualSpelling] = statistics.spelling_similarity;
    }
}

/// Fills in the features that set each candidate against the others. `concepts` numbers the
/// concept of each candidate that has synonyms.
pub(crate) fn compare(shortlist: &mut [Features], concepts: &[Option<usize>]) {
    behind_best(shortlist, BehindNearest, |features| features[Similarity]);
    above_neighbours(shortlist, concepts, AboveNeighbours, |features| features[Similarity]);
    behind_best(shortlist, BehindBestSpelt, |features| features[Spelling]);
    behind_best(shortlist, BehindBestAdapted, |features| features[Adapted]);
    above_neighbours(shortlist, concepts, AboveAdaptedNeighbours, |features| features[Adapted]);
    let with_concept = |features: &Features| 2.0 * features[Adapted] + features[WholeConcept];
    behind_best(shortlist, BehindBestConcept, with_concept);
    let explained = |features: &Features| features[QueryExplained] + features[TermExplained];
    behind_best(shortlist, BehindBestExplained, explained);
}

/// Fills in the features that set each finalist against the others.
pub(crate) fn compare_finalists(finalists: &mut [&mut Features]) {
    behind_best(finalists, BehindBestMatched, |features| features[WordsMatched]);
    behind_best(finalists, BehindSpelt, |features| features[SpeltPredicted]);
    behind_best(finalists, BehindMeant, |features| features[MeantPredicted]);
    finalists.iter_mut().for_each(|features| features[HasWords] = 1.0);
}

/// Sets `feature` to each candidate's measure, less the highest.
fn behind_best(
    candidates: &mut [impl BorrowMut<Features>],
    feature: Feature,
    measure: fn(&Features) -> f32,
) {
    let best = candidates.iter().map(|one| measure(one.borrow())).fold(f32::MIN, f32::max);
    for features in candidates.iter_mut().map(BorrowMut::borrow_mut) {
        features[feature] = measure(features) - best;
    }
}

/// Sets `feature` to each candidate's measure, less the mean of the highest few. Synonyms are no
/// rivals, so each concept counts once.
fn above_neighbours(
    shortlist: &mut [Features],
    concepts: &[Option<usize>],
    feature: Feature,
    measure: fn(&Features) -> f32,
) {
    let mut rivals = Vec::from_iter(shortlist.iter().map(measure).zip(concepts));
    rivals.sort_unstable_by(|a, b| b.0.total_cmp(&a.0));
    let mut seen = FxHashSet::default();
    rivals.retain(|(_, concept)| concept.is_none_or(|own| seen.insert(own)));
    rivals.truncate(NEIGHBOURS);
    let mean = rivals.iter().map(|(value, _)| value).sum::<f32>() / rivals.len() as f32;
    shortlist.iter_mut().for_each(|features| features[feature] = measure(features) - mean);
}

/// Fills in the features of the soft assignment. Until then, `Odds` are those before the
/// assignment and at the usual overlap.
pub(crate) fn add_assignment(shortlist: &mut [Features]) {
    behind_best(shortlist, BehindBestUnrivalled, |features| features[Odds]);
    lead(shortlist, UnrivalledLead);
    for features in &mut *shortlist {
        let shift = features[Prior] - features[CompetingOdds];
        features[Odds] = (features[Odds] + shift).clamp(-MOST_LOG_ODDS, MOST_LOG_ODDS);
    }
    lead(shortlist, Lead);
    let best = shortlist.iter().map(|features| features[Odds]).fold(f32::MIN, f32::max);
    shortlist.iter_mut().for_each(|features| features[BestOdds] = best);
}

/// Sets `feature` to the log of each candidate's odds against all the others, and none.
fn lead(shortlist: &mut [Features], feature: Feature) {
    let odds = |features: &Features| f64::from(features[Odds].min(MOST_LOG_ODDS)).exp();
    let total: f64 = 1.0 + shortlist.iter().map(odds).sum::<f64>();
    for features in shortlist {
        let lead = (odds(features) / (total - odds(features))).ln() as f32;
        features[feature] = lead.max(-MOST_LOG_ODDS);
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::rank::tests::{assert_near, features};

    fn of(query: &str, other: &str) -> Features {
        let spelling = |text| term::Spelling::new(text, &"en".parse().unwrap());
        Features::of_spellings(&spelling(query), &spelling(other))
    }

    #[test]
    fn spellings_are_compared_by_their_n_grams_and_lengths() {
        // They share `_ra` and `rat`, of three n-grams and eight. A word's end counts as a letter.
        let found = of("rat", "rate gold");
        assert_near(
            [Spelling, LengthRatio, QueryLength, WordCountRatio].map(|own| found[own]),
            [2.0 / 24f32.sqrt(), (11.0f32 / 5.0).ln(), 4f32.ln(), 1.5f32.ln()],
        );
        assert_eq!(of("a", &"lorem ".repeat(30))[LengthRatio], 2.0);
        assert_eq!(of(&"lorem ".repeat(30), "a")[WordCountRatio], -2.0);
    }

    #[test]
    fn numbers_acronyms_and_punctuation_are_compared_as_sets() {
        let signs =
            [NumbersDiffer, NumbersConflict, CodesAgree, AcronymsDiffer, PunctuationDiffers];
        for (query, other, expected) in [
            ("type", "genre", [0, 0, 0, 0, 0]),
            ("type 1", "genre 1", [0, 0, 1, 0, 0]),
            ("type 1", "genre 2", [1, 1, 0, 0, 0]),
            ("type 1", "genre 1 2", [1, 0, 1, 0, 0]),
            ("type 1 2", "genre 1", [1, 0, 1, 0, 0]),
            ("DNA test", "test (DNA)", [0, 0, 1, 0, 1]),
            ("DNA test", "test", [0, 0, 0, 1, 0]),
        ] {
            let found = of(query, other);
            assert_eq!(signs.map(|own| found[own] as u8), expected, "{query}, {other}");
        }
    }

    #[test]
    fn each_side_gets_the_features_of_its_own_words() {
        let word = |weight, spelt, associated, expected| {
            let mut word = WordCoverage::default();
            (word.weight, word.spelt, word.associated) = (weight, spelt, associated);
            (word.implied, word.expected) = (associated / 2.0, expected);
            word
        };
        let query = vec![word(3.0, 0.0, 0.8, 0.0), word(1.0, 0.2, 0.0, 0.6)];
        let words = [query, vec![word(2.0, 1.0, 0.4, 0.0)]];
        let comparison =
            Comparison { words, links: vec![Some(0), None], rare_spelling: 0.7, novelty: 0.0 };
        let mut found = features(&[(LengthRatio, 0.1), (WordCountRatio, 0.5)]);
        let usual =
            PairStatistics { length_ratio: 0.4, word_count_ratio: 0.3, ..Default::default() };
        found.add_word_overlap(&comparison, usual);
        let query = [
            QueryAssociated,
            QueryImplied,
            QueryExplained,
            QueryUnexplained,
            QueryMissed,
            QueryWorstMiss,
        ];
        assert_near(query.map(|own| found[own]), [0.6, 0.3, 0.65, 2.4f32.ln(), 0.1, 0.2]);
        let term =
            [TermAssociated, TermImplied, TermExplained, TermUnexplained, TermMissed, Copied];
        assert_near(term.map(|own| found[own]), [0.4, 0.2, 1.0, 0.0, 0.0, 1.0]);
        let others = [RareSpelling, UnusualLengthRatio, UnusualWordCountRatio];
        assert_near(others.map(|own| found[own]), [0.7, 0.3, 0.2]);
    }

    #[test]
    fn a_candidate_is_set_against_the_best_and_against_the_mean_of_the_best_ten() {
        let candidate = |n: u8| {
            let n = f32::from(n);
            features(&[
                (Similarity, n),
                (QueryExplained, n),
                (TermExplained, 2.0 * n),
                (WordsMatched, -n),
            ])
        };
        let mut all = Vec::from_iter((0..12).map(candidate));
        let synonyms = [[None; 9].as_slice(), &[Some(0); 3]].concat();
        compare(&mut all, &synonyms);
        // The three best are one concept, so the ten rivals have 11, and 8 down to 0.
        assert_eq!(all[0][AboveNeighbours], -4.7);
        compare(&mut all, &[None; 12]);
        let found = [BehindNearest, AboveNeighbours, BehindBestExplained].map(|own| all[1][own]);
        assert_eq!(found, [-10.0, -5.5, -30.0]);
        compare_finalists(&mut Vec::from_iter(&mut all[3..6]));
        assert_eq!(
            [all[5][BehindBestMatched], all[5][HasWords], all[6][HasWords]],
            [-2.0, 1.0, 0.0]
        );
    }

    #[test]
    fn the_assignment_multiplies_the_odds_by_the_prior_and_divides_them_by_the_competition() {
        let ln = f32::ln;
        let mut all = [
            features(&[(Odds, ln(12.0)), (Prior, ln(2.0)), (CompetingOdds, ln(4.0))]),
            features(&[(Odds, ln(2.0))]),
        ];
        add_assignment(&mut all);
        let found = all.map(|one| [one[Odds], one[Lead], one[BestOdds]]);
        assert_near(found[0], [ln(6.0), ln(6.0 / 3.0), ln(6.0)]);
        assert_near(found[1], [ln(2.0), ln(2.0 / 7.0), ln(6.0)]);
    }

    #[test]
    fn order_is_set_against_the_usual_one_and_a_copy_is_a_whole_word_that_matters() {
        let word = |weight, spelt| {
            let mut word = WordCoverage::default();
            (word.weight, word.spelt) = (weight, spelt);
            word
        };
        let words = [vec![word(1.0, 1.0); 2], vec![word(1.0, 0.9), word(0.0, 1.0)]];
        let reversed =
            Comparison { words, links: vec![Some(1), Some(0)], rare_spelling: 0.0, novelty: 0.0 };
        let mut found = features(&[]);
        found.add_word_overlap(&reversed, PairStatistics { order: -0.5, ..Default::default() });
        assert_near([found[Order], found[Copied]], [0.5 / 1.05, 0.0]);
    }
}
