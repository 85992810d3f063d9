//! Tests of the real binary, with real child processes.

#[macro_use]
mod support;

mod export;
mod export_validators;
mod interact;
mod judge;
