//! The features of each term's phrases, from which `benches/mining.py` fits the weights.

use std::collections::BTreeMap;

use serde_json::{Value, json};

use super::features::PhraseMeasures;
use super::shortlist::TermShortlist;
use crate::corpus::miner::Miner;
use crate::error::Result;
use crate::format::Input;
use crate::term::Lang;

impl Miner {
    #[doc(hidden)] // No part of the API.
    pub fn phrase_features(
        &self,
        [from, to]: [impl AsRef<str>; 2],
        inputs: &[Input],
        terms: Option<Vec<String>>,
    ) -> Result<Vec<Value>> {
        let (from, to): (Lang, Lang) = (from.as_ref().parse()?, to.as_ref().parse()?);
        let (texts, _) = self.read_parallel([&from, &to], inputs, |_| true)?;
        let measures = PhraseMeasures::new(&texts);
        let describe = |list: &TermShortlist| {
            let phrases = list.phrases.iter().zip(measures.features(list)).map(|(phrase, own)| {
                let lemmas = phrase.lemmas(&texts[1].vocabulary);
                json!({"text": phrase.text, "lemmas": lemmas, "features": BTreeMap::from_iter(own)})
            });
            let phrases = Vec::from_iter(phrases);
            let (segments, sums) = (list.segments.count, list.sums());
            json!({"term": list.term, "segments": segments, "sums": sums, "phrases": phrases})
        };
        Ok(self.shortlists(&texts, terms)?.iter().map(describe).collect())
    }
}
