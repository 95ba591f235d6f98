//! One language's n-grams and pieces: how rare each is, and which training pairs have it.

use rayon::prelude::*;
use rustc_hash::FxHashMap;

use super::prepared::PreparedTerms;
use crate::error::Result;
use crate::store::TermId;
use crate::store::ranking::{UnitEntry, UnitTable};

/// A piece in more training pairs than this is scored by a sample of them.
const MOST_EXAMPLES: usize = 48;

impl UnitEntry {
    const UNSEEN: UnitEntry =
        UnitEntry { key: 0, rarity: 1.0, pairs: 0, strongest: 0.0, first_example: 0 };
}

/// Two pieces' count together, times the damping of each, is the cosine of their sets of training
/// pairs, shrunk where those are few.
pub(crate) fn damping(pairs: f32) -> f32 {
    (pairs + 0.5).sqrt().recip()
}

/// The rarity of each n-gram and piece of a language, in the order of their keys.
pub(crate) fn rarities<'a>(terms: impl Iterator<Item = &'a [u32]>) -> Vec<(u32, f32)> {
    let (mut counts, mut total) = (FxHashMap::<u32, f32>::default(), 0.0);
    for keys in terms {
        total += 1.0;
        keys.iter().for_each(|&key| *counts.entry(key).or_default() += 1.0);
    }
    // In a short list even a common unit may occur once.
    let scale = f32::ln(total + 100.0);
    let mut rarities: Vec<_> =
        counts.into_iter().map(|(key, count)| (key, 1.0 - count.ln() / scale)).collect();
    rarities.sort_unstable_by_key(|&(key, _)| key);
    rarities
}

impl UnitTable {
    /// The tables of both languages. The training `pairs` are positions in `terms`.
    pub fn learn(
        terms: [&PreparedTerms; 2],
        rarities: [&[(u32, f32)]; 2],
        pairs: &[[TermId; 2]],
    ) -> [UnitTable; 2] {
        // Lists are often sorted, and a sample must not be of their start.
        let mut pairs = pairs.to_vec();
        pairs.sort_by_key(|pair| pair[0].reverse_bits());
        let pieces = |side: usize, id: TermId| terms[side].pieces(id).iter().copied();
        let partners = [0, 1].map(|side| {
            let mut partners = FxHashMap::<u32, Vec<TermId>>::default();
            for pair in &pairs {
                pieces(side, pair[side])
                    .for_each(|key| partners.entry(key).or_default().push(pair[1 - side]));
            }
            partners
        });
        [0, 1].map(|side| {
            let all = |key| partners[side].get(&key).map_or(&[][..], Vec::as_slice);
            let sample = |key| &all(key)[..all(key).len().min(MOST_EXAMPLES)];
            let strongest = |&(key, _): &(u32, f32)| {
                let mut beside: Vec<u32> =
                    sample(key).iter().flat_map(|&id| pieces(1 - side, id)).collect();
                beside.sort_unstable();
                let strength = |same: &[u32]| {
                    let counts =
                        [all(key), &partners[1 - side][&same[0]]].map(|ids| ids.len() as f32);
                    let together = same.len() as f32 * counts[0] / sample(key).len() as f32;
                    together.min(counts[1]) * damping(counts[0]) * damping(counts[1])
                };
                beside.chunk_by(|a, b| a == b).map(strength).fold(0.0, f32::max)
            };
            let strongest: Vec<f32> = rarities[side].par_iter().map(strongest).collect();

            let mut buckets = vec![Vec::new(); rarities[side].len() / 2 + 1];
            let mut examples = Vec::new();
            for (&(key, rarity), strongest) in rarities[side].iter().zip(strongest) {
                let (pairs, first_example) = (all(key).len() as u32, examples.len() as u32);
                let at = bucket(key, buckets.len());
                buckets[at].push(UnitEntry { key, rarity, pairs, strongest, first_example });
                examples.extend(sample(key));
            }
            let mut is_paired = vec![false; terms[side].len()];
            pairs.iter().for_each(|pair| is_paired[pair[side] as usize] = true);
            let if_paired = |id| if is_paired[id as usize] { terms[side].pieces(id) } else { &[] };
            UnitTable {
                entries: buckets.into_iter().collect(),
                examples: examples.into_iter().collect(),
                pieces: (0..is_paired.len() as u32)
                    .map(|id| if_paired(id).iter().copied())
                    .collect(),
            }
        })
    }

