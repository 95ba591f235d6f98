//! Phrases to the int8 vectors that an index stores and compares.

use crate::encode::Encoder;
use crate::error::{Error, ErrorKind, Result};
use crate::math::Vector;
use crate::term::{Lang, key};

/// Encodes and quantises phrases. The encoder may be the host's own, so its output is checked.
pub(crate) fn encode(
    encoder: &dyn Encoder,
    lang: &Lang,
    phrases: &[&str],
) -> Result<Vec<Option<Vector>>> {
    let phrases = Vec::from_iter(phrases.iter().map(|phrase| key::in_usual_case(phrase, lang)));
    let vectors = encoder.encode(lang, &Vec::from_iter(phrases.iter().map(AsRef::as_ref)))?;
    let (name, dimensions) = (encoder.name(), encoder.dimensions());
    let mut lengths = vectors.iter().flatten().map(Vec::len);
    let fault = if vectors.len() != phrases.len() {
        format!("{} vectors for {} phrases", vectors.len(), phrases.len())
    } else if let Some(length) = lengths.find(|&length| length != dimensions) {
        format!("a vector of {length} dimensions instead of {dimensions}")
    } else if vectors.iter().flatten().flatten().any(|value| !value.is_finite()) {
        "a vector that is not finite".to_owned()
    } else {
        return Ok(vectors.iter().map(|vector| Vector::quantise(vector.as_ref()?)).collect());
    };
    let message = format!("the model {name} gave {fault}; mend it or use another");
    Err(Error::new(ErrorKind::Model, message))
}
