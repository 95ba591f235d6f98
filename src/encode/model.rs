//! The handle through which an index uses an encoder.

use std::fmt;
use std::path::Path;
use std::sync::Arc;

use super::Encoder;
use crate::error::{Error, ErrorKind, Result};

/// The encoder that an index is built and queried with. Cheap to clone.
#[derive(Clone)]
pub struct Model(Source);

#[derive(Clone)]
enum Source {
    Lexical,
    Custom(Arc<dyn Encoder>),
}

impl Model {
    /// No encoder: terms are matched by their spelling alone, and no runtime is needed.
    pub fn none() -> Model {
        Model(Source::Lexical)
    }

    /// The host's own encoder.
    pub fn custom(encoder: impl Encoder + 'static) -> Model {
        Model(Source::Custom(Arc::new(encoder)))
    }

    /// The encoder, or `None` for [`Model::none`].
    pub fn encoder(&self) -> Option<&dyn Encoder> {
        match &self.0 {
            Source::Lexical => None,
            Source::Custom(encoder) => Some(&**encoder),
        }
    }

    /// Loads the runtime and the weights now instead of at the first phrase.
    pub fn warm_up(&self) -> Result<()> {
        Ok(())
    }

    /// The model's folder, which an index keeps as a hint.
    pub(crate) fn location(&self) -> Option<&Path> {
        None
    }

    /// Finds the model that an index was built with.
    pub(crate) fn locate(name: &str, _fingerprint: &str, _hint: Option<&Path>) -> Result<Model> {
        Err(Error::new(
            ErrorKind::ModelMissing,
            format!("the model {name} is needed; give it when you open the index"),
        ))
    }
}

impl fmt::Debug for Model {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_tuple("Model").field(&self.encoder().map_or("none", Encoder::name)).finish()
    }
}
