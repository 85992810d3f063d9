//! Looking for a failure, and for a smaller one.

mod counterexample;
mod cover;
mod distinct;
mod examples;
pub mod fuzz;
pub mod generate;
pub mod harden;
mod inferred;
mod kind;
mod oracle;
mod saved;
mod search;
mod shard;
mod shrink;
pub mod summary;
mod target;

pub use counterexample::{ShrinkOptions, shrink_and_save};
pub use saved::is_saved_failure;
pub use shard::Shard;
pub use target::Target;
