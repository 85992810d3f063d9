//! Looking for a failure, and for a smaller one.

mod counterexample;
mod distinct;
mod examples;
pub mod fuzz;
pub mod generate;
mod inferred;
mod kind;
mod oracle;
mod saved;
mod search;
mod shard;
mod shrink;
pub mod summary;
mod target;

pub use counterexample::{ShrinkOptions, minimize, shrink_and_save};
pub use shard::Shard;
pub use target::Target;

pub use crate::judge::Counterexample;
