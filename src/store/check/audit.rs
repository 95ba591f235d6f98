//! Reads every byte of a commit, and tests what the rest of the code takes for granted.

use std::collections::BTreeSet;
use std::path::Path;

use rayon::prelude::*;

use crate::error::{Error, ErrorKind, Result};
use crate::store::file::kind::FileKind;
use crate::store::segment::Segment;
use crate::store::segment::records::RecordFile;
use crate::store::{Commit, Lexicon, Manifest, RecordId, Totals, vector_key};
use crate::term::Record;

/// Returns an error for each fault. `further` tests a commit whose store is sound.
pub(crate) fn audit(path: &Path, further: impl Fn(&Commit) -> Result<()>) -> Result<Vec<Error>> {
    loop {
        let manifest = match Manifest::read(path) {
            Err(error) if error.kind() == ErrorKind::Corrupt => return Ok(vec![error]),
            read => read?,
        };
        let mut faults = checksums(path, &manifest);
        let test = |commit: Commit| invariants(&commit).and_then(|()| further(&commit));
        if faults.is_empty()
            && let Err(fault) = Commit::assemble(path, manifest.clone(), None).and_then(test)
        {
            faults.push(fault);
        }
        // A file that may not be read is not thereby damaged.
        if let Some(at) = faults.iter().position(|fault| fault.kind() != ErrorKind::Corrupt) {
            return Err(faults.swap_remove(at));
        }
        // A writer may have committed, and removed files, since the manifest was read.
        if faults.is_empty() || Manifest::read(path)? == manifest {
            return Ok(faults);
        }
    }
}

fn checksums(index: &Path, manifest: &Manifest) -> Vec<Error> {
    let files = manifest.segments.iter().flat_map(|entry| FileKind::ALL.map(|part| (entry, part)));
    let faults = files.collect::<Vec<_>>().into_par_iter().map(|(entry, kind)| match kind {
        FileKind::Records => RecordFile::open(index, entry)?.verify_all(),
        _ => entry.open(index, kind)?.verify_all(),
    });
    let side_files = Vec::from_iter(manifest.side_files.all()).into_par_iter();
    let side_faults = side_files.map(|(kind, file)| file.verify(index, kind));
    faults.chain(side_faults).filter_map(Result::err).collect()
}

fn invariants(commit: &Commit) -> Result<()> {
    let fault = |what: &str| Err(commit.damaged(what));
    let (mut parents, mut end) = (Vec::new(), 0);
    for (entry, segment) in commit.manifest.segments.iter().zip(&commit.segments) {
        let header = &segment.records.header;
        if header.parents != parents || header.ids.start != end {
            return fault("its segments do not follow from each other");
        }
        if header.deleted.iter().any(|&id| id >= end) {
            return fault("a segment deletes a record that none has");
        }
        parents.push(entry.number);
        end = header.ids.end;
    }

    let languages = commit.manifest.segments.iter().flat_map(|entry| &entry.languages);
    let lexicons = BTreeSet::from_iter(languages).into_iter().map(|lang| commit.lexicon(lang));
    let lexicons = lexicons.collect::<Result<Vec<_>>>()?;
    let mut records = Vec::new();
    for segment in &commit.segments {
        lexicons.iter().try_for_each(|lexicon| tables(segment, lexicon))?;
        let live = segment.ids().into_par_iter().filter(|&id| commit.is_live(id));
        let checked = live.map(|id| findable(commit, segment, &lexicons, id));
        records.extend(checked.collect::<Result<Vec<_>>>()?);
    }
    if Totals::of(records.into_iter().map(Ok))? != commit.manifest.totals {
        return fault("its counts are not those of the records");
    }
    Ok(())
}

/// Reads a record, and requires that its identity and each of its terms lead back to it.
fn findable(
    commit: &Commit,
    segment: &Segment,
    lexicons: &[Lexicon],
    id: RecordId,
) -> Result<Record> {
    let record = segment.record(id)?;
    let mut is_found = commit.find(record.identity())? == Some(id);
    for term in record.terms() {
        let lexicon = lexicons.iter().find(|held| held.lang().as_str() == term.lang().language());
        if let Some(lexicon) = lexicon
            && let Some(stored) = lexicon.id_of(term.text())?
        {
            is_found &= lexicon.is_used(stored, |used| used.record == id)?;
        } else {
            is_found = false;
        }
    }
    match is_found {
        true => Ok(record),
        false => Err(segment.terms.damaged(format_args!("it does not lead to record {id}"))),
    }
}

fn tables(segment: &Segment, lexicon: &Lexicon) -> Result<()> {
    let lang = lexicon.lang();
    let Some(slice) = segment.slice(lang)? else { return Ok(()) };
    for used in slice.terms.all_uses()? {
        if used.term >= lexicon.len()
            || !segment.ids().contains(&used.record)
            || usize::from(used.variant) >= slice.terms.variants.len()
        {
            let what = format_args!("a use of a term in {lang} has a dangling id");
            return Err(segment.terms.damaged(what));
        }
    }
    for row in 0..slice.terms.len().max(slice.vectors.len()) {
        let text = slice.terms.text(row)?;
        slice.vectors.get(row)?;
        if slice.vectors.key(row)? != vector_key(lang, text) {
            let what = format_args!("{text:?} has the vector of another term");
            return Err(segment.vectors.damaged(what));
        }
    }
    if let Some(graph) = &slice.graph
        && let Some(row) = graph.unreachable(&slice.vectors)?
    {
        let text = slice.terms.text(row)?;
        return Err(segment.graph.damaged(format_args!("no link leads to {text:?}")));
    }
    Ok(())
}
