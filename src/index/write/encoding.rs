//! The vectors of a commit's terms: reused where they are known, and else encoded.

use super::report::CommitReport;
use crate::error::Result;
use crate::index::model::slot::ModelSlot;
use crate::index::model::vectors;
use crate::math::Vector;
use crate::progress::{Reporter, Stage};
use crate::store::{Checkpoint, Folder, KnownVectors, vector_key};
use crate::term::{Lang, Term, key};

/// Fewer terms than this are encoded again in a moment.
const WORTH_A_CHECKPOINT: usize = 256;

pub(crate) struct Encoding<'a> {
    pub model: &'a ModelSlot,
    pub known: KnownVectors,
    /// `None` for a commit so small that encoding it again would cost little.
    pub checkpoint: Option<Checkpoint>,
    pub progress: &'a Reporter,
}

impl<'a> Encoding<'a> {
    /// Prepares for so many texts, and takes up what an interrupted commit had encoded.
    pub fn new(
        folder: &Folder,
        model: &'a ModelSlot,
        texts: usize,
        mut known: KnownVectors,
        progress: &'a Reporter,
    ) -> Encoding<'a> {
        let info = model.info.as_ref().filter(|_| texts > WORTH_A_CHECKPOINT);
        let checkpoint = info.map(|info| Checkpoint::new(folder, info));
        checkpoint.iter().for_each(|checkpoint| checkpoint.recall(&mut known));
        Encoding { model, known, checkpoint, progress }
    }

    /// A vector for each text. The model is touched only if one of them is new.
    pub fn vectors(
        &mut self,
        lang: &Lang,
        texts: &[String],
        report: &mut CommitReport,
    ) -> Result<Vec<Option<Vector>>> {
        let (mut vectors, mut missing) = (Vec::with_capacity(texts.len()), Vec::new());
        for (row, text) in texts.iter().enumerate() {
            let known = self.known.remove(&vector_key(lang, text));
            missing.extend(known.is_none().then_some(row));
            vectors.push(known.flatten());
        }
        let model = (!missing.is_empty()).then(|| self.model.get()).transpose()?;
        let Some(encoder) = model.as_ref().and_then(|model| model.encoder()) else {
            return Ok(vectors);
        };

        // Phrases of one length share a batch, so sorting makes the batches fuller.
        missing.sort_by_key(|&row| texts[row].len());
        let tally =
            self.progress.start(Stage::Encode, lang.as_str(), Some(missing.len() as u64))?;
        for rows in missing.chunks(encoder.batch_size().max(1)) {
            let phrases: Vec<String> =
                rows.iter().map(|&row| key::canonical(&texts[row])).collect();
            let phrases: Vec<&str> = phrases.iter().map(String::as_str).collect();
            let encoded = vectors::encode(encoder, lang, &phrases)?;
            for ((&row, phrase), vector) in rows.iter().zip(&phrases).zip(encoded) {
                if vector.is_none() {
                    report.unknown.push(Term::in_lang(lang.clone(), &texts[row])?);
                } else if encoder.truncates(phrase)? {
                    report.truncated.push(Term::in_lang(lang.clone(), &texts[row])?);
                }
                vectors[row] = vector;
            }
            if let Some(checkpoint) = &self.checkpoint {
                let keyed =
                    |&row: &usize| Some((vector_key(lang, &texts[row]), vectors[row].as_ref()?));
                checkpoint.append(rows.iter().filter_map(keyed))?;
            }
            report.encoded += rows.len();
            tally.advance(rows.len() as u64)?;
        }
        Ok(vectors)
    }
}
