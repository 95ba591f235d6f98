//! What a file would say of each concept if nobody had edited the file. An entry's changes are its
//! differences from that base.

use super::linked::Edition;
use super::links::Link;
use super::revision::are_alike;
use crate::error::Result;
use crate::format::{self, Imported, ImportedConcept, Input, Output};
use crate::index::review::ledger::Ledger;
use crate::term::{Concept, Entry, Field, Lang, Term};

/// A base for each entry. It lacks the languages and the columns that the file lacks, and all that
/// the format cannot hold.
pub(super) fn bases(
    ledger: &Ledger<'_>,
    file: &Imported,
    links: &[Option<Link>],
    languages: &[Lang],
    Edition { overrules: sync, is_copy }: Edition,
) -> Result<Vec<Concept>> {
    let (mut bases, mut entries) = (Vec::new(), Vec::new());
    for (at, (link, entry)) in links.iter().zip(&file.concepts).enumerate() {
        let Some(link) = link else {
            bases.push(Concept::new());
            continue;
        };
        let mut base = link.version.clone();
        if link.is_keyed && !entry.concept.all_fields().any(Field::is_review) {
            base = base.without_reviews();
        }
        // The file has the last word on a concept that it alone gave.
        if sync
            && !link.is_keyed
            && let Some(stored) = ledger.concept(link.stored)?
            && stored.rows().len() == 1
            && stored.source == entry.concept.source
        {
            base = stored.without_versions().rows().remove(0);
        }
        let is_absent =
            |lang: &Lang| !languages.contains(lang) && link.version.languages().contains(&lang);
        base.fields.retain(|field| !field.lang().is_some_and(is_absent));
        let count = base.terms.len();
        base.terms.retain(|term| languages.contains(term.lang()));
        if !link.is_keyed && base.terms.len() < count {
            spare_other_editions(&mut base, &entry.concept);
        }
        let is_withheld =
            |term: &Term| entry.key.as_ref().is_some_and(|key| key.contains(&Entry::mark(term)));
        base.terms.retain(|term| !is_withheld(term) || entry.concept.position(term).is_some());
        if (link.is_keyed || is_copy)
            && file.lossy_format.is_some()
            && !base.terms.is_empty()
            && !are_alike(&base, &entry.concept)
        {
            // The key says which one it is, so it needs no id.
            let concept = Concept { id: None, ..std::mem::take(&mut base) };
            let (rejected, overruled) = (Vec::new(), Vec::new());
            entries.push(Entry { concept, key: at.to_string(), rejected, overruled });
        }
        bases.push(base);
    }
    if let Some(name) = file.lossy_format
        && !entries.is_empty()
    {
        for ImportedConcept { concept, key, .. } in write_and_read(entries, name)? {
            if let Some(base) = key.and_then(|key| bases.get_mut(key.parse::<usize>().ok()?)) {
                *base = concept;
            }
        }
    }
    if let Some((_, columns)) = file.columns.as_ref() {
        let has_column = |field: &Field| {
            columns.iter().any(|column| {
                column.kind().0 == field.kind().0
                    || column.role().is_some() && column.role() == field.role()
            })
        };
        for (base, link) in bases.iter_mut().zip(links) {
            let is_exact = sync && link.as_ref().is_some_and(|link| !link.is_keyed);
            base.fields.retain(|field| is_exact || has_column(field));
        }
    }
    Ok(bases)
}

/// Takes the record of reviews out of an entry, since an export cannot change it. An export of
/// format 1 has the comments as plain fields, which are known by the version that it shows.
pub(super) fn strip_reviews(row: &mut Concept, version: &Concept) {
    let comments = version.all_fields().filter(|field| field.review);
    let lines = Vec::from_iter(
        comments.flat_map(|own| own.value().lines().map(move |line| (own.name(), line))),
    );
    *row = row.without_reviews();
    for fields in row.terms.iter_mut().map(|term| &mut term.fields).chain([&mut row.fields]) {
        fields.retain_mut(|Field { name, value, .. }| {
            let is_comment = |line: &&str| lines.contains(&(name, line));
            if !value.lines().any(|line| is_comment(&line)) {
                return true;
            }
            *value = Vec::from_iter(value.lines().filter(|line| !is_comment(line))).join("\n");
            !value.is_empty()
        });
    }
}

/// The entries as they come back from a file of this format, without what the format cannot hold.
fn write_and_read(entries: Vec<Entry>, name: &str) -> Result<Vec<ImportedConcept>> {
    let (mut bytes, output) = (Vec::new(), Output::new("base").format(name).reviews(true));
    format::export(format::Exported { entries, ..Default::default() }, &output, Some(&mut bytes))?;
    let input = Input::from_reader(format!("base.{}", name.replace("skos", "ttl")), &bytes[..])?;
    Ok(format::read_glossary(&input)?.concepts)
}

/// An edition for some of a concept's languages shares its first language and its general fields
/// with the other editions. Such an edition therefore deletes none of those terms and fields, and
/// replaces a field only if that field is the only one of its kind.
fn spare_other_editions(base: &mut Concept, row: &Concept) {
    let whole = base.clone();
    let is_first_seen = row.languages().iter().any(|lang| !whole.languages().contains(lang));
    let shared_language = row.terms.first().map(Term::lang);
    let mut shared_terms = whole.terms.iter().filter(|own| Some(own.lang()) == shared_language);
    let is_respelt = shared_terms.all(|own| row.position(own).is_none());
    base.terms.retain(|own| {
        Some(own.lang()) != shared_language
            || row.position(own).is_some()
            || is_respelt && !is_first_seen
    });
    base.fields.retain(|own| {
        let count = |concept: &Concept| {
            concept.fields.iter().filter(|field| field.kind() == own.kind()).count()
        };
        own.lang().is_some()
            || row.fields.contains(own)
            || !is_first_seen && (count(&whole), count(row)) == (1, 1)
    });
}
