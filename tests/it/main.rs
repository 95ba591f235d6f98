//! The library and the command, used from outside. One binary, so that it is linked once.

#![cfg(feature = "cli")]

mod building;
mod command;
mod damage;
mod decisions;
mod editing;
mod editions;
mod evaluating;
mod expanding;
mod exporting;
mod extracting;
mod files;
mod finding;
mod formats;
mod frozen;
mod glossaries;
mod graphs;
mod harvesting;
mod hostile;
mod hosts;
mod hurting;
mod killing;
mod languages;
mod layout;
mod matching;
mod mining;
mod models;
mod opensearch;
mod other_tools;
mod overwriting;
mod passages;
mod pruning;
mod ranking;
mod readers;
mod real_model;
mod review;
mod searching;
mod sequences;
mod serving;
mod shards;
mod spotting;
mod support;
mod surface;
mod updates;
mod word_vectors;
