//! The setting of a query's candidates: which other terms compete for them, how many of them have a
//! partner, and what is known of the two lists. The last network makes a probability of all this.

use super::features::catalogue::{Feature, Features};
use super::phrase::Phrase;
use super::ranker::Ranker;
use super::shortlist::{Shortlist, log_length};
use crate::error::Result;
use crate::store::{TermId, Use};
use crate::term::words::StopWords;
use crate::term::{self, key, spelling};

/// The best candidates, whose competing term is compared with the query word by word.
const REWORDED: usize = 8;
/// The nearest candidates, which stand for the part of the index that the query is about.
const NEARBY: usize = 24;
/// A stop word of so few letters is an article or a preposition. A longer one may be `over` or `under`.
const LITTLE_WORD: usize = 3;

impl Ranker {
    /// Fills in the features of the setting. Self-training needs none of them.
    pub(super) fn add_setting(&self, query: &Phrase, shortlist: &mut Shortlist) -> Result<()> {
        use Feature::*;
        let Some(adaptation) = &self.adaptation else { return Ok(()) };
        let (overlap, mut wording) = (self.assumed_overlap(), None);
        let mut candidates = Vec::from_iter(shortlist.ids.iter().zip(&mut shortlist.features));
        candidates.sort_by(|a, b| b.1[Odds].total_cmp(&a.1[Odds]));
        for (place, (id, features)) in candidates.iter_mut().enumerate() {
            let (odds, competitor) = self.competition(query, **id)?;
            let second = adaptation.target.competition.get(**id)?.unwrap_or_default().odds[1];
            features[CompetingOdds] = odds.ln_1p();
            features[Contested] = second / (1.0 + second);
            features[Stored] = query.id.is_some().into();
            features[SourceCount] = log_length(&self.source);
            features[Matched] = adaptation.source.statistics.matched;
            features[TargetOverlap] = overlap.target;
            features[Prior] = overlap.log_prior();
            features[OverlapStated] = self.stated_overlap.is_some().into();
            let Some(competitor) = competitor else { continue };
            features[CompetitorApproved] =
                self.source.is_used(competitor, Use::is_approved)?.into();
            if let Some((own, other)) = query.vector.as_ref().zip(self.source.vector(competitor)?) {
                features[CompetitorSimilarity] = own.view().dot(other);
            }
            if place < REWORDED {
                let own = wording.get_or_insert_with(|| self.wording(&query.text));
                let other = self.wording(self.source.text(competitor)?);
                features[CompetitorWording] = same_words([own, &other]);
            }
        }

        candidates.sort_by(|a, b| b.1[Similarity].total_cmp(&a.1[Similarity]));
        let nearby = &candidates[..candidates.len().min(NEARBY)];
        let mean = |measure: fn(&Features) -> f32| {
            nearby.iter().map(|(_, features)| measure(features)).sum::<f32>() / nearby.len() as f32
        };
        let shares = [
            (NearbyTaken, mean(|own| 1.0 - (-own[CompetingOdds]).exp())),
            (NearbyApproved, mean(|own| own[CompetitorApproved])),
            (NearbyContested, mean(|own| own[Contested])),
        ];
        for features in &mut shortlist.features {
            shares.iter().for_each(|&(feature, share)| features[feature] = share);
        }
        Ok(())
    }

    /// The spelling of a phrase of the source language, without its little words.
    fn wording(&self, text: &str) -> term::Spelling {
        let lang = self.source.lang();
        let stop_words = self.stop_words.get_or_init(|| StopWords::new(lang));
        let counts = |word: &&str| {
            let is_letter_name = !word.contains(char::is_lowercase);
            is_letter_name || word.chars().count() > LITTLE_WORD || !stop_words.has(word)
        };
        let text = key::in_usual_case(text, lang);
        term::Spelling::new(&Vec::from_iter(text.split(' ').filter(counts)).join(" "), lang)
    }

