//! Whether a search finds one document, and by which alternatives.

use std::collections::BTreeSet;
use std::ops::Range;

use serde::Serialize;
use tantivy::tokenizer::TextAnalyzer;

use super::scores;
use crate::error::Result;
use crate::search::expansion::Expansion;
use crate::search::tantivy_0_27::analysed::AnalysedText;
use crate::search::tantivy_0_27::fields::Searched;
use crate::term::ByteRange;

/// What a search makes of one document.
#[derive(Serialize, utoipa::ToSchema)]
pub(crate) struct DocumentTrial {
    /// Whether the search finds the document.
    found: bool,
    /// The alternatives that the document has.
    matches: Vec<MatchedAlternative>,
}

#[derive(Serialize, utoipa::ToSchema)]
struct MatchedAlternative {
    /// The position of the span in the expansion.
    span: usize,
    /// The position of the alternative in the span.
    alternative: usize,
    /// Where the document has the alternative's words.
    #[schema(value_type = Vec<ByteRange>)]
    ranges: Vec<Range<usize>>,
}

impl DocumentTrial {
    pub fn run(
        expansion: &Expansion,
        mut analyser: TextAnalyzer,
        text: &str,
    ) -> Result<DocumentTrial> {
        let analysed = AnalysedText::new(&mut analyser, text);
        let (mut field, mut matches) =
            (Searched::of_text(scores::BODY, analyser.clone()), Vec::new());
        for (span, own) in expansion.spans.iter().enumerate() {
            for (alternative, one) in own.alternatives.iter().enumerate() {
                let mut words = BTreeSet::new();
                if let Some(pattern) = field.pattern_of(one) {
                    analysed.mark(&pattern, &mut words);
                }
                if !words.is_empty() {
                    let ranges = words.into_iter().map(|(start, end)| start..end).collect();
                    matches.push(MatchedAlternative { span, alternative, ranges });
                }
            }
        }
        // One line, so that no title is parted from the rest.
        let found = scores::scores(expansion, analyser, &[&text.replace('\n', " ")])?[0] > 0.0;
        Ok(DocumentTrial { found, matches })
    }
}
