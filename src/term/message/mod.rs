//! A program's messages, taken apart into text, placeholders and code.
//!
//! A message is always read beside its translation. What could be text or code, such as `hub_size`
//! or `<none>`, is code if the translator has copied it.

mod branches;
mod code;
mod markup;
mod prose;
mod shortcut;

#[cfg(feature = "formats")]
pub(crate) use code::is_key;
pub(crate) use markup::placeholders;
pub(crate) use prose::{prose, prose_of_branches};
