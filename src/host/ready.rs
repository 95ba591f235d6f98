//! A host that answers many queries, each with and without termbridge, for a person to compare.

use std::ops::Range;

use serde::Serialize;
use utoipa::ToSchema;

use super::Host;
use super::search::Searchable;
use crate::error::{Error, ErrorKind, Result};
use crate::search::{ExpandOptions, Expander, Expansion, Retrieved};
use crate::term::{ByteRange, Lang};

/// Of a document, only so much is searched for words to mark.
const MOST_READ: usize = 64 << 10;
const EXCERPT_BYTES: usize = 280;
/// What an excerpt has before its first mark.
const LEAD_BYTES: usize = 60;

pub(crate) struct ReadyHost {
    host: Host,
    file: Option<Searchable>,
}

/// The best documents for a query's expansion, and for the query as it is.
#[derive(Serialize, ToSchema)]
pub(crate) struct SearchComparison {
    translated: Vec<ShownDocument>,
    untranslated: Vec<ShownDocument>,
}

#[derive(Serialize, ToSchema)]
struct ShownDocument {
    id: String,
    score: f32,
    /// The first line of the searched fields' text. It is empty if the host does not store them.
    title: MarkedText,
    /// The rest, from just before its first mark.
    excerpt: MarkedText,
}

#[derive(Serialize, ToSchema)]
struct MarkedText {
    /// An ellipsis stands where it was cut.
    text: String,
    #[schema(value_type = Vec<ByteRange>)]
    marks: Vec<Range<usize>>,
}

impl Host {
    pub(crate) fn into_ready(self) -> Result<ReadyHost> {
        Ok(ReadyHost { file: self.indexed_file()?, host: self })
    }
}

impl ReadyHost {
    pub fn lang(&self) -> &Lang {
        &self.host.lang
    }

    /// `expansion` is what the expander made of a query.
    pub fn compare(
        &self,
        expander: Expander,
        expansion: &Expansion,
        limit: usize,
    ) -> Result<SearchComparison> {
        let (target, query) = (expander.pair().target(), &expansion.query);
        if !target.accepts(self.lang()) && !self.lang().accepts(target) {
            let message = format!("the documents are in {}; search them in that", self.lang());
            return Err(Error::new(ErrorKind::UnknownLanguage, message));
        }
        let search = self.host.search_in(self.file.clone(), expander.clone(), true)?;
        let words = query.split_whitespace().map(|word| word.trim_matches(['"', '+', '-']));
        let as_typed = ExpandOptions::default().approved_only(true).keep(words);
        let as_typed = expander.options(as_typed).expand(query)?;
        let shown = |found: Vec<Retrieved>, by: &Expansion| {
            found.into_iter().map(|own| ShownDocument::new(own, by)).collect::<Result<_>>()
        };
        Ok(SearchComparison {
            translated: shown(search.hits(expansion, limit)?, expansion)?,
            untranslated: shown(search.untranslated_hits(query, limit)?, &as_typed)?,
        })
    }
}

impl ShownDocument {
    fn new(Retrieved { id, score, text }: Retrieved, by: &Expansion) -> Result<ShownDocument> {
        let text = text[..text.floor_char_boundary(MOST_READ)].trim();
        let (title, rest) = text.split_once('\n').unwrap_or((text, ""));
        let marked = |text| Result::Ok(MarkedText::excerpt(text, by.highlight(text)?));
        Ok(ShownDocument { id, score, title: marked(title)?, excerpt: marked(rest)? })
    }
}

impl MarkedText {
    fn excerpt(whole: &str, mut marks: Vec<Range<usize>>) -> MarkedText {
        let first = marks.first().map_or(0, |mark| mark.start);
        let start = first.saturating_sub(LEAD_BYTES).min(whole.len().saturating_sub(EXCERPT_BYTES));
        let [start, end] = [start, start + EXCERPT_BYTES].map(|at| whole.floor_char_boundary(at));
        let [before, after] =
            [start > 0, end < whole.len()].map(|is_cut| if is_cut { "…" } else { "" });
        marks.retain(|mark| mark.end <= end);
        for mark in &mut marks {
            *mark = mark.start - start + before.len()..mark.end - start + before.len();
        }
        MarkedText { text: [before, &whole[start..end], after].concat(), marks }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn an_excerpt_keeps_its_first_mark_wherever_that_is() {
        for lead in [0, 20, 150, 5000] {
            for tail in [0, 5000] {
                let whole = format!("{}moyeu{}", "é ".repeat(lead), " é".repeat(tail));
                let mark = 3 * lead..3 * lead + 5;
                let MarkedText { text, marks } = MarkedText::excerpt(&whole, vec![mark]);
                assert_eq!(&text[marks[0].clone()], "moyeu");
                assert!(text.len() <= EXCERPT_BYTES + 8);
            }
        }
    }
}
