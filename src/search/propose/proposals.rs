//! The candidates that the sources have found for one piece of a query.

use rustc_hash::FxHashMap;

use crate::search::expansion::Basis;
use crate::search::features::{SearchFeature, SearchFeatures};
use crate::search::lookups::Neighbour;
use crate::term::{Lang, key};

pub(crate) struct Proposal<'a> {
    pub text: String,
    pub folded: String,
    pub lang: Lang,
    pub basis: Basis,
    /// The stored term of this spelling.
    pub term: Option<Neighbour<'a>>,
    /// How sure a person, a rule or the ranking of lookups is of the candidate. The weight is no less.
    pub confidence: Option<f32>,
    /// Whether the host is known to have the text, so that the model can weigh it.
    pub is_in_host: bool,
    pub features: SearchFeatures,
}

impl Proposal<'_> {
    /// Raises a feature to a value, so that the best of several pieces of evidence counts.
    pub fn note(&mut self, feature: SearchFeature, value: f32) {
        self.features[feature] = self.features[feature].max(value);
    }

    pub fn vouch(&mut self, confidence: f32) {
        self.confidence = Some(self.confidence.unwrap_or(0.0).max(confidence));
    }

    /// Whether the candidate is the piece's own text, in any spelling.
    pub fn is_own(&self) -> bool {
        matches!(self.basis, Basis::Original | Basis::Variant)
    }
}

#[derive(Default)]
pub(crate) struct Proposals<'a> {
    /// What documents may say.
    pub all: Vec<Proposal<'a>>,
    /// What the user may have meant to type.
    pub guesses: Vec<Proposal<'a>>,
    /// The position of each folded text in `all`.
    places: FxHashMap<String, usize>,
}

impl<'a> Proposals<'a> {
    /// Adds a text, or finds the candidate that differs from it in letter case alone.
    pub fn add(&mut self, text: &str, lang: &Lang, basis: Basis) -> &mut Proposal<'a> {
        let folded = key::folded(text, lang);
        let at = *self.places.entry(folded.clone()).or_insert(self.all.len());
        if at == self.all.len() {
            self.all.push(proposal(text, folded, lang, basis));
        }
        &mut self.all[at]
    }

    /// Adds a stored term of the documents' language.
    pub fn add_term(&mut self, term: Neighbour<'a>, basis: Basis) -> &mut Proposal<'a> {
        let proposal = self.add(term.text, term.lang, basis);
        if !proposal.is_in_host {
            (proposal.term, proposal.is_in_host) = (Some(term), term.rarity.is_some());
        }
        proposal
    }

    pub fn add_guess(&mut self, text: &str, lang: &Lang) -> &mut Proposal<'a> {
        let folded = key::folded(text, lang);
        let at =
            self.guesses.iter().position(|guess| guess.folded == folded).unwrap_or_else(|| {
                self.guesses.push(proposal(text, folded, lang, Basis::Corrected));
                self.guesses.len() - 1
            });
        &mut self.guesses[at]
    }

    pub fn get(&self, folded: &str) -> Option<&Proposal<'a>> {
        self.places.get(folded).map(|&at| &self.all[at])
    }
}

fn proposal<'a>(text: &str, folded: String, lang: &Lang, basis: Basis) -> Proposal<'a> {
    Proposal {
        text: text.to_owned(),
        folded,
        lang: lang.clone(),
        basis,
        term: None,
        confidence: None,
        is_in_host: false,
        features: SearchFeatures::default(),
    }
}
