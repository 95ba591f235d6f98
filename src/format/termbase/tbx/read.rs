//! TBX to records.

use super::categories::{ACCEPTED, Level, REJECTED, TRANSLATION_NEEDED};
use super::extras::{self, EntryExtras, TermExtras, legible};
use super::fields::{fields, restored, term_id};
use crate::error::Result;
use crate::format::Imported;
use crate::format::exchange::export::KEY;
use crate::format::exchange::status;
use crate::format::io::bytes::Bytes;
use crate::format::io::text::AtLine;
use crate::format::io::xml::{self, Element};
use crate::term::{Concept, Decision, Field, Lang, Record, Status, Term, Verdict, key};

pub(crate) fn read(bytes: Bytes, imported: &mut Imported) -> Result<()> {
    let entries = ["conceptEntry", "termEntry", "entry", "refObject"];
    xml::read(xml::lines(bytes)?, &entries, |ancestors, entry| {
        let verdict = match ancestors.last().and_then(|list| list.attribute("type")) {
            Some(ACCEPTED) => Some(Verdict::Accepted),
            Some(REJECTED) => Some(Verdict::Rejected),
            _ => None,
        };
        if entry.name != "refObject" {
            let record = record(&entry, imported)?;
            imported.push(entry.line, record);
        } else if let Some(verdict) = verdict {
            let decision = decision(verdict, &entry, imported).at_line(entry.line)?;
            imported.push(entry.line, Record::Decision(decision));
        } else {
            let remark = "the back matter is skipped, as it is part of no concept";
            imported.remark_once(entry.line, remark.to_owned());
        }
        Ok(())
    })
}

fn record(entry: &Element, imported: &mut Imported) -> Result<Record> {
    let text = |name| entry.attribute(name).map(str::to_owned);
    let EntryExtras { source, id, key, unpaired, withheld, order, marked } =
        extras::read(entry).unwrap_or_default();
    let (source, id) = (source.or(text("termbase")), id.or(text("givenId")).or(text("id")));
    let mut concept = Concept { source, id, ..Concept::new() };
    let mut sections = 0;
    for child in entry.children().filter(|child| !extras::is_note(child)) {
        if ["langSec", "langSet", "langGroup"].contains(&&*child.name) {
            let lang = imported.section_lang(child.attribute("lang"), sections, child.line)?;
            language_section(child, &lang, &mut concept, imported)?;
            sections += 1;
        } else {
            concept.fields.extend(fields(child, Level::Concept));
        }
    }
    let sections = entry.children().flat_map(|section| section.children().chain([section]));
    let flags = sections.chain([entry]).filter_map(|part| part.attribute("weblate-flags"));
    status::apply_weblate_flags(&mut concept, flags);
    if marked {
        let is_mark = |field: &mut Field| field.name() == TRANSLATION_NEEDED;
        // A person may have taken the mark off in Weblate.
        if !concept.fields.extract_if(.., is_mark).any(|mark| mark.forbids_translation()) {
            concept.fields.retain(|field| !field.forbids_translation());
        }
    }
    extras::reorder(&mut concept.terms, order);
    for (at, term) in withheld {
        term.validate().at_line(entry.line)?;
        concept.terms.insert(at.min(concept.terms.len()), term);
    }
    concept.fields.extend(key.map(|key| Field::new(KEY, key)));
    match (entry.attribute("record").or(unpaired.then_some("candidate")), &concept.terms[..]) {
        (Some("candidate"), [term]) => Ok(Record::Candidate(term.clone())),
        (Some("accepted"), [a, b]) => {
            Decision::new(Verdict::Accepted, [a.clone(), b.clone()]).map(Record::Decision)
        }
        _ => Ok(Record::Concept(concept)),
    }
}

fn decision(verdict: Verdict, object: &Element, imported: &mut Imported) -> Result<Decision> {
    if let Some(decision) = extras::read::<Decision>(object) {
        return decision.validate().map(|()| decision);
    }
    let mut items = object.all("item");
    let mut term = || {
        let item = items.next().cloned().unwrap_or_default();
        let tag = item.attribute("lang").or(item.attribute("type"));
        Term::in_lang(imported.lang(tag.unwrap_or_default())?, &item.phrase())
    };
    Decision::new(verdict, [term()?, term()?])
}

fn language_section(
    section: &Element,
    lang: &Lang,
    concept: &mut Concept,
    imported: &mut Imported,
) -> Result<()> {
    for child in section.children() {
        if ["termSec", "tig", "ntig", "termGroup", "termGrp", "term"].contains(&&*child.name) {
            concept.terms.extend(term(child, lang, imported).at_line(child.line)?);
        } else {
            for mut field in fields(child, Level::Concept) {
                field.lang.get_or_insert_with(|| lang.clone());
                concept.fields.push(field);
            }
        }
    }
    Ok(())
}

fn term(section: &Element, lang: &Lang, imported: &mut Imported) -> Result<Option<Term>> {
    let mut parts = Vec::new();
    for child in section.children() {
        if child.name == "termGrp" { parts.extend(child.children()) } else { parts.push(child) }
    }
    if section.name == "term" {
        parts = vec![section];
    }
    let at = parts.iter().position(|part| part.name == "term" && !key::is_blank(&part.phrase()));
    let Some(text) = at.map(|at| parts.remove(at)) else {
        imported.remark(section.line, "an empty term is skipped");
        return Ok(None);
    };

    let TermExtras { text: exact, status, reviewed, order } =
        extras::read(section).unwrap_or_default();
    parts.retain(|part| !extras::is_note(part));
    let spelling = exact.filter(|exact| xml::collapsed(&legible(exact)) == text.phrase());
    let stated = |element: &Element| element.attribute("status")?.parse::<Status>().ok();
    let mut term = Term::in_lang(lang.clone(), &spelling.unwrap_or_else(|| text.phrase()))?;
    term.set_status(stated(section));
    term.reviewed = reviewed || section.attribute("reviewed").is_some();
    term.fields.extend(section.attribute("id").or(text.attribute("id")).map(term_id));
    for part in parts {
        term = match (restored(part), stated(part)) {
            (Some(field), _) => term.with_field(field),
            (_, Some(status)) if status::in_tbx(status) == part.text() => term.with_status(status),
            _ => imported.annotate(term, fields(part, Level::Term), part.line),
        };
    }
    extras::reorder(&mut term.fields, order);
    // The status that other tools see may have been edited.
    if let Some(exact) = status
        && term.status().map(status::in_tbx) == Some(status::in_tbx(exact))
    {
        term = term.with_status(exact);
    }
    Ok(Some(term))
}
