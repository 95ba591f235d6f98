//! Where a finding's words are in its segment.

use std::ops::Range;

use super::finding::{Finding, FindingKind};
use crate::term::{key, words};

/// The letters that an ending may take from a word's dictionary form.
const LONGEST_ENDING: usize = 2;
/// Shorter words are marked only where they stand as they are, or with a letter more.
const SHORTEST_STEM: usize = 4;

impl Finding {
    /// The bytes to mark in the source, and those in the translation.
    pub(crate) fn marks(&self) -> [Vec<Range<usize>>; 2] {
        let is_in_target = matches!(self.kind, FindingKind::Forbidden | FindingKind::Deprecated);
        let written = self.found.as_deref().or(is_in_target.then_some(&*self.term));
        [(&self.source, (!is_in_target).then_some(&*self.term)), (&self.target, written)]
            .map(|(text, phrase)| phrase.map_or(Vec::new(), |phrase| places(text, phrase)))
    }
}

/// The runs of words that spell a phrase or, if there is none, that inflect or contain its words.
fn places(text: &str, phrase: &str) -> Vec<Range<usize>> {
    let cut = |text: &str| {
        let all = words::tokens(text).into_iter().map(|at| (key::bare(&text[at.clone()]), at));
        Vec::from_iter(all.filter(|(word, _)| !word.is_empty()))
    };
    let (written, sought) = (cut(text), cut(phrase));
    let find = |fits: fn(&str, &str) -> bool| {
        let runs = written.windows(sought.len().max(1)).filter(|run| {
            !sought.is_empty() && run.iter().zip(&sought).all(|(own, word)| fits(&own.0, &word.0))
        });
        Vec::from_iter(runs.map(|run| run[0].1.start..run[run.len() - 1].1.end))
    };
    Some(find(|own, word| own == word))
        .filter(|all| !all.is_empty())
        .unwrap_or_else(|| find(is_form))
}

fn is_form(written: &str, word: &str) -> bool {
    let letters = word.chars().count();
    if letters < SHORTEST_STEM {
        return written.strip_prefix(word).is_some_and(|rest| rest.chars().count() <= 1);
    }
    let stem = word.chars().take((letters - LONGEST_ENDING).max(SHORTEST_STEM));
    written.contains(&String::from_iter(stem))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_term_is_marked_in_any_form() {
        for (text, phrase, marked) in [
            ("Grease the hubs of the hubbub.", "hub", vec!["hubs"]),
            ("Two Wind-Turbines", "wind turbine", vec!["Wind-Turbines"]),
            ("A rotor, and rotors", "rotor", vec!["rotor"]),
            ("Die Rotornaben", "Nabe", vec!["Rotornaben"]),
            ("更换轮毂", "轮毂", vec!["轮毂"]),
            ("a - b", "-", vec![]),
        ] {
            assert_eq!(
                Vec::from_iter(places(text, phrase).into_iter().map(|at| &text[at])),
                marked
            );
        }
    }
}
