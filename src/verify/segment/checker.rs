//! Checks one segment.

use std::cell::LazyCell;
use std::ops::Range;
use std::sync::Arc;

use rustc_hash::FxHashSet;

use super::forms::Lexer;
use super::memo::TextMemo;
use super::places::Places;
use super::requirements::{Rendering, Requirement, TargetTerm, is_of_names};
use super::source_term::{SourceTerm, Translations, count_asked};
use super::strays::replacement;
use super::{lookalikes, spotter, verbs};
use crate::error::Result;
use crate::index::matching::spotting::SpotStep;
use crate::index::{Pair, Snapshot};
use crate::term::{Concept, Lang, key, limits, message};
use crate::verify::report::finding::FindingKind;

/// Checks the segments of one pair of languages, and remembers what it has read of the termbase.
pub(crate) struct Checker {
    pub pair: Pair,
    /// Whether every term is kept as it is, marked so or not.
    is_of_names: bool,
    pub source_lexer: Lexer,
    pub lexer: Lexer,
    /// For the source and for the target, the terms that each stretch of text may be.
    steps: [TextMemo<SpotStep>; 2],
    requirements: TextMemo<Option<Arc<Requirement>>>,
    target_terms: TextMemo<Option<Arc<TargetTerm>>>,
}

/// A finding, without its place.
pub(crate) struct Departure {
    pub kind: FindingKind,
    pub term: String,
    pub expected: Arc<[String]>,
    pub found: Option<String>,
}

/// The approved translations that one segment uses for a term that has several. Each comes with its
/// position among the renderings, and with its spelling in the segment.
pub(crate) struct SynonymChoice {
    pub requirement: Arc<Requirement>,
    pub used: Vec<(usize, String)>,
}

#[derive(Default)]
pub(crate) struct Checked {
    pub terms: usize,
    pub departures: Vec<Departure>,
    pub choices: Vec<SynonymChoice>,
}

impl Checker {
    /// Fails for a language that the index lacks, unless it has names to keep in every language.
    pub fn new(snapshot: &Snapshot, [from, to]: &[Lang; 2]) -> Result<Checker> {
        snapshot.require(from)?;
        let is_of_names = !snapshot.has_language(to) && is_of_names(snapshot, from)?;
        if let (Err(lack), false) = (snapshot.require(to), is_of_names) {
            let keeps_a_term = |concept: &Concept| {
                concept.recommended(from).iter().any(|term| concept.keeps(term.text()))
            };
            snapshot.concepts().find(|own| own.as_ref().is_ok_and(keeps_a_term)).ok_or(lack)??;
        }
        Ok(Checker {
            pair: snapshot.open_pair(from.clone(), to.clone(), false)?,
            is_of_names,
            source_lexer: Lexer::new(from),
            lexer: Lexer::new(to),
            steps: Default::default(),
            requirements: TextMemo::default(),
            target_terms: TextMemo::default(),
        })
    }

    /// Whether the termbase says how a source term is translated.
    #[cfg(feature = "corpus")]
    pub fn rules_on(&self, term: &str) -> Result<bool> {
        Ok(self.requirement(term)?.is_some_and(|own| !own.expected.is_empty()))
    }

    fn requirement(&self, text: &str) -> Result<Option<Arc<Requirement>>> {
        let read =
            || Ok(Requirement::of(text, &self.pair, &self.lexer, self.is_of_names)?.map(Arc::new));
        self.requirements.try_get(text, read)
    }

    pub fn check(&self, texts: [&str; 2]) -> Result<Checked> {
        let mut checked = Checked::default();
        for [source, target] in message::prose_of_branches(texts) {
            self.check_prose([&source, &target], &mut checked)?;
        }
        Ok(checked)
    }

