//! XLIFF 1.2 and 2, with the glossary module of the latter.

use super::segment::{self, Emit};
use crate::error::Result;
use crate::format::Imported;
use crate::format::exchange::status;
use crate::format::io::bytes::Bytes;
use crate::format::io::xml::{self, Element};
use crate::remedy::Remedy;
use crate::term::{Concept, Field, Lang};

/// The attributes that name the source's and the target's language, in the two versions.
pub(super) const LANGUAGES: [&[&str]; 2] =
    [&["source-language", "srcLang"], &["target-language", "trgLang"]];

/// The innermost attribute with one of these names, among elements that are given from the outside
/// in.
pub(super) fn inherited<'a>(
    names: &[&str],
    elements: impl DoubleEndedIterator<Item = &'a Element>,
) -> Option<&'a str> {
    elements.rev().find_map(|element| names.iter().find_map(|name| element.attribute(name)))
}

/// Whether a target, a segment or Trados's definition of one says that a reviewer rejected the
/// translation. XLIFF 2 has no word for that, and leaves it to a tool's own `subState`.
pub(super) fn is_rejected(element: &Element) -> bool {
    let states = ["state", "state-qualifier", "subState", "conf"].into_iter();
    states.filter_map(|name| element.attribute(name)).any(|state| {
        let own = state.rsplit(':').next().unwrap_or(state).to_ascii_lowercase();
        own.trim_start_matches("x-").starts_with("rejected")
    })
}

/// Trados keeps the states of a unit's segments in elements of its own.
pub(super) fn trados_segments(unit: &Element) -> impl Iterator<Item = &Element> {
    unit.all("seg-defs").flat_map(|all| all.all("seg"))
}

pub(super) fn entries(bytes: Bytes, imported: &mut Imported, emit: Emit<'_>) -> Result<()> {
    xml::read(xml::lines(bytes)?, &["trans-unit", "unit"], |ancestors, unit| {
        let [source, target] = LANGUAGES.map(|names| inherited(names, ancestors.iter()));
        let source = imported.lang_or_given(source, 0, unit.line)?;
        let concept = read_unit(&unit, &source, target, imported)?;
        emit(imported, unit.line, concept)?;

        for entry in unit.all("glossary").flat_map(|glossary| glossary.all("glossEntry")) {
            let mut concept = Concept::new();
            for child in entry.children() {
                let lang = match &*child.name {
                    "term" => source.clone(),
                    "translation" => imported.lang_or_given(target, 1, child.line)?,
                    name => {
                        concept.fields.push(Field::new(name, child.text()));
                        continue;
                    }
                };
                concept.terms.extend(segment::term(&lang, &child.phrase(), child.line, imported));
            }
            emit(imported, entry.line, concept)?;
        }
        Ok(())
    })
}

fn read_unit(
    unit: &Element,
    source: &Lang,
    target: Option<&str>,
    imported: &mut Imported,
) -> Result<Concept> {
    let is_part = |child: &&Element| ["segment", "ignorable"].contains(&&*child.name);
    let parts: Vec<&Element> =
        if unit.name == "unit" { unit.children().filter(is_part).collect() } else { vec![unit] };
    let side = |name| {
        let text = |&part: &&Element| {
            let fallback = if part.name == "ignorable" { part.child("source") } else { None };
            part.child(name).or(fallback).map(Element::raw_text)
        };
        xml::collapsed(&String::from_iter(parts.iter().filter_map(text)))
    };

    let mut concept = Concept { id: unit.attribute("id").map(str::to_owned), ..Concept::new() };
    concept.terms.extend(segment::term(source, &side("source"), unit.line, imported));
    let (translation, first) = (side("target"), parts.iter().find_map(|part| part.child("target")));
    if let Some(first) = first
        && !translation.is_empty()
    {
        let lang = match (first.attribute("lang").or(target), &imported.languages[..]) {
            (None, []) => {
                let remark =
                    "the target language is not named, so targets are kept under und; give it";
                imported.advise_once(first.line, remark, Remedy::Languages);
                imported.lang("und")?
            }
            (None, [only]) => only.clone(),
            (tag, _) => imported.lang_or_given(tag, 1, first.line)?,
        };
        let is_open =
            |state: &str| ["new", "initial"].contains(&state) || state.starts_with("needs-");
        let is_unfinished =
            |part: &Element| is_rejected(part) || part.attribute("state").is_some_and(is_open);
        let is_unconfirmed = |seg: &Element| {
            is_rejected(seg) || seg.attribute("conf").is_none_or(|level| level == "Draft")
        };
        let is_draft = parts.iter().copied().chain([first]).any(is_unfinished)
            || trados_segments(unit).any(is_unconfirmed);
        segment::add_translation(
            &mut concept,
            (&lang, &translation),
            is_draft,
            first.line,
            imported,
        );
    }
    status::apply_weblate_flags(&mut concept, unit.attribute("weblate-flags"));
    let notes = unit.all("notes").chain([unit]).flat_map(|parent| parent.all("note"));
    let notes = notes.map(Element::text).filter(|note| !note.is_empty());
    concept.fields.extend(notes.map(|note| Field::new("note", note)));
    Ok(concept)
}
