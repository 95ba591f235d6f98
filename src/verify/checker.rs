//! Checks one segment.

use std::ops::Range;
use std::sync::Arc;

use super::finding::FindingKind;
use super::forms::Lexer;
use super::memo::TextMemo;
use super::prose;
use super::requirements::{Ban, Rendering, Requirement};
use super::spotter;
use crate::error::Result;
use crate::index::Pair;
use crate::term::words;

/// Checks the segments of one pair of languages, and remembers what it has read of the termbase.
pub(super) struct Checker {
    pub pair: Pair,
    pub lexer: Lexer,
    /// For the source and for the target, whether a term may start with a token.
    may_start: [TextMemo<bool>; 2],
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

/// The approved translations that one segment uses for a term that has several. Each comes with its
/// position among the renderings, and with its spelling in the segment.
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

/// A term of the source, with the translations of that term that the target has.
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
            may_start: Default::default(),
            requirements: TextMemo::default(),
            bans: TextMemo::default(),
        }
    }

    pub fn check(&self, texts: [&str; 2]) -> Result<Checked> {
        let [source, target] = prose::without_markup(texts);
        let mut terms = self.source_terms(&prose::without_code(&source, &target), &target)?;
        let written = if terms.is_empty() { Vec::new() } else { self.lexer.words(&target) };
        for term in &mut terms {
            for (at, rendering) in term.requirement.renderings.iter().enumerate() {
                let places = rendering.pattern.find(&written, &self.lexer);
                term.rendered.extend(places.into_iter().map(|range| (at, range)));
            }
        }

        let mut checked = Checked { terms: terms.len(), ..Checked::default() };
        let (blamed, strays) =
            self.read_target(&prose::without_code(&target, &source), &terms, &mut checked)?;
        for (_, term) in terms.iter().enumerate().filter(|(at, _)| !blamed.contains(at)) {
            if !term.is_met() {
                checked.departures.extend(unmet(term, &terms, &target));
            } else if let Some(stray) = self.replacement(term, &terms, &strays, [&source, &target])
            {
                checked.departures.push(lacking(&term.requirement, Some(target[stray].to_owned())));
            } else {
                checked.choices.extend(choice(term, &target));
            }
        }
        Ok(checked)
    }

    /// The stray term that replaces one occurrence of `term`, though the target has the right
    /// translation elsewhere. With no stray, the missing translation is taken to be a pronoun.
    fn replacement(
        &self,
        term: &SourceTerm,
        all: &[SourceTerm],
        strays: &[Range<usize>],
        [source, target]: [&str; 2],
    ) -> Option<Range<usize>> {
        // How far the two are apart, as shares of their texts.
        let distance = |range: &Range<usize>| {
            let to = |own: &Range<usize>| {
                (own.start * target.len()).abs_diff(range.start * source.len())
            };
            term.ranges.iter().map(to).min()
        };
        let stray = strays.iter().min_by_key(|stray| distance(stray))?;
        let records = &term.requirement.records;
        let is_synonym =
            |other: &&SourceTerm| other.requirement.records.iter().any(|id| records.contains(id));
        let (synonyms, others): (Vec<&SourceTerm>, Vec<&SourceTerm>) =
            all.iter().partition(is_synonym);
        let asked =
            synonyms.iter().flat_map(|own| &own.ranges).filter(|own| !is_read_otherwise(own, all));
        let is_stretched = |(rendering, range): (&Rendering, &Range<usize>)| {
            rendering.pattern.is_stretched_to(&target[range.clone()], &self.lexer)
        };
        let counts = |&(rendering, range): &(&Rendering, &Range<usize>)| {
            let is_by_chance =
                distance(range) > distance(stray) && is_stretched((rendering, range));
            let has_it = |(other, whole): (&Rendering, &Range<usize>)| {
                whole != range && encloses(whole, range) && !is_stretched((other, whole))
            };
            !is_by_chance && !others.iter().flat_map(|other| other.rendered()).any(has_it)
        };
        let mut given =
            Vec::from_iter(synonyms.iter().flat_map(|own| own.rendered()).filter(counts));
        given.sort_by_key(|(_, range)| range.start);
        given.dedup_by(|(_, next), (_, last)| overlap(next, last));
        // One finding does for all the synonyms.
        (std::ptr::eq(*synonyms.first()?, term) && asked.count() > given.len())
            .then(|| stray.clone())
    }

    /// The source's terms that have a translation, each once.
    fn source_terms(&self, source: &str, target: &str) -> Result<Vec<SourceTerm>> {
        let mut terms = Vec::<SourceTerm>::new();
        for spot in spotter::spot(&self.pair.shared.source, source, &self.may_start[0])? {
            let text = &source[spot.range.clone()];
            let read = || Ok(Requirement::of(text, &self.pair, &self.lexer)?.map(Arc::new));
            let Some(requirement) = self.requirements.try_get(text, read)? else { continue };
            // A `filename` that the translator has copied is a parameter, and no `file name`.
            let is_joined = requirement.term.contains(' ')
                && text.bytes().all(|byte| byte.is_ascii_alphabetic());
            if is_joined && target.contains(text) {
                continue;
            }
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

    /// Adds the target's forbidden and deprecated terms. Returns the positions of the source terms
    /// that those stand for, and the strays: other terms, which the source does not ask for.
    fn read_target(
        &self,
        target: &str,
        terms: &[SourceTerm],
        checked: &mut Checked,
    ) -> Result<(Vec<usize>, Vec<Range<usize>>)> {
        let (mut blamed, mut strays) = (Vec::new(), Vec::new());
        for spot in spotter::spot(&self.pair.shared.target, target, &self.may_start[1])? {
            let text = &target[spot.range.clone()];
            let read = || Ok(Ban::of(text, &self.pair)?.map(Arc::new));
            let Some(ban) = self.bans.try_get(text, read)? else {
                let mut rendered = terms.iter().flat_map(SourceTerm::rendered);
                if !rendered.any(|(_, range)| overlap(range, &spot.range)) && is_telling(text) {
                    strays.push(spot.range);
                }
                continue;
            };
            // A homonym may approve it, and `tour` is right inside `tour de contrôle`.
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
                let has_it =
                    |term: &SourceTerm| term.requirement.records.contains(&objection.record);
                Some((objection.kind, terms.iter().position(has_it)?))
            });
            let (kind, expected) = match for_a_term {
                Some((kind, at)) => {
                    blamed.push(at);
                    (kind, terms[at].requirement.expected())
                }
                None if ban.has_approved_homonym => continue,
                None => (ban.objections[0].kind, ban.objections[0].expected.clone()),
            };
            let (term, found) = (ban.term.clone(), Some(text.to_owned()));
            checked.departures.push(Departure { kind, term, expected, found });
        }
        Ok((blamed, strays))
    }
}

