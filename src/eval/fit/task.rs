//! A task folder.

use std::collections::{BTreeMap, BTreeSet};
use std::fs;
use std::path::Path;

use crate::error::{Error, IoContext, Result};
use crate::eval::reference::Reference;
use crate::format::Input;
use crate::term::{Concept, Lang};

const CONCEPTS: &str = "concepts.jsonl";

/// What an index is built of.
#[derive(Clone, Default, Hash)]
pub(super) struct Holdings {
    pub lists: [Vec<String>; 2],
    /// Listed terms that go into the index as concepts, each with its terms of either language.
    pub concepts: Vec<[Vec<String>; 2]>,
    /// Whether the target terms are spelt in a cipher.
    pub is_disguised: bool,
    pub is_fast: bool,
}

/// Two lists, and queries with their right answers, of which there may be none.
#[derive(Clone)]
pub(super) struct Task {
    pub name: String,
    pub languages: [Lang; 2],
    pub content: Holdings,
    pub answers: BTreeMap<String, Vec<String>>,
    /// The queries that a lookup is scored on.
    pub queries: Vec<String>,
    /// The listed terms whose partners are unknown, and which are therefore never asked.
    pub padding: BTreeSet<String>,
    /// The queries that say a stored term in other words.
    pub rewordings: BTreeSet<String>,
    /// Whether many source terms may mean one concept, which has many target terms.
    pub is_many_to_one: bool,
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
        let has = |file: &str| folder.join(file).exists();
        let lines = |file: &str| Input::new(folder.join(file)).queries();
        let any_lines = |file: &str| if has(file) { lines(file) } else { Ok(Vec::new()) };
        let lists = [lines("source.txt")?, lines("target.txt")?];
        let concepts = match has(CONCEPTS) {
            true => concepts(&folder.join(CONCEPTS))?,
            false => Vec::new(),
        };

        let queries = [lines("queries.txt")?, any_lines("absent.txt")?].concat();
        let padding = BTreeSet::from_iter(any_lines("padding.txt")?);
        let asked = queries.iter().chain(lists[0].iter().filter(|term| !padding.contains(*term)));
        let mut answers: BTreeMap<_, _> = asked.map(|query| (query.clone(), Vec::new())).collect();
        for file in ["lookup-gold.tsv", "align-gold.tsv"].into_iter().filter(|file| has(file)) {
            let reference = Reference::read(folder.join(file))?;
            answers.extend(reference.queries.into_iter().zip(reference.answers));
        }

        let (is_many_to_one, rewordings) = (!concepts.is_empty(), BTreeSet::new());
        let content = Holdings { lists, concepts, ..Holdings::default() };
        Ok(Task { name, languages, content, answers, queries, padding, rewordings, is_many_to_one })
    }

    /// The thesaurus or other source that the task comes from: the first word of its name.
    pub fn family(&self) -> &str {
        self.name.split('-').next().unwrap_or_default()
    }

    /// The answers of the other direction, in which the target terms are asked.
    pub fn answers_back(&self) -> BTreeMap<String, Vec<String>> {
        let Holdings { lists: [sources, targets], concepts, .. } = &self.content;
        let stored = BTreeSet::from_iter(sources);
        let in_concepts = BTreeSet::from_iter(concepts.iter().flat_map(|[_, terms]| terms));
        let asked = targets
            .iter()
            .filter(|term| !self.is_many_to_one && !in_concepts.contains(term))
            .filter(|term| !self.padding.contains(*term));
        let mut answers = BTreeMap::from_iter(asked.map(|term| (term.clone(), Vec::new())));
        for (query, right) in self.answers.iter().filter(|(query, _)| stored.contains(query)) {
            for term in right {
                answers.entry(term.clone()).and_modify(|right| right.push(query.clone()));
            }
        }
        answers
    }

    /// The source terms that are known to have a partner, each with its partners.
    pub fn partnered(&self) -> Vec<(String, Vec<String>)> {
        let targets = BTreeSet::from_iter(&self.content.lists[1]);
        let partners = |term: &String| {
            let listed = self.answers.get(term)?.iter().filter(|own| targets.contains(own));
            Some((term.clone(), Vec::from_iter(listed.cloned()))).filter(|own| !own.1.is_empty())
        };
        self.content.lists[0].iter().filter_map(partners).collect()
    }
}

/// Reads concepts that have terms of the target language alone.
fn concepts(path: &Path) -> Result<Vec<[Vec<String>; 2]>> {
    let text = fs::read_to_string(path).cannot("read", path)?;
    let concept = |line| {
        let concept: Concept = serde_json::from_str(line).map_err(|cause| {
            Error::invalid(format!("{} has a line that is no concept: {cause}", path.display()))
        })?;
        Ok([Vec::new(), concept.terms().iter().map(|term| term.text().to_owned()).collect()])
    };
    text.lines().map(concept).collect()
}
