//! Smaller tasks cut from a whole one, which stand for the lists that users bring.

use std::collections::{BTreeMap, BTreeSet};

use fastrand::Rng;

use super::memo::disguise;
use super::task::Task;
use crate::rank::Overlap;

/// The cuts that get a random overlap, as a number of cuts and the concepts in each.
const SIZES: [(usize, usize); 3] = [(6, 30), (3, 120), (2, 600)];
const LEAST_OVERLAP: f32 = 0.05;
/// The concepts of a long cut. Only a task of at least as many is disguised.
const LONG: usize = 2500;
/// The share of a cut's concepts that is in neither list.
const UNLISTED: f32 = 0.1;

impl Task {
    pub fn cuts(&self, rng: &mut Rng) -> Vec<Task> {
        let mut cuts = Vec::new();
        for size in SIZES.into_iter().flat_map(|(count, size)| std::iter::repeat_n(size, count)) {
            cuts.push(self.cut(size, overlap_up_to(1.0, rng), rng));
        }
        cuts.push(self.cut(LONG, overlap_up_to(0.3, rng), rng));
        cuts.push(self.cut(300, overlap_up_to(1.0, rng), rng).polluted(rng));
        cuts.push(self.cut(300, overlap_up_to(0.8, rng), rng).fragmented(rng));
        for size in [20, 20, 250] {
            let mut cut = self.cut(size, Overlap::USUAL, rng);
            cut.answers.retain(|query, _| cut.lists[0].contains(query));
            cut.lists[0].clear();
            cuts.push(if rng.bool() { cut.polluted(rng) } else { cut });
        }
        if self.pairs().count() >= LONG && self.languages.iter().all(|lang| lang.as_str() != "zh") {
            cuts.push(self.cut(LONG, Overlap::USUAL, rng).disguised());
        }
        cuts
    }

    fn pairs(&self) -> impl Iterator<Item = (&String, &Vec<String>)> {
        self.answers.iter().filter(|(_, right)| !right.is_empty())
    }

    /// Cuts `size` concepts into two lists with about this overlap. Unseen queries have an answer
    /// as often as stored ones do.
    fn cut(&self, size: usize, overlap: Overlap, rng: &mut Rng) -> Task {
        let all: Vec<_> = self.pairs().collect();
        // Neighbours in the alphabet are near-duplicates, as the terms of one topic are.
        let mut concepts: Vec<_> = match rng.u8(..3) {
            0 => all[rng.usize(..=all.len().saturating_sub(size))..].iter().take(size).collect(),
            _ => rng.choose_multiple(&all, size),
        };
        rng.shuffle(&mut concepts);
        let (unlisted, listed) = concepts.split_at((UNLISTED * concepts.len() as f32) as usize);
        let both = listed.len() as f32 / (1.0 / overlap.source + 1.0 / overlap.target - 1.0);
        let (sources, target_only) =
            listed.split_at(((both / overlap.source) as usize).min(listed.len()));
        let targets = sources.iter().take(both.round() as usize).chain(target_only);
        let lists = [
            sources.iter().map(|(query, _)| String::clone(query)).collect(),
            targets.map(|(_, right)| right[0].clone()).collect(),
        ];
        let unseen = f32::min(
            target_only.len() as f32 / overlap.source,
            unlisted.len() as f32 / (1.0 - overlap.source),
        );
        let answerable = target_only.iter().take((unseen * overlap.source).round() as usize);
        let others = unlisted.iter().take((unseen * (1.0 - overlap.source)).round() as usize);
        let asked = sources.iter().chain(answerable).chain(others);
        let answers: BTreeMap<_, _> =
            asked.map(|&&(query, right)| (query.clone(), right.clone())).collect();
        let (name, languages) = (self.name.clone(), self.languages.clone());
        Task { name, languages, lists, answers, queries: Vec::new(), is_disguised: false }
    }

    /// Copies some queries into the target list untranslated, as happens in real documents.
    fn polluted(mut self, rng: &mut Rng) -> Task {
        self.lists[1].extend(self.answers.keys().filter(|_| rng.f32() < 0.15).cloned());
        self
    }

    /// Adds translations that lack their first or last word, as extracted phrases often do.
    fn fragmented(mut self, rng: &mut Rng) -> Task {
        let right = || self.answers.values().flatten();
        let whole: BTreeSet<String> = right().map(|term| term.to_lowercase()).collect();
        for term in right() {
            let fragment = match rng.bool() {
                true => term.split_once(' ').map(|(_, rest)| rest),
                false => term.rsplit_once(' ').map(|(start, _)| start),
            };
            if let Some(fragment) = fragment.filter(|own| !whole.contains(&own.to_lowercase())) {
                self.lists[1].push(fragment.to_owned());
            }
        }
        self
    }

    /// Disguises the spelling of the target terms, as if their language had no word in common with
    /// the source. Their vectors stay the same.
    fn disguised(mut self) -> Task {
        for term in self.lists[1].iter_mut().chain(self.answers.values_mut().flatten()) {
            *term = disguise(term);
        }
        Task { is_disguised: true, ..self }
    }
}

/// A random overlap, in which one list may be up to about twice as long as the other.
fn overlap_up_to(most: f32, rng: &mut Rng) -> Overlap {
    let source = LEAST_OVERLAP + rng.f32() * (most - LEAST_OVERLAP);
    Overlap { source, target: (source * (1.3 * rng.f32() - 0.8).exp()).min(1.0) }
}
