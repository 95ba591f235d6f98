//! The numbers by which a candidate is judged.

use std::ops::{Index, IndexMut};

use super::lessons::Habits;
use super::wording::{Comparison, Word, mean};
use crate::term::Spelling;

macro_rules! clues {
    ($($clue:ident: $name:literal,)*) => {
        /// One piece of evidence. The fitted weights depend on this order.
        #[derive(Clone, Copy, Debug, PartialEq, Eq)]
        pub(crate) enum Clue { $($clue,)* }

        impl Clue {
            pub const NAMES: &[&str] = &[$($name,)*];
        }
    };
}

clues! {
    // What any pair has.
    Similarity: "cosine",
    BehindNearest: "cosine, against the nearest candidate's",
    AboveNeighbours: "cosine, against the ten nearest candidates'",
    AboveCrowd: "cosine, against the candidate's ten nearest sources'",
    Attention: "inverted softmax odds",
    HasCrowd: "the candidate's neighbours are known",
    Spelling: "spelling",
    BehindBestSpelt: "spelling, against the best candidate's",
    Stretch: "length ratio",
    QueryLength: "the query's length",
    ExtraWords: "word count ratio",
    NumbersDiffer: "numbers differ",
    CodesAgree: "numbers or acronyms agree",
    AcronymsDiffer: "acronyms differ",
    PunctuationDiffers: "punctuation differs",
    Choice: "the number of terms",
    // What a learned pair adds.
    Adapted: "adapted cosine",
    BehindBestAdapted: "adapted cosine, against the best candidate's",
    AboveAdaptedNeighbours: "adapted cosine, against the ten best candidates'",
    RareSpelling: "spelling, weighted by rarity",
    QueryTaught: "query words that lessons account for",
    QueryImplied: "query words that lessons hint at",
    QueryExplained: "query words accounted for",
    QueryUnexplained: "query words left over",
    QueryMissed: "query words whose translation is absent",
    QueryWorstMiss: "the query word that is missed most",
    TermTaught: "candidate words that lessons account for",
    TermImplied: "candidate words that lessons hint at",
    TermExplained: "candidate words accounted for",
    TermUnexplained: "candidate words left over",
    TermMissed: "candidate words whose translation is absent",
    TermWorstMiss: "the candidate word that is missed most",
    BehindBestExplained: "words accounted for, against the best candidate's",
    UnusualStretch: "length ratio, against the lessons'",
    UnusualWords: "word count ratio, against the lessons'",
    Order: "word order",
    Kinship: "how alike the languages are spelt",
    Lessons: "the number of lessons",
    UsualSimilarity: "the lessons' usual cosine",
    UsualTaught: "how far lessons usually account for words",
    Foreign: "the candidate is spelt like the query's language",
    Copied: "the candidate repeats the query's words",
    // The contest with other source terms.
    Claimed: "claims of other terms on the candidate",
    RivalSimilarity: "the query's likeness to the main claimant",
    Odds: "odds, after claims",
    Lead: "lead over the other candidates",
    BestOdds: "the best candidate's odds",
    Stored: "the query is stored",
    Matched: "the share of terms that have a partner",
}

#[derive(Clone, Debug)]
pub(crate) struct Evidence(pub [f32; Clue::NAMES.len()]);

impl Index<Clue> for Evidence {
    type Output = f32;

    fn index(&self, clue: Clue) -> &f32 {
        &self.0[clue as usize]
    }
}

impl IndexMut<Clue> for Evidence {
    fn index_mut(&mut self, clue: Clue) -> &mut f32 {
        &mut self.0[clue as usize]
    }
}

/// The log of `b` over `a`, steady at small counts.
pub(super) fn log_ratio(a: usize, b: usize) -> f32 {
    ((b + 1) as f32 / (a + 1) as f32).ln()
}

