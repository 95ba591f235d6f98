//! Which words of a query and of a candidate account for each other.
//!
//! A word is accounted for by its spelling, or by lessons in which its pieces stood opposite the
//! other term's. Those are counted when they are needed, from the lessons themselves, so the
//! query's own lesson and the candidate's can be left out exactly.

use rustc_hash::FxHashMap;

use super::lessons::Lessons;
use super::vocabulary::{Entry, Vocabulary, damping};
use crate::error::Result;
use crate::store::TermId;
use crate::term::spelling::{self, MOST_PIECES};
use crate::term::{Spelling, Unit};

/// The pieces by which candidates are looked for.
const LIKELY_PIECES: usize = 16;

/// A set of the query's pieces, by position.
type Pieces = u128;
const _: () = assert!(MOST_PIECES <= Pieces::BITS as usize);

/// How far one word is accounted for.
#[derive(Clone, Copy, Debug, Default)]
pub(super) struct Word {
    /// How much the word matters: more if it is rare or long.
    pub weight: f32,
    /// The share of its n-grams that the other term has.
    pub spelt: f32,
    /// How strongly lessons tie its pieces to the other term's.
    pub taught: f32,
    /// How often the rarer of two tied pieces came with the other. It suits a synonym.
    pub implied: f32,
    /// What `taught` would be beside its usual translation.
    pub expected: f32,
    pieces: f32,
    grams: f32,
}

impl Word {
    pub fn explained(&self) -> f32 {
        self.spelt.max(self.taught)
    }

    /// High if the word's translation is known, and absent.
    pub fn missed(&self) -> f32 {
        (self.expected - self.explained()).max(0.0)
    }
}

/// A measure's mean over some words, by their weight.
pub(super) fn mean(words: &[Word], measure: fn(&Word) -> f32) -> f32 {
    let total: f32 = words.iter().map(|word| word.weight).sum();
    words.iter().map(|word| word.weight * measure(word)).sum::<f32>() / total.max(f32::EPSILON)
}

pub(super) struct Comparison {
    /// The query's words, and the candidate's.
    pub words: [Vec<Word>; 2],
    /// For each word of the query, the candidate's word that is most like it.
    pub links: Vec<Option<usize>>,
    /// The cosine of the n-grams, weighted by rarity.
    pub rare_spelling: f32,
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

/// A query, with what the lessons say of its pieces.
pub(super) struct Wording<'a> {
    spelling: &'a Spelling,
    target: &'a Vocabulary,
    lessons: f32,
    /// The pieces of the term that the query's own lesson pairs it with.
    own_partner: &'a [u32],
    gram_rarities: Vec<f32>,
    pieces: Vec<Piece>,
    /// The target term of each lesson that shares pieces with the query.
    teachers: FxHashMap<TermId, Pieces>,
    /// For a target piece, where its counts beside each of the query's pieces start.
    rows: FxHashMap<u32, usize>,
    counts: Vec<u8>,
}

#[derive(Clone, Copy)]
struct Piece {
    entry: Entry,
    /// Without those that are left out.
    lessons: f32,
    /// The lessons that each one counted stands for.
    sampling: f32,
}

impl<'a> Wording<'a> {
    pub fn new(spelling: &'a Spelling, own: Option<TermId>, lessons: &'a Lessons) -> Result<Self> {
        let (source, target) = (&lessons.source.vocabulary, &lessons.target.vocabulary);
        let partner = lessons.source.partner(own)?;
        let (mut pieces, mut teachers) = (Vec::new(), FxHashMap::<TermId, Pieces>::default());
        for (at, unit) in spelling.pieces.iter().enumerate() {
            let (entry, mut counted) = (source.entry(unit.key)?, 0);
            for &id in source.examples(entry)?.iter().filter(|&&id| Some(id) != partner) {
                *teachers.entry(id).or_default() |= 1 << at;
                counted += 1;
            }
            let lessons = entry.lessons.saturating_sub(partner.is_some().into()) as f32;
            pieces.push(Piece { entry, lessons, sampling: lessons / counted.max(1) as f32 });
        }
        let mut rows = FxHashMap::with_capacity_and_hasher(8 * teachers.len(), Default::default());
        let (mut counts, mut positions) = (Vec::new(), Vec::new());
        for (&id, &shared) in &teachers {
            positions.clear();
            positions.extend((0..pieces.len()).filter(|at| shared >> at & 1 == 1));
            for &key in target.pieces(id)? {
                let row = *rows.entry(key).or_insert_with(|| {
                    counts.resize(counts.len() + pieces.len(), 0);
                    counts.len() - pieces.len()
                });
                positions.iter().for_each(|at| counts[row + at] += 1);
            }
        }
        Ok(Wording {
            gram_rarities: rarities(&spelling.grams, source)?,
            own_partner: partner.map(|id| target.pieces(id)).transpose()?.unwrap_or_default(),
            lessons: lessons.source.habits.lessons,
            spelling,
            target,
            pieces,
            teachers,
            rows,
            counts,
        })
    }

