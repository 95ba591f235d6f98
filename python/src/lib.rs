//! The native half of the Python package. It converts types, and leaves all work to the library.

#![allow(clippy::too_many_arguments, reason = "Python's options are keyword arguments")]

mod arguments;
mod error;
mod index;
mod miner;
mod model;
mod pair;
mod records;
mod search;
mod watch;
mod writer;

#[pyo3::pymodule(gil_used = true)]
mod _native {
    #[pymodule_export]
    use super::{
        index::Index, miner::Miner, model::prefer_runtime, pair::Pair, records::schemas,
        search::CrossEncoder, writer::Writer,
    };
}
