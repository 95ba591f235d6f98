//! XML as a stream of small trees, one an entry. Namespaces are ignored, since real files omit them.

mod entities;
pub(crate) mod read;
mod tree;
mod write;

#[cfg(feature = "corpus")]
pub(crate) use read::read_at;
pub(crate) use read::{lines, read, root_name};
pub(crate) use tree::{CODES, Element, Node, SPACES, collapsed};
pub(crate) use write::{XmlWriter, is_illegal};
