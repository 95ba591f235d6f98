//! Files to records. One file a format.

mod delimited;
mod input;
mod language;
mod report;
mod table;
mod text;

pub use input::Input;
pub(crate) use report::Imported;
pub use report::{ImportReport, Remark};

use crate::error::Result;
use crate::term::{Lang, Record, Term};

/// Reads a whole glossary, so that a fault late in the file leaves nothing half-imported.
pub(crate) fn read_glossary(input: &Input) -> Result<Imported> {
    let mut imported = Imported::new(input);
    delimited::read(input, &mut imported).map_err(|error| input.blame(error))?;
    Ok(imported)
}

/// Reads a list of unpaired terms.
pub(crate) fn read_terms(input: &Input, lang: &Lang) -> Result<Imported> {
    let mut imported = Imported::new(input);
    input.for_each_line(|_, line| {
        let cell = text::first_cell(line);
        if !crate::term::key::is_blank(cell) {
            imported.push(Record::Candidate(Term::in_lang(lang.clone(), cell)?));
        }
        Ok(())
    })?;
    Ok(imported)
}
