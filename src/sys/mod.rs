//! Starting, watching and ending other people's programs.
//!
//! All `unsafe` code and everything specific to a platform is in `linux`, whose interface is the
//! list of re-exports below. Its core is one run: a `Runner` spawns a `Process`, which can be
//! written to, sampled and killed, and `Events` gives its next event. A back end may do without
//! warm starts (`Runner::warm` fails), deadlock probing (`Waiting::Unknown`) and the sandbox
//! (`sandbox::check_support` fails). The `supervisor` holds runs to their limits on any platform.

mod exit;
mod launch_spec;
mod linux;
pub mod supervisor;
pub mod tool;
pub mod warm;

pub use exit::{Ending, Exit};
pub use launch_spec::LaunchSpec;
pub use linux::cores::Core;
use linux::events::{Event, Events};
pub use linux::features::features;
pub use linux::heap::release_large_blocks;
use linux::idle::{Idleness, Waiting};
pub use linux::process::{Input, Process};
pub use linux::rlimits::{max_stack_bytes, name_resource_limit, raise_resource_limits};
pub use linux::runner::Runner;
use linux::sample::{Sample, harness_busy_time};
pub use linux::{background, fs, launcher, sandbox, signals, socket, stdio};
