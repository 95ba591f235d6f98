//! Reads an enum's variant by the name that it has in JSON.

use serde::de::DeserializeOwned;

use crate::error::{Error, Result};

/// Letter case and surrounding spaces do not matter. An error reads `"x" is not {kind}; write {names}`.
pub(crate) fn parse<T: DeserializeOwned>(name: &str, kind: &str, names: &str) -> Result<T> {
    serde_json::from_value(name.trim().to_lowercase().into())
        .map_err(|_| Error::invalid(format!("{name:?} is not {kind}; write {names}")))
}
