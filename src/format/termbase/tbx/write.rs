//! Records to TBX, in the DCA style.

use std::collections::HashSet;
use std::io::{self, Write};

use super::categories::{ATTRIBUTE, Level, REJECTED, STATUS, usual_element};
use crate::format::exchange::export::Export;
use crate::format::exchange::status;
use crate::format::io::xml::{Element, XmlWriter};
use crate::term::{Concept, Decision, Field, Lang, Record, Role, Status, Term, Verdict};

/// What a version calls its elements.
struct Version {
    root: Element,
    header: &'static str,
    entry: &'static str,
    language: &'static str,
    term: &'static str,
    list: &'static str,
}

pub(crate) fn write_3(export: &mut Export, out: &mut dyn Write) -> io::Result<()> {
    let root = Element::new("tbx").with("xmlns", "urn:iso:std:iso:30042:ed-2");
    let root = root.with("type", "TBX-Basic").with("style", "dca");
    Version {
        root,
        header: "tbxHeader",
        entry: "conceptEntry",
        language: "langSec",
        term: "termSec",
        list: "refObjectSec",
    }
    .write(export, out)
}

pub(crate) fn write_2(export: &mut Export, out: &mut dyn Write) -> io::Result<()> {
    let root = Element::new("martif").with("type", "TBX");
    Version {
        root,
        header: "martifHeader",
        entry: "termEntry",
        language: "langSet",
        term: "tig",
        list: "refObjectList",
    }
    .write(export, out)
}

impl Version {
    fn write(&self, export: &mut Export, out: &mut dyn Write) -> io::Result<()> {
        let mut document = XmlWriter::new(out, &mut export.losses)?;
        document
            .open(&self.root.clone().with("xml:lang", "en").with("xmlns:tb", "urn:termbridge"))?;
        let credit = Element::new("p").saying("Exported by termbridge");
        let wrap = |inner, name| Element::new(name).holding([inner]);
        document.write(&["sourceDesc", "fileDesc", self.header].into_iter().fold(credit, wrap))?;
        document.open(&Element::new("text"))?;
        document.open(&Element::new("body"))?;

        let (mut ids, mut rejected) = (HashSet::new(), Vec::new());
        for (at, record) in export.records.iter().enumerate() {
            let bare = |kind| {
                let concept = Concept { terms: record.terms().to_vec(), ..Concept::new() };
                self.entry(&concept).with("tb:record", kind)
            };
            document.write(&match record {
                Record::Concept(concept) => {
                    let entry = self.entry(concept).with("tb:termbase", concept.source());
                    match concept.id() {
                        // Two sources may share an id, but two entries may not.
                        Some(id) if !ids.insert(id) => {
                            entry.with("id", &*format!("{id}-tb{at}")).with("tb:givenId", id)
                        }
                        id => entry.with("id", id),
                    }
                }
                Record::Decision(Decision { verdict: Verdict::Rejected, terms }) => {
                    let item = |term: &Term| {
                        Element::new("item")
                            .with("type", "term")
                            .with("xml:lang", term.lang().as_str())
                            .saying(term.text())
                    };
                    rejected.push(Element::new("refObject").holding(terms.iter().map(item)));
                    continue;
                }
                Record::Decision(Decision { verdict: Verdict::Accepted, .. }) => bare("accepted"),
                Record::Candidate(_) | Record::Harvested(_) => bare("candidate"),
            })?;
        }
        document.close()?;
        if !rejected.is_empty() {
            document.write(&wrap(
                Element::new(self.list).with("type", REJECTED).holding(rejected),
                "back",
            ))?;
        }
        document.finish()
    }

    fn entry(&self, concept: &Concept) -> Element {
        let languages = concept.languages();
        let is_general =
            |field: &&Field| field.lang().is_none_or(|lang| !languages.contains(&lang));
        let section = |&lang: &&Lang| {
            let fields = concept.fields.iter().filter(|field| field.lang() == Some(lang));
            let terms = concept.terms.iter().filter(|term| term.lang() == lang);
            Element::new(self.language)
                .with("xml:lang", lang.as_str())
                .holding(fields.map(|field| element(field, Level::Concept, Some(lang))))
                .holding(terms.map(|term| self.term(term)))
        };
        Element::new(self.entry)
            .holding(
                concept
                    .fields
                    .iter()
                    .filter(is_general)
                    .map(|field| element(field, Level::Concept, None)),
            )
            .holding(languages.iter().map(section))
    }

    fn term(&self, term: &Term) -> Element {
        let (ids, fields): (Vec<&Field>, Vec<&Field>) =
            term.fields.iter().partition(|field| field.element.as_deref() == Some(ATTRIBUTE));
        let has_own_status = fields.iter().any(|field| field.name() == STATUS);
        let note = |status: Status| {
            let exact = (status == Status::Forbidden).then_some(status.as_str());
            Element::new("termNote")
                .with("type", STATUS)
                .with("tb:status", exact)
                .saying(status::in_tbx(status))
        };
        Element::new(self.term)
            .with("id", ids.first().map(|id| id.value()))
            .with("tb:status", term.status().filter(|_| has_own_status).map(Status::as_str))
            .with("tb:reviewed", term.reviewed.then_some("true"))
            .holding([Element::new("term").saying(term.text())])
            .holding(term.status().filter(|_| !has_own_status).map(note))
            .holding(fields.into_iter().map(|field| element(field, Level::Term, None)))
    }
}

/// `implied` is the language of the section that the field stands in.
fn element(field: &Field, level: Level, implied: Option<&Lang>) -> Element {
    // The name may have come from JSON, and must not be able to break the markup.
    let own = field
        .element
        .as_deref()
        .filter(|name| !name.is_empty() && name.bytes().all(|byte| byte.is_ascii_alphabetic()));
    let name = own.unwrap_or_else(|| usual_element(field.name(), level));
    let role = field.role().filter(|&role| Role::of_name(field.name()) != Some(role));
    let role = role.and_then(|role| serde_json::to_value(role).ok());
    let head = Element::new(name)
        .with(
            "type",
            Some(field.name()).filter(|&own| own != name || !["note", "date"].contains(&name)),
        )
        .with("target", field.target())
        .with("xml:lang", field.lang().filter(|&lang| Some(lang) != implied).map(Lang::as_str))
        .with("tb:role", role.as_ref().and_then(|role| role.as_str()))
        .saying(field.value());
    if level == Level::Detail || field.details.is_empty() && name != "transac" {
        return head;
    }
    grouped(head, field.details.iter().map(|detail| element(detail, Level::Detail, None)))
}

/// A field with its details. One that could pass for another field gets a group of its own, and
/// so does a transaction.
pub(crate) fn grouped(head: Element, details: impl Iterator<Item = Element>) -> Element {
    let group = |head: Element| {
        let has_group = ["admin", "transac", "termNote", "termComp"].contains(&&*head.name);
        Element::new(&format!("{}Grp", if has_group { &head.name } else { "descrip" }))
            .holding([head])
    };
    let mut members: Vec<Element> = Vec::new();
    for detail in details {
        let joins = |last: &mut Element| {
            last.name == "transacGrp" && ["date", "transacNote"].contains(&&*detail.name)
        };
        let member = match members.pop_if(joins) {
            Some(transaction) => transaction.holding([detail]),
            None if detail.name == head.name || detail.name == "transac" => group(detail),
            None => detail,
        };
        members.push(member);
    }
    group(head).holding(members)
}
