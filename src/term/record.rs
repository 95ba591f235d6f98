//! The things that people put into an index, and what makes two of them the same.

use serde::{Deserialize, Serialize};

use super::concept::{Concept, Term};
use super::field::Field;
use super::identity::{Identity, digest, handle};
use super::lang::Lang;
use super::{key, limits};
use crate::error::{Error, Result};

/// One unit of users' data. Everything else in an index is derived from these.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub(crate) enum Record {
    Concept(Concept),
    /// A term from an unpaired list.
    Candidate(Term),
    Decision(Decision),
    Harvested(Harvested),
}

/// A word or a title of a host's documents, which serves as a candidate and is not terminology.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub(crate) struct Harvested {
    pub collection: String,
    pub term: Term,
    /// How often the number of documents must be halved to give those that have the term. The
    /// measure is coarse, so that a growing host changes few records.
    pub rarity: u8,
}

/// A person's ruling on a pair of terms. It holds in both directions.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[cfg_attr(feature = "schema", derive(utoipa::ToSchema))]
#[non_exhaustive]
pub struct Decision {
    /// What the person said.
    pub verdict: Verdict,
    /// The two terms, in different languages: the one that was asked for, and its translation.
    pub terms: [Term; 2],
    /// Who decided and when, and their comments.
    #[serde(default)]
    pub fields: Vec<Field>,
    /// The row of a review sheet that the decision answered, among the rows of the first term.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    #[cfg_attr(feature = "schema", schema(ignore))]
    pub(crate) row: Option<String>,
    /// A rejection of two stored terms leaves their other letter cases approved.
    #[serde(default, skip_serializing_if = "std::ops::Not::not")]
    #[cfg_attr(feature = "schema", schema(ignore))]
    pub(crate) exact: bool,
}

/// What a [`Decision`] says.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[cfg_attr(feature = "schema", derive(utoipa::ToSchema))]
#[serde(rename_all = "snake_case")]
#[non_exhaustive]
pub enum Verdict {
    /// The terms translate each other.
    Accepted,
    /// Neither term is to be given for the other.
    Rejected,
}

impl Decision {
    pub(crate) fn new(verdict: Verdict, terms: [Term; 2]) -> Result<Decision> {
        let decision = Decision { verdict, terms, fields: Vec::new(), row: None, exact: false };
        decision.validate().map(|()| decision)
    }

    /// Needed again for a decision that came through `Deserialize`.
    pub(crate) fn validate(&self) -> Result<()> {
        self.terms.iter().try_for_each(Term::validate)?;
        let lang = self.terms[0].lang();
        if lang == self.terms[1].lang() {
            return Err(Error::invalid(format!(
                "a decision needs two languages, and both terms are in {lang}; give a term and its translation"
            )));
        }
        Field::validate_all(&self.fields)
    }

    /// Whether the decision lists its translation as a forbidden term.
    pub(crate) fn forbids(&self) -> bool {
        self.verdict == Verdict::Rejected && self.terms[1].is_forbidden()
    }

    /// What the decision says of its pair, in a word.
    pub(crate) fn outcome(&self) -> &'static str {
        match self.verdict {
            Verdict::Accepted => "accepted",
            Verdict::Rejected if self.forbids() => "forbidden",
            Verdict::Rejected => "rejected",
        }
    }

    /// The identity of any decision on these two terms.
    pub(crate) fn identity_of(pair: &[Term; 2]) -> Identity {
        let mut pair = pair.each_ref().map(named);
        pair.sort();
        digest(("decision", pair))
    }

    /// The two terms, for a message.
    pub(crate) fn label_of([source, target]: &[Term; 2]) -> String {
        format!("the pair {:?} and {:?}", source.text(), target.text())
    }

    /// Whether the decision says when it was made.
    pub(crate) fn is_dated(&self) -> bool {
        self.fields.iter().any(Field::is_stamp)
    }
}

impl Record {
    pub fn terms(&self) -> &[Term] {
        match self {
            Record::Concept(concept) => concept.terms(),
            Record::Candidate(term) | Record::Harvested(Harvested { term, .. }) => {
                std::slice::from_ref(term)
            }
            Record::Decision(decision) => &decision.terms,
        }
    }

