//! Relevance judgements: a query, a tab and a document's id on each line.

use super::Input;
use crate::error::{Error, Result};
use crate::term::key;

const FORM: &str = "write a query, a tab and the id of a relevant document";

/// The relevant pairs of a query and an id.
pub(crate) fn read_judgements(input: &Input) -> Result<Vec<(String, String)>> {
    let mut pairs = Vec::new();
    input.for_each_line(|_, line| {
        let cells: Vec<&str> = line.split('\t').map(str::trim).collect();
        match cells[..] {
            _ if key::is_blank(line) => {}
            [query, id, ref rest @ ..] if !query.is_empty() && !id.is_empty() => {
                // A query may be a quoted phrase, so its quotes go only where a spreadsheet added them.
                let is_from_sheet = unquoted(id).is_some() || query.contains("\"\"");
                let query = unquoted(query).filter(|_| is_from_sheet).unwrap_or(query.to_owned());
                let id = unquoted(id).unwrap_or(id.to_owned());
                let is_header = pairs.is_empty() && is_header(&query, &id);
                let grade =
                    rest.first().and_then(|grade| grade.trim_matches('"').parse::<f32>().ok());
                if !is_header && grade.is_none_or(|grade| grade > 0.0) {
                    pairs.push((query, id));
                }
            }
            _ => return Err(Error::invalid(format!("it is not a judgement; {FORM}"))),
        }
        Ok(())
    })?;
    match pairs.is_empty() {
        true => Err(input.blame(Error::invalid(format!("it judges nothing relevant; {FORM}")))),
        false => Ok(pairs),
    }
}

fn unquoted(cell: &str) -> Option<String> {
    Some(cell.strip_prefix('"')?.strip_suffix('"')?.replace("\"\"", "\""))
}

fn is_header(query: &str, id: &str) -> bool {
    let (query, id) = (key::bare(query), key::bare(id));
    ["query", "queries", "question", "search"].iter().any(|name| query.starts_with(name))
        && !id.contains(char::is_numeric)
        && (id.ends_with("id") || ["doc", "document", "sku"].contains(&&*id))
}
