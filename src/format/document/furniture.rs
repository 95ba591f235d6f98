//! The short lines that most pages of a site repeat, such as `Prev` and `Next`.

use std::collections::BTreeMap;

use super::paragraphs::Visit;
use crate::error::Result;
use crate::format::Input;
use crate::format::io::text::is_among;

const LONGEST: usize = 80;
const FEWEST_PAGES: usize = 3;
/// Furniture is on the first pages too, so no more lines than this need wait.
const MOST_HELD: usize = 50_000;

#[derive(Default)]
struct Seen {
    times: usize,
    pages: usize,
    last_page: Option<usize>,
}

pub(super) struct Furniture {
    is_page: Vec<bool>,
    pages: usize,
    held: BTreeMap<String, Seen>,
}

impl Furniture {
    pub fn new(files: &[Input]) -> Furniture {
        let is_page = |file: &Input| is_among(&file.extension(), "html htm xhtml md markdown txt");
        let pages = files.iter().filter(|file| is_page(file)).count();
        Furniture { is_page: files.iter().map(is_page).collect(), pages, held: BTreeMap::new() }
    }

    /// Whether a paragraph of this file must wait until all are read. A sentence never does.
    pub fn holds_back(&mut self, paragraph: &str, file: usize) -> bool {
        let line = paragraph.trim();
        let may_be = self.pages >= FEWEST_PAGES
            && self.is_page[file]
            && line.len() <= LONGEST
            && !line.ends_with(['.', '。']);
        if !may_be || self.held.len() >= MOST_HELD && !self.held.contains_key(line) {
            return false;
        }
        let seen = self.held.entry(line.to_owned()).or_default();
        seen.times += 1;
        seen.pages += usize::from(seen.last_page.replace(file) != Some(file));
        true
    }

    /// Passes on the lines that are on few enough pages. The first page lacks `Prev`, and the last `Next`.
    pub fn release(self, visit: Visit<'_>) -> Result<()> {
        let is_furniture =
            |seen: &Seen| seen.pages >= FEWEST_PAGES && 3 * seen.pages >= 2 * self.pages;
        let mut kept = self.held.iter().filter(|(_, seen)| !is_furniture(seen));
        kept.try_for_each(|(line, seen)| (0..seen.times).try_for_each(|_| visit(line)))
    }
}
