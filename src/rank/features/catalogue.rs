//! The features by which the reranker scores a candidate.
//!
//! A new feature is a line in the list below, a measurement here or in `shortlist.rs`, and a run of
//! `termbridge-fit`.

use std::ops::{Index, IndexMut};

use super::word_overlap::{Comparison, WordCoverage, mean};
use crate::store::ranking::PairStatistics;
use crate::term::Spelling;

macro_rules! features {
    ($($feature:ident: $name:literal,)*) => {
        /// One measurement. Each of the reranker's networks reads the groups of the list up to its
        /// own, so a new feature goes inside a group, after the first line of it.
        #[derive(Clone, Copy, Debug, PartialEq, Eq)]
        pub(crate) enum Feature { $($feature,)* }

        impl Feature {
            /// As an explanation shows them. The page groups them by the words in these names.
            pub const NAMES: &[&str] = &[$($name,)*];
            /// As `weights.json` has them.
            pub const KEYS: &[&str] = &[$(stringify!($feature),)*];
        }
    };
}

features! {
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
    // What a learned pair adds.
    Adapted: "adapted cosine",
    BehindBestAdapted: "adapted cosine, against the best candidate's",
    AboveAdaptedNeighbours: "adapted cosine, against the ten best candidates'",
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
    // What the soft assignment adds.
    CompetingOdds: "competing terms' hold on the candidate",
    CompetitorSimilarity: "the query's likeness to the main competing term",
    HasWords: "the words were compared",
    Odds: "odds, after the assignment",
    Lead: "lead over the other candidates",
    BestOdds: "the best candidate's odds",
    Stored: "the query is stored",
    Matched: "the share of terms that have a partner",
    TargetOverlap: "the share of candidates that have a partner",
    Prior: "what the overlap adds to the odds",
    // The overlap is estimated from the earlier networks' odds, so they must read nothing that
    // follows it, as these do: a low estimate would feed itself. The networks for spelling alone,
    // which make no estimate, do read them.
    UsualSpelling: "how alike the languages are spelt",
    UsualSimilarity: "the training pairs' usual cosine",
    TrainingPairs: "the number of training pairs",
    UsualAssociation: "how far training pairs usually account for words",
}

#[derive(Clone, Debug)]
pub(crate) struct Features(pub [f32; Feature::NAMES.len()]);

impl Index<Feature> for Features {
    type Output = f32;

    fn index(&self, feature: Feature) -> &f32 {
        &self.0[feature as usize]
    }
}

impl IndexMut<Feature> for Features {
    fn index_mut(&mut self, feature: Feature) -> &mut f32 {
        &mut self.0[feature as usize]
    }
}

/// The log of `b` over `a`, steady at small counts.
pub(crate) fn log_ratio(a: usize, b: usize) -> f32 {
    ((b + 1) as f32 / (a + 1) as f32).ln()
}

impl Features {
    /// What two spellings show by themselves.
    pub(crate) fn of_spellings(query: &Spelling, term: &Spelling) -> Features {
        let mut features = Features([0.0; _]);
        let agree = query.numbers & term.numbers | query.acronyms & term.acronyms;
        features[Feature::Spelling] = query.similarity(term);
        features[Feature::LengthRatio] = log_ratio(query.letters, term.letters).clamp(-2.0, 2.0);
        features[Feature::QueryLength] = (query.letters.clamp(2, 100) as f32).ln();
        features[Feature::WordCountRatio] =
            log_ratio(query.spoken_words(), term.spoken_words()).clamp(-2.0, 2.0);
        features[Feature::NumbersDiffer] = (query.numbers != term.numbers).into();
        features[Feature::NumbersConflict] =
            (query.numbers & !term.numbers != 0 && term.numbers & !query.numbers != 0).into();
        features[Feature::CodesAgree] = (agree != 0).into();
        features[Feature::AcronymsDiffer] = (query.acronyms != term.acronyms).into();
        features[Feature::PunctuationDiffers] = (query.punctuation != term.punctuation).into();
        features
    }

