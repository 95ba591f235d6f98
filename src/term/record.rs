//! The things that people put into an index, and what makes two of them the same.

use serde::{Deserialize, Serialize};
use sha2::{Digest, Sha256};

use super::concept::{Concept, Term};
use super::key;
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

/// A word or a title of a host's documents. It is a candidate, and no terminology.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub(crate) struct Harvested {
    pub collection: String,
    pub term: Term,
    /// How often the number of documents must be halved to give those that have the term. It is
    /// coarse, so that a growing host changes few records.
    pub rarity: u8,
}

/// A person's ruling on a pair of terms. It holds in both directions.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct Decision {
    /// What the person said.
    pub verdict: Verdict,
    /// The two terms, in different languages.
    pub terms: [Term; 2],
}

/// What a [`Decision`] says.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
#[non_exhaustive]
pub enum Verdict {
    /// The terms translate each other.
    Accepted,
    /// Neither term is to be given for the other.
    Rejected,
}

impl Decision {
    pub(crate) fn record(verdict: Verdict, terms: [Term; 2]) -> Result<Record> {
        terms.iter().try_for_each(Term::validate)?;
        if terms[0].lang() == terms[1].lang() {
            let lang = terms[0].lang();
            return Err(Error::invalid(format!(
                "a decision needs two languages, and both terms are in {lang}; give a term and its translation"
            )));
        }
        Ok(Record::Decision(Decision { verdict, terms }))
    }
}

/// Records with one identity replace each other. At 128 bits, collisions need no handling.
pub(crate) type Identity = [u8; 16];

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
            Record::Decision(Decision { verdict: Verdict::Accepted, terms }) => terms,
            Record::Concept(_) | Record::Candidate(_) | Record::Harvested(_) => self.terms(),
        }
    }

    pub fn rarity(&self) -> Option<u8> {
        if let Record::Harvested(harvested) = self { Some(harvested.rarity) } else { None }
    }

    /// Whether a record of the same identity would change nothing by replacing this one.
    pub fn says_the_same_as(&self, other: &Record) -> bool {
        match (self, other) {
            (Record::Candidate(_), _) => true,
            (Record::Harvested(own), Record::Harvested(other)) => own.rarity == other.rarity,
            (Record::Concept(Concept { id: None, terms, .. }), _) => terms == other.terms(),
            (Record::Decision(own), Record::Decision(other)) => own.verdict == other.verdict,
            _ => self == other,
        }
    }

    pub fn identity(&self) -> Identity {
        let named = |term: &Term| (term.lang().clone(), key::canonical(term.text()));
        match self {
            Record::Concept(Concept { id: Some(id), source, .. }) => digest(("id", source, id)),
            Record::Concept(Concept { terms, fields, .. }) => {
                let imported: Vec<&Term> = terms.iter().filter(|term| !term.reviewed).collect();
                digest((
                    "content",
                    if imported.is_empty() { terms.iter().collect() } else { imported },
                    fields,
                ))
            }
            Record::Candidate(term) => digest(("candidate", named(term))),
            Record::Harvested(Harvested { collection, term, .. }) => {
                digest(("harvested", collection, named(term)))
            }
            Record::Decision(decision) => {
                let mut pair = decision.terms.each_ref().map(named);
                pair.sort();
                digest(("decision", pair))
            }
        }
    }
}

fn digest(parts: impl Serialize) -> Identity {
    let json = serde_json::to_vec(&parts).expect("strings always serialise");
    let hash = Sha256::digest(json);
    std::array::from_fn(|n| hash[n])
}
