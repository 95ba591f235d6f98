//! The history as people see it.

use std::collections::BTreeMap;
use std::fmt;

use serde::Serialize;

use crate::error::{Error, Result};
use crate::index::Snapshot;
use crate::index::review::editing::{Change, add_new};
use crate::store::HistoryView;
use crate::term::{Action, Concept, Decision, Heading, Record, Step, Term};

/// One change to concepts and decisions, such as an edit or a whole import.
///
/// It serialises as `termbridge history --format jsonl` prints it.
#[derive(Clone, Debug, PartialEq, Serialize)]
#[cfg_attr(feature = "schema", derive(utoipa::ToSchema))]
#[non_exhaustive]
pub struct HistoryEntry {
    /// The change's number, which `undo` takes. Later changes have higher numbers.
    pub change: u64,
    /// The time in UTC, as in `2026-03-01T09:30:00Z`.
    pub when: String,
    /// The reviewer, if one was named.
    pub who: Option<String>,
    /// What was done.
    pub action: Action,
    /// The names of the files that an import read.
    pub files: Vec<String>,
    /// The change that an undo took back.
    pub undoes: Option<u64>,
    /// The number of conflicts that an import was told how to settle.
    pub conflicts: usize,
    /// Whether a later change has taken this one back.
    pub undone: bool,
    /// The number of concepts, decisions and terms of lists that changed.
    pub size: usize,
    /// Those of them that were there before, as they were.
    pub before: Excerpt,
    /// Those of them that were there afterwards, as they became.
    pub after: Excerpt,
    /// The positions of each concept in `before` and in `after`.
    #[serde(skip)]
    pairs: Vec<[Option<usize>; 2]>,
}

/// A part of what an index held at one time.
#[derive(Clone, Debug, Default, PartialEq, Serialize)]
#[cfg_attr(feature = "schema", derive(utoipa::ToSchema))]
#[non_exhaustive]
pub struct Excerpt {
    /// Concepts, each with an id.
    pub concepts: Vec<Concept>,
    /// Decisions.
    pub decisions: Vec<Decision>,
    /// Unpaired terms.
    pub terms: Vec<Term>,
}

impl Excerpt {
    /// Returns the position of a concept.
    fn add(&mut self, record: Record) -> Option<usize> {
        match record {
            Record::Concept(concept) => {
                let id = concept.id.clone().or_else(|| Some(concept.handle()));
                self.concepts.push(Concept { id, versions: Vec::new(), ..concept });
                return Some(self.concepts.len() - 1);
            }
            Record::Decision(decision) => {
                self.decisions.push(Decision { row: None, exact: false, ..decision });
            }
            unpaired => self.terms.extend_from_slice(unpaired.terms()),
        }
        None
    }
}

impl HistoryEntry {
    fn new(history: HistoryView<'_>, heading: Heading, steps: Vec<Step>) -> Result<HistoryEntry> {
        let (mut before, mut after, mut pairs) =
            (Excerpt::default(), Excerpt::default(), Vec::new());
        for step in steps {
            let pair = [
                step.before.and_then(|own| before.add(own)),
                step.after.and_then(|own| after.add(own)),
            ];
            pairs.extend((pair != [None; 2]).then_some(pair));
        }
        let Heading { change, when, who, action, files, undoes, conflicts, steps: size } = heading;
        let undone = history.is_undone(change)?;
        Ok(HistoryEntry {
            change,
            when,
            who,
            action,
            files,
            undoes,
            conflicts,
            undone,
            size,
            before,
            after,
            pairs,
        })
    }

    /// Each concept that changed, with its two states side by side.
    pub fn concepts(&self) -> impl Iterator<Item = Change> {
        self.pairs.iter().map(|&[before, after]| Change {
            before: before.map(|at| self.before.concepts[at].clone()),
            after: after.map(|at| self.after.concepts[at].clone()),
        })
    }
}

/// The changes of an index, newest first. Each is read when it is asked for.
#[must_use]
pub struct History<'a> {
    snapshot: &'a Snapshot,
    /// The changes that are yet to come have lower numbers.
    end: u64,
    most_records: usize,
    /// For one concept, its steps in each change.
    steps: Option<BTreeMap<u64, Vec<Step>>>,
}

