//! A local judge and stress tester for contest programs.
//!
//! The product is the `callbluff` command, and this library exists only to hold its code.

mod cli;
mod engine;
mod files;
#[path = "../generators/mod.rs"]
mod generators;
mod model;
#[cfg(test)]
mod mutants;
mod problems;
mod process;
mod program;
mod report;
mod rules;
mod search;

pub use cli::main;
