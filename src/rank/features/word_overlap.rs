//! Which words of a query and of a candidate account for each other.
//!
//! A word is accounted for by its spelling, or by training pairs in which its pieces stood opposite
//! the other term's. These co-occurrences are counted when they are needed, so the query's own
//! training pair and the candidate's can be left out exactly.

use rustc_hash::FxHashMap;

use super::cooccurrences::{Cooccurrences, PieceSet, positions};
use crate::error::Result;
use crate::math::{Scored, Top};
use crate::rank::learned::units::damping;
use crate::store::TermId;
use crate::store::ranking::{Adaptation, UnitEntry, UnitTable};
use crate::term::{Spelling, Unit, spelling};

/// The pieces by which candidates are looked for.
const LIKELY_PIECES: usize = 16;

/// How far one word is accounted for.
#[derive(Clone, Copy, Debug, Default)]
pub(crate) struct WordCoverage {
    /// How much the word matters: more if it is rare or long.
    pub weight: f32,
    /// The share of the word's n-grams that the other term has.
    pub spelt: f32,
    /// How strongly training pairs tie the word's pieces to the other term's.
    pub associated: f32,
    /// How often the rarer of two tied pieces came with the other. A synonym scores here.
    pub implied: f32,
    /// What `associated` would be beside the word's usual translation.
    pub expected: f32,
    pieces: f32,
    grams: f32,
}

impl WordCoverage {
    pub fn explained(&self) -> f32 {
        self.spelt.max(self.associated)
    }

    /// High if the word's translation is known, and absent.
    pub fn missed(&self) -> f32 {
        (self.expected - self.explained()).max(0.0)
    }
}

/// A measure's mean over some words, by their weight.
pub(crate) fn mean(words: &[WordCoverage], measure: fn(&WordCoverage) -> f32) -> f32 {
    let total: f32 = words.iter().map(|word| word.weight).sum();
    words.iter().map(|word| word.weight * measure(word)).sum::<f32>() / total.max(f32::EPSILON)
}

pub(crate) struct Comparison {
    /// The query's words, and the candidate's.
    pub words: [Vec<WordCoverage>; 2],
    /// For each word of the query, the candidate's word that is most like it.
    pub links: Vec<Option<usize>>,
    /// The cosine of the n-grams, weighted by rarity.
    pub rare_spelling: f32,
    /// The mean squared rarity of the query's n-grams, which is near 1 for nonsense.
    pub novelty: f32,
}

impl Comparison {
    /// From 1 if linked words keep their order to -1 if they reverse it.
    pub fn order(&self) -> f32 {
        let linked = || {
            let words = self.words[0].iter().zip(&self.links);
            words.filter_map(|(word, &link)| Some((word.weight * word.explained(), link?)))
        };
        let (mut agreement, mut total) = (0.0, 0.05);
        for (at, (weight, link)) in linked().enumerate() {
            for (other, later) in linked().skip(at + 1) {
                agreement += weight * other * f32::from(later.cmp(&link) as i8);
                total += weight * other;
            }
        }
        agreement / total
    }
}

/// A query, with what the training pairs say of its pieces.
pub(crate) struct WordOverlap<'a> {
    spelling: &'a Spelling,
    target: &'a UnitTable,
    pairs: f32,
    /// The pieces of the query's partner in its own training pair.
    own_partner: &'a [u32],
    gram_rarities: Vec<f32>,
    pieces: Vec<PieceCounts>,
    /// The target term of each training pair that shares pieces with the query.
    supporting: FxHashMap<TermId, PieceSet>,
    /// Those target terms again, each with about the share of the query that its pair's pieces make
    /// up. A long term counts for less.
    pub spelt_alike: Vec<Scored>,
    together: Cooccurrences,
}

#[derive(Clone, Copy)]
struct PieceCounts {
    entry: UnitEntry,
    /// The training pairs that have the piece, without those that are left out.
    pairs: f32,
    /// How many training pairs each counted one stands for.
    sampling: f32,
}

