//! Concepts to Turtle.

use std::collections::HashSet;
use std::io::{self, Write};

use oxrdf::vocab::rdf;
use oxrdf::{BlankNode, Literal, NamedNode, NamedOrBlankNode, Term as Object, TripleRef};
use oxttl::TurtleSerializer;
use percent_encoding::{AsciiSet, NON_ALPHANUMERIC, utf8_percent_encode};

use super::iris::{CONCEPT, FIELD, SKOS};
use crate::format::exchange::export::Export;
use crate::format::io::losses::Losses;
use crate::format::io::text::is_among;
use crate::term::{Concept, Field, Lang, Role, Status};

const ESCAPED: &AsciiSet = &NON_ALPHANUMERIC.remove(b'-').remove(b'.').remove(b'_');

const PROPERTIES: &str = "definition note scopeNote historyNote editorialNote changeNote example \
    notation broader narrower related inScheme topConceptOf exactMatch closeMatch broadMatch \
    narrowMatch relatedMatch broaderTransitive narrowerTransitive";

pub(crate) fn write(export: &mut Export, out: &mut dyn Write) -> io::Result<()> {
    let serializer = TurtleSerializer::new().with_prefix("skos", SKOS).expect("SKOS is an IRI");
    let mut turtle = serializer.for_writer(out);
    let mut taken = HashSet::new();
    for (at, concept) in export.take_concepts().iter().enumerate() {
        let subject: NamedOrBlankNode = match concept.id() {
            // Two sources may share an IRI, and would then be one concept with two preferred labels.
            Some(id) => absolute(id)
                .filter(|iri| taken.insert(iri.clone()))
                .unwrap_or_else(|| own(CONCEPT, &[concept.source().unwrap_or_default(), id]))
                .into(),
            None => BlankNode::new_unchecked(format!("c{at}")).into(),
        };
        for (property, object) in properties(concept, &mut export.losses) {
            turtle.serialize_triple(TripleRef::new(&subject, &property, &object))?;
        }
    }
    turtle.finish().map(drop)
}

fn properties(concept: &Concept, losses: &mut Losses) -> Vec<(NamedNode, Object)> {
    losses.count("details of fields", concept.all_fields().map(|field| field.details.len()).sum());
    let mut properties = vec![(rdf::TYPE.into_owned(), skos("Concept").into())];
    for lang in concept.languages() {
        // SKOS allows one preferred label a language.
        let best = concept.recommended(lang).into_iter().find(|term| term.lang() == lang);
        for term in concept.terms.iter().filter(|term| term.lang() == lang) {
            let (label, reads_as) = match term.status() {
                Some(Status::Forbidden) => ("hiddenLabel", Status::Forbidden),
                None | Some(Status::Preferred)
                    if best.is_some_and(|best| std::ptr::eq(best, term)) =>
                {
                    ("prefLabel", Status::Preferred)
                }
                _ => ("altLabel", Status::Admitted),
            };
            let is_changed = term.status().is_some_and(|status| status != reads_as);
            losses.count("statuses that SKOS has no label for", is_changed.into());
            losses.count("ties of a field to one term", term.fields.len());
            properties.push((skos(label), literal(term.text(), Some(lang))));
            properties.extend(term.fields.iter().map(|field| property(field, Some(lang))));
        }
    }
    properties.extend(concept.fields.iter().map(|field| property(field, None)));
    properties
}

fn property(field: &Field, lang: Option<&Lang>) -> (NamedNode, Object) {
    let name = field.name();
    let property = match absolute(name) {
        Some(iri) if !name.starts_with(SKOS) => iri,
        _ if is_among(name, PROPERTIES) => skos(name),
        _ if field.role() == Some(Role::Definition) => skos("definition"),
        _ => own(FIELD, &[name]),
    };
    let link = field.target().and_then(absolute);
    (property, link.map_or_else(|| literal(field.value(), field.lang().or(lang)), Object::from))
}

fn literal(text: &str, lang: Option<&Lang>) -> Object {
    match lang {
        Some(lang) => Literal::new_language_tagged_literal_unchecked(text, lang.as_str()).into(),
        None => Literal::new_simple_literal(text).into(),
    }
}

/// The IRI that a text is. `HP:0001` and `definition:fr` are IRIs too, but were not meant as such.
fn absolute(text: &str) -> Option<NamedNode> {
    if text.contains("://") || text.starts_with("urn:") { NamedNode::new(text).ok() } else { None }
}

fn skos(name: &str) -> NamedNode {
    NamedNode::new_unchecked(format!("{SKOS}{name}"))
}

fn own(prefix: &str, parts: &[&str]) -> NamedNode {
    let parts: Vec<String> =
        parts.iter().map(|part| utf8_percent_encode(part, ESCAPED).to_string()).collect();
    NamedNode::new_unchecked(format!("{prefix}{}", parts.join(":")))
}