    /// The odds that other source terms have for a candidate in the assignment, and the strongest of
    /// those terms if the candidate is more likely taken than not.
    pub(super) fn competition(&self, query: &Phrase, id: TermId) -> Result<(f32, Option<TermId>)> {
        let Some(adaptation) = &self.adaptation else { return Ok((0.0, None)) };
        let competes = |term| Ok(!query.is_variant(term) && self.source.is_live(term)?);
        let all = adaptation.target.competition.get(id)?.unwrap_or_default();
        let (odds, strongest) = all.among(competes)?;
        Ok((odds, if odds > 1.0 { strongest } else { None }))
    }
}

/// 1 if two phrases have the same words in any order. Each word that the other phrase
/// lacks makes it several times smaller.
fn same_words(phrases: [&term::Spelling; 2]) -> f32 {
    let mut words = phrases.map(|phrase| vec![[0f32; 2]; phrase.words]);
    for (words, phrase) in words.iter_mut().zip(phrases) {
        phrase.grams.iter().for_each(|gram| words[usize::from(gram.word)][0] += 1.0);
    }
    for (a, b) in spelling::shared(&phrases[0].grams, &phrases[1].grams) {
        words[0][usize::from(phrases[0].grams[a].word)][1] += 1.0;
        words[1][usize::from(phrases[1].grams[b].word)][1] += 1.0;
    }
    let counted = words.iter().flatten().filter(|[all, _]| *all > 0.0);
    let lacking: f32 = counted.map(|[all, shared]| 1.0 - shared / all).sum();
    let [a, b] = phrases.map(|phrase| (phrase.numbers, phrase.acronyms));
    (-2.0 * (lacking + f32::from(a != b))).exp()
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::rank::shortlist::Reach;
    use crate::rank::tests::*;

    #[test]
    fn a_term_competes_for_its_translation_with_all_but_itself_and_its_variants() {
        let (_folder, [ranker, _]) = glossary();
        let (own, target) = (id(&ranker.source, "red car"), id(&ranker.target, "bus lil"));
        let mut query = Phrase::new("red cars", ranker.source.lang(), None);
        assert_eq!(ranker.competition(&query, target).unwrap(), (2e4, Some(own)));
        query.variants.push(own);
        assert_eq!(ranker.competition(&query, target).unwrap(), (0.0, None));
        let stored = Phrase::stored(&ranker.source, own).unwrap();
        assert_eq!(ranker.competition(&stored, target).unwrap(), (0.0, None));
    }

    #[test]
    fn a_candidate_knows_its_competing_term_and_how_many_of_its_neighbours_are_taken() {
        use Feature::*;
        let (_folder, [ranker, _]) = circle();
        let query = Phrase::new("new", ranker.source.lang(), Some(direction(0.0)));
        let mut all = shortlist(&ranker, &query, Reach::TRAINING);
        ranker.add_setting(&query, &mut all).unwrap();
        let found = &all.features[all.ids.binary_search(&id(&ranker.target, "vers 55")).unwrap()];
        assert_near(
            [Adapted, CompetingOdds, CompetitorSimilarity, Matched, Stored].map(|own| found[own]),
            [cos(55.0), 2e4f32.ln(), cos(45.0), 1.0, 0.0],
        );
        assert_near(
            [NearbyTaken, NearbyApproved, NearbyContested].map(|own| found[own]),
            [1.0, 1.0, 0.0],
        );
    }

    #[test]
    fn a_rewording_has_the_same_words_and_a_near_miss_has_not() {
        let (_folder, [ranker, _]) = glossary();
        let same = |texts: [&str; 2]| same_words(texts.map(|text| ranker.wording(text)).each_ref());
        assert_eq!(same(["blade of the rotor", "rotor blade"]), 1.0);
        assert!(same(["increased load", "decreased load"]) < 0.3);
        assert!(same(["type 1 tower", "type 2 tower"]) < 0.2);
        assert!(same(["low wind speed", "wind speed"]) < 0.2);
    }
}
