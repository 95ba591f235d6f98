//! XML as a stream of small trees, one an entry. Namespaces are ignored, since real files omit them.

mod entities;
mod read;
mod tree;
mod write;

#[cfg(feature = "corpus")]
pub(crate) use read::read_where;
pub(crate) use read::{lines, read, root_name};
pub(crate) use tree::Node;
pub(crate) use tree::{CODES, Element, SPACES, collapsed};
pub(crate) use write::{XmlWriter, is_illegal};
