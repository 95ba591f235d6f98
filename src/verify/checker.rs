//! Checks one segment.

use std::ops::Range;
use std::sync::Arc;

use super::finding::FindingKind;
use super::forms::{Lexer, TextWord};
use super::memo::TextMemo;
use super::prose;
use super::requirements::{Ban, Rendering, Requirement};
use super::spotter::Spotter;
use crate::error::Result;
use crate::index::Pair;

/// For one pair of languages. It remembers what it has read of the termbase.
pub(super) struct Checker {
    pub pair: Pair,
    pub lexer: Lexer,
    spotters: [Spotter; 2],
    requirements: TextMemo<Option<Arc<Requirement>>>,
    bans: TextMemo<Option<Arc<Ban>>>,
}

/// A finding, without its place.
pub(super) struct Departure {
    pub kind: FindingKind,
    pub term: String,
    pub expected: Vec<String>,
    pub found: Option<String>,
}

/// The approved translations that a segment has for a term with several, each as it is written.
pub(super) struct SynonymChoice {
    pub requirement: Arc<Requirement>,
    pub used: Vec<(usize, String)>,
}

#[derive(Default)]
pub(super) struct Checked {
    pub terms: usize,
    pub departures: Vec<Departure>,
    pub choices: Vec<SynonymChoice>,
}

/// A term of the source, and what the target makes of it.
struct SourceTerm {
    requirement: Arc<Requirement>,
    ranges: Vec<Range<usize>>,
    /// The position of each rendering that the target has, and where.
    rendered: Vec<(usize, Range<usize>)>,
}

impl SourceTerm {
    fn rendered(&self) -> impl Iterator<Item = (&Rendering, &Range<usize>)> {
        self.rendered.iter().map(|(at, range)| (&self.requirement.renderings[*at], range))
    }

    fn is_met(&self) -> bool {
        self.rendered().any(|(rendering, _)| rendering.is_approved())
    }
}

impl Checker {
    pub fn new(pair: Pair) -> Checker {
        Checker {
            lexer: Lexer::new(pair.target()),
            pair,
            spotters: Default::default(),
            requirements: TextMemo::default(),
            bans: TextMemo::default(),
        }
    }

    pub fn check(&self, texts: [&str; 2]) -> Result<Checked> {
        let [source, target] = prose::without_markup(texts);
        let mut terms = self.source_terms(&prose::without_code(&source, &target))?;
        let words = if terms.is_empty() { Vec::new() } else { self.lexer.words(&target) };
        terms.iter_mut().for_each(|term| term.rendered = self.rendered(&term.requirement, &words));

        let mut checked = Checked { terms: terms.len(), ..Checked::default() };
        let blamed =
            self.add_banned(&prose::without_code(&target, &source), &terms, &mut checked)?;
        for (_, term) in terms.iter().enumerate().filter(|(at, _)| !blamed.contains(at)) {
            if term.is_met() {
                checked.choices.extend(choice(term, &target));
            } else {
                checked.departures.extend(unmet(term, &terms, &target));
            }
        }
        Ok(checked)
    }

    /// Those that have a translation, each once.
    fn source_terms(&self, source: &str) -> Result<Vec<SourceTerm>> {
        let mut terms = Vec::<SourceTerm>::new();
        for spot in self.spotters[0].spot(&self.pair.shared.source, source)? {
            let text = &source[spot.range.clone()];
            let read = || Ok(Requirement::of(text, &self.pair, &self.lexer)?.map(Arc::new));
            let Some(requirement) = self.requirements.try_get(text, read)? else { continue };
            match terms.iter_mut().find(|term| term.requirement.term == requirement.term) {
                Some(term) => term.ranges.push(spot.range),
                None if requirement.renderings.iter().all(|own| own.pattern.is_empty()) => {}
                None => terms.push(SourceTerm {
                    requirement,
                    ranges: vec![spot.range],
                    rendered: Vec::new(),
                }),
            }
        }
        Ok(terms)
    }