    /// The terms that the record puts into the index. A rejection only names its two.
    pub fn listed_terms(&self) -> &[Term] {
        match self {
            Record::Decision(Decision { verdict: Verdict::Rejected, .. }) => &[],
            Record::Decision(Decision { verdict: Verdict::Accepted, terms, .. }) => terms,
            Record::Concept(_) | Record::Candidate(_) | Record::Harvested(_) => self.terms(),
        }
    }

    /// Whether the record is a term of a list or of a host.
    pub fn is_unpaired(&self) -> bool {
        matches!(self, Record::Candidate(_) | Record::Harvested(_))
    }

    pub fn as_concept(&self) -> Option<&Concept> {
        if let Record::Concept(concept) = self { Some(concept) } else { None }
    }

    pub fn as_decision(&self) -> Option<&Decision> {
        if let Record::Decision(decision) = self { Some(decision) } else { None }
    }

    pub fn into_concept(self) -> Option<Concept> {
        if let Record::Concept(concept) = self { Some(concept) } else { None }
    }

    pub fn into_decision(self) -> Option<Decision> {
        if let Record::Decision(decision) = self { Some(decision) } else { None }
    }

    pub fn rarity(&self) -> Option<u8> {
        if let Record::Harvested(harvested) = self { Some(harvested.rarity) } else { None }
    }

    /// Whether a record of the same identity would change nothing by replacing this one.
    pub fn says_the_same_as(&self, other: &Record) -> bool {
        match (self, other) {
            (Record::Candidate(own), Record::Candidate(other)) => {
                other.fields.is_empty() || own.fields == other.fields
            }
            (Record::Harvested(own), Record::Harvested(other)) => own.rarity == other.rarity,
            (Record::Concept(own @ Concept { id: None, .. }), Record::Concept(other)) => {
                (&own.terms, &own.versions) == (&other.terms, &other.versions)
            }
            _ => self == other,
        }
    }

    pub fn identity(&self) -> Identity {
        match self {
            Record::Concept(concept) => concept.identity(),
            Record::Candidate(term) => digest(("candidate", named(term))),
            Record::Harvested(Harvested { collection, term, .. }) => {
                digest(("harvested", collection, named(term)))
            }
            Record::Decision(decision) => Decision::identity_of(&decision.terms),
        }
    }

    /// What the history finds the record by.
    pub fn names(&self) -> Vec<String> {
        self.as_concept().map_or_else(|| vec![handle(self.identity())], Concept::names)
    }

    /// What the record is, for a message.
    pub fn label(&self) -> String {
        match self {
            Record::Concept(concept) => concept.label(),
            Record::Decision(decision) => Decision::label_of(&decision.terms),
            _ => format!("the term {:?}", self.terms()[0].text()),
        }
    }

    /// The number of bytes that the record takes as JSON.
    pub fn size(&self) -> usize {
        serde_json::to_vec(self).map_or(0, |json| json.len())
    }

    /// Checks that every export of the record could be read again.
    pub fn validate(&self) -> Result<()> {
        let (names, fields) = match self {
            Record::Concept(concept) => {
                concept.validate()?;
                ([concept.id(), concept.source()], concept.fields())
            }
            Record::Decision(decision) => {
                decision.validate().map(|()| ([None; 2], &decision.fields[..]))?
            }
            _ => self.terms()[0].validate().map(|()| ([None; 2], &[][..]))?,
        };
        let fields = fields.iter().chain(self.terms().iter().flat_map(Term::fields));
        let terms = self.terms().iter().map(Term::text).chain(names.into_iter().flatten());
        let mut texts = terms.chain(fields.flat_map(Field::texts).map(String::as_str));
        if texts.any(|text| text.contains('\0')) {
            return Err(Error::invalid(
                "a text has a NUL character, which no file can hold; take it out",
            ));
        }
        limits::RECORD.check(self.size())
    }
}

fn named(term: &Term) -> (&Lang, String) {
    (term.lang(), key::canonical(term.text()))
}
