//! A local judge and stress tester for contest programs.
//!
//! The product is the `callbluff` command, and this library exists only to hold its code.

mod build;
mod builtin;
mod cli;
mod files;
mod formats;
#[path = "../generators/mod.rs"]
mod generators;
mod judge;
mod model;
mod problem;
mod report;
mod run;
mod spec;
mod stress;
mod sys;
mod tui;

pub use cli::main;