    fn target_piece(&self, key: u32) -> Result<Piece> {
        let entry = self.target.entry(key)?;
        let own = self.own_partner.binary_search(&key).is_ok();
        Ok(Piece { entry, lessons: entry.lessons.saturating_sub(own.into()) as f32, sampling: 1.0 })
    }

    /// The target pieces that the query's translation most likely has.
    pub fn likely_pieces(&self) -> Result<Vec<(u32, f32)>> {
        let weights: Vec<f32> =
            self.pieces.iter().map(|piece| piece.sampling * damping(piece.lessons)).collect();
        let mut likely = Vec::new();
        for (&key, &row) in &self.rows {
            let counts = self.counts[row..].iter().zip(&weights);
            let together =
                counts.map(|(&count, weight)| f32::from(count) * weight).fold(0.0, f32::max);
            // The rest could only pass as one lesson's say-so, at the price of a look-up each.
            if together > 0.55 {
                likely.push((key, (together * damping(self.target_piece(key)?.lessons)).min(1.0)));
            }
        }
        likely.sort_unstable_by(|a, b| b.1.total_cmp(&a.1).then(a.0.cmp(&b.0)));
        likely.truncate(LIKELY_PIECES);
        Ok(likely)
    }

    /// `taught` says that the candidate is in a lesson, and not the query's own.
    pub fn compare(&self, id: TermId, other: &Spelling, taught: bool) -> Result<Comparison> {
        let own = self.spelling;
        let mut words = [vec![Word::default(); own.words], vec![Word::default(); other.words]];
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

        let shared = self.teachers.get(&id).copied().unwrap_or(0);
        let left_out: Vec<f32> =
            (0..own.pieces.len()).map(|at| f32::from((shared >> at & 1) as u8)).collect();
        let lessons: Vec<f32> =
            self.pieces.iter().zip(&left_out).map(|(piece, out)| piece.lessons - out).collect();
        let dampings: Vec<f32> = lessons.iter().map(|&lessons| damping(lessons)).collect();
        let mut best = vec![[0f32; 2]; own.pieces.len()];
        for &b in &other.pieces {
            let mut piece = self.target_piece(b.key)?;
            piece.lessons = (piece.lessons - f32::from(taught)).max(0.0);
            let (mut strongest, piece_damping) = ([0f32; 2], damping(piece.lessons));
            let counts =
                self.rows.get(&b.key).map_or(&[][..], |&row| &self.counts[row..][..best.len()]);
            for (at, &count) in counts.iter().enumerate().filter(|&(_, &count)| count > 0) {
                let (fewer, more) =
                    (lessons[at].min(piece.lessons), lessons[at].max(piece.lessons));
                let together =
                    ((f32::from(count) - left_out[at]) * self.pieces[at].sampling).min(fewer);
                let by_chance = fewer * more / self.lessons;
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
            words,
        })
    }

    /// The target terms of the lessons that best tie a word of the query to a word of a candidate.
    pub fn teachers(
        &self,
        word: usize,
        other: &Spelling,
        other_word: usize,
    ) -> Result<Vec<TermId>> {
        let positions = self.spelling.pieces.iter().enumerate();
        let of_word = positions.filter(|(_, piece)| usize::from(piece.word) == word);
        let own: Pieces = of_word.map(|(at, _)| 1 << at).sum();
        let mut found = Vec::new();
        for (&id, shared) in &self.teachers {
            let held = self.target.pieces(id)?;
            let pieces = other.pieces.iter().filter(|piece| usize::from(piece.word) == other_word);
            let opposite = pieces.filter(|piece| held.binary_search(&piece.key).is_ok()).count();
            let overlap = opposite * (shared & own).count_ones() as usize;
            found.extend((overlap > 0).then_some((std::cmp::Reverse(overlap), held.len(), id)));
        }
        found.sort_unstable();
        Ok(found.into_iter().map(|(.., id)| id).collect())
    }
}

fn rarities(grams: &[Unit], vocabulary: &Vocabulary) -> Result<Vec<f32>> {
    grams.iter().map(|gram| Ok(vocabulary.entry(gram.key)?.rarity)).collect()
}

fn add_piece(word: &mut Word, piece: Piece, [taught, implied]: [f32; 2]) {
    word.pieces += 1.0;
    word.weight += piece.entry.rarity;
    word.taught += taught;
    word.implied += implied;
    // The stored strength counts the lessons that are left out, which matters when they are few.
    word.expected += piece.entry.strongest * piece.lessons / (piece.lessons + 1.0);
}

fn average(word: &mut Word) {
    let pieces = word.pieces.max(1.0);
    word.weight = (word.weight / pieces).powi(2) * pieces.sqrt();
    word.spelt /= word.grams.max(f32::EPSILON);
    word.taught /= pieces;
    word.implied /= pieces;
    word.expected /= pieces;
}
