//! A task folder, and smaller tasks cut from it.

use std::collections::{BTreeMap, BTreeSet};
use std::path::Path;

use crate::error::{Error, Result};
use crate::eval::reference::Reference;
use crate::format::Input;
use crate::term::Lang;

/// Two unpaired lists, and queries with their right answers, of which there may be none.
#[derive(Clone)]
pub(super) struct Task {
    pub name: String,
    pub languages: [Lang; 2],
    pub lists: [Vec<String>; 2],
    pub answers: BTreeMap<String, Vec<String>>,
    /// Whether `answers` covers every source term.
    pub is_complete: bool,
    /// The queries that a lookup is scored on.
    pub queries: Vec<String>,
}

impl Task {
    pub fn read(folder: &Path) -> Result<Task> {
        let name = folder.file_name().unwrap_or_default().to_string_lossy().into_owned();
        let [to, from, ..] = name.rsplit('-').collect::<Vec<_>>()[..] else {
            return Err(Error::invalid(format!(
                "{name} must end in its languages, as in terms-en-fr"
            )));
        };
        let lines = |file: &str| Input::new(folder.join(file)).queries();
        let has = |file: &str| folder.join(file).exists();
        let (lists, is_complete) =
            ([lines("source.txt")?, lines("target.txt")?], has("align-gold.tsv"));

        let mut queries = lines("queries.txt")?;
        queries.extend(if has("absent.txt") { lines("absent.txt")? } else { Vec::new() });
        let asked = queries.iter().chain(lists[0].iter().filter(|_| is_complete));
        let mut answers: BTreeMap<_, _> = asked.map(|query| (query.clone(), Vec::new())).collect();
        for file in ["lookup-gold.tsv", "align-gold.tsv"].into_iter().filter(|file| has(file)) {
            let reference = Reference::read(folder.join(file))?;
            answers.extend(reference.queries.into_iter().zip(reference.answers));
        }
        Ok(Task {
            languages: [from.parse()?, to.parse()?],
            name,
            lists,
            answers,
            is_complete,
            queries,
        })
    }

    /// The other direction. Only the terms whose answers are sure are asked.
    pub fn reversed(&self) -> Task {
        let stored: BTreeSet<&String> = self.lists[0].iter().collect();
        let asked = self.lists[1].iter().filter(|_| self.is_complete);
        let mut answers: BTreeMap<_, Vec<_>> =
            asked.map(|term| (term.clone(), Vec::new())).collect();
        for (query, right) in self.answers.iter().filter(|(query, _)| stored.contains(query)) {
            right
                .iter()
                .for_each(|term| answers.entry(term.clone()).or_default().push(query.clone()));
        }
        let [source, target] = self.lists.clone();
        let [from, to] = self.languages.clone();
        Task { languages: [to, from], lists: [target, source], answers, ..self.clone() }
    }

    /// Copies a share of the queries into the target list, untranslated, as happens to lists that
    /// come from real documents.
    pub fn polluted(mut self, share: f32, rng: &mut fastrand::Rng) -> Task {
        let copies = self.answers.keys().filter(|_| rng.f32() < share);
        self.lists[1].extend(copies.cloned());
        self
    }

    /// Disguises the spelling of the target terms, as if their language had no word in common with
    /// the source. Their vectors stay the same.
    pub fn disguised(mut self) -> Task {
        for term in self.lists[1].iter_mut().chain(self.answers.values_mut().flatten()) {
            *term = super::memo::disguise(term);
        }
        self
    }

    /// About `size` of the pairs. `shares` are the chances that each side of one is stored.
    pub fn sample(&self, size: usize, shares: [f32; 2], rng: &mut fastrand::Rng) -> Task {
        let pairs = self.answers.iter().filter(|(_, right)| !right.is_empty());
        let (mut lists, mut answers) = ([Vec::new(), Vec::new()], BTreeMap::new());
        for (query, right) in rng.choose_multiple(pairs, size) {
            lists[0].extend((rng.f32() < shares[0]).then(|| query.clone()));
            lists[1].extend(right.first().filter(|_| rng.f32() < shares[1]).cloned());
            answers.insert(query.clone(), right.clone());
        }
        let (name, languages) = (self.name.clone(), self.languages.clone());
        Task { name, languages, lists, answers, is_complete: true, queries: Vec::new() }
    }
}
