//! Ding's dictionaries. A line has its two sides apart by `::`, and on each side the same number of
//! forms apart by `|`, whose synonyms are apart by `;`.

use super::entry::{VisitEntry, synonyms};
use crate::error::Result;
use crate::format::io::bytes::Bytes;

fn is_entry(line: &str) -> bool {
    !line.trim().is_empty() && !line.starts_with('#')
}

/// Whether most of a file's first lines are entries.
pub(super) fn is_dictionary(start: &str) -> bool {
    let lines: Vec<&str> =
        start.split(['\n', '\r']).filter(|line| is_entry(line)).take(20).collect();
    2 * lines.iter().filter(|line| line.contains(" :: ")).count() > lines.len()
}

pub(super) fn read(bytes: Bytes, visit: VisitEntry<'_>) -> Result<()> {
    let mut lines = bytes.lines()?;
    while let Some((_, line)) = lines.next_line()? {
        if let Some((left, right)) = line.split_once("::").filter(|_| is_entry(line)) {
            for forms in left.split('|').zip(right.split('|')) {
                visit(<[&str; 2]>::from(forms).map(|list| synonyms(list, &[';'])));
            }
        }
    }
    Ok(())
}
