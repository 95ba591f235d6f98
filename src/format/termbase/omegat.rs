//! OmegaT's glossaries: a source, a target and a comment on each line, with no quoting or header.

use super::delimited;
use crate::error::Result;
use crate::format::Imported;
use crate::format::io::bytes::Bytes;
use crate::format::io::text::AtLine;
use crate::term::{Concept, Field, Term, key};

pub(crate) fn read(bytes: Bytes, imported: &mut Imported) -> Result<()> {
    // Spreadsheets save tables under the same extension.
    let start = bytes.start();
    let is_marked = start.starts_with("# Glossary in tab-separated format");
    let may_be_one = start.contains('\t') && imported.languages.len() == 2;
    if !is_marked && (!may_be_one || delimited::has_header(&bytes)) {
        return delimited::read(bytes, imported);
    }
    let mut lines = bytes.lines()?;
    while let Some((number, line)) = lines.next_line()? {
        if key::is_blank(line) || line.starts_with('#') && !line.trim_end().contains('\t') {
            continue;
        }
        let mut concept = Concept::new();
        for (at, cell) in line.splitn(3, '\t').enumerate().filter(|(_, cell)| !key::is_blank(cell))
        {
            if at == 2 {
                concept.fields.push(Field::new("comment", cell.trim()));
            } else {
                let lang = imported.lang_or_given(None, at, number)?;
                concept.terms.push(Term::in_lang(lang, cell).at_line(number)?);
            }
        }
        imported.concept(number, concept);
    }
    Ok(())
}
