//! How a fast index encodes: the model's first layers, and a readout in place of the others.

use rayon::prelude::*;
use rustc_hash::FxHashMap;

use super::vectors;
use crate::encode::{EarlyState, Model};
use crate::error::Result;
use crate::math::Vector;
use crate::progress::{Reporter, Stage};
use crate::store::Readout;
use crate::term::Lang;

/// With fewer new terms, the sample would cost most of what the shortcut saves.
const FEWEST_TERMS: usize = 12_000;
/// A language with fewer is too small a part of the sample, and is encoded in full.
const FEWEST_OF_A_LANGUAGE: usize = 4000;
/// The sample is one term in so many, within these bounds.
const SAMPLE_SHARE: usize = 50;
const SAMPLE: [usize; 2] = [5000, 30_000];

pub(crate) struct Shortcut {
    pub readout: Readout,
    /// The readout's vectors of the phrases that it was just fitted on. Their full ones would be
    /// nearer to every query than other terms' are, and would win too often.
    sampled: FxHashMap<String, Option<Vector>>,
}

/// The phrases that one language needs vectors for.
pub(crate) struct Demand<'a, P> {
    pub lang: &'a Lang,
    pub count: usize,
    pub phrases: P,
}

impl Shortcut {
    pub fn new(readout: Readout) -> Shortcut {
        Shortcut { readout, sampled: FxHashMap::default() }
    }

    /// Returns `None` for too few terms, or for a model whose layers cannot be run apart.
    pub fn fit(
        model: impl FnOnce() -> Result<Model>,
        mut demands: Vec<Demand<'_, impl Iterator<Item = String>>>,
        progress: &Reporter,
    ) -> Result<Option<Shortcut>> {
        demands.retain(|demand| demand.count >= FEWEST_OF_A_LANGUAGE);
        let total: usize = demands.iter().map(|demand| demand.count).sum();
        if total < FEWEST_TERMS {
            return Ok(None);
        }
        let model = model()?;
        let Some((encoder, layers)) = model.encoder().zip(model.early_layers()?) else {
            return Ok(None);
        };

        let size = (total / SAMPLE_SHARE).clamp(SAMPLE[0], SAMPLE[1]);
        let tally = progress.start(Stage::Encode, "a sample", Some(size as u64))?;
        let languages = Vec::from_iter(demands.iter().map(|demand| demand.lang));
        let (mut phrases, mut states, mut full, mut seen) = (Vec::new(), Vec::new(), Vec::new(), 0);
        for Demand { lang, phrases: all, .. } in demands {
            let mut sample = Vec::from_iter(all.filter(|_| {
                seen += 1;
                (seen * size) % total < size
            }));
            sample.sort_by_key(String::len);
            for batch in sample.chunks(encoder.batch_size().max(1)) {
                let batch = Vec::from_iter(batch.iter().map(String::as_str));
                full.extend(vectors::encode(encoder, lang, &batch)?);
                states.extend(model.early_states(&batch)?);
                tally.advance(batch.len() as u64)?;
            }
            phrases.extend(sample);
        }
        let pairs =
            states.iter().zip(&full).filter_map(|(state, full)| state.as_ref().zip(full.as_ref()));
        let pairs = Vec::from_iter(pairs);
        if pairs.is_empty() {
            return Ok(None);
        }
        let readout = Readout::fit(layers, &languages, &pairs, encoder.dimensions());
        let sampled = phrases.into_iter().zip(read_out(&readout, &states)?).collect();
        Ok(Some(Shortcut { readout, sampled }))
    }

    /// Returns `None` if these phrases must be encoded in full.
    pub fn vectors(
        &self,
        model: &Model,
        lang: &Lang,
        phrases: &[&str],
    ) -> Result<Option<Vec<Option<Vector>>>> {
        if !self.readout.serves(lang)? || model.early_layers()? != Some(self.readout.layers) {
            return Ok(None);
        }
        let mut new = phrases.to_vec();
        new.retain(|phrase| !self.sampled.contains_key(*phrase));
        let mut new = read_out(&self.readout, &model.early_states(&new)?)?.into_iter();
        let vector = |phrase: &&str| self.sampled.get(*phrase).cloned().or_else(|| new.next())?;
        Ok(Some(phrases.iter().map(vector).collect()))
    }
}

fn read_out(readout: &Readout, states: &[Option<EarlyState>]) -> Result<Vec<Option<Vector>>> {
    let vector = |state: &Option<_>| state.as_ref().map_or(Ok(None), |state| readout.vector(state));
    states.par_iter().map(vector).collect()
}
