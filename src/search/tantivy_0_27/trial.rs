//! Whether a search finds one document, and by which alternatives.

use std::collections::BTreeMap;
use std::ops::Range;

use serde::Serialize;
use tantivy::query::Query;
use tantivy::schema::Field;
use tantivy::{Searcher, Term};

use super::host_error;
use super::parser::{Searched, query};
use crate::error::Result;
use crate::search::expansion::{Basis, Expansion};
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
    /// The searcher has one document, and `text` is that document's `field`.
    pub fn run(
        expansion: &Expansion,
        searcher: &Searcher,
        field: Field,
        text: &str,
    ) -> Result<DocumentTrial> {
        let mut searched = Searched::new(searcher.index(), field, 1.0)?;
        let mut places = BTreeMap::<Term, Vec<(u32, Range<usize>)>>::new();
        searched.analyser.token_stream(text).process(&mut |token| {
            let term = Term::from_field_text(field, &token.text);
            places
                .entry(term)
                .or_default()
                .push((token.position as u32, token.offset_from..token.offset_to));
        });
        let postings = searcher.segment_reader(0).inverted_index(field).map_err(host_error)?;
        let mut matches = Vec::new();
        for (span, own) in expansion.spans.iter().enumerate() {
            for (alternative, one) in own.alternatives.iter().enumerate() {
                if let Some(pattern) = searched.pattern(&one.text, one.basis == Basis::WordByWord)
                    && let Some(mut cursor) =
                        pattern.matches(&postings, true).map_err(host_error)?
                    && cursor.count(0) > 0
                {
                    let phrase = cursor.phrase_positions();
                    let words =
                        pattern.terms.iter().filter_map(|(_, term)| places.get(term)).flatten();
                    let words = words.filter(|(at, _)| phrase.is_empty() || phrase.contains(at));
                    let ranges = words.map(|(_, range)| range.clone()).collect();
                    matches.push(MatchedAlternative { span, alternative, ranges });
                }
            }
        }
        let found = query(expansion, vec![searched]).count(searcher).map_err(host_error)? > 0;
        Ok(DocumentTrial { found, matches })
    }
}
