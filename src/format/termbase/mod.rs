//! The formats of termbases and glossaries: a file or a folder for each.

pub(super) mod delimited;
pub(super) mod jsonl;
pub(super) mod markdown;
pub(super) mod multiterm;
pub(super) mod omegat;
pub(super) mod review_sheet;
pub(super) mod skos;
pub(super) mod synonyms;
pub(super) mod table;
pub(super) mod tbx;
pub(super) mod two_column;
pub(super) mod workbook;
