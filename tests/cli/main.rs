//! Tests of the real binary, with real child processes.

#[macro_use]
mod support;
#[path = "../zoo/mod.rs"]
mod zoo;

mod custom;
mod data;
mod export;
mod export_validators;
mod folder;
mod fuzz;
mod gradebook;
mod harden;
mod inference;
mod interact;
mod interactors;
mod judge;
mod judge_side;
mod languages;
mod large_cases;
mod listen;
mod manual;
mod misbehaviour;
mod packages;
mod polygon;
mod programs;
mod quick_start;
mod run;
mod sandbox;
mod saved_failures;
mod spec;
mod surroundings;
mod vacuous;
mod views;
mod warm;
