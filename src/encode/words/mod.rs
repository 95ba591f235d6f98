//! Word vectors, for a language or a field that no pretrained encoder covers.
//!
//! A [`Mapping`] brings two languages' [`WordVectors`] into one space, and a [`WordModel`] makes
//! them a model that any index can use.
//!
//! ```no_run
//! use termbridge::words::{Mapping, WordModel, WordVectors};
//!
//! let (mut en, mut fr) = (WordVectors::read("en.vec")?, WordVectors::read("fr.vec")?);
//! Mapping::dictionary("seeds.tsv").apply(&mut en, &mut fr)?;
//! en.write("en.mapped.vec")?;
//! fr.write("fr.mapped.vec")?;
//! let model = WordModel::new().vectors("en", "en.mapped.vec").vectors("fr", "fr.mapped.vec").write("wind-add")?;
//! # Ok::<(), termbridge::Error>(())
//! ```

mod encoder;
mod guesser;
mod lemmas;
pub(super) mod manifest;
mod mapping;
mod vectors;

pub use super::word_model::WordModel;
pub(crate) use encoder::WordEncoder;
pub(crate) use lemmas::Lemmas;
pub use mapping::{MapMethod, MapReport, Mapping};
pub use vectors::WordVectors;
