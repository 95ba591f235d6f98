//! All that the command writes: results to standard output, and progress and reports to standard error.

pub mod answer;
mod cells;
pub mod concept;
pub mod history;
pub mod plot;
mod progress;
mod remedies;
mod reports;

pub use cells::{
    counted, decimal, json, lines, one_line, stdout, table, write_json, write_table, write_tsv,
};
pub use progress::{announce_fetch, download_bars, progress_bars};
pub use remedies::with_remedies;
pub use reports::{
    announce_sheet, imported, list, shortfalls, skipped, summarise, term_counts, warn,
};
