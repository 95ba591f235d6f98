//! One text as a field's analyser sees it, in which patterns are found with no index.

use std::collections::BTreeSet;
use std::ops::Range;

use rustc_hash::FxHashMap;
use tantivy::Term;
use tantivy::tokenizer::TextAnalyzer;

use super::pattern::Pattern;

/// A longer phrase is known by its start, which bounds the time for a text that repeats one word.
const MOST_TERMS: usize = 16;

/// A token's position, and its bytes in the text.
type Place = (u32, Range<usize>);

pub(super) struct AnalysedText {
    /// Each token's places, in order.
    places: FxHashMap<String, Vec<Place>>,
    #[cfg_attr(not(feature = "hosts"), expect(dead_code, reason = "only scoring needs it"))]
    pub length: u32,
}

impl AnalysedText {
    pub fn new(analyser: &mut TextAnalyzer, text: &str) -> AnalysedText {
        let (mut places, mut length) = (FxHashMap::<String, Vec<Place>>::default(), 0);
        analyser.token_stream(text).process(&mut |token| {
            let place = (token.position as u32, token.offset_from..token.offset_to);
            places.entry(token.text.clone()).or_default().push(place);
            length += 1;
        });
        AnalysedText { places, length }
    }

    /// How often the text has a pattern.
    pub fn count(&self, pattern: &Pattern) -> u32 {
        let mut count = 0;
        self.for_each_occurrence(pattern, |_| count += 1);
        count
    }

    /// Adds the start and the end of each word that is part of an occurrence.
    pub fn mark(&self, pattern: &Pattern, words: &mut BTreeSet<(usize, usize)>) {
        self.for_each_occurrence(pattern, |own| {
            words.extend(own.iter().map(|word| (word.start, word.end)))
        });
    }

    fn for_each_occurrence(&self, pattern: &Pattern, mut visit: impl FnMut(&[Range<usize>])) {
        let terms = pattern.terms.iter().take(MOST_TERMS);
        let terms = terms.map(|(offset, term)| Some((*offset, self.places_of(term)?)));
        let Some(terms) = terms.collect::<Option<Vec<_>>>() else { return };
        let Some(&(anchor, places)) = terms.iter().min_by_key(|(_, places)| places.len()) else {
            return;
        };
        let reach = pattern.reach();
        let partner = |position: u32, &(offset, places): &(u32, &[Place])| {
            let (first, last) = match pattern.is_loose {
                true => (position.saturating_sub(reach), position + reach),
                false => (position + offset).checked_sub(anchor).map(|at| (at, at))?,
            };
            let (at, bytes) = places.get(places.partition_point(|(at, _)| *at < first))?;
            (*at <= last).then(|| bytes.clone())
        };
        let mut words = Vec::new();
        for (position, _) in places {
            words.clear();
            words.extend(terms.iter().map_while(|term| partner(*position, term)));
            if words.len() == terms.len() {
                visit(&words);
            }
        }
    }

    fn places_of(&self, term: &Term) -> Option<&[Place]> {
        self.places.get(term.value().as_str()?).map(Vec::as_slice)
    }
}
