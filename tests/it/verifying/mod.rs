//! Checking translations against a termbase.

mod baselines;
mod catalogues;
mod files;
mod keyed;
mod marks;
mod rules;
mod software;
mod variation;

use termbridge::{Finding, Snapshot, Verification};

use crate::support::*;

/// A concept is its terms between commas, such as `en hub, fr moyeu, fr bossage!forbidden`.
fn termbase(scratch: &Scratch, concepts: &[&str]) -> Snapshot {
    let read = |text: &str| {
        let (lang, rest) = text.split_once(' ').unwrap();
        match rest.split_once('!') {
            Some((text, status)) => term(lang, text).with_status(status.parse().unwrap()),
            None => term(lang, rest),
        }
    };
    let concept =
        |terms: &&str| terms.split(", ").map(read).fold(concept([]), |all, own| all.with_term(own));
    scratch.glossary(concepts.iter().map(concept))
}

fn wind() -> Scratch {
    let scratch = Scratch::new();
    termbase(
        &scratch,
        &[
            "en hub, fr moyeu, fr bossage!forbidden, fr noyau!deprecated, fr tourteau!deprecated",
            "en core, fr noyau",
            "en wind, fr vent",
            "en wind turbine, fr éolienne, fr aérogénérateur",
            "en turbine blade, fr aube de turbine",
            "en rotor blade, fr pale de rotor",
            "en bank, fr banque",
            "en bank, fr rive",
            "en IT, fr informatique",
            "en wind chime, de Windspiel",
        ],
    );
    scratch
}

/// As in `2 forbidden bossage → moyeu (bossages)`.
fn outline(report: &Verification) -> Vec<String> {
    let line = |Finding { segment, kind, term, expected, found, .. }: &Finding| {
        let found = found.as_ref().map_or(String::new(), |found| format!(" ({found})"));
        format!("{segment} {kind} {term} → {}{found}", expected.join("|"))
    };
    report.findings.iter().map(line).collect()
}

/// The exit code, the output and what is reported.
fn command(scratch: &Scratch, line: &str) -> (i32, String, String) {
    let done = scratch.command(line).output().unwrap();
    let [out, err] = [done.stdout, done.stderr].map(|bytes| String::from_utf8(bytes).unwrap());
    (done.status.code().unwrap(), out, err)
}
