//! Short ways to keep a small termbase with the command.

use std::fs;

use termbridge::{Concept, Term};

use super::{Scratch, approved, concepts};

impl Scratch {
    /// Builds the index of one table, with no model.
    pub fn with_table(table: &str) -> Scratch {
        let scratch = Scratch::new();
        scratch.write("glossary.csv", table);
        scratch.run("build terms.tb glossary.csv --model none");
        scratch
    }

    /// Runs a command that must succeed, and returns what it reports.
    pub fn report(&self, line: &str) -> String {
        let output = self.command(line).output().unwrap();
        let report = String::from_utf8(output.stderr).unwrap();
        assert!(output.status.success(), "{report}");
        report
    }

    /// Adds a review sheet from English to French. A row is a source, a target, a decision and a correction.
    pub fn review(&self, rows: &str) -> String {
        self.write("sheet.csv", format!("source,target,decision,correction\n{rows}\n"));
        self.report("add terms.tb sheet.csv --languages en,fr")
    }

    pub fn replace_in(&self, name: &str, old: &str, new: &str) {
        let text = fs::read_to_string(self.path(name)).unwrap();
        assert!(text.contains(old), "{old:?} is not in: {text}");
        self.write(name, text.replace(old, new));
    }

    /// The approved French translations of an English term.
    pub fn french(&self, query: &str) -> Vec<String> {
        self.snapshot().pair("en", "fr").map_or(Vec::new(), |pair| approved(&pair, query))
    }

    /// The terms of each concept, in a fixed order.
    pub fn spellings(&self) -> Vec<String> {
        let spell =
            |concept: &Concept| Vec::from_iter(concept.terms().iter().map(Term::text)).join(" ");
        let mut all: Vec<String> = concepts(&self.snapshot()).iter().map(spell).collect();
        all.sort();
        all
    }
}

/// The names of an export in each format that has whole concepts.
pub const EXPORTS: [&str; 8] =
    ["a.tbx", "a.jsonl", "a.xml", "a.ttl", "a.tmx", "a.csv", "a.tsv", "a.xlsx"];
