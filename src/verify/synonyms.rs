//! Finds the terms that are translated by several synonyms.

use std::cmp::Reverse;

use rustc_hash::FxHashMap;

use super::report::finding::FindingKind;
use super::segment::checker::{Departure, SynonymChoice};
use super::segment::requirements::Rendering;
use crate::term::Status;

/// The language of the translations, the source term and its concept.
type Sense<'a> = (&'a str, &'a str, &'a str);

/// For each choice, a finding if other segments have a better or commoner synonym. Each choice comes
/// with the language of its translation.
pub(super) fn departures(choices: &[(&str, &SynonymChoice)]) -> Vec<Option<Departure>> {
    let mut counts = FxHashMap::<(Sense<'_>, &str), (usize, usize, &Rendering)>::default();
    for &(lang, choice) in choices {
        for &(at, _) in &choice.used {
            let (sense, rendering) = sense(lang, choice, at);
            counts.entry((sense, &rendering.text)).or_insert((0, at, rendering)).0 += 1;
        }
    }
    let mut ranked = Vec::from_iter(counts);
    ranked.sort_by_key(|&((_, text), (count, at, own))| {
        Reverse((Status::precedence(own.status), Reverse(count), at, text))
    });
    let usual: FxHashMap<Sense<'_>, &str> = ranked.into_iter().map(|(key, _)| key).collect();

    let departure = |&(lang, choice): &(&str, &SynonymChoice)| {
        let usual_for = |at: usize| {
            let (sense, own) = sense(lang, choice, at);
            usual.get(&sense).copied().filter(|&usual| usual != own.text).map(str::to_owned)
        };
        let expected =
            choice.used.iter().map(|&(at, _)| usual_for(at)).collect::<Option<Vec<String>>>()?;
        Some(Departure {
            kind: FindingKind::Inconsistent,
            term: choice.requirement.term.clone(),
            expected: expected.into_iter().take(1).collect(),
            found: choice.used.first().map(|(_, written)| written.clone()),
        })
    };
    choices.iter().map(departure).collect()
}

fn sense<'a>(lang: &'a str, choice: &'a SynonymChoice, at: usize) -> (Sense<'a>, &'a Rendering) {
    let rendering = &choice.requirement.renderings[at];
    let concept = rendering.concept.as_deref().unwrap_or(&rendering.text);
    ((lang, &choice.requirement.term, concept), rendering)
}
