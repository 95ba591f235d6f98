//! Taking a change back, by a new change.

use std::collections::BTreeSet;

use crate::error::{Error, ErrorKind, Result};
use crate::index::Writer;
use crate::index::review::ledger::Ledger;
use crate::index::review::past::Fate;
use crate::term::{
    Action, Concept, Decision, Heading, Prefer, Record, Step, Verdict, Version, merge,
};

/// The most records that a refusal names.
const MOST_NAMED: usize = 5;

impl Writer {
    /// Takes back a change, and returns its number. `None` stands for the latest change that is
    /// neither an undo nor undone.
    ///
    /// The undo is a change of its own, so it can be undone too. Later changes to other things stay,
    /// even in the same concept. If one has changed the same thing, the call fails with
    /// [`ErrorKind::Conflict`] and names it.
    ///
    /// ```
    /// # use termbridge::{Input, Model, Writer};
    /// # let folder = tempfile::tempdir()?;
    /// # let mut writer = Writer::create(folder.path(), Model::none())?;
    /// writer.import(Input::from_reader("wind.csv", &b"en,fr\nhub,moyeu\nblade,pale\n"[..])?)?;
    /// writer.commit()?;
    /// writer.undo(None)?;
    /// assert_eq!(writer.commit()?.removed(), 2);
    /// # Ok::<(), Box<dyn std::error::Error>>(())
    /// ```
    pub fn undo(&mut self, change: impl Into<Option<u64>>) -> Result<u64> {
        let change = change.into();
        self.amend(Action::Undo, |ledger| {
            if ledger.pending.open.deed.is_some() {
                return Err(Error::invalid("an undo is a change of its own; make it apart"));
            }
            let heading = change
                .map_or_else(|| ledger.latest_standing(), |own| ledger.standing_change(own))?;
            let steps = ledger.history().steps(&heading, usize::MAX)?;
            let mut obstacles = ledger.revert(&steps)?;
            // If later changes have taken it all back, undoing one of those would bring it back.
            if change.is_some()
                && obstacles.is_empty()
                && ledger.pending.steps(ledger.commit)?.is_empty()
            {
                obstacles.extend(steps.iter().filter_map(|step| step.records().next().cloned()));
            }
            if !obstacles.is_empty() {
                return Err(ledger.refusal(heading.change, &steps, &obstacles)?);
            }
            ledger.pending.open.undoes = Some(heading.change);
            Ok(heading.change)
        })
    }
}

/// The step that takes another back, or else the record that is in the way.
enum Reversal {
    Step(Step),
    Obstacle(Record),
}

