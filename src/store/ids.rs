//! The numbers that terms and records go by.

/// A term's position among those of its language, across segments. Compaction renumbers.
pub(crate) type TermId = u32;

/// A record's position among all records, across segments. Compaction renumbers.
pub(crate) type RecordId = u32;
