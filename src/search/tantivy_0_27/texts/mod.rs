//! What an expansion makes of texts that are in no index.

pub(crate) mod highlight;
#[cfg(feature = "hosts")]
pub(crate) mod scores;
#[cfg(feature = "serve")]
pub(crate) mod trial;
