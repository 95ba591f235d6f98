//! Relevance judgements: a query, a tab and a document's id on each line.

use super::io::input::Input;
use super::io::text::{at_line, unquoted};
use super::termbase::table::MOST_TITLE_ROWS;
use crate::error::{Error, Result};
use crate::term::key;

const FORM: &str = "write a query, a tab and the id of a relevant document";

/// The relevant pairs of a query and an id. Whatever stands above a header is a title.
pub(crate) fn read_judgements(input: &Input) -> Result<Vec<(String, String)>> {
    let mut rows = Vec::new();
    input.for_each_line(|number, line| {
        if !key::is_blank(&line.replace('"', "")) {
            rows.push((number, Judgement::parse(line)));
        }
        Ok(())
    })?;
    let is_header =
        |(_, row): &(_, Option<Judgement>)| row.as_ref().is_some_and(Judgement::is_header);
    let header = rows.iter().take(MOST_TITLE_ROWS + 1).position(is_header);

    let mut pairs = Vec::new();
    for (number, row) in rows.into_iter().skip(header.map_or(0, |at| at + 1)) {
        let refusal = || Error::invalid(format!("it is not a judgement; {FORM}"));
        let row = row.ok_or_else(|| input.blame(at_line(refusal(), number)))?;
        if row.is_relevant {
            pairs.push((row.query, row.id));
        }
    }
    if pairs.is_empty() {
        return Err(input.blame(Error::invalid(format!("it judges nothing relevant; {FORM}"))));
    }
    Ok(pairs)
}

struct Judgement {
    query: String,
    id: String,
    is_relevant: bool,
}

impl Judgement {
    fn parse(line: &str) -> Option<Judgement> {
        let mut cells = line.split('\t').map(str::trim).filter(|cell| !["", "\"\""].contains(cell));
        let (query, id) = (cells.next()?, cells.next()?);
        let grade = cells.next().and_then(|grade| grade.trim_matches('"').parse::<f32>().ok());
        // A query may be a quoted phrase, so its quotes go only where a spreadsheet added them.
        let is_from_sheet = unquoted(id) != id || query.contains("\"\"");
        Some(Judgement {
            query: if is_from_sheet { unquoted(query) } else { query.to_owned() },
            id: unquoted(id),
            is_relevant: grade.is_none_or(|grade| grade > 0.0),
        })
    }

    fn is_header(&self) -> bool {
        let (query, id) = (key::bare(&self.query), key::bare(&self.id));
        ["query", "queries", "question", "search"].iter().any(|name| query.starts_with(name))
            && !id.contains(char::is_numeric)
            && (id.ends_with("id") || ["doc", "document", "sku"].contains(&&*id))
    }
}
