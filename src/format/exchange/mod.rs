//! Records on their way out of a file or into one, whatever its format.

pub(super) mod backup;
pub(super) mod export;
pub(super) mod imported;
pub(super) mod language;
pub(super) mod marks;
pub(super) mod report;
pub(super) mod status;
