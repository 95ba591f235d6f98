//! One text as a field's analyser sees it, in which patterns are found with no index.

use std::ops::Range;

use rustc_hash::FxHashMap;
use tantivy::Term;
use tantivy::tokenizer::TextAnalyzer;

use super::pattern::Pattern;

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

    /// For each occurrence of a pattern, the bytes of its words.
    pub fn occurrences(&self, pattern: &Pattern) -> Vec<Vec<Range<usize>>> {
        let terms =
            pattern.terms.iter().map(|(offset, term)| Some((*offset, self.places_of(term)?)));
        let Some(terms) = terms.collect::<Option<Vec<_>>>() else { return Vec::new() };
        let Some(&(anchor, places)) = terms.iter().min_by_key(|(_, places)| places.len()) else {
            return Vec::new();
        };
        let partner = |position: u32, &(offset, places): &(u32, &[Place])| {
            let (first, last) = match pattern.is_loose {
                true => (position.saturating_sub(pattern.reach()), position + pattern.reach()),
                false => (position + offset).checked_sub(anchor).map(|at| (at, at))?,
            };
            let (at, bytes) = places.get(places.partition_point(|(at, _)| *at < first))?;
            (*at <= last).then(|| bytes.clone())
        };
        let occurrence =
            |(position, _): &Place| terms.iter().map(|term| partner(*position, term)).collect();
        places.iter().filter_map(occurrence).collect()
    }

    fn places_of(&self, term: &Term) -> Option<&[Place]> {
        self.places.get(term.value().as_str()?).map(Vec::as_slice)
    }
}
