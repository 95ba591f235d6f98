//! Finding damage, and saving what is left.

pub(super) mod audit;
pub(super) mod salvage;
