//! The Linux back end.

mod alarm;
pub mod background;
pub mod cores;
pub mod events;
pub mod features;
pub mod fs;
pub mod heap;
pub mod idle;
pub mod launcher;
mod pipes;
pub mod process;
mod process_tree;
mod protocol;
pub mod rlimits;
pub mod runner;
pub mod sample;
pub mod sandbox;
mod scratch;
pub mod signals;
pub mod socket;
mod stdin_writer;
pub mod stdio;