    /// The entry of each key.
    pub fn entries(
        &self,
        keys: impl ExactSizeIterator<Item = u32> + Clone,
    ) -> Result<Vec<UnitEntry>> {
        let buckets =
            self.entries.get_all(keys.clone().map(|key| bucket(key, self.entries.len())))?;
        let find = |(entries, key): (&[UnitEntry], u32)| {
            entries.iter().copied().find(|entry| entry.key == key).unwrap_or(UnitEntry::UNSEEN)
        };
        Ok(buckets.into_iter().zip(keys).map(find).collect())
    }

    /// How much commoner a term's units are in the other language than in this one.
    pub fn foreignness(&self, units: &[u32], other: &UnitTable) -> Result<f32> {
        let [own, other] = [self, other].map(|table| table.entries(units.iter().copied()));
        let sum: f32 = own?.iter().zip(other?).map(|(own, other)| own.rarity - other.rarity).sum();
        // Below this, it only says that the scripts differ.
        Ok((sum / (units.len() + 4) as f32).max(-0.1))
    }

    pub fn examples(&self, piece: UnitEntry) -> Result<&[TermId]> {
        let first = piece.first_example as usize;
        self.examples.slice(first..first + MOST_EXAMPLES.min(piece.pairs as usize))
    }

    /// The sorted keys of a term that is in a training pair.
    pub fn pieces(&self, id: TermId) -> Result<&[u32]> {
        self.pieces.get(id as usize)
    }
}

fn bucket(key: u32, buckets: usize) -> usize {
    ((u64::from(key) * buckets as u64) >> 32) as usize
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::rank::tests::{assert_near, glossary};
    use crate::term::Spelling;

    #[test]
    fn rarity_falls_with_the_log_of_a_units_count() {
        let found = rarities([&[9, 7][..], &[7], &[7]].into_iter());
        assert_eq!([found[0].0, found[1].0], [7, 9]);
        assert_near([found[0].1, found[1].1], [1.0 - 3f32.log(103.0), 1.0]);
        assert_near([rarities([&[7][..]; 50].into_iter())[0].1], [1.0 - 50f32.log(150.0)]);
    }

    #[test]
    fn a_piece_knows_its_training_pairs_and_its_strongest_association() {
        let (_folder, [ranker, _]) = glossary();
        let adaptation = ranker.adaptation.as_ref().unwrap();
        let (english, french) = (&adaptation.source.units, &adaptation.target.units);
        let key = |word| Spelling::new(word, ranker.source.lang()).pieces[0].key;
        let [red, car, dog] =
            ["red", "car", "dog"].map(|word| english.entries([key(word)].into_iter()).unwrap()[0]);
        assert_eq!([red.pairs, car.pairs, dog.pairs], [3, 1, 0]);
        assert_near([red.strongest, car.strongest, dog.strongest], [3.0 / 3.5, 1.0 / 1.5, 0.0]);
        let opposite = english.examples(car).unwrap();
        assert_eq!(opposite, [ranker.target.id_of("bus lil").unwrap().unwrap()]);
        // `red` is common in English, and unseen in French.
        assert_near([french.foreignness(&[key("red")], english).unwrap()], [3f32.log(103.0) / 5.0]);
    }

    #[test]
    fn stored_tables_share_out_the_keys_evenly_and_in_order() {
        assert_eq!([0, 1 << 30, 1 << 31, u32::MAX].map(|key| bucket(key, 10)), [0, 2, 5, 9]);
    }
}
