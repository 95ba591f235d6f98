//! Short ways to keep a small termbase with the command.

use std::fs;

use termbridge::{Concept, HistoryEntry, Model, Snapshot, Term, Writer};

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

    pub fn read(&self, name: &str) -> String {
        String::from_utf8_lossy(&fs::read(self.path(name)).unwrap()).into_owned()
    }

    /// Runs a command that must leave the concepts, the decisions and the history as they are, and
    /// returns what it reports.
    #[track_caller]
    pub fn changes_nothing(&self, line: &str) -> String {
        let state = || (contents(&self.snapshot()), history(&self.snapshot()));
        let (before, report) = (state(), self.report(line));
        assert_eq!(state(), before, "{line}: {report}");
        report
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

pub fn history(snapshot: &Snapshot) -> Vec<HistoryEntry> {
    snapshot.history().collect::<Result<_, _>>().unwrap()
}

/// The concepts and decisions in full, in a fixed order.
pub fn contents(snapshot: &Snapshot) -> Vec<String> {
    let decisions = snapshot.list_decisions(0..usize::MAX).unwrap();
    let mut all = Vec::from_iter(decisions.iter().map(|decision| format!("{decision:?}")));
    all.extend(concepts(snapshot).iter().map(|concept| format!("{concept:?}")));
    all.sort();
    all
}

/// Requires that a backup gives a new index the same termbase and history, and returns that index.
#[track_caller]
pub fn assert_restores(snapshot: &Snapshot) -> Scratch {
    let scratch = Scratch::new();
    snapshot.export(scratch.path("backup.jsonl")).unwrap();
    let import = |writer: &mut Writer| _ = writer.import(scratch.path("backup.jsonl")).unwrap();
    let restored = scratch.build(Model::none(), import);
    assert_eq!((contents(&restored), history(&restored)), (contents(snapshot), history(snapshot)));
    scratch
}

/// The names of an export in each format that has whole concepts.
pub const EXPORTS: [&str; 8] =
    ["a.tbx", "a.jsonl", "a.xml", "a.ttl", "a.tmx", "a.csv", "a.tsv", "a.xlsx"];
