//! Concepts to a table: a row a concept, and a column for each language and each of its synonyms.

use std::collections::{HashMap, HashSet};

use super::label::{FIELD_MARK, Label};
use crate::format::exchange::export::{Export, KEY};
use crate::format::exchange::language;
use crate::term::{Concept, Field, Lang, Status, Term};

/// The header, and then the rows.
pub(crate) fn rows(export: &mut Export) -> Vec<Vec<String>> {
    let concepts = export.take_concepts();
    let mut rows = vec![Vec::new(); concepts.len() + 1];
    let mut column = |name: String, cell: &dyn Fn(&Concept) -> Option<String>| {
        let cells: Vec<Option<String>> = concepts.iter().map(cell).collect();
        let is_used = cells.iter().any(Option::is_some);
        if is_used {
            let cells = [Some(name)].into_iter().chain(cells);
            rows.iter_mut().zip(cells).for_each(|(row, cell)| row.push(cell.unwrap_or_default()));
        }
        is_used
    };

    // Under `id`, ids without digits could be taken for Indonesian.
    let are_numbered =
        concepts.iter().filter_map(Concept::id).all(|id| id.contains(|c: char| c.is_ascii_digit()));
    column(if are_numbered { "id" } else { "concept id" }.into(), &|concept| concept.id.clone());
    let identified = concepts.iter().filter(|concept| concept.id.is_some());
    if identified.map(Concept::source).collect::<HashSet<_>>().len() > 1 {
        column("termbase".into(), &|concept| concept.source.clone());
    }
    for lang in &export.languages {
        for nth in 0.. {
            let is_known = language::parse(lang.as_str()).is_some();
            let name = match nth {
                _ if !is_known => format!("lang:{lang}"),
                0 if Label::parse(lang.as_str()) == Label::Term(lang.clone())
                    && !["no", "nr"].contains(&lang.as_str()) =>
                {
                    lang.to_string()
                }
                0 => format!("{lang} term"),
                _ => format!("{lang} synonym {nth}"),
            };
            if !column(name, &|concept| Some(term(concept, lang, nth)?.text().replace('|', "\\|")))
            {
                break;
            }
            let status = if is_known { format!("{lang} status") } else { "status".to_owned() };
            let name = if nth == 0 { status } else { format!("{status} {nth}") };
            column(name, &|concept| Some(term(concept, lang, nth)?.status()?.to_string()));
        }
    }

    // A column for each name and language, in the order that they come.
    let mut positions = HashMap::new();
    for (at, concept) in concepts.iter().enumerate() {
        export.losses.count_details(concept);
        let of_terms = concept
            .terms
            .iter()
            .flat_map(|term| term.fields.iter().map(|field| (field, Some(term.lang()))));
        export.losses.count("ties of a field to one term", of_terms.clone().count());
        for (field, lang) in
            concept.fields.iter().map(|field| (field, field.lang())).chain(of_terms)
        {
            let position = *positions.entry((field.name(), lang)).or_insert_with(|| {
                rows[0].push(field_header(field, lang));
                rows[0].len() - 1
            });
            let row = &mut rows[at + 1];
            row.resize(row.len().max(position + 1), String::new());
            if !row[position].is_empty() {
                let loss = "boundaries between fields of one name, which now share a cell";
                export.losses.count(loss, 1);
                row[position].push('\n');
            }
            row[position].push_str(field.value());
        }
    }
    let (width, key) = (rows[0].len(), positions.get(&(KEY, None)));
    for row in &mut rows {
        row.resize(width, String::new());
        if let Some(&at) = key {
            row[at..].rotate_left(1);
        }
    }
    rows
}

fn term<'a>(concept: &'a Concept, lang: &Lang, nth: usize) -> Option<&'a Term> {
    let mut terms: Vec<&Term> = concept.terms.iter().filter(|term| term.lang() == lang).collect();
    terms.sort_by_key(|term| Status::precedence(term.status()));
    terms.get(nth).copied()
}

/// The field's own name, if that reads back as the same field.
fn field_header(field: &Field, lang: Option<&Lang>) -> String {
    let name = field.name();
    match (Label::parse(name), lang) {
        (Label::Field(read, _), _) if read.as_ref() == lang && !name.starts_with(FIELD_MARK) => {
            name.to_owned()
        }
        (_, Some(lang)) => format!("{FIELD_MARK}{name}@{lang}"),
        _ => format!("{FIELD_MARK}{name}"),
    }
}
