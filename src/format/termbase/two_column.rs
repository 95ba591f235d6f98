//! The glossary that machine translation services take: each source term once, with one target.
//!
//! The writer keeps DeepL's rules, which are the strictest. The file is no spreadsheet, so no cell
//! is guarded.

use std::collections::HashSet;
use std::io::{self, Write};

use crate::format::exchange::export::Export;
use crate::term::{Lang, Status, Term};

const MOST_BYTES: usize = 1024;

pub(crate) fn write_tsv(export: &mut Export, out: &mut dyn Write) -> io::Result<()> {
    rows(export).iter().try_for_each(|[source, target]| writeln!(out, "{source}\t{target}"))
}

/// Amazon Translate asks for a header of the two languages' tags.
pub(crate) fn write_csv(export: &mut Export, out: &mut dyn Write) -> io::Result<()> {
    let mut writer = csv::Writer::from_writer(out);
    writer.write_record(export.chosen.iter().map(Lang::as_str))?;
    rows(export).iter().try_for_each(|row| writer.write_record(row))?;
    writer.flush()
}

fn is_taken(term: &Term) -> bool {
    let is_break = |c: char| c.is_control() || ['\u{2028}', '\u{2029}'].contains(&c);
    term.text().len() <= MOST_BYTES && !term.text().contains(is_break)
}

fn rows(export: &mut Export) -> Vec<[String; 2]> {
    let Export { entries, chosen, losses, .. } = export;
    let [from, to] = &chosen[..] else { return Vec::new() };
    let (mut rows, mut sources) = (Vec::new(), HashSet::new());
    for entry in entries {
        let (terms, before) = (entry.concept.terms.iter().enumerate(), rows.len());
        losses.count("fields", entry.concept.all_fields().count());
        losses.count("ids", entry.concept.id.is_some().into());
        let is_target = |&(at, term): &(usize, &Term)| {
            to.accepts(term.lang()) && !term.is_forbidden() && !entry.overruled.contains(&at)
        };
        let mut targets: Vec<_> = terms.clone().filter(is_target).collect();
        targets.sort_by_key(|(_, term)| Status::precedence(term.status()));
        // A forbidden source is kept: texts use it, and it still needs its translation.
        for (at, source) in terms.filter(|(_, term)| from.accepts(term.lang())) {
            let is_kept = entry.concept.keeps(source.text()) && targets.is_empty();
            let offered = targets.iter().copied().find(|&(other, _)| !entry.rejects(at, other));
            let loss = match if is_kept { Some((at, source)) } else { offered } {
                None => "terms with no translation",
                Some((_, target)) if !is_taken(source) || !is_taken(target) => {
                    "terms with a control character, or of over 1,024 bytes"
                }
                Some(_) if !sources.insert(source.text().to_owned()) => "second meanings of a term",
                Some((_, target)) => {
                    losses.count("second translations of a term", targets.len().saturating_sub(1));
                    rows.push([source, target].map(|term| term.text().to_owned()));
                    continue;
                }
            };
            losses.count(loss, 1);
        }
        export.concepts += usize::from(rows.len() > before);
    }
    export.lines = Some(rows.len());
    rows
}