impl Snapshot {
    /// The changes that people have made to the concepts and decisions, newest first.
    ///
    /// ```
    /// # use termbridge::{Action, Model, Term, Writer};
    /// # let folder = tempfile::tempdir()?;
    /// # let mut writer = Writer::create(folder.path(), Model::none())?;
    /// writer.set_reviewer("Reviewer A");
    /// writer.accept(Term::new("en", "hub")?, Term::new("fr", "moyeu")?)?;
    /// writer.commit()?;
    /// let latest = writer.snapshot().history().next().unwrap()?;
    /// assert_eq!((latest.action, latest.who.as_deref()), (Action::Accept, Some("Reviewer A")));
    /// # Ok::<(), Box<dyn std::error::Error>>(())
    /// ```
    pub fn history(&self) -> History<'_> {
        History { snapshot: self, end: u64::MAX, most_records: usize::MAX, steps: None }
    }

    /// The number of the latest change, or 0 if there is none.
    pub fn last_change(&self) -> Result<u64> {
        self.commit.history().last_change()
    }
}

impl History<'_> {
    /// Keeps the changes to one concept, and shows only that concept in them. The concept may have
    /// been removed. This reads all of its changes, and fails if no concept ever had the id.
    pub fn of_concept(self, id: &str) -> Result<Self> {
        let stored = self.snapshot.consult(|ledger| ledger.with_id(id))?;
        let mut names = Vec::from_iter(stored.iter().map(Concept::handle));
        if stored.is_empty() {
            let qualified =
                |(at, _)| Concept::new().with_source(&id[..at]).with_id(&id[at + 1..]).handle();
            names.extend(id.match_indices(':').map(qualified).chain([id.to_owned()]));
        }
        // A concept with no id gets another handle with each change, and a merge brings in others.
        let (mut steps, mut done) = (BTreeMap::<u64, Vec<Step>>::new(), 0);
        while let Some(name) = names.get(done).cloned() {
            for step in self.snapshot.commit.history().steps_of(&name)? {
                let (change, step) = step?;
                for concept in step.concepts() {
                    let parts = concept.versions.iter().map(|own| &own.concept).chain([concept]);
                    add_new(&mut names, parts.map(Concept::handle));
                }
                add_new(steps.entry(change).or_default(), [step]);
            }
            done += 1;
        }
        if steps.is_empty() && stored.is_empty() {
            return Err(Error::invalid(format!("no concept has or had the id {id:?}; check it")));
        }
        Ok(History { steps: Some(steps), ..self })
    }

    /// Starts below this change, as for the next page.
    pub fn before(self, change: u64) -> Self {
        History { end: change, ..self }
    }

    /// Shows only the first records of each change. An import may have changed a whole termbase.
    pub fn most_records(self, count: usize) -> Self {
        History { most_records: count, ..self }
    }

    fn read(&mut self, end: u64) -> Result<Option<HistoryEntry>> {
        let history = self.snapshot.commit.history();
        let own = self.steps.as_ref().map(|steps| steps.range(..end).next_back());
        let heading = match own {
            None => history.heading_before(end)?,
            Some(None) => None,
            Some(Some((&change, _))) => history.heading(change)?,
        };
        let Some(heading) = heading else { return Ok(None) };
        let steps = match own.flatten() {
            Some((_, steps)) => steps.iter().take(self.most_records).cloned().collect(),
            None => history.steps(&heading, self.most_records)?,
        };
        let entry = HistoryEntry::new(history, heading, steps)?;
        self.end = entry.change;
        Ok(Some(entry))
    }
}

impl Iterator for History<'_> {
    type Item = Result<HistoryEntry>;

    fn next(&mut self) -> Option<Result<HistoryEntry>> {
        // After an error, nothing more is read.
        let end = std::mem::take(&mut self.end);
        self.read(end).transpose()
    }
}

impl fmt::Debug for History<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("History").field("before", &self.end).finish_non_exhaustive()
    }
}
