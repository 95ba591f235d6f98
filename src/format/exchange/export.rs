//! The records of an export, as each format's writer takes them.

use std::collections::HashSet;

use crate::format::io::losses::Losses;
use crate::term::{Concept, Decision, Lang, Record, Status, Term, Verdict, key};

pub(crate) struct Export {
    pub records: Vec<Record>,
    /// Those that were asked for, if any.
    pub chosen: Vec<Lang>,
    /// The full tags of the records.
    pub languages: Vec<Lang>,
    pub losses: Losses,
}

impl Export {
    /// Returns a test of whether a person has rejected a pair.
    pub fn rejections(&self) -> impl Fn(&Term, &Term) -> bool + use<> {
        let mut rejected = HashSet::new();
        for record in &self.records {
            if let Record::Decision(Decision { verdict: Verdict::Rejected, terms: [a, b] }) = record
            {
                rejected.extend([[a, b], [b, a]].map(|pair| pair.map(spelling)));
            }
        }
        move |a, b| !rejected.is_empty() && rejected.contains(&[a, b].map(spelling))
    }

    /// Takes the records for a format that has nothing but concepts.
    pub fn take_concepts(&mut self) -> Vec<Concept> {
        let in_concepts = self.records.iter().filter(|record| matches!(record, Record::Concept(_)));
        let forbidden = in_concepts.flat_map(Record::terms).filter(|term| term.is_forbidden());
        let forbidden: HashSet<_> = forbidden.map(spelling).collect();
        let bare = |terms: &[Term]| {
            let mark = |term: &Term| match forbidden.contains(&spelling(term)) {
                true => term.clone().with_status(Status::Forbidden),
                false => term.clone(),
            };
            Some(Concept { terms: terms.iter().map(mark).collect(), ..Concept::new() })
        };
        let convert = |record: Record| match record {
            Record::Concept(concept) => Some(concept),
            Record::Decision(Decision { verdict: Verdict::Accepted, terms }) => bare(&terms),
            Record::Decision(Decision { verdict: Verdict::Rejected, .. }) => {
                self.losses.count("rejected pairs", 1);
                None
            }
            unpaired @ (Record::Candidate(_) | Record::Harvested(_)) => {
                self.losses.count("marks that a term is unreviewed", 1);
                bare(unpaired.terms())
            }
        };
        std::mem::take(&mut self.records).into_iter().filter_map(convert).collect()
    }
}

fn spelling(term: &Term) -> (Lang, String) {
    (term.lang().base(), key::folded(term.text(), term.lang()))
}
