//! The vectors of a commit's terms: reused where they are known, and else encoded.

use std::ops::Range;

use super::report::CommitReport;
use crate::encode::{Encoder, Model};
use crate::error::Result;
use crate::index::model::shortcut::{Demand, Shortcut};
use crate::index::model::slot::ModelSlot;
use crate::index::model::vectors;
use crate::math::{Vector, VectorRef};
use crate::progress::{Reporter, Stage};
use crate::store::{
    Budget, Checkpoint, Folder, KnownVectors, NewTerms, Readout, ScratchLists, VectorKey,
    VectorSink, vector_key,
};
use crate::term::{Lang, Term, key};

/// Fewer terms than this are encoded again in a moment.
const WORTH_A_CHECKPOINT: usize = 256;
/// The rows whose vectors are held at once, unless the encoder wants larger batches.
const WINDOW: usize = 32_768;

pub(crate) struct Encoding<'a> {
    model: &'a ModelSlot,
    progress: &'a Reporter,
    /// The vectors that need not be encoded again.
    pub(super) known: Vec<&'a KnownVectors>,
    /// The checkpoint, and the vectors that an interrupted commit had left in it.
    checkpoint: Option<(Checkpoint, KnownVectors)>,
    shortcut: Option<Shortcut>,
}

impl<'a> Encoding<'a> {
    pub fn new(model: &'a ModelSlot, progress: &'a Reporter) -> Encoding<'a> {
        Encoding { model, progress, known: Vec::new(), checkpoint: None, shortcut: None }
    }

    /// Chooses the readout to encode through, and returns that readout. Where none is stored, a new
    /// one is fitted if there are enough of these terms.
    pub fn use_readout(
        &mut self,
        stored: Option<Readout>,
        languages: &[NewTerms],
    ) -> Result<Option<Readout>> {
        self.shortcut = match stored {
            Some(readout) => Some(Shortcut::new(readout)),
            None => {
                let demands = languages.iter().map(|new| {
                    let rows =
                        (0..new.texts.len()).filter(|&row| self.recall(&new.keys[row]).is_none());
                    let count = rows.clone().count();
                    let phrases = rows.map(|row| phrase(new.texts.text(row), &new.lang));
                    Demand { lang: &new.lang, count, phrases }
                });
                Shortcut::fit(|| self.model.get(), demands.collect(), self.progress)?
            }
        };
        Ok(self.shortcut.as_ref().map(|shortcut| shortcut.readout.clone()))
    }

    /// Prepares for so many texts, and takes up what an interrupted commit had encoded.
    pub fn resumable(mut self, folder: &Folder, texts: usize, budget: &Budget) -> Encoding<'a> {
        if let Some(info) = &self.model.info
            && texts > WORTH_A_CHECKPOINT
        {
            let checkpoint = Checkpoint::new(folder, info, self.shortcut.is_some());
            let mut earlier = KnownVectors::new(budget);
            checkpoint.recall(&mut earlier);
            self.checkpoint = Some((checkpoint, earlier));
        }
        self
    }

    fn recall(&self, key: &VectorKey) -> Option<Option<VectorRef<'_>>> {
        let resumed = self.checkpoint.iter().map(|(_, earlier)| earlier);
        self.known.iter().copied().chain(resumed).find_map(|known| known.get(key))
    }

    /// Hands on a vector for each text. The model is touched only if one of them is new.
    pub fn stream(
        &self,
        lang: &Lang,
        texts: &ScratchLists<u8>,
        report: &mut CommitReport,
        sink: VectorSink<'_>,
    ) -> Result<()> {
        let known = |row| self.recall(&vector_key(lang, texts.text(row)));
        let missing = |rows: Range<usize>| rows.filter(|&row| known(row).is_none());
        let count = missing(0..texts.len()).count();
        let model = if count == 0 { Model::none() } else { self.model.get()? };
        let Some(encoder) = model.encoder() else {
            return (0..texts.len()).try_for_each(|row| sink(known(row).flatten()));
        };

        let tally = self.progress.start(Stage::Encode, lang.as_str(), Some(count as u64))?;
        let batch = encoder.batch_size().max(1);
        for start in (0..texts.len()).step_by(WINDOW.max(batch)) {
            let window = start..texts.len().min(start.saturating_add(WINDOW.max(batch)));
            let mut rows = Vec::from_iter(missing(window.clone()));
            // Phrases of one length share a batch, so sorting makes the batches fuller.
            rows.sort_by_key(|&row| texts.get(row).len());
            let mut encoded = vec![None; window.len()];
            for rows in rows.chunks(batch) {
                let texts = Vec::from_iter(rows.iter().map(|&row| texts.text(row)));
                let vectors = self.encode((&model, encoder), lang, &texts, report)?;
                rows.iter().zip(vectors).for_each(|(row, vector)| encoded[row - start] = vector);
                tally.advance(rows.len() as u64)?;
            }
            for (row, vector) in window.zip(&encoded) {
                sink(vector.as_ref().map(Vector::view).or_else(|| known(row).flatten()))?;
            }
        }
        Ok(())
    }

    fn encode(
        &self,
        (model, encoder): (&Model, &dyn Encoder),
        lang: &Lang,
        texts: &[&str],
        report: &mut CommitReport,
    ) -> Result<Vec<Option<Vector>>> {
        let phrases = Vec::from_iter(texts.iter().map(|text| phrase(text, lang)));
        let phrases = Vec::from_iter(phrases.iter().map(String::as_str));
        let quick = self.shortcut.as_ref().map(|shortcut| shortcut.vectors(model, lang, &phrases));
        let vectors = match quick.transpose()?.flatten() {
            Some(vectors) => vectors,
            None => vectors::encode(encoder, lang, &phrases)?,
        };
        for ((text, phrase), vector) in texts.iter().zip(&phrases).zip(&vectors) {
            if vector.is_none() {
                report.unknown.push(Term::in_lang(lang.clone(), text)?);
            } else if encoder.truncates(phrase)? {
                report.truncated.push(Term::in_lang(lang.clone(), text)?);
            }
        }
        if let Some((checkpoint, _)) = &self.checkpoint {
            let keys = texts.iter().map(|text| vector_key(lang, text));
            checkpoint
                .append(keys.zip(&vectors).filter_map(|(key, new)| Some((key, new.as_ref()?))))?;
        }
        report.encoded += texts.len();
        Ok(vectors)
    }
}

/// A term as the model reads it, whether in full or through a readout.
fn phrase(text: &str, lang: &Lang) -> String {
    key::in_usual_case(&key::canonical(text), lang).into_owned()
}