    fn check_prose(
        &self,
        texts @ [source, target]: [&str; 2],
        checked: &mut Checked,
    ) -> Result<()> {
        let mut terms = self.source_terms(source, target)?;
        let written = if terms.is_empty() { Vec::new() } else { self.lexer.words(target) };
        for term in &mut terms {
            for (at, rendering) in term.requirement.renderings.iter().enumerate() {
                let places = rendering.pattern.find(&written, &self.lexer);
                term.rendered.extend(places.into_iter().map(|range| (at, range)));
            }
        }
        lookalikes::remove(&mut terms, texts, &written, [&self.source_lexer, &self.lexer]);

        count_asked(&mut terms);
        let translations = Places::new(terms.iter().flat_map(|term| {
            term.rendered().map(move |(rendering, range)| (range, (term, rendering)))
        }));

        checked.terms = checked.terms.max(terms.len());
        let (blamed, strays) = self.read_target(texts, &terms, &translations, checked)?;
        for (_, term) in terms.iter().enumerate().filter(|(at, _)| !blamed.contains(at)) {
            if !term.is_met() {
                checked.departures.extend(unmet(term, target));
            } else if let Some(stray) =
                replacement(term, &terms, &translations, &strays, texts, &self.lexer)
            {
                checked.departures.push(lacking(&term.requirement, Some(target[stray].to_owned())));
            } else {
                checked.choices.extend(choice(term, target));
            }
        }
        Ok(())
    }

    /// The source's terms that have a translation, each once.
    fn source_terms(&self, source: &str, target: &str) -> Result<Vec<SourceTerm>> {
        let mut terms = Vec::<SourceTerm>::new();
        let copied =
            LazyCell::new(|| FxHashSet::from_iter(target.split(|c: char| !c.is_alphabetic())));
        for spot in spotter::spot(&self.pair.shared.source, source, &self.steps[0])? {
            let text = &source[spot.range.clone()];
            let Some(requirement) = self.requirement(text)? else { continue };
            let is_one_word = text.bytes().all(|byte| byte.is_ascii_alphabetic());
            // A `filename` that the translator has copied is a parameter, and a `Windows` a name.
            let is_name = || {
                text.starts_with(char::is_uppercase)
                    && !requirement.term.starts_with(char::is_uppercase)
                    && self.source_lexer.is_english()
                    && spotter::stands_as_name([source, target], &spot.range)
            };
            if is_one_word && copied.contains(text) && (requirement.term.contains(' ') || is_name())
            {
                continue;
            }
            if !requirement.may_be_verb
                && self.source_lexer.is_english()
                && verbs::is_verb(&source[..spot.range.start], &source[spot.range.end..])
            {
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
                    lookalike: None,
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
        [source, target]: [&str; 2],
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
        // The source may have a term in a form that asks for nothing, such as a participle.
        let source_starts = LazyCell::new(|| {
            let folded = key::folded(source, self.pair.source());
            FxHashSet::from_iter(word_starts(&folded).map(str::to_owned))
        });
        let is_in_source = |term: &String| word_starts(term).all(|own| source_starts.contains(own));
        for spot in spotter::spot(&self.pair.shared.target, target, &self.steps[1])? {
            let text = &target[spot.range.clone()];
            let read = || Ok(TargetTerm::of(text, &self.pair)?.map(Arc::new));
            let known = self.target_terms.try_get(text, read)?;
            let ban = match known.as_deref() {
                Some(TargetTerm::Banned(ban)) => ban,
                Some(TargetTerm::Approved(sources))
                    if terms.iter().any(|term| term.asked > 0)
                        && translations.overlapping(&spot.range).next().is_none()
                        && !sources.iter().any(is_in_source) =>
                {
                    strays.push(spot.range);
                    continue;
                }
                _ => continue,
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
    let found = term.lookalike.clone().map(|range| target[range].to_owned());
    (term.asked > 0 && !expected.is_empty()).then(|| lacking(requirement, found))
}

/// The first letters of each word, which its inflections and derivations share.
fn word_starts(text: &str) -> impl Iterator<Item = &str> {
    let words = text.split(|c: char| !c.is_alphanumeric()).filter(|word| !word.is_empty());
    words.map(|word| word.char_indices().nth(4).map_or(word, |(end, _)| &word[..end]))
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
