//! Checks one segment.

use std::ops::Range;
use std::sync::Arc;

use rustc_hash::FxHashSet;

use super::finding::FindingKind;
use super::forms::Lexer;
use super::memo::TextMemo;
use super::prose::{self, OtherSide};
use super::requirements::{Ban, Rendering, Requirement};
use super::spotter;
use crate::error::Result;
use crate::index::Pair;
use crate::term::{limits, words};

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
    pub expected: Arc<[String]>,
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
    /// Where the source has the term, in order.
    ranges: Vec<Range<usize>>,
    /// How many of those ask for a translation.
    asked: usize,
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

    fn is_synonym_of(&self, other: &SourceTerm) -> bool {
        self.requirement.records.iter().any(|id| other.requirement.records.contains(id))
    }
}

/// Each translation that a target has, with the source term that it translates.
type Translations<'a> = Places<'a, (&'a SourceTerm, &'a Rendering)>;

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

        count_asked(&mut terms);
        let translations = Places::new(terms.iter().flat_map(|term| {
            term.rendered().map(move |(rendering, range)| (range, (term, rendering)))
        }));

        let mut checked = Checked { terms: terms.len(), ..Checked::default() };
        let prose = prose::without_code(&target, &source);
        let (blamed, strays) = self.read_target(&prose, &terms, &translations, &mut checked)?;
        let texts = [&*source, &*target];
        for (_, term) in terms.iter().enumerate().filter(|(at, _)| !blamed.contains(at)) {
            if !term.is_met() {
                checked.departures.extend(unmet(term, &target));
            } else if let Some(stray) =
                self.replacement(term, &terms, &translations, &strays, texts)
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
        translations: &Translations<'_>,
        strays: &[Range<usize>],
        [source, target]: [&str; 2],
    ) -> Option<Range<usize>> {
        // How far the two are apart, as shares of their texts.
        let distance = |range: &Range<usize>| {
            let [scale, place] = [target.len(), range.start * source.len()];
            let next = term.ranges.partition_point(|own| own.start * scale < place);
            let beside = term.ranges[next.saturating_sub(1)..].iter().take(2);
            beside.map(|own| (own.start * scale).abs_diff(place)).min()
        };
        let stray = strays.iter().min_by_key(|stray| distance(stray))?;
        let synonyms = Vec::from_iter(all.iter().filter(|other| other.is_synonym_of(term)));
        // One finding does for all the synonyms.
        if !std::ptr::eq(*synonyms.first()?, term) {
            return None;
        }
        let is_stretched = |(rendering, range): (&Rendering, &Range<usize>)| {
            rendering.pattern.is_stretched_to(&target[range.clone()], &self.lexer)
        };
        let counts = |&(rendering, range): &(&Rendering, &Range<usize>)| {
            let is_by_chance =
                distance(range) > distance(stray) && is_stretched((rendering, range));
            let has_it = |(whole, &(other, own)): (&Range<usize>, &(&SourceTerm, &Rendering))| {
                whole != range && !other.is_synonym_of(term) && !is_stretched((own, whole))
            };
            !is_by_chance && !translations.enclosing(range).any(has_it)
        };
        let mut given =
            Vec::from_iter(synonyms.iter().flat_map(|own| own.rendered()).filter(counts));
        given.sort_by_key(|(_, range)| range.start);
        given.dedup_by(|(_, next), (_, last)| overlap(next, last));
        (synonyms.iter().map(|own| own.asked).sum::<usize>() > given.len()).then(|| stray.clone())
    }

    /// The source's terms that have a translation, each once.
    fn source_terms(&self, source: &str, target: &str) -> Result<Vec<SourceTerm>> {
        let (mut terms, target) = (Vec::<SourceTerm>::new(), OtherSide::new(target));
        for spot in spotter::spot(&self.pair.shared.source, source, &self.may_start[0])? {
            let text = &source[spot.range.clone()];
            let read = || Ok(Requirement::of(text, &self.pair, &self.lexer)?.map(Arc::new));
            let Some(requirement) = self.requirements.try_get(text, read)? else { continue };
            // A `filename` that the translator has copied is a parameter, and no `file name`.
            let is_joined = requirement.term.contains(' ')
                && text.bytes().all(|byte| byte.is_ascii_alphabetic());
            if is_joined && target.has(text) {
                continue;
            }
            match terms.iter_mut().find(|term| term.requirement.term == requirement.term) {
                Some(term) => term.ranges.push(spot.range),
                None if requirement.renderings.iter().all(|own| own.pattern.is_empty()) => {}
                None => terms.push(SourceTerm {
                    requirement,
                    ranges: vec![spot.range],
                    asked: 0,
                    rendered: Vec::new(),
                }),
            }
            limits::SEGMENT_TERMS.check(terms.len())?;
        }
        Ok(terms)
    }

    /// Adds the target's forbidden and deprecated terms. Returns the positions of the source terms
    /// that those stand for, and the strays: other terms, which the source does not ask for.
    fn read_target(
        &self,
        target: &str,
        terms: &[SourceTerm],
        translations: &Translations<'_>,
        checked: &mut Checked,
    ) -> Result<(FxHashSet<usize>, Vec<Range<usize>>)> {
        let (mut blamed, mut strays, mut judged) =
            (FxHashSet::default(), Vec::new(), FxHashSet::default());
        // A homonym may approve a banned term.
        let rendered = terms.iter().flat_map(SourceTerm::rendered).map(|(own, _)| own);
        let approved: FxHashSet<&str> =
            rendered.filter(|own| own.is_approved()).map(|own| &*own.text).collect();
        for spot in spotter::spot(&self.pair.shared.target, target, &self.may_start[1])? {
            let text = &target[spot.range.clone()];
            let read = || Ok(Ban::of(text, &self.pair)?.map(Arc::new));
            let Some(ban) = self.bans.try_get(text, read)? else {
                if translations.overlapping(&spot.range).next().is_none() && is_telling(text) {
                    strays.push(spot.range);
                }
                continue;
            };
            // `tour` is right inside `tour de contrôle`.
            let is_part = |(whole, &(_, own)): (&Range<usize>, &(&SourceTerm, &Rendering))| {
                own.is_approved()
                    && own.folded != ban.folded
                    && own.folded.contains(&ban.folded)
                    && whole.len() > text.len()
            };
            if approved.contains(&*ban.term)
                || translations.enclosing(&spot.range).any(is_part)
                || !judged.insert(ban.term.clone())
            {
                continue;
            }
            let for_a_term = ban.objections.iter().find_map(|objection| {
                let has_it =
                    |term: &SourceTerm| term.requirement.records.contains(&objection.record);
                Some((objection.kind, terms.iter().position(has_it)?))
            });
            let (kind, expected) = match for_a_term {
                Some((kind, at)) => {
                    blamed.insert(at);
                    (kind, terms[at].requirement.expected.clone())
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

fn unmet(term: &SourceTerm, target: &str) -> Option<Departure> {
    let (requirement, expected) = (&term.requirement, term.requirement.expected.clone());
    if let Some((deprecated, range)) = term.rendered().next() {
        let (term, found) = (deprecated.text.clone(), Some(target[range.clone()].to_owned()));
        return Some(Departure { kind: FindingKind::Deprecated, term, expected, found });
    }
    (term.asked > 0 && !expected.is_empty()).then(|| lacking(requirement, None))
}

fn lacking(requirement: &Requirement, found: Option<String>) -> Departure {
    let kind = if requirement.is_kept { FindingKind::Translated } else { FindingKind::Missing };
    Departure {
        kind,
        term: requirement.term.clone(),
        expected: requirement.expected.clone(),
        found,
    }
}

/// Counts the places at which each term asks for a translation. `new page style` has `new page` or
/// `page style`, and the translation tells which.
fn count_asked(terms: &mut [SourceTerm]) {
    let met = terms.iter().filter(|term| term.is_met()).flat_map(|term| &term.ranges);
    let met = Places::new(met.map(|range| (range, ())));
    let asks = |range: &&Range<usize>| met.overlapping(range).all(|(other, ())| other == *range);
    let counts = Vec::from_iter(terms.iter().map(|term| term.ranges.iter().filter(asks).count()));
    terms.iter_mut().zip(counts).for_each(|(term, count)| term.asked = count);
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
    let places = Places::new(term.rendered.iter().map(|(at, range)| (range, *at)));
    let mut used = Vec::<(usize, String)>::new();
    for (at, range) in &term.rendered {
        let is_longer = |(whole, other): (&Range<usize>, &usize)| other != at && whole != range;
        if renderings[*at].is_approved()
            && used.last().is_none_or(|(last, _)| last != at)
            && !places.enclosing(range).any(is_longer)
        {
            used.push((*at, target[range.clone()].to_owned()));
        }
    }
    (!used.is_empty()).then(|| SynonymChoice { requirement: term.requirement.clone(), used })
}

/// Short stretches of a text, each with a value. Those at one place are found without a look at
/// all the others.
struct Places<'a, T> {
    by_start: Vec<(&'a Range<usize>, T)>,
    longest: usize,
}

impl<'a, T> Places<'a, T> {
    fn new(places: impl Iterator<Item = (&'a Range<usize>, T)>) -> Places<'a, T> {
        let mut by_start = Vec::from_iter(places);
        by_start.sort_by_key(|(range, _)| range.start);
        let longest = by_start.iter().map(|(range, _)| range.len()).max().unwrap_or(0);
        Places { by_start, longest }
    }

    fn overlapping(&self, range: &Range<usize>) -> impl Iterator<Item = (&Range<usize>, &T)> {
        let first =
            self.by_start.partition_point(|(own, _)| own.start + self.longest <= range.start);
        let near = self.by_start[first..].iter().take_while(|(own, _)| own.start < range.end);
        near.filter(|(own, _)| overlap(own, range)).map(|(own, value)| (*own, value))
    }

    fn enclosing(&self, part: &Range<usize>) -> impl Iterator<Item = (&Range<usize>, &T)> {
        self.overlapping(part).filter(|(own, _)| own.start <= part.start && part.end <= own.end)
    }
}

fn overlap(a: &Range<usize>, b: &Range<usize>) -> bool {
    a.start < b.end && b.start < a.end
}
