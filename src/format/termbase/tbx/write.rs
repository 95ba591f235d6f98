//! Records to TBX, in the DCA style.

use std::collections::HashSet;
use std::io::{self, Write};

use super::categories::{ACCEPTED, Level, REJECTED, STATUS, TRANSLATION_NEEDED};
use super::extras::{self, EntryExtras, TermExtras, legible};
use super::{fields, grammar};
use crate::format::exchange::export::Export;
use crate::format::exchange::status;
use crate::format::io::xml::{self, Element, XmlWriter};
use crate::term::{Concept, Decision, Entry, Field, Lang, Record, Status, Term, Verdict, handle};

/// What a version calls the elements of an entry.
struct Names {
    entry: &'static str,
    language: &'static str,
    term: &'static str,
    /// Whether its tools may take a language's first term, whatever its status.
    takes_first: bool,
}

const VERSION_2: Names =
    Names { entry: "termEntry", language: "langSet", term: "tig", takes_first: true };
const VERSION_3: Names =
    Names { entry: "conceptEntry", language: "langSec", term: "termSec", takes_first: false };

/// Writes TBX in version 2 or 3.
pub(crate) fn write(export: &mut Export, version: u8, out: &mut dyn Write) -> io::Result<()> {
    let (header, list, names) = match version {
        2 => ("martifHeader", "refObjectList", &VERSION_2),
        _ => ("tbxHeader", "refObjectSec", &VERSION_3),
    };
    let entries = Body::entries(export, names);
    let root = if version == 2 {
        Element::new("martif").with("type", "TBX")
    } else {
        // Fields that TBX-Basic lacks keep their names, in a file that says that it has such.
        let dialect = if entries.iter().all(grammar::is_basic) { "TBX-Basic" } else { "TBX-Core" };
        let root = Element::new("tbx").with("xmlns", "urn:iso:std:iso:30042:ed-2");
        root.with("type", dialect).with("style", "dca")
    };
    let mut document = XmlWriter::new(out, &mut export.losses)?;
    document.open(&root.with("xml:lang", "en"))?;
    let credit = Element::new("p").saying("Exported by termbridge");
    let wrap = |inner, name| Element::new(name).holding([inner]);
    document.write(&["sourceDesc", "fileDesc", header].into_iter().fold(credit, wrap))?;
    document.open(&Element::new("text"))?;
    // Version 3 allows no empty body, and version 2 no file without one.
    if !entries.is_empty() || version == 2 {
        document.open(&Element::new("body"))?;
        entries.iter().try_for_each(|entry| document.write(entry))?;
        document.close()?;
    }
    let mut lists = Vec::new();
    for (kind, verdict) in [(ACCEPTED, Verdict::Accepted), (REJECTED, Verdict::Rejected)] {
        let pairs = export.others.iter().filter_map(|record| match record {
            Record::Decision(decision) if decision.verdict == verdict => Some(pair(decision)),
            _ => None,
        });
        lists.push(Element::new(list).with("type", kind).holding(pairs));
    }
    lists.retain(|list| export.has_reviews && !list.content.is_empty());
    if !lists.is_empty() {
        document.write(&Element::new("back").holding(lists))?;
    }
    document.finish()
}

fn pair(decision: &Decision) -> Element {
    let item = |term: &Term| {
        Element::new("item").with("type", term.lang().as_str()).saying(&legible(term.text()))
    };
    let whole = extras::write("item", decision).with("type", "note");
    Element::new("refObject").holding(decision.terms.iter().map(item)).holding([whole])
}

/// A concept as other tools are to see it, with each language's best term first, and the extras
/// that restore the stored one.
fn arranged(entry: &Entry, names: &Names, has_reviews: bool) -> (EntryExtras, Concept) {
    let is_written = |&(at, _): &(usize, &Term)| has_reviews || !entry.withholds(at);
    let terms = entry.concept.terms.iter().enumerate().filter(is_written).enumerate();
    let terms = Vec::from_iter(terms.map(|(place, (at, term))| (place, term, entry.withholds(at))));
    let allowed =
        terms.iter().filter(|(_, term, is_withheld)| !is_withheld && !term.is_forbidden());
    let allowed: HashSet<&Lang> = allowed.map(|(_, term, _)| term.lang()).collect();
    let (mut shown, mut withheld) = (Vec::new(), Vec::new());
    for (place, term, is_withheld) in terms {
        match is_withheld
            || names.takes_first && !allowed.is_empty() && !allowed.contains(term.lang())
        {
            true => withheld.push((place, term.clone())),
            false => shown.push((shown.len(), term)),
        }
    }
    let languages = entry.concept.languages();
    let place = |term: &Term| languages.iter().position(|&lang| lang == term.lang());
    shown.sort_by_cached_key(|(_, term)| (place(term), Status::precedence(term.status())));
    let (order, terms): (Vec<usize>, _) =
        shown.into_iter().map(|(at, term)| (at, term.clone())).unzip();
    let extras = EntryExtras {
        source: entry.concept.source.clone(),
        key: Some(entry.key.clone()),
        withheld,
        order: if order.is_sorted() { Vec::new() } else { order },
        ..EntryExtras::default()
    };
    (extras, Concept { terms, ..entry.concept.clone() })
}

struct Body<'a> {
    names: &'a Names,
    /// The concepts' and terms' own ids that the file will have, which links may lead to.
    ids: HashSet<String>,
    /// The ids that elements have been given so far.
    given: HashSet<String>,
}

fn own_id(term: &Term) -> Option<usize> {
    term.fields.iter().position(|field| *field == fields::term_id(field.value()))
}

