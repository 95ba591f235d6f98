//! OpenDocument spreadsheets. calamine would expand repeated cells without bound, and would give a
//! number's value instead of the text that was shown.

use super::cells::{Cells, Merged};
use crate::error::Result;
use crate::format::io::text::Lines;
use crate::format::io::xml::{self, Element};

/// The longest run of spaces that is kept.
const SPACES: &str = "                ";

pub(super) fn read(content: Lines, cells: &mut Cells) -> Result<()> {
    let (mut row, mut merged) = (0u64, Vec::new());
    xml::read(content, &["table-row"], |ancestors, element| {
        let table = ancestors.iter().rfind(|outer| outer.name == "table");
        let name = table.and_then(|table| table.attribute("name")).unwrap_or_default();
        if cells.sheets.last().is_none_or(|(current, _)| current != name) {
            cells.spread(&std::mem::take(&mut merged))?;
            cells.sheets.push((name.to_owned(), Vec::new()));
            row = 0;
        }

        let (mut filled, mut column) = (Vec::new(), 0usize);
        for cell in element.children() {
            let shown = || cell.all("p").map(text).collect::<Vec<_>>().join("\n");
            let text = cell.attribute("boolean-value").map_or_else(shown, str::to_uppercase);
            let [down, across] = ["number-rows-spanned", "number-columns-spanned"]
                .map(|name| count(cell, name).clamp(1, 1 << 20));
            if down > 1 || across > 1 {
                let (top, left) = (row.min(u32::MAX.into()), column.min(1 << 20));
                merged.push(Merged { rows: top..top + down as u64, columns: left..left + across });
            }
            let end = column.saturating_add(count(cell, "number-columns-repeated"));
            if !text.is_empty() && end > column {
                filled.push((column..end, text));
            }
            column = end;
        }
        let end = row.saturating_add(count(&element, "number-rows-repeated") as u64);
        for row in (row..end).take_while(|_| !filled.is_empty()) {
            for (columns, text) in &filled {
                columns.clone().try_for_each(|column| cells.put(row, column, text))?;
            }
        }
        row = end;
        Ok(())
    })?;
    cells.spread(&merged)
}

fn count(element: &Element, attribute: &str) -> usize {
    element.attribute(attribute).and_then(|count| count.parse().ok()).unwrap_or(1)
}

fn text(element: &Element) -> String {
    element.text_with(|child| match &*child.name {
        "s" => Some(&SPACES[..count(child, "c").min(SPACES.len())]),
        "tab" => Some("\t"),
        "line-break" => Some("\n"),
        "annotation" => Some(""),
        _ => None,
    })
}
