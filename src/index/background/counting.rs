//! Counts which words translate which, in a dictionary's entries and a memory's segments alike.
//!
//! A short entry counts whole. The words of longer ones are paired by competitive linking (Melamed
//! 2000): within a segment, the two words that most often stand together take each other first.

use std::collections::BTreeMap;

use rustc_hash::FxHashMap;

use crate::store::{BackgroundRows, SenseRow, key_hash};
use crate::term::key::{self, Keys};
use crate::term::{Lang, words};

/// The most words of an entry that counts whole, and of a segment whose words are linked.
const LONGEST_ENTRY: usize = 3;
const LONGEST_SEGMENT: usize = 23;
/// Two words are a pair once they are linked this often, and stand together in this share of their
/// segments. Once may be chance.
const FEWEST_LINKS: u32 = 2;
const LEAST_DICE: f32 = 0.06;

type TextId = u32;
type StemId = u32;

/// A word or a short phrase, in one spelling and one language.
struct CountedText {
    text: String,
    stem: StemId,
    form: u32,
}

#[derive(Default)]
struct LanguagePairCounts {
    entries: FxHashMap<[TextId; 2], u32>,
    segments: Vec<[Box<[TextId]>; 2]>,
}

#[derive(Default)]
pub(super) struct PairCounter {
    texts: Vec<CountedText>,
    text_ids: BTreeMap<Lang, FxHashMap<String, TextId>>,
    /// The hash of each stem.
    stems: Vec<[u32; 2]>,
    stem_ids: FxHashMap<[u32; 2], StemId>,
    pairs: BTreeMap<[Lang; 2], LanguagePairCounts>,
}

impl PairCounter {
    /// Counts a text and its translation.
    pub fn add(&mut self, mut languages: [&Lang; 2], mut texts: [&str; 2]) {
        if languages[0] > languages[1] {
            languages.reverse();
            texts.reverse();
        }
        let words = texts.map(words::bare);
        let [shorter, longer] =
            [usize::min, usize::max].map(|pick| pick(words[0].len(), words[1].len()));
        if shorter == 0 || longer > LONGEST_SEGMENT {
            return;
        }
        let whole = |side: usize| {
            texts[side].trim_matches(|c: char| !c.is_alphanumeric() && !key::is_letter(c))
        };
        let entry = (longer <= LONGEST_ENTRY)
            .then(|| [0, 1].map(|side| self.text_id(whole(side), languages[side])));
        let mut word_ids = |side: usize| {
            words[side].iter().map(|word| self.text_id(word, languages[side])).collect()
        };
        let segment = (shorter > 1).then(|| [word_ids(0), word_ids(1)]);
        let counts = self.pairs.entry(languages.map(Lang::clone)).or_default();
        counts.segments.extend(segment);
        if let Some(entry) = entry {
            *counts.entries.entry(entry).or_default() += 1;
        }
    }

    fn text_id(&mut self, text: &str, lang: &Lang) -> TextId {
        if let Some(&id) = self.text_ids.get(lang).and_then(|ids| ids.get(text)) {
            return id;
        }
        let Keys { stemmed, folded, canonical, .. } = Keys::new(text, lang);
        let stem = *self.stem_ids.entry(key_hash(lang, &stemmed)).or_insert_with_key(|&hash| {
            self.stems.push(hash);
            self.stems.len() as StemId - 1
        });
        self.texts.push(CountedText { text: canonical, stem, form: key_hash(lang, &folded)[0] });
        let id = self.texts.len() as TextId - 1;
        self.text_ids.entry(lang.clone()).or_default().insert(text.to_owned(), id);
        id
    }

    fn stems_of(&self, pair: [TextId; 2]) -> [StemId; 2] {
        pair.map(|text| self.texts[text as usize].stem)
    }

