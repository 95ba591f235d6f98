//! Files of one language, in which a program finds each message by its key.

mod android;
mod json;
mod path_language;
mod properties;
mod read;
mod text;

pub(super) use json::JsonFile;
pub(super) use path_language::language_in_path;
pub(super) use read::KeyedFormat;
pub(super) use text::{KeyedFile, KeyedText, source_of, waives};
