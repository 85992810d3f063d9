//! Which fork server a language uses, and how a program is started under it.

use std::ffi::OsString;
use std::path::Path;

use serde::Deserialize;

use crate::sys::{LaunchSpec, warm};

/// The `warm` field of the language table.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Warm {
    Native,
    Python,
}

/// What `{server}` stands for, in the build folder.
pub const SERVER_SOURCE: &str = warm::NATIVE_SOURCE;

/// A finished build.
pub struct Built<'a> {
    pub cold: &'a LaunchSpec,
    pub folder: &'a Path,
    /// The source that holds the entry point.
    pub source: &'a Path,
    /// Whether it was compiled with the language's `optional` flags.
    pub has_optional_flags: bool,
}

/// The files to write into the build folder before compiling. A language that starts cold may
/// still name `{server}` in its flags.
pub fn server_files(warm: Option<Warm>, names_server: bool) -> warm::Files {
    match warm {
        Some(Warm::Python) => warm::PYTHON_FILES,
        _ if names_server => warm::NATIVE_FILES,
        _ => &[],
    }
}

impl Warm {
    /// How to start the server, if this build can have one.
    pub fn server(self, built: &Built<'_>) -> Option<LaunchSpec> {
        let mut spec = LaunchSpec { adopts_orphans: true, ..built.cold.clone() };
        match self {
            Self::Native if !built.has_optional_flags => return None,
            Self::Native => spec.environment.push((warm::SERVE_VARIABLE.into(), Some("1".into()))),
            Self::Python => {
                let index = spec.command.iter().position(|word| word == built.source)?;
                let server = ["-S", "-c", warm::PYTHON_SERVER].map(OsString::from);
                spec.command.splice(index..index, server.into_iter().chain([built.folder.into()]));
            }
        }
        Some(spec)
    }
}
