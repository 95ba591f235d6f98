//! The termbase as a table that can be filtered and sorted. Each page reads every concept.

use std::cmp::Reverse;
use std::collections::BTreeSet;
use std::ops::Range;

use rayon::prelude::*;
use serde::{Deserialize, Serialize};
use utoipa::{IntoParams, ToSchema};

use super::snapshot::{Snapshot, language};
use crate::error::Result;
use crate::store::RecordId;
use crate::term::{Concept, Lang, Status, Term, key};

const MOST_SOURCES: usize = 100;

#[derive(Deserialize, IntoParams)]
#[into_params(parameter_in = Query)]
pub(crate) struct ConceptFilter {
    /// Keeps the concepts that have this id, or this text in a term, whatever its case and accents.
    q: Option<String>,
    /// Keeps the concepts that have a term of this status.
    status: Option<Status>,
    /// Keeps the concepts that came from this file or termbase.
    source: Option<String>,
    /// Keeps the concepts that have no term to use in this language.
    lacks: Option<String>,
    /// Keeps the concepts that were changed on this day or later, as in `2026-03-01`, in UTC.
    #[param(value_type = Option<String>, pattern = r"^[0-9]{4}-[0-9]{2}-[0-9]{2}$")]
    changed_since: Option<Day>,
    #[serde(default)]
    order: ConceptOrder,
    /// The language whose terms are in alphabetical order. The default is each concept's first.
    lang: Option<String>,
}

/// A date, which sorts among the history's times as text.
#[derive(Deserialize)]
#[serde(try_from = "String")]
struct Day(String);

impl TryFrom<String> for Day {
    type Error = &'static str;

    fn try_from(text: String) -> Result<Day, Self::Error> {
        let shape = text.replace(|c: char| c.is_ascii_digit(), "0");
        if shape == "0000-00-00" { Ok(Day(text)) } else { Err("write a day as in 2026-03-01") }
    }
}

/// Concepts that are level in an order are in that of their terms. `status` begins with forbidden
/// and deprecated terms, `missing` with the fewest languages, and `changed` with the latest change.
#[derive(Clone, Copy, Default, Deserialize, ToSchema)]
#[serde(rename_all = "snake_case")]
pub(crate) enum ConceptOrder {
    #[default]
    Term,
    Status,
    Source,
    Missing,
    Changed,
}

#[derive(Serialize, ToSchema)]
pub(crate) struct TermbasePage {
    rows: Vec<TermbaseRow>,
    /// How many concepts pass the filters.
    total: usize,
    /// The first 100 sources of the whole termbase.
    sources: Vec<String>,
}

#[derive(Serialize, ToSchema)]
struct TermbaseRow {
    concept: Concept,
    /// What `If-Match` must name to change the concept as it is here.
    version: String,
    /// The time of the last change, if the history has one.
    when: Option<String>,
    /// Who made that change.
    who: Option<String>,
}

/// What is kept of each concept while the termbase is sorted.
struct Sortable {
    id: RecordId,
    source: Option<String>,
    /// `None` if the concept is filtered out.
    place: Option<SortKey>,
}

#[derive(PartialEq, Eq, PartialOrd, Ord)]
struct SortKey {
    rank: Reverse<u64>,
    source: Option<String>,
    lacks_term: bool,
    term: String,
}