impl<'a> WordOverlap<'a> {
    pub fn new(
        spelling: &'a Spelling,
        own: Option<TermId>,
        adaptation: &'a Adaptation,
    ) -> Result<Self> {
        let (source, target) = (&adaptation.source.units, &adaptation.target.units);
        let partner = adaptation.source.partner(own)?;
        let (mut pieces, mut supporting) = (Vec::new(), FxHashMap::<TermId, PieceSet>::default());
        supporting.reserve(16 * spelling.pieces.len());
        for (at, entry) in source.entries(keys(&spelling.pieces))?.into_iter().enumerate() {
            let mut counted = 0;
            for &id in source.examples(entry)?.iter().filter(|&&id| Some(id) != partner) {
                *supporting.entry(id).or_default() |= 1 << at;
                counted += 1;
            }
            let pairs = entry.pairs.saturating_sub(partner.is_some().into()) as f32;
            pieces.push(PieceCounts { entry, pairs, sampling: pairs / counted.max(1) as f32 });
        }
        let mut together = Cooccurrences::new(pieces.len(), 12 * supporting.len());
        let weights: Vec<f32> = pieces.iter().map(|piece| piece.entry.rarity.powi(2)).collect();
        let (total, mut spelt_alike) =
            (weights.iter().sum::<f32>(), Vec::with_capacity(supporting.len()));
        let held = target.pieces.get_all(supporting.keys().map(|&id| id as usize))?;
        for ((&id, &shared), held) in supporting.iter().zip(held) {
            let share = positions(shared).map(|at| weights[at]).sum::<f32>() / total;
            let score = share / (held.len() as f32 / pieces.len() as f32).max(1.0).sqrt();
            spelt_alike.push(Scored { id, score });
            together.add(shared, held);
        }
        Ok(WordOverlap {
            gram_rarities: rarities(&spelling.grams, source)?,
            own_partner: partner.map(|id| target.pieces(id)).transpose()?.unwrap_or_default(),
            pairs: adaptation.source.statistics.pairs,
            spelling,
            target,
            pieces,
            supporting,
            spelt_alike,
            together,
        })
    }

    fn target_pieces(
        &self,
        keys: impl ExactSizeIterator<Item = u32> + Clone,
    ) -> Result<Vec<PieceCounts>> {
        let counts = |(entry, key): (UnitEntry, u32)| {
            let own = self.own_partner.binary_search(&key).is_ok();
            PieceCounts {
                entry,
                pairs: entry.pairs.saturating_sub(own.into()) as f32,
                sampling: 1.0,
            }
        };
        Ok(self.target.entries(keys.clone())?.into_iter().zip(keys).map(counts).collect())
    }

    /// The target pieces that the query's translation most likely has.
    pub fn likely_pieces(&self) -> Result<Vec<(u32, f32)>> {
        let weights: Vec<f32> =
            self.pieces.iter().map(|piece| piece.sampling * damping(piece.pairs)).collect();
        // A weaker piece rests on one training pair, and is not worth a look-up.
        let met = self.together.heaviest(&weights, 0.55);
        let mut likely = Top::new(LIKELY_PIECES);
        for (piece, &(id, together)) in
            self.target_pieces(met.iter().map(|&(key, _)| key))?.iter().zip(&met)
        {
            likely.offer(Scored { id, score: (together * damping(piece.pairs)).min(1.0) });
        }
        Ok(likely.best_first().iter().map(|piece| (piece.id, piece.score)).collect())
    }

