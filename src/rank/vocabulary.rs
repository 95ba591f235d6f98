//! One language's n-grams and pieces: how rare each is, and which lessons have it.

use std::sync::Arc;

use bytemuck::{Pod, Zeroable};
use rayon::prelude::*;
use rustc_hash::FxHashMap;

use crate::error::Result;
use crate::store::{Array, BlockFile, BlockWriter, Lists, TermId};
use crate::term::Spelling;

/// A piece in more lessons than this is judged by a sample of them.
const MOST_EXAMPLES: usize = 48;

#[derive(Clone, Copy, Debug, Pod, Zeroable)]
#[repr(C)]
pub(super) struct Entry {
    key: u32,
    /// From 0 for a unit of every term to 1 for one of none.
    pub rarity: f32,
    /// The number of lessons that have the piece.
    pub lessons: u32,
    /// Its association with the piece that most often translates it.
    pub strongest: f32,
    first_example: u32,
}

impl Entry {
    const UNSEEN: Entry =
        Entry { key: 0, rarity: 1.0, lessons: 0, strongest: 0.0, first_example: 0 };
}

#[derive(Clone, Debug)]
pub(super) struct Vocabulary {
    /// A hash table: a list for each bucket.
    entries: Lists<Entry>,
    /// For each piece, the terms of the other language that its lessons pair it with.
    examples: Array<TermId>,
    /// The pieces of each term that is in a lesson.
    pieces: Lists<u32>,
}

/// The cosine of two pieces' sets of lessons, shrunk where they are few.
pub(super) fn association(together: f32, lessons: [f32; 2]) -> f32 {
    together * damping(lessons[0]) * damping(lessons[1])
}

pub(super) fn damping(lessons: f32) -> f32 {
    (lessons + 0.5).sqrt().recip()
}

/// The rarity of each n-gram and piece of a language, in the order of their keys.
pub(super) fn rarities<'a>(terms: impl Iterator<Item = &'a Spelling>) -> Vec<(u32, f32)> {
    let (mut counts, mut total) = (FxHashMap::<u32, f32>::default(), 0.0);
    for spelling in terms {
        total += 1.0;
        for unit in spelling.grams.iter().chain(&spelling.pieces) {
            *counts.entry(unit.key).or_default() += 1.0;
        }
    }
    // In a short list even a common unit may occur once.
    let scale = f32::ln(total + 100.0);
    let mut rarities: Vec<_> =
        counts.into_iter().map(|(key, count)| (key, 1.0 - count.ln() / scale)).collect();
    rarities.sort_unstable_by_key(|&(key, _)| key);
    rarities
}

impl Vocabulary {
    /// The vocabularies of both languages. `lessons` are pairs of positions in `spellings`.
    pub fn learn(
        spellings: [&[Spelling]; 2],
        rarities: [&[(u32, f32)]; 2],
        lessons: &[[TermId; 2]],
    ) -> [Vocabulary; 2] {
        // Lists are often sorted, and a sample must not be of their start.
        let mut lessons = lessons.to_vec();
        lessons.sort_by_key(|lesson| lesson[0].reverse_bits());
        let pieces = |side: usize, id: TermId| {
            spellings[side][id as usize].pieces.iter().map(|piece| piece.key)
        };
        let partners = [0, 1].map(|side| {
            let mut partners = FxHashMap::<u32, Vec<TermId>>::default();
            for lesson in &lessons {
                pieces(side, lesson[side])
                    .for_each(|key| partners.entry(key).or_default().push(lesson[1 - side]));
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
                    association(together.min(counts[1]), counts)
                };
                beside.chunk_by(|a, b| a == b).map(strength).fold(0.0, f32::max)
            };
            let strongest: Vec<f32> = rarities[side].par_iter().map(strongest).collect();

            let mut buckets = vec![Vec::new(); rarities[side].len() / 2 + 1];
            let mut examples = Vec::new();
            for (&(key, rarity), strongest) in rarities[side].iter().zip(strongest) {
                let (lessons, first_example) = (all(key).len() as u32, examples.len() as u32);
                let at = bucket(key, buckets.len());
                buckets[at].push(Entry { key, rarity, lessons, strongest, first_example });
                examples.extend(sample(key));
            }
            let mut taught = vec![Vec::new(); spellings[side].len()];
            for lesson in &lessons {
                taught[lesson[side] as usize].extend(pieces(side, lesson[side]));
            }
            Vocabulary {
                entries: buckets.into_iter().collect(),
                examples: examples.into_iter().collect(),
                pieces: taught.into_iter().collect(),
            }
        })
    }

    pub fn open(file: &Arc<BlockFile>, name: &str) -> Result<Vocabulary> {
        Ok(Vocabulary {
            entries: Lists::open(file, &format!("{name}.entries"))?,
            examples: Array::open(file, &format!("{name}.examples"))?,
            pieces: Lists::open(file, &format!("{name}.pieces"))?,
        })
    }

    pub fn save(&self, out: &mut BlockWriter, name: &str) -> Result<()> {
        self.entries.save(out, &format!("{name}.entries"))?;
        self.examples.save(out, &format!("{name}.examples"))?;
        self.pieces.save(out, &format!("{name}.pieces"))
    }

    #[inline]
    pub fn entry(&self, key: u32) -> Result<Entry> {
        let entries = self.entries.get(bucket(key, self.entries.len()))?;
        Ok(entries.iter().copied().find(|entry| entry.key == key).unwrap_or(Entry::UNSEEN))
    }

    /// How much commoner a term's units are in the other language than in this one.
    pub fn foreignness(&self, spelling: &Spelling, other: &Vocabulary) -> Result<f32> {
        let mut sum = 0.0;
        for unit in spelling.grams.iter().chain(&spelling.pieces) {
            sum += self.entry(unit.key)?.rarity - other.entry(unit.key)?.rarity;
        }
        // Below this, it only says that the scripts differ.
        Ok((sum / (spelling.grams.len() + spelling.pieces.len() + 4) as f32).max(-0.1))
    }

    pub fn examples(&self, piece: Entry) -> Result<&[TermId]> {
        let first = piece.first_example as usize;
        self.examples.slice(first..first + MOST_EXAMPLES.min(piece.lessons as usize))
    }

    /// The sorted keys of a term that is in a lesson.
    pub fn pieces(&self, id: TermId) -> Result<&[u32]> {
        self.pieces.get(id as usize)
    }
}

fn bucket(key: u32, buckets: usize) -> usize {
    ((u64::from(key) * buckets as u64) >> 32) as usize
}
