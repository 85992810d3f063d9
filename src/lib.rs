//! A local judge and stress tester for contest programs.
//!
//! The product is the `callbluff` command. This library exists only to hold its code.

#[path = "../generators/mod.rs"]
mod generators;
mod model;
#[cfg(test)]
mod mutants;
mod problems;
mod rules;
mod search;
