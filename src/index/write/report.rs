//! What a commit did.

use serde::Serialize;

use crate::term::Term;

/// What a commit did.
#[derive(Clone, Debug, Default, Serialize)]
#[cfg_attr(feature = "schema", derive(utoipa::ToSchema))]
pub struct CommitReport {
    pub(super) added: usize,
    pub(super) replaced: usize,
    pub(super) removed: usize,
    pub(super) encoded: usize,
    pub(super) encoded_passages: usize,
    pub(super) losses: Vec<String>,
    pub(super) truncated: Vec<Term>,
    pub(super) unknown: Vec<Term>,
}

impl CommitReport {
    /// The number of concepts, unpaired terms and decisions that the index did not have.
    pub fn added(&self) -> usize {
        self.added
    }

    /// The number of concepts that changed.
    pub fn replaced(&self) -> usize {
        self.replaced
    }

    /// The number of concepts that are gone.
    pub fn removed(&self) -> usize {
        self.removed
    }

    /// The number of terms that went through the model.
    pub fn encoded(&self) -> usize {
        self.encoded
    }

    /// The number of passages that went through the model.
    pub fn encoded_passages(&self) -> usize {
        self.encoded_passages
    }

    /// What the index had for search, and no longer has, in words. Another model cannot use stored
    /// passages, and no text is stored to encode them again.
    pub fn losses(&self) -> &[String] {
        &self.losses
    }

    /// Terms longer than the model's window. They are stored whole, and their start was encoded.
    pub fn truncated(&self) -> &[Term] {
        &self.truncated
    }

    /// Terms that the encoder gave no vector. They are found by their spelling alone.
    pub fn unknown(&self) -> &[Term] {
        &self.unknown
    }
}
