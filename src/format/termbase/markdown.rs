//! The tables of a Markdown file.

use pulldown_cmark::{Event, Options, Parser, Tag, TagEnd};

use super::table::row::Row;
use super::table::{self, Table};
use crate::error::{Error, Result};
use crate::format::Imported;
use crate::format::io::bytes::Bytes;

/// Whether a line is the rule under a table's header.
pub(crate) fn has_table(start: &str) -> bool {
    let is_rule = |line: &str| {
        line.contains('|') && line.contains('-') && line.chars().all(|c| "|-: ".contains(c))
    };
    start.lines().any(is_rule)
}

pub(crate) fn read(bytes: Bytes, imported: &mut Imported) -> Result<()> {
    let tables = tables(&bytes.lines()?.into_string()?);
    if tables.is_empty() {
        return Err(Error::invalid(
            "it has no Markdown table; give one, with a rule under its header",
        ));
    }
    let is_glossary =
        |rows: &[Row], imported: &Imported| table::fitness(rows, &imported.input).0 > 0;
    let has_glossary = tables.iter().any(|rows| is_glossary(rows, imported));
    let given = imported.input.header.replace(true);
    for rows in tables {
        if has_glossary && !is_glossary(&rows, imported) {
            imported.remark(rows[0].line, "the table is skipped, as no header names its languages");
            continue;
        }
        let mut table = Table::default();
        table.read(rows.into_iter().map(Ok), None, imported)?;
        table.finish(imported);
    }
    imported.input.header = given;
    Ok(())
}

fn tables(text: &str) -> Vec<Vec<Row>> {
    let (mut tables, mut cell, mut line, mut counted) =
        (Vec::<Vec<Row>>::new(), String::new(), 1, 0);
    for (event, range) in Parser::new_ext(text, Options::ENABLE_TABLES).into_offset_iter() {
        match event {
            Event::Start(Tag::Table(_)) => tables.push(Vec::new()),
            Event::Start(Tag::TableHead | Tag::TableRow) => {
                line += text
                    .get(counted..range.start)
                    .map_or(0, |passed| passed.matches('\n').count() as u64);
                counted = range.start;
                tables
                    .last_mut()
                    .into_iter()
                    .for_each(|rows| rows.push(Row { line, cells: Vec::new() }));
            }
            Event::Start(Tag::TableCell) => cell.clear(),
            Event::Text(part) | Event::Code(part) => cell.push_str(&part),
            Event::InlineHtml(tag) => {
                cell.push_str(if tag.starts_with("<br") { " " } else { &tag })
            }
            Event::End(TagEnd::TableCell) => {
                let row = tables.last_mut().and_then(|rows| rows.last_mut());
                row.into_iter().for_each(|row| row.cells.push(cell.clone()));
            }
            _ => {}
        }
    }
    tables
}
