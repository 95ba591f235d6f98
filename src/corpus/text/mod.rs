//! Tokenised text, and what is known of its words.

pub(super) mod grammar;
pub(super) mod phrases;
pub(super) mod run;
pub(super) mod sentences;
pub(super) mod tagging;
pub(super) mod tokens;
pub(super) mod vocabulary;
