//! RDF to concepts. Triples come in any order, so the graph is read whole.

use std::cell::Cell;
use std::collections::HashMap;
use std::io::Read;
use std::rc::Rc;

use oxrdf::vocab::rdf;
use oxrdf::{Literal, NamedNode, Term as Object, Triple};
use oxrdfxml::{RdfXmlParseError, RdfXmlParser};
use oxttl::{TurtleParseError, TurtleParser};
use percent_encoding::percent_decode_str;

use super::iris::{CONCEPT, FIELD, SKOS};
use crate::error::{Error, Result};
use crate::format::Imported;
use crate::format::io::bytes::Bytes;
use crate::format::io::text::{AtLine, Lines, at_line, unwrap_error};
use crate::format::io::xml;
use crate::remedy::Remedy;
use crate::term::{Concept, Field, Lang, Role, Status, Term, key, limits};

const SKOS_XL: &str = "http://www.w3.org/2008/05/skos-xl#";
const OWL_DEPRECATED: &str = "http://www.w3.org/2002/07/owl#deprecated";
/// Resolves relative IRIs, and is taken off them again.
const BASE: &str = "relative:/";

pub(crate) fn read_xml(bytes: Bytes, imported: &mut Imported) -> Result<()> {
    let mut text = Vec::new();
    xml::lines(bytes)?.read_to_end(&mut text).map_err(unwrap_error)?;
    let text: Rc<[u8]> = text.into();
    let lines = || Lines::of(text.clone()).in_tags();
    // The RDF parser sets no bound on entities or nesting, so ours goes first.
    xml::read(lines(), &[], |_, _| Ok(()))?;

    let mut lines = lines();
    let position = lines.position();
    // The text is UTF-8 by now, whatever its declaration says.
    if text.trim_ascii_start().starts_with(b"<?xml") {
        while lines.next_line()?.is_some_and(|(_, piece)| !piece.ends_with('>')) {}
    }
    let parser = RdfXmlParser::new().lenient().with_base_iri(BASE).expect("the base is an IRI");
    let failed = |error| match error {
        RdfXmlParseError::Io(cause) => unwrap_error(cause),
        RdfXmlParseError::Syntax(cause) => at_line(not_rdf(cause), position.get()),
    };
    let triples = parser.for_reader(lines).map(|triple| triple.map_err(failed));
    Triples::gather(triples, &position)?.read(imported)
}

/// N-Triples is a part of Turtle.
pub(crate) fn read_turtle(bytes: Bytes, imported: &mut Imported) -> Result<()> {
    let lines = bytes.lines()?;
    let position = lines.position();
    let parser = TurtleParser::new().lenient().with_base_iri(BASE).expect("the base is an IRI");
    let failed = |error| match error {
        TurtleParseError::Io(cause) => unwrap_error(cause),
        TurtleParseError::Syntax(cause) => {
            at_line(not_rdf(cause.message()), cause.location().start.line + 1)
        }
    };
    let triples = parser.for_reader(lines).map(|triple| triple.map_err(failed));
    Triples::gather(triples, &position)?.read(imported)
}

fn not_rdf(cause: impl ToString) -> Error {
    let cause = cause.to_string();
    Error::invalid(format!("the RDF is not valid: {cause:.200}; mend it or export it again"))
}

struct Resource {
    name: Object,
    line: u64,
    properties: Vec<(NamedNode, Object)>,
}

#[derive(Default)]
struct Triples {
    /// The subjects, in the order of the file.
    resources: Vec<Resource>,
    positions: HashMap<Object, usize>,
}

impl Triples {
    /// `position` is the line that the parser has come to.
    fn gather(
        triples: impl Iterator<Item = Result<Triple>>,
        position: &Cell<u64>,
    ) -> Result<Triples> {
        let mut graph = Triples::default();
        // A long prefix unpacks in every name that has it. Real ones are far shorter than a term may be.
        let bounded = |name: &str, line| {
            limits::TERM.check(name.len()).map_err(|error| at_line(error.within("an IRI"), line))
        };
        for triple in triples {
            let Triple { subject, predicate, object } = triple?;
            let (name, line) = (Object::from(subject), position.get());
            bounded(predicate.as_str(), line)?;
            [&name, &object].into_iter().filter_map(iri).try_for_each(|iri| bounded(iri, line))?;
            let at = *graph.positions.entry(name.clone()).or_insert(graph.resources.len());
            if at == graph.resources.len() {
                graph.resources.push(Resource { name, line, properties: Vec::new() });
            }
            graph.resources[at].properties.push((predicate, object));
        }
        Ok(graph)
    }

    fn read(&self, imported: &mut Imported) -> Result<()> {
        imported.lossy_format = Some("skos");
        let mut concepts =
            self.resources.iter().filter(|resource| resource.is_concept()).peekable();
        if concepts.peek().is_none() && !self.resources.is_empty() {
            return Err(Error::invalid("it has no skos:Concept; give a SKOS thesaurus"));
        }
        for resource in concepts {
            let concept = self.concept(resource, imported).at_line(resource.line)?;
            imported.concept(resource.line, concept);
        }
        if imported.concepts.is_empty() && !self.resources.is_empty() {
            let error = Error::invalid("no label has a language; give one");
            return Err(error.with_remedy(Remedy::Languages));
        }
        Ok(())
    }

