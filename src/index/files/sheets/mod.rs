//! Review sheets: writing them, and taking what people wrote on them.

mod definitions;
mod marks;
pub(in crate::index) mod writing;
