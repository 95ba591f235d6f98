//! The changes of the history, for people.

use std::io::Write;

use termbridge::{Decision, HistoryEntry, Snapshot, Status, Term, Verdict};

use super::cells::{self, counted, one_line};
use super::concept;
use crate::outcome::Outcome;

/// The most records of one change that are shown.
pub const MOST_RECORDS: usize = 8;

/// Writes a line that says who did what and when, and below it a line for each record.
pub fn write(out: &mut impl Write, entry: &HistoryEntry) -> Outcome {
    let HistoryEntry {
        change, when, who, action, files, undoes, undone, size, before, after, ..
    } = entry;
    let mut words = vec![change.to_string(), when.replace('T', " ").replace('Z', " UTC")];
    let objects = files.iter().cloned().chain(undoes.map(|change| change.to_string()));
    words.push(Vec::from_iter([action.to_string()].into_iter().chain(objects)).join(" "));
    words.extend(who.as_ref().map(|who| format!("by {who}")));
    words.extend((*size > MOST_RECORDS).then(|| counted(*size, "record")));
    words.extend(
        (entry.conflicts > 0).then(|| format!("settled {}", counted(entry.conflicts, "conflict"))),
    );
    words.extend(undone.then(|| "(undone)".to_owned()));
    writeln!(out, "{}", one_line(&words.join("  ")))?;

    let mut rows = Vec::from_iter(entry.concepts().filter_map(|change| concept::change(&change)));
    let texts = |terms: &[Term]| Vec::from_iter(terms.iter().map(Term::text)).join(", ");
    let row = |verb: &str, terms: &[Term], note: String| {
        vec![verb.to_owned(), String::new(), texts(terms), note]
    };
    let on_pair = |all: &'_ [Decision], own: &Decision| {
        let has = |term: &Term, other: &Decision| {
            other.terms.iter().any(|own| (own.lang(), own.text()) == (term.lang(), term.text()))
        };
        all.iter().find(|other| own.terms.iter().all(|term| has(term, other))).map(verb)
    };
    for decision in &after.decisions {
        let earlier =
            on_pair(&before.decisions, decision).filter(|&earlier| earlier != verb(decision));
        rows.push(row(
            verb(decision),
            &decision.terms,
            earlier.map_or(String::new(), |own| format!("was: {own}")),
        ));
    }
    for decision in before.decisions.iter().filter(|own| on_pair(&after.decisions, own).is_none()) {
        rows.push(row("withdraw", &decision.terms, format!("was: {}", verb(decision))));
    }
    for (verb, terms) in [("unlist", &before.terms), ("list", &after.terms)] {
        rows.extend(terms.chunks(1).map(|term| row(verb, term, String::new())));
    }
    rows.iter_mut().for_each(|row| row[0].insert_str(0, "    "));
    cells::write_table(out, &[], &rows)?;
    if *size > MOST_RECORDS {
        writeln!(out, "    and {} more", size - MOST_RECORDS)?;
    }
    Ok(())
}

fn verb(decision: &Decision) -> &'static str {
    match (decision.verdict, decision.terms[1].status()) {
        (Verdict::Accepted, _) => "accept",
        (_, Some(Status::Forbidden)) => "forbid",
        _ => "reject",
    }
}

/// Prints the change that a command has just made.
pub fn latest(snapshot: &Snapshot) -> Outcome {
    let (mut latest, mut out) =
        (snapshot.history().most_records(MOST_RECORDS).take(1), cells::stdout());
    latest.try_for_each(|entry| write(&mut out, &entry?))?;
    Ok(out.flush()?)
}
