//! Bytes to text and XML, and safe output. This folder knows no format of terms.

pub(super) mod bytes;
pub(super) mod charset;
pub(super) mod input;
mod lines;
pub(super) mod losses;
pub(super) mod output;
pub(super) mod text;
pub(super) mod xml;
