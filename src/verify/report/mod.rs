//! What a check returns, and the files that are written from that.

#[cfg(feature = "formats")]
mod annotations;
#[cfg(feature = "formats")]
pub(super) mod baseline;
pub(super) mod finding;
#[cfg(feature = "serve")]
mod marks;
#[cfg(feature = "formats")]
mod sheet;
