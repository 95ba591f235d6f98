//! Smaller tasks cut from a whole one, which stand for the lists that users bring.

use std::collections::{BTreeMap, BTreeSet};

use fastrand::Rng;

use super::memo::disguise;
use super::task::{Holdings, Task};
use crate::rank::Overlap;

/// The cuts that get a random overlap, as a number of cuts and the concepts in each.
const SIZES: [(usize, usize); 3] = [(6, 30), (3, 120), (2, 600)];
const LEAST_OVERLAP: f32 = 0.05;
/// The concepts of a long cut. Only a task of at least as many is disguised.
const LONG: usize = 2500;
/// The share of a cut's concepts that is in neither list.
const UNLISTED: f32 = 0.1;
/// The shares of the listed terms and of a glossary's that are asked in other words too.
const REWORDED: [f32; 2] = [0.05, 0.7];
/// The share of a cut's queries that is nonsense.
const NONSENSE: f32 = 0.02;
/// A task with more pairs is there for its length, and is not cut.
const MOST_CUT: usize = 10_000;

impl Task {
    pub fn cuts(&self, rng: &mut Rng) -> Vec<Task> {
        let cuts = match () {
            () if !self.padding.is_empty() => self.padded_cuts(rng),
            () if self.is_many_to_one => self.concept_cuts(rng),
            () if self.pairs().count() > MOST_CUT => Vec::new(),
            () => self.list_cuts(rng),
        };
        cuts.into_iter().map(|cut| cut.asked_loosely(rng)).collect()
    }

    /// A sparse cut among the same padding, and the whole as a fast index.
    fn padded_cuts(&self, rng: &mut Rng) -> Vec<Task> {
        let mut sparse = self.cut(usize::MAX, overlap_up_to(0.3, rng), rng);
        for (own, all) in sparse.content.lists.iter_mut().zip(&self.content.lists) {
            own.extend(all.iter().filter(|term| self.padding.contains(*term)).cloned());
        }
        let content = Holdings { is_fast: true, ..self.content.clone() };
        vec![sparse, Task { content, ..self.clone() }]
    }

    /// The concepts as a plain list, with a short source list, with few terms each, and as a glossary.
    fn concept_cuts(&self, rng: &mut Rng) -> Vec<Task> {
        let mut short = self.clone();
        short.content.lists[0].retain(|_| rng.f32() < 0.25);
        short.answers.retain(|query, _| short.content.lists[0].contains(query) || rng.f32() < 0.2);
        let mut cuts = vec![self.clone(), short.clone()];
        cuts.iter_mut().for_each(|flat| flat.content.concepts.clear());
        cuts.push(short);
        for (size, terms) in [(40, 30), (300, 1), (300, 3), (300, 2)] {
            let mut cut = self.clone();
            let Holdings { lists, concepts, .. } = &mut cut.content;
            *concepts = rng.choose_multiple(concepts.drain(..), size);
            concepts.iter_mut().for_each(|[_, own]| own.truncate(terms));
            lists[1] = concepts.iter().flat_map(|[_, own]| own).cloned().collect();
            let others = 0.2 * size as f32 / self.content.concepts.len() as f32;
            let is_listed = |right: &[String]| right.iter().any(|own| lists[1].contains(own));
            cut.answers.retain(|_, right| is_listed(right) || rng.f32() < others);
            lists[0].retain(|term| cut.answers.contains_key(term));
            cuts.push(cut);
        }
        let glossary = cuts.pop().map(|cut| cut.approving(0.5, rng).without_lists());
        cuts.into_iter().chain(glossary).collect()
    }

