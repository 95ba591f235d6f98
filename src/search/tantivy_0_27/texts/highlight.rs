//! Which words of a document to mark.
//!
//! An expansion has many light alternatives, and a long document has some of them by chance. So only
//! those are marked that come near the strongest that the document has.

use std::collections::BTreeSet;
use std::ops::Range;

use crate::search::expansion::{Alternative, Basis, Expansion, Span};
use crate::search::scoring::{NOTABLE, idf, strength};
use crate::search::tantivy_0_27::analysed::AnalysedText;
use crate::search::tantivy_0_27::fields::Searched;

/// How strong a marked alternative must be beside the strongest in the query, even in a document that
/// has nothing better.
const PERCEPTIBLE: f32 = 0.15;

#[cfg(feature = "hosts")]
pub(crate) fn in_text(
    expansion: &Expansion,
    analyser: tantivy::tokenizer::TextAnalyzer,
    text: &str,
) -> Vec<Range<usize>> {
    in_field(expansion, Searched::of_text(super::scores::BODY, analyser), text)
}

/// The ranges are in order, and do not overlap.
pub(in crate::search::tantivy_0_27) fn in_field(
    expansion: &Expansion,
    mut field: Searched,
    text: &str,
) -> Vec<Range<usize>> {
    let (text, rarest) = (AnalysedText::new(&mut field.analyser, text), expansion.rarest());
    let strength_of = |span: &Span, one: &Alternative| {
        let is_typed = matches!(one.basis, Basis::Original | Basis::Variant | Basis::Corrected);
        let weight = if is_typed && !expansion.untranslated.is_empty() { 1.0 } else { one.weight };
        strength(span.boost, weight) * idf(one.share().unwrap_or(rarest))
    };
    let (mut found, mut in_query, mut in_text) = (Vec::new(), 0f32, 0f32);
    for (_, span) in expansion.wanted_spans() {
        for one in &span.alternatives {
            let Some(pattern) = field.pattern_of(one) else { continue };
            let (strength, is_there) = (strength_of(span, one), text.count(&pattern) > 0);
            // A phrase is far stronger than its words, which should be marked where they stand apart.
            if !span.text.contains(' ') {
                in_query = in_query.max(strength);
                in_text = in_text.max(if is_there { strength } else { 0.0 });
            }
            found.extend(is_there.then_some((strength, pattern)));
        }
    }
    let (least, mut words) = (f32::max(NOTABLE * in_text, PERCEPTIBLE * in_query), BTreeSet::new());
    for (_, pattern) in found.iter().filter(|(strength, _)| *strength >= least) {
        text.mark(pattern, &mut words);
    }
    let mut ranges = Vec::from_iter(words.into_iter().map(|(start, end)| start..end));
    ranges.dedup_by(|later, earlier| {
        let overlaps = later.start < earlier.end;
        if overlaps {
            earlier.end = earlier.end.max(later.end);
        }
        overlaps
    });
    ranges
}
