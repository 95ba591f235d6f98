//! The queries that the fit asks of a host: the task's own, and others that are made from them.

use std::collections::BTreeSet;

use tantivy::DocId;

use super::task::{JudgedQuery, SearchTask};
use crate::term::words::{self, StopWords};

#[derive(Clone, Copy, Debug, PartialEq)]
pub(super) enum QueryKind {
    /// A query of the task, whose relevant documents are known.
    Judged,
    /// One word, which the host may well lack.
    Word,
    Excluded,
    Misspelt,
    Unfinished,
    /// A query in the documents' language.
    Native,
}

pub(super) struct FitQuery {
    pub kind: QueryKind,
    pub text: String,
    /// A word as it was typed, and as it was meant.
    pub meant: Option<[String; 2]>,
    pub translated: String,
    pub relevant: Vec<DocId>,
}

/// The content words of a task's queries.
pub(super) fn words_of(task: &SearchTask) -> BTreeSet<&str> {
    let stop_words = StopWords::new(&task.languages[0]);
    let words = task.queries.iter().flat_map(|query| words::bare(&query.text));
    words
        .filter(|word| {
            word.chars().all(char::is_alphabetic) && word.len() > 2 && !stop_words.has(word)
        })
        .collect()
}

/// So many of the task's queries, and about as many others. `foreign` has words of other hosts, and
/// `shared` the host's loan words and its false friends.
pub(super) fn draw(
    task: &SearchTask,
    count: usize,
    foreign: &[&str],
    shared: &[Vec<String>; 2],
) -> Vec<FitQuery> {
    let rng = &mut fastrand::Rng::with_seed(task.seed());
    let made = |kind, text: String| FitQuery {
        kind,
        text,
        meant: None,
        translated: String::new(),
        relevant: Vec::new(),
    };
    let (judged, own) =
        (&task.queries[..count.min(task.queries.len())], Vec::from_iter(words_of(task)));
    let mut all = Vec::new();
    for (at, JudgedQuery { text, translated, relevant }) in judged.iter().enumerate() {
        let (translated, relevant) = (translated.clone(), relevant.clone());
        let mut word =
            |words: &[&str]| rng.choice(words).map_or(String::new(), |word| word.to_string());
        let other = match at % 16 {
            0..4 => Some(made(QueryKind::Word, word(&own))),
            4..7 => Some(made(QueryKind::Word, word(foreign))),
            7 => Some(made(QueryKind::Word, nonsense(&word(foreign), &word(foreign)))),
            8 | 9 => excluding(text, rng).map(|text| made(QueryKind::Excluded, text)),
            10 | 11 => misspelt(text, rng).map(|(text, meant)| FitQuery {
                meant: Some(meant),
                ..made(QueryKind::Misspelt, text)
            }),
            12 | 13 => unfinished(text, rng).map(|(text, meant)| FitQuery {
                meant: Some(meant),
                ..made(QueryKind::Unfinished, text)
            }),
            14 => Some(made(QueryKind::Native, translated.clone())),
            _ => rng
                .choice(words::bare(&translated))
                .filter(|word| !shared.iter().any(|words| words.contains(&word.to_lowercase())))
                .map(|word| made(QueryKind::Native, word.to_owned())),
        };
        all.extend(other.filter(|query| !query.text.is_empty()));
        if at % 4 == 0
            && let Some(word) = rng.choice(&shared[usize::from(at % 12 != 0)])
        {
            all.push(made(QueryKind::Word, word.clone()));
        }
        all.push(FitQuery { translated, relevant, ..made(QueryKind::Judged, text.clone()) });
    }
    all
}

/// The query's first few words, of which the last is excluded.
fn excluding(query: &str, rng: &mut fastrand::Rng) -> Option<String> {
    let mut words: Vec<&str> = words::bare(query)
        .into_iter()
        .filter(|word| word.len() > 2)
        .take(rng.usize(2..=3))
        .collect();
    let excluded = words.pop()?;
    Some(format!("{} -{excluded}", words.join(" ")))
}

/// A word that sounds like a brand, and means nothing.
fn nonsense(a: &str, b: &str) -> String {
    a.chars().rev().take(3).chain(b.chars().skip(1).take(4)).collect::<String>().to_lowercase()
}

/// The query's first few words, with one letter of a long one doubled, dropped, swapped or changed.
fn misspelt(query: &str, rng: &mut fastrand::Rng) -> Option<(String, [String; 2])> {
    let words: Vec<&str> = words::bare(query).into_iter().take(rng.usize(1..=4)).collect();
    let meant = *words
        .iter()
        .rfind(|word| word.chars().count() >= 6 && word.chars().all(char::is_lowercase))?;
    let mut letters: Vec<char> = meant.chars().collect();
    let at = rng.usize(1..letters.len() - 1);
    match rng.u8(..4) {
        0 => letters.insert(at, letters[at]),
        1 => _ = letters.remove(at),
        2 => letters.swap(at, at + 1),
        _ => letters[at] = letters[rng.usize(..letters.len())],
    }
    let typed = String::from_iter(letters);
    (typed != meant).then(|| (words.join(" ").replace(meant, &typed), [typed, meant.to_owned()]))
}

/// The query's first few words, of which the last is mostly cut short.
fn unfinished(query: &str, rng: &mut fastrand::Rng) -> Option<(String, [String; 2])> {
    let mut words: Vec<&str> = words::bare(query).into_iter().take(rng.usize(1..=3)).collect();
    let meant = words.pop().filter(|word| word.chars().count() >= 4)?;
    let typed: String = meant.chars().take(rng.usize(3..=meant.chars().count() + 1)).collect();
    words.push(&typed);
    Some((words.join(" "), [typed.clone(), meant.to_owned()]))
}