    fn rendered(
        &self,
        requirement: &Requirement,
        words: &[TextWord],
    ) -> Vec<(usize, Range<usize>)> {
        let places = |(at, rendering): (usize, &Rendering)| {
            rendering.pattern.find(words, &self.lexer).into_iter().map(move |range| (at, range))
        };
        requirement.renderings.iter().enumerate().flat_map(places).collect()
    }

    /// Adds the target's forbidden and deprecated terms. Returns the positions of the source terms
    /// that they stand for, which need no finding of their own.
    fn add_banned(
        &self,
        target: &str,
        terms: &[SourceTerm],
        checked: &mut Checked,
    ) -> Result<Vec<usize>> {
        let mut blamed = Vec::new();
        for spot in self.spotters[1].spot(&self.pair.shared.target, target)? {
            let text = &target[spot.range.clone()];
            let read = || Ok(Ban::of(text, &self.pair)?.map(Arc::new));
            let Some(ban) = self.bans.try_get(text, read)? else { continue };
            // `Internet` may be approved where `internet` is forbidden, and `pale` inside `pale de rotor`.
            let is_approved = |(rendering, range): (&Rendering, &Range<usize>)| {
                let is_part = rendering.folded != ban.folded
                    && rendering.folded.contains(&ban.folded)
                    && range.len() > text.len();
                rendering.is_approved()
                    && (rendering.text == ban.term || is_part && encloses(range, &spot.range))
            };
            if terms.iter().flat_map(SourceTerm::rendered).any(is_approved) {
                continue;
            }
            let for_a_term = ban.objections.iter().find_map(|objection| {
                let at = terms
                    .iter()
                    .position(|term| term.requirement.records.contains(&objection.record))?;
                Some((objection, Some(at)))
            });
            let anywhere = ban.objections.first().filter(|_| !ban.has_approved_homonym);
            let Some((objection, at)) = for_a_term.or(anywhere.map(|objection| (objection, None)))
            else {
                continue;
            };
            blamed.extend(at);
            checked.departures.push(Departure {
                kind: objection.kind,
                term: ban.term.clone(),
                expected: at.map_or_else(
                    || objection.expected.clone(),
                    |at| terms[at].requirement.expected(),
                ),
                found: Some(text.to_owned()),
            });
        }
        Ok(blamed)
    }
}

fn unmet(term: &SourceTerm, all: &[SourceTerm], target: &str) -> Option<Departure> {
    let (requirement, expected) = (&term.requirement, term.requirement.expected());
    if let Some((deprecated, range)) = term.rendered().next() {
        let (term, found) = (deprecated.text.clone(), Some(target[range.clone()].to_owned()));
        return Some(Departure { kind: FindingKind::Deprecated, term, expected, found });
    }
    // `new page style` has `new page` or `page style`, and the translator has said which.
    let is_read_otherwise = |own: &Range<usize>| {
        let mut met = all.iter().filter(|other| other.is_met()).flat_map(|other| &other.ranges);
        met.any(|other| other.start < own.end && own.start < other.end)
    };
    let kind = if requirement.is_kept { FindingKind::Translated } else { FindingKind::Missing };
    (!expected.is_empty() && !term.ranges.iter().all(is_read_otherwise)).then(|| Departure {
        kind,
        term: requirement.term.clone(),
        expected,
        found: None,
    })
}

fn choice(term: &SourceTerm, target: &str) -> Option<SynonymChoice> {
    let renderings = &term.requirement.renderings;
    let mut used = Vec::<(usize, String)>::new();
    for (at, range) in term.rendered.iter().filter(|_| renderings.len() > 1) {
        let is_inside = |(other, whole): &(usize, Range<usize>)| {
            other != at && whole.len() > range.len() && encloses(whole, range)
        };
        if renderings[*at].is_approved()
            && used.last().is_none_or(|(last, _)| last != at)
            && !term.rendered.iter().any(is_inside)
        {
            used.push((*at, target[range.clone()].to_owned()));
        }
    }
    (!used.is_empty()).then(|| SynonymChoice { requirement: term.requirement.clone(), used })
}

fn encloses(whole: &Range<usize>, part: &Range<usize>) -> bool {
    whole.start <= part.start && part.end <= whole.end
}