    /// How often each two words of the segments were linked.
    fn link(&self, segments: &[[Box<[TextId]>; 2]]) -> FxHashMap<[TextId; 2], u32> {
        let cells = |[left, right]: &[Box<[TextId]>; 2]| {
            let width = right.len();
            (0..left.len()).flat_map(move |i| (0..width).map(move |j| [i, j]))
        };
        let (mut alone, mut together) =
            (vec![0u32; self.stems.len()], FxHashMap::<_, u32>::default());
        for segment @ [left, right] in segments {
            let mut pairs =
                Vec::from_iter(cells(segment).map(|[i, j]| self.stems_of([left[i], right[j]])));
            let mut stems = Vec::from_iter(
                left.iter().chain(right).map(|&word| self.texts[word as usize].stem),
            );
            pairs.sort_unstable();
            pairs.dedup();
            stems.sort_unstable();
            stems.dedup();
            pairs.into_iter().for_each(|pair| *together.entry(pair).or_default() += 1);
            stems.into_iter().for_each(|stem| alone[stem as usize] += 1);
        }
        together.retain(|_, count| *count >= FEWEST_LINKS);

        let (mut links, mut of_stems) =
            (FxHashMap::<_, u32>::default(), FxHashMap::<_, u32>::default());
        for segment @ [left, right] in segments {
            let dice = |[i, j]: [usize; 2]| {
                let stems @ [a, b] = self.stems_of([left[i], right[j]]);
                let dice = 2.0 * *together.get(&stems)? as f32
                    / (alone[a as usize] + alone[b as usize]) as f32;
                (dice >= LEAST_DICE).then_some((dice, [i, j]))
            };
            let mut ranked: Vec<_> = cells(segment).filter_map(dice).collect();
            ranked.sort_by(|a, b| b.0.total_cmp(&a.0));
            let mut is_taken = [[false; LONGEST_SEGMENT]; 2];
            for (_, [i, j]) in ranked {
                if !is_taken[0][i] && !is_taken[1][j] {
                    (is_taken[0][i], is_taken[1][j]) = (true, true);
                    *links.entry([left[i], right[j]]).or_default() += 1;
                    *of_stems.entry(self.stems_of([left[i], right[j]])).or_default() += 1;
                }
            }
        }
        links.retain(|&pair, _| of_stems[&self.stems_of(pair)] >= FEWEST_LINKS);
        links
    }

    pub fn finish(mut self) -> BackgroundRows {
        let (mut rows, mut places) =
            (BackgroundRows::default(), FxHashMap::<TextId, u32>::default());
        for (languages, LanguagePairCounts { mut entries, segments }) in
            std::mem::take(&mut self.pairs)
        {
            self.link(&segments)
                .into_iter()
                .for_each(|(pair, count)| *entries.entry(pair).or_default() += count);
            let (mut alone, mut together) =
                (vec![0u32; self.stems.len()], FxHashMap::<_, u32>::default());
            for (&pair, count) in &entries {
                *together.entry(self.stems_of(pair)).or_default() += count;
                self.stems_of(pair).into_iter().for_each(|stem| alone[stem as usize] += count);
            }
            // Of a stem's spellings, the commonest stands for the others.
            let mut pairs = Vec::from_iter(entries);
            pairs.sort_unstable_by_key(|&(pair, count)| (std::cmp::Reverse(count), pair));
            for [from, to] in [[0, 1], [1, 0]] {
                let (mut senses, mut seen) = (Vec::new(), rustc_hash::FxHashSet::default());
                for &(pair, _) in &pairs {
                    let [source, target] = [from, to].map(|side| &self.texts[pair[side] as usize]);
                    if !seen.insert((source.stem, source.form, target.stem)) {
                        continue;
                    }
                    let text = *places.entry(pair[to]).or_insert_with(|| {
                        rows.texts.push(target.text.clone());
                        rows.texts.len() as u32 - 1
                    });
                    let count = together[&self.stems_of(pair)] as f32;
                    let shares =
                        [source, target].map(|side| count / alone[side.stem as usize] as f32);
                    senses.push(SenseRow {
                        stem: self.stems[source.stem as usize],
                        form: source.form,
                        text,
                        shares,
                    });
                }
                senses.sort_by_key(|row| row.stem);
                rows.senses.insert([languages[from].clone(), languages[to].clone()], senses);
            }
        }
        rows
    }
}
