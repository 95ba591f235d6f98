//! SKOS thesauri, with the labels of SKOS-XL.

mod iris;
mod read;
mod write;

pub(crate) use read::{read_turtle, read_xml};
pub(crate) use write::write;