impl Body<'_> {
    fn entries(export: &mut Export, names: &Names) -> Vec<Element> {
        let mut shown = Vec::from_iter(
            export.entries.iter().map(|entry| arranged(entry, names, export.has_reviews)),
        );
        shown.retain(|(_, concept)| !concept.terms.is_empty());
        export.concepts = shown.len();
        let withheld = shown.iter().flat_map(|(extras, _)| &extras.withheld);
        let hidden = withheld.filter(|(_, term)| term.is_forbidden()).count();
        export.losses.count(
            "forbidden terms of a language that has no other, which only termbridge reads back",
            hidden,
        );
        let ruled_out = export.entries.len() - shown.len();
        export.losses.count("concepts whose every term was ruled out", ruled_out);

        let mut body = Body { names, ids: HashSet::new(), given: HashSet::new() };
        for (_, concept) in &shown {
            let of_terms =
                concept.terms.iter().filter_map(|term| Some(term.fields[own_id(term)?].value()));
            let ids = concept.id().into_iter().chain(of_terms);
            body.ids.extend(ids.filter(|id| grammar::is_id(id)).map(String::from));
        }
        let mut entries = Vec::new();
        for (mut extras, mut concept) in shown {
            let own = concept.id.clone().filter(|id| body.give(id));
            extras.id = if own.is_some() { None } else { concept.id.clone() };
            let is_kept = concept.terms.first().is_some_and(|term| concept.keeps(term.text()));
            extras.marked =
                is_kept && concept.all_fields().all(|own| own.name() != TRANSLATION_NEEDED);
            concept.fields.extend(extras.marked.then(|| Field::new(TRANSLATION_NEEDED, "No")));
            let handle = extras.key.as_deref().map(Entry::handle_in);
            entries.push(body.entry(&concept, own.as_deref().or(handle), &extras));
        }
        for record in export.others.iter().filter(|record| matches!(record, Record::Candidate(_))) {
            let concept = Concept { terms: record.terms().to_vec(), ..Concept::new() };
            let extras = EntryExtras { unpaired: true, ..EntryExtras::default() };
            entries.push(body.entry(&concept, Some(&handle(record.identity())), &extras));
        }
        entries
    }

    /// Claims an id for an element. Returns false if the id is not valid in XML, or is taken.
    fn give(&mut self, id: &str) -> bool {
        grammar::is_id(id) && self.given.insert(id.to_owned())
    }

    fn entry(&mut self, concept: &Concept, id: Option<&str>, extras: &EntryExtras) -> Element {
        let languages = concept.languages();
        let is_general =
            |field: &&Field| field.lang().is_none_or(|lang| !languages.contains(&lang));
        let general = concept.fields.iter().filter(is_general);
        let mut entry = Element::new(self.names.entry)
            .with("id", id)
            .holding(general.map(|field| self.field(field, self.names.entry, None)))
            .holding([extras::write("note", extras)]);
        for lang in languages {
            let fields = concept.fields.iter().filter(|field| field.lang() == Some(lang));
            let section = Element::new(self.names.language)
                .with("xml:lang", lang.as_str())
                .holding(fields.map(|field| self.field(field, self.names.language, Some(lang))));
            let terms = concept.terms.iter().filter(|term| term.lang() == lang);
            entry = entry.holding([section.holding(terms.map(|term| self.term(term)))]);
        }
        entry
    }

    fn term(&mut self, term: &Term) -> Element {
        let id = own_id(term).filter(|&at| self.give(term.fields[at].value()));
        // A termbase's own word for the status stands in for the standard's, if it reads back so.
        let says_status = |field: &Field| {
            term.status().is_some_and(|status| {
                *field == Field::new(STATUS, field.value().trim())
                    && status::usual(field.value()) == Some(status)
                    && !status::is_spelt_by(status, field.value())
            })
        };
        let own_status = term.fields.iter().position(says_status);
        let element =
            |(at, field): (usize, &Field)| match field.holds_status() && own_status != Some(at) {
                true => (at, fields::described(field, None)),
                false => (at, self.field(field, self.names.term, None)),
            };
        let mut elements: Vec<_> =
            term.fields.iter().enumerate().filter(|&(at, _)| id != Some(at)).map(element).collect();
        elements.sort_by_key(|(_, element)| !element.name.starts_with("termNote"));

        let text = xml::collapsed(&legible(term.text()));
        let status = if own_status.is_some() { None } else { term.status() };
        let order: Vec<usize> = id.into_iter().chain(elements.iter().map(|&(at, _)| at)).collect();
        let extras = TermExtras {
            text: (text != term.text()).then(|| term.text().to_owned()),
            status: status.filter(|&status| status == Status::Forbidden),
            reviewed: term.reviewed,
            order: if order.is_sorted() { Vec::new() } else { order },
        };
        let note =
            |status| Element::new("termNote").with("type", STATUS).saying(status::in_tbx(status));
        Element::new(self.names.term)
            .with("id", id.map(|at| term.fields[at].value()))
            .holding([Element::new("term").saying(&text)])
            .holding(status.map(note))
            .holding(elements.into_iter().map(|(_, element)| element))
            .holding((extras != TermExtras::default()).then(|| extras::write("note", &extras)))
    }

    /// The plain form, if that is valid and reads back as the same field.
    fn field(&self, field: &Field, parent: &str, implied: Option<&Lang>) -> Element {
        let level = if parent == self.names.term { Level::Term } else { Level::Concept };
        let plain = fields::plain(field, level, implied);
        let mut read = fields::fields(&plain, level);
        for own in &mut read {
            own.lang = own.lang.take().or(implied.cloned());
        }
        let is_fit = fields::category(field) == field.name()
            && grammar::allows(parent, &plain, &self.ids)
            && !extras::is_note(&plain)
            && read == std::slice::from_ref(field);
        if is_fit { plain } else { fields::described(field, implied) }
    }
}