    /// `is_paired` says that the candidate is in a training pair, and not the query's own.
    pub fn compare(&self, id: TermId, other: &Spelling, is_paired: bool) -> Result<Comparison> {
        let own = self.spelling;
        let mut words =
            [vec![WordCoverage::default(); own.words], vec![WordCoverage::default(); other.words]];
        let mut ties = vec![0.0; own.words * other.words];
        let mut tie = |a: Unit, b: Unit, strength: f32| {
            ties[usize::from(a.word) * other.words + usize::from(b.word)] += strength;
        };

        let rarities = [&self.gram_rarities, &rarities(&other.grams, self.target)?];
        let mut product = 0.0;
        for (a, b) in spelling::shared(&own.grams, &other.grams) {
            product += rarities[0][a] * rarities[1][b];
            words[0][usize::from(own.grams[a].word)].spelt += rarities[0][a];
            words[1][usize::from(other.grams[b].word)].spelt += rarities[1][b];
            tie(own.grams[a], other.grams[b], rarities[0][a]);
        }
        for (side, grams) in [&own.grams, &other.grams].into_iter().enumerate() {
            for (gram, rarity) in grams.iter().zip(rarities[side]) {
                words[side][usize::from(gram.word)].grams += rarity;
            }
        }
        let lengths = rarities.map(|all| all.iter().map(|rarity| rarity * rarity).sum::<f32>());

        let shared = self.supporting.get(&id).copied().unwrap_or(0);
        let left_out: Vec<f32> =
            (0..own.pieces.len()).map(|at| f32::from((shared >> at & 1) as u8)).collect();
        let pairs: Vec<f32> =
            self.pieces.iter().zip(&left_out).map(|(piece, out)| piece.pairs - out).collect();
        let dampings: Vec<f32> = pairs.iter().map(|&pairs| damping(pairs)).collect();
        let mut best = vec![[0f32; 2]; own.pieces.len()];
        for (&b, mut piece) in other.pieces.iter().zip(self.target_pieces(keys(&other.pieces))?) {
            piece.pairs = (piece.pairs - f32::from(is_paired)).max(0.0);
            let (mut strongest, piece_damping) = ([0f32; 2], damping(piece.pairs));
            let counts = self.together.beside(b.key);
            for (at, &count) in counts.iter().enumerate().filter(|&(_, &count)| count > 0) {
                let (fewer, more) = (pairs[at].min(piece.pairs), pairs[at].max(piece.pairs));
                let together =
                    ((f32::from(count) - left_out[at]) * self.pieces[at].sampling).min(fewer);
                let by_chance = fewer * more / self.pairs;
                let strengths = [
                    together * dampings[at] * piece_damping,
                    (together - by_chance) / (fewer + 1.0),
                ];
                for kind in 0..2 {
                    best[at][kind] = best[at][kind].max(strengths[kind]);
                    strongest[kind] = strongest[kind].max(strengths[kind]);
                }
                tie(own.pieces[at], b, strengths[0] * strengths[0] * 0.5);
            }
            add_piece(&mut words[1][usize::from(b.word)], piece, strongest);
        }
        for ((a, &piece), best) in own.pieces.iter().zip(&self.pieces).zip(best) {
            add_piece(&mut words[0][usize::from(a.word)], piece, best);
        }
        words.iter_mut().flatten().for_each(average);

        let link = |ties: &[f32]| {
            let tied = (0..ties.len()).filter(|&at| ties[at] > 0.0);
            tied.max_by(|&a, &b| ties[a].total_cmp(&ties[b]))
        };
        Ok(Comparison {
            links: ties.chunks(other.words.max(1)).map(link).collect(),
            rare_spelling: product / (lengths[0] * lengths[1]).sqrt().max(f32::EPSILON),
            novelty: lengths[0] / own.grams.len().max(1) as f32,
            words,
        })
    }

    /// The target terms of the training pairs that best tie the query to another phrase.
    pub fn supporting(&self, other: &Spelling) -> Result<Vec<TermId>> {
        let mut found = Vec::new();
        for (&id, shared) in &self.supporting {
            let held = self.target.pieces(id)?;
            let opposite = other.pieces.iter().filter(|own| held.binary_search(&own.key).is_ok());
            let in_common = opposite.count() * shared.count_ones() as usize;
            if in_common > 0 {
                found.push((std::cmp::Reverse(in_common), held.len(), id));
            }
        }
        found.sort_unstable();
        Ok(found.into_iter().map(|(.., id)| id).collect())
    }
}

fn rarities(grams: &[Unit], units: &UnitTable) -> Result<Vec<f32>> {
    Ok(units.entries(keys(grams))?.iter().map(|entry| entry.rarity).collect())
}