impl Snapshot {
    pub(crate) fn browse(&self, filter: &ConceptFilter, at: Range<usize>) -> Result<TermbasePage> {
        let [lacks, lang] = [&filter.lacks, &filter.lang].map(|tag| tag.as_deref().map(language));
        let (lacks, lang, history) = (lacks.transpose()?, lang.transpose()?, self.commit.history());
        let since = filter.changed_since.as_ref().map(|day| self.first_change_from(day));
        let (since, sought) = (since.transpose()?, filter.q.as_deref().map(Sought::new));
        let examine = |id| {
            let concept = self.commit.record(id)?.into_concept().unwrap_or_default();
            let has = |status| concept.terms.iter().any(|term| term.status() == Some(status));
            let passes = sought.as_ref().is_none_or(|sought| sought.is_in(&concept))
                && filter.status.is_none_or(has)
                && (filter.source.is_none() || filter.source == concept.source)
                && lacks.as_ref().is_none_or(|lang| concept.recommended(lang).is_empty())
                && (since.is_none() || self.last_change_to(&concept)? >= since);
            let place = || self.sort_key(&concept, filter.order, lang.as_ref());
            Ok(Sortable { id, place: passes.then(place).transpose()?, source: concept.source })
        };
        let ids = Vec::from_iter(self.commit.catalogued(|all| Some(&all.concepts))?);
        let mut all: Vec<_> =
            self.threads.run(|| ids.into_par_iter().map(examine).collect::<Result<_>>())?;
        let sources = BTreeSet::from_iter(all.iter_mut().filter_map(|own| own.source.take()));
        all.retain(|own| own.place.is_some());
        all.sort_by(|a, b| a.place.cmp(&b.place));

        let row = |Sortable { id, .. }: &Sortable| {
            let concept = self.commit.record(*id)?.into_concept().unwrap_or_default();
            let heading = self
                .last_change_to(&concept)?
                .map_or(Ok(None), |change| history.heading(change))?;
            let (when, who) = heading.map_or((None, None), |own| (Some(own.when), own.who));
            let version = concept.version();
            let concept = self.with_unique_id(concept.without_versions())?;
            Ok(TermbaseRow { concept, version, when, who })
        };
        Ok(TermbasePage {
            rows: all.iter().skip(at.start).take(at.len()).map(row).collect::<Result<_>>()?,
            total: all.len(),
            sources: sources.into_iter().take(MOST_SOURCES).collect(),
        })
    }

    fn sort_key(
        &self,
        concept: &Concept,
        order: ConceptOrder,
        lang: Option<&Lang>,
    ) -> Result<SortKey> {
        let gravity = |term: &Term| term.status().map_or(0, |status| status as u64 + 1);
        let rank = match order {
            ConceptOrder::Term | ConceptOrder::Source => 0,
            ConceptOrder::Status => concept.terms.iter().map(gravity).max().unwrap_or(0),
            ConceptOrder::Missing => u64::MAX - concept.languages().len() as u64,
            ConceptOrder::Changed => self.last_change_to(concept)?.unwrap_or(0),
        };
        let first = lang.and_then(|lang| concept.recommended(lang).first().copied());
        let term = first.or(concept.terms.first()).map(|term| key::unaccented(&term.folded()));
        Ok(SortKey {
            rank: Reverse(rank),
            source: concept.source.clone().filter(|_| matches!(order, ConceptOrder::Source)),
            lacks_term: first.is_none(),
            term: term.unwrap_or_default(),
        })
    }

    fn last_change_to(&self, concept: &Concept) -> Result<Option<u64>> {
        self.commit.history().last_change_to(&concept.handle())
    }

    /// The number from which on the changes were made on that day or later.
    fn first_change_from(&self, Day(day): &Day) -> Result<u64> {
        let history = self.commit.history();
        let Range { mut start, mut end } = 1..history.last_change()? + 1;
        while start < end {
            let middle = start.midpoint(end);
            let is_earlier = history.heading_before(middle + 1)?.is_none_or(|own| own.when < *day);
            if is_earlier { start = middle + 1 } else { end = middle }
        }
        Ok(start)
    }
}

/// What a person typed into the search field.
struct Sought<'a> {
    typed: &'a str,
    bare: String,
}

impl Sought<'_> {
    fn new(typed: &str) -> Sought<'_> {
        Sought { typed: typed.trim(), bare: key::bare(typed) }
    }

    fn is_in(&self, concept: &Concept) -> bool {
        let has = |text: &str| match &*self.bare {
            "" => text.contains(self.typed),
            bare => key::bare(text).contains(bare),
        };
        concept.id() == Some(self.typed) || concept.terms.iter().any(|term| has(term.text()))
    }
}
