//! XLIFF 1.2 and 2, with the glossary module of the latter.

use super::segment;
use crate::error::Result;
use crate::format::Imported;
use crate::format::exchange::status;
use crate::format::io::bytes::Bytes;
use crate::format::io::xml::{self, Element};
use crate::remedy::Remedy;
use crate::term::{Concept, Field, Lang};

pub(super) fn entries(
    bytes: Bytes,
    imported: &mut Imported,
    emit: segment::Emit<'_>,
) -> Result<()> {
    xml::read(xml::lines(bytes)?, &["trans-unit", "unit"], |ancestors, unit| {
        let stated = |names: [&str; 2]| {
            ancestors
                .iter()
                .rev()
                .find_map(|outer| names.iter().find_map(|name| outer.attribute(name)))
        };
        let source =
            imported.lang_or_given(stated(["source-language", "srcLang"]), 0, unit.line)?;
        let target = stated(["target-language", "trgLang"]);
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
            part.child(name).or(part.child("source").filter(|_| part.name == "ignorable")).cloned()
        };
        Element::new(name).holding(parts.iter().filter_map(text)).phrase()
    };

    let mut concept = Concept { id: unit.attribute("id").map(str::to_owned), ..Concept::new() };
    concept.terms.extend(segment::term(source, &side("source"), unit.line, imported));
    let (translation, first) = (side("target"), parts.iter().find_map(|part| part.child("target")));
    if let Some(first) = first.filter(|_| !translation.is_empty()) {
        let lang = match (first.attribute("lang").or(target), &imported.languages[..]) {
            (None, []) => {
                let remark =
                    "the target language is not named, so targets are kept under und; give it";
                imported.advise_once(first.line, remark.to_owned(), Remedy::Languages);
                imported.lang("und")?
            }
            (None, [only]) => only.clone(),
            (tag, _) => imported.lang_or_given(tag, 1, first.line)?,
        };
        let mut states = parts.iter().chain([&first]).filter_map(|part| part.attribute("state"));
        // Trados keeps its states in elements of its own.
        let is_unconfirmed = unit.all("seg-defs").flat_map(|all| all.all("seg")).any(|segment| {
            segment
                .attribute("conf")
                .is_none_or(|level| level == "Draft" || level.starts_with("Rejected"))
        });
        if is_unconfirmed
            || states
                .any(|state| ["new", "initial"].contains(&state) || state.starts_with("needs-"))
        {
            segment::keep_draft(&mut concept, &lang, &translation, first.line, imported);
        } else {
            concept.terms.extend(segment::term(&lang, &translation, first.line, imported));
        }
    }
    status::apply_weblate_flags(&mut concept, unit.attribute("weblate-flags"));
    let notes =
        unit.all("notes").chain([unit]).flat_map(|parent| parent.all("note")).map(Element::text);
    concept
        .fields
        .extend(notes.filter(|note| !note.is_empty()).map(|note| Field::new("note", note)));
    Ok(concept)
}