    fn concept(&self, resource: &Resource, imported: &mut Imported) -> Result<Concept> {
        let name = iri(&resource.name);
        let (source, id) = match name.and_then(|iri| iri.strip_prefix(CONCEPT)?.split_once(':')) {
            Some((source, id)) => (Some(decoded(source)), Some(decoded(id))),
            None => (None, name.map(str::to_owned)),
        };
        let mut concept = Concept { source, id, ..Concept::new() };
        for (property, object) in &resource.properties {
            let name = field_name(property);
            match (self.literal(object), iri(object)) {
                _ if *property == rdf::TYPE => {}
                (Some(literal), _) => {
                    let (text, status) = (literal.value(), label_status(property));
                    let lang = literal.language().map(|tag| imported.lang(tag)).transpose()?;
                    match (status, lang.as_ref().or(imported.languages.first())) {
                        _ if key::is_blank(text) => {}
                        (Some(status), Some(lang)) => concept
                            .terms
                            .push(Term::in_lang(lang.clone(), text)?.with_status(status)),
                        (Some(_), None) => {
                            let remark = format!(
                                "each {name} with no language is kept as a field; give them one"
                            );
                            imported.advise_once(resource.line, remark, Remedy::Languages);
                            concept.fields.push(field(&name, text, None));
                        }
                        (None, _) => concept.fields.push(field(&name, text, lang)),
                    }
                }
                (None, Some(iri)) => {
                    let target = Some(iri.to_owned());
                    concept.fields.push(Field { target, ..Field::new(name, iri) });
                }
                (None, None) => {
                    let remark = format!("each {name} that is a blank node is skipped");
                    imported.remark_once(resource.line, remark);
                }
            }
        }
        let is_deprecated = |field: &Field| {
            field.name() == OWL_DEPRECATED && key::tick(field.value()) == Some(true)
        };
        if concept.fields.iter().any(is_deprecated) {
            let allowed = concept.terms.iter_mut().filter(|term| !term.is_forbidden());
            allowed.for_each(|term| term.set_status(Some(Status::Deprecated)));
        }
        Ok(concept)
    }

    /// The text itself, or that of a label or a note that is a resource.
    fn literal<'a>(&'a self, object: &'a Object) -> Option<&'a Literal> {
        let holds_text = |property: &NamedNode| {
            *property == rdf::VALUE
                || property.as_str().strip_prefix(SKOS_XL) == Some("literalForm")
        };
        let own = self.positions.get(object).map_or(&[][..], |&at| &self.resources[at].properties);
        let properties = own.iter().take(64);
        let inner =
            properties.filter(|(property, _)| holds_text(property)).map(|(_, object)| object);
        [object].into_iter().chain(inner).find_map(|object| match object {
            Object::Literal(literal) => Some(literal),
            _ => None,
        })
    }
}

impl Resource {
    /// Whether the resource is a concept. Many thesauri state no type. Schemes and collections have
    /// labels too, but do state theirs.
    fn is_concept(&self) -> bool {
        let types = self.properties.iter().filter(|(property, _)| *property == rdf::TYPE);
        let types: Vec<&str> =
            types.filter_map(|(_, class)| iri(class)?.strip_prefix(SKOS)).collect();
        types.contains(&"Concept")
            || types.is_empty()
                && self.properties.iter().any(|(property, _)| label_status(property).is_some())
    }
}

/// A field, whose role the last part of its property's name gives.
fn field(name: &str, text: &str, lang: Option<Lang>) -> Field {
    let field = Field::new(name, text);
    let role = Role::of_name(name.rsplit(['/', '#']).next().unwrap_or_default());
    Field { lang, role: role.or(field.role), ..field }
}

fn iri(object: &Object) -> Option<&str> {
    match object {
        Object::NamedNode(node) => Some(node.as_str().strip_prefix(BASE).unwrap_or(node.as_str())),
        _ => None,
    }
}

/// A hidden label is one to search by and never to show.
fn label_status(property: &NamedNode) -> Option<Status> {
    match property.as_str().strip_prefix(SKOS).or(property.as_str().strip_prefix(SKOS_XL))? {
        "prefLabel" => Some(Status::Preferred),
        "altLabel" => Some(Status::Admitted),
        "hiddenLabel" => Some(Status::Forbidden),
        _ => None,
    }
}

fn field_name(property: &NamedNode) -> String {
    let iri = property.as_str();
    iri.strip_prefix(FIELD)
        .map_or_else(|| iri.strip_prefix(SKOS).unwrap_or(iri).to_owned(), decoded)
}

fn decoded(text: &str) -> String {
    percent_decode_str(text).decode_utf8_lossy().into_owned()
}
