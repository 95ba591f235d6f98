//! What a change asks of the history: what became of a concept, and what stood before.

use super::ledger::Ledger;
use crate::error::Result;
use crate::store::HistoryView;
use crate::term::{Concept, Decision, Heading, Record, Term, handle};

/// What has become of a concept.
pub(crate) enum Fate {
    /// It is stored, perhaps under another id or as a part of another.
    Stored(Concept),
    /// This change removed it, as it then was.
    #[cfg_attr(not(feature = "formats"), expect(dead_code, reason = "only an import asks which"))]
    Removed(Heading, Concept),
    Unknown,
}

impl Ledger<'_> {
    /// The history up to the change that is under way.
    pub fn history(&self) -> HistoryView<'_> {
        HistoryView::new(&self.commit.side.history, Some(&self.pending.history))
    }

    /// The number that the change under way will have.
    pub fn next_change(&self) -> Result<u64> {
        Ok(self.history().last_change()? + 1)
    }

    /// Follows the concept that had this handle through its changes.
    pub fn fate(&self, handle: &str) -> Result<Fate> {
        let (mut handle, mut since) = (handle.to_owned(), 0);
        loop {
            let named = self.named(&handle)?.into_iter();
            if let Some(stored) = named.max_by_key(|stored| stored.handle() == handle) {
                return Ok(Fate::Stored(stored));
            }
            let last = self.history().steps_of(&handle)?.next().transpose()?;
            let Some((change, step)) = last.filter(|&(change, _)| change > since) else {
                return Ok(Fate::Unknown);
            };
            match (step.before.and_then(Record::into_concept), step.after) {
                (_, Some(Record::Concept(next))) => (handle, since) = (next.handle(), change),
                (before, _) => {
                    let removal = self.history().heading(change)?.zip(before);
                    return Ok(removal.map_or(Fate::Unknown, |(by, was)| Fate::Removed(by, was)));
                }
            }
        }
    }

    /// What `pick` takes from the latest version of a concept for which it gives anything.
    pub fn find_in_versions<T>(
        &self,
        (concept, handle): (&Concept, &str),
        pick: impl Fn(&Concept) -> Option<T>,
    ) -> Result<Option<T>> {
        if let Some(found) = pick(concept) {
            return Ok(Some(found));
        }
        for step in self.history().steps_of(handle)? {
            if let Some(found) = step?.1.concepts().find_map(&pick) {
                return Ok(Some(found));
            }
        }
        Ok(concept.versions.iter().rev().find_map(|version| pick(&version.concept)))
    }

    /// The decision that stands on a pair in these very spellings.
    pub fn decision_on(&self, pair: &[Term; 2]) -> Result<Option<Decision>> {
        let standing = self.pending.current(self.commit, Decision::identity_of(pair))?;
        Ok(standing.and_then(Record::into_decision))
    }

    /// What was said of a pair after a change, if that is not what had been said before.
    pub fn decided_since(&self, pair: &[Term; 2], since: u64) -> Result<Option<&'static str>> {
        let outcome = |record: &Option<Record>| {
            record.as_ref().and_then(Record::as_decision).map_or(UNDECIDED, Decision::outcome)
        };
        let (mut then, mut now) = (None, None);
        for step in self.history().steps_of(&handle(Decision::identity_of(pair)))? {
            let (change, step) = step?;
            if change <= since {
                break;
            }
            (then, now) = (Some(outcome(&step.before)), now.or(Some(outcome(&step.after))));
        }
        Ok(now.filter(|_| now != then))
    }
}

/// The [outcome](Decision::outcome) of a pair with no decision.
pub(in crate::index) const UNDECIDED: &str = "withdrawn";