    fn list_cuts(&self, rng: &mut Rng) -> Vec<Task> {
        let mut cuts = Vec::new();
        for size in SIZES.into_iter().flat_map(|(count, size)| std::iter::repeat_n(size, count)) {
            cuts.push(self.cut(size, overlap_up_to(1.0, rng), rng));
        }
        cuts.push(self.cut(LONG, overlap_up_to(0.3, rng), rng));
        cuts.push(self.cut(300, overlap_up_to(1.0, rng), rng).polluted(rng));
        cuts.push(self.cut(300, overlap_up_to(0.8, rng), rng).fragmented(rng));
        let source = overlap_up_to(1.0, rng).source;
        cuts.push(self.cut(LONG, Overlap { source, target: source / 15.0 }, rng));
        cuts.push(self.cut(500, overlap_up_to(0.7, rng), rng).approving(rng.f32().sqrt(), rng));
        for size in [20, 150] {
            cuts.push(self.cut(size, Overlap::USUAL, rng).approving(1.0, rng).without_lists());
        }
        for size in [20, 20, 250] {
            let mut cut = self.cut(size, Overlap::USUAL, rng);
            cut.answers.retain(|query, _| cut.content.lists[0].contains(query));
            cut.content.lists[0].clear();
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
            _ => rng.choose_multiple(&all, size.min(all.len())),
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
        let content = Holdings { lists, ..Holdings::default() };
        Task { content, answers, queries: Vec::new(), ..self.clone() }
    }

    /// Makes a glossary of this share of the pairs.
    fn approving(mut self, share: f32, rng: &mut Rng) -> Task {
        let pairs = self.partnered().into_iter().filter(|_| rng.f32() < share);
        self.content.concepts = pairs.map(|(source, targets)| [vec![source], targets]).collect();
        self
    }

    fn without_lists(mut self) -> Task {
        let Holdings { lists, concepts, .. } = &mut self.content;
        *lists = [0, 1].map(|side| concepts.iter().flat_map(|own| own[side].clone()).collect());
        self
    }

    /// Adds nonsense, and stored terms in other words. A glossary's own terms need no ranking.
    fn asked_loosely(mut self, rng: &mut Rng) -> Task {
        let Holdings { lists: [sources, _], concepts, .. } = &self.content;
        let approved = BTreeSet::from_iter(concepts.iter().flat_map(|[own, _]| own));
        for term in sources.iter().filter(|_| self.languages[0].as_str() == "en") {
            if rng.f32() < REWORDED[usize::from(approved.contains(term))]
                && let Some(right) = self.answers.get(term).cloned()
                && let Some(query) = reworded(term, rng)
                && !self.answers.contains_key(&query)
            {
                self.rewordings.insert(query.clone());
                self.answers.insert(query, right);
            }
        }
        self.answers.retain(|query, _| !approved.contains(query));
        for _ in 0..(NONSENSE * self.answers.len() as f32 + rng.f32()) as usize {
            let letters = (0..rng.usize(4..10)).map(|_| rng.lowercase());
            self.answers.entry(letters.collect()).or_default();
        }
        self
    }

    /// Copies some queries into the target list untranslated, as happens in real documents.
    fn polluted(mut self, rng: &mut Rng) -> Task {
        self.content.lists[1].extend(self.answers.keys().filter(|_| rng.f32() < 0.15).cloned());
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
                self.content.lists[1].push(fragment.to_owned());
            }
        }
        self
    }

    /// Disguises the spelling of the target terms, as if their language had no word in common with
    /// the source. Their vectors stay the same.
    fn disguised(mut self) -> Task {
        for term in self.content.lists[1].iter_mut().chain(self.answers.values_mut().flatten()) {
            *term = disguise(term);
        }
        self.content.is_disguised = true;
        self
    }
}

/// An English term with its words in another order, if it has several.
fn reworded(term: &str, rng: &mut Rng) -> Option<String> {
    if let Some((head, rest)) = term.split_once(" of ") {
        return Some(format!("{} {head}", rest.trim_start_matches("the ")));
    }
    let (rest, head) = term.rsplit_once(' ')?;
    Some(format!("{head}{}{rest}", rng.choice([" of the ", " of ", " for ", ", "])?))
}

/// A random overlap, in which one list may be up to about twice as long as the other.
fn overlap_up_to(most: f32, rng: &mut Rng) -> Overlap {
    let source = LEAST_OVERLAP + rng.f32() * (most - LEAST_OVERLAP);
    Overlap { source, target: (source * (1.3 * rng.f32() - 0.8).exp()).min(1.0) }
}
