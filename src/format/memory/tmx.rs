//! Translation Memory eXchange, versions 1.1 to 1.4.

use std::io::{self, Write};

use super::segment::{self, Emit};
use crate::error::Result;
use crate::format::Imported;
use crate::format::exchange::export::Export;
use crate::format::io::bytes::Bytes;
use crate::format::io::xml::{self, Element, XmlWriter};
use crate::term::{Concept, Field, Term};

const TOOL: &str = "termbridge";

pub(super) fn entries(bytes: Bytes, imported: &mut Imported, emit: Emit<'_>) -> Result<()> {
    imported.lossy_format = Some("tmx");
    let mut is_own = false;
    xml::read(xml::lines(bytes)?, &["header", "tu"], |_, unit| {
        if unit.name == "header" {
            is_own = unit.attribute("creationtool") == Some(TOOL);
            return Ok(());
        }
        // TMX has no way to say that spacing counts. In other tools' files it is mostly layout.
        let [phrase, text]: [fn(&Element) -> String; 2] =
            if is_own { [Element::raw_text; 2] } else { [Element::phrase, Element::text] };
        let fields = |parent| fields(parent, text);
        let id = unit.attribute("tuid").map(str::to_owned);
        let mut concept = Concept { id, fields: fields(&unit), ..Concept::new() };
        for (at, variant) in unit.all("tuv").enumerate() {
            let lang = imported.lang_or_given(variant.attribute("lang"), at, variant.line)?;
            let text = variant.child("seg").map(phrase).unwrap_or_default();
            if let Some(term) = segment::term(&lang, &text, variant.line, imported) {
                concept.terms.push(imported.annotate(term, fields(variant), variant.line));
            }
        }
        emit(imported, unit.line, concept)
    })
}

fn fields(parent: &Element, text: fn(&Element) -> String) -> Vec<Field> {
    let attributes =
        parent.attributes.iter().filter(|(name, _)| !["tuid", "lang"].contains(&&**name));
    let said = parent.children().filter(|child| ["prop", "note"].contains(&&*child.name));
    let field = |child: &Element| {
        let name = child.attribute("type").unwrap_or(&child.name);
        Field { lang: child.lang(), ..Field::new(name, text(child)) }
    };
    attributes.map(|(name, value)| Field::new(name, value)).chain(said.map(field)).collect()
}

pub(crate) fn write(export: &mut Export, out: &mut dyn Write) -> io::Result<()> {
    let concepts = export.take_concepts();
    let source = export.languages.first().map_or("*all*", |lang| lang.as_str());
    let mut document = XmlWriter::new(out, &mut export.losses)?;
    document.open(&Element::new("tmx").with("version", "1.4"))?;
    let header = Element::new("header")
        .with("creationtool", TOOL)
        .with("creationtoolversion", env!("CARGO_PKG_VERSION"))
        .with("segtype", "phrase")
        .with("o-tmf", TOOL)
        .with("adminlang", "en")
        .with("srclang", source)
        .with("datatype", "plaintext");
    document.write(&header.saying(""))?;
    document.open(&Element::new("body"))?;

    for concept in &concepts {
        document.losses.count_details(concept);
        // Tools that take one term a language take the first.
        let mut terms: Vec<(usize, &Term)> = Vec::new();
        for lang in &export.languages {
            let own = concept.recommended(lang).into_iter().filter(|term| term.lang() == lang);
            terms.extend(own.enumerate());
        }
        terms.sort_by_key(|&(rank, _)| rank > 0);
        let dropped = concept.terms.len() - terms.len();
        document.losses.count("forbidden terms, which a memory would offer", dropped);
        let unit = Element::new("tu")
            .with("tuid", concept.id())
            .holding(concept.fields.iter().map(property));
        if terms.is_empty() {
            export.concepts -= 1;
        } else {
            document.write(&unit.holding(terms.into_iter().map(|(_, term)| variant(term))))?;
        }
    }
    document.finish()
}

fn variant(term: &Term) -> Element {
    Element::new("tuv")
        .with("xml:lang", term.lang().as_str())
        .holding(term.status().map(|status| property(&Field::new("x-status", status.as_str()))))
        .holding(term.fields.iter().map(property))
        .holding([Element::new("seg").saying(term.text())])
}

fn property(field: &Field) -> Element {
    let element = match field.name() {
        "note" => Element::new("note"),
        name => Element::new("prop").with("type", name),
    };
    element.with("xml:lang", field.lang().map(|lang| lang.as_str())).saying(field.value())
}