fn keys(units: &[Unit]) -> impl ExactSizeIterator<Item = u32> + Clone {
    units.iter().map(|unit| unit.key)
}

fn add_piece(word: &mut WordCoverage, piece: PieceCounts, [associated, implied]: [f32; 2]) {
    word.pieces += 1.0;
    word.weight += piece.entry.rarity;
    word.associated += associated;
    word.implied += implied;
    // The stored strength counts the training pairs that are left out, which matters when they are few.
    word.expected += piece.entry.strongest * piece.pairs / (piece.pairs + 1.0);
}

fn average(word: &mut WordCoverage) {
    let pieces = word.pieces.max(1.0);
    word.weight = (word.weight / pieces).powi(2) * pieces.sqrt();
    word.spelt /= word.grams.max(f32::EPSILON);
    word.associated /= pieces;
    word.implied /= pieces;
    word.expected /= pieces;
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::Model;
    use crate::rank::Ranker;
    use crate::rank::tests::*;

    /// Compares an unseen query with a term that is not stored.
    fn compare_unseen(ranker: &Ranker, query: &str, other: &str) -> Comparison {
        let query = Spelling::new(query, ranker.source.lang());
        let overlap = WordOverlap::new(&query, None, ranker.adaptation.as_ref().unwrap()).unwrap();
        overlap.compare(TermId::MAX, &Spelling::new(other, ranker.target.lang()), false).unwrap()
    }

    #[test]
    fn the_querys_training_pair_and_the_candidates_are_left_out() {
        let (_folder, [ranker, _]) = glossary();
        let (own, partner) = (id(&ranker.source, "red car"), id(&ranker.target, "bus lil"));
        let compare = |query, own, id, other, is_paired| {
            let query = Spelling::new(query, ranker.source.lang());
            let overlap = WordOverlap::new(&query, own, ranker.adaptation.as_ref().unwrap());
            overlap
                .unwrap()
                .compare(id, &Spelling::new(other, ranker.target.lang()), is_paired)
                .unwrap()
        };
        let associated =
            |words: &[WordCoverage]| Vec::from_iter(words.iter().map(|word| word.associated));

        // Two pieces that stand opposite each other in n pairs, and in no other, get n / (n + 0.5).
        let unseen = compare("red car", None, TermId::MAX, "bus lil", false);
        assert_near(associated(&unseen.words[0]), [3.0 / 3.5, 1.0 / 1.5]);
        assert_eq!(unseen.links, [Some(1), Some(0)]);
        for left_out in [
            compare("red car", Some(own), partner, "bus lil", false),
            compare("red car", None, partner, "bus lil", true),
        ] {
            assert_near(associated(&left_out.words[0]), [2.0 / 2.5, 0.0]);
            assert_near(associated(&left_out.words[1]), [0.0, 2.0 / 2.5]);
            // By chance, two pieces that are each in two of three pairs would share 4 / 3 of them.
            assert_near([left_out.words[0][0].implied], [(2.0 - 4.0 / 3.0) / 3.0]);
        }

        let copied = compare("new dog", None, TermId::MAX, "dog", false);
        assert_near([copied.words[0][0].spelt, copied.words[0][1].spelt], [0.0, 1.0]);
        assert_near([copied.rare_spelling], [0.5f32.sqrt()]);
    }

    #[test]
    fn training_pairs_lead_to_the_pieces_of_the_translation() {
        let (_folder, [ranker, _]) = glossary();
        let query = Spelling::new("red dog", ranker.source.lang());
        let overlap = WordOverlap::new(&query, None, ranker.adaptation.as_ref().unwrap()).unwrap();
        let [(piece, strength)] = overlap.likely_pieces().unwrap()[..] else { panic!("one piece") };
        assert_eq!(piece, Spelling::new("lil", ranker.target.lang()).pieces[0].key);
        assert_near([strength], [3.0 / 3.5]);
    }

    #[test]
    fn order_is_near_one_if_linked_words_keep_it_and_near_minus_one_if_they_reverse_it() {
        let word = WordCoverage { weight: 2.0, spelt: 0.5, ..Default::default() };
        let order = |links: &[Option<usize>]| {
            let words = [vec![word; links.len()], Vec::new()];
            Comparison { words, links: links.to_vec(), rare_spelling: 0.0, novelty: 0.0 }.order()
        };
        assert_near(
            [order(&[Some(0), None, Some(1)]), order(&[Some(1), Some(0)])],
            [1.0 / 1.05, -1.0 / 1.05],
        );
        assert_near([order(&[Some(0), Some(2), Some(1)]), order(&[Some(0)])], [1.0 / 3.05, 0.0]);
    }

    #[test]
    fn order_goes_by_the_product_of_two_words_weights_and_a_shared_link_has_none() {
        let order = |links: [usize; 2]| {
            let words =
                [0.2, 0.25].map(|weight| WordCoverage { weight, spelt: 1.0, ..Default::default() });
            let links = links.map(Some).into();
            Comparison {
                words: [words.into(), Vec::new()],
                links,
                rare_spelling: 0.0,
                novelty: 0.0,
            }
            .order()
        };
        assert_near([order([0, 1]), order([0, 0])], [0.05 / (0.05 + 0.05), 0.0]);
    }

    #[test]
    fn an_n_gram_weighs_what_it_is_rare_in_each_language() {
        let (_folder, [ranker, _]) = glossary();
        let found = compare_unseen(&ranker, "red lil mob", "lil red");
        // `red` is common in English, and `lil` in French.
        let common = 1.0 - 3f32.log(103.0);
        let lengths = (common * common + 2.0) * (common * common + 1.0);
        assert_near([found.rare_spelling], [2.0 * common / lengths.sqrt()]);
        assert_near([found.words[1][0].spelt, found.words[1][1].spelt], [1.0, 1.0]);
        assert_eq!(found.links, [Some(1), Some(0), None]);
    }

    #[test]
    fn a_sample_of_a_common_pieces_training_pairs_stands_for_all() {
        let (_folder, [ranker, _]) = numbered(60);
        assert_near([compare_unseen(&ranker, "red", "lil").words[0][0].associated], [60.0 / 60.5]);
    }

    #[test]
    fn two_words_are_tied_only_by_the_pairs_that_have_both() {
        let (_folder, [ranker, _]) = rankers(Model::none(), true, |writer| {
            for (en, fr) in
                [("red car", "bus lil"), ("red", "lil"), ("red pen", "tip"), ("cup", "mug lil")]
            {
                accept(writer, en, fr);
            }
        });
        let query = Spelling::new("red car", ranker.source.lang());
        let other = Spelling::new("bus lil", ranker.target.lang());
        let overlap = WordOverlap::new(&query, None, ranker.adaptation.as_ref().unwrap()).unwrap();
        let [long, short] = ["bus lil", "lil"].map(|text| id(&ranker.target, text));
        assert_eq!(overlap.supporting(&other).unwrap(), [long, short]);
        // Without the candidate's pair, `red` and `lil` are in two pairs each, and together in one.
        assert_near(
            [overlap.compare(long, &other, true).unwrap().words[0][0].associated],
            [1.0 / 2.5],
        );
    }

    #[test]
    fn a_word_has_the_mean_of_its_pieces_and_weighs_more_with_more_of_them() {
        let mut word = WordCoverage::default();
        for (rarity, strongest, pairs, strengths) in
            [(0.5, 0.8, 3.0, [0.2, 0.1]), (0.9, 0.6, 2.0, [0.6, 0.5])]
        {
            let entry = UnitEntry { rarity, strongest, ..bytemuck::Zeroable::zeroed() };
            add_piece(&mut word, PieceCounts { entry, pairs, sampling: 1.0 }, strengths);
        }
        average(&mut word);
        assert_near(
            [word.weight, word.associated, word.implied, word.expected],
            [0.7 * 0.7 * 2f32.sqrt(), 0.4, 0.3, (0.8 * 3.0 / 4.0 + 0.6 * 2.0 / 3.0) / 2.0],
        );
    }
}
