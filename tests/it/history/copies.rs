//! Two people edit stale copies at random, beside a plain model of cells.

use std::collections::BTreeMap;

use termbridge::{Edit, ErrorKind, Field, Input, Model, Prefer, Snapshot, Writer};

use crate::support::*;

/// The English term, the French term and the note of each concept, by its id.
type Table = BTreeMap<String, [String; 3]>;

const FORMATS: [&str; 5] = ["csv", "tbx", "jsonl", "xml", "ttl"];

/// An export that one person has taken away.
#[derive(Clone)]
struct Copy {
    format: &'static str,
    text: String,
    table: Table,
}

/// A change of one cell or, with no column, the removal of a row.
#[derive(Clone)]
struct Made {
    change: u64,
    id: String,
    column: Option<usize>,
    before: [String; 3],
    value: String,
}

struct World {
    writer: Writer,
    table: Table,
    copies: [Copy; 2],
    /// The changes that stand, and the edited files that have been read, each with its change.
    made: Vec<Made>,
    sent: Vec<(u64, Input)>,
    rng: fastrand::Rng,
}

fn table(snapshot: &Snapshot) -> Table {
    let row = |concept: &termbridge::Concept| {
        let ([en, fr], [note]) = (concept.terms(), concept.fields()) else { panic!("{concept:?}") };
        (concept.id().unwrap().to_owned(), [en.text(), fr.text(), note.value()].map(String::from))
    };
    concepts(snapshot).iter().map(row).collect()
}

fn take_copy(snapshot: &Snapshot, format: &'static str) -> Copy {
    let mut bytes = Vec::new();
    snapshot.export_to(&mut bytes, format!("a.{format}")).unwrap();
    Copy { format, text: String::from_utf8(bytes).unwrap(), table: table(snapshot) }
}

impl World {
    fn commit(&mut self) -> u64 {
        self.writer.commit_without_learning().unwrap();
        self.writer.snapshot().last_change().unwrap()
    }

    /// Does to the model what the writer has just done.
    fn set(&mut self, id: &str, column: Option<usize>, value: &str) {
        let (change, before) = (self.commit(), self.table[id].clone());
        self.made.push(Made { change, id: id.to_owned(), column, before, value: value.to_owned() });
        match column {
            Some(column) => value.clone_into(&mut self.table.get_mut(id).unwrap()[column]),
            None => _ = self.table.remove(id),
        }
    }

    fn edit_copy(&mut self, column: usize, value: &str) {
        let Copy { format, text, table } = self.copies[self.rng.usize(..2)].clone();
        let Some((id, seen)) = self.rng.choice(&table) else { return };
        let edited = text.replace(&seen[column], value);
        let input = Input::from_reader(format!("{value}.{format}"), edited.as_bytes()).unwrap();
        let stored = self.table.get(id).map(|row| row[column].clone());
        let mut is_taken = true;
        match self.writer.import(input.clone()) {
            Ok(_) => assert_eq!(stored.as_ref(), Some(&seen[column])),
            Err(error) => {
                assert!(
                    error.kind() == ErrorKind::Conflict && stored.as_ref() != Some(&seen[column]),
                    "{error}"
                );
                assert_mentions(error, &[value, stored.as_deref().unwrap_or("removed")]);
                if stored.is_none() {
                    return;
                }
                is_taken = self.rng.bool();
                let side = if is_taken { Prefer::File } else { Prefer::Stored };
                self.writer.import(input.clone().prefer(side)).unwrap();
            }
        }
        if is_taken {
            self.set(id, Some(column), value);
        }
        let change = self.commit();
        self.sent.push((change, input));
    }

    fn undo(&mut self, at: usize) {
        let Made { change, id, column, before, value } = self.made[at].clone();
        let is_free = |column: usize| self.table.get(&id).is_some_and(|row| row[column] == value);
        if !column.is_none_or(is_free) {
            return assert_eq!(self.writer.undo(change).unwrap_err().kind(), ErrorKind::Conflict);
        }
        self.writer.undo(change).unwrap();
        match column {
            Some(column) => self.table.get_mut(&id).unwrap()[column].clone_from(&before[column]),
            None => _ = self.table.insert(id, before),
        }
        self.made.remove(at);
        self.sent.retain(|&(own, _)| own != change);
    }

    fn step(&mut self, value: &str) {
        let (column, picked) = (self.rng.usize(..3), self.rng.choice(self.table.clone()));
        match (self.rng.u8(..16), picked) {
            (0..=1, _) => {
                let format = self.rng.choice(FORMATS).unwrap();
                self.copies[self.rng.usize(..2)] = take_copy(&self.writer.snapshot(), format);
            }
            (2..=6, _) => self.edit_copy(column, value),
            (7..=8, Some((id, row))) => {
                let edit = match ["en", "fr"].get(column) {
                    Some(lang) => Edit::Rename(term(lang, &row[column]), value.to_owned()),
                    None => Edit::Field(Field::new("note", value)),
                };
                self.writer.edit(&id, [edit]).unwrap();
                self.set(&id, Some(column), value);
            }
            (9, Some((id, _))) if self.table.len() > 1 => {
                self.writer.remove_by_id(&id).unwrap();
                self.set(&id, None, "");
            }
            (10..=12, _) if !self.made.is_empty() => {
                let at = self.rng.usize(..self.made.len());
                self.undo(at);
            }
            (13..=14, _) if !self.sent.is_empty() => {
                let (_, old) = self.rng.choice(&self.sent).unwrap();
                // The concept that it edits may be gone by now.
                self.writer.import(old.clone().prefer(Prefer::Stored)).unwrap();
            }
            _ => _ = self.writer.compact().unwrap(),
        }
    }
}

#[test]
fn two_writers_with_stale_copies_lose_nothing_and_all_can_be_undone() {
    for seed in 0..std::env::var("SEEDS").map_or(4, |count| count.parse().unwrap()) {
        let scratch = Scratch::new();
        let rows = String::from_iter((1..=3).map(|n| format!("{n},qe{n}q,qf{n}q,qn{n}q\n")));
        let mut writer =
            Writer::options().adapt(false).create(scratch.index(), Model::none()).unwrap();
        writer.import(scratch.write("glossary.csv", format!("id,en,fr,note\n{rows}"))).unwrap();
        writer.commit().unwrap();
        let first = writer.snapshot();
        let (copies, rng) = (
            ["csv", "tbx"].map(|format| take_copy(&first, format)),
            fastrand::Rng::with_seed(seed),
        );
        let mut world =
            World { writer, table: table(&first), copies, made: Vec::new(), sent: Vec::new(), rng };
        for step in 0..60 {
            world.step(&format!("qv{step}q"));
            world.commit();
            assert_eq!(table(&world.writer.snapshot()), world.table, "seed {seed}, step {step}");
        }
        assert_restores(&world.writer.snapshot());
        let standing = history(&world.writer.snapshot())
            .into_iter()
            .filter(|own| !own.undone && own.undoes.is_none());
        for entry in standing.filter(|own| own.change > 1) {
            assert_eq!(world.writer.undo(None).unwrap(), entry.change, "seed {seed}");
        }
        world.commit();
        assert_eq!(contents(&world.writer.snapshot()), contents(&first), "seed {seed}");
        world.writer.undo(None).unwrap();
        assert_eq!(world.writer.commit().unwrap().removed(), 3);
    }
}
