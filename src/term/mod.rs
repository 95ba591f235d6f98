//! Languages, terms, concepts and match keys. No I/O.

mod concept;
mod field;
pub(crate) mod key;
mod lang;
pub(crate) mod limits;
mod record;
pub(crate) mod spelling;
pub(crate) mod words;

pub use concept::{Concept, Status, Term};
pub use field::{Field, Role};
pub use key::Closeness;
pub use lang::Lang;
pub use record::{Decision, Verdict};
pub(crate) use record::{Harvested, Identity, Record};
pub(crate) use spelling::{Spelling, Unit};