impl Evidence {
    /// What two spellings show by themselves.
    pub(super) fn of_spellings(query: &Spelling, term: &Spelling) -> Evidence {
        let mut evidence = Evidence([0.0; _]);
        let agree = query.numbers & term.numbers | query.acronyms & term.acronyms;
        evidence[Clue::Spelling] = query.similarity(term);
        evidence[Clue::Stretch] = log_ratio(query.letters, term.letters).clamp(-2.0, 2.0);
        evidence[Clue::QueryLength] = (query.letters.clamp(2, 100) as f32).ln();
        evidence[Clue::ExtraWords] =
            log_ratio(query.spoken_words(), term.spoken_words()).clamp(-2.0, 2.0);
        evidence[Clue::NumbersDiffer] = (query.numbers != term.numbers).into();
        evidence[Clue::CodesAgree] = (agree != 0).into();
        evidence[Clue::AcronymsDiffer] = (query.acronyms != term.acronyms).into();
        evidence[Clue::PunctuationDiffers] = (query.punctuation != term.punctuation).into();
        evidence
    }

    pub(super) fn add_wording(&mut self, comparison: &Comparison, habits: Habits) {
        use Clue::*;
        let sides = [
            [
                QueryTaught,
                QueryImplied,
                QueryExplained,
                QueryUnexplained,
                QueryMissed,
                QueryWorstMiss,
            ],
            [TermTaught, TermImplied, TermExplained, TermUnexplained, TermMissed, TermWorstMiss],
        ];
        for ([taught, implied, explained, unexplained, missed, worst], words) in
            sides.into_iter().zip(&comparison.words)
        {
            self[taught] = mean(words, |word| word.taught);
            self[implied] = mean(words, |word| word.implied);
            self[explained] = mean(words, Word::explained);
            self[missed] = mean(words, Word::missed);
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
        self[Clue::RareSpelling] = comparison.rare_spelling;
        self[Clue::UnusualStretch] = (self[Clue::Stretch] - habits.stretch).abs();
        self[Clue::UnusualWords] = (self[Clue::ExtraWords] - habits.wordiness).abs();
        self[Clue::Order] = comparison.order() * habits.order;
        self[Clue::UsualSimilarity] = habits.similarity;
        self[Clue::UsualTaught] = habits.taught;
        self[Clue::Kinship] = habits.kinship;
        self[Clue::Lessons] = habits.lessons.min(3000.0).ln_1p();
    }
}

/// Fills in the clues that set each candidate against the others.
pub(super) fn compare(pool: &mut [Evidence]) {
    let mut against = |clue, nearest: usize, measure: fn(&Evidence) -> f32| {
        let mut values: Vec<f32> = pool.iter().map(measure).collect();
        values.sort_unstable_by(|a, b| b.total_cmp(a));
        values.truncate(nearest);
        let mean = values.iter().sum::<f32>() / values.len() as f32;
        pool.iter_mut().for_each(|evidence| evidence[clue] = measure(evidence) - mean);
    };
    against(Clue::BehindNearest, 1, |evidence| evidence[Clue::Similarity]);
    against(Clue::AboveNeighbours, 10, |evidence| evidence[Clue::Similarity]);
    against(Clue::BehindBestSpelt, 1, |evidence| evidence[Clue::Spelling]);
    against(Clue::BehindBestAdapted, 1, |evidence| evidence[Clue::Adapted]);
    against(Clue::AboveAdaptedNeighbours, 10, |evidence| evidence[Clue::Adapted]);
    against(Clue::BehindBestExplained, 1, |evidence| {
        evidence[Clue::QueryExplained] + evidence[Clue::TermExplained]
    });
}

/// Fills in the clues of the contest, from each candidate's log-odds before any claim.
pub(crate) fn add_contest(pool: &mut [Evidence], unclaimed: impl Fn(&Evidence) -> f32) {
    for evidence in &mut *pool {
        evidence[Clue::Odds] = (unclaimed(evidence) - evidence[Clue::Claimed]).clamp(-15.0, 15.0);
    }
    let odds = |evidence: &Evidence| f64::from(evidence[Clue::Odds]).exp();
    let total: f64 = 1.0 + pool.iter().map(odds).sum::<f64>();
    let best = pool.iter().map(|evidence| evidence[Clue::Odds]).fold(f32::MIN, f32::max);
    for evidence in pool {
        evidence[Clue::Lead] = (odds(evidence) / (total - odds(evidence))).ln().max(-15.0) as f32;
        evidence[Clue::BestOdds] = best;
    }
}
