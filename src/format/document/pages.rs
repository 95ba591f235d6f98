//! Text in pages, without their running headers and footers.

use std::collections::{HashMap, HashSet};

use super::paragraphs::Visit;
use super::wrapped::Unwrapper;
use crate::error::Result;

/// How many lines at each end of a page may be furniture.
const MARGIN: usize = 3;

pub(super) fn read(pages: &[impl AsRef<str>], visit: Visit<'_>) -> Result<()> {
    let filled =
        |page| str::lines(page).map(str::trim).filter(|line| !line.is_empty()).collect::<Vec<_>>();
    let mut pages: Vec<Vec<&str>> = pages.iter().map(|page| filled(page.as_ref())).collect();
    pages.retain(|page| !page.is_empty());
    let in_margin =
        |page: &[&str], at: usize| at.min(page.len() - 1 - at) < MARGIN.min(page.len().div_ceil(3));
    let unnumbered = |line: &str| line.replace(|c: char| !c.is_alphabetic(), "");

    let mut repeats: HashMap<String, usize> = HashMap::new();
    for page in &pages {
        let margins = (0..page.len()).filter(|&at| in_margin(page, at));
        for line in margins.map(|at| unnumbered(page[at])).collect::<HashSet<_>>() {
            *repeats.entry(line).or_default() += 1;
        }
    }
    let least = if pages.len() > 4 { 3 } else { 2 };
    let mut text = Unwrapper::new(visit);
    for page in &pages {
        for (at, line) in page.iter().enumerate() {
            if !in_margin(page, at) || repeats[&unnumbered(line)] < least {
                text.push(line)?;
            }
        }
    }
    text.end_paragraph()
}