    pub(crate) fn add_word_overlap(&mut self, comparison: &Comparison, statistics: PairStatistics) {
        use Feature::*;
        let sides = [
            [
                QueryAssociated,
                QueryImplied,
                QueryExplained,
                QueryUnexplained,
                QueryMissed,
                QueryWorstMiss,
            ],
            [
                TermAssociated,
                TermImplied,
                TermExplained,
                TermUnexplained,
                TermMissed,
                TermWorstMiss,
            ],
        ];
        for ([associated, implied, explained, unexplained, missed, worst], words) in
            sides.into_iter().zip(&comparison.words)
        {
            self[associated] = mean(words, |word| word.associated);
            self[implied] = mean(words, |word| word.implied);
            self[explained] = mean(words, WordCoverage::explained);
            self[missed] = mean(words, WordCoverage::missed);
            self[unexplained] = words
                .iter()
                .map(|word| word.weight * (1.0 - word.explained()))
                .sum::<f32>()
                .ln_1p();
            self[worst] =
                words.iter().map(|word| word.weight.min(0.5) * word.missed()).fold(0.0, f32::max);
        }
        let copied =
            comparison.words[1].iter().filter(|word| word.spelt > 0.99 && word.weight > 0.0);
        self[Copied] = copied.count().min(3) as f32;
        self[Feature::RareSpelling] = comparison.rare_spelling;
        self[Feature::UnusualLengthRatio] =
            (self[Feature::LengthRatio] - statistics.length_ratio).abs();
        self[Feature::UnusualWordCountRatio] =
            (self[Feature::WordCountRatio] - statistics.word_count_ratio).abs();
        self[Feature::Order] = comparison.order() * statistics.order;
        self[Feature::UsualSimilarity] = statistics.similarity;
        self[Feature::UsualAssociation] = statistics.associated;
        self[Feature::TrainingPairs] = statistics.pairs.min(3000.0).ln_1p();
        self[Feature::UsualSpelling] = statistics.spelling_similarity;
    }
}

/// Fills in the features that set each candidate against the others.
pub(crate) fn compare(shortlist: &mut [Features]) {
    let mut against = |feature, nearest: usize, measure: fn(&Features) -> f32| {
        let mut values: Vec<f32> = shortlist.iter().map(measure).collect();
        values.sort_unstable_by(|a, b| b.total_cmp(a));
        values.truncate(nearest);
        let mean = values.iter().sum::<f32>() / values.len() as f32;
        shortlist.iter_mut().for_each(|features| features[feature] = measure(features) - mean);
    };
    against(Feature::BehindNearest, 1, |features| features[Feature::Similarity]);
    against(Feature::AboveNeighbours, 10, |features| features[Feature::Similarity]);
    against(Feature::BehindBestSpelt, 1, |features| features[Feature::Spelling]);
    against(Feature::BehindBestAdapted, 1, |features| features[Feature::Adapted]);
    against(Feature::AboveAdaptedNeighbours, 10, |features| features[Feature::Adapted]);
    against(Feature::BehindBestExplained, 1, |features| {
        features[Feature::QueryExplained] + features[Feature::TermExplained]
    });
}

/// Fills in the features that set each finalist against the others.
pub(crate) fn compare_finalists(finalists: &mut [&mut Features]) {
    use Feature::*;
    let measures = [
        (BehindBestMatched, WordsMatched),
        (BehindSpelt, SpeltPredicted),
        (BehindMeant, MeantPredicted),
    ];
    for (behind, measure) in measures {
        let best = finalists.iter().map(|features| features[measure]).fold(f32::MIN, f32::max);
        finalists.iter_mut().for_each(|features| features[behind] = features[measure] - best);
    }
    finalists.iter_mut().for_each(|features| features[HasWords] = 1.0);
}

/// Fills in the features of the soft assignment. Until then, `Odds` are those before the
/// assignment and at the usual overlap.
pub(crate) fn add_assignment(shortlist: &mut [Features]) {
    for features in &mut *shortlist {
        let shift = features[Feature::Prior] - features[Feature::CompetingOdds];
        features[Feature::Odds] = (features[Feature::Odds] + shift).clamp(-15.0, 15.0);
    }
    let odds = |features: &Features| f64::from(features[Feature::Odds]).exp();
    let total: f64 = 1.0 + shortlist.iter().map(odds).sum::<f64>();
    let best = shortlist.iter().map(|features| features[Feature::Odds]).fold(f32::MIN, f32::max);
    for features in shortlist {
        features[Feature::Lead] =
            (odds(features) / (total - odds(features))).ln().max(-15.0) as f32;
        features[Feature::BestOdds] = best;
    }
}
