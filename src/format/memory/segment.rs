//! The entries of translation memories, which are read as concepts.

use crate::error::Result;
use crate::format::Imported;
use crate::term::{Concept, Field, Lang, Term, key};

/// The term for a segment. A memory may hold whole paragraphs, and those do not fail the file.
pub(super) fn term(lang: &Lang, text: &str, line: u64, imported: &mut Imported) -> Option<Term> {
    let term = (!key::is_blank(text)).then(|| Term::in_lang(lang.clone(), text))?;
    term.inspect_err(|error| imported.remark(line, format!("skipped {error}"))).ok()
}

/// Adds a translation. A draft, which no person has confirmed, becomes a field and is never offered.
pub(super) fn add_translation(
    concept: &mut Concept,
    (lang, text): (&Lang, &str),
    is_draft: bool,
    line: u64,
    imported: &mut Imported,
) {
    if !is_draft {
        concept.terms.extend(term(lang, text, line, imported));
    } else if !key::is_blank(text) {
        imported.remark(line, "the translation is marked as unfinished, and is kept as a field");
        concept.fields.push(Field::new("draft translation", text).with_lang(lang.clone()));
    }
}

/// Takes each entry of a memory as it is read, with its line.
pub(super) type Emit<'a> = &'a mut dyn FnMut(&mut Imported, u64, Concept) -> Result<()>;
