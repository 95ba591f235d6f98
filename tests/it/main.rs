//! The library and the command, used from outside. One binary, so that it is linked once.

#![cfg(feature = "cli")]

mod building;
mod command;
mod damage;
mod expanding;
mod exporting;
mod extracting;
mod files;
mod finding;
mod formats;
mod frozen;
mod graphs;
mod harvesting;
mod hostile;
mod hosts;
mod killing;
mod matching;
mod minilm;
mod mining;
mod models;
mod opensearch;
mod passages;
mod pruning;
mod ranking;
mod readers;
mod review;
mod searching;
mod shards;
mod shop;
mod spotting;
mod support;
mod surface;
mod updates;
mod walk_through;
mod word_vectors;
