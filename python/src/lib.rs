//! The native half of the Python package. It converts types, and leaves all work to the library.

#![allow(clippy::too_many_arguments, reason = "Python's options are keyword arguments")]

mod arguments;
mod error;
mod host;
mod index;
mod miner;
mod model;
mod pair;
mod records;
mod search;
mod server;
mod upkeep;
mod watch;
mod writer;

#[pyo3::pymodule(gil_used = true)]
mod _native {
    #[pymodule_export]
    use super::{
        host::{Host, Searcher},
        index::Index,
        miner::Miner,
        model::prefer_runtime,
        pair::Pair,
        records::schemas,
        search::CrossEncoder,
        server::Server,
        upkeep::{check, export_model, fetch_model, repair, write_shard},
        writer::Writer,
    };
}
