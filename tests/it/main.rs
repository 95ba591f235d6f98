//! The library and the command, used from outside. One binary, so that it is linked once.

#![cfg(feature = "cli")]

mod building;
mod command;
mod files;
mod graphs;
mod matching;
mod minilm;
mod models;
mod ranking;
mod support;
