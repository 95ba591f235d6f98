//! A task folder.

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
    /// The queries that a lookup is scored on.
    pub queries: Vec<String>,
    /// Whether the target terms are spelt in a cipher.
    pub is_disguised: bool,
}

/// A task folder's name, and the two languages that it ends in.
pub(super) fn named_languages(folder: &Path) -> Result<(String, [Lang; 2])> {
    let name = folder.file_name().unwrap_or_default().to_string_lossy().into_owned();
    let [to, from, ..] = name.rsplit('-').collect::<Vec<_>>()[..] else {
        return Err(Error::invalid(format!("{name} must end in its languages, as in terms-en-fr")));
    };
    let languages = [from.parse()?, to.parse()?];
    Ok((name, languages))
}

impl Task {
    pub fn read(folder: &Path) -> Result<Task> {
        let (name, languages) = named_languages(folder)?;
        let lines = |file: &str| Input::new(folder.join(file)).queries();
        let has = |file: &str| folder.join(file).exists();
        let lists = [lines("source.txt")?, lines("target.txt")?];

        let mut queries = lines("queries.txt")?;
        if has("absent.txt") {
            queries.extend(lines("absent.txt")?);
        }
        let asked = queries.iter().chain(&lists[0]);
        let mut answers: BTreeMap<_, _> = asked.map(|query| (query.clone(), Vec::new())).collect();
        for file in ["lookup-gold.tsv", "align-gold.tsv"].into_iter().filter(|file| has(file)) {
            let reference = Reference::read(folder.join(file))?;
            answers.extend(reference.queries.into_iter().zip(reference.answers));
        }

        Ok(Task { languages, name, lists, answers, queries, is_disguised: false })
    }

    /// The thesaurus or other source that the task comes from: the first word of its name.
    pub fn family(&self) -> &str {
        self.name.split('-').next().unwrap_or_default()
    }

    /// The other direction, in which every target term is asked.
    pub fn reversed(&self) -> Task {
        let stored: BTreeSet<&String> = self.lists[0].iter().collect();
        let mut answers: BTreeMap<_, Vec<_>> =
            self.lists[1].iter().map(|term| (term.clone(), Vec::new())).collect();
        for (query, right) in self.answers.iter().filter(|(query, _)| stored.contains(query)) {
            for term in right {
                answers.entry(term.clone()).and_modify(|right| right.push(query.clone()));
            }
        }
        let [source, target] = self.lists.clone();
        let [from, to] = self.languages.clone();
        Task { languages: [to, from], lists: [target, source], answers, ..self.clone() }
    }

    /// The share of the source terms that have a partner, if there are any.
    pub fn partnered(&self) -> Option<f32> {
        let targets: BTreeSet<&String> = self.lists[1].iter().collect();
        let answers = self.lists[0].iter().filter_map(|term| self.answers.get(term));
        let partnered = answers.filter(|right| right.iter().any(|term| targets.contains(term)));
        (!self.lists[0].is_empty()).then(|| partnered.count() as f32 / self.lists[0].len() as f32)
    }
}