impl Ledger<'_> {
    fn latest_standing(&self) -> Result<Heading> {
        let (history, mut end) = (self.history(), u64::MAX);
        while let Some(heading) = history.heading_before(end)? {
            if heading.action != Action::Undo && !history.is_undone(heading.change)? {
                return Ok(heading);
            }
            end = heading.change;
        }
        Err(Error::invalid("the history has no change to undo"))
    }

    fn standing_change(&self, change: u64) -> Result<Heading> {
        if self.history().is_undone(change)? {
            return Err(Error::new(
                ErrorKind::Conflict,
                format!("change {change} is undone already"),
            ));
        }
        let listed = self.history().heading(change)?.filter(Heading::is_listed);
        listed.ok_or_else(|| {
            Error::invalid(format!("the history has no change {change}; check the number"))
        })
    }

    /// Puts back what the steps found, and returns the records that stand in the way.
    fn revert(&mut self, steps: &[Step]) -> Result<Vec<Record>> {
        let (mut obstacles, mut in_doubt) = (Vec::new(), Vec::new());
        for step in steps.iter().rev() {
            let Step { before: now, after: restored } = match self.reversal(step)? {
                Reversal::Step(reversal) => reversal,
                Reversal::Obstacle(obstacle) => {
                    obstacles.push(obstacle);
                    continue;
                }
            };
            in_doubt.extend(restored.as_ref().and_then(Record::as_decision).cloned());
            if let Some(Record::Concept(now)) = &now {
                let rest =
                    restored.as_ref().and_then(Record::as_concept).cloned().unwrap_or_default();
                for term in now.terms_lacking_in(&rest) {
                    in_doubt.extend(
                        self.decisions_with(term)?.into_iter().filter(|own| now.holds(&own.terms)),
                    );
                }
            }
            if let Some((now, restored)) = now.as_ref().zip(restored.as_ref()) {
                self.pending.follows(restored.identity(), now.identity());
            }
            now.map_or(Ok(()), |now| self.remove(now))?;
            let earlier = step.before.as_ref().and_then(Record::as_concept);
            restored.map_or(Ok(()), |restored| self.store(restored, earlier))?;
        }
        // Every acceptance has its pair in a concept.
        for Decision { terms, .. } in in_doubt {
            if let Some(standing) = self.decision_on(&terms)?
                && standing.verdict == Verdict::Accepted
                && self.holders(&terms)?.is_empty()
                && obstacles.is_empty()
            {
                obstacles.push(Record::Decision(standing));
            }
        }
        Ok(obstacles)
    }

    fn reversal(&self, step: &Step) -> Result<Reversal> {
        let Step { before, after } = step;
        let current = |record: &Record| self.pending.current(self.commit, record.identity());
        let Some(touched) = step.records().next() else { return Ok(Reversal::Step(step.clone())) };
        let mut now = current(touched)?;
        if let (None, Some(Record::Concept(left))) = (&now, after)
            && let Fate::Stored(later) = self.fate(&left.handle())?
        {
            now = Some(Record::Concept(later));
        }
        let restored = match (before, after, &now) {
            _ if now == *after || now == *before => before.clone(),
            (
                Some(Record::Concept(was)),
                Some(Record::Concept(left)),
                Some(Record::Concept(is)),
            ) => {
                let (merged, conflicts) = merge([left, is, was], Prefer::Stored);
                if !conflicts.is_empty() {
                    return Ok(Reversal::Obstacle(Record::Concept(is.clone())));
                }
                Some(Record::Concept(with_earlier_rows(merged, [left, was])))
            }
            // Edits that came to nothing leave only an id and a row behind.
            (None, Some(Record::Concept(left)), Some(Record::Concept(is)))
                if is.says_the_same_as(left) && is.rows().len() == 1 =>
            {
                None
            }
            _ => return Ok(Reversal::Obstacle(touched.clone())),
        };
        // Another concept may have taken the id that is to be restored.
        if let Some(restored) = &restored
            && now.as_ref().is_none_or(|now| now.identity() != restored.identity())
            && let Some(other) = current(restored)?
        {
            return Ok(Reversal::Obstacle(other));
        }
        Ok(Reversal::Step(Step { before: now, after: restored }))
    }

    /// Names the later changes to the records that are in the way.
    fn refusal(&self, change: u64, steps: &[Step], obstacles: &[Record]) -> Result<Error> {
        let (history, mut later) = (self.history(), BTreeSet::new());
        for record in obstacles.iter().take(MOST_NAMED) {
            let mut touched = vec![record.clone()];
            if let Record::Decision(Decision { terms, .. }) = record {
                touched.extend(self.concepts_with(&terms[0])?.into_iter().map(Record::Concept));
            }
            for name in touched.iter().flat_map(Record::names) {
                for step in history.steps_of(&name)? {
                    let (own, step) = step?;
                    let undoes = history.heading(own)?.and_then(|heading| heading.undoes);
                    if own > change
                        && undoes.is_none_or(|undone| undone < change)
                        && !history.is_undone(own)?
                        && !steps.iter().any(|undone| are_independent(undone, &step))
                    {
                        later.insert(own);
                    }
                }
            }
        }
        let what = Vec::from_iter(obstacles.iter().take(MOST_NAMED).map(Record::label)).join(", ");
        let more = if obstacles.len() > MOST_NAMED { " and others" } else { "" };
        let numbers = Vec::from_iter(later.iter().rev().take(20).map(u64::to_string));
        let advice = match &numbers[..] {
            [] => "change that by hand".to_owned(),
            [one] => format!("undo change {one} first"),
            several => format!("undo changes {} first", several.join(", ")),
        };
        let message = format!(
            "change {change} cannot be undone, as later changes to {what}{more} stand in the way; {advice}"
        );
        Ok(Error::new(ErrorKind::Conflict, message))
    }
}

/// Whether two steps changed different things in one concept.
fn are_independent(earlier: &Step, later: &Step) -> bool {
    let [earlier, later] = [earlier, later].map(|step| Vec::from_iter(step.concepts()));
    let (&[left, found], &[after, before]) = (&earlier[..], &later[..]) else { return false };
    before.names().contains(&left.handle()) && {
        let (both, _) = merge([before, left, after], Prefer::File);
        merge([left, &both, found], Prefer::Stored).1.is_empty()
    }
}

/// Takes back what a change did to the rows that a concept was made from, as an import or a merge
/// does. The concept may have set its rows aside only since.
fn with_earlier_rows(mut concept: Concept, [after, before]: [&Concept; 2]) -> Concept {
    let [later, earlier] = [after, before].map(Concept::rows);
    let kept = concept.versions.len();
    concept.versions.retain(|own| earlier.contains(&own.concept) || !later.contains(&own.concept));
    if concept.versions.len() < kept {
        let restored = earlier.into_iter().filter(|row| !later.contains(row));
        concept.versions.extend(restored.map(|concept| Version { export: None, concept }));
    }
    concept
}
