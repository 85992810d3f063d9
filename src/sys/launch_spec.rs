//! How a program is to be started.

use std::ffi::OsString;

use serde::{Deserialize, Serialize};

use super::sandbox::Sandbox;

/// Paths are `OsString`s because serde refuses a `PathBuf` that is not UTF-8.
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub struct LaunchSpec {
    /// It starts with a path: nothing is looked up.
    pub command: Vec<OsString>,
    /// Changes to the environment. `None` removes a variable.
    pub environment: Vec<(OsString, Option<OsString>)>,
    /// Where it runs. `None` is the launcher's scratch folder.
    pub folder: Option<OsString>,
    pub stack_bytes: Option<u64>,
    /// The kernel's own CPU limit, which holds even while the harness is suspended.
    pub cpu_seconds: Option<u64>,
    pub sandbox: Option<Sandbox>,
    /// Whether it adopts its orphaned descendants, as a warm server must.
    pub adopts_orphans: bool,
}
