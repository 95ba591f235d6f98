//! The tables of a Markdown file.

use std::mem::take;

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
    let has_glossary = tables.iter().any(|rows| table::is_glossary(rows, &imported.input));
    let given = imported.input.header.replace(true);
    for rows in tables {
        if has_glossary && !table::is_glossary(&rows, &imported.input) {
            imported.remark(rows[0].line, "the table is skipped, as no header names its languages");
        } else {
            Table::read_whole(rows.into_iter().map(Ok), imported)?;
        }
    }
    imported.input.header = given;
    Ok(())
}

fn tables(text: &str) -> Vec<Vec<Row>> {
    let (mut tables, mut rows, mut cells) = (Vec::new(), Vec::new(), Vec::new());
    let (mut cell, mut line, mut counted) = (String::new(), 1, 0);
    for (event, range) in Parser::new_ext(text, Options::ENABLE_TABLES).into_offset_iter() {
        match event {
            Event::Start(Tag::TableCell) => cell.clear(),
            Event::Text(part) | Event::Code(part) => cell.push_str(&part),
            Event::InlineHtml(tag) if tag.starts_with("<br") => cell.push(' '),
            Event::InlineHtml(tag) => cell.push_str(&tag),
            Event::End(TagEnd::TableCell) => cells.push(take(&mut cell)),
            Event::End(TagEnd::TableHead | TagEnd::TableRow) => {
                let passed = text.get(counted..range.start).unwrap_or_default();
                (line, counted) = (line + passed.matches('\n').count() as u64, range.start);
                rows.push(Row { line, cells: take(&mut cells) });
            }
            Event::End(TagEnd::Table) => tables.push(take(&mut rows)),
            _ => {}
        }
    }
    tables
}
