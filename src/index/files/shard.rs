//! Terms that were encoded apart from the build that indexes them.

use std::fmt;
use std::ops::ControlFlow;
use std::path::{Path, PathBuf};

use ndarray::{Array2, aview1};

use crate::encode::Model;
use crate::error::{Error, ErrorKind, Result};
use crate::format::vectors::shard::{self, Container, Listing};
use crate::index::model::slot::{self, ModelSlot, ModelSource};
use crate::index::write::encoding::Encoding;
use crate::index::{CommitReport, Writer};
use crate::math::{Vector, VectorRef};
use crate::progress::{Progress, Reporter};
use crate::remedy::Remedy;
use crate::store::{Budget, ScratchLists, vector_key};
use crate::term::{Lang, Record, Term, key};

/// A file of vectors for one language's terms, so that many machines can share a build's encoding.
///
/// A shard is a `.npy` or `.safetensors` matrix with a row for each term. A file of the same name
/// with `.json` added lists the terms, their language and the model's fingerprint.
///
/// ```no_run
/// # #[cfg(feature = "onnx")] {
/// use std::ops::ControlFlow;
/// use termbridge::{Model, Shard, Writer};
///
/// let model = Model::open("/opt/labse")?;
/// Shard::write("fr-0.npy", &model, "fr", ["moyeu", "pale"], |_| ControlFlow::Continue(()))?;
///
/// let mut writer = Writer::create("wind.tb", model)?;
/// writer.import_shard(&Shard::open("fr-0.npy")?)?;
/// assert_eq!(writer.commit()?.encoded(), 0);
/// # }
/// # Ok::<(), termbridge::Error>(())
/// ```
pub struct Shard {
    path: PathBuf,
    listing: Listing,
}

impl Shard {
    /// Reads a shard's list of terms. Its vectors are read by [`Writer::import_shard`].
    pub fn open(path: impl AsRef<Path>) -> Result<Shard> {
        let path = path.as_ref().to_owned();
        Ok(Shard { listing: shard::read_listing(&path)?, path })
    }

    /// Encodes the terms that are not blank, and writes them in int8, just as an index stores them.
    /// The report names those that the model truncated or did not know.
    pub fn write<T: AsRef<str>>(
        path: impl AsRef<Path>,
        model: &Model,
        lang: impl AsRef<str>,
        terms: impl IntoIterator<Item = T>,
        on_progress: impl Fn(Progress<'_>) -> ControlFlow<()> + Send + Sync + 'static,
    ) -> Result<CommitReport> {
        let (path, lang) = (path.as_ref(), lang.as_ref().parse::<Lang>()?);
        Container::of(path)?;
        let info = slot::describe(model)
            .ok_or_else(|| Error::invalid("a shard holds vectors; name a model that has them"))?;
        let terms = Term::all_in_lang(&lang, terms).map(|term| Ok(term?.text().to_owned()));
        let (terms, mut report) = (terms.collect::<Result<Vec<_>>>()?, CommitReport::default());
        let mut texts = ScratchLists::new(&Budget::default());
        terms.iter().for_each(|term| texts.push(term.as_bytes()));
        let model = ModelSlot::new(Some(info.clone()), ModelSource::Given(model.clone()), path)?;
        let mut values = Array2::zeros((terms.len(), info.dimensions));
        let mut rows = values.outer_iter_mut();
        let progress = Reporter::new(on_progress);
        let mut take = |vector: Option<VectorRef<'_>>| {
            if let Some((mut row, vector)) = rows.next().zip(vector) {
                row.assign(&aview1(&vector.values[..info.dimensions]));
            }
            Ok(())
        };
        Encoding::new(&model, &progress).stream(&lang.base(), &texts, &mut report, &mut take)?;
        let listing =
            Listing { model: Some(info.name), fingerprint: info.fingerprint, lang, terms };
        shard::write(path, &listing, &values)?;
        Ok(report)
    }

    /// The name of the model that encoded the terms, if the shard states one.
    pub fn model_name(&self) -> Option<&str> {
        self.listing.model.as_deref()
    }

    /// The terms, in the order of the rows.
    pub fn terms(&self) -> &[String] {
        &self.listing.terms
    }
}

impl fmt::Debug for Shard {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Shard").field("path", &self.path).finish_non_exhaustive()
    }
}

impl Writer {
    /// Adds a shard's terms as unpaired terms. The commit encodes none of them, nor the terms of
    /// concepts that are spelt the same. Fails if the shard is another model's.
    pub fn import_shard(&mut self, shard: &Shard) -> Result<()> {
        let (shown, Listing { model, fingerprint, lang, terms }) =
            (shard.path.display(), &shard.listing);
        let Some(own) = self.model.info.as_ref().filter(|own| own.fingerprint == *fingerprint)
        else {
            let own = slot::name(&self.model.info);
            let theirs = model.as_deref().unwrap_or("a model");
            let message = format!(
                "{shown} was encoded by {theirs} ({fingerprint:.12}), but the index has {own}; encode the terms again, or name the same model"
            );
            return Err(Error::new(ErrorKind::ModelMismatch, message).with_remedy(Remedy::Model));
        };
        let (mut rows, mut records, mut vectors) = ((1..).zip(terms), self.spool(), Vec::new());
        shard::read_rows(&shard.path, terms.len(), |row| {
            let Some((number, text)) = rows.next().filter(|(_, text)| !key::is_blank(text)) else {
                return Ok(());
            };
            if row.len() != own.dimensions {
                let (found, wanted) = (row.len(), own.dimensions);
                return Err(Error::invalid(format!(
                    "its vectors have {found} dimensions, not {wanted}; encode them with {}",
                    own.name
                )));
            }
            let at_row = |error: Error| error.within(format_args!("row {number}"));
            if !row.iter().all(|number| number.is_finite()) {
                return Err(at_row(Error::invalid("a number is not finite; encode it in float32")));
            }
            let term = Term::in_lang(lang.clone(), text).map_err(at_row)?;
            vectors.push((vector_key(lang, term.text()), Vector::quantise(row)));
            records.push(&Record::Candidate(term));
            Ok(())
        })?;
        self.put_spooled(&records)?;
        for (key, vector) in vectors {
            self.known.insert(key, vector.as_ref().map(Vector::view));
        }
        Ok(())
    }
}
