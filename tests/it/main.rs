//! The library and the command, used from outside. One binary, so that it is linked once.

#![cfg(feature = "cli")]

mod building;
mod command;
mod damage;
mod files;
mod frozen;
mod graphs;
mod killing;
mod matching;
mod minilm;
mod models;
mod ranking;
mod readers;
mod support;
mod updates;