fn unmet(term: &SourceTerm, all: &[SourceTerm], target: &str) -> Option<Departure> {
    let (requirement, expected) = (&term.requirement, term.requirement.expected());
    if let Some((deprecated, range)) = term.rendered().next() {
        let (term, found) = (deprecated.text.clone(), Some(target[range.clone()].to_owned()));
        return Some(Departure { kind: FindingKind::Deprecated, term, expected, found });
    }
    let is_asked = term.ranges.iter().any(|range| !is_read_otherwise(range, all));
    (is_asked && !expected.is_empty()).then(|| lacking(requirement, None))
}

fn lacking(requirement: &Requirement, found: Option<String>) -> Departure {
    let kind = if requirement.is_kept { FindingKind::Translated } else { FindingKind::Missing };
    Departure { kind, term: requirement.term.clone(), expected: requirement.expected(), found }
}

/// `new page style` has `new page` or `page style`, and the translation tells which.
fn is_read_otherwise(range: &Range<usize>, all: &[SourceTerm]) -> bool {
    let mut met = all.iter().filter(|term| term.is_met()).flat_map(|term| &term.ranges);
    met.any(|other| other != range && overlap(other, range))
}

/// Whether a term is too long to be in a translation by chance, as an everyday word may be.
fn is_telling(term: &str) -> bool {
    term.contains([' ', '-']) || words::letters(term) >= 12
}

fn choice(term: &SourceTerm, target: &str) -> Option<SynonymChoice> {
    let renderings = &term.requirement.renderings;
    if renderings.len() < 2 {
        return None;
    }
    let mut used = Vec::<(usize, String)>::new();
    for (at, range) in &term.rendered {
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

fn overlap(a: &Range<usize>, b: &Range<usize>) -> bool {
    a.start < b.end && b.start < a.end
}
