//! General dictionaries, which are read only as background.

mod ding;
mod entry;
mod freedict;
pub(super) mod read;
