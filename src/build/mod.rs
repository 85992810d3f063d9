//! From what the user names, a file or a command, to something that can be run.

mod builder;
pub mod cache;
mod command;
mod compile;
mod dependencies;
mod encoding;
pub mod folder;
mod java;
mod language;
mod launch;
mod mentions;
mod options;
mod pattern;
mod program;
mod sanitizer;
mod template;
mod toolchain;
mod warm;

pub use builder::{Build, Builder, Submission};
pub use compile::precompiled::{PRECOMPILE_ARGUMENT, precompile};
pub use language::{Language, Languages};
pub use mentions::local_files;
pub use options::Options;
pub use program::Program;
pub use sanitizer::Crash;
pub use toolchain::MissingTool;
