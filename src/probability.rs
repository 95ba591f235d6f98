//! A number from 0 to 1, as a person types it or a request carries it.

use std::fmt::Display;
use std::str::FromStr;

use serde::{Deserialize, Serialize};

use crate::error::{Error, Result};

/// A threshold on a confidence or a weight, which was checked to be from 0 to 1 as it was read.
///
/// ```
/// let least: termbridge::Probability = "0,9".parse()?;
/// assert_eq!(least.get(), 0.9);
/// assert!("90".parse::<termbridge::Probability>().is_err());
/// # Ok::<(), termbridge::Error>(())
/// ```
#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(try_from = "f32")]
pub struct Probability(pub(crate) f32);

impl Probability {
    /// The number.
    pub fn get(self) -> f32 {
        self.0
    }
}

impl TryFrom<f32> for Probability {
    type Error = Error;

    fn try_from(number: f32) -> Result<Probability> {
        if !(0.0..=1.0).contains(&number) {
            return Err(not_a_probability(number));
        }
        Ok(Probability(number))
    }
}

impl FromStr for Probability {
    type Err = Error;

    fn from_str(text: &str) -> Result<Probability> {
        text.replace(',', ".").parse::<f32>().map_err(|_| not_a_probability(text))?.try_into()
    }
}

fn not_a_probability(given: impl Display) -> Error {
    Error::invalid(format!("{given} is not a probability from 0 to 1; write one such as 0.9"))
}

#[cfg(feature = "schema")]
impl utoipa::PartialSchema for Probability {
    fn schema() -> utoipa::openapi::RefOr<utoipa::openapi::Schema> {
        let number = utoipa::openapi::Object::builder().schema_type(utoipa::openapi::Type::Number);
        number.minimum(Some(0)).maximum(Some(1)).into()
    }
}

#[cfg(feature = "schema")]
impl utoipa::ToSchema for Probability {}
