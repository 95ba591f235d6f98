//! The flags that several commands share, and the library's values that they stand for.
//!
//! These structs have no doc comments: clap would make one the description of each command that
//! flattens it.

mod changes;
mod files;
mod formats;
mod host;
mod memory;
mod model;
mod overlap;
mod pair;
mod queries;
mod texts;
mod values;

pub use changes::ChangeArgs;
pub use files::{InputArgs, TextArgs};
pub use formats::{Destination, Format, ReportFormat, check_output, is_sheet};
pub use host::{HostAccessArgs, HostArgs};
pub use memory::MemoryArgs;
pub use model::{ModelArgs, finder, settle_device, writer_options};
pub use overlap::OverlapArgs;
pub use pair::PairArgs;
pub use queries::QueryArgs;
pub use texts::{MinerArgs, ParallelArgs};
pub use values::{language_and_file, language_pair};
