//! TBX to records.

use super::categories::{ATTRIBUTE, Level, REJECTED, usual_element};
use crate::error::Result;
use crate::format::Imported;
use crate::format::exchange::status;
use crate::format::io::bytes::Bytes;
use crate::format::io::text::at_line;
use crate::format::io::xml::{self, Element};
use crate::term::{Concept, Decision, Field, Lang, Record, Status, Term, Verdict, key};

pub(crate) fn read(bytes: Bytes, imported: &mut Imported) -> Result<()> {
    let entries = ["conceptEntry", "termEntry", "entry", "refObject"];
    xml::read(xml::lines(bytes)?, &entries, |ancestors, entry| {
        if entry.name != "refObject" {
            let record = record(&entry, imported)?;
            imported.push(entry.line, record);
        } else if ancestors.last().and_then(|list| list.attribute("type")) == Some(REJECTED) {
            let rejection =
                rejection(&entry, imported).map_err(|error| at_line(error, entry.line))?;
            imported.push(entry.line, rejection);
        } else {
            imported.remark_once(
                entry.line,
                "the back matter is skipped, as it is part of no concept".into(),
            );
        }
        Ok(())
    })
}

fn record(entry: &Element, imported: &mut Imported) -> Result<Record> {
    let text = |name| entry.attribute(name).map(str::to_owned);
    let mut concept =
        Concept { source: text("termbase"), id: text("givenId").or(text("id")), ..Concept::new() };
    let mut sections = 0;
    for child in entry.children() {
        if ["langSec", "langSet", "langGroup"].contains(&&*child.name) {
            let lang = imported.section_lang(child.attribute("lang"), sections, child.line)?;
            language_section(child, &lang, &mut concept, imported)?;
            sections += 1;
        } else {
            concept.fields.extend(fields(child, Level::Concept));
        }
    }
    match (entry.attribute("record"), &concept.terms[..]) {
        (Some("candidate"), [term]) => Ok(Record::Candidate(term.clone())),
        (Some("accepted"), [a, b]) => Decision::record(Verdict::Accepted, [a.clone(), b.clone()]),
        _ => Ok(Record::Concept(concept)),
    }
}

fn rejection(object: &Element, imported: &mut Imported) -> Result<Record> {
    let mut items = object.all("item");
    let mut term = || {
        let item = items.next().cloned().unwrap_or_default();
        Term::in_lang(imported.lang(item.attribute("lang").unwrap_or_default())?, &item.phrase())
    };
    Decision::record(Verdict::Rejected, [term()?, term()?])
}

fn language_section(
    section: &Element,
    lang: &Lang,
    concept: &mut Concept,
    imported: &mut Imported,
) -> Result<()> {
    for child in section.children() {
        if ["termSec", "tig", "ntig", "termGroup", "termGrp", "term"].contains(&&*child.name) {
            concept
                .terms
                .extend(term(child, lang, imported).map_err(|error| at_line(error, child.line))?);
        } else {
            let tie = |field: Field| {
                if field.lang().is_some() { field } else { field.with_lang(lang.clone()) }
            };
            concept.fields.extend(fields(child, Level::Concept).into_iter().map(tie));
        }
    }
    Ok(())
}

fn term(section: &Element, lang: &Lang, imported: &mut Imported) -> Result<Option<Term>> {
    let mut parts = Vec::from_iter(Some(section).filter(|section| section.name == "term"));
    for child in section.children().filter(|_| section.name != "term") {
        if child.name == "termGrp" { parts.extend(child.children()) } else { parts.push(child) }
    }
    let at = parts.iter().position(|part| part.name == "term" && !key::is_blank(&part.phrase()));
    let Some(text) = at.map(|at| parts.remove(at)) else {
        imported.remark(section.line, "an empty term is skipped");
        return Ok(None);
    };

    let stated = |element: &Element| element.attribute("status")?.parse::<Status>().ok();
    let mut term = stated(section)
        .into_iter()
        .fold(Term::in_lang(lang.clone(), &text.phrase())?, Term::with_status);
    term.reviewed = section.attribute("reviewed").is_some();
    if let Some(id) = section.attribute("id").or(text.attribute("id")) {
        let mut id = Field::new("id", id);
        id.element = Some(ATTRIBUTE.to_owned());
        term.fields.push(id);
    }
    for part in parts {
        term = match stated(part).filter(|&status| status::in_tbx(status) == part.text()) {
            Some(status) => term.with_status(status),
            None => fields(part, Level::Term)
                .into_iter()
                .fold(term, |term, field| imported.annotate(term, field, part.line)),
        };
    }
    Ok(Some(term))
}

/// What an element says. In a group, the first member has the others as its details.
pub(crate) fn fields(element: &Element, level: Level) -> Vec<Field> {
    if !["Grp", "List", "Sec"].iter().any(|ending| element.name.ends_with(ending)) {
        return Vec::from_iter(field(element, level));
    }
    let (mut all, mut head) = (Vec::<Field>::new(), "");
    for member in element.children() {
        match all.last_mut().filter(|_| member.name != head && level != Level::Detail) {
            Some(field) => field.details.extend(fields(member, Level::Detail)),
            None => {
                head = &member.name;
                all.extend(fields(member, level));
            }
        }
    }
    all
}

fn field(element: &Element, level: Level) -> Option<Field> {
    let (value, target) = (element.text(), element.attribute("target"));
    // In the DCT style the element is named after its category, and implies no other.
    let name = element.attribute("type").unwrap_or(&element.name);
    let mut field = Field::new(name, &value);
    let is_classified = element.attribute("type").is_some() || name == "date";
    field.element = Some(element.name.clone())
        .filter(|held| is_classified && held != usual_element(name, level));
    field.target = target.map(str::to_owned);
    let field = element
        .attribute("lang")
        .and_then(|tag| tag.parse().ok())
        .into_iter()
        .fold(field, Field::with_lang);
    let role = element.attribute("role").and_then(|role| serde_json::from_value(role.into()).ok());
    (!value.is_empty() || target.is_some()).then(|| role.into_iter().fold(field, Field::with_role))
}
